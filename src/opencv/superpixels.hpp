// What the class Superpixels needs beyond the public functions.
#ifndef XA_OPENCV_SUPERPIXELS_HPP
#define XA_OPENCV_SUPERPIXELS_HPP

#include <opencv2/xaccel/superpixels.hpp>
#include <opencv2/xaccel/xa_superpixels.h>

namespace cv {
namespace xaccel {

// The core's options for these.
xa_superpixels_options coreOptions(const SuperpixelsOptions& options);

} // namespace xaccel
} // namespace cv

#endif
