// The ways from an array to a back end, for the accuracy and the perf tests.
#ifndef OPENCV_XACCEL_TEST_ROUTES_HPP
#define OPENCV_XACCEL_TEST_ROUTES_HPP

#include "framework.hpp"
#include "legacy_arrays.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/xaccel.hpp>
#include <opencv2/xaccel/xaccel_c.h>

#include <cstdlib>
#include <type_traits>

namespace opencv_test {

namespace xaccel = cv::xaccel;

// Skips the test, or fails it under the environment's XACCEL_REQUIRE_GPU=1.
[[noreturn]] inline void noGpu(const std::string& reason)
{
    const char* setting = std::getenv("XACCEL_REQUIRE_GPU");
    if (setting && std::string(setting) == "1") {
        ADD_FAILURE() << "XACCEL_REQUIRE_GPU is set: " << reason;
        endTest(reason);
    }
    skip(reason);
}

struct Route {
    enum Kind { mat, umat, gpuMat } kind;
    xaccel::Device device;

    // Makes it this thread's device, or ends the test if it is missing.
    void select() const
    {
        const int needed = kind == gpuMat ? xaccel::DEVICE_CUDA : device;
        if (!xaccel::haveDevice(needed))
            noGpu(xaccel::describeDevice(needed));
        if (kind == gpuMat && cv::cuda::getCudaEnabledDeviceCount() == 0)
            skip("this OpenCV is built without CUDA, and cannot allocate a GpuMat");
        xaccel::setDevice(device);
    }

    // For timing: a call on a GpuMat only enqueues.
    void wait() const
    {
        if (kind == gpuMat)
            cv::cuda::Stream::Null().waitForCompletion();
    }
};

inline void PrintTo(const Route& route, std::ostream* out)
{
    const char* kinds[] = {"Mat", "UMat", "GpuMat"};
    *out << kinds[route.kind] << '_' << xa_device_name(static_cast<xa_device>(route.device));
}

// The routes that a CvArr can take. Only minMaxLoc has the one through OpenCL.
inline std::vector<Route> hostRoutes(bool withOpenCl = false)
{
    std::vector<Route> routes = {{Route::mat, xaccel::DEVICE_CPU},
                                 {Route::mat, xaccel::DEVICE_CUDA}};
    if (withOpenCl)
        routes.push_back({Route::mat, xaccel::DEVICE_OPENCL});
    return routes;
}

inline std::vector<Route> allRoutes(bool withOpenCl = false)
{
    std::vector<Route> routes = hostRoutes(withOpenCl);
    routes.push_back({Route::umat, xaccel::DEVICE_AUTO});
    routes.push_back({Route::gpuMat, xaccel::DEVICE_AUTO});
    return routes;
}

template <typename OnGpu>
cv::_InputOutputArray asArgument(OnGpu& matrix)
{
    if constexpr (std::is_convertible_v<OnGpu&, cv::_InputOutputArray>)
        return cv::_InputOutputArray(matrix);
    else
        skip("this OpenCV's InputArray takes no GpuMatND");
}

// A Mat, a UMat or a matrix on the GPU, as the route asks.
template <typename OnGpu, typename Part>
class ArrayOf {
public:
    ArrayOf(const Route& route, const cv::Mat& content = {}) : kind_(route.kind)
    {
        if (content.empty())
            return;
        if (kind_ == Route::gpuMat)
            gpuMat_.upload(content);
        else
            content.copyTo(get());
    }

    // A view of a part.
    ArrayOf operator()(const Part& part) const
    {
        ArrayOf view = *this;
        if (kind_ == Route::mat)
            view.mat_ = mat_(part);
        else if (kind_ == Route::umat)
            view.umat_ = umat_(part);
        else
            view.gpuMat_ = gpuMat_(part);
        return view;
    }

    // Where the pixels lie, to tell whether they were reallocated.
    const void* storage() const
    {
        return kind_ == Route::mat    ? mat_.data
               : kind_ == Route::umat ? static_cast<const void*>(umat_.u)
                                      : gpuMat_.data;
    }

    // Serves as an input and as an output.
    cv::_InputOutputArray get()
    {
        using Any = cv::_InputOutputArray;
        return kind_ == Route::mat    ? Any(mat_)
               : kind_ == Route::umat ? Any(umat_)
                                      : asArgument(gpuMat_);
    }

    cv::Mat download()
    {
        cv::Mat host;
        if (get().empty())
            return host;
        if (kind_ == Route::gpuMat)
            gpuMat_.download(host);
        else
            get().copyTo(host);
        return host;
    }

private:
    Route::Kind kind_;
    cv::Mat mat_;
    cv::UMat umat_;
    OnGpu gpuMat_;
};

using Array = ArrayOf<cv::cuda::GpuMat, cv::Rect>;

} // namespace opencv_test

#endif
