// xaccel superpixels: regions of like colour, and tables of their measures.
#include "command.hpp"

#include "superpixels/options.h"

namespace command {
namespace {

using xaccel::Superpixels;

struct SuperpixelsArguments {
    std::string mask, stats, adjacency;
    xaccel::SuperpixelsOptions options;
};

Bytes statsOf(const Superpixels& superpixels, const cv::Mat& image)
{
    cv::Mat areas, centroids, covariances, bgr, rgb;
    superpixels.getShapes(areas, centroids, covariances);
    superpixels.getMeanColors(image, bgr);
    if (!bgr.empty())
        cv::flip(bgr, rgb, 1);
    std::string header =
        "label,area,centroid_x,centroid_y,covariance_xx,covariance_xy,covariance_yy,";
    header += image.channels() == 1 ? "gray" : "red,green,blue";
    return encodeCsv(header, {Table{rowNumbers(areas.rows), areas, centroids, covariances, rgb}},
                     {});
}

Bytes adjacencyOf(const Superpixels& superpixels)
{
    cv::Mat edges;
    superpixels.getAdjacency(edges);
    return encodeCsv("a,b,length", {Table{edges}}, {});
}

// Each region in its mean colour, with darker borders.
cv::Mat superpixelsPreview(const Superpixels& superpixels, const cv::Mat& image)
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

void execute(const SuperpixelsArguments& given, Run& run)
{
    const cv::Mat image = run.inputs.photograph(run.input);
    const cv::Mat mask = run.inputs.mask(given.mask);
    const cv::Ptr<Superpixels> superpixels = Superpixels::create(given.options);
    run.compute([&] { superpixels->iterate(image, mask); });
    run.report["count"] = superpixels->getNumberOfSuperpixels();
    cv::Mat labels;
    superpixels->getLabels(labels);
    run.saveLabels(run.output, labels);
    run.save(given.stats, [&] { return statsOf(*superpixels, image); });
    run.save(given.adjacency, [&] { return adjacencyOf(*superpixels); });
    run.saveImage(run.preview, [&] { return superpixelsPreview(*superpixels, image); });
}

void addOptions(Subcommand& command, xaccel::SuperpixelsOptions& options)
{
    XA_SUPERPIXELS_OPTIONS(XA_ADD_FLAG);
    command.drop("--order"); // a file says which channel is which
    command.flag("--count")->excludes("--size", "--alpha");
}

} // namespace

void addSuperpixels(CLI::App& app)
{
    const auto given = std::make_shared<SuperpixelsArguments>();
    Subcommand superpixels(app, "superpixels", "Divide an image into superpixels",
                           [given](Run& run) { execute(*given, run); });
    superpixels.addInput("IN", "An image");
    superpixels.addResult("The labels: a .tif of 32 bits, or a .png of 16");
    superpixels.addFile("--mask", given->mask, "Pixels outside it get -1, which needs a .tif");
    superpixels.addOutput("--stats", given->stats, "A CSV of each region's shape and mean colour");
    superpixels.addOutput("--adjacency", given->adjacency, "A CSV of the regions that touch");
    addOptions(superpixels, given->options);
}

} // namespace command
