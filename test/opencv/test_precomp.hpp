// Runs each accuracy test on every kind of array and device.
#ifndef OPENCV_XACCEL_TEST_PRECOMP_HPP
#define OPENCV_XACCEL_TEST_PRECOMP_HPP

#include "routes.hpp"

namespace opencv_test {

// TEST_P(Suite, name), with `using Suite = RouteTest` and INSTANTIATE_TEST_CASE_P.
class RouteTest : public testing::TestWithParam<Route> {
protected:
    void SetUp() override { GetParam().select(); }
    void TearDown() override { xaccel::setDevice(xaccel::DEVICE_AUTO); }
    Array array(const Mat& content = Mat()) const { return {GetParam(), content}; }
};

// Bytes from 0 to `levels` - 1.
inline Mat noise(Size size, int levels)
{
    Mat image(size, CV_8U);
    theRNG().fill(image, RNG::UNIFORM, 0, levels);
    return image;
}

inline testing::AssertionResult holds(const std::string& message, const std::string& words)
{
    if (message.find(words) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << message << "\" lacks \"" << words << '"';
}

// For a function of cv::xaccel.
inline testing::AssertionResult refused(const std::function<void()>& call, const std::string& words)
try {
    call();
    return testing::AssertionFailure() << "nothing was thrown";
} catch (const cv::Exception& error) {
    return holds(error.err, words);
}

// For a CvArr wrapper.
inline testing::AssertionResult refused(xa_status status, const std::string& words)
{
    if (status != XA_ERROR_ARGUMENT)
        return testing::AssertionFailure() << "the status is " << static_cast<int>(status);
    return holds(xaGetErrorMessage(), words);
}

// The core's reference, with no OpenCV layer in between.
struct Reference {
    Reference()
    {
        xa_context_options options = xa_context_defaults();
        options.device = XA_DEVICE_REFERENCE;
        context.reset(xa_context_create(&options));
    }

    // Of a continuous image or volume.
    static xa_image view(const Mat& mat, xa_type type)
    {
        if (mat.empty())
            return {};
        xa_image image = xa_packed_image(mat.data, mat.size[mat.dims - 1], mat.size[mat.dims - 2],
                                         type, mat.channels(), XA_MEMORY_HOST);
        image.depth = mat.dims == 3 ? mat.size[0] : 0;
        return image;
    }

    std::unique_ptr<xa_context, void (*)(xa_context*)> context{nullptr, xa_context_destroy};
};

inline testing::AssertionResult sameBits(const Mat& actual, const Mat& expected)
{
    if (actual.dims == 3 || expected.dims == 3) {
        if (actual.size != expected.size)
            return testing::AssertionFailure() << actual.size << " is not " << expected.size;
        const int asImage[] = {actual.size[0] * actual.size[1], actual.size[2]};
        return sameBits(actual.clone().reshape(0, 2, asImage),
                        expected.clone().reshape(0, 2, asImage));
    }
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
