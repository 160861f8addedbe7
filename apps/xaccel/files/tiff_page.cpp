#include "tiff_page.hpp"

#include <algorithm>
#include <tuple>

namespace command {
namespace {

SampleType sampleTypeOf(const TiffFile& file, int bits)
{
    const int stated = file.get<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const int format = stated == SAMPLEFORMAT_VOID ? SAMPLEFORMAT_UINT : stated;
    const int room = format != SAMPLEFORMAT_UINT || bits > 16 ? bits : bits > 8 ? 16 : 8;
    for (const SampleType& type : sampleTypes)
        if (type.format == format && type.bits == room)
            return type;
    throw FileError(file.path, "its samples are complex, or of an unusual size; save them as "
                               "integers or floats of 8, 16, 32 or 64 bits");
}

std::vector<int> withoutAlpha(const TiffFile& file, int samples, int photometric)
{
    const std::vector<uint16_t> kinds = file.extraSamples();
    // Many writers do not say that the fourth of RGBA is alpha, nor Photoshop that any extra is.
    const bool areAlpha = (photometric == PHOTOMETRIC_RGB && samples == 4) ||
                          photometric == PHOTOMETRIC_PALETTE ||
                          !file.contentsOf(TIFFTAG_PHOTOSHOP, TIFF_BYTE).empty();
    std::vector<int> kept = {0};
    for (int i = 1, firstExtra = samples - static_cast<int>(kinds.size()); i < samples; i++)
        if (i < firstExtra || (!areAlpha && kinds[i - firstExtra] == EXTRASAMPLE_UNSPECIFIED))
            kept.push_back(i);
    return kept;
}

cv::Size sizeOf(const TiffFile& file, uint32_t width, uint32_t height)
{
    file.require(width && height);
    if (uint64_t{width} * height > INT32_MAX)
        throw FileError(file.path,
                        cv::format("%ux%u is past the limit of 2^31 - 1 pixels", width, height));
    return {static_cast<int>(width), static_cast<int>(height)};
}

// Samples of fewer bits than a T follow each other without gaps, the highest bit first.
template <typename T>
void unpackRow(const uchar* bytes, int bits, size_t count, T* samples)
{
    uint32_t held = 0;
    int heldBits = 0;
    for (size_t i = 0; i < count; i++) {
        for (; heldBits < bits; heldBits += 8)
            held = held << 8 | *bytes++;
        heldBits -= bits;
        samples[i] = static_cast<T>(held >> heldBits & ((1u << bits) - 1));
    }
}

// A page is stored in *blocks*, which are tiles or strips of rows. They hold all of their pixels'
// samples, or in a planar file only one.
class Blocks {
public:
    Blocks(const TiffFile& file, const TiffPage& page)
        : isPlanar(file.get<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE), file_(file),
          page_(page), isTiled_(TIFFIsTiled(file))
    {
        size = isTiled_ ? sizeOf(file, file.get<uint32_t>(TIFFTAG_TILEWIDTH),
                                 file.get<uint32_t>(TIFFTAG_TILELENGTH))
                        : sizeOf(file, page.size.width,
                                 std::min<uint32_t>(file.get<uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                                    page.size.height));
        rowBytes_ = isTiled_ ? TIFFTileRowSize(file) : TIFFScanlineSize(file);
        file.require(rowBytes_ > 0);
        bytes_.allocate(rowBytes_ * size.height);
    }

    // The block that covers `area`, with a row for each sample and a column for each pixel.
    cv::Mat read(const cv::Rect& area, int plane)
    {
        const uint32_t index = isTiled_ ? TIFFComputeTile(file_, area.x, area.y, 0, plane)
                                        : TIFFComputeStrip(file_, area.y, plane);
        const tmsize_t count = rowBytes_ * (isTiled_ ? size.height : area.height);
        if (!file_.readBlock(index, bytes_.data(), count))
            std::fill_n(bytes_.data(), count, 0);
        const cv::Mat pixels = pixelsOf(area.height);
        return pixels.cols == 1 ? pixels.reshape(1, 1) : cv::Mat(pixels.t());
    }

    const bool isPlanar;
    cv::Size size;

private:
    // A row for each pixel.
    cv::Mat pixelsOf(int rows)
    {
        const int samples = isPlanar ? 1 : page_.samples, depth = page_.sample.depth;
        if (page_.bits == page_.sample.bits)
            return {rows * size.width, samples, depth, bytes_.data()};
        cv::Mat pixels(rows * size.width, samples, depth);
        const size_t count = static_cast<size_t>(size.width) * samples;
        for (int y = 0; y < rows; y++) {
            const uchar* row = bytes_.data() + y * rowBytes_;
            if (depth == CV_8U)
                unpackRow(row, page_.bits, count, pixels.ptr<uint8_t>(y * size.width));
            else
                unpackRow(row, page_.bits, count, pixels.ptr<uint16_t>(y * size.width));
        }
        return pixels;
    }

    const TiffFile& file_;
    const TiffPage& page_;
    const bool isTiled_;
    tmsize_t rowBytes_;
    cv::AutoBuffer<uchar, 1> bytes_;
};

bool isTransposed(int orientation)
{
    return orientation >= ORIENTATION_LEFTTOP;
}

// The orientation names the sides on which a viewer shows the first row and the first column.
void turn(const cv::Mat& stored, int orientation, const cv::Mat& shown)
{
    constexpr int aboutY = 1, aboutBoth = -1, aboutX = 0;
    constexpr int flips[] = {aboutY, aboutBoth, aboutX};
    const cv::Mat upright = isTransposed(orientation) ? cv::Mat(stored.t()) : stored;
    if (const int flip = (orientation - ORIENTATION_TOPLEFT) % 4)
        cv::flip(upright, shown, flips[flip - 1]);
    else
        upright.copyTo(shown);
}

} // namespace

TiffPage::TiffPage(const TiffFile& file)
    : size(sizeOf(file, file.get<uint32_t>(TIFFTAG_IMAGEWIDTH),
                  file.get<uint32_t>(TIFFTAG_IMAGELENGTH))),
      samples(file.get<uint16_t>(TIFFTAG_SAMPLESPERPIXEL)),
      bits(file.get<uint16_t>(TIFFTAG_BITSPERSAMPLE)),
      photometric(file.get<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
      // A GeoTIFF's position refers to the pixels as they are stored.
      orientation(file.position().empty() ? file.get<uint16_t>(TIFFTAG_ORIENTATION)
                                          : ORIENTATION_TOPLEFT)
{
    if (file.get<uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
        throw FileError(file.path, "holds a volume in one page; save a page for each slice");
    const int compression = file.get<uint16_t>(TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(compression))
        throw FileError(file.path, cv::format("this libtiff lacks its compression, number %d; save "
                                              "it with Deflate or LZW",
                                              compression));
    if (photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        file.get<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG) {
        file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        photometric = PHOTOMETRIC_RGB;
    }
    if (isPlain()) {
        sample = sampleTypeOf(file, bits);
        kept = withoutAlpha(file, samples, photometric);
        file.require(photometric != PHOTOMETRIC_PALETTE ||
                     (kept.size() == 1 && bits <= 16 && sample.format == SAMPLEFORMAT_UINT));
    }
}

bool TiffPage::isLike(const TiffPage& other) const
{
    const auto traits = [](const TiffPage& page) {
        return std::tuple(page.shownSize(), page.kept, page.bits, page.sample.type,
                          page.photometric);
    };
    return traits(*this) == traits(other);
}

bool TiffPage::isPlain() const
{
    return photometric <= PHOTOMETRIC_PALETTE;
}

cv::Size TiffPage::shownSize() const
{
    return isTransposed(orientation) ? cv::Size(size.height, size.width) : size;
}

void TiffPage::read(const TiffFile& file, const std::vector<cv::Mat>& bands,
                    const std::function<void(double)>& report) const
{
    const bool isTurned = orientation != ORIENTATION_TOPLEFT;
    std::vector<cv::Mat> stored = bands;
    if (isTurned)
        for (cv::Mat& band : stored)
            band = cv::Mat(size, sample.depth);

    Blocks blocks(file, *this);
    for (cv::Rect area; area.y < size.height; area.y += area.height) {
        area.height = std::min(blocks.size.height, size.height - area.y);
        for (area.x = 0; area.x < size.width; area.x += area.width) {
            area.width = std::min(blocks.size.width, size.width - area.x);
            cv::Mat block;
            for (size_t band = 0; band < kept.size(); band++) {
                if (blocks.isPlanar || band == 0)
                    block = blocks.read(area, blocks.isPlanar ? kept[band] : 0);
                const cv::Mat values = block.row(blocks.isPlanar ? 0 : kept[band]);
                values.reshape(1, area.height).colRange(0, area.width).copyTo(stored[band](area));
            }
        }
        report(static_cast<double>(area.y) / size.height);
    }
    for (size_t band = 0; isTurned && band < kept.size(); band++)
        turn(stored[band], orientation, bands[band]);
}

} // namespace command
