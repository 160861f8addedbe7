#include "../perf_precomp.hpp"

#include "../../test/opencv/stereo_pair.hpp"

namespace opencv_test {
namespace {

using Xaccel_Stereo = perf::TestBaseWithParam<tuple<Route, Size, int>>;

PERF_TEST_P(Xaccel_Stereo, compute,
            testing::Combine(testing::ValuesIn(allRoutes()),
                             testing::Values(Size(1024, 440), Size(1920, 1080)),
                             testing::Values(128, 256)))
{
    const Route route = get<0>(GetParam());
    const int range = get<2>(GetParam());
    route.select();
    const StereoPair pair(get<1>(GetParam()), 1, range, 24);
    Array left(route, pair.left), right(route, pair.right), disparity(route, Mat());
    const Ptr<StereoMatcher> matcher = xaccel::createStereoConstantSpaceBP(range);

    TEST_CYCLE()
    {
        matcher->compute(left.get(), right.get(), disparity.get());
        route.wait();
    }
    SANITY_CHECK_NOTHING();
}

using Xaccel_StereoCvArr = perf::TestBaseWithParam<Route>;

PERF_TEST_P(Xaccel_StereoCvArr, xaFindStereoCorrespondenceBP, testing::ValuesIn(hostRoutes()))
{
    constexpr int range = 128;
    GetParam().select();
    const StereoPair pair(Size(1024, 440), 3, range, 24);
    const Mat result(pair.left.size(), CV_16S);
    CvMat left = cvMat(pair.left), right = cvMat(pair.right), disparity = cvMat(result);
    XaStereoBPState* state = xaCreateStereoBPState(range);

    TEST_CYCLE() EXPECT_EQ(XA_OK, xaFindStereoCorrespondenceBP(&left, &right, &disparity, state));
    xaReleaseStereoBPState(&state);
    SANITY_CHECK_NOTHING();
}

} // namespace
} // namespace opencv_test
