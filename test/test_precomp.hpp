// Runs each accuracy test on every kind of array and device.
#ifndef OPENCV_XACCEL_TEST_PRECOMP_HPP
#define OPENCV_XACCEL_TEST_PRECOMP_HPP

#include <opencv2/ts.hpp>

#include "routes.hpp"

namespace opencv_test {

// TEST_P(Suite, name), with `using Suite = RouteTest` and INSTANTIATE_TEST_CASE_P.
class RouteTest : public testing::TestWithParam<Route> {
protected:
    void SetUp() override { GetParam().select(); }
    void TearDown() override { xaccel::setDevice(xaccel::DEVICE_AUTO); }
    Array array(const Mat& content = Mat()) const { return {GetParam(), content}; }
};

inline testing::AssertionResult sameBits(const Mat& actual, const Mat& expected)
{
    if (actual.size() != expected.size() || actual.type() != expected.type())
        return testing::AssertionFailure()
               << actual.size() << typeToString(actual.type()) << " is not " << expected.size()
               << typeToString(expected.type());
    for (int y = 0; y < actual.rows; y++)
        if (memcmp(actual.ptr(y), expected.ptr(y), actual.cols * actual.elemSize()) != 0)
            return testing::AssertionFailure()
                   << "row " << y << " of " << actual.size() << " differs";
    return testing::AssertionSuccess();
}

} // namespace opencv_test

#endif
