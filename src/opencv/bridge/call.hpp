// The steps that every function of cv::xaccel takes:
//     Call call(name, image, stream);
//     call.input, then call.output            a view of each further array
//     call.finish(xa_OPERATION(call.context(), ...));
// or, if it also takes volumes and batches, which are together called *stacks*:
//     Call call(name, image, stream, Call::Takes::stacks);
//     call.inputItems, then call.outputItems
//     call.run([&](Part part) { return xa_OPERATION(call.context(), ...); });
//     call.finish();
// An output that must be reallocated, or that is also an input, is computed in a *draft*: a
// temporary array that `finish` delivers. So no output changes before the core has accepted the
// call.
#ifndef XA_OPENCV_BRIDGE_CALL_HPP
#define XA_OPENCV_BRIDGE_CALL_HPP

#include "opencv/bridge/overlap.hpp"

#include <opencv2/xaccel/device.hpp>

#include <exception>
#include <list>
#include <vector>

namespace cv {
namespace xaccel {

class Call {
public:
    enum class Takes { images, batches, stacks }; // `batches` are stacks without volumes
    // How an image that is a UMat is used: mapped to the host, or in its OpenCL buffer if possible.
    enum class UMats { mapped, inOpenCl };

    // The image must not be empty. Where it lies decides which of the thread's contexts is used.
    Call(const char* name, InputArray image, const StreamRef& stream, Takes takes = Takes::images,
         UMats umats = UMats::mapped);

    xa_context* context() const { return context_; }
    const xa_image& image() const { return inputs_.front().items.image(); }
    xa_image image(Part part) const { return inputs_.front().items.image(part); }
    Size size() const { return sizeOf(image()); }
    Shape shape() const { return shapeOf(image()); }
    int items() const { return items_; }

    // An empty array gives absent items.
    const Items& inputItems(const char* name, InputArray array);
    // noArray() gives absent items. So does an empty size, and the array is then released.
    const Items& outputItems(const char* name, OutputArray array, Shape shape, int type);
    // An output of small results, with a row for each item and no gaps. placeOf() finds the rows.
    xa_image records(const char* name, OutputArray array, int columns, int type);
    // Only checks an output that the caller will deliver itself.
    void claim(const char* name, OutputArray array, int type);

    // The same for a call that takes only images.
    xa_image input(const char* name, InputArray array) { return inputItems(name, array).image(); }
    xa_image output(const char* name, OutputArray array, Size size, int type)
    {
        return outputItems(name, array, {size}, type).image();
    }

    // Checks the status of `operation(part)`, for all items at once if the core can take them so
    // and `oneByOne` is not asked for.
    template <typename Operation>
    void run(Operation operation, bool oneByOne = false)
    {
        const int atOnce = arrangeItems() && !oneByOne ? items_ : 1;
        for (int first = 0; first < items_; first += atOnce)
            check(operation(Part{first, atOnce}));
    }

    // Throws a cv::Exception with the context's message unless the core succeeded.
    void check(xa_status status) const;
    void wait() const;
    // Checks, and delivers the drafts.
    void finish(xa_status status = XA_OK) const;

private:
    struct Input {
        const char* name;
        Items items;
    };

    struct Output {
        const char* name;
        _OutputArray array;
        Items own;   // absent unless the array has the right size and type
        Items draft; // absent if the core writes to `own`
    };

    Items itemsOf(InputArray array, AccessFlag access) const;
    void requireBatchLikeImage(const char* name, InputArray array, bool canResize) const;
    void claimOnce(const char* name, OutputArray array, int type);
    const Items& addOutput(const char* name, OutputArray array, Shape shape, int type, bool fits,
                           View::Rows rows);
    Items draftFor(OutputArray array, Shape shape, int type, View::Rows rows);
    bool isInput(const Items& items) const;
    std::vector<Argument> arguments() const;
    bool arrangeItems();

    Takes takes_;
    bool inOpenCl_, isBatch_, hasStream_;
    int items_;
    std::list<Input> inputs_; // lists, since callers keep references to the items
    std::list<Output> outputs_;
    std::vector<const void*> claimed_;
    std::exception_ptr failedAllocation_;
    xa_context* context_;
};

// The place of a part's results among Call::records().
inline xa_place placeOf(const xa_image& records, Part part = {0, 1})
{
    return {records.data, records.offset + part.first * rowBytes(records), records.memory};
}

} // namespace xaccel
} // namespace cv

#endif
