// Reading a run's images, whatever their name and format, as what an operation takes them for.
#ifndef XACCEL_FILES_INPUT_HPP
#define XACCEL_FILES_INPUT_HPP

#include "error.hpp"
#include "raster.hpp"

namespace command {

// The first file that is read sets the layout, and the others must have its size and its pages.
// The matrices are stacks. A mask and intensities are optional: no path gives no pixels.
class Inputs {
public:
    Raster raster(const std::string& path);

    // As raster(), but a colour image whose channels are all equal becomes grey.
    Raster values(const std::string& path);

    // One page, grey or BGR, at the file's depth.
    cv::Mat photograph(const std::string& path);

    // CV_8UC1: 255 where any band is not zero.
    cv::Mat mask(const std::string& path);

    // values() of a mask or of ids, which must not be colours if indices are wanted.
    Raster classes(const std::string& path);

    // One band of integers, for an operation that goes by value. An 8-bit colour is 0xRRGGBB.
    Raster ids(const std::string& path);

    // Bands of at most 32 bits, to be measured. A colour image's are red, green and blue.
    Raster intensities(const std::string& path);

    Layout layout;
    int palette = PALETTE_COLORS;
};

// What ids() makes of the result of classes().
Raster asIds(const std::string& path, Raster raster);

} // namespace command

#endif
