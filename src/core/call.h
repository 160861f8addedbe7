// The steps that every operation's entry point takes:
//     xa_call_begin     start the call
//     xa_call_input, xa_call_output, xa_call_record, xa_call_count
//                       check each argument and remember the job's view of it
//     xa_call_run       pick the back end, point the job's views at memory that it can use, do
//                       the work, and bring the results to where the caller asked for them
#ifndef XA_CORE_CALL_H
#define XA_CORE_CALL_H

#include "core/context.h"
#include "core/options.h"

#define XA_BIT(n) (1u << (n))
#define XA_INTEGERS_TO_32_BITS                                                                     \
    (XA_BIT(XA_U8) | XA_BIT(XA_I8) | XA_BIT(XA_U16) | XA_BIT(XA_I16) | XA_BIT(XA_U32) |            \
     XA_BIT(XA_I32))
#define XA_INTEGERS (XA_INTEGERS_TO_32_BITS | XA_BIT(XA_U64) | XA_BIT(XA_I64))
#define XA_GREY_OR_COLOUR (XA_BIT(1) | XA_BIT(3) | XA_BIT(4))
#define XA_ANY_CHANNELS (~0u) // up to XA_MAX_BANDS

// The rows of an output that a call writes.
typedef enum xa_rows { XA_ALL_ROWS, XA_ROWS_BELOW_COUNT, XA_ROWS_THROUGH_COUNT } xa_rows;

enum { XA_ANY = -1, XA_MAX_ITEMS = 1 << 24, XA_MAX_BANDS = 4096 };

// What a view must be.
typedef struct xa_rule {
    unsigned types;        // XA_BIT of each type allowed
    unsigned channels;     // XA_BIT of each channel count allowed; 0 means one channel
    int32_t width, height; // 0 allows any
    int32_t depth, count;  // 0 means one, and XA_ANY allows any
    bool optional;
    xa_rows written;
} xa_rule;

// One channel of `width` × `height`.
static inline xa_rule xa_required(unsigned types, int32_t width, int32_t height)
{
    return (xa_rule){.types = types, .width = width, .height = height};
}

static inline xa_rule xa_optional(unsigned types, int32_t width, int32_t height)
{
    return (xa_rule){.types = types, .width = width, .height = height, .optional = true};
}

// An image, a volume or a batch, of any size.
static inline xa_rule xa_any_stack(unsigned types)
{
    return (xa_rule){.types = types, .depth = XA_ANY, .count = XA_ANY};
}

// One channel, with the size of `model` along every axis.
static inline xa_rule xa_required_like(unsigned types, const xa_image* model)
{
    xa_rule rule = xa_required(types, model->width, model->height);
    rule.depth = model->depth;
    rule.count = model->count;
    return rule;
}

static inline xa_rule xa_optional_like(unsigned types, const xa_image* model)
{
    xa_rule rule = xa_required_like(types, model);
    rule.optional = true;
    return rule;
}

typedef struct xa_argument {
    const char* name;
    xa_image* view; // the job's, which staging redirects
    xa_image given; // the caller's; null data for a count that nobody wants
    xa_rows written;
    bool is_output, is_record, is_staged, in_mailbox;
} xa_argument;

enum { XA_MAX_ARGUMENTS = 16 };

// The clock of a call for which `auto` had a choice. Otherwise `rivalry` is null.
typedef struct xa_timing {
    xa_rivalry* rivalry;
    double start, unit; // in seconds
} xa_timing;

typedef struct xa_call {
    xa_context* context;
    xa_error* error;
    xa_operation operation;
    xa_engine* engine;
    xa_timing timing;
    xa_argument arguments[XA_MAX_ARGUMENTS];
    int argument_count;
    int32_t items; // which every image of the call has
    xa_argument* count_argument;
    xa_count count;         // of the first item, on the host, once a call that waits has finished
    const char* data_fault; // the message for a count whose status is XA_ERROR_DATA
} xa_call;

// Returns XA_ERROR_ARGUMENT from the calling function, with a message, unless `condition` holds.
#define XA_REQUIRE(call, condition, ...)                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return XA_FAIL((call)->error, XA_ERROR_ARGUMENT, __VA_ARGS__);                         \
    } while (0)

xa_status xa_call_begin(xa_call* call, xa_context* context, xa_operation operation,
                        const char* function);

// Each checks `given`, which may be null, and copies it to `view`, a member of the job.
xa_status xa_call_input(xa_call* call, const char* name, const xa_image* given, xa_image* view,
                        xa_rule rule);
xa_status xa_call_output(xa_call* call, const char* name, const xa_image* given, xa_image* view,
                         xa_rule rule);

// A required result of `size` bytes for each item, as rows without gaps. Back ends get it aligned
// to 8 bytes, and only write to it.
xa_status xa_call_record(xa_call* call, const char* name, xa_place given, xa_image* view,
                         size_t size);

// An optional xa_count for each item. Back ends always get a place for it, and only write to it.
xa_status xa_call_count(xa_call* call, const char* name, xa_place given, xa_image* view,
                        const char* data_fault);

// Refuses an item of more than `pixels` in all, or of more than `side` along a side.
xa_status xa_call_limit_size(xa_call* call, const char* name, const xa_image* image, int64_t pixels,
                             int32_t side);

// Refuses a number outside [low, high], and NaN.
xa_status xa_call_between(xa_call* call, const char* name, double value, double low, double high);

// Refuses a value that the option's row does not allow.
xa_status xa_call_option(xa_call* call, const xa_option* option, double value);

// In a function with `call` and `options`, a table of options expands by this into its checks.
#define XA_CHECK_OPTION(field, ...)                                                                \
    {                                                                                              \
        static const xa_option option = XA_DESCRIBE_OPTION(field, __VA_ARGS__);                    \
        XA_TRY(xa_call_option(call, &option, (double)options->field));                             \
    }

// Refuses a struct whose reserved words are not zero.
#define XA_CALL_RESERVED(call, name, structure)                                                    \
    xa_call_reserved(call, name, (structure)->reserved, sizeof(structure)->reserved)
xa_status xa_call_reserved(xa_call* call, const char* name, const void* reserved, size_t size);

// Refuses a struct of outputs that is null, or whose reserved words are not zero.
#define XA_CALL_OUTPUTS(call, outputs)                                                             \
    ((outputs) ? XA_CALL_RESERVED(call, "outputs", outputs)                                        \
               : XA_FAIL((call)->error, XA_ERROR_ARGUMENT, "outputs must not be null"))

// Hands a job, whose views are now the engine's, to the back end.
typedef xa_status (*xa_work)(xa_engine* engine, void* job);

// `cpu_seconds` estimates the work on one CPU thread, and guides XA_DEVICE_AUTO for host data.
xa_status xa_call_run(xa_call* call, double cpu_seconds, xa_work work, void* job);

// How many items of a batch a back end is given at once, so that it can index them in 31 bits even
// with a pixel to spare in each.
static inline int32_t xa_items_at_once(const xa_image* image)
{
    return xa_clamp((int32_t)(INT32_MAX / (xa_pixel_count(image) + 1)), 1, xa_items(image));
}

// The items of such a part, and a loop over the parts of a batch.
typedef struct xa_part {
    int32_t first, items;
} xa_part;

static inline xa_part xa_part_from(const xa_image* image, int32_t first)
{
    return (xa_part){first, xa_min(xa_items_at_once(image), xa_items(image) - first)};
}

#define XA_FOR_EACH_PART(part, image)                                                              \
    for (xa_part part = xa_part_from(image, 0); (part).items;                                      \
         (part) = xa_part_from(image, (part).first + (part).items))

#define XA_FOR_EACH_ARGUMENT(argument, call)                                                       \
    for (xa_argument* argument = (call)->arguments;                                                \
         (argument) < (call)->arguments + (call)->argument_count; (argument)++)

// The parts of xa_call_run.
xa_device xa_choose_device(xa_call* call, double cpu_seconds);
void xa_review_choice(const xa_call* call, xa_device device, xa_status status);
xa_status xa_stage(xa_call* call);
xa_status xa_bring_back(xa_call* call);

// Where the first argument that is not on the host lies, or else the host.
xa_memory xa_device_memory_of(xa_call* call);

#endif
