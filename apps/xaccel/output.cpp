#include "files.hpp"

#include <opencv2/imgcodecs.hpp>

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>

namespace fs = std::filesystem;

namespace command {
namespace {

constexpr int tiffUncompressed = 1;

std::string extensionOf(const std::string& path)
{
    return cv::toLowerCase(fs::path(path).extension().string());
}

bool isTiff(const std::string& extension)
{
    return extension == ".tif" || extension == ".tiff";
}

// Follows links, so that a rename replaces the file and not the link to it.
fs::path placeOf(const std::string& path)
{
    std::error_code error;
    fs::path place = fs::weakly_canonical(fs::absolute(path), error);
    if (error)
        throw FileError(path, error.message());
    if (fs::exists(place) && !fs::is_regular_file(place))
        throw FileError(path, "exists and is not a regular file");
    return place;
}

} // namespace

Format resultFormat(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension != ".png" && !isTiff(extension))
        throw FileError(path, "a result must be named .tif or .png");
    return extension == ".png" ? Format::png : Format::tiff;
}

OutputFiles::~OutputFiles()
{
    std::error_code ignored;
    for (const Pending& file : pending_)
        fs::remove(file.temporary, ignored);
}

void OutputFiles::addText(const std::string& path, std::string_view bytes)
{
    const fs::path place = placeOf(path);
    for (const Pending& file : pending_)
        if (file.place == place)
            throw FileError(path, "is named for two outputs");
    const std::string name = cv::format(".xaccel-%d-%zu", getpid(), pending_.size());
    pending_.push_back({place.parent_path() / name, place});
    std::ofstream file(pending_.back().temporary, std::ios::binary);
    file << bytes;
    file.close();
    if (!file)
        throw FileError(path, std::strerror(errno));
}

void OutputFiles::addImage(const std::string& path, const cv::Mat& image)
{
    std::vector<uchar> bytes;
    // OpenCV's default for TIFF is LZW, which many readers of 32-bit images cannot unpack.
    const std::string extension = extensionOf(path);
    std::vector<int> options;
    if (isTiff(extension))
        options = {cv::IMWRITE_TIFF_COMPRESSION, tiffUncompressed};
    try {
        if (!cv::imencode(extension, image, bytes, options))
            throw FileError(path, "OpenCV cannot encode this image");
    } catch (const cv::Exception& error) {
        throw FileError(path, error.err);
    }
    addText(path, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void OutputFiles::addLabels(const std::string& path, const cv::Mat& labels)
{
    if (resultFormat(path) == Format::tiff)
        return addImage(path, labels);
    if (!cv::checkRange(labels, true, nullptr, 0, UINT16_MAX + 1))
        throw FileError(path, "the labels do not fit the 16 bits of a PNG; name a .tif");
    addImage(path, cv::Mat_<uint16_t>(labels));
}

void OutputFiles::commit()
{
    for (const Pending& file : pending_) {
        std::error_code error;
        fs::rename(file.temporary, file.place, error);
        if (error)
            throw FileError(file.place, error.message());
    }
    pending_.clear();
}

} // namespace command
