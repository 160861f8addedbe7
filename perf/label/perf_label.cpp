#include "../perf_precomp.hpp"

namespace opencv_test {
namespace {

// The route, the connectivity, and the side of the noise's cells.
using Xaccel_Label = perf::TestBaseWithParam<tuple<Route, int, int>>;
using Xaccel_LabelCvArr = perf::TestBaseWithParam<Route>;

Mat noise(int cell)
{
    Mat cells(perf::sz1080p / cell, CV_8U), mask;
    RNG(1).fill(cells, RNG::UNIFORM, 0, 2);
    resize(cells, mask, perf::sz1080p, 0, 0, INTER_NEAREST);
    return mask;
}

const auto everyCase =
    testing::Combine(testing::ValuesIn(allRoutes()), testing::Values(4, 8), testing::Values(1, 16));

PERF_TEST_P(Xaccel_Label, connectedComponents, everyCase)
{
    const auto [route, connectivity, cell] = GetParam();
    route.select();
    Array image(route, noise(cell)), labels(route, Mat());
    TEST_CYCLE() xaccel::connectedComponents(image.get(), labels.get(), connectivity);
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Xaccel_Label, connectedComponentsWithStats, everyCase)
{
    const auto [route, connectivity, cell] = GetParam();
    route.select();
    Array image(route, noise(cell)), labels(route, Mat());
    Array stats(route, Mat()), centroids(route, Mat());
    TEST_CYCLE()
    {
        xaccel::connectedComponentsWithStats(image.get(), labels.get(), stats.get(),
                                             centroids.get(), connectivity);
    }
    SANITY_CHECK_NOTHING();
}

PERF_TEST_P(Xaccel_LabelCvArr, xaConnectedComponents, testing::ValuesIn(hostRoutes()))
{
    GetParam().select();
    Mat mask = noise(4), labels(mask.size(), CV_32S);
    CvMat maskC = cvMat(mask), labelsC = cvMat(labels);
    TEST_CYCLE() ASSERT_EQ(XA_OK, xaConnectedComponents(&maskC, &labelsC, 8, nullptr));
    SANITY_CHECK_NOTHING();
}

// The route, the connectivity, and whether it is a segmentation with statistics or a noisy mask.
using Xaccel_LabelVolume = perf::TestBaseWithParam<tuple<Route, int, bool>>;

PERF_TEST_P(Xaccel_LabelVolume, labelWithStats,
            testing::Combine(testing::ValuesIn(allRoutes()), testing::Values(6, 26),
                             testing::Bool()))
{
    const auto [route, connectivity, byValue] = GetParam();
    route.select();
    xaccel::LabelOptions options;
    options.connectivity = connectivity;
    options.byValue = byValue;
    Volume image(route, byValue ? blockyVolume(256) : noiseOfShape({64, 128, 128}, 2));
    Volume labels(route);
    Array stats(route, Mat());
    TEST_CYCLE()
    {
        xaccel::labelWithStats(image.get(), labels.get(), byValue ? stats.get() : noArray(),
                               noArray(), noArray(), noArray(), noArray(), options);
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_LabelBatch = BatchTest;

PERF_TEST_P(Xaccel_LabelBatch, labelAsync, everyBatch())
{
    const Route route = get<0>(GetParam());
    Batch images = smallImages(GetParam(), 2), labels(route);
    Array counts(route, Mat());
    TEST_CYCLE()
    {
        xaccel::labelAsync(images.get(), labels.get(), counts.get());
        route.wait();
    }
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
