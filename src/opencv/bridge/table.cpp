#include "opencv/bridge/table.hpp"

namespace cv {
namespace xaccel {
namespace {

// A table that deliver() cut from a draft still has the rest, unless another header could see it.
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

// On a GPU an allocation costs more than the labelling, so the array's own memory is the draft.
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
