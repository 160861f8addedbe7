#ifndef OPENCV_XACCEL_COLOR_HPP
#define OPENCV_XACCEL_COLOR_HPP

namespace cv {
namespace xaccel {

//! @addtogroup xaccel
//! @{

/** The order of a colour image's first three channels. A fourth is alpha, and is ignored. */
enum ChannelOrder {
    ORDER_BGR = 0, //!< as OpenCV reads images
    ORDER_RGB = 1  //!< as most other libraries do
};

//! @}

} // namespace xaccel
} // namespace cv

#endif
