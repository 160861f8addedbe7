// The core's operations, each as f(context, inputs..., options, **outputs). An input may be None.
// An empty image, which the core refuses, has nothing to find and no pixel to write.
#include "operations.hpp"

#include "context.hpp"
#include "options.hpp"
#include "view.hpp"

namespace xa::python {
namespace {

const xa_image* optional(const View* view)
{
    return view ? &view->image : nullptr;
}

// Fills the fields of an outputs struct from the views of those names.
void read_outputs(const nb::kwargs& views,
                  std::initializer_list<std::pair<const char*, xa_image*>> fields)
{
    const Keywords keywords(views);
    for (const auto& [name, field] : fields)
        if (const nb::handle view = keywords.find(name); !view.is_none())
            *field = nb::cast<const View&>(view).image;
}

xa_label_options label_options(const Keywords& keywords)
{
    xa_label_options options = xa_label_defaults();
    keywords.read("connectivity", options.connectivity);
    keywords.read("by_value", options.by_value);
    keywords.read("background", options.background);
    options.has_background = !keywords.find("background").is_none();
    keywords.read("numbering", options.numbering, {"consecutive", "first_pixel"});
    keywords.read("min_area", options.min_area);
    keywords.read("max_area", options.max_area);
    keywords.read("method", options.method,
                  {"auto", "gold", "uf", "uf_hybrid", "lequiv", "naive_prop"});
    return options;
}

int32_t label(Context& context, const View& image, const View* values, const nb::dict& keywords,
              const nb::kwargs& views)
{
    const xa_label_options options = label_options(Keywords(keywords));
    xa_count count = {};
    xa_label_outputs outputs = {};
    outputs.count = xa_on_host(&count);
    read_outputs(views, {{"labels", &outputs.labels},
                         {"stats", &outputs.stats},
                         {"centroids", &outputs.centroids},
                         {"covariances", &outputs.covariances},
                         {"intensity", &outputs.intensity}});
    if (!image.is_empty())
        context.call(xa_label, &image.image, optional(values), &options, &outputs);
    return count.count;
}

xa_distance_options distance_options(const Keywords& keywords)
{
    xa_distance_options options = xa_distance_defaults();
    keywords.read("to", options.to, {"zero", "nonzero"});
    keywords.read("metric", options.metric, {"euclidean", "l1", "chessboard"});
    keywords.read("spacing_x", options.spacing_x);
    keywords.read("spacing_y", options.spacing_y);
    keywords.read("max_distance", options.max_distance);
    keywords.read("signed", options.is_signed);
    keywords.read("naming", options.naming, {"index", "rank", "component"});
    keywords.read("method", options.method, {"auto", "brute_force"});
    return options;
}

void distance(Context& context, const View& image, const nb::dict& keywords,
              const nb::kwargs& views)
{
    const xa_distance_options options = distance_options(Keywords(keywords));
    xa_distance_outputs outputs = {};
    read_outputs(views, {{"distance", &outputs.distance}, {"nearest", &outputs.nearest}});
    if (!image.is_empty())
        context.call(xa_distance, &image.image, &options, &outputs);
}

nb::object value_of(const xa_extremum& extremum, xa_type type)
{
    if (type == XA_F16 || type == XA_F32 || type == XA_F64)
        return nb::float_(extremum.value);
    return type == XA_U64 ? nb::int_(extremum.integer.as_unsigned)
                          : nb::int_(extremum.integer.as_signed);
}

// Gives (min, max, min_loc, max_loc, found) for each channel searched.
nb::list minmax(Context& context, const View& image, const View* mask, int32_t channel)
{
    enum { MAX_CHANNELS = 4 };
    xa_minmax_options options = xa_minmax_defaults();
    options.channel = channel;
    xa_minmax_result results[MAX_CHANNELS] = {};
    for (xa_minmax_result& result : results)
        result.min.x = result.min.y = result.max.x = result.max.y = -1;
    xa_minmax_outputs outputs = {};
    outputs.results = xa_on_host(results);
    if (!image.is_empty())
        context.call(xa_minmax, &image.image, optional(mask), &options, &outputs);

    nb::list list;
    const int searched = channel == XA_EVERY_CHANNEL ? image.image.channels : 1;
    for (int i = 0; i < searched && i < MAX_CHANNELS; i++) {
        const xa_extremum &min = results[i].min, &max = results[i].max;
        list.append(nb::make_tuple(value_of(min, image.image.type), value_of(max, image.image.type),
                                   nb::make_tuple(min.x, min.y), nb::make_tuple(max.x, max.y),
                                   results[i].found != 0));
    }
    return list;
}

xa_superpixels_options superpixels_options(const Keywords& keywords)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    keywords.read("size", options.size);
    keywords.read("count", options.count);
    keywords.read("min_area", options.min_area);
    keywords.read("iterations", options.iterations);
    keywords.read("compactness", options.compactness);
    keywords.read("color_deviation", options.color_deviation);
    keywords.read("beta", options.beta);
    keywords.read("alpha", options.alpha);
    keywords.read("split_and_merge", options.split_and_merge);
    options.order = xa_channel_order(choose("order", keywords.find("order"), {"bgr", "rgb"}));
    return options;
}

int32_t superpixels(Context& context, const View& image, const View* mask, const View* previous,
                    const nb::dict& keywords, const nb::kwargs& views)
{
    const xa_superpixels_options options = superpixels_options(Keywords(keywords));
    xa_count count = {};
    xa_superpixels_outputs outputs = {};
    outputs.count = xa_on_host(&count);
    read_outputs(views, {{"labels", &outputs.labels}, {"origins", &outputs.origins}});
    if (!image.is_empty())
        context.call(xa_superpixels, &image.image, optional(mask), optional(previous), &options,
                     &outputs);
    return count.count;
}

// Gives the number of edges.
int32_t superpixels_measure(Context& context, const View& labels, const View* image,
                            int32_t regions, const nb::kwargs& views)
{
    xa_count count = {};
    xa_superpixels_measures outputs = {};
    outputs.edge_count = xa_on_host(&count);
    read_outputs(views, {{"areas", &outputs.areas},
                         {"colors", &outputs.colors},
                         {"centroids", &outputs.centroids},
                         {"covariances", &outputs.covariances},
                         {"edges", &outputs.edges},
                         {"contours", &outputs.contours},
                         {"thick_contours", &outputs.thick_contours},
                         {"mean_image", &outputs.mean_image}});
    if (!labels.is_empty())
        context.call(xa_superpixels_measure, &labels.image, optional(image), regions, &outputs);
    return count.count;
}

xa_stereo_options stereo_options(const Keywords& keywords, const xa_image& left)
{
    xa_stereo_options options = xa_stereo_recommended(left.width, left.height);
    keywords.read("min_disparity", options.min_disparity);
    keywords.read("disparities", options.disparities);
    keywords.read("iterations", options.iterations);
    keywords.read("levels", options.levels);
    keywords.read("candidates", options.candidates);
    keywords.read("bits", options.bits);
    keywords.read("max_data_term", options.max_data_term);
    keywords.read("data_weight", options.data_weight);
    keywords.read("max_disc_term", options.max_disc_term);
    keywords.read("disc_single_jump", options.disc_single_jump);
    keywords.read("cost", options.cost, {"gradient", "absolute_difference"});
    keywords.read("check", options.check, {"fill", "mark", "none"});
    keywords.read("local_minima", options.local_minima);
    keywords.read("subpixel", options.subpixel);
    options.order = xa_channel_order(choose("order", keywords.find("order"), {"bgr", "rgb"}));
    return options;
}

void stereo(Context& context, const View& left, const View& right, const nb::dict& keywords,
            const nb::kwargs& views)
{
    const xa_stereo_options options = stereo_options(Keywords(keywords), left.image);
    xa_stereo_outputs outputs = {};
    read_outputs(views, {{"disparity", &outputs.disparity}, {"confidence", &outputs.confidence}});
    if (!left.is_empty())
        context.call(xa_stereo, &left.image, &right.image, &options, &outputs);
}

} // namespace

void bind_operations(nb::module_& module)
{
    using namespace nb::literals;
    module.def("label", label, "context"_a, "image"_a, "values"_a.none(), "options"_a, "outputs"_a);
    module.def("distance", distance, "context"_a, "image"_a, "options"_a, "outputs"_a);
    module.def("minmax", minmax, "context"_a, "image"_a, "mask"_a.none(), "channel"_a);
    module.def("superpixels", superpixels, "context"_a, "image"_a, "mask"_a.none(),
               "previous"_a.none(), "options"_a, "outputs"_a);
    module.def("superpixels_measure", superpixels_measure, "context"_a, "labels"_a,
               "image"_a.none(), "regions"_a, "outputs"_a);
    module.def("stereo", stereo, "context"_a, "left"_a, "right"_a, "options"_a, "outputs"_a);
}

} // namespace xa::python
