#include "tiff_file.hpp"

#include <cstdio>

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

// libtiff's hooks are the process's, and OpenCV sets its own, so each file sets them again.
void setTiffHooks()
{
    *firstTiffError = 0;
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler([](const char*, const char* format, va_list arguments) {
        if (!*firstTiffError)
            std::vsnprintf(firstTiffError, sizeof firstTiffError, format, arguments);
    });
    TIFFSetTagExtender([](TIFF* tiff) { TIFFMergeFieldInfo(tiff, geoTags, std::size(geoTags)); });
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

Position TiffFile::position() const
{
    Position position;
    for (const TIFFFieldInfo& field : geoTags) {
        uint32_t count = 0;
        const uchar* data = nullptr;
        if (TIFFGetField(*this, field.field_tag, &count, &data) && count)
            position[field.field_tag].assign(data, data + count * TIFFDataWidth(field.field_type));
    }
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
