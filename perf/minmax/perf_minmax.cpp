#include "../perf_precomp.hpp"

namespace opencv_test {
namespace {

using Xaccel_Minmax = perf::TestBaseWithParam<tuple<Route, Size, perf::MatType, bool>>;

PERF_TEST_P(Xaccel_Minmax, minMaxLoc,
            testing::Combine(testing::ValuesIn(allRoutes(true)),
                             testing::Values(perf::sz1080p, perf::sz2160p),
                             testing::Values(CV_8UC1, CV_32FC1), testing::Bool()))
{
    const auto [route, size, type, masked] = GetParam();
    route.select();
    Mat image(size, type);
    randu(image, 1, 250);
    image.row(500).col(700).setTo(255);
    Array src(route, image), mask(route, masked ? Mat(image > 100) : Mat());
    Point highAt;
    xaccel::minMaxLoc(src.get(), nullptr); // compiles OpenCL's program

    TEST_CYCLE() xaccel::minMaxLoc(src.get(), nullptr, nullptr, nullptr, &highAt, mask.get());

    EXPECT_EQ(highAt, Point(700, 500));
    SANITY_CHECK_NOTHING();
}

using Xaccel_MinmaxCvArr = perf::TestBaseWithParam<Route>;

PERF_TEST_P(Xaccel_MinmaxCvArr, xaMinMaxLoc, testing::ValuesIn(hostRoutes(true)))
{
    GetParam().select();
    Mat image(perf::sz1080p, CV_32F);
    randu(image, 1, 250);
    image.at<float>(500, 700) = 255;
    const CvMat src = cvMat(image);
    double high = 0;
    ASSERT_EQ(xaMinMaxLoc(&src, nullptr, nullptr, nullptr, nullptr, nullptr), XA_OK);

    TEST_CYCLE() xaMinMaxLoc(&src, nullptr, &high, nullptr, nullptr, nullptr);

    EXPECT_EQ(high, 255);
    SANITY_CHECK_NOTHING();
}

using Xaccel_MinmaxVolume = perf::TestBaseWithParam<Route>;

PERF_TEST_P(Xaccel_MinmaxVolume, minmax, testing::ValuesIn(allRoutes(true)))
{
    GetParam().select();
    Mat1b voxels = blockyVolume(250);
    voxels(40, 50, 60) = 255;
    Volume volume(GetParam(), voxels);
    std::vector<xaccel::Extrema> found = xaccel::minmax(volume.get());

    TEST_CYCLE() found = xaccel::minmax(volume.get());

    EXPECT_EQ(found[0].maxZ, 40);
    SANITY_CHECK_NOTHING();
}

using Xaccel_MinmaxBatch = BatchTest;

PERF_TEST_P(Xaccel_MinmaxBatch, minmax, everyBatch(true))
{
    Batch images = smallImages(GetParam(), 256);
    xaccel::minmax(images.get());
    TEST_CYCLE() xaccel::minmax(images.get());
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
