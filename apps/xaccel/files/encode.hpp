// Images as the bytes of a file, in the format that its name asks for.
#ifndef XACCEL_FILES_ENCODE_HPP
#define XACCEL_FILES_ENCODE_HPP

#include "codes.hpp"
#include "error.hpp"
#include "layout.hpp"

namespace command {

enum class Format { tiff, png };

// Throws for a result whose name ends in neither.
Format resultFormat(const std::string& path);

// A stack as a TIFF or, if it has one page, in any format that OpenCV writes.
Bytes encodeImage(const std::string& path, const cv::Mat& stack, const Layout& layout);

// CV_32SC1 labels or their codes: as they are in a .tif, or in the 16 bits of a .png if they fit.
Bytes encodeLabels(const std::string& path, const cv::Mat& labels, const Layout& layout,
                   const Codes& codes);

// A picture for people: label 0 is black, and each other one has a light colour.
cv::Mat colouredLabels(const cv::Mat_<int>& labels);

} // namespace command

#endif
