// The functions on regions, in the form of those in operations.cpp. Each takes `counts`, with room
// for an xa_count for each item.
#include "operations.hpp"

#include "context.hpp"
#include "options.hpp"
#include "view.hpp"

#include "regions/columns.h"
#include "regions/options.h"

#include <vector>

namespace xa::python {
namespace {

xa_regions_options regions_options(const nb::dict& values)
{
    const Keywords keywords(values);
    xa_regions_options options = xa_regions_defaults();
    XA_REGIONS_OPTIONS(XA_READ_KEYWORD);
    return options;
}

xa_regions_outputs outputs_of(const View& result, const View& counts, const View* ids = nullptr)
{
    xa_regions_outputs outputs = {};
    outputs.result = result.image;
    outputs.count = counts.place();
    outputs.ids = output(ids);
    return outputs;
}

xa_column column_named(nb::handle name)
{
    const char* names[XA_COLUMN_KINDS + 1] = {};
    for (int i = 0; i < XA_COLUMN_KINDS; i++)
        names[i] = xa_column_kinds[i].name;
    return xa_column(choose("a column", name, names));
}

// Gives the names of the columns that are measured if none is asked for.
nb::list usual_columns(bool of_volume, bool has_values)
{
    nb::list names;
    for (int i = 0; i < XA_COLUMN_KINDS; i++)
        if (xa_column_kinds[i].traits & XA_USUAL && !xa_column_lack(i, of_volume, has_values))
            names.append(xa_column_kinds[i].name);
    return names;
}

// Gives a column's dtype, and whether it has a number for each channel of the values.
nb::tuple describe_column(nb::handle name, bool has_spacing)
{
    const unsigned traits = xa_column_kinds[column_named(name)].traits;
    const bool is_whole = traits & XA_WHOLE || (traits & XA_AREA && !has_spacing);
    const char* number = is_whole ? "int32" : "float64";
    return nb::make_tuple(traits & XA_TRUTH ? "bool" : number, bool(traits & XA_NEEDS_VALUES));
}

void measure(Context& context, const View& labels, const View* values, const nb::list& names,
             const nb::dict& keywords, const View& ids, const View* table, const View& counts)
{
    std::vector<xa_column> columns;
    for (const nb::handle name : names)
        columns.push_back(column_named(name));
    const xa_regions_options options = regions_options(keywords);
    xa_regions_measures outputs = {};
    outputs.ids = ids.image;
    outputs.table = output(table);
    outputs.count = counts.place();
    if (!labels.is_empty)
        context.call(xa_regions_measure, &labels.image, optional(values), columns.data(),
                     int32_t(columns.size()), &options, &outputs);
}

void relabel(Context& context, const View& labels, const View* old_ids, const View* new_ids,
             const View& result, const View& counts)
{
    const xa_regions_outputs outputs = outputs_of(result, counts);
    if (!labels.is_empty)
        context.call(xa_relabel, &labels.image, optional(old_ids), optional(new_ids), &outputs);
}

void renumber(Context& context, const View& labels, const View& result, const View& ids,
              const View& counts)
{
    const xa_regions_outputs outputs = outputs_of(result, counts, &ids);
    if (!labels.is_empty)
        context.call(xa_renumber, &labels.image, &outputs);
}

// For a function of an image and of further inputs that may be None.
template <class... Inputs, class Function>
auto wrap(Function function)
{
    return [function](Context& context, const View& image, const Inputs*... inputs,
                      const nb::dict& keywords, const View& result, const View& counts) {
        const xa_regions_options options = regions_options(keywords);
        const xa_regions_outputs outputs = outputs_of(result, counts);
        if (!image.is_empty)
            context.call(function, &image.image, optional(inputs)..., &options, &outputs);
    };
}

} // namespace

void bind_regions(nb::module_& module)
{
    using namespace nb::literals;
    module.def("usual_columns", usual_columns, "of_volume"_a, "has_values"_a);
    module.def("describe_column", describe_column, "name"_a.none(), "has_spacing"_a);
    module.def("measure", measure, "context"_a, "labels"_a, "values"_a.none(), "columns"_a,
               "options"_a, "ids"_a, "table"_a.none(), "counts"_a);
    module.def("relabel", relabel, "context"_a, "labels"_a, "old_ids"_a.none(), "new_ids"_a.none(),
               "result"_a, "counts"_a);
    module.def("renumber", renumber, "context"_a, "labels"_a, "result"_a, "ids"_a, "counts"_a);

    const auto bind = [&](const char* name, auto function, auto... inputs) {
        module.def(name, function, "context"_a, "image"_a, inputs..., "options"_a, "result"_a,
                   "counts"_a);
    };
    bind("keep_largest", wrap(xa_keep_largest));
    bind("remove_small", wrap(xa_remove_small));
    bind("clear_border", wrap(xa_clear_border));
    bind("fill_holes", wrap(xa_fill_holes));
    bind("expand", wrap(xa_expand));
    bind("split", wrap(xa_split));
    bind("peaks", wrap<View>(xa_peaks), "mask"_a.none());
    bind("watershed", wrap<View, View>(xa_watershed), "markers"_a, "mask"_a.none());
}

} // namespace xa::python
