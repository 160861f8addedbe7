// Reading images, whatever their name.
#ifndef XACCEL_INPUT_HPP
#define XACCEL_INPUT_HPP

#include "error.hpp"

namespace command {

// Grey or BGR, at the file's depth. Alpha is dropped.
cv::Mat readImage(const std::string& path);

// As readImage, but a colour image whose channels are all equal becomes grey.
cv::Mat readValues(const std::string& path);

// For an operation that goes by value: one integer for each pixel of what readValues(path) gave.
cv::Mat asIds(const std::string& path, const cv::Mat& image);

// CV_8UC1: 255 where a colour channel is not zero.
cv::Mat readMask(const std::string& path);

// As readValues, but only a grey image of at most 32 bits.
cv::Mat readIntensity(const std::string& path);

// Reads a file that accompanies `image`, and must have its size. No path gives an empty image.
cv::Mat readBeside(const cv::Mat& image, const std::string& path,
                   cv::Mat (*read)(const std::string&));

} // namespace command

#endif
