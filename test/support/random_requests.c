#include "support/random_requests.h"

#include "minmax/oracle.h"
#include "regions/requests.h"
#include "stereo/scenes.h"
#include "superpixels/requests.h"
#include "support/scenes.h"

#include <math.h>

static xa_image half_the_time(fixture* f, int32_t width, int32_t height, xa_type type,
                              int32_t channels)
{
    return one_in(f, 2) ? new_image(f, width, height, type, channels) : (xa_image){0};
}

static xa_image stack_half_the_time(fixture* f, xa_image size, xa_type type)
{
    return one_in(f, 2) ? new_stack(f, size, type, 1) : (xa_image){0};
}

static bool is_stack(xa_image size)
{
    return size.depth || size.count;
}

xa_place new_record(fixture* f, size_t size)
{
    return xa_on_host(new_image(f, (int32_t)size, 1, XA_U8, 1).data);
}

xa_label_options named_method(xa_label_method method)
{
    return (xa_label_options){.connectivity = 4,
                              .by_value = true,
                              .numbering = XA_NUMBERING_FIRST_PIXEL,
                              .max_area = INT32_MAX,
                              .method = method};
}

static xa_label_options random_label_options(fixture* f, xa_image size)
{
    xa_label_options options = xa_label_defaults();
    if (!is_stack(size) && xa_pixel_count(&size) < 2000 && one_in(f, 4))
        return named_method(random_between(f, XA_LABEL_GOLD, XA_LABEL_NAIVE_PROP));
    static const int32_t in_volumes[] = {6, 6, 18, 18, 26, 8};
    options.connectivity = size.depth ? in_volumes[random_between(f, 0, 5)] : one_in(f, 3) ? 4 : 8;
    options.by_value = one_in(f, 2);
    options.has_background = !options.by_value || one_in(f, 2);
    options.background = one_in(f, 4) ? 127 : 0;
    if (one_in(f, 4)) {
        options.numbering = XA_NUMBERING_FIRST_PIXEL;
    } else if (one_in(f, 4)) {
        options.min_area = random_between(f, 0, 9);
        options.max_area = one_in(f, 2) ? INT32_MAX : random_between(f, 9, 2000);
    }
    return options;
}

static void draw_label(fixture* f, request* r, xa_image size)
{
    const xa_type type = random_between(f, XA_U8, XA_I32);
    r->image = is_stack(size) ? random_solids(f, size, type)
                              : random_cells(f, size.width, size.height, type);
    r->options.label = random_label_options(f, size);
    // Where the levels are in the top byte, one of them is -0.
    if (type == XA_U32 && !r->options.label.by_value && !r->options.label.background)
        r->image.type = XA_F32;
    const bool is_consecutive = r->options.label.numbering == XA_NUMBERING_CONSECUTIVE;
    xa_label_outputs* out = &r->outputs.label;
    out->labels = new_stack(f, size, is_consecutive && one_in(f, 3) ? XA_U16 : XA_I32, 1);
    out->count = new_record(f, sizeof(xa_count) * xa_items(&size));
    if (!is_consecutive || one_in(f, 3))
        return;
    const int32_t most = (int32_t)xa_pixel_count(&size) / (one_in(f, 2) ? 2 : 50) + 3;
    const int32_t rows = random_between(f, 1, most), more = size.depth > 0;
    out->stats = stack_half_the_time(f, stack_size(5 + 2 * more, rows, 0, size.count), XA_I32);
    out->centroids = stack_half_the_time(f, stack_size(2 + more, rows, 0, size.count), XA_F64);
    out->covariances =
        stack_half_the_time(f, stack_size(3 + 3 * more, rows, 0, size.count), XA_F64);
    out->intensity = stack_half_the_time(f, stack_size(3, rows, 0, size.count), XA_F64);
    if (out->intensity.data) {
        const xa_type measured = one_in(f, 3) ? XA_F32 : (xa_type)random_between(f, XA_U8, XA_I32);
        r->values = as_stack(random_values(f, size.width, rows_in_all(&size), measured, 1), size);
    }
}

xa_distance_options random_distance_options(fixture* f)
{
    xa_distance_options options = xa_distance_defaults();
    options.to = XA_SITES_NONZERO;
    options.metric = (xa_metric)xa_max(random_between(f, -2, XA_METRIC_CHESSBOARD), 0);
    if (options.metric == XA_METRIC_EUCLIDEAN && random_between(f, 0, 2) == 0) {
        options.spacing_x = ldexp(1, random_between(f, -6, 6));
        options.spacing_y = ldexp(1, random_between(f, -6, 6));
    }
    if (random_between(f, 0, 3) == 0)
        options.max_distance = random_between(f, 0, 100) / 2.0;
    options.is_signed = random_between(f, 0, 3) == 0;
    return options;
}

// Between slices: the same spacing as across them, a simple multiple, or any.
static double random_spacing_z(fixture* f, const xa_distance_options* options)
{
    if (options->metric != XA_METRIC_EUCLIDEAN || (options->spacing_x == 1 && one_in(f, 2)))
        return 1;
    const double middle = sqrt(options->spacing_x * options->spacing_y);
    return one_in(f, 2) ? middle * random_between(f, 1, 9) / 4
                        : middle * random_between(f, 500, 5000) / 1000;
}

static void draw_distance(fixture* f, request* r, xa_image size)
{
    xa_distance_options options = random_distance_options(f);
    options.to = one_in(f, 4) ? XA_SITES_OTHER : one_in(f, 3) ? XA_SITES_ZERO : XA_SITES_NONZERO;
    options.is_signed &= options.to != XA_SITES_OTHER;
    options.border = one_in(f, 4);
    if (!options.is_signed && options.to != XA_SITES_OTHER)
        options.naming = random_between(f, XA_SITE_INDEX, XA_SITE_COMPONENT);
    if (options.spacing_x != 1 && options.spacing_x < options.spacing_y)
        // A ratio that is nearly simple has the largest weights.
        options.spacing_x *=
            1 + random_between(f, 0, 999) * (!size.depth && one_in(f, 3) ? 1e-7 : 1e-3);
    if (size.depth)
        options.spacing_z = random_spacing_z(f, &options);
    if (xa_pixel_count(&size) < 1000 && size.count < 20 && one_in(f, 4))
        options.method = XA_DISTANCE_BRUTE_FORCE;
    r->options.distance = options;

    const xa_type pixels = random_between(f, XA_U8, XA_I32);
    if (is_stack(size) || options.to == XA_SITES_OTHER) {
        r->image = random_solids(f, size, pixels);
    } else {
        const xa_image mask =
            draw_sites(f, size.width, size.height, random_between(f, 0, PATTERNS - 1));
        r->image = widen_mask(f, &mask, pixels);
    }
    static const xa_type types[] = {XA_F32, XA_I32, XA_I64, XA_U8};
    const bool is_spaced =
        options.spacing_x != 1 || options.spacing_y != 1 || options.spacing_z != 1;
    const xa_type type = types[is_spaced ? 0 : random_between(f, 0, 3 - options.is_signed)];
    r->outputs.distance.distance = new_stack(f, size, type, 1);
    r->outputs.distance.nearest = stack_half_the_time(f, size, XA_I32);
}

static void draw_minmax(fixture* f, request* r, xa_image size)
{
    const int32_t rows = rows_in_all(&size);
    // OpenCL takes seconds to compile the program for each kind of pixel.
    const bool spares_compiler = f->device == XA_DEVICE_OPENCL && !is_full_run();
    const int32_t channels = spares_compiler ? 1 : random_between(f, 1, 4);
    const xa_type type = spares_compiler ? XA_F32 : (xa_type)random_between(f, XA_U8, XA_F64);
    r->image = as_stack(random_values(f, size.width, rows, type, channels), size);
    if (one_in(f, 2)) {
        r->mask = as_stack(random_mask(f, size.width, rows), size);
        r->mask.type = random_between(f, XA_U8, XA_I8);
    }
    r->options.minmax.channel = random_between(f, XA_EVERY_CHANNEL, channels - 1);
    r->outputs.minmax.results =
        new_record(f, sizeof(xa_minmax_result) * channels * xa_items(&size));
}

static xa_stereo_options random_stereo_options(fixture* f, int32_t width)
{
    const int32_t most = random_between(f, 0, 7) ? 70 : 1024;
    xa_stereo_options options = stereo_range(0, random_between(f, 1, most));
    options.min_disparity =
        random_between(f, 0, 1) * random_between(f, -options.disparities, width / 4);
    options.iterations = random_between(f, 1, 7);
    options.levels = random_between(f, 1, 8);
    options.candidates = random_between(f, 1, 9);
    options.bits = random_between(f, 0, 1) * random_between(f, 8, 16);
    options.cost = (xa_stereo_cost)random_between(f, 0, 1);
    options.order = (xa_channel_order)random_between(f, 0, 1);
    options.check = (xa_stereo_check)random_between(f, 0, 2);
    options.local_minima = random_between(f, 0, 1);
    options.subpixel = random_between(f, 0, 3);
    double* terms[] = {&options.max_data_term, &options.data_weight, &options.max_disc_term,
                       &options.disc_single_jump};
    const double factors[] = {0, 1e-4, 0.3, 1, 1, 1, 1, 2.7, 4e4};
    for (int i = 0; i < 4; i++)
        *terms[i] *= factors[random_between(f, 0, 8)];
    if (options.check == XA_STEREO_CHECK_MARK && !one_in(f, 3)) {
        options.speckle_size = random_between(f, 1, 1 << random_between(f, 0, 10));
        options.speckle_range = random_between(f, 0, 3);
    }
    return options;
}

static stereo_pair random_pair(fixture* f, int32_t width, int32_t height,
                               const xa_stereo_options* options)
{
    const int32_t channels[] = {1, 3, 4}, low = options->min_disparity;
    const int32_t high = low + xa_min(options->disparities, width);
    const int32_t wall = random_between(f, low, high);
    const stereo_pair pair = wall_pair(f, width, height, channels[random_between(f, 0, 2)], wall);
    for (int boxes = random_between(f, 0, 12); boxes > 0; boxes--) {
        const stereo_box box = {random_between(f, -8, width), random_between(f, -8, height),
                                random_between(f, 1, 60), random_between(f, 1, 40)};
        add_box(f, pair, box, random_between(f, 0, 1) ? wall + 1 : random_between(f, low, high),
                boxes % 4 == 0);
    }
    for (int64_t i = 0; i < xa_pixel_count(&pair.left) * pair.left.channels; i++)
        ((uint8_t*)pair.left.data)[i] += random_bits(f) & 3;
    return random_between(f, 0, 2) ? pair : widen_pair(f, pair, random_between(f, 0, 8));
}

static void draw_stereo(fixture* f, request* r, xa_image size)
{
    const int32_t width = size.width, rows = rows_in_all(&size);
    r->options.stereo = random_stereo_options(f, xa_min(width, 2000));
    const stereo_pair pair = random_pair(f, width, rows, &r->options.stereo);
    r->image = as_stack(pair.left, size);
    r->right = as_stack(pair.right, size);
    xa_image* masks[] = {&r->mask, &r->right_mask};
    for (int i = 0; i < 2; i++)
        if (one_in(f, 3))
            *masks[i] = as_stack(
                random_blocks(f, width, rows, XA_U8, random_between(f, 1, 20), 0, 7), size);
    r->outputs.stereo.disparity = new_stack(f, size, one_in(f, 2) ? XA_I16 : XA_F32, 1);
    r->outputs.stereo.confidence = stack_half_the_time(f, size, XA_U8);
}

static void draw_measure(fixture* f, request* r, xa_image size)
{
    const int32_t width = size.width, height = size.height;
    const int32_t regions = r->options.regions = random_between(f, 1, one_in(f, 4) ? 1000 : 30);
    const int32_t side = random_between(f, 1, 25);
    r->labels = random_blocks(f, width, height, XA_I32, side, -2, regions - !one_in(f, 20));
    xa_superpixels_measures* out = &r->outputs.measures;
    if (!one_in(f, 3)) {
        r->image = random_picture(f, width, height);
        out->colors = half_the_time(f, r->image.channels, regions, XA_F64, 1);
        out->mean_image = half_the_time(f, width, height, r->image.type, r->image.channels);
    }
    out->areas = half_the_time(f, 1, regions, XA_I32, 1);
    out->centroids = half_the_time(f, 2, regions, XA_F64, 1);
    out->covariances = half_the_time(f, 3, regions, XA_F64, 1);
    const int32_t enough = 2 * xa_divide_up(width, side) * xa_divide_up(height, side);
    out->edges =
        half_the_time(f, 3, one_in(f, 8) ? random_between(f, 1, enough) : enough, XA_I32, 1);
    out->edge_count = new_record(f, sizeof(xa_count));
    out->contours = half_the_time(f, width, height, XA_U8, 1);
    out->thick_contours = half_the_time(f, width, height, XA_U8, 1);
}

static const struct {
    void (*draw)(fixture* f, request* r, xa_image size);
    int32_t max_width, max_height;
    bool takes_stacks;
} kinds[] = {
    [LABEL] = {draw_label, 768, 192, true},
    [DISTANCE] = {draw_distance, 260, 260, true},
    [MINMAX] = {draw_minmax, 600, 130, true},
    [STEREO] = {draw_stereo, 300, 80, false},
    [SUPERPIXELS] = {draw_superpixels, 130, 100, false},
    [MEASURE] = {draw_measure, 130, 100, false},
    [MEASURE_REGIONS] = {draw_on_regions, 300, 100, true},
};

// The functions on regions share the last kind.
#define KIND(which) kinds[xa_min(which, MEASURE_REGIONS)]

bool takes_stacks(function which)
{
    return KIND(which).takes_stacks;
}

bool takes_batches(function which)
{
    return takes_stacks(which) || which == STEREO || which == SUPERPIXELS;
}

request random_stack_request(fixture* f, function which, xa_image size)
{
    request r = {.function = which};
    KIND(which).draw(f, &r, size);
    return r;
}

request random_request_of_size(fixture* f, function which, int32_t width, int32_t height)
{
    return random_stack_request(f, which, stack_size(width, height, 0, 0));
}

static int32_t random_side(fixture* f, int32_t most)
{
    const int32_t any = random_between(f, 1, most);
    if (one_in(f, 4))
        return random_between(f, 1, one_in(f, 2) ? 4 : 40);
    const int32_t power_of_two = 1 << (31 - __builtin_clz((unsigned)any));
    return one_in(f, 3) ? xa_max(power_of_two + random_between(f, -1, 1), 1) : any;
}

// Each axis in turn takes a share of the pixels that are left, so any of them may be the long one.
xa_image random_stack_size(fixture* f, int32_t pixels)
{
    const int kind = random_between(f, 0, 3), first = random_between(f, 0, 3);
    int32_t sides[4] = {1, 1, kind != 0, kind < 2}, pixels_left = pixels;
    for (int i = 0; i < 4; i++) {
        int32_t* side = &sides[(first + i) % 4];
        if (*side)
            *side =
                xa_min(random_side(f, xa_min(pixels_left, side == sides ? 300 : 80)), pixels_left);
        pixels_left /= xa_max(*side, 1);
    }
    return stack_size(sides[0], sides[1], sides[2], sides[3]);
}

request random_request(fixture* f, function which)
{
    return shrunken_request(f, which, 1);
}

request shrunken_request(fixture* f, function which, int32_t shrink)
{
    if (takes_stacks(which) && one_in(f, 2))
        return random_stack_request(f, which, random_stack_size(f, 60000 / shrink / shrink));
    const int32_t width = random_side(f, KIND(which).max_width / shrink);
    const int32_t height = random_side(f, KIND(which).max_height / shrink);
    const bool is_batch = !takes_stacks(which) && takes_batches(which) && one_in(f, 3);
    return random_stack_request(
        f, which, stack_size(width, height, 0, is_batch ? random_between(f, 1, 3) : 0));
}

request usual_stack_request(fixture* f, function which, xa_image size)
{
    request r = stacked(blank_request(which, size.width, size.height), size.depth, size.count);
    const int32_t rows = rows_in_all(&size);
    FOR_EACH_PARAMETER (p, &r) {
        const xa_image shape = argument(&r, p);
        xa_image view;
        if (p->role != INPUT || shape.type == XA_I64)
            view = new_stack(f, shape, shape.type, 1);
        else if (is_list(p))
            view = random_blocks(f, 1, shape.height, XA_U8, 1, 0, 255);
        else if (shape.type == XA_U8)
            view = as_stack(random_blocks(f, size.width, rows, XA_U8, 3, -127, 255), size);
        else
            view = as_stack(random_blocks(f, size.width, rows, XA_I32, 16, 0, 30), size);
        set_argument(&r, p, view);
    }
    return r;
}

request usual_request(fixture* f, function which, int32_t width, int32_t height)
{
    return usual_stack_request(f, which, stack_size(width, height, 0, 0));
}

bool has_form(function which, form how)
{
    return how == AN_IMAGE   ? true
           : how == A_VOLUME ? takes_stacks(which)
           : how == A_BATCH  ? takes_batches(which)
                             : which == SUPERPIXELS;
}

const char* name_of_form(form how)
{
    static const char* const names[FORMS] = {"image", "volume", "batch", "BASS", "raw", "video"};
    return names[how];
}

request request_in_form(fixture* f, function which, form how, int32_t width, int32_t height)
{
    const xa_image size = how == A_VOLUME  ? stack_size(width / 4, height / 4, 16, 0)
                          : how == A_BATCH ? stack_size(width / 4, height / 4, 0, 16)
                                           : stack_size(width, height, 0, 0);
    request r = usual_stack_request(f, which, size);
    if (which == SUPERPIXELS && how != IN_A_VIDEO) {
        r.previous = r.previous_ids = (xa_image){0};
        r.options.superpixels.method =
            how == BY_BASS ? XA_SUPERPIXELS_BASS : XA_SUPERPIXELS_ADAPTIVE;
        r.options.superpixels.color =
            how == IN_RAW_COLOUR ? XA_SUPERPIXELS_RAW : XA_SUPERPIXELS_SRGB;
    }
    return r;
}
