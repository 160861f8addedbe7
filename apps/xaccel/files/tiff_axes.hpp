// A TIFF's pages are only a list. ImageJ, OME and tifffile say in the first page's description
// which axes they lie along.
#ifndef XACCEL_FILES_TIFF_AXES_HPP
#define XACCEL_FILES_TIFF_AXES_HPP

#include <cstdint>
#include <string>

namespace command {

struct TiffAxes {
    TiffAxes(const std::string& description, int64_t samplesOfAPage);

    // False if the pages are channels, or several volumes.
    bool areOneVolume(int pagesFound) const;

    int64_t pages = 0;     // of the first volume, or 0 if the description does not tell
    bool areMixed = false; // there is an axis of channels, or more than one axis
};

} // namespace command

#endif
