#include "tiff_doubts.hpp"

#include <nlohmann/json.hpp>

#include <iostream>

namespace command {
namespace {

bool marksAlpha(const TiffFile& file)
{
    const std::vector<uint16_t> kinds = file.extraSamples();
    return !kinds.empty() && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

} // namespace

void warnOfDoubts(const TiffFile& file, const TiffPage& page)
{
    const auto warn = [&](const std::string& doubt) {
        std::cerr << "xaccel: warning: " << file.path << ": " << doubt << '\n';
    };
    const auto array =
        nlohmann::json::parse(file.get<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), nullptr, false);
    const bool isFromTifffile = array.contains("shape"),
               isRgb = page.photometric == PHOTOMETRIC_RGB;

    if (isFromTifffile && isRgb && !array.contains("axes") &&
        file.get<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
        warn(cv::format("read as colour; if its %d planes are slices or bands, save it with "
                        "photometric=\"minisblack\"",
                        page.samples));
    if (isFromTifffile && page.bits == 1 && page.photometric == PHOTOMETRIC_MINISWHITE)
        warn("says that 0 is white, so False is read as set; if True is, save it as uint8");
    if (isRgb && page.samples == 4 && !marksAlpha(file))
        warn("its fourth band is taken for alpha; if it is data, such as infrared, save it with "
             "PHOTOMETRIC=MINISBLACK");
    if (const double noData = file.noData(); noData != 0)
        warn(cv::format("its nodata value, %g, is read as a value like any other", noData));
}

} // namespace command
