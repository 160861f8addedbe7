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

bool hasShape(InputArray array, Shape shape, int type)
{
    return !array.empty() && shapeOf(array) == shape && array.type() == type;
}

bool canBecome(OutputArray array, Shape shape)
{
    if (array.fixedSize())
        return shapeOf(array) == shape;
    if (shape.depth)
        return array.isMat() || array.isUMat() || isGpuMatND(array);
    return array.kind() != _InputArray::STD_VECTOR || shape.size.width <= 1 ||
           shape.size.height <= 1;
}

bool itemsCanBecome(OutputArray array, Shape shape)
{
    if (!isBatch(array))
        return canBecome(array, shape);
    if (array.fixedSize())
        return areAlike(array, itemCount(array)) && canBecome(itemOf(array, 0), shape);
    return !shape.depth || !isGpuMatVector(array);
}

void requireRoom(const char* name, OutputArray array, Shape shape)
{
    if (!itemsCanBecome(array, shape))
        CV_Error_(Error::StsBadArg,
                  ("%s must be an array that can become %dx%d%s", name, shape.size.width,
                   shape.size.height, shape.depth ? format("x%d", shape.depth).c_str() : ""));
}

void refuseBatch(const char* name, InputArray array)
{
    if (isBatch(array))
        CV_Error_(Error::StsBadArg, ("%s must be a single array, not a vector of them", name));
}

bool canTakeType(OutputArray array, int type)
{
    if (isBatch(array) && (!array.fixedSize() || itemCount(array) == 0)) // may be a vector of Mat_
        return !array.fixedType() || CV_MAT_TYPE(array.getFlags()) == type;
    const _OutputArray first = itemOf(array, 0);
    return !first.fixedType() || first.type() == type;
}

const Items& absent()
{
    static const Items none;
    return none;
}

} // namespace

Call::Call(const char* name, InputArray image, const StreamRef& stream, Takes takes, UMats umats)
    : takes_(takes), inOpenCl_(umats == UMats::inOpenCl && liesInOpenCl(image)),
      isBatch_(takes != Takes::images && isBatch(image)), hasStream_(stream.handle() != nullptr),
      items_(itemCount(image))
{
    const xa_image& view = inputItems(name, image).image();
    if (!view.data)
        CV_Error_(Error::StsBadArg, ("%s must not be empty", name));
    // cv2 takes the last axis of a 3-D NumPy array for channels.
    if (takes == Takes::stacks && view.channels > 4)
        CV_Error_(Error::StsBadArg, ("%s must not have %d channels; in cv2, pass a volume as "
                                     "cv2.Mat(array, wrap_channels=False)",
                                     name, view.channels));
    const void* onGpu = view.memory == XA_MEMORY_CUDA ? view.data : nullptr;
    context_ = inOpenCl_ ? xa_thread_context(nullptr, ocl::Queue::getDefault().ptr(), nullptr)
                         : xa_thread_context(stream.handle(), nullptr, onGpu);
}

Items Call::itemsOf(InputArray array, AccessFlag access) const
{
    if (isBatch(array))
        return Items::of(array, items_);
    return Items(inOpenCl_ && liesInOpenCl(array) ? View::inOpenCl(array.getUMat(), access)
                                                  : View::of(array));
}

void Call::requireBatchLikeImage(const char* name, InputArray array, bool canResize) const
{
    if (!isBatch_)
        refuseBatch(name, array);
    else if (!isBatch(array) || (!canResize && itemCount(array) != items_))
        CV_Error_(Error::StsBadArg,
                  ("%s must be a vector with an array for each of the %d items", name, items_));
}

const Items& Call::inputItems(const char* name, InputArray array)
{
    if (isBatch(array) ? itemCount(array) == 0 : array.empty())
        return absent();
    requireBatchLikeImage(name, array, false);
    if (isBatch_ && !areAlike(array, items_))
        CV_Error_(Error::StsBadArg, ("the items of %s must all have one size and type", name));
    const Items& items = inputs_.emplace_back(Input{name, itemsOf(array, ACCESS_READ)}).items;
    if (takes_ == Takes::images && items.image().depth)
        CV_Error_(Error::StsBadArg, ("%s must have two dimensions, not 3", name));
    return items;
}

bool Call::isInput(const Items& items) const
{
    return std::any_of(inputs_.begin(), inputs_.end(), [&](const Input& input) {
        return input.items.image().data == items.image().data &&
               input.items.image().offset == items.image().offset;
    });
}

void Call::claimOnce(const char* name, OutputArray array, int type)
{
    if (std::count(claimed_.begin(), claimed_.end(), array.getObj()))
        CV_Error_(Error::StsBadArg, ("%s must not be the same array as another output", name));
    if (!canTakeType(array, type))
        CV_Error_(Error::StsBadArg,
                  ("%s must be an array that can become %s", name, typeToString(type).c_str()));
    claimed_.push_back(array.getObj());
}

void Call::claim(const char* name, OutputArray array, int type)
{
    if (!array.needed())
        return;
    requireBatchLikeImage(name, array,
                          !array.fixedSize() && array.kind() != _InputArray::STD_ARRAY_MAT);
    claimOnce(name, array, type);
}

// Allocates a draft. If that fails, `check` throws the exception later, once the core has seen the
// call: for an image past the core's limits, its error says more than "out of memory" would.
Items Call::draftFor(OutputArray array, Shape shape, int type, View::Rows rows)
try {
    if (isBatch(array))
        return Items::allocateFor(array, shape, type, items_);
    if (inOpenCl_ && array.isUMat()) {
        const UMat buffer(shape.size, type);
        if (liesInOpenCl(buffer))
            return Items(View::inOpenCl(buffer, ACCESS_WRITE));
    }
    return Items(View::allocateFor(array, shape, type, rows));
} catch (const std::exception&) {
    failedAllocation_ = std::current_exception();
    return {};
}

const Items& Call::addOutput(const char* name, OutputArray array, Shape shape, int type, bool fits,
                             View::Rows rows)
{
    requireRoom(name, array, shape);
    Output& output = outputs_.emplace_back(Output{name, array, {}, {}});
    if (fits) {
        output.own = itemsOf(array, ACCESS_WRITE);
        if (!isInput(output.own) || inOpenCl_)
            return output.own;
    }
    if (!shape.size.empty())
        output.draft = draftFor(array, shape, type, rows);
    return output.draft;
}

const Items& Call::outputItems(const char* name, OutputArray array, Shape shape, int type)
{
    if (!array.needed())
        return absent();
    claim(name, array, type);
    const bool fits = itemCount(array) >= items_ && hasShape(itemOf(array, 0), shape, type) &&
                      (!isBatch_ || areAlike(array, items_));
    return addOutput(name, array, shape, type, fits, View::Rows::mayBePadded);
}

xa_image Call::records(const char* name, OutputArray array, int columns, int type)
{
    if (!array.needed())
        return {};
    refuseBatch(name, array);
    claimOnce(name, array, type);
    const Shape shape = {{columns, items_}};
    const bool hasGaps = items_ > 1 && !array.empty() && !array.isContinuous();
    if (hasGaps && array.fixedSize())
        CV_Error_(Error::StsBadArg, ("%s must be continuous", name));
    const bool fits = hasShape(array, shape, type) && !hasGaps;
    return addOutput(name, array, shape, type, fits, View::Rows::continuous).image();
}

std::vector<Argument> Call::arguments() const
{
    std::vector<Argument> all;
    for (const auto& [name, items] : inputs_)
        if (!items.isAbsent())
            all.push_back({name, &items, false});
    for (const auto& [name, array, own, draft] : outputs_)
        if (!own.isAbsent() && draft.isAbsent()) // a draft is new, and so even and apart
            all.push_back({name, &own, true});
    return all;
}

// Returns whether the core can take all the items in one call.
bool Call::arrangeItems()
{
    if (items_ == 1)
        return true;
    const std::vector<Argument> all = arguments();
    if (lieEvenlyAndApart(all))
        return true;
    refuseOverlaps(all);
    // Gathering reads the inputs now. A call that is given a stream, or that may not wait since it
    // has outputs on a GPU, must read pinned ones only when its stream gets there.
    const auto liesEvenlyOnHost = [](const Output& output) {
        const Items& written = output.draft.isAbsent() ? output.own : output.draft;
        return written.liesEvenly() && written.image().memory == XA_MEMORY_HOST;
    };
    if (hasStream_ || !std::all_of(outputs_.begin(), outputs_.end(), liesEvenlyOnHost))
        return false;
    for (Input& input : inputs_)
        input.items.gatherIfSmall();
    return lieEvenlyAndApart(all);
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
    for (const auto& [name, array, own, draft] : outputs_) {
        if (own.isAbsent()) {
            draft.giveTo(array);
            continue;
        }
        resizeBatch(array, items_);
        if (!draft.isAbsent()) { // the output is also an input
            wait();
            for (int i = 0; i < draft.count(); i++)
                draft.item(i).overwrite(itemOf(array, i));
        }
    }
}

} // namespace xaccel
} // namespace cv
