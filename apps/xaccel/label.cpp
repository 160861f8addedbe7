// xaccel label: connected components, and a table of their statistics.
#include "command.hpp"

#include <climits>
#include <regex>

namespace command {
namespace {

const Choices connectivities = {{"8", 8}, {"4", 4}};
const Choices numberings = {{"consecutive", xaccel::NUMBERING_CONSECUTIVE},
                            {"first-pixel", xaccel::NUMBERING_FIRST_PIXEL}};
const Choices methods = {
    {"auto", xaccel::LABEL_AUTO},     {"gold", xaccel::LABEL_GOLD},
    {"uf", xaccel::LABEL_UF},         {"uf_hybrid", xaccel::LABEL_UF_HYBRID},
    {"lequiv", xaccel::LABEL_LEQUIV}, {"naive_prop", xaccel::LABEL_NAIVE_PROP}};

struct Arguments {
    std::string stats, intensity;
    xaccel::LabelOptions options;
    bool backgroundIsColour = false;
};

// An 8-bit colour becomes the one value 0xRRGGBB.
cv::Mat packed(const cv::Mat_<cv::Vec3b>& image)
{
    cv::Mat_<int> values(image.size());
    std::transform(image.begin(), image.end(), values.begin(),
                   [](cv::Vec3b bgr) { return bgr[2] << 16 | bgr[1] << 8 | bgr[0]; });
    return std::move(values);
}

// Many programs save masks and labels as floats.
cv::Mat asIntegers(const std::string& path, const cv::Mat& floats)
{
    cv::Mat integers;
    floats.convertTo(integers, CV_32S);
    if (cv::countNonZero(cv::Mat_<double>(integers) == cv::Mat_<double>(floats)) !=
        floats.size().area())
        throw FileError(path, "to be labelled by value, floats must be whole numbers of 32 bits");
    return integers;
}

// Puts the background in the terms of the image that it returns, be that grey or in colour.
cv::Mat readInput(const std::string& path, Arguments& given)
{
    int64& background = given.options.background;
    if (!given.options.byValue && background == 0)
        return readMask(path);
    cv::Mat image = readValues(path);
    if (image.type() == CV_8UC1 && given.backgroundIsColour)
        cv::merge(std::vector(3, image), image);
    if (image.type() == CV_8UC3) {
        if (!given.backgroundIsColour && background <= UINT8_MAX)
            background *= 0x010101;
        return packed(image);
    }
    return image.type() == CV_32FC1 || image.type() == CV_64FC1 ? asIntegers(path, image) : image;
}

cv::Mat readIntensity(const std::string& path)
{
    cv::Mat values = readValues(path);
    if (values.channels() > 1 || values.elemSize() > 4)
        throw FileError(path, "intensities must be grey, of at most 32 bits");
    return values;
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

void execute(Arguments given, Run& run)
{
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
    run.saveImage(run.preview, [&] { return previewOf(labels); });
}

void setBackground(Arguments& given, const std::string& text)
{
    std::smatch parts;
    if (!std::regex_match(text, parts, std::regex("none|(-?[0-9]{1,10})|0x([0-9a-fA-F]{1,8})")))
        throw CLI::ValidationError("--background", "must be a number, 0xRRGGBB or none");
    given.options.hasBackground = text != "none";
    given.options.background =
        text == "none" ? 0 : std::stoll(text, nullptr, parts[2].matched ? 16 : 10);
    given.backgroundIsColour = parts[2].length() == 6;
}

// Options take effect in the order in which they are added, so the later ones override a method's.
void addOptions(Subcommand& label, Arguments& given)
{
    xaccel::LabelOptions& options = given.options;
    const auto setMethod = [&options](int method) {
        if (method != xaccel::LABEL_AUTO)
            options = xaccel::LabelOptions::forMethod(method);
    };
    label.addChoice("--method", methods, setMethod,
                    "A named one is 4-connected, by value, with no background, by first pixel");
    label.addChoice("--connectivity", connectivities, options.connectivity, "A pixel's neighbours");
    label.options.add_flag("--by-value", options.byValue, "Join neighbours only if they are equal");
    label.options
        .add_option_function<std::string>(
            "--background", [&given](const std::string& text) { setBackground(given, text); },
            "Its value, 0xRRGGBB, or none")
        ->default_str("0");
    label.addChoice("--numbering", numberings, options.numbering, "What a component's label is");
    label.addNumber("--min-area", options.minArea, 0, INT_MAX, "Drop smaller components");
    label.addNumber("--max-area", options.maxArea, 0, INT_MAX, "Drop larger components");
}

} // namespace

void addLabel(CLI::App& app)
{
    const auto given = std::make_shared<Arguments>();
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
