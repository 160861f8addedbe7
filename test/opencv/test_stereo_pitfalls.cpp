// Inputs on which other libraries' stereo matchers have failed.
#include "test_precomp.hpp"

#include <future>

namespace opencv_test {
namespace {

class Xaccel_StereoPitfalls : public RouteTest {
protected:
    static Ptr<StereoMatcher> matcherFor(int minimum, int range)
    {
        Ptr<StereoMatcher> matcher = xaccel::createStereoConstantSpaceBP(range);
        matcher->setMinDisparity(minimum);
        return matcher;
    }

    // A wall at one disparity.
    Mat match(StereoMatcher& matcher, Size size, int shift) const
    {
        Array disparity = array();
        matcher.compute(array(texture(Rect({20, 0}, size))).get(),
                        array(texture(Rect({20 + shift, 0}, size))).get(), disparity.get());
        return disparity.download();
    }

    // Not from theRNG(), whose state at this point depends on the tests that ran before.
    static Mat whiteNoise()
    {
        Mat image(120, 1000, CV_8U);
        RNG(1).fill(image, RNG::UNIFORM, 0, 256);
        return image;
    }

    const Mat texture = whiteNoise();
};

// The wall is exact but for the margins that test/stereo/scenes.h explains. There it may be
// off by a pixel, since in white noise the median finds no neighbours of like colour to mend it.
TEST_P(Xaccel_StereoPitfalls, odd_negative_and_wide_ranges)
{
    constexpr int margin = 10;
    const int cases[][4] = {{160, 5, 0, 48}, {160, -6, -16, 48}, {600, 300, 0, 320}};
    for (const auto& [width, shift, minimum, range] : cases) {
        const Mat found = match(*matcherFor(minimum, range), {width, 120}, shift);
        const Mat seenByBoth = found.colRange(std::max(shift, 0), width + std::min(shift, 0));
        const Mat error = abs(seenByBoth - 16 * shift);
        EXPECT_EQ(0, countNonZero(error.colRange(margin, error.cols - margin))) << shift;
        EXPECT_EQ(0, countNonZero(error > 16)) << shift;
    }
}

TEST_P(Xaccel_StereoPitfalls, a_matcher_forgets_the_last_size)
{
    const Ptr<StereoMatcher> used = matcherFor(0, 16);
    for (const Size size : {Size(65, 33), Size(70, 37)}) {
        const Mat again = match(*used, size, 3);
        xaccel::releaseContexts();
        EXPECT_TRUE(sameBits(again, match(*matcherFor(0, 16), size, 3)));
    }
}

TEST_P(Xaccel_StereoPitfalls, matchers_on_two_threads_equal_their_solo_runs)
{
    const Ptr<StereoMatcher> matchers[] = {matcherFor(0, 48), matcherFor(-9, 20)};
    const auto run = [&](int i) { return match(*matchers[i], {160 + i, 120}, 5); };
    const Mat solo[] = {run(0), run(1)};
    const auto differences = [&](int i) {
        xaccel::setDevice(GetParam().device);
        int different = 0;
        for (int turn = 0; turn < 10; turn++)
            different += !sameBits(run(i), solo[i]);
        return different;
    };
    std::future<int> other = std::async(std::launch::async, differences, 1);
    EXPECT_EQ(0, differences(0));
    EXPECT_EQ(0, other.get());
}

INSTANTIATE_TEST_CASE_P(, Xaccel_StereoPitfalls, testing::ValuesIn(allRoutes()));

} // namespace
} // namespace opencv_test
