#include "files.hpp"

#include <opencv2/imgcodecs.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace command {
namespace {

std::vector<cv::Mat> channelsOf(const cv::Mat& image)
{
    std::vector<cv::Mat> channels;
    cv::split(image, channels);
    return channels;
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

} // namespace

cv::Mat readImage(const std::string& path)
{
    if (!std::ifstream(path))
        throw FileError(path, std::strerror(errno));
    cv::Mat image;
    requireWholeJpeg(path);
    try {
        image = cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
    } catch (const cv::Exception& error) {
        throw FileError(path, "OpenCV refuses this image: " + error.err);
    }
    if (image.empty())
        throw FileError(path,
                        "not an image that OpenCV can decode: empty, cut off or of another format");
    if (image.channels() == 4)
        cv::merge(channelsOf(image).data(), 3, image);
    return image;
}

cv::Mat readValues(const std::string& path)
{
    cv::Mat image = readImage(path);
    const std::vector<cv::Mat> channels = channelsOf(image);
    for (size_t i = 1; i < channels.size(); i++)
        if (cv::countNonZero(channels[i] != channels[0]))
            return image;
    return channels[0];
}

cv::Mat readMask(const std::string& path)
{
    const cv::Mat image = readImage(path);
    cv::Mat isZero;
    cv::inRange(image, cv::Scalar::all(0), cv::Scalar::all(0), isZero);
    return ~isZero;
}

} // namespace command
