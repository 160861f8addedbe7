#include "tiff_file.hpp"

#include <cstdio>
#include <cstring>

namespace command {
namespace {

char firstTiffError[256]; // later ones only follow from it

TIFFFieldInfo arrayTag(uint32_t tag, TIFFDataType type, const char* name)
{
    return {tag,          TIFF_VARIABLE2, TIFF_VARIABLE2, type,
            FIELD_CUSTOM, true,           true,           const_cast<char*>(name)};
}

// They are copied without being understood, so no projection is lost or changed.
const TIFFFieldInfo geoTags[] = {arrayTag(33550, TIFF_DOUBLE, "ModelPixelScale"),
                                 arrayTag(33922, TIFF_DOUBLE, "ModelTiepoint"),
                                 arrayTag(34264, TIFF_DOUBLE, "ModelTransformation"),
                                 arrayTag(34735, TIFF_SHORT, "GeoKeyDirectory"),
                                 arrayTag(34736, TIFF_DOUBLE, "GeoDoubleParams"),
                                 arrayTag(34737, TIFF_ASCII, "GeoAsciiParams"),
                                 arrayTag(50844, TIFF_DOUBLE, "RpcCoefficients")};

const TIFFFieldInfo noDataTag = arrayTag(42113, TIFF_ASCII, "GdalNoData");

void keepError(const char* /*function*/, const char* format, va_list arguments)
{
    if (!*firstTiffError)
        std::vsnprintf(firstTiffError, sizeof firstTiffError, format, arguments);
}

// The decoders of fax and JPEG only warn when their data ends early, and make up the rest.
void keepLossOfPixels(const char* /*function*/, const char* format, va_list arguments)
{
    char warning[sizeof firstTiffError];
    std::vsnprintf(warning, sizeof warning, format, arguments);
    if (!*firstTiffError && (std::strstr(warning, "remature") || std::strstr(warning, "Huffman")))
        std::memcpy(firstTiffError, warning, sizeof warning);
}

// libtiff's hooks are the process's, and OpenCV sets its own, so each file sets them again.
void setTiffHooks()
{
    *firstTiffError = 0;
    TIFFSetWarningHandler(keepLossOfPixels);
    TIFFSetErrorHandler(keepError);
    TIFFSetTagExtender([](TIFF* tiff) {
        TIFFMergeFieldInfo(tiff, geoTags, std::size(geoTags));
        TIFFMergeFieldInfo(tiff, &noDataTag, 1);
    });
}

} // namespace

TiffFile::TiffFile(std::string path, std::string failure, const std::function<TIFF*()>& open)
    : path(std::move(path)), failure_(std::move(failure))
{
    setTiffHooks();
    tiff_.reset(open());
    require(tiff_ != nullptr);
}

void TiffFile::require(bool succeeded) const
{
    if (!succeeded)
        throw FileError(path, *firstTiffError ? failure_ + ": " + firstTiffError : failure_);
}

std::vector<uint16_t> TiffFile::extraSamples() const
{
    uint16_t count = 0;
    const uint16_t* kinds = nullptr;
    TIFFGetField(*this, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return {kinds, kinds + count};
}

double TiffFile::noData() const
{
    const Bytes text = contentsOf(noDataTag.field_tag, TIFF_ASCII);
    return std::strtod(std::string(text.begin(), text.end()).c_str(), nullptr);
}

bool TiffFile::readBlock(uint32_t index, void* bytes, tmsize_t size) const
{
    *firstTiffError = 0;
    if (TIFFGetStrileByteCount(*this, index) == 0 && !*firstTiffError) {
        if (noData() != 0)
            throw FileError(path,
                            "leaves out blocks whose value is not 0; save it without SPARSE_OK");
        return false;
    }
    const auto decode = TIFFIsTiled(*this) ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    require(decode(*this, index, bytes, size) == size && !*firstTiffError);
    return true;
}

Bytes TiffFile::contentsOf(uint32_t tag, TIFFDataType type) const
{
    uint32_t count = 0;
    const uchar* data = nullptr;
    TIFFGetField(*this, tag, &count, &data);
    return {data, data + static_cast<size_t>(count) * TIFFDataWidth(type)};
}

Position TiffFile::position() const
{
    Position position;
    for (const TIFFFieldInfo& field : geoTags)
        if (Bytes contents = contentsOf(field.field_tag, field.field_type); !contents.empty())
            position[field.field_tag] = std::move(contents);
    return position;
}

void TiffFile::setPosition(const Position& position) const
{
    for (const auto& [tag, bytes] : position) {
        const int width = TIFFDataWidth(TIFFFieldDataType(TIFFFieldWithTag(*this, tag)));
        set(tag, static_cast<uint32_t>(bytes.size() / width), bytes.data());
    }
}

} // namespace command
