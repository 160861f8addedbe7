// An output whose number of rows is known only after the call. The core writes to a draft with rows
// to spare, from reserve(), and deliver() gives the array just the rows that were used. A batch has
// a table for each item.
#ifndef XA_OPENCV_BRIDGE_TABLE_HPP
#define XA_OPENCV_BRIDGE_TABLE_HPP

#include "opencv/bridge/items.hpp"

#include <map>

namespace cv {
namespace xaccel {

class Table {
public:
    // The array may be noArray().
    Table(OutputArray array, int columns, int type, int items = 1);

    // The rows that reserve() can give without allocating.
    int room() const { return draft_.image().height; }
    Items reserve(int rows);
    // The same, also for noArray(), where the core cannot do without the table.
    Items reserveAnyway(int rows);
    // A draft for one item alone, which takes the place of its share of reserve()'s.
    Items reserveApart(int rows, int item);
    void deliver(int rows, int item = 0) const;

private:
    Items allocate(int rows, int items) const;

    _OutputArray array_;
    int columns_, type_, items_;
    Items draft_;
    std::map<int, Items> draftsApart_; // by item
};

} // namespace xaccel
} // namespace cv

#endif
