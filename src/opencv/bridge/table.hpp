// An output whose number of rows is known only after the call. The core writes to a draft with rows
// to spare, from reserve(), and deliver() gives the array just the rows that were used.
#ifndef XA_OPENCV_BRIDGE_TABLE_HPP
#define XA_OPENCV_BRIDGE_TABLE_HPP

#include "opencv/bridge/view.hpp"

namespace cv {
namespace xaccel {

class Table {
public:
    // The array may be noArray().
    Table(OutputArray array, int columns, int type);

    // The rows that reserve() can give without allocating.
    int room() const { return draft_.image().height; }
    xa_image reserve(int rows);
    void deliver(int rows) const;

private:
    _OutputArray array_;
    int columns_, type_;
    View draft_;
};

} // namespace xaccel
} // namespace cv

#endif
