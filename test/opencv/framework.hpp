// The tests run on OpenCV's `ts` inside OpenCV's build. An installed OpenCV lacks that module, so
// there they run on GoogleTest, of which `ts` holds a copy.
#ifndef OPENCV_XACCEL_TEST_FRAMEWORK_HPP
#define OPENCV_XACCEL_TEST_FRAMEWORK_HPP

#ifndef XACCEL_WITHOUT_TS

#include <opencv2/ts.hpp>

namespace opencv_test {

// Ends the test. One that has failed stays failed.
[[noreturn]] inline void endTest(const std::string& reason)
{
    throw cvtest::SkipTestException(reason);
}

// OpenCV's runner counts a skipped test as passed, so the report gets a mark.
[[noreturn]] inline void skip(const std::string& reason)
{
    testing::Test::RecordProperty("custom_status", "skipped");
    endTest(reason);
}

} // namespace opencv_test

#else

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <gtest/gtest.h>

#undef INSTANTIATE_TEST_CASE_P // the only name that `ts` knows, and which GoogleTest deprecates
#define INSTANTIATE_TEST_CASE_P INSTANTIATE_TEST_SUITE_P

namespace opencv_test {

using namespace cv;

// GoogleTest takes this exception for an outcome that has already been reported.
[[noreturn]] inline void endTest(const std::string& reason)
{
    throw testing::AssertionException({testing::TestPartResult::kSkip, "", 0, reason.c_str()});
}

[[noreturn]] inline void skip(const std::string& reason)
{
    [&] { GTEST_SKIP() << reason; }();
    endTest(reason);
}

} // namespace opencv_test

#endif
#endif
