// The checks that all operations make of their arguments.
#include "core/call.h"
#include "platform/bits.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// No view spans more than an address space, and below this no offset overflows.
static const double max_extent = 0x1p48;

xa_status xa_call_reserved(xa_call* call, const char* name, const void* reserved, size_t size)
{
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++)
        any |= ((const unsigned char*)reserved)[i];
    XA_REQUIRE(call, !any, "the reserved words of %s must be zero", name);
    return XA_OK;
}

typedef struct size_text {
    char text[80];
} size_text;

// "640x480", "640x480x9" for a volume, and "32 of 640x480" for a batch.
static size_text size_of(const xa_image* image)
{
    size_text size = {""};
    int used = image->count > 1 ? snprintf(size.text, sizeof size, "%d of ", image->count) : 0;
    used += snprintf(size.text + used, sizeof size - used, "%dx%d", image->width, image->height);
    if (image->depth)
        snprintf(size.text + used, sizeof size - used, "x%d", image->depth);
    return size;
}

xa_status xa_call_limit_size(xa_call* call, const char* name, const xa_image* image, int64_t pixels,
                             int32_t side)
{
    if (image->width > side || image->height > side || image->depth > side)
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "%s is %s, past the limit of %d pixels a side",
                       name, size_of(image).text, side);
    if (xa_pixel_count(image) > pixels)
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "%s is %s, past the limit of %" PRId64 " %s",
                       name, size_of(image).text, pixels, image->depth ? "voxels" : "pixels");
    return XA_OK;
}

xa_status xa_call_between(xa_call* call, const char* name, double value, double low, double high)
{
    XA_REQUIRE(call, value >= low && value <= high, "%s must be from %.10g to %.10g, not %.10g",
               name, low, high, value);
    return XA_OK;
}

xa_status xa_call_option(xa_call* call, const xa_option* option, double value)
{
    const double low = option->low;
    const double high = option->kind == XA_OPTION_CHOICE ? xa_word_count(option) - 1 : option->high;
    if (option->initial >= low && option->initial <= high)
        return xa_call_between(call, option->name, value, low, high);
    XA_REQUIRE(call, value == option->initial || (value >= low && value <= high),
               "%s must be %.10g or from %.10g to %.10g, not %.10g", option->name, option->initial,
               low, high, value);
    return XA_OK;
}

static bool is_among(unsigned allowed, int value)
{
    return value >= 0 && value < 32 && (allowed >> value & 1);
}

// Writes "a, b or c" for the bits of `allowed`, as types or as numbers.
static const char* list_choices(char text[128], unsigned allowed, bool as_types)
{
    text[0] = '\0';
    for (unsigned rest = allowed; rest; rest &= rest - 1) {
        const int choice = (int)xa_lowest_bit(rest);
        const char* separator = rest == allowed ? "" : rest & (rest - 1) ? ", " : " or ";
        const size_t used = strlen(text);
        if (as_types)
            snprintf(text + used, 128 - used, "%s%s", separator, xa_type_name((xa_type)choice));
        else
            snprintf(text + used, 128 - used, "%s%d", separator, choice);
    }
    return text;
}

static xa_status check_shape(xa_call* call, const char* name, const xa_image* image, xa_rule rule)
{
    char choices[128];
    const unsigned channels = rule.channels ? rule.channels : XA_BIT(1);
    XA_REQUIRE(call, is_among(rule.types, (int)image->type), "%s must be of type %s, not %s", name,
               list_choices(choices, rule.types, true), xa_type_name(image->type));
    if (channels == XA_ANY_CHANNELS)
        XA_REQUIRE(call, image->channels >= 1 && image->channels <= XA_MAX_BANDS,
                   "%s must have from 1 to %d channels, not %d", name, XA_MAX_BANDS,
                   image->channels);
    else
        XA_REQUIRE(call, is_among(channels, image->channels), "%s must have %s channel%s, not %d",
                   name, list_choices(choices, channels, false), rule.channels > 2 ? "s" : "",
                   image->channels);
    XA_REQUIRE(call, image->width > 0 && image->height > 0, "%s must not be empty, but is %s", name,
               size_of(image).text);
    XA_REQUIRE(call, image->depth >= 0 && image->count >= 0,
               "the depth and count of %s must be at least 0, not %d and %d", name, image->depth,
               image->count);
    const xa_image wanted = {.width = rule.width ? rule.width : image->width,
                             .height = rule.height ? rule.height : image->height,
                             .depth = rule.depth == XA_ANY ? image->depth : rule.depth,
                             .count = rule.count == XA_ANY ? image->count : rule.count};
    XA_REQUIRE(call,
               image->width == wanted.width && image->height == wanted.height &&
                   xa_slices(image) == xa_slices(&wanted) && xa_items(image) == xa_items(&wanted),
               "%s must be %s, not %s", name, size_of(&wanted).text, size_of(image).text);
    if (image->count > XA_MAX_ITEMS)
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "%s is %s, past the limit of %d items", name,
                       size_of(image).text, XA_MAX_ITEMS);
    return XA_OK;
}

// In floating point, since the strides have not been checked yet.
static bool spans_too_much(const xa_image* image)
{
    const bool uses_stride =
        image->height > 1 || (!image->slice_stride && xa_plane_count(image) > 1);
    const double row = uses_stride ? fabs((double)image->stride) : 0;
    const double plane = fmax(row, (double)xa_row_bytes(image)) * image->height;
    const bool uses_slice_stride = image->depth > 1 || (image->count > 1 && !image->item_stride);
    const double slice =
        uses_slice_stride && image->slice_stride ? fabs((double)image->slice_stride) : plane;
    const double volume = slice * xa_slices(image);
    const double item =
        image->count > 1 && image->item_stride ? fabs((double)image->item_stride) : volume;
    return fmax(fmax(plane, volume), fmax(item * xa_items(image), (double)image->offset)) >
           max_extent;
}

// Also fills in the strides that were left at zero.
static xa_status check_layout(xa_call* call, const char* name, xa_image* image)
{
    XA_REQUIRE(call, (unsigned)image->memory <= XA_MEMORY_OPENCL,
               "the memory of %s must be an xa_memory, not %d", name, (int)image->memory);
    XA_REQUIRE(call,
               image->height == 1 || fabs((double)image->stride) >= (double)xa_row_bytes(image),
               "the stride of %s must span its rows of %zu bytes, but is %td", name,
               xa_row_bytes(image), image->stride);
    if (spans_too_much(image))
        return XA_FAIL(call->error, XA_ERROR_LIMIT, "%s is past the limit of 2^48 bytes", name);
    *image = xa_with_strides(*image);
    XA_REQUIRE(call, xa_plane_count(image) == 1 || xa_has_distinct_pixels(image),
               "the slices and items of %s must not overlap, but its strides are %td, %td and %td",
               name, image->stride, image->slice_stride, image->item_stride);
    return XA_CALL_RESERVED(call, name, image);
}

static xa_status add_argument(xa_call* call, xa_argument argument)
{
    xa_image* given = &argument.given;
    if (given->data && given->memory != XA_MEMORY_OPENCL) {
        given->data = (char*)given->data + given->offset;
        given->offset = 0;
    }
    *argument.view = *given;
    call->arguments[call->argument_count++] = argument;
    return XA_OK;
}

static xa_status add_image(xa_call* call, xa_argument argument, const xa_image* given, xa_rule rule)
{
    if (!given || !given->data) {
        XA_REQUIRE(call, rule.optional, "%s must not be null", argument.name);
        *argument.view = (xa_image){0};
        return XA_OK;
    }
    XA_TRY(check_shape(call, argument.name, given, rule));
    argument.given = *given;
    call->items = xa_items(given);
    XA_TRY(check_layout(call, argument.name, &argument.given));
    argument.written = rule.written;
    return add_argument(call, argument);
}

xa_status xa_call_input(xa_call* call, const char* name, const xa_image* given, xa_image* view,
                        xa_rule rule)
{
    return add_image(call, (xa_argument){.name = name, .view = view}, given, rule);
}

xa_status xa_call_output(xa_call* call, const char* name, const xa_image* given, xa_image* view,
                         xa_rule rule)
{
    return add_image(call, (xa_argument){.name = name, .view = view, .is_output = true}, given,
                     rule);
}

static xa_status add_record(xa_call* call, const char* name, xa_place given, xa_image* view,
                            size_t size)
{
    xa_image bytes =
        xa_packed_image(given.data, (int32_t)size, call->items, XA_U8, 1, given.memory);
    bytes.offset = given.offset;
    XA_TRY(check_layout(call, name, &bytes));
    return add_argument(
        call,
        (xa_argument){
            .name = name, .view = view, .given = bytes, .is_output = true, .is_record = true});
}

xa_status xa_call_record(xa_call* call, const char* name, xa_place given, xa_image* view,
                         size_t size)
{
    XA_REQUIRE(call, given.data, "%s must not be null", name);
    return add_record(call, name, given, view, size);
}

xa_status xa_call_count(xa_call* call, const char* name, xa_place given, xa_image* view,
                        const char* data_fault)
{
    call->data_fault = data_fault;
    call->count_argument = &call->arguments[call->argument_count];
    return add_record(call, name, given.data ? given : xa_on_host(NULL), view, sizeof(xa_count));
}
