// Tables whose height is known only after the call; see table.hpp.
#include "opencv/bridge/table.hpp"

namespace cv {
namespace xaccel {
namespace {

// Undoes an earlier deliver(): extends a table to the rows that were cut off below it. Only if no
// other GpuMat shares the memory, since those rows could be in use there.
cuda::GpuMat withSpareRows(const cuda::GpuMat& table)
{
    const bool isAlone = table.refcount && *table.refcount == 1;
    Size whole;
    Point corner;
    table.locateROI(whole, corner);
    cuda::GpuMat all = table;
    return isAlone ? all.adjustROI(0, whole.height - corner.y - table.rows, 0, 0) : all;
}

} // namespace

// On a GPU an allocation costs more than the labelling, so a GpuMat of the right width and type is
// reused as the draft.
Table::Table(OutputArray array, int columns, int type)
    : array_(array), columns_(columns), type_(type)
{
    if (array.isGpuMat() && !array.empty() && array.cols() == columns && array.type() == type)
        draft_ = View::of(withSpareRows(gpuMatOf(array)));
}

xa_image Table::reserve(int rows)
{
    if (!array_.needed())
        return {};
    if (rows > room())
        draft_ =
            View::allocateFor(array_.isGpuMat() ? array_ : _OutputArray(), {columns_, rows}, type_);
    return draft_.firstRows(rows).image();
}

void Table::deliver(int rows) const
{
    if (array_.isGpuMat() && !array_.fixedSize())
        draft_.firstRows(rows).giveTo(array_);
    else if (array_.needed())
        draft_.firstRows(rows).copyTo(array_);
}

} // namespace xaccel
} // namespace cv
