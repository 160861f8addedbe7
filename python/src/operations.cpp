// The core's operations, each as f(context, inputs..., options, outputs...). Some may be None.
// An empty image, which the core refuses, has nothing to find and no pixel to write.
#include "operations.hpp"

#include "context.hpp"
#include "options.hpp"
#include "view.hpp"

#include "core/image.h"
#include "distance/options.h"
#include "label/options.h"
#include "minmax/options.h"
#include "stereo/options.h"
#include "superpixels/options.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace xa::python {
namespace {

xa_label_options label_options(const Keywords& keywords)
{
    xa_label_options options = xa_label_defaults();
    XA_LABEL_OPTIONS(XA_READ_KEYWORD);
    options.has_background = !keywords.find("background").is_none();
    return options;
}

// Gives the count, except for a batch, which needs `counts` with an xa_count for each item.
int32_t label(Context& context, const View& image, const View* values, const nb::dict& keywords,
              const View& labels, const View* counts, const View* stats, const View* centroids,
              const View* covariances, const View* intensity)
{
    const xa_label_options options = label_options(Keywords(keywords));
    xa_count count = {};
    xa_label_outputs outputs = {};
    outputs.count = counts ? counts->place() : xa_on_host(&count);
    outputs.labels = labels.image;
    outputs.stats = output(stats);
    outputs.centroids = output(centroids);
    outputs.covariances = output(covariances);
    outputs.intensity = output(intensity);
    if (!image.is_empty)
        context.call(xa_label, &image.image, optional(values), &options, &outputs);
    return count.count;
}

// Gives the largest and the sum of a batch's counts on the host.
nb::tuple tally(const View& counts)
{
    const auto* records = static_cast<const xa_count*>(counts.image.data);
    int32_t largest = 0;
    int64_t sum = 0;
    for (int32_t item = 0; item < counts.image.count; item++) {
        largest = std::max(largest, records[item].count);
        sum += records[item].count;
    }
    return nb::make_tuple(largest, sum);
}

xa_distance_options distance_options(const Keywords& keywords)
{
    xa_distance_options options = xa_distance_defaults();
    XA_DISTANCE_OPTIONS(XA_READ_KEYWORD);
    return options;
}

void distance(Context& context, const View& image, const nb::dict& keywords, const View& distances,
              const View* nearest)
{
    const xa_distance_options options = distance_options(Keywords(keywords));
    xa_distance_outputs outputs = {};
    outputs.distance = distances.image;
    outputs.nearest = output(nearest);
    if (!image.is_empty)
        context.call(xa_distance, &image.image, &options, &outputs);
}

nb::object value_of(const xa_extremum& extremum, xa_type type)
{
    if (type == XA_F16 || type == XA_F32 || type == XA_F64)
        return nb::float_(extremum.value);
    return type == XA_U64 ? nb::int_(extremum.integer.as_unsigned)
                          : nb::int_(extremum.integer.as_signed);
}

xa_minmax_options minmax_options(const Keywords& keywords)
{
    xa_minmax_options options = xa_minmax_defaults();
    XA_MINMAX_OPTIONS(XA_READ_KEYWORD);
    return options;
}

// Gives the least and the greatest value of at most 32 bits, in all the items and inside the mask.
// A fourth channel is alpha, and is left out.
nb::tuple extremes(Context& context, const View& image, const View* mask)
{
    const size_t channels = image.image.channels;
    std::vector<xa_minmax_result> results(xa_items(&image.image) * channels);
    xa_minmax_outputs outputs = {};
    outputs.results = xa_on_host(results.data());
    if (!image.is_empty)
        context.call(xa_minmax, &image.image, optional(mask), nullptr, &outputs);
    double least = results[0].min.value, greatest = results[0].max.value;
    for (size_t i = 0; i < results.size(); i++)
        if (i % channels < 3) {
            least = std::min(least, results[i].min.value);
            greatest = std::max(greatest, results[i].max.value);
        }
    return nb::make_tuple(least, greatest);
}

// Gives (x, y), or in a volume (x, y, z).
nb::tuple place_of(const xa_extremum& extremum, int32_t z, bool in_volume)
{
    return in_volume ? nb::make_tuple(extremum.x, extremum.y, z)
                     : nb::make_tuple(extremum.x, extremum.y);
}

// Gives (min, max, min_loc, max_loc) for each channel searched.
nb::list minmax(Context& context, const View& image, const View* mask, const nb::dict& keywords)
{
    enum { MAX_CHANNELS = 4 };
    const xa_minmax_options options = minmax_options(Keywords(keywords));
    xa_minmax_result results[MAX_CHANNELS] = {};
    for (xa_minmax_result& result : results)
        result.min.x = result.min.y = result.max.x = result.max.y = result.min_z = result.max_z =
            -1;
    xa_minmax_outputs outputs = {};
    outputs.results = xa_on_host(results);
    if (!image.is_empty)
        context.call(xa_minmax, &image.image, optional(mask), &options, &outputs);

    nb::list list;
    const int searched = options.channel == XA_EVERY_CHANNEL ? image.image.channels : 1;
    for (int i = 0; i < searched && i < MAX_CHANNELS; i++) {
        const xa_extremum &min = results[i].min, &max = results[i].max;
        list.append(nb::make_tuple(value_of(min, image.image.type), value_of(max, image.image.type),
                                   place_of(min, results[i].min_z, image.is_volume),
                                   place_of(max, results[i].max_z, image.is_volume)));
    }
    return list;
}

// _minmax.py reads the results of a batch in place.
static_assert(sizeof(xa_minmax_result) == 64 && offsetof(xa_minmax_result, max) == 24 &&
              offsetof(xa_extremum, integer) == 8 && offsetof(xa_extremum, x) == 16 &&
              offsetof(xa_minmax_result, min_z) == 52 && offsetof(xa_minmax_result, max_z) == 56);

// Writes an xa_minmax_result for each item, and in it for each channel searched.
void minmax_of_batch(Context& context, const View& image, const View* mask,
                     const nb::dict& keywords, const View& results)
{
    const xa_minmax_options options = minmax_options(Keywords(keywords));
    xa_minmax_outputs outputs = {};
    outputs.results = results.place();
    if (!image.is_empty)
        context.call(xa_minmax, &image.image, optional(mask), &options, &outputs);
}

xa_superpixels_options superpixels_options(const Keywords& keywords)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    XA_SUPERPIXELS_OPTIONS(XA_READ_KEYWORD);
    return options;
}

// Gives the count, unless `counts` takes it as for labels.
int32_t superpixels(Context& context, const View& image, const View* mask, const View* previous,
                    const nb::dict& keywords, const View& labels, const View* counts,
                    const View* origins, const View* previous_ids, const View* ids)
{
    const xa_superpixels_options options = superpixels_options(Keywords(keywords));
    xa_count count = {};
    xa_superpixels_outputs outputs = {};
    outputs.count = counts ? counts->place() : xa_on_host(&count);
    outputs.labels = labels.image;
    outputs.origins = output(origins);
    outputs.ids = output(ids);
    if (!image.is_empty)
        context.call(xa_superpixels_follow, &image.image, optional(mask), optional(previous),
                     optional(previous_ids), &options, &outputs);
    return count.count;
}

// Gives the number of edges, unless it goes to `counts`.
int32_t superpixels_measure(Context& context, const View& labels, const View* image,
                            int32_t regions, const View* counts, const View* areas,
                            const View* colors, const View* centroids, const View* covariances,
                            const View* edges, const View* contours, const View* thick_contours,
                            const View* mean_image)
{
    xa_count count = {};
    xa_superpixels_measures outputs = {};
    outputs.edge_count = counts ? counts->place() : xa_on_host(&count);
    outputs.areas = output(areas);
    outputs.colors = output(colors);
    outputs.centroids = output(centroids);
    outputs.covariances = output(covariances);
    outputs.edges = output(edges);
    outputs.contours = output(contours);
    outputs.thick_contours = output(thick_contours);
    outputs.mean_image = output(mean_image);
    if (!labels.is_empty)
        context.call(xa_superpixels_measure, &labels.image, optional(image), regions, &outputs);
    return count.count;
}

xa_stereo_options stereo_options(const Keywords& keywords, const xa_image& left)
{
    xa_stereo_options options = xa_stereo_recommended(left.width, left.height);
    XA_STEREO_OPTIONS(XA_READ_KEYWORD);
    return options;
}

void stereo(Context& context, const View& left, const View& right, const View* mask,
            const View* right_mask, const nb::dict& keywords, const View& disparity,
            const View* confidence)
{
    const xa_stereo_options options = stereo_options(Keywords(keywords), left.image);
    xa_stereo_outputs outputs = {};
    outputs.disparity = disparity.image;
    outputs.confidence = output(confidence);
    if (!left.is_empty)
        context.call(xa_stereo_masked, &left.image, &right.image, optional(mask),
                     optional(right_mask), &options, &outputs);
}

} // namespace

void bind_operations(nb::module_& module)
{
    using namespace nb::literals;
    const auto none = nb::none();
    module.def("label", label, "context"_a, "image"_a, "values"_a.none(), "options"_a, "labels"_a,
               "counts"_a = none, "stats"_a = none, "centroids"_a = none, "covariances"_a = none,
               "intensity"_a = none);
    module.def("tally", tally, "counts"_a);
    module.def("distance", distance, "context"_a, "image"_a, "options"_a, "distances"_a,
               "nearest"_a = none);
    module.def("extremes", extremes, "context"_a, "image"_a, "mask"_a = none);
    module.def("minmax", minmax, "context"_a, "image"_a, "mask"_a.none(), "options"_a);
    module.def("minmax_of_batch", minmax_of_batch, "context"_a, "image"_a, "mask"_a.none(),
               "options"_a, "results"_a);
    module.def("superpixels", superpixels, "context"_a, "image"_a, "mask"_a.none(),
               "previous"_a.none(), "options"_a, "labels"_a, "counts"_a = none, "origins"_a = none,
               "previous_ids"_a = none, "ids"_a = none);
    module.def("superpixels_measure", superpixels_measure, "context"_a, "labels"_a,
               "image"_a.none(), "regions"_a, "counts"_a.none(), "areas"_a = none,
               "colors"_a = none, "centroids"_a = none, "covariances"_a = none, "edges"_a = none,
               "contours"_a = none, "thick_contours"_a = none, "mean_image"_a = none);
    module.def("stereo", stereo, "context"_a, "left"_a, "right"_a, "mask"_a.none(),
               "right_mask"_a.none(), "options"_a, "disparity"_a, "confidence"_a = none);
}

} // namespace xa::python
