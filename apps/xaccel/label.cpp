// xaccel label: connected components, and a table of their statistics.
#include "command.hpp"

#include <map>
#include <sstream>

namespace command {
namespace {

namespace xaccel = cv::xaccel;

const std::map<std::string, int> numberings = {{"consecutive", xaccel::NUMBERING_CONSECUTIVE},
                                               {"first-pixel", xaccel::NUMBERING_FIRST_PIXEL}};

const std::map<std::string, int> methods = {
    {"auto", xaccel::LABEL_AUTO},     {"gold", xaccel::LABEL_GOLD},
    {"uf", xaccel::LABEL_UF},         {"uf_hybrid", xaccel::LABEL_UF_HYBRID},
    {"lequiv", xaccel::LABEL_LEQUIV}, {"naive_prop", xaccel::LABEL_NAIVE_PROP}};

// What is left empty or 0 takes the method's default.
struct Arguments {
    std::string input, stats, intensity, background, numbering, method = "auto";
    int connectivity = 0, minArea = 0, maxArea = INT_MAX;
    bool byValue = false;
};

struct Tables {
    cv::Mat stats, centroids, covariances, intensity;
};

xaccel::LabelOptions optionsOf(const Arguments& given)
{
    xaccel::LabelOptions options;
    if (given.method != "auto")
        options = xaccel::LabelOptions::forMethod(methods.at(given.method));
    if (given.connectivity)
        options.connectivity = given.connectivity;
    if (!given.numbering.empty())
        options.numbering = numberings.at(given.numbering);
    if (!given.background.empty())
        options.hasBackground = given.background != "none";
    if (!given.background.empty() && options.hasBackground)
        options.background = std::stoi(given.background, nullptr, 0);
    options.byValue |= given.byValue;
    options.minArea = given.minArea;
    options.maxArea = given.maxArea;
    return options;
}

// An 8-bit colour becomes the one value 0xRRGGBB.
cv::Mat readInput(const std::string& path, const xaccel::LabelOptions& options)
{
    if (!options.byValue && options.background == 0)
        return readMask(path);
    cv::Mat image = readValues(path);
    if (image.type() != CV_8UC3)
        return image;
    cv::Mat_<int> packed(image.size());
    std::transform(image.begin<cv::Vec3b>(), image.end<cv::Vec3b>(), packed.begin(),
                   [](cv::Vec3b bgr) { return bgr[2] << 16 | bgr[1] << 8 | bgr[0]; });
    return std::move(packed);
}

std::string csvOf(const Tables& tables)
{
    std::ostringstream csv;
    csv.precision(std::numeric_limits<double>::max_digits10);
    csv << "label,left,top,width,height,area,centroid_x,centroid_y,variance_x,covariance,variance_y"
        << (tables.intensity.empty() ? "\n" : ",min,max,mean\n");
    for (int label = 1; label < tables.stats.rows; label++) {
        csv << label;
        for (int column = 0; column < tables.stats.cols; column++)
            csv << ',' << tables.stats.at<int>(label, column);
        for (const cv::Mat* table : {&tables.centroids, &tables.covariances, &tables.intensity})
            for (int column = 0; column < table->cols; column++)
                csv << ',' << table->at<double>(label, column);
        csv << '\n';
    }
    return csv.str();
}

// Label 0 is black, and a multiplicative hash gives each other one a light colour.
cv::Mat previewOf(const cv::Mat& labels)
{
    cv::Mat_<cv::Vec3b> picture(labels.size());
    std::transform(labels.begin<int>(), labels.end<int>(), picture.begin(), [](int label) {
        const uint32_t hash = static_cast<uint32_t>(label) * 0x9e3779b1u;
        const auto light = [&](int shift) { return 64 + (hash >> shift & 255) * 3 / 4; };
        return label ? cv::Vec3b(light(8), light(16), light(24)) : cv::Vec3b();
    });
    return std::move(picture);
}

void runLabel(const Arguments& given, Run& run)
{
    resultFormat(run.output);
    const xaccel::LabelOptions options = optionsOf(given);
    const cv::Mat image = readInput(given.input, options);
    const cv::Mat values = given.intensity.empty() ? cv::Mat() : readValues(given.intensity);
    cv::Mat labels;
    Tables tables;
    run.compute(given.input, [&] {
        run.report["count"] =
            given.stats.empty()
                ? xaccel::label(image, labels, options)
                : xaccel::labelWithStats(image, labels, tables.stats, tables.centroids,
                                         tables.covariances, tables.intensity, values, options);
    });
    run.files.addLabels(run.output, labels);
    if (!given.stats.empty())
        run.files.addText(given.stats, csvOf(tables));
    if (!run.preview.empty())
        run.files.addImage(run.preview, previewOf(labels));
}

} // namespace

void addLabel(CLI::App& app)
{
    const auto given = std::make_shared<Arguments>();
    CLI::App& label = addOperation(app, "label", "Label connected components", Writes::image,
                                   [given](Run& run) { runLabel(*given, run); });
    label.add_option("input", given->input, "A mask or, by value, an image")->required();
    label.add_option("--connectivity", given->connectivity, "8 (default) or 4")
        ->check(CLI::IsMember({8, 4}));
    label.add_flag("--by-value", given->byValue, "Join neighbours only if they are equal");
    label.add_option("--background", given->background, "Its value (default 0), or none")
        ->check(CLI::TypeValidator<int>() | CLI::IsMember({"none"}));
    label.add_option("--numbering", given->numbering, "consecutive (default) or first-pixel")
        ->check(CLI::IsMember(numberings));
    label.add_option("--min-area", given->minArea, "Drop smaller components");
    label.add_option("--max-area", given->maxArea, "Drop larger components");
    label
        .add_option("--method", given->method,
                    "A named one is 4-connected, by value, with no background, by first pixel")
        ->check(CLI::IsMember(methods))
        ->capture_default_str();
    CLI::Option* stats = label.add_option("--stats", given->stats, "A CSV, a row per component");
    label.add_option("--intensity", given->intensity, "An image to measure in each component")
        ->needs(stats);
}

} // namespace command
