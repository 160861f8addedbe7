#include "photograph.hpp"
#include "progress.hpp"
#include "tiff.hpp"
#include "tiff_axes.hpp"
#include "tiff_doubts.hpp"
#include "tiff_page.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace command {
namespace {

bool isMarkedAsNoPage(const TiffFile& file)
{
    return file.get<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

// Goes to the next page, past overviews and masks of transparency. False if there is none. Not
// every writer marks its overviews, but they have at most half the sides of the `full` size.
bool turnPage(const TiffFile& file, cv::Size full)
{
    while (!TIFFLastDirectory(file)) {
        file.require(TIFFReadDirectory(file));
        const cv::Size2l size(file.get<uint32_t>(TIFFTAG_IMAGEWIDTH),
                              file.get<uint32_t>(TIFFTAG_IMAGELENGTH));
        const bool isSmall = size.area() < full.area() && 2 * size.width - 1 <= full.width &&
                             2 * size.height - 1 <= full.height;
        if (!isSmall && !isMarkedAsNoPage(file))
            return true;
    }
    return false;
}

// Open at its first page, which may follow a thumbnail.
struct TiffInput : TiffFile {
    // Unmapped, so that a file which shrinks meanwhile gives an error and not a signal.
    explicit TiffInput(const std::string& path)
        : TiffFile(path, "the TIFF is cut off or damaged",
                   [&] { return TIFFOpen(path.c_str(), "rm"); })
    {
        if (isMarkedAsNoPage(*this) && !turnPage(*this, {}))
            require(TIFFSetDirectory(*this, 0));
    }
};

// Reads the tags of every page, so that an unfit file is refused before its pixels are read.
Layout survey(const std::string& path, bool asBatch)
{
    const TiffInput file(path);
    const TiffPage first(file);
    const int64_t samples = int64_t{first.samples} * first.size.area();
    const TiffAxes axes(file.get<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), samples);
    const bool isCompressed = file.get<uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE;
    Layout layout = {first.shownSize(), 1, asBatch, file.position()};
    for (; turnPage(file, first.size); layout.pages++) {
        if (!TiffPage(file).isLike(first))
            throw FileError(path, cv::format("page %d differs from the first in size or type",
                                             layout.pages + 1));
        if (layout.pages >= INT32_MAX / layout.size.area())
            throw FileError(path, "its pages are past the limit of 2^31 - 1 pixels");
    }
    // A page that was cut out of a stack may keep the description too, but not the bytes.
    const auto room =
        static_cast<int64_t>(std::filesystem::file_size(path)) * 8 / first.bits / samples;
    if (axes.pages > layout.pages && room >= axes.pages && !isCompressed)
        throw FileError(path, "has fewer pages than it says, with the others' pixels in one block, "
                              "as ImageJ saves more than 4 GiB; export it as a BigTIFF");
    if (layout.isVolume() && !axes.areOneVolume(layout.pages))
        throw FileError(path,
                        "says that its pages are channels or several volumes; save one volume "
                        "with the axes ZYX, or pass --slices to take each page alone");
    if (layout.pages > 1 && !first.isPlain())
        throw FileError(path, "several pages must be grey or RGB, or have a palette");
    return layout;
}

// Fills three bands with the blue, green and red of the indices.
void applyPalette(const TiffFile& file, int bits, const std::vector<cv::Mat>& bands,
                  const cv::Mat_<uint16_t>& indices)
{
    const uint16_t* tables[3] = {};
    file.require(TIFFGetField(file, TIFFTAG_COLORMAP, &tables[2], &tables[1], &tables[0]));
    // The standard asks for 16 bits, but some writers give 8.
    const bool isWide = std::any_of(tables, tables + 3, [&](const uint16_t* table) {
        return *std::max_element(table, table + (1 << bits)) > UINT8_MAX;
    });
    for (int band = 0; band < 3; band++)
        std::transform(indices.begin(), indices.end(), bands[band].data, [&](uint16_t index) {
            return static_cast<uchar>(tables[band][index] >> (isWide ? 8 : 0));
        });
}

// Makes white the greatest value. A set bit becomes 255, as in other formats.
void adjustGreys(const TiffPage& page, cv::Mat& band)
{
    if (page.photometric == PHOTOMETRIC_MINISWHITE && page.sample.format == SAMPLEFORMAT_UINT) {
        cv::bitwise_not(band, band);
        if (page.bits < page.sample.bits)
            band &= (1 << page.bits) - 1;
    }
    if (page.bits == 1)
        band *= UINT8_MAX;
}

void readPages(const TiffFile& file, const Raster& raster, bool wantsColours)
{
    Progress progress("Reading");
    const Layout& layout = raster.layout;
    const cv::Size full = TiffPage(file).size;
    for (int index = 0; index < layout.pages; index++) {
        file.require(index == 0 || turnPage(file, full));
        const TiffPage page(file);
        std::vector<cv::Mat> bands;
        for (const cv::Mat& stack : raster.bands)
            bands.push_back(layout.pageOf(stack, index));
        const auto report = [&](double share) { progress.share = (index + share) / layout.pages; };
        if (wantsColours) {
            const cv::Mat indices(layout.size, page.sample.depth);
            page.read(file, {indices}, report);
            applyPalette(file, page.bits, bands, indices);
        } else {
            page.read(file, bands, report);
        }
    }
}

} // namespace

bool isTiffFile(const std::string& path)
{
    std::string start(4, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), 4);
    using namespace std::string_literals;
    return start == "II*\0"s || start == "MM\0*"s || start == "II+\0"s || start == "MM\0+"s;
}

Raster readTiff(const std::string& path, Palette palette, bool asBatch)
{
    Raster raster;
    raster.layout = survey(path, asBatch);
    const TiffInput file(path);
    const TiffPage page(file);
    if (!page.isPlain()) {
        Raster photograph = readPhotograph(path, palette);
        photograph.layout.position = raster.layout.position;
        return photograph;
    }
    warnOfDoubts(file, page);
    const bool hasPalette = page.photometric == PHOTOMETRIC_PALETTE;
    const bool wantsColours = hasPalette && palette == PALETTE_COLORS;
    raster.bands.resize(wantsColours ? 3 : page.kept.size());
    for (cv::Mat& band : raster.bands)
        band.create(raster.layout.pages * raster.layout.size.height, raster.layout.size.width,
                    wantsColours ? CV_8U : page.sample.depth);
    readPages(file, raster, wantsColours);

    raster.isColour = wantsColours;
    raster.spareBits = hasPalette || page.bits == 1 ? 0 : page.sample.bits - page.bits;
    if (page.photometric == PHOTOMETRIC_RGB && raster.bands.size() == 3) {
        raster.isColour = true;
        std::swap(raster.bands[0], raster.bands[2]);
    }
    for (cv::Mat& band : raster.bands) {
        if (!hasPalette)
            adjustGreys(page, band);
        if (band.depth() == CV_16F)
            band.convertTo(band, CV_32F);
    }
    if (const xa_type type = page.sample.type; type == XA_U32 || type == XA_I64 || type == XA_U64)
        raster.codes = Codes::narrow(raster.bands, type);
    return raster;
}

} // namespace command
