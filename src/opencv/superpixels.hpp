// What the class Superpixels needs beyond the public functions.
#ifndef XA_OPENCV_SUPERPIXELS_HPP
#define XA_OPENCV_SUPERPIXELS_HPP

#include <opencv2/xaccel/superpixels.hpp>

namespace cv {
namespace xaccel {

// superpixelsAsync() that can start from the labels of a previous frame. `origins` gets a row for
// each pixel, as the count may not be known yet.
void followSuperpixels(InputArray image, InputArray previous, OutputArray labels, OutputArray count,
                       OutputArray origins, InputArray mask, const SuperpixelsOptions& options,
                       const StreamRef& stream);

} // namespace xaccel
} // namespace cv

#endif
