#include "input.hpp"

#include "photograph.hpp"
#include "tiff.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace command {
namespace {

// The readers open a file more than once, which a pipe cannot bear, and do not say why they failed.
void requireReadable(const std::string& path)
{
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error))
        throw FileError(path, error ? error.message() : "not a regular file");
    if (!std::ifstream(path))
        throw FileError(path, std::strerror(errno));
}

std::string sizeInWords(const Layout& layout)
{
    const std::string page = cv::format("%dx%d", layout.size.width, layout.size.height);
    return layout.pages > 1 ? page + cv::format(" in %d pages", layout.pages) : page;
}

bool areEqual(const cv::Mat& a, const cv::Mat& b)
{
    return cv::countNonZero(a != b) == 0;
}

cv::Mat packed(const std::vector<cv::Mat>& bgr)
{
    cv::Mat values(bgr[0].size(), CV_32S);
    for (size_t i = 0; i < values.total(); i++)
        values.ptr<int>()[i] = bgr[2].data[i] << 16 | bgr[1].data[i] << 8 | bgr[0].data[i];
    return values;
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

Raster Inputs::read(const std::string& path, Palette wanted, bool asBatch)
{
    requireReadable(path);
    Raster raster = blaming(path, [&] {
        return isTiffFile(path) ? readTiff(path, wanted, asBatch) : readPhotograph(path, wanted);
    });
    raster.layout.isBatch = layout.isBatch;
    if (layout.size.empty())
        layout = raster.layout;
    if (raster.layout.size != layout.size || raster.layout.pages != layout.pages)
        throw FileError(path, "must be " + sizeInWords(layout) + " like the first image, not " +
                                  sizeInWords(raster.layout));
    return raster;
}

Raster Inputs::classes(const std::string& path)
{
    Raster found = read(path, static_cast<Palette>(palette), layout.isBatch);
    // The colours of a palette whose indices cannot be read would give plausible, wrong results.
    if (palette == PALETTE_INDICES && greyIfEqual(found).isColour)
        throw FileError(path, "--palette indices needs a PNG or a TIFF with a palette");
    return found;
}

Raster Inputs::values(const std::string& path)
{
    return greyIfEqual(read(path, PALETTE_COLORS, layout.isBatch));
}

Raster Inputs::readImages(const std::string& path)
{
    Raster found = read(path, PALETTE_COLORS, true);
    if (layout.isVolume())
        throw FileError(path, offersSlices
                                  ? "has several pages; --slices takes each alone"
                                  : "has several pages, and this subcommand takes one image");
    return found;
}

cv::Mat Inputs::spectra(const std::string& path)
{
    constexpr size_t mostBands = std::min(256, CV_CN_MAX);
    Raster found = readImages(path);
    if (found.bands.size() > mostBands)
        throw FileError(path, cv::format("has more than %zu bands", mostBands));
    if (found.isColour)
        std::reverse(found.bands.begin(), found.bands.end());
    for (cv::Mat& band : found.bands)
        if (!found.codes.empty())
            band = found.codes.floatsOf(band);
    cv::Mat image;
    cv::merge(found.bands, image);
    return image;
}

cv::Mat Inputs::photograph(const std::string& path, const std::string& advice)
{
    Raster found = readImages(path);
    if ((found.bands.size() != 1 && found.bands.size() != 3) || !found.codes.empty())
        throw FileError(path, "must have one band or three, of 8 or 16 bits or of floats" + advice);
    if (!found.isColour) // any three bands are taken for red, green and blue
        std::reverse(found.bands.begin(), found.bands.end());
    cv::Mat image;
    cv::merge(found.bands, image);
    if (found.spareBits)
        image *= 1 << found.spareBits;
    if (image.depth() == CV_64F)
        image.convertTo(image, CV_32F);
    return image;
}

cv::Mat Inputs::mask(const std::string& path)
{
    if (path.empty())
        return {};
    const Raster found = classes(path);
    return blaming(path, [&] {
        cv::Mat isZero = found.bands[0] == 0;
        for (size_t band = 1; band < found.bands.size(); band++)
            isZero &= found.bands[band] == 0;
        cv::bitwise_not(isZero, isZero);
        return isZero;
    });
}

Raster Inputs::ids(const std::string& path)
{
    return asIds(path, greyIfEqual(classes(path)));
}

Raster Inputs::intensities(const std::string& path)
{
    if (path.empty())
        return {};
    Raster found = values(path);
    for (cv::Mat& band : found.bands)
        blaming(path, [&] {
            if (!found.codes.empty())
                band = found.codes.floatsOf(band);
            if (band.depth() == CV_64F)
                band.convertTo(band, CV_32F);
        });
    if (found.isColour)
        std::swap(found.bands[0], found.bands[2]);
    found.codes = {};
    return found;
}

Raster greyIfEqual(Raster raster)
{
    std::vector<cv::Mat>& bands = raster.bands;
    if (raster.isColour && areEqual(bands[0], bands[1]) && areEqual(bands[0], bands[2])) {
        bands.resize(1);
        raster.isColour = false;
    }
    return raster;
}

Raster asIds(const std::string& path, Raster raster)
{
    if (raster.bands.size() > 1 && !(raster.isColour && raster.depth() == CV_8U))
        throw FileError(path, "to be read by value, it must have one band, or colours of 8 bits");
    blaming(path, [&] {
        if (raster.isColour)
            raster.bands = {packed(raster.bands)};
        else if (raster.depth() == CV_32F || raster.depth() == CV_64F)
            raster.bands = {asIntegers(path, raster.bands[0])};
    });
    raster.isColour = false;
    return raster;
}

} // namespace command
