// xaccel superpixels: regions of like colour, and tables of their measures.
#include "command.hpp"
#include "measures.hpp"

#include "superpixels/options.h"

#include <iostream>

namespace command {
namespace {

using xaccel::Superpixels;

struct SuperpixelsArguments {
    std::string mask, stats, adjacency;
    xaccel::SuperpixelsOptions options;
    const CLI::App* flags = nullptr;

    bool isRaw() const { return options.color == xaccel::SUPERPIXELS_RAW; }
};

// A row for each region, and a column for each band. Measuring leaves out the label 0.
cv::Mat rawMeans(const Superpixels& superpixels, const cv::Mat& image)
{
    cv::Mat labels, ids, means, values = image;
    superpixels.getLabels(labels);
    if (image.depth() == CV_64F)
        image.convertTo(values, CV_32F);
    xaccel::measure(cv::Mat(labels + 1), ids, means, {xaccel::COLUMN_INTENSITY_MEAN}, values);
    return means;
}

cv::Mat rgbMeans(const Superpixels& superpixels, const cv::Mat& image)
{
    cv::Mat bgr, rgb;
    superpixels.getMeanColors(image, bgr);
    if (!bgr.empty())
        cv::flip(bgr, rgb, 1);
    return rgb;
}

using Results = std::vector<cv::Ptr<Superpixels>>; // by page

Bytes statsOf(const Results& results, const Items& images, bool isRaw, const Layout& layout)
{
    std::vector<Table> tables;
    for (size_t page = 0; page < results.size(); page++) {
        cv::Mat areas, centroids, covariances;
        results[page]->getShapes(areas, centroids, covariances);
        tables.push_back({rowNumbers(areas.rows), areas, centroids, covariances,
                          (isRaw ? rawMeans : rgbMeans)(*results[page], images[page])});
    }
    std::string header =
        "label,area,centroid_x,centroid_y,covariance_xx,covariance_xy,covariance_yy";
    for (int band = 0; isRaw && band < images[0].channels(); band++)
        header += cv::format(",band_%d", band);
    if (!isRaw)
        header += images[0].channels() == 1 ? ",gray" : ",red,green,blue";
    return encodeCsv(header, tables, layout);
}

Bytes adjacencyOf(const Results& results, const Layout& layout)
{
    std::vector<Table> tables(results.size(), Table(1));
    for (size_t page = 0; page < results.size(); page++)
        results[page]->getAdjacency(tables[page][0]);
    return encodeCsv("a,b,length", tables, layout);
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

// An image that was normalised to -1 … 1 would lose half of its range without a word.
void warnOfClamping(const std::string& path, const cv::Mat& image, const cv::Mat& mask)
{
    constexpr double overshoot = 0.25;
    cv::Mat channel;
    for (int c = 0; image.depth() == CV_32F && c < image.channels(); c++) {
        double least = 0, greatest = 0;
        cv::extractChannel(image, channel, c);
        cv::minMaxLoc(channel, &least, &greatest, nullptr, nullptr, mask);
        if (least < -overshoot || greatest > 1 + overshoot) {
            std::cerr << "xaccel: warning: " << path
                      << ": floats were clamped to 0 to 1; --color raw takes them as they are\n";
            return;
        }
    }
}

void execute(SuperpixelsArguments given, Run& run)
{
    const auto usual = xaccel::SuperpixelsOptions::forMethod(given.options.method);
    given.options.beta = given.flags->count("--beta") ? given.options.beta : usual.beta;
    given.options.alpha = given.flags->count("--alpha") ? given.options.alpha : usual.alpha;
    const cv::Mat image = given.isRaw()
                              ? run.inputs.spectra(run.input)
                              : run.inputs.photograph(run.input, "; --color raw takes any bands");
    const cv::Mat mask = run.inputs.mask(given.mask), labels(image.size(), CV_32S);
    const Layout& layout = run.inputs.layout;
    const Items images = run.items(image), masks = run.items(mask);
    Results results(images.size());
    for (cv::Ptr<Superpixels>& result : results)
        result = Superpixels::create(given.options);
    run.compute([&] {
        for (size_t page = 0; page < results.size(); page++)
            results[page]->iterate(images[page], masks.empty() ? cv::Mat() : masks[page]);
    });
    if (!given.isRaw())
        warnOfClamping(run.input, image, mask);

    int64 count = 0;
    for (int page = 0; page < layout.pages; page++) {
        count += results[page]->getNumberOfSuperpixels();
        results[page]->getLabels(layout.pageOf(labels, page));
    }
    run.report["count"] = count;
    run.saveLabels(run.output, labels);
    run.save(given.stats, [&] { return statsOf(results, images, given.isRaw(), layout); });
    run.save(given.adjacency, [&] { return adjacencyOf(results, layout); });
    run.savePreview(labels, [&](const cv::Mat& middle) {
        return given.isRaw()
                   ? colouredLabels(middle + 1)
                   : superpixelsPreview(*results[layout.pages / 2], layout.middleOf(image));
    });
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
    superpixels.addSlices();
    superpixels.addResult("The labels: a .tif of 32 bits, or a .png of 16");
    superpixels.addFile("--mask", given->mask, "Pixels outside it get -1, which needs a .tif");
    superpixels.addOutput("--stats", given->stats, "A CSV of each region's shape and mean colour");
    superpixels.addOutput("--adjacency", given->adjacency, "A CSV of the regions that touch");
    addOptions(superpixels, given->options);
    given->flags = &superpixels.app;
}

} // namespace command
