// What the TIFF reader and writer share: an open file, its types of samples, and GeoTIFF's tags.
#ifndef XACCEL_FILES_TIFF_FILE_HPP
#define XACCEL_FILES_TIFF_FILE_HPP

#include "error.hpp"
#include "layout.hpp"

#include <opencv2/xaccel/xa_core.h>

#define TIFF_DISABLE_DEPRECATED // its int64 would clash with OpenCV's
#include <tiffio.h>

#include <functional>
#include <memory>

namespace command {

struct SampleType {
    uint16_t format, bits;
    xa_type type;
    int depth; // of the matrix that holds them; where OpenCV has no such type, one of their size
};

inline constexpr SampleType sampleTypes[] = {
    {SAMPLEFORMAT_UINT, 8, XA_U8, CV_8U},      {SAMPLEFORMAT_INT, 8, XA_I8, CV_8S},
    {SAMPLEFORMAT_UINT, 16, XA_U16, CV_16U},   {SAMPLEFORMAT_INT, 16, XA_I16, CV_16S},
    {SAMPLEFORMAT_INT, 32, XA_I32, CV_32S},    {SAMPLEFORMAT_IEEEFP, 16, XA_F16, CV_16F},
    {SAMPLEFORMAT_IEEEFP, 32, XA_F32, CV_32F}, {SAMPLEFORMAT_IEEEFP, 64, XA_F64, CV_64F},
    {SAMPLEFORMAT_UINT, 32, XA_U32, CV_32S},   {SAMPLEFORMAT_INT, 64, XA_I64, CV_64F},
    {SAMPLEFORMAT_UINT, 64, XA_U64, CV_64F}};

class TiffFile {
public:
    // `failure` begins the message of any error, and libtiff's words end it.
    TiffFile(std::string path, std::string failure, const std::function<TIFF*()>& open);

    operator TIFF*() const { return tiff_.get(); }

    void require(bool succeeded) const;

    // What the last samples of a pixel are said to be, as EXTRASAMPLE_ constants.
    std::vector<uint16_t> extraSamples() const;

    // GDAL's value for pixels that are missing, or 0.
    double noData() const;

    // Decodes a tile or a strip of `size` bytes. False if a sparse file leaves it out.
    bool readBlock(uint32_t index, void* bytes, tmsize_t size) const;

    // Of the current page: a tag's value, or else its default in the standard, or else `value`.
    template <typename T>
    T get(uint32_t tag, T value = {}) const
    {
        TIFFGetFieldDefaulted(*this, tag, &value);
        return value;
    }

    template <typename... Values>
    void set(uint32_t tag, Values... values) const
    {
        require(TIFFSetField(*this, tag, values...));
    }

    // Of a tag that is a list. Empty if it is absent.
    Bytes contentsOf(uint32_t tag, TIFFDataType type) const;

    Position position() const;
    void setPosition(const Position& position) const;

    const std::string path;

private:
    const std::string failure_;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_ = {nullptr, TIFFClose};
};

} // namespace command

#endif
