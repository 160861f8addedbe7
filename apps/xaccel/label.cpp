// xaccel label: connected components, and a table of their statistics.
#include "measures.hpp"

#include "label/options.h"

#include <regex>

namespace command {
namespace {

struct LabelArguments {
    std::string stats, intensity;
    xaccel::LabelOptions options;
    Exact background = 0;
    bool backgroundIsColour = false;
    const CLI::App* flags = nullptr; // knows which were given
};

// Puts the background in the terms of the stack that it returns: grey, in colour or in codes.
cv::Mat readInput(Run& run, LabelArguments& given)
{
    Exact background = given.background;
    if (!given.options.byValue && background == 0)
        return run.inputs.mask(run.input);
    Raster image = greyIfEqual(run.inputs.classes(run.input));
    if (image.depth() == CV_8U && image.bands.size() == 1 && given.backgroundIsColour) {
        image.bands = std::vector(3, image.bands[0]);
        image.isColour = true;
    }
    if (image.isColour && !given.backgroundIsColour && background <= UINT8_MAX)
        background *= 0x010101;
    given.options.background =
        static_cast<int64>(std::clamp<Exact>(image.codes.codeOf(background), INT64_MIN, INT64_MAX));
    return asIds(run.input, image).bands[0];
}

cv::Mat readGreyIntensities(Run& run, const std::string& path)
{
    const Raster values = run.inputs.intensities(path);
    if (values.bands.size() > 1)
        throw FileError(path, "intensities must be grey; xaccel measure takes several bands");
    return values.bands.empty() ? cv::Mat() : values.bands[0];
}

struct Statistics {
    // Without the rows of the background.
    Bytes encode(const Layout& layout, bool hasValues) const
    {
        std::vector<Table> tables;
        for (size_t item = 0; item < boxes.size(); item++) {
            Table& table = tables.emplace_back(Table{rowNumbers(boxes[item].rows - 1, 1)});
            for (const Items* part : {&boxes, &centroids, &covariances, &intensities})
                if (part != &intensities || hasValues)
                    table.push_back((*part)[item].rowRange(1, boxes[item].rows));
        }
        return encodeCsv(headerOf(usualColumns(layout, hasValues)), tables, layout);
    }

    Items boxes, centroids, covariances, intensities;
};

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
    const cv::Mat image = readInput(run, given);
    if (given.options.method != xaccel::LABEL_AUTO && run.inputs.layout.isVolume())
        throw FileError(run.input, "is a volume, which a named method does not take");
    const cv::Mat values = readGreyIntensities(run, given.intensity);
    const cv::Mat labels(image.size(), CV_32S);
    Statistics found;
    int count = 0;
    run.compute([&] {
        count = given.stats.empty()
                    ? xaccel::label(run.items(image), run.items(labels), given.options)
                    : xaccel::labelWithStats(run.items(image), run.items(labels), found.boxes,
                                             found.centroids, found.covariances, found.intensities,
                                             run.items(values), given.options);
    });
    run.report["count"] = count;
    run.saveLabels(run.output, labels);
    run.save(given.stats, [&] { return found.encode(run.inputs.layout, !values.empty()); });
    run.savePreview(labels, colouredLabels);
}

void setBackground(LabelArguments& given, const std::string& text)
{
    std::smatch parts;
    if (!std::regex_match(text, parts, std::regex("none|(-?[0-9]{1,20})|0x([0-9a-fA-F]{1,16})")))
        throw CLI::ValidationError("--background", "must be a number, 0xRRGGBB or none");
    given.options.hasBackground = text != "none";
    given.background = text == "none" ? 0 : std::stold(text);
    given.backgroundIsColour = parts[2].length() == 6;
}

void addOptions(Subcommand& command, LabelArguments& given)
{
    xaccel::LabelOptions& options = given.options;
    XA_LABEL_OPTIONS(XA_ADD_FLAG);
    command.addConnectivity(options.connectivity, "8, or 26 in a volume");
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
    label.addStack("A mask or, by value, an image");
    label.addResult("The labels: a .tif of 32 bits, or a .png of 16");
    CLI::Option* stats =
        label.addOutput("--stats", given->stats, "A CSV, a row for each component");
    label.addFile("--intensity", given->intensity, "An image to measure in each component")
        ->needs(stats);
    addOptions(label, *given);
}

} // namespace command
