// xaccel stereo: the disparities of a rectified pair.
#include "command.hpp"

#include "stereo/options.h"

#include <opencv2/imgproc.hpp>

namespace command {
namespace {

struct StereoArguments {
    std::string right, mask, rightMask, confidence;
    xaccel::StereoOptions options;
};

// Disparity × 256. As 0 means none, a disparity of 0 becomes 1.
cv::Mat forPng(const std::string& path, const cv::Mat& disparity, const cv::Mat& marked)
{
    constexpr double scale = 256;
    double least = 0, greatest = 0;
    cv::minMaxLoc(disparity, &least, &greatest, nullptr, nullptr, ~marked);
    if (least < 0 || greatest * scale > UINT16_MAX)
        throw FileError(path, cv::format("disparities from %g to %g do not fit in a .png, which "
                                         "holds 0 to 255; use .tif",
                                         least, greatest));
    cv::Mat scaled;
    disparity.convertTo(scaled, CV_16U, scale);
    scaled = cv::max(scaled, 1);
    return scaled.setTo(0, marked);
}

// From blue for the least disparity searched to red for the greatest. Marked pixels are black.
cv::Mat stereoPreview(const cv::Mat& disparity, const cv::Mat& marked,
                      const xaccel::StereoOptions& options)
{
    const double scale = 255.0 / options.disparities;
    cv::Mat shades, colours;
    disparity.convertTo(shades, CV_8U, scale, -scale * options.minDisparity);
    cv::applyColorMap(shades, colours, cv::COLORMAP_TURBO);
    return colours.setTo(0, marked);
}

// A grey file beside a colour one is matched in grey.
std::pair<cv::Mat, cv::Mat> readPair(Inputs& inputs, const std::string& leftPath,
                                     const std::string& rightPath)
{
    cv::Mat left = inputs.photograph(leftPath), right = inputs.photograph(rightPath);
    if (left.depth() != CV_8U && left.depth() != CV_16U)
        throw FileError(leftPath, "its samples must be unsigned, of 8 or 16 bits");
    if (right.depth() != left.depth())
        throw FileError(
            rightPath, cv::format("its samples must be unsigned, of %zu bits like the left image's",
                                  8 * left.elemSize1()));
    cv::Mat& richer = left.channels() > right.channels() ? left : right;
    if (left.channels() != right.channels())
        cv::cvtColor(richer, richer, cv::COLOR_BGR2GRAY);
    return {left, right};
}

void execute(const StereoArguments& given, Run& run)
{
    if (given.options.speckleSize > 0 && given.options.check != xaccel::STEREO_CHECK_MARK)
        throw CLI::ValidationError("--speckle-size", "needs --check mark");
    const std::pair<cv::Mat, cv::Mat> pair = readPair(run.inputs, run.input, given.right);
    const cv::Mat mask = run.inputs.mask(given.mask), rightMask = run.inputs.mask(given.rightMask);
    cv::Mat1f disparity; // a float destination gets pixels
    cv::Mat confidence;
    run.compute([&] {
        xaccel::stereoMasked(pair.first, pair.second, mask, rightMask, disparity, confidence,
                             given.options);
    });
    const cv::Mat marked = disparity < given.options.minDisparity;
    run.saveImage(run.output, [&]() -> cv::Mat {
        if (resultFormat(run.output) == Format::png)
            return forPng(run.output, disparity, marked);
        return disparity;
    });
    run.saveImage(given.confidence, [&] { return confidence; });
    run.saveImage(run.preview, [&] { return stereoPreview(disparity, marked, given.options); });
}

void addOptions(Subcommand& command, xaccel::StereoOptions& options)
{
    XA_STEREO_OPTIONS(XA_ADD_FLAG);
    command.drop("--order"); // a file says which channel is which
    command.flag("--disparities")->default_str("")->required();
}

} // namespace

void addStereo(CLI::App& app)
{
    const auto given = std::make_shared<StereoArguments>();
    Subcommand stereo(app, "stereo", "Find the disparities of a rectified pair",
                      [given](Run& run) { execute(*given, run); });
    stereo.addInput("LEFT", "The left image");
    stereo.addFile("RIGHT", given->right, "The right image")->required();
    stereo.addResult("The disparities: a .tif of floats, or a .png of 256ths of a pixel");
    stereo.addFile("--mask", given->mask, "Of the left image: pixels outside it are marked");
    stereo.addFile("--right-mask", given->rightMask, "Pixels outside it are matched with nothing");
    stereo.addOutput("--confidence", given->confidence, "An 8-bit image of the confidence");
    addOptions(stereo, given->options);
}

} // namespace command
