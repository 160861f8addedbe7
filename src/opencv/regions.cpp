#include <opencv2/xaccel/regions.hpp>

#include "core/image.h"
#include "opencv/bridge/call.hpp"
#include "opencv/bridge/counts.hpp"
#include "opencv/bridge/options.hpp"
#include "opencv/bridge/table.hpp"
#include "regions/columns.h"
#include "regions/options.h"

namespace cv {
namespace xaccel {
namespace {

static_assert(int{COLUMN_INTENSITY_SUM} == XA_COLUMN_INTENSITY_SUM);

xa_regions_options coreOptions(const RegionsOptions& options)
{
    xa_regions_options core = xa_regions_defaults();
    XA_REGIONS_OPTIONS(XA_OPTION_TO_CORE);
    return core;
}

// Calls `function(context, image, inputs..., options, outputs)`, delivers the result, and returns
// the sum of the counts.
template <typename Function, typename... Inputs>
int makeImage(Call& call, OutputArray result, int type, const RegionsOptions& chosen,
              Function function, const Inputs&... inputs)
{
    const xa_regions_options options = coreOptions(chosen);
    const Items& results = call.outputItems("result", result, call.shape(), type);
    std::vector<xa_count> counts(call.items());
    call.run([&](Part part) {
        xa_regions_outputs outputs = {};
        outputs.result = results.image(part);
        outputs.count = placeOf(viewOf(counts), part);
        const auto onViews = [&](const auto&... views) {
            return function(call.context(), &views..., &options, &outputs);
        };
        return onViews(call.image(part), inputs.image(part)...);
    });
    call.finish();
    return totalOf(counts);
}

template <typename Function>
void clean(Function function, const char* name, InputArray image, OutputArray result,
           const RegionsOptions& options, const StreamRef& stream)
{
    Call call(name, image, stream, Call::Takes::stacks);
    makeImage(call, result, itemType(image), options, function);
}

// Runs `attempt(rows, counts)`, and again if some item has more ids than rows. Then delivers the
// call's outputs and these tables, and returns the number of ids.
template <typename Attempt>
int withEnoughRows(Call& call, const std::vector<const Table*>& tables, int channels,
                   Attempt attempt)
{
    constexpr double fewestRows = 1024, pixelsPerRow = 256;
    const double pixels = static_cast<double>(xa_pixel_count(&call.image()));
    const int guess = cvCeil(
        std::min({pixels, fewestRows / call.items() / channels + pixels / pixelsPerRow, 0x1p23}));
    std::vector<xa_count> counts(call.items());
    attempt(guess, viewOf(counts));
    int most = 0;
    for (const xa_count& each : counts)
        most = std::max(most, each.count);
    if (most > guess && !tables.empty())
        attempt(most, viewOf(counts));
    call.finish();
    for (const Table* table : tables)
        for (int item = 0; item < call.items(); item++)
            table->deliver(counts[item].count, item);
    return totalOf(counts);
}

// The core takes a list as a column.
xa_image asColumn(const View& list)
{
    xa_image view = list.image();
    if (view.height == 1) {
        std::swap(view.width, view.height);
        view.stride = static_cast<ptrdiff_t>(xa_row_bytes(&view));
    }
    return view;
}

} // namespace

RegionsOptions::RegionsOptions() : reserved()
{
    const xa_regions_options core = xa_regions_defaults();
    RegionsOptions& options = *this;
    XA_REGIONS_OPTIONS(XA_OPTION_FROM_CORE);
}

int measure(InputArray labels, OutputArray ids, OutputArray table, const std::vector<int>& columns,
            InputArray values, const RegionsOptions& options, const StreamRef& stream)
{
    const xa_regions_options core = coreOptions(options);
    Call call("labels", labels, stream, Call::Takes::stacks);
    const Items& measured = call.inputItems("values", values);
    if (columns.size() > XA_MAX_COLUMNS)
        CV_Error_(Error::StsBadArg, ("there must be at most %d columns", XA_MAX_COLUMNS));
    std::vector<xa_column> wanted;
    const int channels = std::max(measured.image().channels, 1);
    int width = 0;
    for (const int column : columns) {
        wanted.push_back(choice<xa_column>("a column", column, XA_COLUMN_KINDS - 1));
        width += xa_column_width(column, channels);
    }
    call.claim("ids", ids, itemType(labels));
    if (width)
        call.claim("table", table, CV_64F);
    else
        call.outputItems("table", table, {}, CV_64F);
    Table idTable(ids, 1, itemType(labels), call.items());
    Table cells(width ? table : noArray(), width, CV_64F, call.items());
    return withEnoughRows(
        call, {&idTable, &cells}, channels, [&](int rows, const xa_image& counts) {
            const Items idItems = idTable.reserveAnyway(rows);
            const Items cellItems = width ? cells.reserveAnyway(rows) : Items();
            call.run([&](Part part) {
                const xa_image pixels = call.image(part), samples = measured.image(part);
                xa_regions_measures outputs = {};
                outputs.ids = idItems.image(part);
                outputs.table = cellItems.image(part);
                outputs.count = placeOf(counts, part);
                return xa_regions_measure(call.context(), &pixels, &samples, wanted.data(),
                                          static_cast<int32_t>(wanted.size()), &core, &outputs);
            });
        });
}

void relabel(InputArray labels, InputArray oldIds, InputArray newIds, OutputArray result,
             const StreamRef& stream)
{
    Call call("labels", labels, stream, Call::Takes::stacks);
    if (isBatch(oldIds) || isBatch(newIds))
        CV_Error(Error::StsBadArg,
                 "oldIds and newIds must be single arrays, which all items share");
    const View oldList = View::of(oldIds), newList = View::of(newIds);
    const xa_image from = asColumn(oldList), to = asColumn(newList);
    makeImage(call, result, newIds.kind() == _InputArray::NONE ? itemType(labels) : newIds.depth(),
              RegionsOptions(),
              [&](xa_context* context, const xa_image* pixels, const xa_regions_options*,
                  const xa_regions_outputs* outputs) {
                  return xa_relabel(context, pixels, &from, &to, outputs);
              });
}

int renumber(InputArray labels, OutputArray result, OutputArray ids, const StreamRef& stream)
{
    Call call("labels", labels, stream, Call::Takes::stacks);
    const Items& results = call.outputItems("result", result, call.shape(), CV_32S);
    call.claim("ids", ids, itemType(labels));
    Table idTable(ids, 1, itemType(labels), call.items());
    const std::vector<const Table*> wanted(ids.needed(), &idTable);
    return withEnoughRows(call, wanted, 1, [&](int rows, const xa_image& counts) {
        const Items idItems = idTable.reserve(rows);
        call.run([&](Part part) {
            const xa_image pixels = call.image(part);
            xa_regions_outputs outputs = {};
            outputs.result = results.image(part);
            outputs.count = placeOf(counts, part);
            outputs.ids = idItems.image(part);
            return xa_renumber(call.context(), &pixels, &outputs);
        });
    });
}

void keepLargest(InputArray image, OutputArray result, const RegionsOptions& options,
                 const StreamRef& stream)
{
    clean(xa_keep_largest, "image", image, result, options, stream);
}

void removeSmall(InputArray image, OutputArray result, const RegionsOptions& options,
                 const StreamRef& stream)
{
    clean(xa_remove_small, "image", image, result, options, stream);
}

void clearBorder(InputArray image, OutputArray result, const RegionsOptions& options,
                 const StreamRef& stream)
{
    clean(xa_clear_border, "image", image, result, options, stream);
}

void fillHoles(InputArray image, OutputArray result, const RegionsOptions& options,
               const StreamRef& stream)
{
    clean(xa_fill_holes, "image", image, result, options, stream);
}

void expand(InputArray labels, OutputArray result, const RegionsOptions& options,
            const StreamRef& stream)
{
    clean(xa_expand, "labels", labels, result, options, stream);
}

void watershed(InputArray image, InputArray markers, OutputArray result, InputArray mask,
               const RegionsOptions& options, const StreamRef& stream)
{
    Call call("image", image, stream, Call::Takes::stacks);
    const Items& sources = call.inputItems("markers", markers);
    if (sources.isAbsent())
        CV_Error(Error::StsBadArg, "markers must not be empty");
    makeImage(call, result, itemType(markers), options, xa_watershed, sources,
              call.inputItems("mask", mask));
}

int peaks(InputArray image, OutputArray result, InputArray mask, const RegionsOptions& options,
          const StreamRef& stream)
{
    Call call("image", image, stream, Call::Takes::stacks);
    return makeImage(call, result, CV_32S, options, xa_peaks, call.inputItems("mask", mask));
}

int splitTouching(InputArray mask, OutputArray result, const RegionsOptions& options,
                  const StreamRef& stream)
{
    Call call("mask", mask, stream, Call::Takes::stacks);
    return makeImage(call, result, CV_32S, options, xa_split);
}

} // namespace xaccel
} // namespace cv
