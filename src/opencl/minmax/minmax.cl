// The two stages of minMaxLoc, for work-groups of any size and number; see minmax/maths/extremes.h.
// Each item of a batch has groups of its own, and an item's rows are counted on through its slices.
// The build defines BITS, FRACTION_BITS, IS_SIGNED, CHANNELS, and Bits, an unsigned type that wide.

#define RUN_LENGTH XA_GPU_RUN_LENGTH(BITS / 8, CHANNELS)
#define RUN_VECTORS (RUN_LENGTH * CHANNELS * BITS / 8 / XA_VECTOR_BYTES)

#if BITS == 64
typedef ulong Key;
#else
typedef uint Key;
#endif

#if RUN_LENGTH == 2
typedef ushort MaskVector;
#elif RUN_LENGTH == 4
typedef uint MaskVector;
#elif RUN_LENGTH == 8
typedef uint2 MaskVector;
#else
typedef uint4 MaskVector;
#endif

#define MASK_VECTORS (RUN_LENGTH / sizeof(MaskVector))

// How a view lies in its buffer, in bytes.
typedef struct Layout {
    ulong offset, stride, slice_stride, item_stride;
} Layout;

// One item of a view.
typedef struct View {
    global const uchar* first; // null for no mask
    ulong stride, slice_stride;
    uint height;
} View;

typedef struct Range {
    Key low, high;
} Range;

XA_INLINE xa_format number_format(void)
{
    const xa_format format = {BITS, FRACTION_BITS, IS_SIGNED};
    return format;
}

XA_INLINE View view_of(global const uchar* buffer, Layout layout, uint height, uint item)
{
    const View view = {buffer ? buffer + layout.offset + item * layout.item_stride : buffer,
                       layout.stride, layout.slice_stride, height};
    return view;
}

XA_INLINE global const uchar* row_at(View view, uint row)
{
    if (row < view.height) // spares an image the division
        return view.first + row * view.stride;
    return view.first + row / view.height * view.slice_stride + row % view.height * view.stride;
}

XA_INLINE global const Bits* pixel_at(View image, uint x, uint row)
{
    return (global const Bits*)row_at(image, row) + (size_t)x * CHANNELS;
}

XA_INLINE global const uchar* mask_at(View mask, uint x, uint row)
{
    return mask.first ? row_at(mask, row) + x : mask.first;
}

XA_INLINE void widen(Range* range, Bits bits, bool is_selected)
{
    const Key key = (Key)xa_key(bits, number_format());
    if (is_selected && xa_has_key(bits, number_format())) {
        range->low = min(range->low, key);
        range->high = max(range->high, key);
    }
}

XA_INLINE void widen_by_vectors(Range* ranges, global const Bits* values, global const uchar* mask)
{
    union {
        uint4 vectors[RUN_VECTORS];
        Bits values[RUN_LENGTH * CHANNELS];
    } loaded;
#pragma unroll
    for (int i = 0; i < RUN_VECTORS; i++)
        loaded.vectors[i] = ((global const uint4*)values)[i];
    if (!mask) {
#pragma unroll
        for (int i = 0; i < RUN_LENGTH * CHANNELS; i++)
            widen(&ranges[i % CHANNELS], loaded.values[i], true);
        return;
    }
    union {
        MaskVector vectors[MASK_VECTORS];
        uchar pixels[RUN_LENGTH];
    } selected;
#pragma unroll
    for (uint i = 0; i < MASK_VECTORS; i++)
        selected.vectors[i] = ((global const MaskVector*)mask)[i];
#pragma unroll
    for (int i = 0; i < RUN_LENGTH * CHANNELS; i++)
        widen(&ranges[i % CHANNELS], loaded.values[i], selected.pixels[i / CHANNELS]);
}

// Finds the range of keys in each channel of a run.
XA_INLINE void measure(Range* ranges, View image, View mask, xa_run run)
{
    global const Bits* values = pixel_at(image, run.x, run.y);
    global const uchar* selected = mask_at(mask, run.x, run.y);
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        ranges[c].low = ~(Key)0;
        ranges[c].high = 0;
    }
    if (run.length == RUN_LENGTH && (uintptr_t)values % XA_VECTOR_BYTES == 0 &&
        (!selected || (uintptr_t)selected % sizeof(MaskVector) == 0)) {
        widen_by_vectors(ranges, values, selected);
        return;
    }
    for (uint i = 0; i < run.length; i++) {
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            widen(&ranges[c], values[i * CHANNELS + c], !selected || selected[i]);
    }
}

// Merges the work-items' extremes. All of them call this, and all get the result. The caller must
// pass another barrier before it writes to `slots` again.
XA_INLINE xa_extremes best_of_group(local xa_extremes* slots, xa_extremes own)
{
    const uint slot = get_local_id(0);
    slots[slot] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint count = get_local_size(0); count > 1; count = (count + 1) / 2) {
        const uint partner = slot + (count + 1) / 2;
        if (partner < count)
            slots[slot] = xa_merge_extremes(slots[slot], slots[partner]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return slots[0];
}

// Turns a group's best runs into its best pixels. All work-items call this.
XA_INLINE xa_extremes search_runs(local uint* places, View image, View mask, xa_runs runs,
                                  xa_extremes best, uint channel)
{
    if (get_local_id(0) == 0)
        places[0] = places[1] = XA_NOWHERE;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint count = best.min.place == XA_NOWHERE ? 0 : 2 * RUN_LENGTH;
    for (uint i = get_local_id(0); i < count; i += get_local_size(0)) {
        const bool is_max = i >= RUN_LENGTH;
        const xa_candidate winner = is_max ? best.max : best.min;
        const xa_run run = xa_run_at(runs, winner.place);
        const uint x = run.x + min(i % RUN_LENGTH, run.length - 1);
        const Bits bits = pixel_at(image, x, run.y)[channel];
        if ((!mask.first || *mask_at(mask, x, run.y)) &&
            xa_key(bits, number_format()) == xa_rank(winner.rank, is_max))
            atomic_min(&places[is_max],
                       xa_place_of_pixel(run.y * runs.width + x, bits, number_format()));
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    best.min.place = places[0];
    best.max.place = places[1];
    return best;
}

// The one pass over the image. `shares` groups serve each item, and leave their best pixels in
// `partials`, by item and then by channel.
kernel void scan_runs(global const uchar* image_buffer, Layout image_layout,
                      global const uchar* mask_buffer, Layout mask_layout, uint height,
                      xa_runs runs, uint shares, global xa_extremes* partials,
                      local xa_extremes* slots)
{
    local uint places[2];
    const uint item = (uint)get_group_id(0) / shares, share = (uint)get_group_id(0) % shares;
    const uint group_size = get_local_size(0);
    const View image = view_of(image_buffer, image_layout, height, item);
    const View mask = view_of(mask_buffer, mask_layout, height, item);
    xa_extremes best[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        best[c] = xa_no_extremes();

    for (uint index = share * group_size + get_local_id(0); index < runs.count;
         index += shares * group_size) {
        Range keys[CHANNELS];
        measure(keys, image, mask, xa_run_at(runs, index));
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            best[c] = xa_admit_range(best[c], keys[c].low, keys[c].high, index);
    }
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        const xa_extremes best_runs = best_of_group(slots, best[c]);
        const xa_extremes best_pixels = search_runs(places, image, mask, runs, best_runs, c);
        if (get_local_id(0) == 0)
            partials[(item * CHANNELS + c) * shares + share] = best_pixels;
    }
}

// Writes results that stay on the device: one group for each channel searched of each item.
kernel void merge_partials(global const xa_extremes* partials, uint shares, uint first_channel,
                           uint channel_count, xa_item_size size, global uchar* results,
                           ulong results_offset, local xa_extremes* slots)
{
    const uint item = (uint)get_group_id(0) / channel_count;
    const uint channel = first_channel + (uint)get_group_id(0) % channel_count;
    xa_extremes best = xa_no_extremes();
    for (uint i = get_local_id(0); i < shares; i += get_local_size(0))
        best = xa_merge_extremes(best, partials[(item * CHANNELS + channel) * shares + i]);
    best = best_of_group(slots, best);
    if (get_local_id(0) == 0) {
        global xa_minmax_record* records = (global xa_minmax_record*)(results + results_offset);
        records[get_group_id(0)] = xa_record_extremes(best, number_format(), size);
    }
}
