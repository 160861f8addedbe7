// Mat, UMat and GpuMat as the core's views, and its statuses as exceptions.
#ifndef XA_OPENCV_ARRAYS_HPP
#define XA_OPENCV_ARRAYS_HPP

#include "opencv/thread_state.h"

#include <opencv2/xaccel/device.hpp>
#include <opencv2/xaccel/device_c.h>

namespace cv {
namespace xaccel {

xa_type coreType(int depth);

// A view of an array, which it keeps alive. A UMat is mapped to the host meanwhile.
class View {
public:
    // An empty array gives an absent view.
    static View input(InputArray array);
    // Reallocates the array unless it has this size and type. noArray() gives an absent view.
    static View output(OutputArray array, Size size, int type);

    const xa_image& image() const { return image_; }
    // For a small result held in the array.
    xa_place place() const { return {image_.data, 0, image_.memory}; }

private:
    View() = default;
    explicit View(const Mat& host);
    explicit View(const cuda::GpuMat& device);

    UMat mapped_; // outlives its mapping, also where the array is reallocated as an output
    Mat host_;
    cuda::GpuMat device_;
    xa_image image_ = {};
};

// This thread's context for the stream and for the GPU, if any, that holds `data`.
xa_context* contextFor(const View& data, StreamRef stream);

// Throws a cv::Exception with the context's message unless the call succeeded.
void check(const xa_context* context, xa_status status);

} // namespace xaccel
} // namespace cv

#endif
