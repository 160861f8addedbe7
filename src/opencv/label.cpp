#include <opencv2/xaccel/label.hpp>

#include "label/options.h"
#include "opencv/bridge/call.hpp"
#include "opencv/bridge/counts.hpp"
#include "opencv/bridge/options.hpp"
#include "opencv/bridge/table.hpp"

#include <climits>

namespace cv {
namespace xaccel {
namespace {

xa_label_options coreOptions(const LabelOptions& options)
{
    xa_label_options core = xa_label_defaults();
    XA_LABEL_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

LabelOptions maskOptions(int connectivity, int ltype)
{
    LabelOptions options;
    options.connectivity = connectivity;
    options.dtype = oneOfTypes("ltype", ltype, {CV_32S, CV_16U});
    return options;
}

struct TableShape {
    const char* name;
    xa_image xa_label_outputs::*view;
    int columns, type;
};

struct WantedTable : TableShape {
    _OutputArray array;
    Items items; // where the core writes it
};

// A call with all but its count and its tables.
struct Labelling {
    Labelling(InputArray image, OutputArray result, InputArray measured, const LabelOptions& chosen,
              const StreamRef& stream)
        : options(coreOptions(chosen)), call("image", image, stream, Call::Takes::stacks),
          values(call.inputItems("values", measured)),
          labels(call.outputItems("labels", result, call.shape(),
                                  oneOfTypes("dtype", chosen.dtype, {CV_32S, CV_16U})))
    {
    }

    // Python asks for every output, so without values `intensity` only becomes empty.
    void wantTables(OutputArray stats, OutputArray centroids, OutputArray covariances,
                    OutputArray intensity)
    {
        const auto add = [&](const TableShape& shape, OutputArray array) {
            if (array.needed())
                wanted.push_back({shape, array, {}});
        };
        const int axes = call.shape().depth ? 3 : 2;
        const int statColumns = axes == 3 ? int{XA_VOLUME_STAT_COLUMNS} : XA_STAT_COLUMNS;
        add({"stats", &xa_label_outputs::stats, statColumns, CV_32S}, stats);
        add({"centroids", &xa_label_outputs::centroids, axes, CV_64F}, centroids);
        add({"covariances", &xa_label_outputs::covariances, axes * (axes + 1) / 2, CV_64F},
            covariances);
        if (values.isAbsent())
            call.outputItems("intensity", intensity, {}, CV_64F);
        else
            add({"intensity", &xa_label_outputs::intensity, 3, CV_64F}, intensity);
    }

    // `counts` is absent, or has an xa_count for each item.
    xa_status runPart(Part part, const xa_image& counts) const
    {
        const xa_image pixels = call.image(part), measured = values.image(part);
        xa_label_outputs outputs = {};
        outputs.labels = labels.image(part);
        outputs.count = placeOf(counts, part);
        for (const WantedTable& table : wanted)
            outputs.*table.view = table.items.image(part);
        return xa_label(call.context(), &pixels, &measured, &options, &outputs);
    }

    void run(const xa_image& counts)
    {
        // The core offers these only for a single item.
        const bool oneByOne =
            options.method != XA_LABEL_AUTO || (labels.image().type == XA_U16 && !counts.data);
        call.run([&](Part part) { return runPart(part, counts); }, oneByOne);
    }

    // Runs, and returns the count of each item.
    std::vector<xa_count> count()
    {
        std::vector<xa_count> found(call.items());
        run(viewOf(found));
        return found;
    }

    xa_label_options options;
    Call call;
    const Items &values, &labels;
    std::vector<WantedTable> wanted;
};

// OpenCV's functions count the background of each item too.
int withBackgrounds(int components, InputArray image)
{
    return saturate_cast<int>(int64{components} + itemCount(image));
}

// The room that the tables already have. Or else enough for noise at half density, which has a
// 4-connected component in every 15 pixels, and a 6-connected one in every 110 voxels.
int firstCapacity(const std::vector<Table>& tables, Shape shape, int items)
{
    constexpr double pixelsPerRow = 12, voxelsPerRow = 88, fewestRows = 1024, mostRows = 1 << 23;
    int room = INT_MAX;
    for (const Table& table : tables)
        room = std::min(room, table.room());
    const double pixels = static_cast<double>(shape.size.width) * shape.size.height;
    const double perItem =
        shape.depth ? pixels * shape.depth / voxelsPerRow : pixels / pixelsPerRow;
    const double inAll = std::min(perItem * items + fewestRows, mostRows);
    return room > 0 ? room : cvCeil(inAll / items);
}

// Whether this many rows for every item are in proportion to the rows that will be used.
bool isAffordable(int rows, const std::vector<xa_count>& counts)
{
    constexpr double wasteFactor = 4, negligibleRows = 1 << 18;
    const auto items = static_cast<double>(counts.size());
    return rows * items <= std::max(wasteFactor * (totalOf(counts) + items), negligibleRows);
}

// Labels again, one at a time and with tables of their own, the items that overflowed `capacity`.
void measureCrowdedItems(Labelling& labelling, std::vector<Table>& tables,
                         std::vector<xa_count>& counts, int capacity)
{
    for (int item = 0; item < labelling.call.items(); item++) {
        if (counts[item].count < capacity)
            continue;
        for (size_t i = 0; i < tables.size(); i++)
            labelling.wanted[i].items = tables[i].reserveApart(counts[item].count + 1, item);
        labelling.call.check(labelling.runPart({item, 1}, viewOf(counts)));
    }
}

} // namespace

LabelOptions::LabelOptions() : dtype(CV_32S), reserved()
{
    const xa_label_options core = xa_label_defaults();
    LabelOptions& options = *this;
    XA_LABEL_OPTIONS(XA_OPTION_FROM_CORE);
}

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

int label(InputArray image, OutputArray labels, const LabelOptions& options,
          const StreamRef& stream)
{
    Labelling labelling(image, labels, noArray(), options, stream);
    const int count = totalOf(labelling.count());
    labelling.call.finish();
    return count;
}

int labelWithStats(InputArray image, OutputArray labels, OutputArray stats, OutputArray centroids,
                   OutputArray covariances, OutputArray intensity, InputArray values,
                   const LabelOptions& options, const StreamRef& stream)
{
    Labelling labelling(image, labels, values, options, stream);
    labelling.wantTables(stats, centroids, covariances, intensity);
    Call& call = labelling.call;
    std::vector<Table> tables;
    for (const WantedTable& table : labelling.wanted) {
        call.claim(table.name, table.array, table.type);
        tables.emplace_back(table.array, table.columns, table.type, call.items());
    }
    const auto countWithCapacity = [&](int rows) {
        for (size_t i = 0; i < tables.size(); i++)
            labelling.wanted[i].items = tables[i].reserve(rows);
        return labelling.count();
    };

    const int capacity = firstCapacity(tables, call.shape(), call.items());
    std::vector<xa_count> counts = countWithCapacity(capacity);
    int most = 0;
    for (const xa_count& each : counts)
        most = std::max(most, each.count);
    if (most == INT_MAX)
        CV_Error(Error::StsOutOfRange, "the tables are past the limit of 2147483647 rows");
    if (most >= capacity) {
        // With a quarter to spare, the next image of a video is likely to need only one pass.
        const int rows = saturate_cast<int>(std::min<double>(1.25 * most + 1, INT_MAX));
        if (isAffordable(rows, counts))
            countWithCapacity(rows);
        else
            measureCrowdedItems(labelling, tables, counts, capacity);
    }
    call.finish();
    for (const Table& table : tables)
        for (int item = 0; item < call.items(); item++)
            table.deliver(counts[item].count + 1, item);
    return totalOf(counts);
}

void labelAsync(InputArray image, OutputArray labels, OutputArray count,
                const LabelOptions& options, const StreamRef& stream)
{
    labelWithStatsAsync(image, labels, count, 1, noArray(), noArray(), noArray(), noArray(),
                        noArray(), options, stream);
}

void labelWithStatsAsync(InputArray image, OutputArray labels, OutputArray count, int capacity,
                         OutputArray stats, OutputArray centroids, OutputArray covariances,
                         OutputArray intensity, InputArray values, const LabelOptions& options,
                         const StreamRef& stream)
{
    if (capacity < 1)
        CV_Error_(Error::StsBadArg, ("capacity must be at least 1, not %d", capacity));
    Labelling labelling(image, labels, values, options, stream);
    Call& call = labelling.call;
    const xa_image counts = call.records("count", count, 2, CV_32S);
    labelling.wantTables(stats, centroids, covariances, intensity);
    for (WantedTable& table : labelling.wanted)
        table.items =
            call.outputItems(table.name, table.array, {{table.columns, capacity}}, table.type);
    labelling.run(counts);
    call.finish();
}

int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        const StreamRef& stream)
{
    return withBackgrounds(label(image, labels, maskOptions(connectivity, ltype), stream), image);
}

int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        int /*ccltype*/, const StreamRef& stream)
{
    return connectedComponents(image, labels, connectivity, ltype, stream);
}

int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                 OutputArray centroids, int connectivity, int ltype,
                                 const StreamRef& stream)
{
    const int components = labelWithStats(image, labels, stats, centroids, noArray(), noArray(),
                                          noArray(), maskOptions(connectivity, ltype), stream);
    return withBackgrounds(components, image);
}

int connectedComponentsWithStats(InputArray image, OutputArray labels, OutputArray stats,
                                 OutputArray centroids, int connectivity, int ltype,
                                 int /*ccltype*/, const StreamRef& stream)
{
    return connectedComponentsWithStats(image, labels, stats, centroids, connectivity, ltype,
                                        stream);
}

} // namespace xaccel
} // namespace cv
