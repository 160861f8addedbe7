#include "input.hpp"

#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace command {
namespace {

// cv::imread opens a file twice, which a pipe cannot bear, and does not say why it failed.
void requireReadable(const std::string& path)
{
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        throw FileError(path, error ? error.message() : "not a regular file");
    if (!std::ifstream(path))
        throw FileError(path, std::strerror(errno));
}

// OpenCV fills in what a JPEG lacks with grey. A whole one closes its last scan with an end marker.
void requireWholeJpeg(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
    if (file.get() != 0xff || file.get() != 0xd8)
        return;
    for (int byte = 0; (byte = file.get()) != EOF;) {
        if (byte != 0xff || file.peek() == 0xff)
            continue;
        const int marker = file.get();
        if (marker == 0xd9)
            return;
        // Segments are skipped whole, since one may hold a thumbnail with its own end.
        if (marker >= 0xc0 && (marker < 0xd0 || marker > 0xd8)) {
            const int high = file.get();
            file.ignore(std::max(0, high * 256 + file.get() - 2));
        }
    }
    throw FileError(path, "the JPEG is cut off");
}

cv::Mat decode(const std::string& path)
try {
    return cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
} catch (const cv::Exception& error) {
    if (error.err.find("CV_IO_MAX_IMAGE") == std::string::npos)
        throw;
    throw FileError(path,
                    "past OpenCV's size limit (" + error.err +
                        "); the variables OPENCV_IO_MAX_IMAGE_PIXELS, _WIDTH and _HEIGHT raise it");
}

cv::Mat greyIfEqual(const cv::Mat& image)
{
    if (image.channels() == 1)
        return image;
    std::vector<cv::Mat> channels;
    cv::split(image, channels);
    for (size_t i = 1; i < channels.size(); i++)
        if (cv::countNonZero(channels[i] != channels[0]))
            return image;
    return channels[0];
}

cv::Mat whereSet(const cv::Mat& image)
{
    cv::Mat mask;
    cv::inRange(image, cv::Scalar::all(0), cv::Scalar::all(0), mask);
    cv::bitwise_not(mask, mask);
    return mask;
}

// An 8-bit colour becomes the one value 0xRRGGBB.
cv::Mat packed(const cv::Mat_<cv::Vec3b>& image)
{
    cv::Mat_<int> values(image.size());
    std::transform(image.begin(), image.end(), values.begin(),
                   [](cv::Vec3b bgr) { return bgr[2] << 16 | bgr[1] << 8 | bgr[0]; });
    return std::move(values);
}

// Many programs save masks and labels as floats.
cv::Mat asIntegers(const std::string& path, const cv::Mat& floats)
{
    cv::Mat integers;
    floats.convertTo(integers, CV_32S);
    if (cv::countNonZero(cv::Mat_<double>(integers) == cv::Mat_<double>(floats)) !=
        floats.size().area())
        throw FileError(path, "to be read by value, floats must be whole numbers of 32 bits");
    return integers;
}

} // namespace

cv::Mat readImage(const std::string& path)
{
    requireReadable(path);
    requireWholeJpeg(path);
    cv::Mat image = blaming(path, [&] { return decode(path); });
    if (image.empty())
        throw FileError(path,
                        "not an image that OpenCV can decode: empty, cut off or of another format");
    return image;
}

cv::Mat readValues(const std::string& path)
{
    return blaming(path, [&] { return greyIfEqual(readImage(path)); });
}

cv::Mat asIds(const std::string& path, const cv::Mat& image)
{
    if (image.type() == CV_8UC3)
        return packed(image);
    return image.type() == CV_32FC1 || image.type() == CV_64FC1 ? asIntegers(path, image) : image;
}

cv::Mat readMask(const std::string& path)
{
    return blaming(path, [&] { return whereSet(readImage(path)); });
}

cv::Mat readIntensity(const std::string& path)
{
    cv::Mat values = readValues(path);
    if (values.channels() > 1 || values.elemSize() > 4)
        throw FileError(path, "intensities must be grey, of at most 32 bits");
    return values;
}

cv::Mat readBeside(const cv::Mat& image, const std::string& path,
                   cv::Mat (*read)(const std::string&))
{
    if (path.empty())
        return {};
    cv::Mat other = read(path);
    if (other.size() != image.size())
        throw FileError(path, cv::format("must be %dx%d like the first image, not %dx%d",
                                         image.cols, image.rows, other.cols, other.rows));
    return other;
}

} // namespace command
