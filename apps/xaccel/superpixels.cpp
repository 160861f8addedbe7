#include "command.hpp"

namespace command {
namespace {

using cv::xaccel::Superpixels;

struct Arguments {
    std::string input, mask, stats, adjacency;
    cv::xaccel::SuperpixelsOptions params;
};

std::string statisticsCsv(const Superpixels& superpixels, const cv::Mat& image)
{
    cv::Mat_<int> areas;
    cv::Mat_<double> centroids, covariances, colours;
    superpixels.getShapes(areas, centroids, covariances);
    superpixels.getMeanColors(image, colours);
    std::string csv = "label,area,x,y,xx,xy,yy,";
    csv += image.channels() == 1 ? "grey\n" : "red,green,blue\n";
    for (int i = 0; i < areas.rows; i++) {
        csv += cv::format("%d,%d,%.10g,%.10g,%.10g,%.10g,%.10g", i, areas(i), centroids(i, 0),
                          centroids(i, 1), covariances(i, 0), covariances(i, 1), covariances(i, 2));
        for (int channel = colours.cols - 1; channel >= 0; channel--)
            csv += cv::format(",%.10g", colours(i, channel));
        csv += '\n';
    }
    return csv;
}

std::string adjacencyCsv(const Superpixels& superpixels)
{
    cv::Mat_<int> edges;
    superpixels.getAdjacency(edges);
    std::string csv = "a,b,length\n";
    for (int i = 0; i < edges.rows; i++)
        csv += cv::format("%d,%d,%d\n", edges(i, 0), edges(i, 1), edges(i, 2));
    return csv;
}

// Each region in its mean colour, with darker borders.
cv::Mat previewOf(const Superpixels& superpixels, const cv::Mat& image)
{
    cv::Mat picture, contours;
    superpixels.getMeanColors(image, cv::noArray(), picture);
    picture.convertTo(picture, CV_8U,
                      image.depth() == CV_8U    ? 1
                      : image.depth() == CV_16U ? 1 / 257.0
                                                : 255);
    superpixels.getLabelContourMask(contours, false);
    cv::Mat(picture * 0.7).copyTo(picture, contours);
    return picture;
}

void segment(const Arguments& arguments, Run& run)
{
    resultFormat(run.output);
    const cv::Mat image = readImage(arguments.input);
    const cv::Mat mask = arguments.mask.empty() ? cv::Mat() : readMask(arguments.mask);
    if (!mask.empty() && mask.size() != image.size())
        throw FileError(arguments.mask, cv::format("the mask must be %dx%d, as the image is",
                                                   image.cols, image.rows));

    const cv::Ptr<Superpixels> superpixels = Superpixels::create(arguments.params);
    run.compute(arguments.input, [&] { superpixels->iterate(image, mask); });
    run.report["count"] = superpixels->getNumberOfSuperpixels();
    cv::Mat labels;
    superpixels->getLabels(labels);
    run.files.addLabels(run.output, labels);

    // The report names the device of the last call, so the rest stays on this one.
    cv::xaccel::setDevice(cv::xaccel::getLastDevice());
    if (!arguments.stats.empty())
        run.files.addText(arguments.stats, statisticsCsv(*superpixels, image));
    if (!arguments.adjacency.empty())
        run.files.addText(arguments.adjacency, adjacencyCsv(*superpixels));
    if (!run.preview.empty())
        run.files.addImage(run.preview, previewOf(*superpixels, image));
}

void addTuning(CLI::App& command, cv::xaccel::SuperpixelsOptions& params)
{
    const auto add = [&](const char* name, auto& value, const char* description, auto low,
                         auto high) {
        return command.add_option(name, value, description)
            ->check(CLI::Range(low, high))
            ->capture_default_str();
    };
    CLI::Option* size = add("--size", params.size, "The side of a typical region", 2, 65535);
    CLI::Option* alpha = add("--alpha", params.alpha, "More gives more regions", 0.01, 100.0);
    command.add_option("--count", params.count, "The number of regions wanted")
        ->check(CLI::Range(1, INT_MAX))
        ->excludes(size, alpha);
    add("--min-area", params.minArea, "Smaller regions join a neighbour", 0, INT_MAX);
    add("--compactness", params.compactness, "More gives rounder regions", 0.0, 1000.0);
    add("--beta", params.beta, "More gives smoother borders", 0.0, 100.0);
    add("--color-deviation", params.colorDeviation, "Within a region, in CIELAB units", 0.25, 50.0);
    add("--iterations", params.iterations, "Pairs of sweeps at each step", 1, 100);
    command.add_flag_callback(
        "--no-split-merge", [&params] { params.splitAndMerge = false; },
        "Keep the regions alike in size");
}

} // namespace

void addSuperpixels(CLI::App& app)
{
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& command =
        addOperation(app, "superpixels", "Divide an image into superpixels", Writes::image,
                     [arguments](Run& run) { segment(*arguments, run); });
    command.add_option("input", arguments->input, "The image")->required();
    command.add_option("--mask", arguments->mask, "Pixels outside it get -1, which needs a .tif");
    command.add_option("--stats", arguments->stats, "A CSV of each region's shape and mean colour");
    command.add_option("--adjacency", arguments->adjacency, "A CSV of the regions that touch");
    addTuning(command, arguments->params);
}

} // namespace command
