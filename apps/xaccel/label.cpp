// xaccel label: connected components, and a table of their statistics.
#include "command.hpp"

#include "label/options.h"

#include <regex>

namespace command {
namespace {

struct LabelArguments {
    std::string stats, intensity;
    xaccel::LabelOptions options;
    bool backgroundIsColour = false;
    const CLI::App* flags = nullptr; // knows which were given
};

// Puts the background in the terms of the image that it returns, be that grey or in colour.
cv::Mat readInput(const std::string& path, LabelArguments& given)
{
    int64& background = given.options.background;
    if (!given.options.byValue && background == 0)
        return readMask(path);
    cv::Mat image = readValues(path);
    if (image.type() == CV_8UC1 && given.backgroundIsColour)
        cv::merge(std::vector(3, image), image);
    if (image.type() == CV_8UC3 && !given.backgroundIsColour && background <= UINT8_MAX)
        background *= 0x010101;
    return asIds(path, image);
}

// A named method brings its convention, for the flags that were not given.
void adoptConvention(const CLI::App& flags, xaccel::LabelOptions& options)
{
    const xaccel::LabelOptions convention = xaccel::LabelOptions::forMethod(options.method);
    if (!flags.count("--connectivity"))
        options.connectivity = convention.connectivity;
    if (!flags.count("--by-value"))
        options.byValue = convention.byValue;
    if (!flags.count("--background"))
        options.hasBackground = convention.hasBackground;
    if (!flags.count("--numbering"))
        options.numbering = convention.numbering;
}

void execute(LabelArguments given, Run& run)
{
    if (given.options.method != xaccel::LABEL_AUTO)
        adoptConvention(*given.flags, given.options);
    const cv::Mat image = readInput(run.input, given);
    const cv::Mat values = readBeside(image, given.intensity, readIntensity);
    cv::Mat labels, stats, centroids, covariances, intensity;
    int count = 0;
    run.compute([&] {
        count = given.stats.empty()
                    ? xaccel::label(image, labels, given.options)
                    : xaccel::labelWithStats(image, labels, stats, centroids, covariances,
                                             intensity, values, given.options);
    });
    run.report["count"] = count;
    run.saveLabels(run.output, labels);
    run.save(given.stats, [&] {
        std::string header = "label,left,top,width,height,area,centroid_x,centroid_y,"
                             "covariance_xx,covariance_xy,covariance_yy";
        if (!values.empty())
            header += ",intensity_min,intensity_max,intensity_mean";
        return encodeCsv(header, {rowNumbers(stats.rows), stats, centroids, covariances, intensity},
                         1);
    });
    run.saveImage(run.preview, [&] { return colouredLabels(labels); });
}

void setBackground(LabelArguments& given, const std::string& text)
{
    std::smatch parts;
    if (!std::regex_match(text, parts, std::regex("none|(-?[0-9]{1,10})|0x([0-9a-fA-F]{1,8})")))
        throw CLI::ValidationError("--background", "must be a number, 0xRRGGBB or none");
    given.options.hasBackground = text != "none";
    given.options.background =
        text == "none" ? 0 : std::stoll(text, nullptr, parts[2].matched ? 16 : 10);
    given.backgroundIsColour = parts[2].length() == 6;
}

void addOptions(Subcommand& command, LabelArguments& given)
{
    xaccel::LabelOptions& options = given.options;
    XA_LABEL_OPTIONS(XA_ADD_FLAG);
    command.addConnectivity(options.connectivity);
    command.flag("--method")
        ->description("The algorithm; a named one is 4-connected, by value, with no background, by "
                      "first pixel");
    command.drop("--no-has-background");
    command.drop("--background");
    command.app
        .add_option_function<std::string>(
            "--background", [&given](const std::string& text) { setBackground(given, text); },
            "Its value, 0xRRGGBB, or none")
        ->default_str("0");
    given.flags = &command.app;
}

} // namespace

void addLabel(CLI::App& app)
{
    const auto given = std::make_shared<LabelArguments>();
    Subcommand label(app, "label", "Label connected components",
                     [given](Run& run) { execute(*given, run); });
    label.addInput("IN", "A mask or, by value, an image");
    label.addResult("The labels: a .tif of 32 bits, or a .png of 16");
    CLI::Option* stats =
        label.addOutput("--stats", given->stats, "A CSV, a row for each component");
    label.addFile("--intensity", given->intensity, "An image to measure in each component")
        ->needs(stats);
    addOptions(label, *given);
}

} // namespace command
