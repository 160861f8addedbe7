// The steps that every function of cv::xaccel takes:
//     Call call(name, image, stream);
//     call.input, then call.output            a view of each further array
//     call.finish(xa_OPERATION(call.context(), ...));
// An output that must be reallocated, or that is also an input, is computed in a *draft*: a
// temporary array that `finish` delivers. So no output changes before the core has accepted the
// call.
#ifndef XA_OPENCV_BRIDGE_CALL_HPP
#define XA_OPENCV_BRIDGE_CALL_HPP

#include "opencv/bridge/view.hpp"

#include <opencv2/xaccel/device.hpp>

#include <exception>
#include <vector>

namespace cv {
namespace xaccel {

class Call {
public:
    // How an image that is a UMat is used: mapped to the host, or in its OpenCL buffer if possible.
    enum class UMats { mapped, inOpenCl };

    // The image must not be empty. Where it lies decides which of the thread's contexts is used.
    Call(const char* name, InputArray image, const StreamRef& stream, UMats umats = UMats::mapped);

    xa_context* context() const { return context_; }
    const xa_image& image() const { return image_; }
    Size size() const { return sizeOf(image_); }

    // An empty array gives an absent view.
    xa_image input(InputArray array);
    // noArray() gives an absent view. So does an empty size, and the array is then released.
    xa_image output(const char* name, OutputArray array, Size size, int type);
    // An output for an xa_count.
    xa_place count(OutputArray array);
    // Only checks an output that the caller will deliver itself.
    void claim(const char* name, OutputArray array, int type);

    // Throws a cv::Exception with the context's message unless the core succeeded.
    void check(xa_status status) const;
    void wait() const;
    // Checks, and delivers the drafts.
    void finish(xa_status status = XA_OK) const;

private:
    struct Output {
        _OutputArray array;
        View own;   // absent unless the array has the right size and type
        View draft; // absent if the core writes to `own`
    };

    View viewOf(InputArray array, AccessFlag access) const;
    View draftFor(OutputArray array, Size size, int type);
    bool isInput(const View& view) const;

    bool inOpenCl_;
    std::vector<View> inputs_;
    std::vector<Output> outputs_;
    std::vector<const void*> claimed_;
    std::exception_ptr failedAllocation_;
    xa_image image_;
    xa_context* context_;
};

} // namespace xaccel
} // namespace cv

#endif
