// Reading and writing TIFF, through libtiff. OpenCV knows only some of its sample types and
// layouts, and misreads several of the others without a word.
#ifndef XACCEL_FILES_TIFF_HPP
#define XACCEL_FILES_TIFF_HPP

#include "error.hpp"
#include "raster.hpp"

namespace command {

// By its first bytes, whatever its name.
bool isTiffFile(const std::string& path);

// Unless `asBatch`, the pages must be the slices of one volume.
Raster readTiff(const std::string& path, Palette palette, bool asBatch);

// A stack, grey or BGR, compressed. With codes, it is their values that are written.
Bytes encodeTiff(const std::string& path, const cv::Mat& stack, const Layout& layout,
                 const Codes& codes);

} // namespace command

#endif
