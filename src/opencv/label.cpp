#include <opencv2/xaccel/label.hpp>

#include "label/options.h"
#include "opencv/bridge/call.hpp"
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
};

// A call with all but its count and its tables.
struct Labelling {
    Labelling(InputArray image, OutputArray labels, InputArray measured, const LabelOptions& chosen,
              const StreamRef& stream)
        : options(coreOptions(chosen)), call("image", image, stream), values(call.input(measured))
    {
        const int type = oneOfTypes("dtype", chosen.dtype, {CV_32S, CV_16U});
        outputs.labels = call.output("labels", labels, call.size(), type);
    }

    // Python asks for every output, so without values `intensity` only becomes empty.
    std::vector<WantedTable> tablesAmong(OutputArray stats, OutputArray centroids,
                                         OutputArray covariances, OutputArray intensity)
    {
        std::vector<WantedTable> wanted;
        const auto add = [&](const TableShape& shape, OutputArray array) {
            if (array.needed())
                wanted.push_back({shape, array});
        };
        add({"stats", &xa_label_outputs::stats, XA_STAT_COLUMNS, CV_32S}, stats);
        add({"centroids", &xa_label_outputs::centroids, 2, CV_64F}, centroids);
        add({"covariances", &xa_label_outputs::covariances, 3, CV_64F}, covariances);
        if (values.data)
            add({"intensity", &xa_label_outputs::intensity, 3, CV_64F}, intensity);
        else
            call.output("intensity", intensity, {}, CV_64F);
        return wanted;
    }

    void run() const
    {
        call.check(xa_label(call.context(), &call.image(), &values, &options, &outputs));
    }

    int count()
    {
        outputs.count = xa_on_host(&found);
        run();
        return found.count;
    }

    xa_label_options options;
    Call call;
    xa_image values;
    xa_label_outputs outputs = {};
    xa_count found = {};
};

// The room that the tables already have. Or else enough for noise at half density, which
// 4-connected has a component in every 15 pixels.
int firstCapacity(const std::vector<Table>& tables, Size size)
{
    constexpr int64 pixelsPerRow = 12, fewestRows = 1024, mostRows = 1 << 23;
    int room = INT_MAX;
    for (const Table& table : tables)
        room = std::min(room, table.room());
    const int64 guess = static_cast<int64>(size.width) * size.height / pixelsPerRow + fewestRows;
    return room > 0 ? room : static_cast<int>(std::min(guess, mostRows));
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
    const int count = labelling.count();
    labelling.call.finish();
    return count;
}

int labelWithStats(InputArray image, OutputArray labels, OutputArray stats, OutputArray centroids,
                   OutputArray covariances, OutputArray intensity, InputArray values,
                   const LabelOptions& options, const StreamRef& stream)
{
    Labelling labelling(image, labels, values, options, stream);
    const auto wanted = labelling.tablesAmong(stats, centroids, covariances, intensity);
    std::vector<Table> tables;
    for (const WantedTable& table : wanted) {
        labelling.call.claim(table.name, table.array, table.type);
        tables.emplace_back(table.array, table.columns, table.type);
    }
    const auto countWithCapacity = [&](int rows) {
        for (size_t i = 0; i < tables.size(); i++)
            labelling.outputs.*wanted[i].view = tables[i].reserve(rows);
        return labelling.count();
    };

    const int capacity = firstCapacity(tables, labelling.call.size());
    const int count = countWithCapacity(capacity);
    if (count == INT_MAX)
        CV_Error(Error::StsOutOfRange, "the tables are past the limit of 2147483647 rows");
    // With a quarter to spare, the next image of a video is likely to need only one pass.
    if (count >= capacity)
        countWithCapacity(saturate_cast<int>(std::min<double>(1.25 * count + 1, INT_MAX)));
    labelling.call.finish();
    for (const Table& table : tables)
        table.deliver(count + 1);
    return count;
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
    labelling.outputs.count = call.count(count);
    for (const WantedTable& table : labelling.tablesAmong(stats, centroids, covariances, intensity))
        labelling.outputs.*table.view =
            call.output(table.name, table.array, {table.columns, capacity}, table.type);
    labelling.run();
    call.finish();
}

int connectedComponents(InputArray image, OutputArray labels, int connectivity, int ltype,
                        const StreamRef& stream)
{
    return 1 + label(image, labels, maskOptions(connectivity, ltype), stream);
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
    return 1 + labelWithStats(image, labels, stats, centroids, noArray(), noArray(), noArray(),
                              maskOptions(connectivity, ltype), stream);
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
