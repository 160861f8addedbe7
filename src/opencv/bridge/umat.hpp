// Which UMats the OpenCL back end can use where they lie.
#ifndef XA_OPENCV_BRIDGE_UMAT_HPP
#define XA_OPENCV_BRIDGE_UMAT_HPP

#include <opencv2/core.hpp>

namespace cv {
namespace xaccel {

// Whether the array is a UMat whose buffer this thread's device may use as it is.
bool liesInOpenCl(InputArray array);

// Whether the array is a UMat that borrows a Mat's memory. Commands that use it must finish before
// that memory can go.
bool borrowsFromHost(InputArray array);

} // namespace xaccel
} // namespace cv

#endif
