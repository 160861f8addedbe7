#include "encode.hpp"

#include "tiff.hpp"

#include <opencv2/imgcodecs.hpp>

#include <filesystem>

namespace command {
namespace {

// Unlike std::filesystem, this finds one in the name ".tif".
std::string extensionOf(const std::string& path)
{
    const std::string name = std::filesystem::path(path).filename();
    return cv::toLowerCase(name.substr(std::min(name.rfind('.'), name.size())));
}

bool isTiff(const std::string& extension)
{
    return extension == ".tif" || extension == ".tiff";
}

} // namespace

Format resultFormat(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension != ".png" && !isTiff(extension))
        throw FileError(path, "a result must be named .tif or .png");
    return extension == ".png" ? Format::png : Format::tiff;
}

Bytes encodeImage(const std::string& path, const cv::Mat& stack, const Layout& layout)
{
    const std::string extension = extensionOf(path);
    if (isTiff(extension))
        return encodeTiff(path, stack, layout, {});
    if (layout.pages > 1)
        throw FileError(path, "a result of several pages must be named .tif");
    if (!cv::haveImageWriter(extension))
        throw FileError(path, "the name must end in a format that OpenCV writes, such as .png");
    Bytes bytes;
    if (!cv::imencode(extension, stack, bytes))
        throw FileError(path, "OpenCV cannot encode this image in that format");
    return bytes;
}

Bytes encodeLabels(const std::string& path, const cv::Mat& labels, const Layout& layout,
                   const Codes& codes)
{
    if (resultFormat(path) == Format::tiff)
        return encodeTiff(path, labels, layout, codes);
    const cv::Mat values = codes.empty() ? labels : codes.floatsOf(labels);
    if (!cv::checkRange(values, true, nullptr, 0, UINT16_MAX + 1))
        throw FileError(path, "the labels do not fit the 16 bits of a PNG; name a .tif");
    return encodeImage(path, cv::Mat_<uint16_t>(values), layout);
}

// A multiplicative hash gives each label its colour.
cv::Mat colouredLabels(const cv::Mat_<int>& labels)
{
    cv::Mat_<cv::Vec3b> picture(labels.size());
    std::transform(labels.begin(), labels.end(), picture.begin(), [](int label) {
        const uint32_t hash = static_cast<uint32_t>(label) * 0x9e3779b1u;
        const auto light = [&](int shift) { return 64 + (hash >> shift & 255) * 3 / 4; };
        return label ? cv::Vec3b(light(8), light(16), light(24)) : cv::Vec3b();
    });
    return std::move(picture);
}

} // namespace command
