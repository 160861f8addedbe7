// xaccel superpixels: regions of like colour, and tables of their measures.
#include "command.hpp"
#include "measures.hpp"

#include "superpixels/options.h"

#include <algorithm>
#include <iostream>
#include <memory>

namespace command {
namespace {

struct SuperpixelsArguments {
    std::string mask, stats, adjacency;
    xaccel::SuperpixelsOptions options;
    const CLI::App* flags = nullptr;

    bool isRaw() const { return options.color == xaccel::SUPERPIXELS_RAW; }
};

// Of a matrix without gaps. An empty one gives an absent view.
xa_image viewOf(const cv::Mat& matrix)
{
    constexpr xa_type byDepth[] = {XA_U8, XA_I8, XA_U16, XA_I16, XA_I32, XA_F32, XA_F64};
    return xa_packed_image(matrix.empty() ? nullptr : matrix.data, matrix.cols, matrix.rows,
                           byDepth[matrix.depth()], matrix.channels(), XA_MEMORY_HOST);
}

// One page's result. The core measures it, since the class Superpixels takes no batch.
struct Page {
    // Fills the views of `wanted`. Those of colours need `isInColour`.
    void measure(const xa_superpixels_measures& wanted, bool isInColour = false) const
    {
        xa_context_options options = xa_context_defaults();
        options.device = XA_DEVICE_CPU;
        const std::unique_ptr<xa_context, void (*)(xa_context*)> context(
            xa_context_create(&options), xa_context_destroy);
        if (!context)
            throw std::bad_alloc();
        const xa_image regions = viewOf(labels), pixels = viewOf(isInColour ? image : cv::Mat());
        // An empty mask leaves no region, which the core would refuse.
        if (xa_superpixels_measure(context.get(), &regions, &pixels, std::max(count, 1), &wanted))
            CV_Error(cv::Error::StsError, xa_context_message(context.get()));
    }

    cv::Mat image, labels;
    int count;
};

// A row for each region, and a column for each band. Measuring leaves out the label 0.
cv::Mat rawMeans(const Page& page)
{
    cv::Mat ids, means, values = page.image;
    if (values.depth() == CV_64F)
        page.image.convertTo(values, CV_32F);
    xaccel::measure(cv::Mat(page.labels + 1), ids, means, {xaccel::COLUMN_INTENSITY_MEAN}, values);
    return means;
}

Table statsOf(const Page& page, bool isRaw)
{
    const int rows = page.count;
    if (rows == 0)
        return Table(1);
    const cv::Mat areas(rows, 1, CV_32S), centroids(rows, 2, CV_64F), covariances(rows, 3, CV_64F);
    cv::Mat means = isRaw ? rawMeans(page) : cv::Mat(rows, page.image.channels(), CV_64F);
    xa_superpixels_measures wanted = {};
    wanted.areas = viewOf(areas);
    wanted.centroids = viewOf(centroids);
    wanted.covariances = viewOf(covariances);
    wanted.colors = viewOf(isRaw ? cv::Mat() : means);
    page.measure(wanted, !isRaw);
    if (!isRaw)
        cv::flip(means, means, 1); // from BGR
    return {rowNumbers(rows), areas, centroids, covariances, means};
}

Bytes encodeStats(const std::vector<Page>& pages, bool isRaw, const Layout& layout)
{
    std::vector<Table> tables;
    tables.reserve(pages.size());
    for (const Page& page : pages)
        tables.push_back(statsOf(page, isRaw));
    const int bands = pages[0].image.channels();
    std::string header =
        "label,area,centroid_x,centroid_y,covariance_xx,covariance_xy,covariance_yy";
    for (int band = 0; isRaw && band < bands; band++)
        header += cv::format(",band_%d", band);
    if (!isRaw)
        header += bands == 1 ? ",gray" : ",red,green,blue";
    return encodeCsv(header, tables, layout);
}

Bytes encodeAdjacency(const std::vector<Page>& pages, const Layout& layout)
{
    constexpr int64 edgesPerRegion = 3; // the graph of connected regions is planar
    std::vector<Table> tables;
    for (const Page& page : pages) {
        const cv::Mat edges(cv::saturate_cast<int>(edgesPerRegion * page.count + 1), 3, CV_32S);
        xa_count found = {};
        xa_superpixels_measures wanted = {};
        wanted.edges = viewOf(edges);
        wanted.edge_count = xa_on_host(&found);
        page.measure(wanted);
        tables.push_back({edges.rowRange(0, found.count)});
    }
    return encodeCsv("a,b,length", tables, layout);
}

// Each region in its mean colour, with darker borders.
cv::Mat superpixelsPreview(const Page& page)
{
    const cv::Mat contours(page.labels.size(), CV_8U);
    cv::Mat picture(page.image.size(), page.image.type());
    xa_superpixels_measures wanted = {};
    wanted.mean_image = viewOf(picture);
    wanted.contours = viewOf(contours);
    page.measure(wanted, true);
    picture.convertTo(picture, CV_8U,
                      picture.depth() == CV_8U    ? 1
                      : picture.depth() == CV_16U ? 1 / 257.0
                                                  : 255);
    cv::Mat(picture * 0.7).copyTo(picture, contours);
    return picture;
}

cv::Mat readPhotograph(Run& run)
{
    const std::string advice = "; --color raw takes any bands of any type";
    cv::Mat image = run.inputs.photograph(run.input, advice);
    if (image.depth() != CV_8U && image.depth() != CV_16U && image.depth() != CV_32F)
        throw FileError(run.input,
                        "its samples must be unsigned, of 8 or 16 bits, or floats" + advice);
    return image;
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
    const cv::Mat image = given.isRaw() ? run.inputs.spectra(run.input) : readPhotograph(run);
    const cv::Mat mask = run.inputs.mask(given.mask), labels(image.size(), CV_32S);
    const Layout& layout = run.inputs.layout;
    run.compute([&] {
        xaccel::superpixels(run.items(image), run.items(labels), run.items(mask), given.options);
    });
    if (!given.isRaw())
        warnOfClamping(run.input, image, mask);

    std::vector<Page> pages;
    int64 count = 0;
    for (int index = 0; index < layout.pages; index++) {
        const cv::Mat regions = layout.pageOf(labels, index);
        const int highest =
            *std::max_element(regions.ptr<int>(), regions.ptr<int>() + regions.total());
        pages.push_back({layout.pageOf(image, index), regions, highest + 1});
        count += pages.back().count;
    }
    run.report["count"] = count;
    run.saveLabels(run.output, labels);
    run.save(given.stats, [&] { return encodeStats(pages, given.isRaw(), layout); });
    run.save(given.adjacency, [&] { return encodeAdjacency(pages, layout); });
    run.savePreview(labels, [&](const cv::Mat& middle) {
        return given.isRaw() ? colouredLabels(middle + 1)
                             : superpixelsPreview(pages[layout.pages / 2]);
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
