// Finds out how the items of a batch lie, and allocates new ones evenly.
#include "opencv/bridge/items.hpp"

#include "opencv/bridge/overlap.hpp"

#include <algorithm>
#include <climits>

namespace cv {
namespace xaccel {
namespace {

// An item of up to this many bytes is too little work for several threads, or for a trip to the
// GPU. Copied beside the others, it shares both with them.
constexpr size_t largestGathered = 1 << 18;

template <typename Matrix>
bool isLike(const Matrix& a, const Matrix& b)
{
    if constexpr (std::is_same_v<Matrix, cuda::GpuMat>)
        return a.type() == b.type() && a.size() == b.size();
    else
        return a.type() == b.type() && a.size == b.size;
}

// Separate allocations can be evenly spaced by chance, but CUDA refuses a copy that spans several
// of pinned memory. So Mats must share an allocation, or be parts of one Mat that wraps memory.
bool sharesLayout(const Mat& a, const Mat& b)
{
    return a.u == b.u && (a.u || a.datastart == b.datastart) && a.step[0] == b.step[0] &&
           (a.dims < 3 || a.step[1] == b.step[1]);
}

// Also true of GpuMats that each wrap the caller's memory, since the GPU reads those in place.
bool sharesLayout(const cuda::GpuMat& a, const cuda::GpuMat& b)
{
    return a.refcount == b.refcount && a.step == b.step;
}

// The bytes from each item to the next, or 0 if they vary.
template <typename Matrix>
ptrdiff_t evenStep(const Matrix* items, int count)
{
    if constexpr (std::is_same_v<Matrix, UMat>) {
        return 0;
    } else {
        const auto stepTo = [&](int i) {
            return reinterpret_cast<intptr_t>(items[i].data) -
                   reinterpret_cast<intptr_t>(items[i - 1].data);
        };
        for (int i = 1; i < count; i++)
            if (!sharesLayout(items[0], items[i]) || stepTo(i) != stepTo(1))
                return 0;
        return stepTo(1);
    }
}

// Whether items that are `step` bytes apart follow each other, or stand side by side.
bool staysClear(const xa_image& item, int count, ptrdiff_t step)
{
    const ptrdiff_t row = rowBytes(item);
    return step >= spanOf(item) || (step >= row && step * (count - 1) + row <= item.stride);
}

} // namespace

bool areAlike(InputArray batch, int count)
{
    return visitItems(batch, [&](const auto* items, int) {
        return std::all_of(items, items + count,
                           [&](const auto& item) { return isLike(item, items[0]); });
    });
}

Items Items::of(InputArray batch, int count)
{
    return visitItems(batch, [&](const auto* matrices, int) {
        Items items(View::of(matrices[0]));
        if (count == 1 || items.isAbsent())
            return items;
        const ptrdiff_t step = evenStep(matrices, count);
        if (staysClear(items.image_, count, step)) {
            items.image_.item_stride = step;
        } else {
            items.scattered_.reserve(count);
            for (int i = 0; i < count; i++)
                items.scattered_.push_back(View::of(matrices[i]));
        }
        items.image_.count = count;
        return items;
    });
}

Items Items::cutFrom(View whole, int count)
{
    Items items(std::move(whole));
    xa_image& image = items.image_;
    (image.depth ? image.depth : image.height) /= count;
    image.item_stride =
        image.depth ? image.slice_stride * image.depth : image.stride * image.height;
    image.count = count;
    return items;
}

Items Items::allocateFor(OutputArray destination, Shape shape, int type, int count)
{
    int& outermost = shape.depth ? shape.depth : shape.size.height;
    if (outermost > INT_MAX / count)
        CV_Error(Error::StsOutOfRange, "the batch is past the limit of 2147483647 rows in all");
    outermost *= count;
    cuda::GpuMat onGpu;
    const _OutputArray kind = isGpuMatVector(destination) ? _OutputArray(onGpu) : destination;
    return cutFrom(View::allocateFor(kind, shape, type), count);
}

xa_image Items::image(Part part) const
{
    if (part.count == count() || isAbsent())
        return image_;
    if (!liesEvenly())
        return scattered_[part.first].image();
    xa_image some = image_;
    some.data = static_cast<char*>(some.data) + part.first * some.item_stride;
    some.count = part.count;
    return some;
}

void Items::gatherIfSmall()
{
    const Shape shape = shapeOf(image_);
    const size_t bytes = rowBytes(image_) * image_.height * std::max(image_.depth, 1);
    if (liesEvenly() || image_.memory != XA_MEMORY_HOST || bytes > largestGathered)
        return;
    Items together = allocateFor(noArray(), shape, view_.onHost().type(), count());
    for (int i = 0; i < count(); i++)
        scattered_[i].copyTo(together.item(i).onHost());
    *this = std::move(together);
}

View Items::item(int index) const
{
    if (count() == 1)
        return view_;
    const xa_image& whole = view_.image();
    const int share = (whole.depth ? whole.depth : whole.height) / count();
    return view_.part({index * share, (index + 1) * share});
}

Items Items::firstRows(int rows) const
{
    Items shorter = *this;
    shorter.image_.height = rows;
    return rows > 0 ? shorter : Items();
}

void Items::giveTo(OutputArray destination) const
{
    resizeBatch(destination, isAbsent() ? 0 : count());
    for (int i = 0, items = itemCount(destination); i < items; i++)
        item(i).giveTo(itemOf(destination, i));
}

} // namespace xaccel
} // namespace cv
