// distance/maths/store.h for a block of pixels at once, in loops that vectorise. The costs become
// values of the output's type in a buffer, and those are then copied to their places.
#include "distance/cpu/costs_template.h"
#include "distance/maths/plan.h"

typedef union values {
    _Alignas(64) int64_t of_64_bits[XA_BLOCK_PIXELS];
    uint32_t of_32_bits[XA_BLOCK_PIXELS];
    uint8_t of_8_bits[XA_BLOCK_PIXELS];
} values;

// The cost of leaving the image along one axis, from `count` consecutive positions on it.
XA_INLINE void costs_to_leave(const xa_distance_job* job, xa_axis axis, int32_t first,
                              int32_t count, cost_t* restrict costs)
{
    const bool has_outside = axis < (job->has_depth ? XA_AXIS_ITEMS : XA_AXIS_Z);
    const xa_axis_weights weights = xa_weights_along(&job->measure, axis);
    const int32_t length = xa_length_along(&job->image, axis);
    const cost_t never = has_outside ? 0 : (cost_t)-1;
    for (int32_t i = 0; i < count; i++)
        costs[i] = cost_along(weights, xa_min(first + i + 1, length - first - i)) | never;
}

// As xa_with_border.
XA_INLINE void add_border(const xa_distance_job* job, const xa_block* block, xa_span span,
                          cost_t* restrict costs, int32_t* restrict sites)
{
    const xa_voxel first = xa_moved_along(span.first, block->down, block->offset);
    cost_t across[XA_BLOCK_PIXELS], down[XA_BLOCK_PIXELS], otherwise = (cost_t)-1;
    costs_to_leave(job, block->across, xa_position_along(first, block->across), span.count, across);
    costs_to_leave(job, block->down, xa_position_along(first, block->down), block->rows, down);
    for (xa_axis axis = XA_AXIS_X; axis < XA_AXIS_ITEMS; axis++) {
        cost_t cost = otherwise;
        if (axis != block->across && axis != block->down)
            costs_to_leave(job, axis, xa_position_along(first, axis), 1, &cost);
        otherwise = least(otherwise, cost);
    }
    const bool with_sites = job->nearest.data;
    for (int32_t row = 0; row < block->rows; row++, costs += block->pitch, sites += block->pitch) {
        const cost_t of_row = least(down[row], otherwise);
        for (int32_t i = 0; with_sites && i < span.count; i++)
            sites[i] |= -(least(across[i], of_row) < costs[i]);
        for (int32_t i = 0; i < span.count; i++)
            costs[i] = least(least(across[i], of_row), costs[i]);
    }
}

// Correctly rounded below 2^62. Before AVX-512, vectors convert only signed 32-bit integers.
XA_INLINE double to_double(cost_t cost)
{
    return (int32_t)(cost >> 31) * 0x1p31 + (int32_t)(cost & INT32_MAX);
}

// The bits of the float to store. A choice between floats would keep a loop from vectorising.
XA_INLINE uint32_t float_bits(float distance, bool found, uint32_t sign)
{
    const uint32_t infinity = 0x7f800000, keep = -(uint32_t)found;
    uint32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (bits & keep) | (infinity & ~keep) | sign;
}

XA_INLINE void to_floats(const xa_distance_job* job, const cost_t* costs, int32_t count,
                         uint32_t* restrict bits)
{
    const cost_t limit = job->measure.limit;
    const uint32_t shift = job->measure.shift;
    const uint32_t sign = (uint32_t)(job->step == XA_STEP_MEASURE_INSIDE) << 31;
    const double unit = job->measure.unit;
    if (job->measure.linear) {
        for (int32_t i = 0; i < count; i++)
            bits[i] = float_bits((int32_t)(costs[i] >> shift), costs[i] <= limit, sign);
        return;
    }
    cost_t in_any = 0;
    for (int32_t i = 0; i < count; i++)
        in_any |= costs[i] & -(cost_t)(costs[i] <= limit);
    if (in_any == 0 || (unit == 1 && in_any < XA_EXACT_IN_FLOAT)) // see xa_is_plain
        for (int32_t i = 0; i < count; i++)
            bits[i] = float_bits(sqrtf((int32_t)costs[i] & INT32_MAX), costs[i] <= limit, sign);
    else
        for (int32_t i = 0; i < count; i++)
            bits[i] =
                float_bits(sqrt(to_double(least(costs[i], limit))) * unit, costs[i] <= limit, sign);
}

// As xa_store_distance and xa_offer_of. Returns the size of a value.
XA_INLINE int convert(const xa_distance_job* job, const cost_t* costs, const int32_t* sites,
                      int32_t count, values* restrict out)
{
    const cost_t limit = job->measure.limit;
    const uint32_t shift = job->measure.shift;
    const int32_t sign = job->step == XA_STEP_MEASURE_INSIDE ? -1 : 1;
    if (job->step == XA_STEP_OFFER_SITES) {
        for (int32_t i = 0; i < count; i++)
            out->of_32_bits[i] = sites[i] | -(costs[i] > limit);
    } else if (job->step == XA_STEP_OFFER_COSTS) {
        for (int32_t i = 0; i < count; i++)
            out->of_32_bits[i] = costs[i] > limit ? XA_NO_OFFER : costs[i];
    } else if (job->distance.type == XA_F32) {
        to_floats(job, costs, count, out->of_32_bits);
    } else if (job->distance.type == XA_I32) {
        for (int32_t i = 0; i < count; i++)
            out->of_32_bits[i] = sign * (costs[i] > limit ? INT32_MAX : costs[i] >> shift);
    } else if (job->distance.type == XA_I64) {
        for (int32_t i = 0; i < count; i++)
            out->of_64_bits[i] =
                sign * (costs[i] > limit ? INT64_MAX : (int64_t)(costs[i] >> shift));
        return sizeof(int64_t);
    } else {
        for (int32_t i = 0; i < count; i++)
            out->of_8_bits[i] = costs[i] > limit ? UINT8_MAX : least(costs[i] >> shift, UINT8_MAX);
        return sizeof(uint8_t);
    }
    return sizeof(uint32_t);
}

// Copies values to pixels that are `step` bytes apart. With `costs`, those of cost 0 stay as they
// are.
XA_INLINE void put_row(char* restrict to, ptrdiff_t step, const char* from, int size, int32_t count,
                       const cost_t* costs)
{
    if (step == size && !costs) {
        memcpy(to, from, (size_t)count * size);
    } else if (step == size && size == sizeof(uint32_t)) {
        for (int32_t i = 0; i < count; i++) {
            const uint32_t keep = -(uint32_t)(costs[i] == 0);
            ((uint32_t*)to)[i] = (((uint32_t*)to)[i] & keep) | (((const uint32_t*)from)[i] & ~keep);
        }
    } else {
        for (int32_t i = 0; i < count; i++)
            if (!costs || costs[i])
                memcpy(to + i * step, from + i * size, size);
    }
}

// Callers pass constant `bytes`, which need no call. Within put_row, Clang would merge such a copy
// with the one of any size.
XA_INLINE void copy_rows(char* restrict to, ptrdiff_t to_stride, const char* from,
                         ptrdiff_t from_stride, int32_t rows, int bytes)
{
    for (int32_t row = 0; row < rows; row++)
        memcpy(to + row * to_stride, from + row * from_stride, bytes);
}

// Callers pass a constant `size`.
XA_INLINE void put(const xa_image* output, int size, const xa_block* block, const values* from,
                   const cost_t* costs)
{
    const ptrdiff_t across = xa_stride_along(output, size, block->across);
    const ptrdiff_t down = xa_stride_along(output, size, block->down);
    const int32_t rows = block->rows, pitch = block->pitch;
    for (int32_t k = 0, lane = 0; k < block->span_count; lane += block->spans[k++].count) {
        const xa_span span = block->spans[k];
        char* first = xa_address_of(output, size, span.first) + block->offset * down;
        const char* source = (const char*)from + lane * size;
        const bool is_copy = across == size && !costs;
        if (is_copy && span.count == XA_LANES)
            copy_rows(first, down, source, pitch * size, rows, XA_LANES * size);
        else if (is_copy && span.count == XA_TILE)
            copy_rows(first, down, source, pitch * size, rows, XA_TILE * size);
        else
            for (int32_t row = 0, at = lane; row < rows; row++, at += pitch)
                put_row(first + row * down, across, (const char*)from + at * size, size, span.count,
                        costs ? costs + at : NULL);
    }
}

XA_INLINE void look_up_names(const xa_distance_job* job, const xa_block* block, const cost_t* costs,
                             const int32_t* sites)
{
    for (int32_t row = 0; row < block->rows; row++)
        for (int32_t k = 0, at = row * block->pitch; k < block->span_count; k++) {
            const xa_span span = block->spans[k];
            const xa_voxel first = xa_moved_along(span.first, block->down, block->offset + row);
            for (int32_t i = 0; i < span.count; i++, at++)
                xa_store_nearest(job, xa_moved_along(first, block->across, i),
                                 (xa_match){costs[at], sites[at]});
        }
}

static XA_VECTORISED_TO_512(void, store,
                            (const xa_distance_job* restrict job, const xa_block* restrict block,
                             cost_t* restrict costs, int32_t* restrict sites),
                            (job, block, costs, sites))
{
    if (job->border)
        for (int32_t k = 0, lane = 0; k < block->span_count; lane += block->spans[k++].count)
            add_border(job, block, block->spans[k], costs + lane, sites + lane);

    const int32_t count = block->rows * block->pitch;
    const cost_t* spare_sites = job->step == XA_STEP_MEASURE_INSIDE ? costs : NULL;
    values out;
    const int size = convert(job, costs, sites, count, &out);
    if (size == 1)
        put(&job->distance, 1, block, &out, NULL);
    else if (size == 4)
        put(&job->distance, 4, block, &out, spare_sites);
    else
        put(&job->distance, 8, block, &out, spare_sites);

    if (job->nearest.data && job->naming == XA_SITE_INDEX) {
        for (int32_t i = 0; i < count; i++)
            out.of_32_bits[i] = sites[i] | -(costs[i] > (cost_t)job->measure.limit);
        put(&job->nearest, sizeof(int32_t), block, &out, spare_sites);
    } else if (job->nearest.data) {
        look_up_names(job, block, costs, sites);
    }
}

void FOR_COST(xa_distance_store)(const xa_distance_job* job, const xa_block* block, cost_t* costs,
                                 int32_t* sites)
{
    store(job, block, costs, sites);
}
