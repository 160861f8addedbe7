// xaccel measure, split, peaks, watershed and clean: what comes after labelling.
#include "measures.hpp"

#include "regions/options.h"

#include <set>
#include <utility>

namespace command {
namespace {

struct RegionsArguments {
    xaccel::RegionsOptions options;
    Measures measures;
    std::string stats, markers, mask;
    bool fillsHoles = false, clearsBorder = false, renumbers = false;
    const CLI::App* flags = nullptr; // knows which were given
};

// The core would blame the first input.
Raster readMarkers(Inputs& inputs, const std::string& path)
{
    Raster markers = inputs.ids(path);
    if (cv::countNonZero(markers.bands[0] < 0))
        throw FileError(path, "markers must not hold a negative id");
    return markers;
}

// Only their order matters, so codes serve as well as their values.
cv::Mat readHeights(Inputs& inputs, const std::string& path)
{
    const Raster heights = inputs.values(path);
    if (heights.bands.size() > 1)
        throw FileError(path, "heights must be grey");
    return heights.depth() == CV_64F ? cv::Mat(cv::Mat_<float>(heights.bands[0]))
                                     : heights.bands[0];
}

// Labels of 8 or 16 bits keep them, so that a mask still looks like one.
void saveRegions(RegionsArguments& given, Run& run, const cv::Mat& labels, const Codes& codes = {})
{
    if (labels.depth() == CV_8U || labels.depth() == CV_16U)
        run.saveImage(run.output, [&] { return labels; });
    else
        run.saveLabels(run.output, cv::Mat_<int>(labels), codes);
    run.save(given.stats, [&] {
        blaming(run.input, [&] { return given.measures.compute(labels, given.options); });
        return given.measures.encode(codes);
    });
    run.savePreview(labels, colouredLabels);
}

void measure(RegionsArguments& given, Run& run)
{
    const Raster labels = run.inputs.ids(run.input);
    given.measures.prepare(run.inputs);
    int count = 0;
    run.compute([&] { count = given.measures.compute(labels.bands[0], given.options); });
    run.report["count"] = count;
    run.save(run.output, [&] { return given.measures.encode(labels.codes); });
    run.savePreview(labels.bands[0], colouredLabels);
}

void split(RegionsArguments& given, Run& run)
{
    const cv::Mat mask = run.inputs.mask(run.input);
    given.measures.prepare(run.inputs);
    const cv::Mat labels(mask.size(), CV_32S);
    int count = 0;
    run.compute(
        [&] { count = xaccel::splitTouching(run.items(mask), run.items(labels), given.options); });
    run.report["count"] = count;
    saveRegions(given, run, labels);
}

void peaks(RegionsArguments& given, Run& run)
{
    const cv::Mat heights = readHeights(run.inputs, run.input);
    const cv::Mat mask = run.inputs.mask(given.mask);
    given.measures.prepare(run.inputs);
    const cv::Mat labels(heights.size(), CV_32S);
    int count = 0;
    run.compute([&] {
        count =
            xaccel::peaks(run.items(heights), run.items(labels), run.items(mask), given.options);
    });
    run.report["count"] = count;
    saveRegions(given, run, labels);
}

void watershed(RegionsArguments& given, Run& run)
{
    const cv::Mat heights = readHeights(run.inputs, run.input);
    const Raster markers = readMarkers(run.inputs, given.markers);
    const cv::Mat mask = run.inputs.mask(given.mask);
    given.measures.prepare(run.inputs);
    const cv::Mat labels(heights.size(), markers.depth());
    run.compute([&] {
        xaccel::watershed(run.items(heights), run.items(markers.bands[0]), run.items(labels),
                          run.items(mask), given.options);
    });
    saveRegions(given, run, labels, markers.codes);
}

cv::Mat cleaned(const RegionsArguments& given, const Run& run, const cv::Mat& image)
{
    const std::pair<bool, decltype(&xaccel::expand)> steps[] = {
        {given.fillsHoles, xaccel::fillHoles},
        {given.flags->count("--min-area"), xaccel::removeSmall},
        {given.clearsBorder, xaccel::clearBorder},
        {given.flags->count("--keep-largest"), xaccel::keepLargest},
        {given.flags->count("--expand"), xaccel::expand}};
    cv::Mat result = image;
    for (const auto& [isWanted, step] : steps)
        if (isWanted) {
            const cv::Mat before = std::exchange(result, cv::Mat(image.size(), image.type()));
            step(run.items(before), run.items(result), given.options, {});
        }
    if (given.renumbers) {
        const cv::Mat before = std::exchange(result, cv::Mat(image.size(), CV_32S));
        xaccel::renumber(run.items(before), run.items(result));
    }
    return result;
}

void clean(RegionsArguments& given, Run& run)
{
    const std::set<std::string> steps = {"--fill-holes",   "--min-area", "--clear-border",
                                         "--keep-largest", "--expand",   "--renumber"};
    if (std::none_of(steps.begin(), steps.end(),
                     [&](const std::string& flag) { return given.flags->count(flag); }))
        throw CLI::RequiredError("One of " + CLI::detail::join(steps, ", "));
    const Raster image = run.inputs.ids(run.input);
    given.measures.prepare(run.inputs);
    cv::Mat result;
    run.compute([&] { result = cleaned(given, run, image.bands[0]); });
    saveRegions(given, run, result, given.renumbers ? Codes() : image.codes);
}

// A subcommand and its arguments.
struct Declared {
    Declared(CLI::App& app, const std::string& name, const std::string& description,
             void (*body)(RegionsArguments&, Run&))
        : command(app, name, description,
                  [arguments = given, body](Run& run) { body(*arguments, run); })
    {
        given->flags = &command.app;
    }

    // -o for labels, with --stats and its flags.
    void addLabels()
    {
        command.addResult("The labels: a .tif, or a .png of at most 16 bits");
        given->measures.addFlags(
            command, command.addOutput("--stats", given->stats, "A CSV, a row for each region"));
    }

    // --spacing, and of the other options' flags only those `wanted`.
    void addOptions(const std::set<std::string>& wanted)
    {
        xaccel::RegionsOptions& options = given->options;
        XA_REGIONS_OPTIONS(XA_ADD_FLAG);
        command.addSpacing(options.spacingX, options.spacingY, options.spacingZ);
        for (const char* flag :
             {"--connectivity", "--prominence", "--n", "--min-area", "--max-area", "--distance"})
            if (!wanted.count(flag))
                command.drop(flag);
    }

    std::shared_ptr<RegionsArguments> given = std::make_shared<RegionsArguments>();
    Subcommand command;
};

void addMeasure(CLI::App& app)
{
    Declared it(app, "measure", "Measure the regions of a label image", measure);
    it.command.addStack("A label image");
    it.command.addTable("A CSV, a row for each region");
    it.given->measures.addFlags(it.command);
    it.addOptions({});
}

void addSplit(CLI::App& app)
{
    Declared it(app, "split", "Label the objects of a mask, and split those that touch", split);
    it.command.addStack("A mask");
    it.addLabels();
    it.addOptions({"--prominence"});
}

void addPeaks(CLI::App& app)
{
    Declared it(app, "peaks", "Label the peaks of an image", peaks);
    it.command.addStack("The heights");
    it.command.addFile("--mask", it.given->mask, "Search only where this is set");
    it.addLabels();
    it.addOptions({"--prominence"});
    it.command.flag("--prominence")->default_str("")->required(); // no default suits all units
}

void addWatershed(CLI::App& app)
{
    Declared it(app, "watershed", "Flood an image from markers", watershed);
    it.command.addStack("The heights");
    it.command.addFile("--markers", it.given->markers, "A label image")->required();
    it.command.addFile("--mask", it.given->mask, "Flood only where this is set");
    it.addLabels();
    it.addOptions({"--connectivity"});
    it.command.addConnectivity(it.given->options.connectivity, "4, or 6 in a volume");
}

void addClean(CLI::App& app)
{
    Declared it(app, "clean", "Clean a mask or a label image, by the steps in the order below",
                clean);
    Subcommand& command = it.command;
    xaccel::RegionsOptions& options = it.given->options;
    command.addStack("A mask or a label image");
    it.addLabels();
    CLI::Option* fills = command.app.add_flag("--fill-holes", it.given->fillsHoles,
                                              "Give holes the value round them");
    // Beside --min-area, the table's --max-area would read as the other end of a range.
    command.app.add_option("--max-hole-area", options.maxArea, "Fill no larger hole")
        ->check(CLI::Range(0, INT_MAX))
        ->needs(fills);
    it.addOptions({"--connectivity", "--min-area"});
    command.app.add_flag("--clear-border", it.given->clearsBorder,
                         "Remove the components that touch the border");
    command.app.add_option("--keep-largest", options.n, "Keep this many components of each value")
        ->check(CLI::Range(0, INT_MAX));
    command.app.add_option("--expand", options.distance, "Expand the regions this far")
        ->check(CLI::Range(0.0, HUGE_VAL));
    command.app.add_flag("--renumber", it.given->renumbers, "Number the ids from 1, without gaps");
    command.addConnectivity(options.connectivity, "8, or 26 in a volume");
}

} // namespace

void addRegions(CLI::App& app)
{
    addSplit(app);
    addPeaks(app);
    addWatershed(app);
    addClean(app);
    addMeasure(app);
}

} // namespace command
