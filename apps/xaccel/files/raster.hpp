// What an image file holds, whatever its format.
#ifndef XACCEL_FILES_RASTER_HPP
#define XACCEL_FILES_RASTER_HPP

#include "codes.hpp"
#include "layout.hpp"

namespace command {

// What to read of a file with a palette.
enum Palette { PALETTE_COLORS, PALETTE_INDICES };

struct Raster {
    int depth() const { return bands.front().depth(); }

    std::vector<cv::Mat> bands; // a stack for each; alpha is not among them
    bool isColour = false;      // the bands are blue, green and red
    int spareBits = 0;          // that the depth has beyond the file's, such as 4 for samples of 12
    Codes codes;
    Layout layout;
};

} // namespace command

#endif
