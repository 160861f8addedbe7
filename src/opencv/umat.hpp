// UMats as views of OpenCL's memory, for an operation that the OpenCL back end offers.
#ifndef XA_OPENCV_UMAT_HPP
#define XA_OPENCV_UMAT_HPP

#include "opencv/arrays.hpp"

namespace cv {
namespace xaccel {

// Whether the array is a UMat whose buffer this thread's device may use as it is.
bool liesInOpenCl(InputArray array);

// For such a UMat, of two dimensions.
xa_image openClView(const UMat& array, AccessFlag access);

// Whether the array is a UMat that borrows a Mat's memory, which no command may outlast.
bool borrowsFromHost(InputArray array);

// This thread's context for OpenCV's queue.
xa_context* openClContext();

} // namespace xaccel
} // namespace cv

#endif
