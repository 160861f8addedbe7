// Reading images, and writing results whole or not at all.
#ifndef XACCEL_FILES_HPP
#define XACCEL_FILES_HPP

#include <opencv2/core.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace command {

struct FileError : std::runtime_error {
    FileError(const std::string& path, const std::string& cause)
        : std::runtime_error(path + ": " + cause)
    {
    }
};

// Grey or BGR, at the file's depth. Alpha is dropped.
cv::Mat readImage(const std::string& path);

// As readImage, but a colour image whose channels are all equal becomes grey.
cv::Mat readValues(const std::string& path);

// CV_8UC1: 255 where a colour channel is not zero.
cv::Mat readMask(const std::string& path);

enum class Format { tiff, png };

// Throws for a result whose name ends in neither.
Format resultFormat(const std::string& path);

// Files that are written beside their places, and moved there together once all are whole.
class OutputFiles {
public:
    OutputFiles() = default;
    OutputFiles(const OutputFiles&) = delete;
    OutputFiles& operator=(const OutputFiles&) = delete;
    ~OutputFiles();

    void addText(const std::string& path, std::string_view bytes);
    void addImage(const std::string& path, const cv::Mat& image);
    // CV_32SC1 labels: as they are in a .tif, or in the 16 bits of a .png if they fit.
    void addLabels(const std::string& path, const cv::Mat& labels);
    void commit();

private:
    struct Pending {
        std::filesystem::path temporary, place;
    };
    std::vector<Pending> pending_;
};

} // namespace command

#endif
