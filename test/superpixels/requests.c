#include "superpixels/requests.h"

#include "superpixels/segmentation.h"

#include <math.h>

static double pick(fixture* f, double low, double usual, double high)
{
    const int32_t choice = random_between(f, 0, 7);
    return choice == 0 ? low : choice == 1 ? high : choice < 4 ? usual * 3 : usual;
}

static xa_superpixels_options random_options(fixture* f)
{
    xa_superpixels_options options = with_size(random_between(f, 2, 1 << random_between(f, 2, 6)));
    options.min_area = random_between(f, 0, 2) ? 0 : random_between(f, 2, 60);
    options.beta = pick(f, 0, 0.75, 100);
    options.alpha = pick(f, 0.01, 1, 100);
    options.split_and_merge = random_between(f, 0, 5);
    options.order = (xa_channel_order)random_between(f, XA_ORDER_BGR, XA_ORDER_RGB);
    if (one_in(f, 5)) {
        options.method = XA_SUPERPIXELS_BASS;
        options.size = 2 + options.size % (is_emulated(f) ? 5 : 17);
        options.sigma = pick(f, 0.001, 0.018, 1);
        return options;
    }
    options.count = random_between(f, 0, 1) * random_between(f, 1, 1 << random_between(f, 1, 12));
    options.iterations = random_between(f, 0, 7) ? 1 : 2;
    options.compactness = pick(f, 0, 1, 1000);
    if (one_in(f, 3)) {
        options.color = XA_SUPERPIXELS_RAW;
        options.sigma = pick(f, 1e-3, 0, 100);
    } else {
        options.color_deviation = pick(f, 0.25, 2, 50);
    }
    return options;
}

static void spoil_a_float(fixture* f, xa_image image)
{
    static const float strays[] = {NAN, 3, -0.5f, 1.5f};
    if (image.type == XA_F32 && one_in(f, 4))
        AT(float, image, random_between(f, 0, image.width * image.height * image.channels - 1), 0) =
            strays[random_between(f, 0, 3)];
}

static xa_image in_random_format(fixture* f, const xa_image* scene)
{
    static const xa_type types[] = {XA_U8, XA_U16, XA_F32};
    static const int32_t channels[] = {1, 3, 4};
    const xa_type type = types[random_between(f, 0, 2)];
    return recast(f, scene, type, channels[random_between(f, 0, 2)]);
}

xa_image random_picture(fixture* f, int32_t width, int32_t height)
{
    const xa_image scene = patchwork(f, width, height), picture = in_random_format(f, &scene);
    spoil_a_float(f, picture);
    return picture;
}

static xa_image in_random_bands(fixture* f, const xa_image* scene)
{
    static const xa_type types[] = {XA_U8, XA_I16, XA_I32, XA_F32, XA_F64};
    const xa_type type = types[random_between(f, 0, 4)];
    const int32_t bands = random_between(f, 1, one_in(f, 10) && !is_emulated(f) ? 70 : 9);
    return as_bands(f, scene, type, bands, 1, type == XA_U8 ? 0 : -100);
}

// Labels of the scene itself, shifted by nothing, a little or much, which gives each kind of start.
static xa_image earlier_labels(fixture* f, const xa_image* scene)
{
    const xa_image labels = new_image(f, scene->width, scene->height, XA_I32, 1);
    const int32_t shift = one_in(f, 2) ? 0 : random_between(f, 1, 6);
    const int32_t side = random_between(f, 5, 60);
    for (int32_t y = 0; y < scene->height; y++)
        for (int32_t x = 0; x < scene->width; x++) {
            const uint8_t* pixel = &AT(uint8_t, *scene, 3 * xa_max(x - shift, 0), y);
            AT(int32_t, labels, x, y) = pixel[1] / 128 + 2 * ((x / side + 3 * (y / side)) % 20) - 1;
        }
    return labels;
}

// Labels in many pieces, negative and far too large, as no real frame has them.
static xa_image wild_labels(fixture* f, int32_t width, int32_t height)
{
    const xa_image labels =
        random_blocks(f, width, height, XA_I32, random_between(f, 1, 20), -1, 38);
    const int32_t rarity = random_between(f, 30, 1000);
    for (int32_t i = 0; i < width * height; i++)
        if (one_in(f, rarity))
            AT(int32_t, labels, i, 0) = (int32_t)random_bits(f);
    return labels;
}

static xa_image random_column(fixture* f, xa_image size, xa_type type)
{
    const xa_image column =
        stack_size(1, random_between(f, 1, size.width * size.height), 0, size.count);
    return one_in(f, 2) ? new_stack(f, column, type, 1) : (xa_image){0};
}

void draw_superpixels(fixture* f, request* r, xa_image size)
{
    const int32_t width = size.width, rows = rows_in_all(&size);
    const xa_superpixels_options options = r->options.superpixels = random_options(f);
    const xa_image scene = patchwork(f, width, rows);
    r->image =
        (options.color == XA_SUPERPIXELS_RAW ? in_random_bands : in_random_format)(f, &scene);
    if (size.count < 2) // a batch reports a fault only for its own item
        spoil_a_float(f, r->image);
    r->image = as_stack(r->image, size);
    if (one_in(f, 3)) {
        const int32_t side = random_between(f, 1, 13), low = 1 - (1 << random_between(f, 0, 13));
        r->mask = as_stack(random_blocks(f, width, rows, XA_U8, side, low, 255), size);
        r->mask.type = random_between(f, XA_U8, XA_I8);
    }
    if (options.method != XA_SUPERPIXELS_BASS && one_in(f, 2))
        r->previous =
            as_stack(one_in(f, 3) ? wild_labels(f, width, rows) : earlier_labels(f, &scene), size);
    r->previous_ids = random_column(f, size, XA_I64);
    for (int32_t i = 0; r->previous_ids.data && i < rows_in_all(&r->previous_ids); i++)
        AT(uint64_t, r->previous_ids, i, 0) = random_bits(f);
    xa_superpixels_outputs* out = &r->outputs.superpixels;
    out->labels = new_stack(f, size, XA_I32, 1);
    out->count = new_record(f, sizeof(xa_count) * xa_items(&size));
    out->origins = random_column(f, size, XA_I32);
    out->ids = random_column(f, size, XA_I64);
}
