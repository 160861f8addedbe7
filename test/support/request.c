#include "support/request.h"

// clang-format off
#define IN(name) {#name, INPUT, offsetof(request, name)}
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
                {{"left", INPUT, offsetof(request, image)},
                 IN(right),
                 OUT(stereo, disparity, OUTPUT),
                 OUT(stereo, confidence, OUTPUT)}},
    [SUPERPIXELS] = {"xa_superpixels",
                     {IN(image), IN(mask), IN(previous), OUT(superpixels, labels, OUTPUT),
                      OUT(superpixels, count, COUNT), OUT(superpixels, origins, ROWS_BELOW_COUNT)}},
    [MEASURE] = {"xa_superpixels_measure",
                 {IN(labels), IN(image), OUT(measures, areas, OUTPUT),
                  OUT(measures, colors, OUTPUT), OUT(measures, centroids, OUTPUT),
                  OUT(measures, covariances, OUTPUT), OUT(measures, edge_count, COUNT),
                  OUT(measures, edges, ROWS_BELOW_COUNT), OUT(measures, contours, OUTPUT),
                  OUT(measures, thick_contours, OUTPUT), OUT(measures, mean_image, OUTPUT)}},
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

request blank_request(function which, int32_t width, int32_t height)
{
    enum { ROWS = 256 };
    const xa_image bytes = shape(width, height, XA_U8), words = shape(width, height, XA_I32),
                   floats = shape(width, height, XA_F32);
    const xa_image pairs = shape(2, ROWS, XA_F64), triples = shape(3, ROWS, XA_F64);
    request r = {.function = which, .previous = words, .labels = words};
    r.image = r.values = r.mask = r.right = bytes;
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
        r.outputs.superpixels =
            (xa_superpixels_outputs){.labels = words, .origins = shape(1, ROWS, XA_I32)};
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
        set_argument(&r, p, view);
    }
    if (r.function == LABEL && depth) {
        set_columns(&r.outputs.label.stats, XA_VOLUME_STAT_COLUMNS);
        set_columns(&r.outputs.label.centroids, 3);
        set_columns(&r.outputs.label.covariances, 6);
    }
    return r;
}

xa_status submit(xa_context* context, const request* r)
{
    const xa_image* image = &r->image;
    switch (r->function) {
    case LABEL:
        return xa_label(context, image, &r->values, &r->options.label, &r->outputs.label);
    case DISTANCE:
        return xa_distance(context, image, &r->options.distance, &r->outputs.distance);
    case MINMAX:
        return xa_minmax(context, image, &r->mask, &r->options.minmax, &r->outputs.minmax);
    case STEREO:
        return xa_stereo(context, image, &r->right, &r->options.stereo, &r->outputs.stereo);
    case SUPERPIXELS:
        return xa_superpixels(context, image, &r->mask, &r->previous, &r->options.superpixels,
                              &r->outputs.superpixels);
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
