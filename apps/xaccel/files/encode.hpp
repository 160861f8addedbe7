// Results as the bytes of a file, in the format that its name asks for.
#ifndef XACCEL_ENCODE_HPP
#define XACCEL_ENCODE_HPP

#include "error.hpp"

#include <vector>

namespace command {

using Bytes = std::vector<uchar>;

enum class Format { tiff, png };

// Throws for a result whose name ends in neither.
Format resultFormat(const std::string& path);

// In any format that OpenCV writes.
Bytes encodeImage(const std::string& path, const cv::Mat& image);

// CV_32SC1 labels: as they are in a .tif, or in the 16 bits of a .png if they fit.
Bytes encodeLabels(const std::string& path, const cv::Mat& labels);

// A picture for people: label 0 is black, and each other one has a light colour.
cv::Mat colouredLabels(const cv::Mat_<int>& labels);

// Tables of CV_32SC1 or CV_64FC1, side by side. Floats get the fewest digits that are exact.
Bytes encodeCsv(const std::string& header, const std::vector<cv::Mat>& tables, int firstRow = 0);

// A column that counts from 0, for a CSV.
cv::Mat rowNumbers(int rows);

} // namespace command

#endif
