// The counts of a call that waits for them, with one for each item.
#ifndef XA_OPENCV_BRIDGE_COUNTS_HPP
#define XA_OPENCV_BRIDGE_COUNTS_HPP

#include <opencv2/core.hpp>
#include <opencv2/xaccel/xa_core.h>

#include <vector>

namespace cv {
namespace xaccel {

// For placeOf().
inline xa_image viewOf(std::vector<xa_count>& counts)
{
    return xa_packed_image(counts.data(), 2, static_cast<int>(counts.size()), XA_I32, 1,
                           XA_MEMORY_HOST);
}

inline int totalOf(const std::vector<xa_count>& counts)
{
    int64 total = 0;
    for (const xa_count& each : counts)
        total += each.count;
    return saturate_cast<int>(total);
}

} // namespace xaccel
} // namespace cv

#endif
