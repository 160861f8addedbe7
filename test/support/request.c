#include "support/request.h"

// clang-format off
#define IN(name) {#name, INPUT, offsetof(request, name)}
#define FIRST(name) {#name, INPUT, offsetof(request, image)}
#define RESULT OUT(regions, result, OUTPUT), OUT(regions, count, COUNT)
#define OUT(kind, name, role) {#name, role, offsetof(request, outputs.kind.name)}
// clang-format on

static const struct {
    const char* name;
    parameter parameters[MAX_PARAMETERS + 1];
} functions[FUNCTIONS] = {
    [LABEL] = {"xa_label",
               {IN(image), IN(values), OUT(label, labels, OUTPUT), OUT(label, count, COUNT),
                OUT(label, stats, ROWS_THROUGH_COUNT), OUT(label, centroids, ROWS_THROUGH_COUNT),
                OUT(label, covariances, ROWS_THROUGH_COUNT),
                OUT(label, intensity, ROWS_THROUGH_COUNT)}},
    [DISTANCE] = {"xa_distance",
                  {IN(image), OUT(distance, distance, OUTPUT), OUT(distance, nearest, OUTPUT)}},
    [MINMAX] = {"xa_minmax", {IN(image), IN(mask), OUT(minmax, results, EXTREMA)}},
    [STEREO] = {"xa_stereo",
                {FIRST(left), IN(right), IN(mask), IN(right_mask), OUT(stereo, disparity, OUTPUT),
                 OUT(stereo, confidence, OUTPUT)}},
    [SUPERPIXELS] = {"xa_superpixels",
                     {IN(image), IN(mask), IN(previous), IN(previous_ids),
                      OUT(superpixels, labels, OUTPUT), OUT(superpixels, count, COUNT),
                      OUT(superpixels, origins, ROWS_BELOW_COUNT),
                      OUT(superpixels, ids, ROWS_THROUGH_COUNT)}},
    [MEASURE] = {"xa_superpixels_measure",
                 {IN(labels), IN(image), OUT(measures, areas, OUTPUT),
                  OUT(measures, colors, OUTPUT), OUT(measures, centroids, OUTPUT),
                  OUT(measures, covariances, OUTPUT), OUT(measures, edge_count, COUNT),
                  OUT(measures, edges, ROWS_BELOW_COUNT), OUT(measures, contours, OUTPUT),
                  OUT(measures, thick_contours, OUTPUT), OUT(measures, mean_image, OUTPUT)}},
    [MEASURE_REGIONS] = {"xa_regions_measure",
                         {FIRST(labels), IN(values), OUT(table, ids, ROWS_BELOW_COUNT),
                          OUT(table, table, ROWS_BELOW_COUNT), OUT(table, count, COUNT)}},
    [RELABEL] = {"xa_relabel", {FIRST(labels), IN(old_ids), IN(new_ids), RESULT}},
    [RENUMBER] = {"xa_renumber", {FIRST(labels), RESULT, OUT(regions, ids, ROWS_BELOW_COUNT)}},
    [KEEP_LARGEST] = {"xa_keep_largest", {IN(image), RESULT}},
    [REMOVE_SMALL] = {"xa_remove_small", {IN(image), RESULT}},
    [CLEAR_BORDER] = {"xa_clear_border", {IN(image), RESULT}},
    [FILL_HOLES] = {"xa_fill_holes", {IN(image), RESULT}},
    [EXPAND] = {"xa_expand", {FIRST(labels), RESULT}},
    [WATERSHED] = {"xa_watershed", {IN(image), IN(markers), IN(mask), RESULT}},
    [PEAKS] = {"xa_peaks", {IN(image), IN(mask), RESULT}},
    [SPLIT] = {"xa_split", {FIRST(mask), RESULT}},
};

const char* name_of(function which)
{
    return functions[which].name;
}

const parameter* parameters_of(function which)
{
    return functions[which].parameters;
}

bool is_table(const parameter* p)
{
    return p->role == ROWS_BELOW_COUNT || p->role == ROWS_THROUGH_COUNT;
}

bool is_list(const parameter* p)
{
    return p->offset == offsetof(request, old_ids) || p->offset == offsetof(request, new_ids);
}

bool is_record(const parameter* p)
{
    return p->role == COUNT || p->role == EXTREMA;
}

static int32_t record_size(const request* r, const parameter* p)
{
    const bool several = r->options.minmax.channel == XA_EVERY_CHANNEL && r->image.channels > 1 &&
                         r->image.channels <= 4;
    const size_t of_item = p->role == COUNT
                               ? sizeof(xa_count)
                               : (several ? r->image.channels : 1) * sizeof(xa_minmax_result);
    const bool is_batch = r->image.count > 1 && r->image.count <= MAX_ITEMS;
    return (is_batch ? r->image.count : 1) * (int32_t)of_item;
}

xa_image argument(const request* r, const parameter* p)
{
    const void* member = (const char*)r + p->offset;
    if (!is_record(p))
        return *(const xa_image*)member;
    const xa_place* place = member;
    xa_image bytes = xa_packed_image(place->data, record_size(r, p), 1, XA_U8, 1, place->memory);
    bytes.offset = place->offset;
    return bytes;
}

void set_argument(request* r, const parameter* p, xa_image view)
{
    void* member = (char*)r + p->offset;
    if (is_record(p))
        *(xa_place*)member = (xa_place){view.data, view.offset, view.memory};
    else
        *(xa_image*)member = view;
}

static xa_image shape(int32_t width, int32_t height, xa_type type)
{
    return xa_packed_image(NULL, width, height, type, 1, XA_MEMORY_HOST);
}

enum { ROWS = 256 };

static request blank_regions_request(function which, int32_t width, int32_t height)
{
    const xa_image bytes = shape(width, height, XA_U8), words = shape(width, height, XA_I32);
    request r = {.function = which, .image = bytes, .options.on_regions = xa_regions_defaults()};
    r.options.on_regions.min_area = 10;
    if (which == MEASURE_REGIONS) {
        r.values = bytes;
        r.columns[r.column_count++] = XA_COLUMN_CENTROID_X;
        r.columns[r.column_count++] = XA_COLUMN_EULER_NUMBER;
        r.columns[r.column_count++] = XA_COLUMN_INTENSITY_STD;
        r.outputs.table =
            (xa_regions_measures){.ids = shape(1, ROWS, XA_U8), .table = shape(3, ROWS, XA_F64)};
        return r;
    }
    r.mask = r.markers = bytes;
    r.old_ids = r.new_ids = shape(1, ROWS, XA_U8);
    const bool numbers = which == RENUMBER || which == PEAKS || which == SPLIT;
    r.outputs.regions =
        (xa_regions_outputs){.result = numbers ? words : bytes, .ids = shape(1, ROWS, XA_U8)};
    return r;
}

request blank_request(function which, int32_t width, int32_t height)
{
    if (is_on_regions(which))
        return blank_regions_request(which, width, height);
    const xa_image bytes = shape(width, height, XA_U8), words = shape(width, height, XA_I32),
                   floats = shape(width, height, XA_F32);
    const xa_image pairs = shape(2, ROWS, XA_F64), triples = shape(3, ROWS, XA_F64);
    request r = {.function = which, .previous = words, .labels = words};
    r.image = r.values = r.mask = r.right = r.right_mask = bytes;
    switch (which) {
    case LABEL:
        r.options.label = xa_label_defaults();
        r.outputs.label = (xa_label_outputs){.labels = words,
                                             .stats = shape(XA_STAT_COLUMNS, ROWS, XA_I32),
                                             .centroids = pairs,
                                             .covariances = triples,
                                             .intensity = triples};
        break;
    case DISTANCE:
        r.options.distance = xa_distance_defaults();
        r.outputs.distance = (xa_distance_outputs){.distance = floats, .nearest = words};
        break;
    case MINMAX:
        r.options.minmax = xa_minmax_defaults();
        r.outputs.minmax = (xa_minmax_outputs){0};
        break;
    case STEREO:
        r.options.stereo = xa_stereo_defaults();
        r.outputs.stereo = (xa_stereo_outputs){.disparity = floats, .confidence = bytes};
        break;
    case SUPERPIXELS:
        r.options.superpixels = xa_superpixels_defaults();
        r.previous_ids = shape(1, ROWS, XA_I64);
        r.outputs.superpixels = (xa_superpixels_outputs){
            .labels = words, .origins = shape(1, ROWS, XA_I32), .ids = r.previous_ids};
        break;
    default:
        r.options.regions = ROWS;
        r.outputs.measures = (xa_superpixels_measures){.areas = shape(1, ROWS, XA_I32),
                                                       .colors = shape(1, ROWS, XA_F64),
                                                       .centroids = pairs,
                                                       .covariances = triples,
                                                       .edges = shape(3, 3 * ROWS, XA_I32),
                                                       .contours = bytes,
                                                       .thick_contours = bytes,
                                                       .mean_image = bytes};
    }
    return r;
}

static void set_columns(xa_image* table, int32_t columns)
{
    table->stride = table->stride / table->width * columns;
    table->width = columns;
}

request stacked(request r, int32_t depth, int32_t count)
{
    FOR_EACH_PARAMETER (p, &r) {
        xa_image view = argument(&r, p);
        view.depth = is_table(p) ? 0 : depth;
        view.count = count;
        if (!is_list(p))
            set_argument(&r, p, view);
    }
    if (r.function == LABEL && depth) {
        set_columns(&r.outputs.label.stats, XA_VOLUME_STAT_COLUMNS);
        set_columns(&r.outputs.label.centroids, 3);
        set_columns(&r.outputs.label.covariances, 6);
    }
    return r;
}

static xa_status submit_regions(xa_context* context, const request* r)
{
    const xa_image* image = &r->image;
    const xa_regions_options* options = &r->options.on_regions;
    const xa_regions_outputs* outputs = &r->outputs.regions;
    switch (r->function) {
    case MEASURE_REGIONS:
        return xa_regions_measure(context, image, &r->values, r->columns, r->column_count, options,
                                  &r->outputs.table);
    case RELABEL:
        return xa_relabel(context, image, &r->old_ids, &r->new_ids, outputs);
    case RENUMBER:
        return xa_renumber(context, image, outputs);
    case KEEP_LARGEST:
        return xa_keep_largest(context, image, options, outputs);
    case REMOVE_SMALL:
        return xa_remove_small(context, image, options, outputs);
    case CLEAR_BORDER:
        return xa_clear_border(context, image, options, outputs);
    case FILL_HOLES:
        return xa_fill_holes(context, image, options, outputs);
    case EXPAND:
        return xa_expand(context, image, options, outputs);
    case WATERSHED:
        return xa_watershed(context, image, &r->markers, &r->mask, options, outputs);
    case PEAKS:
        return xa_peaks(context, image, &r->mask, options, outputs);
    default:
        return xa_split(context, image, options, outputs);
    }
}

xa_status submit(xa_context* context, const request* r)
{
    if (is_on_regions(r->function))
        return submit_regions(context, r);
    const xa_image* image = &r->image;
    switch (r->function) {
    case LABEL:
        return xa_label(context, image, &r->values, &r->options.label, &r->outputs.label);
    case DISTANCE:
        return xa_distance(context, image, &r->options.distance, &r->outputs.distance);
    case MINMAX:
        return xa_minmax(context, image, &r->mask, &r->options.minmax, &r->outputs.minmax);
    case STEREO:
        return xa_stereo_masked(context, image, &r->right, &r->mask, &r->right_mask,
                                &r->options.stereo, &r->outputs.stereo);
    case SUPERPIXELS:
        return xa_superpixels_follow(context, image, &r->mask, &r->previous, &r->previous_ids,
                                     &r->options.superpixels, &r->outputs.superpixels);
    default:
        return xa_superpixels_measure(context, &r->labels, image, r->options.regions,
                                      &r->outputs.measures);
    }
}

int32_t defined_rows(const parameter* p, const xa_image* view, int32_t count)
{
    const int64_t rows = p->role == ROWS_BELOW_COUNT     ? count
                         : p->role == ROWS_THROUGH_COUNT ? (int64_t)count + 1
                                                         : view->height;
    return rows < view->height ? (int32_t)rows : view->height;
}
