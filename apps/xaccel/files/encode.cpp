#include "encode.hpp"

#include <opencv2/imgcodecs.hpp>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>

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

// OpenCV's default is LZW, which many readers of 32-bit images cannot unpack.
std::vector<int> tiffOptions(const std::string& path, const cv::Mat& image)
{
    constexpr int uncompressed = 1;
    constexpr size_t tags = 1024, indexPerRow = 8;
    if (tags + image.rows * (image.cols * image.elemSize() + indexPerRow) > UINT32_MAX)
        throw FileError(path, "the result is past the 4 GiB that a TIFF holds");
    return {cv::IMWRITE_TIFF_COMPRESSION, uncompressed};
}

void appendField(Bytes& csv, const cv::Mat& table, int row, int column)
{
    char text[32];
    const double value =
        table.depth() == CV_32S ? table.at<int>(row, column) : table.at<double>(row, column);
    // The shortest form of 100000 would be 1e+05.
    const bool isWhole = std::abs(value) < 1e15 && value == std::trunc(value);
    char* const end = isWhole
                          ? std::to_chars(text, std::end(text), value, std::chars_format::fixed).ptr
                          : std::to_chars(text, std::end(text), value).ptr;
    csv.insert(csv.end(), text, end);
    csv.push_back(',');
}

} // namespace

Format resultFormat(const std::string& path)
{
    const std::string extension = extensionOf(path);
    if (extension != ".png" && !isTiff(extension))
        throw FileError(path, "a result must be named .tif or .png");
    return extension == ".png" ? Format::png : Format::tiff;
}

Bytes encodeImage(const std::string& path, const cv::Mat& image)
{
    const std::string extension = extensionOf(path);
    if (!cv::haveImageWriter(extension))
        throw FileError(path, "the name must end in a format that OpenCV writes, such as .png");
    const std::vector<int> options =
        isTiff(extension) ? tiffOptions(path, image) : std::vector<int>();
    Bytes bytes;
    if (!blaming(path, [&] { return cv::imencode(extension, image, bytes, options); }))
        throw FileError(path, "OpenCV cannot encode this image in that format");
    return bytes;
}

Bytes encodeLabels(const std::string& path, const cv::Mat& labels)
{
    if (resultFormat(path) == Format::tiff)
        return encodeImage(path, labels);
    if (!cv::checkRange(labels, true, nullptr, 0, UINT16_MAX + 1))
        throw FileError(path, "the labels do not fit the 16 bits of a PNG; name a .tif");
    return encodeImage(path, cv::Mat_<uint16_t>(labels));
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

Bytes encodeCsv(const std::string& header, const std::vector<cv::Mat>& tables, int firstRow)
{
    Bytes csv(header.begin(), header.end());
    csv.push_back('\n');
    for (int row = firstRow; row < tables.front().rows; row++) {
        for (const cv::Mat& table : tables)
            for (int column = 0; column < table.cols; column++)
                appendField(csv, table, row, column);
        csv.back() = '\n';
    }
    return csv;
}

cv::Mat rowNumbers(int rows)
{
    cv::Mat numbers(rows, 1, CV_32S);
    std::iota(numbers.ptr<int>(), numbers.ptr<int>() + rows, 0);
    return numbers;
}

} // namespace command
