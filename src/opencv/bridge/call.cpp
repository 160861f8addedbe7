// Views the arrays of a cv::xaccel function, delivers its outputs, and turns failures into
// exceptions.
#include "opencv/bridge/call.hpp"

#include "opencv/bridge/thread_state.h"
#include "opencv/bridge/umat.hpp"

#include <opencv2/core/ocl.hpp>

#include <algorithm>

namespace cv {
namespace xaccel {
namespace {

Error::Code errorCode(xa_status status)
{
    switch (status) {
    case XA_ERROR_ARGUMENT:
        return Error::StsBadArg;
    case XA_ERROR_LIMIT:
    case XA_ERROR_DATA:
        return Error::StsOutOfRange;
    case XA_ERROR_UNSUPPORTED:
        return Error::StsNotImplemented;
    case XA_ERROR_NO_DEVICE:
        return Error::GpuNotSupported;
    case XA_ERROR_MEMORY:
        return Error::StsNoMem;
    default:
        return Error::GpuApiCallError;
    }
}

bool hasShape(InputArray array, Size size, int type)
{
    return !array.empty() && array.dims() <= 2 && array.size() == size && array.type() == type;
}

void requireRoom(const char* name, OutputArray array, Size size)
{
    const bool isVector = array.kind() == _InputArray::STD_VECTOR;
    if ((array.fixedSize() && array.size() != size) ||
        (isVector && size.width > 1 && size.height > 1))
        CV_Error_(Error::StsBadArg,
                  ("%s must be an array that can become %dx%d", name, size.width, size.height));
}

} // namespace

Call::Call(const char* name, InputArray image, const StreamRef& stream, UMats umats)
    : inOpenCl_(umats == UMats::inOpenCl && liesInOpenCl(image)), image_(input(image))
{
    if (!image_.data)
        CV_Error_(Error::StsBadArg, ("%s must not be empty", name));
    const void* onGpu = image_.memory == XA_MEMORY_CUDA ? image_.data : nullptr;
    context_ = inOpenCl_ ? xa_thread_context(nullptr, ocl::Queue::getDefault().ptr(), nullptr)
                         : xa_thread_context(stream.handle(), nullptr, onGpu);
}

View Call::viewOf(InputArray array, AccessFlag access) const
{
    return inOpenCl_ && liesInOpenCl(array) ? View::inOpenCl(array.getUMat(), access)
                                            : View::of(array);
}

xa_image Call::input(InputArray array)
{
    return inputs_.emplace_back(viewOf(array, ACCESS_READ)).image();
}

bool Call::isInput(const View& view) const
{
    return std::any_of(inputs_.begin(), inputs_.end(), [&](const View& input) {
        return input.image().data == view.image().data &&
               input.image().offset == view.image().offset;
    });
}

void Call::claim(const char* name, OutputArray array, int type)
{
    if (!array.needed())
        return;
    if (std::count(claimed_.begin(), claimed_.end(), array.getObj()))
        CV_Error_(Error::StsBadArg, ("%s must not be the same array as another output", name));
    if (array.fixedType() && array.type() != type)
        CV_Error_(Error::StsBadArg,
                  ("%s must be an array that can become %s", name, typeToString(type).c_str()));
    claimed_.push_back(array.getObj());
}

// Allocates a draft. If that fails, `check` throws the exception later, once the core has seen the
// call: for an image past the core's limits, its error says more than "out of memory" would.
View Call::draftFor(OutputArray array, Size size, int type)
try {
    if (inOpenCl_ && array.isUMat()) {
        const UMat buffer(size, type);
        if (liesInOpenCl(buffer))
            return View::inOpenCl(buffer, ACCESS_WRITE);
    }
    return View::allocateFor(array, size, type);
} catch (const std::exception&) {
    failedAllocation_ = std::current_exception();
    return {};
}

xa_image Call::output(const char* name, OutputArray array, Size size, int type)
{
    if (!array.needed())
        return {};
    claim(name, array, type);
    requireRoom(name, array, size);
    Output& output = outputs_.emplace_back(Output{array, {}, {}});
    if (hasShape(array, size, type)) {
        output.own = viewOf(array, ACCESS_WRITE);
        if (!isInput(output.own) || inOpenCl_)
            return output.own.image();
    }
    if (!size.empty())
        output.draft = draftFor(array, size, type);
    return output.draft.image();
}

xa_place Call::count(OutputArray array)
{
    return placeOf(output("count", array, {2, 1}, CV_32S));
}

void Call::check(xa_status status) const
{
    status = xa_thread_report(context_, status);
    if (failedAllocation_ && status != XA_ERROR_LIMIT)
        std::rethrow_exception(failedAllocation_);
    if (status != XA_OK)
        CV_Error(errorCode(status), xaGetErrorMessage());
}

void Call::wait() const
{
    check(xa_context_wait(context_));
}

void Call::finish(xa_status status) const
{
    check(status);
    for (const auto& [array, own, draft] : outputs_) {
        if (!own.image().data) {
            draft.giveTo(array);
        } else if (draft.image().data) {
            wait();
            // The output is also an input. If it is a UMat it is still mapped, so copy into the
            // mapping.
            draft.copyTo(array.isGpuMat() ? array : _OutputArray(array.getMat()));
        }
    }
}

} // namespace xaccel
} // namespace cv
