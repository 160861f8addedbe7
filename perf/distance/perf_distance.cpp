#include "../perf_precomp.hpp"

namespace opencv_test {
namespace {

Mat withZeros(Size size, double share)
{
    Mat draws(size, CV_32F);
    RNG(1).fill(draws, RNG::UNIFORM, 0, 1);
    return draws >= share;
}

using Xaccel_Distance = perf::TestBaseWithParam<tuple<Route, Size, double, bool>>;

PERF_TEST_P(Xaccel_Distance, distanceTransform,
            testing::Combine(testing::ValuesIn(allRoutes()),
                             testing::Values(perf::sz1080p, perf::sz2160p),
                             testing::Values(0.00001, 0.001, 0.5), testing::Bool()))
{
    const Route route = get<0>(GetParam());
    route.select();
    Array src(route, withZeros(get<1>(GetParam()), get<2>(GetParam())));
    Array dst(route, Mat()), labels(route, Mat());
    const bool withLabels = get<3>(GetParam());
    TEST_CYCLE()
    {
        if (withLabels)
            xaccel::distanceTransform(src.get(), dst.get(), labels.get(), DIST_L2,
                                      DIST_MASK_PRECISE);
        else
            xaccel::distanceTransform(src.get(), dst.get(), DIST_L2, DIST_MASK_PRECISE);
        route.wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_DistanceCvArr = perf::TestBaseWithParam<Route>;

PERF_TEST_P(Xaccel_DistanceCvArr, xaDistTransform, testing::ValuesIn(hostRoutes()))
{
    GetParam().select();
    const Mat mask = withZeros(perf::sz1080p, 0.001), distances(mask.size(), CV_32F);
    CvMat src = cvMat(mask), dst = cvMat(distances);
    TEST_CYCLE()
    {
        ASSERT_EQ(xaDistTransform(&src, &dst, DIST_L2, DIST_MASK_PRECISE, nullptr, nullptr, 0),
                  XA_OK);
    }
    SANITY_CHECK_NOTHING();
}

// The route, whether it is a volume, the sites, and whether the voxels are those of a CT scan.
using Xaccel_DistanceOptions = perf::TestBaseWithParam<tuple<Route, bool, int, bool>>;

PERF_TEST_P(Xaccel_DistanceOptions, distance,
            testing::Combine(testing::ValuesIn(allRoutes()), testing::Bool(),
                             testing::Values(int{xaccel::SITES_ZERO}, int{xaccel::SITES_OTHER}),
                             testing::Bool()))
{
    const auto [route, isVolume, to, isSpaced] = GetParam();
    route.select();
    xaccel::DistanceOptions options;
    options.to = to;
    if (isSpaced) {
        options.spacingX = options.spacingY = 0.976562;
        (isVolume ? options.spacingZ : options.spacingY) = 2;
    }
    Mat image;
    resize(noiseOfShape({32, 32}, 20), image, {1024, 1024}, 0, 0, INTER_NEAREST);
    Array flat(route, image), flatDistances(route, Mat());
    Volume volume(route, isVolume ? blockyVolume(20) : Mat()), distances(route);
    TEST_CYCLE()
    {
        xaccel::distance(isVolume ? volume.get() : flat.get(),
                         isVolume ? distances.get() : flatDistances.get(), options);
        route.wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_DistanceBatch = BatchTest;

PERF_TEST_P(Xaccel_DistanceBatch, distance, everyBatch())
{
    const Route route = get<0>(GetParam());
    Batch images = smallImages(GetParam(), 100), distances(route);
    TEST_CYCLE()
    {
        xaccel::distance(images.get(), distances.get());
        route.wait();
    }
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
