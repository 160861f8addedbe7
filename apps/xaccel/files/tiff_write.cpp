#include "progress.hpp"
#include "tiff.hpp"
#include "tiff_file.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cstdio>

namespace command {
namespace {

// A file in memory, for libtiff to write.
struct MemoryFile {
    TIFF* open(const char* mode)
    {
        return TIFFClientOpen(
            "", mode, this, read, write, seek, [](thandle_t) { return 0; },
            [](thandle_t file) -> toff_t { return of(file).bytes.size(); }, nullptr, nullptr);
    }

    static MemoryFile& of(thandle_t file) { return *static_cast<MemoryFile*>(file); }

    static tmsize_t read(thandle_t file, void* data, tmsize_t size)
    {
        auto& [bytes, at, isFull] = of(file);
        if (at + size > bytes.size())
            return 0;
        std::copy_n(bytes.data() + at, size, static_cast<uchar*>(data));
        at += size;
        return size;
    }

    // No exception may pass through libtiff.
    static tmsize_t write(thandle_t file, void* data, tmsize_t size)
    try {
        auto& [bytes, at, isFull] = of(file);
        bytes.resize(std::max<size_t>(bytes.size(), at + size));
        std::copy_n(static_cast<uchar*>(data), size, bytes.data() + at);
        at += size;
        return size;
    } catch (const std::bad_alloc&) {
        of(file).isFull = true;
        return -1;
    }

    static toff_t seek(thandle_t file, toff_t offset, int from)
    {
        auto& [bytes, at, isFull] = of(file);
        return at = offset + (from == SEEK_CUR ? at : from == SEEK_END ? bytes.size() : 0);
    }

    Bytes bytes;
    toff_t at = 0;
    bool isFull = false;
};

SampleType sampleTypeFor(const cv::Mat& stack, const Codes& codes)
{
    return *std::find_if(std::begin(sampleTypes), std::end(sampleTypes), [&](SampleType sample) {
        return codes.empty() ? sample.depth == stack.depth() : sample.type == codes.type();
    });
}

void describePage(const TiffFile& file, const cv::Mat& page, SampleType sample, int stripRows)
{
    file.set(TIFFTAG_IMAGEWIDTH, page.cols);
    file.set(TIFFTAG_IMAGELENGTH, page.rows);
    file.set(TIFFTAG_ROWSPERSTRIP, stripRows);
    file.set(TIFFTAG_SAMPLESPERPIXEL, page.channels());
    file.set(TIFFTAG_BITSPERSAMPLE, sample.bits);
    file.set(TIFFTAG_SAMPLEFORMAT, sample.format);
    file.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    file.set(TIFFTAG_PHOTOMETRIC, page.channels() == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    // Unlike LZW or a predictor for floats, plain Deflate needs no plug-in in any common reader.
    file.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    file.set(TIFFTAG_ZIPQUALITY, 1);
}

// A copy, since libtiff may change what it is given.
cv::Mat asStored(const cv::Mat& rows, const Codes& codes)
{
    cv::Mat stored;
    if (!codes.empty())
        stored = codes.samplesOf(rows);
    else if (rows.channels() == 3)
        cv::cvtColor(rows, stored, cv::COLOR_BGR2RGB);
    else
        rows.copyTo(stored);
    return stored;
}

void writePages(MemoryFile& memory, const std::string& path, const cv::Mat& stack,
                const Layout& layout, const Codes& codes)
{
    constexpr int64_t stripBytes = 256 << 10, tagBytes = 4096;
    const SampleType sample = sampleTypeFor(stack, codes);
    const int64_t rowBytes = int64_t{stack.cols} * stack.channels() * sample.bits / 8;
    const int height = layout.size.height;
    const int stripRows = static_cast<int>(std::clamp<int64_t>(stripBytes / rowBytes, 1, height));
    // Fewer programs read BigTIFF, so it is only for what may pass 4 GiB if it does not compress.
    const bool isBig = (rowBytes * height * 101 / 100 + tagBytes) * layout.pages > UINT32_MAX;

    const TiffFile file(path, "cannot be encoded", [&] { return memory.open(isBig ? "w8" : "w"); });
    Progress progress("Writing");
    for (int index = 0; index < layout.pages; index++) {
        const cv::Mat page = layout.pageOf(stack, index);
        describePage(file, page, sample, stripRows);
        file.setPosition(layout.position);
        for (int y = 0, rows = 0; y < height; y += rows) {
            rows = std::min(stripRows, height - y);
            const cv::Mat strip = asStored(page.rowRange(y, y + rows), codes);
            file.require(TIFFWriteEncodedStrip(file, y / stripRows, strip.data, rows * rowBytes) >
                         0);
            progress.share = static_cast<double>(index * height + y) / stack.rows;
        }
        file.require(TIFFWriteDirectory(file));
    }
}

} // namespace

Bytes encodeTiff(const std::string& path, const cv::Mat& stack, const Layout& layout,
                 const Codes& codes)
{
    MemoryFile memory;
    try {
        writePages(memory, path, stack, layout, codes);
    } catch (const FileError&) {
        if (memory.isFull)
            throw std::bad_alloc();
        throw;
    }
    return std::move(memory.bytes);
}

} // namespace command
