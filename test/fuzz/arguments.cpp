// Spoils a valid call of any function in a few places. It must then be refused with a message and
// its outputs untouched, or else give what the reference gives.
extern "C" {
#include "support/request.h"
}
#include "core/image.h"
#include "distance/options.h"
#include "label/options.h"
#include "minmax/options.h"
#include "stereo/options.h"
#include "superpixels/options.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <cstdio>
#include <memory>
#include <string_view>

namespace {

using Context = std::unique_ptr<xa_context, void (*)(xa_context*)>;
using Bytes = std::vector<uint8_t>;

constexpr int32_t max_side = 10, max_disparities = 8;
constexpr int64_t max_bytes = 1 << 15;
constexpr uint8_t poison = 0xcd;

void require(bool holds, const char* rule)
{
    if (holds)
        return;
    std::fprintf(stderr, "broken: %s\n", rule);
    std::abort();
}

Context context_on(xa_device device, int32_t index)
{
    xa_context_options options = xa_context_defaults();
    options.device = device;
    options.device_index = index;
    options.threads = 1;
    return {xa_context_create(&options), xa_context_destroy};
}

template <typename T>
void spoil_number(FuzzedDataProvider& data, T& number)
{
    const auto bits =
        data.ConsumeBool() ? data.ConsumeIntegral<int8_t>() : data.ConsumeIntegral<int64_t>();
    std::memcpy(&number, &bits, sizeof number);
}

void spoil_view(FuzzedDataProvider& data, xa_image& view)
{
    switch (data.ConsumeIntegralInRange(0, 12)) {
    case 0:
        return spoil_number(data, view.offset);
    case 1:
        return spoil_number(data, view.stride);
    case 2:
        return spoil_number(data, view.width);
    case 3:
        return spoil_number(data, view.height);
    case 4:
        return spoil_number(data, view.memory);
    case 5:
        return spoil_number(data, view.reserved[0]);
    case 6:
        view.data = nullptr;
        return;
    case 7:
        return spoil_number(data, view.depth);
    case 8:
        return spoil_number(data, view.count);
    case 9:
        return spoil_number(data, view.slice_stride);
    case 10:
        return spoil_number(data, view.item_stride);
    case 11:
        spoil_number(data, view.channels);
        break;
    default:
        spoil_number(data, view.type);
    }
    view.stride = static_cast<ptrdiff_t>(xa_row_bytes(&view));
}

// A bool that is neither 0 nor 1 would be the caller's undefined behaviour.
std::vector<bool*> flags_of(request& r)
{
    std::vector<bool*> flags;
    const auto add = [&](auto& field) {
        if constexpr (std::is_same_v<decltype(field), bool&>)
            flags.push_back(&field);
    };
#define ADD(field, ...) add(options.field);
    if (auto& options = r.options.label; r.function == LABEL) {
        XA_LABEL_OPTIONS(ADD);
    }
    if (auto& options = r.options.distance; r.function == DISTANCE) {
        XA_DISTANCE_OPTIONS(ADD);
    }
    if (auto& options = r.options.minmax; r.function == MINMAX) {
        XA_MINMAX_OPTIONS(ADD);
    }
    if (auto& options = r.options.stereo; r.function == STEREO) {
        XA_STEREO_OPTIONS(ADD);
    }
    if (auto& options = r.options.superpixels; r.function == SUPERPIXELS) {
        XA_SUPERPIXELS_OPTIONS(ADD);
    }
    return flags;
}

void spoil_options(FuzzedDataProvider& data, request& r)
{
    auto* words = reinterpret_cast<int32_t*>(&r.options);
    spoil_number(data, words[data.ConsumeIntegralInRange<size_t>(0, sizeof r.options / 4 - 1)]);
    for (bool* flag : flags_of(r))
        *reinterpret_cast<uint8_t*>(flag) &= 1;
}

std::vector<const parameter*> list_parameters(const request& r)
{
    std::vector<const parameter*> list;
    FOR_EACH_PARAMETER (p, &r)
        list.push_back(p);
    return list;
}

// Its views point at nothing, far apart.
request draw_request(FuzzedDataProvider& data)
{
    const auto draw_side = [&] {
        return data.ConsumeIntegralInRange(1, data.ConsumeIntegral<uint8_t>() < 240 ? max_side
                                                                                    : INT32_MAX);
    };
    const auto which = static_cast<function>(data.ConsumeIntegralInRange(0, FUNCTIONS - 1));
    const int32_t width = draw_side();
    request r = blank_request(which, width, draw_side());
    if (data.ConsumeBool()) {
        const int32_t depth = draw_side() - 1;
        r = stacked(r, depth, draw_side() - 1);
    }
    if (which == LABEL && r.image.count > 1) // so that the batch's tables are small enough to try
        for (xa_image* table : {&r.outputs.label.stats, &r.outputs.label.centroids,
                                &r.outputs.label.covariances, &r.outputs.label.intensity})
            table->height = max_side;
    if (which == MEASURE_REGIONS) {
        r.columns[0] = static_cast<xa_column>(data.ConsumeIntegralInRange(0, 40));
        r.outputs.table.ids.height = r.outputs.table.table.height = max_side;
    }
    if (which == STEREO)
        r.options.stereo.disparities = max_disparities;
    const auto parameters = list_parameters(r);
    uintptr_t address = 0;
    for (const parameter* p : parameters) {
        xa_image view = argument(&r, p);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): never followed
        view.data = reinterpret_cast<void*>(address += uintptr_t{1} << 40);
        set_argument(&r, p, view);
    }
    for (int changes = data.ConsumeIntegralInRange(0, 15); changes > 0; changes--) {
        const auto chosen = data.ConsumeIntegralInRange<size_t>(0, 2 * parameters.size() - 1);
        if (chosen >= parameters.size()) {
            spoil_options(data, r);
            continue;
        }
        xa_image view = argument(&r, parameters[chosen]);
        spoil_view(data, view);
        set_argument(&r, parameters[chosen], view);
    }
    return r;
}

// The checks come before a device is opened, so a missing one shows whether they pass.
bool passes_the_checks(const request& r)
{
    const Context context = context_on(XA_DEVICE_CUDA, INT32_MAX);
    const xa_status status = submit(context.get(), &r);
    const std::string_view message = xa_context_message(context.get());
    require(status == XA_ERROR_NO_DEVICE || status == XA_ERROR_ARGUMENT || status == XA_ERROR_LIMIT,
            "a call without a device is refused");
    require(message.rfind(name_of(r.function), 0) == 0, "a message names the function");
    return status == XA_ERROR_NO_DEVICE;
}

// The bytes by which a view that passed the checks reaches back from its first row, or on to the
// start of its last.
int64_t reach(const xa_image& given, bool backwards)
{
    const xa_image view = xa_with_strides(given);
    int64_t sum = 0;
    for (const int64_t bytes :
         {(view.height - 1) * view.stride, (xa_slices(&view) - 1) * view.slice_stride,
          (xa_items(&view) - 1) * view.item_stride})
        sum += (bytes < 0) == backwards ? std::abs(bytes) : 0;
    return sum;
}

int64_t extent(const xa_image& view)
{
    return view.data
               ? reach(view, true) + reach(view, false) + static_cast<int64_t>(xa_row_bytes(&view))
               : 0;
}

// Options whose only effect past these values is to take long.
bool has_quick_options(const request& r)
{
    const auto& options = r.options;
    switch (r.function) {
    case STEREO:
        return options.stereo.iterations <= 6 && options.stereo.disparities <= max_disparities;
    case SUPERPIXELS:
        return options.superpixels.iterations <= 2 &&
               (options.superpixels.method != XA_SUPERPIXELS_BASS ||
                options.superpixels.size <= 20);
    case MEASURE:
        return options.regions <= 1000;
    default:
        return true;
    }
}

bool is_quick(const request& r)
{
    for (const parameter* p : list_parameters(r))
        if (extent(argument(&r, p)) > (p->role == INPUT ? max_bytes / 32 : max_bytes))
            return false;
    return has_quick_options(r);
}

struct Outcome {
    xa_status status;
    std::vector<Bytes> buffers; // by parameter, each just large enough
};

Outcome run_on(xa_device device, request r, const Bytes& pixels)
{
    Outcome outcome;
    size_t next = 0;
    for (const parameter* p : list_parameters(r)) {
        xa_image view = argument(&r, p);
        const size_t misalignment = view.data ? view.offset % 16 : 0;
        Bytes& buffer = outcome.buffers.emplace_back(extent(view) + misalignment, poison);
        if (!view.data)
            continue;
        for (size_t i = 0; p->role == INPUT && i < buffer.size(); i++)
            buffer[i] = pixels.empty() ? 0 : pixels[next++ % pixels.size()];
        view.data = buffer.data();
        view.offset = misalignment + reach(view, true);
        set_argument(&r, p, view);
    }
    const Context context = context_on(device, -1);
    outcome.status = submit(context.get(), &r);
    require((outcome.status == XA_OK) == !*xa_context_message(context.get()),
            "a failure, and only a failure, has a message");
    return outcome;
}

void compare(const request& r, const Outcome& actual, const Outcome& expected)
{
    require(actual.status == expected.status, "the status is the reference's");
    const auto parameters = list_parameters(r);
    for (size_t i = 0; i < parameters.size(); i++) {
        const role kind = parameters[i]->role;
        const Bytes& bytes = actual.buffers[i];
        if (kind != INPUT && actual.status == XA_ERROR_ARGUMENT)
            require(bytes == Bytes(bytes.size(), poison), "a refusal leaves the outputs alone");
        if (kind == INPUT || (actual.status == XA_OK && !is_table(parameters[i])))
            require(bytes == expected.buffers[i], "the bytes are the reference's");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size)
{
    FuzzedDataProvider data(bytes, size);
    const request r = draw_request(data);
    if (!passes_the_checks(r) || !is_quick(r))
        return 0;
    const Bytes pixels = data.ConsumeRemainingBytes<uint8_t>();
    compare(r, run_on(XA_DEVICE_CPU, r, pixels), run_on(XA_DEVICE_REFERENCE, r, pixels));
    return 0;
}
