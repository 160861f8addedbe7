#include "superpixels/segmentation.h"

// Marks the 4-connected piece that holds `start`.
static void fill_piece(const xa_image* labels, int32_t start, uint8_t* seen, int32_t* stack)
{
    const int32_t width = labels->width, *flat = labels->data;
    int32_t depth = 0;
    seen[stack[depth++] = start] = 1;
    while (depth) {
        const int32_t pixel = stack[--depth], x = pixel % width, y = pixel / width;
        const int32_t neighbours[] = {pixel - (x > 0), pixel + (x + 1 < width),
                                      y > 0 ? pixel - width : pixel,
                                      y + 1 < labels->height ? pixel + width : pixel};
        for (int i = 0; i < 4; i++)
            if (!seen[neighbours[i]] && flat[neighbours[i]] == flat[start])
                seen[stack[depth++] = neighbours[i]] = 1;
    }
}

void assert_partition(fixture* f, const segmentation* result, const xa_image* mask)
{
    const int32_t pixels = result->labels.width * result->labels.height,
                  *flat = result->labels.data;
    uint8_t* seen = new_image(f, pixels, 1, XA_U8, 1).data;
    uint8_t* has_piece = new_image(f, result->count + 1, 1, XA_U8, 1).data;
    int32_t *stack = new_image(f, pixels, 1, XA_I32, 1).data, pieces = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++) {
        if (mask->data && !((const uint8_t*)mask->data)[pixel]) {
            assert_int_equal(flat[pixel], -1);
        } else if (!seen[pixel]) {
            assert_in_range(flat[pixel], 0, result->count - 1);
            assert_false(has_piece[flat[pixel]]++);
            fill_piece(&result->labels, pixel, seen, stack);
            pieces++;
        }
    }
    assert_int_equal(pieces, result->count);
}

segmentation segment(fixture* f, superpixel_inputs inputs, xa_superpixels_options options)
{
    const int32_t width = inputs.image.width, height = inputs.image.height;
    superpixel_inputs placed = {.image = place_input(f, &inputs.image)};
    if (inputs.mask.data)
        placed.mask = place_input(f, &inputs.mask);
    if (inputs.previous.data)
        placed.previous = place_input(f, &inputs.previous);
    if (inputs.previous_ids.data)
        placed.previous_ids = place_input(f, &inputs.previous_ids);
    xa_superpixels_outputs outputs = {.labels = place_output(f, width, height, XA_I32, 1),
                                      .ids = place_output(f, 1, 1 + width * height, XA_I64, 1),
                                      .count = place_record(f, sizeof(xa_count))};
    if (inputs.previous.data)
        outputs.origins = place_output(f, 1, width * height, XA_I32, 1);
    assert_ok(f, xa_superpixels_follow(f->context, &placed.image, &placed.mask, &placed.previous,
                                       &placed.previous_ids, &options, &outputs));

    xa_count count;
    fetch_record(f, outputs.count, &count, sizeof count);
    assert_int_equal(count.status, XA_OK);
    segmentation result = {.labels = fetch(f, &outputs.labels), .count = count.count};
    result.ids = fetch(f, &outputs.ids);
    result.ids.height = 1 + count.count;
    if (inputs.previous.data)
        result.origins = fetch(f, &outputs.origins);
    assert_partition(f, &result, &inputs.mask);
    return result;
}

xa_image areas_of(fixture* f, const segmentation* result)
{
    const xa_image areas = new_image(f, 1, xa_max(result->count, 1), XA_I32, 1);
    for (int32_t y = 0; y < result->labels.height; y++)
        for (int32_t x = 0; x < result->labels.width; x++)
            if (LABEL_AT(result->labels, x, y) >= 0)
                LABEL_AT(areas, 0, LABEL_AT(result->labels, x, y))++;
    return areas;
}

xa_image as_bands(fixture* f, const xa_image* image, xa_type type, int32_t bands, double gain,
                  double offset)
{
    const xa_image result = new_image(f, image->width, image->height, type, bands);
    for (int32_t i = 0; i < image->width * image->height * bands; i++) {
        const int32_t source = i / bands * image->channels + i % bands % image->channels;
        const double value = gain * AT(uint8_t, *image, source, 0) + offset;
        if (type == XA_U8)
            AT(uint8_t, result, i, 0) = (uint8_t)value;
        else if (type == XA_I16)
            AT(int16_t, result, i, 0) = (int16_t)value;
        else if (type == XA_I32)
            AT(int32_t, result, i, 0) = (int32_t)value;
        else if (type == XA_F32)
            AT(float, result, i, 0) = (float)value;
        else
            AT(double, result, i, 0) = value;
    }
    return result;
}

bool keeps_to(fixture* f, const segmentation* result, const xa_image* shades)
{
    int32_t* seen = new_image(f, result->count, 1, XA_I32, 1).data; // 1 + the shade
    for (int32_t i = 0; i < shades->width * shades->height; i++) {
        int32_t *first = &seen[LABEL_AT(result->labels, i, 0)],
                own = 1 + AT(uint8_t, *shades, i, 0);
        if (*first && *first != own)
            return false;
        *first = own;
    }
    return true;
}

xa_superpixels_options with_size(int32_t size)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    options.size = size;
    return options;
}

xa_superpixels_options with_count(int32_t count)
{
    xa_superpixels_options options = xa_superpixels_defaults();
    options.count = count;
    return options;
}
