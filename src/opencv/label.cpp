#include "opencv/arrays.hpp"

#include <opencv2/xaccel/label.hpp>
#include <opencv2/xaccel/xa_label.h>

#include <algorithm>
#include <array>

namespace cv {
namespace xaccel {
namespace {

// Enough for noise at half density, which 4-connected has a component in every 15 pixels.
constexpr size_t pixelsPerGuessedRow = 12, fewestGuessedRows = 1024;

// Stats, centroids, moments and intensity.
using Tables = std::array<_OutputArray, 4>;

xa_label_options coreOptions(const LabelOptions& options)
{
    xa_label_options core = xa_label_defaults();
    core.connectivity = options.connectivity;
    core.by_value = options.byValue;
    core.has_background = options.hasBackground;
    core.background = options.background;
    core.numbering = static_cast<xa_numbering>(options.numbering);
    core.min_area = options.minArea;
    core.max_area = options.maxArea;
    core.method = static_cast<xa_label_method>(options.method);
    return core;
}

LabelOptions maskOptions(int connectivity, int ltype)
{
    LabelOptions options;
    options.connectivity = connectivity;
    options.ltype = ltype;
    return options;
}

View labelsFor(const View& image, OutputArray labels, int ltype)
{
    if (!image.image().data)
        CV_Error(Error::StsBadArg, "image must not be empty");
    if (ltype != CV_32S && ltype != CV_16U)
        CV_Error_(Error::StsUnsupportedFormat, ("ltype must be CV_32S or CV_16U, not %d", ltype));
    return View::output(labels, {image.image().width, image.image().height}, ltype);
}

// An image and its labels, which can be computed more than once with different tables.
class Labelling {
public:
    Labelling(InputArray image, InputArray values, OutputArray labels, const LabelOptions& options,
              StreamRef stream)
        : image_(View::input(image)), values_(View::input(values)),
          labels_(labelsFor(image_, labels, options.ltype)), options_(coreOptions(options)),
          context_(contextFor(image_, stream))
    {
    }

    // With no rows, neither the tables nor the values are used.
    void run(xa_place count, const Tables& tables, int rows) const
    {
        const auto table = [&](int index, int columns, int type) {
            return View::output(rows ? tables[index] : _OutputArray(), {columns, rows}, type);
        };
        const View stats = table(0, XA_STAT_COLUMNS, CV_32S), centroids = table(1, 2, CV_64F);
        const View moments = table(2, 3, CV_64F), intensity = table(3, 3, CV_64F);
        const xa_label_outputs outputs = {
            labels_.image(),   count, stats.image(), centroids.image(), moments.image(),
            intensity.image(), {}};
        check(context_, xa_label(context_, &image_.image(), rows ? &values_.image() : nullptr,
                                 &options_, &outputs));
    }

    int count(const Tables& tables, int rows) const
    {
        xa_count found = {};
        run(xa_on_host(&found), tables, rows);
        return found.count;
    }

    // Tables' sizes depend on the count. Those on the host are cut from a generous guess. Where
    // that fails, and on a GPU, where a pass costs less than an allocation, a second pass fills
    // them.
    int countAndFit(const Tables& tables) const
    {
        const bool onDevice = std::any_of(tables.begin(), tables.end(),
                                          [](OutputArray table) { return table.isGpuMat(); });
        const size_t pixels = static_cast<size_t>(image_.image().width) * image_.image().height;
        const size_t guess = std::min<size_t>(pixels, INT_MAX) / pixelsPerGuessedRow;
        const int rows = onDevice ? 0 : static_cast<int>(guess + fewestGuessedRows);
        std::array<Mat, 4> drafts;
        const auto draft = [&](int i) {
            return tables[i].needed() ? _OutputArray(drafts[i]) : _OutputArray();
        };
        const int found = count({draft(0), draft(1), draft(2), draft(3)}, rows);
        if (found >= rows)
            return count(tables, std::min(found, INT_MAX - 1) + 1);
        for (size_t i = 0; i < tables.size(); i++)
            if (tables[i].needed())
                drafts[i].rowRange(0, found + 1).copyTo(tables[i]);
        return found;
    }

private:
    View image_, values_, labels_;
    xa_label_options options_;
    xa_context* context_;
};

} // namespace

LabelOptions LabelOptions::forMethod(int method)
{
    LabelOptions options;
    options.connectivity = 4;
    options.byValue = true;
    options.hasBackground = false;
    options.numbering = NUMBERING_FIRST_PIXEL;
    options.method = method;
    return options;
}

int label(InputArray image, OutputArray labels, const LabelOptions& options, StreamRef stream)
{
    return Labelling(image, noArray(), labels, options, stream).count({}, 0);
}

int labelWithStats(InputArray image, OutputArray labels, OutputArray stats, OutputArray centroids,
                   OutputArray moments, InputArray values, OutputArray intensity,
                   const LabelOptions& options, StreamRef stream)
{
    return Labelling(image, values, labels, options, stream)
        .countAndFit({stats, centroids, moments, intensity});
}

void labelAsync(InputArray image, OutputArray labels, OutputArray count,
                const LabelOptions& options, StreamRef stream)
{
    labelWithStatsAsync(image, labels, count, 1, noArray(), noArray(), noArray(), noArray(),
                        noArray(), options, stream);
}

void labelWithStatsAsync(InputArray image, OutputArray labels, OutputArray count, int capacity,
                         OutputArray stats, OutputArray centroids, OutputArray moments,
                         InputArray values, OutputArray intensity, const LabelOptions& options,
                         StreamRef stream)
{
    if (capacity < 1)
        CV_Error_(Error::StsBadArg, ("capacity must be at least 1, not %d", capacity));
    const Labelling labelling(image, values, labels, options, stream);
    const View record = View::output(count, {2, 1}, CV_32S);
    labelling.run(record.place(), {stats, centroids, moments, intensity}, capacity);
}

int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        StreamRef stream)
{
    return label(image, labels, maskOptions(connectivity, ltype), stream) + 1;
}

int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        int /*ccltype*/, StreamRef stream)
{
    return connectedComponents(image, labels, connectivity, ltype, stream);
}

int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                 OutputArray centroids, int connectivity, int ltype,
                                 StreamRef stream)
{
    return 1 + labelWithStats(image, labels, stats, centroids, noArray(), noArray(), noArray(),
                              maskOptions(connectivity, ltype), stream);
}

int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                 OutputArray centroids, int connectivity, int ltype,
                                 int /*ccltype*/, StreamRef stream)
{
    return connectedComponentsWithStats(image, labels, stats, centroids, connectivity, ltype,
                                        stream);
}

} // namespace xaccel
} // namespace cv
