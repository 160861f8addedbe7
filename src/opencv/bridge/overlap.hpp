// Whether the arguments of a batch share bytes. The core checks those that it gets in one call, but
// cannot see from one item's call to the next.
#ifndef XA_OPENCV_BRIDGE_OVERLAP_HPP
#define XA_OPENCV_BRIDGE_OVERLAP_HPP

#include "opencv/bridge/items.hpp"

namespace cv {
namespace xaccel {

struct Argument {
    const char* name;
    const Items* items;
    bool isOutput;
};

inline ptrdiff_t rowBytes(const xa_image& view)
{
    return static_cast<ptrdiff_t>(xa_type_size(view.type)) * view.channels * view.width;
}

// The bytes from a view's first pixel to the end of its last, gaps included.
ptrdiff_t spanOf(const xa_image& view);

// Whether all lie evenly, and no output's span meets another argument's.
bool lieEvenlyAndApart(const std::vector<Argument>& arguments);

// Throws if an item of an output shares a byte with any other item.
void refuseOverlaps(const std::vector<Argument>& arguments);

} // namespace xaccel
} // namespace cv

#endif
