#include "photograph.hpp"

#include <opencv2/imgcodecs.hpp>

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <memory>

// These two need <cstdio> before them, in this order.
#include <jpeglib.h>

#include <jerror.h>

namespace command {
namespace {

cv::Mat decode(const std::string& path)
try {
    return cv::imread(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
} catch (const cv::Exception& error) {
    if (error.err.find("CV_IO_MAX_IMAGE") == std::string::npos)
        throw;
    throw FileError(path,
                    "past OpenCV's size limit (" + error.err +
                        "); the variables OPENCV_IO_MAX_IMAGE_PIXELS, _WIDTH and _HEIGHT raise it");
}

// libjpeg only warns of these, and makes up the pixels. OpenCV does not pass the warning on.
bool losesPixels(int warning)
{
    return warning == JWRN_JPEG_EOF || warning == JWRN_HIT_MARKER || warning == JWRN_MUST_RESYNC ||
           warning == JWRN_HUFF_BAD_CODE;
}

// Decodes the file again, at the smallest scale. To libjpeg another format is an error, not a loss.
bool isDamagedJpeg(const std::string& path)
{
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    static std::jmp_buf stop;
    static jpeg_error_mgr errors; // static, so that longjmp leaves them as they are
    static jpeg_decompress_struct jpeg;
    jpeg.err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr) { std::longjmp(stop, 1); };
    errors.emit_message = [](j_common_ptr, int) {
        if (losesPixels(errors.msg_code))
            std::longjmp(stop, 1);
    };
    if (file && !setjmp(stop)) {
        jpeg_create_decompress(&jpeg);
        jpeg_stdio_src(&jpeg, file.get());
        jpeg_read_header(&jpeg, TRUE);
        jpeg.scale_num = 1;
        jpeg.scale_denom = 8;
        jpeg_start_decompress(&jpeg);
        JSAMPARRAY row = jpeg.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&jpeg), JPOOL_IMAGE,
                                                jpeg.output_width * jpeg.output_components, 1);
        while (jpeg.output_scanline < jpeg.output_height)
            jpeg_read_scanlines(&jpeg, row, 1);
        jpeg_finish_decompress(&jpeg);
    }
    jpeg_destroy_decompress(&jpeg);
    return losesPixels(errors.msg_code);
}

// Empty unless the file is a PNG with a palette.
cv::Mat readPngIndices(const std::string& path)
{
    png_image png = {};
    png.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, void (*)(png_imagep)> closer(&png, png_image_free);
    if (!png_image_begin_read_from_file(&png, path.c_str()) ||
        !(png.format & PNG_FORMAT_FLAG_COLORMAP))
        return {};
    png.format = PNG_FORMAT_RGBA_COLORMAP;
    cv::Mat indices(static_cast<int>(png.height), static_cast<int>(png.width), CV_8U);
    Bytes colours(PNG_IMAGE_COLORMAP_SIZE(png));
    if (!png_image_finish_read(&png, nullptr, indices.data, 0, colours.data()))
        throw FileError(path, std::string("the PNG is cut off or damaged: ") + png.message);
    return indices;
}

} // namespace

Raster readPhotograph(const std::string& path, Palette palette)
{
    cv::Mat image = palette == PALETTE_INDICES ? readPngIndices(path) : cv::Mat();
    if (image.empty())
        image = decode(path);
    if (image.empty())
        throw FileError(path,
                        "not an image that OpenCV can decode: empty, cut off or of another format");
    if (isDamagedJpeg(path))
        throw FileError(path, "the JPEG is cut off or damaged");
    Raster raster;
    raster.layout.size = image.size();
    raster.isColour = image.channels() > 1;
    if (raster.isColour)
        cv::split(image, raster.bands);
    else
        raster.bands = {image};
    return raster;
}

} // namespace command
