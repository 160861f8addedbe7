// Tables whose height is known only after the call; see table.hpp.
#include "opencv/bridge/table.hpp"

#include <algorithm>

namespace cv {
namespace xaccel {
namespace {

bool isOnGpu(OutputArray array)
{
    return array.isGpuMat() || isGpuMatVector(array);
}

// If another GpuMat shares the tables' memory, their spare rows could be in use there.
bool haveMemoryToThemselves(const cuda::GpuMat* tables, int count)
{
    const int* sharers = tables[0].refcount;
    return sharers && *sharers == count &&
           std::all_of(tables, tables + count,
                       [&](const cuda::GpuMat& table) { return table.refcount == sharers; });
}

// Undoes an earlier deliver(): extends the first table to all the rows that were cut off below it.
cuda::GpuMat withSpareRows(cuda::GpuMat table)
{
    Size whole;
    Point corner;
    table.locateROI(whole, corner);
    return table.adjustROI(0, whole.height - corner.y - table.rows, 0, 0);
}

} // namespace

// On a GPU an allocation costs more than the labelling, so GpuMats of the right width and type are
// reused as the draft.
Table::Table(OutputArray array, int columns, int type, int items)
    : array_(array), columns_(columns), type_(type), items_(items)
{
    if (!isOnGpu(array) || itemCount(array) == 0)
        return;
    const auto& first = heldBy<cuda::GpuMat>(itemOf(array, 0));
    if (first.empty() || first.cols != columns || first.type() != type)
        return;
    if (haveMemoryToThemselves(&first, itemCount(array)))
        draft_ = Items::cutFrom(View::of(withSpareRows(first)), items);
    else if (items == 1)
        draft_ = Items(View::of(first));
}

Items Table::allocate(int rows, int items) const
{
    return Items::allocateFor(isOnGpu(array_) ? array_ : _OutputArray(), {{columns_, rows}}, type_,
                              items);
}

Items Table::reserve(int rows)
{
    return array_.needed() ? reserveAnyway(rows) : Items();
}

Items Table::reserveAnyway(int rows)
{
    if (rows > room())
        draft_ = allocate(rows, items_);
    return draft_.firstRows(rows);
}

Items Table::reserveApart(int rows, int item)
{
    return draftsApart_[item] = array_.needed() ? allocate(rows, 1) : Items();
}

void Table::deliver(int rows, int item) const
{
    if (!array_.needed())
        return;
    resizeBatch(array_, items_);
    if (!rows && !isOnGpu(array_) && !array_.fixedSize()) {
        itemOf(array_, item).create(0, columns_, type_); // so that its columns can still be taken
        return;
    }
    const auto apart = draftsApart_.find(item);
    const View draft = apart == draftsApart_.end() ? draft_.item(item) : apart->second.item(0);
    const View used = draft.part({0, rows});
    if (isOnGpu(array_) && !array_.fixedSize())
        used.giveTo(itemOf(array_, item));
    else
        used.copyTo(itemOf(array_, item));
}

} // namespace xaccel
} // namespace cv
