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
    // As the file has it, but by the indices of its palette if `palette` asks for that.
    Raster classes(const std::string& path);

    // By its colours. If their channels are all equal, they become grey.
    Raster values(const std::string& path);

    // Grey or BGR, in which white fills the depth. Only a batch may have several pages. `advice`
    // ends the refusal of other bands.
    cv::Mat photograph(const std::string& path, const std::string& advice = "");

    // The same for all the bands as they are, as channels. A colour image's are red, green and
    // blue.
    cv::Mat spectra(const std::string& path);

    // CV_8UC1: 255 where any band is not zero.
    cv::Mat mask(const std::string& path);

    // One band of integers, for an operation that goes by value. An 8-bit colour is 0xRRGGBB.
    Raster ids(const std::string& path);

    // Bands of at most 32 bits, to be measured. A colour image's are red, green and blue.
    Raster intensities(const std::string& path);

    Layout layout;
    int palette = PALETTE_COLORS;
    bool offersSlices = false; // the subcommand has --slices

private:
    Raster read(const std::string& path, Palette wanted, bool asBatch);
    Raster readImages(const std::string& path);
};

// A colour image whose channels are all equal becomes grey.
Raster greyIfEqual(Raster raster);

// What ids() makes of the result of classes() and greyIfEqual().
Raster asIds(const std::string& path, Raster raster);

} // namespace command

#endif
