// Measures the regions of a label image. Their sums come from the measuring of regions/job.h, and
// their edges from a hash table with linear probing. An edge is a pair of labels that touch, with
// the length of their border.
//
// A function whose comment begins "Over" is a pass over those elements, which may go in any order.
// The passes are listed in the order of use.
#ifndef XA_SUPERPIXELS_MATHS_MEASURE_H
#define XA_SUPERPIXELS_MATHS_MEASURE_H

#include "core/moments.h"
#include "platform/atomics.h"
#include "superpixels/maths/state.h"

// The columns of a survey's `table`. The sums have one for each channel.
enum { XA_SP_AREA, XA_SP_CENTROID, XA_SP_COVARIANCES = 3, XA_SP_CHANNEL_SUMS = 6 };
enum { XA_SP_MAX_CHANNELS = 4 };

// The job of xa_superpixels_measure: its inputs, its outputs and its scratch.
typedef struct xa_sp_survey {
    xa_image labels, image;
    xa_image areas, colors, centroids, covariances, edges, edge_count;
    xa_image contours, thick_contours, mean_image;
    int32_t regions;

    // Scratch.
    // What measuring takes and gives, where 0 is no region and so an id is 1 + a label. Only floats
    // need `samples`, which has them in fixed point.
    xa_image numbers, samples, ids, id_count, table;
    int32_t* means;      // by label and channel, rounded for the mean image
    int32_t* degrees;    // by label: how many of its neighbours have a higher label
    int32_t* cursors;    // by label: where its `neighbours` start, or once they are listed, end
    int32_t buckets;     // a power of two, more than the rows of `edges`; 0 without them
    uint64_t* pairs;     // by bucket: lower label << 32 | higher label, or XA_SP_NO_PAIR
    int32_t* lengths;    // by bucket: the border's length, in pairs of 4-neighbours
    int32_t* neighbours; // by edge: the higher labels, grouped by the lower but not yet sorted
    xa_count* found;     // the count of edges, and whether the data has a fault
} xa_sp_survey;

#define XA_SP_NO_PAIR UINT64_MAX

// Copies as many of a region's cells as a row of `to` has.
XA_INLINE void xa_sp_copy_cells(const xa_image* to, int32_t label, const double* cells,
                                int64_t area)
{
    for (int i = 0; i < to->width; i++)
        XA_ROW(double, *to, label)[i] = area ? cells[i] : xa_nan();
}

// Writes a label's area, mean colour, centroid and covariances, from its row of `table`.
XA_INLINE void xa_sp_write_region(const xa_sp_survey* s, int32_t label, const double* row)
{
    const double* sums = row + XA_SP_CHANNEL_SUMS;
    const int64_t area = (int64_t)row[XA_SP_AREA];
    if (s->areas.data)
        *XA_ROW(int32_t, s->areas, label) = (int32_t)area;
    xa_sp_copy_cells(&s->centroids, label, row + XA_SP_CENTROID, area);
    xa_sp_copy_cells(&s->covariances, label, row + XA_SP_COVARIANCES, area);
    const int64_t unit = s->image.type == XA_F32 ? XA_SP_FLOAT_ONE : 1;
    for (int c = 0; c < s->colors.width; c++)
        XA_ROW(double, s->colors, label)[c] = xa_mean(sums[c], area * unit);
    for (int c = 0; c < s->mean_image.channels && area; c++)
        s->means[(int64_t)label * s->mean_image.channels + c] =
            xa_sp_rounded_mean((int64_t)sums[c], area);
}

// Over the labels or the buckets, whichever are more: prepares the scratch.
XA_INLINE void xa_sp_clear_survey(const xa_sp_survey* s, int32_t i)
{
    if (i == 0) {
        s->found->count = s->found->status = 0;
        XA_ROW(xa_count, s->id_count, 0)->count = s->ids.height;
    }
    if (i < s->ids.height)
        *XA_ROW(int32_t, s->ids, i) = i + 1;
    if (i < s->regions) {
        const double without_pixels[XA_SP_CHANNEL_SUMS + XA_SP_MAX_CHANNELS] = {0};
        xa_sp_write_region(s, i, without_pixels);
        s->degrees[i] = 0;
    }
    if (i < s->buckets) {
        s->pairs[i] = XA_SP_NO_PAIR;
        s->lengths[i] = 0;
    }
}

// Whether `label` names a region. A negative one is ignored; `regions` or more is a fault.
XA_INLINE bool xa_sp_is_region(const xa_sp_survey* s, int32_t label)
{
    if (label >= s->regions)
        xa_atomic_store(&s->found->status, XA_ERROR_DATA);
    return label >= 0 && label < s->regions;
}

// Over the pixels: fills `numbers` and `samples`.
XA_INLINE void xa_sp_number_pixel(const xa_sp_survey* s, int32_t x, int32_t y)
{
    const int32_t label = XA_ROW(const int32_t, s->labels, y)[x], channels = s->samples.channels;
    const bool is_region = xa_sp_is_region(s, label);
    XA_ROW(int32_t, s->numbers, y)[x] = is_region ? label + 1 : 0;
    bool fault = false;
    for (int32_t i = x * channels; i < (x + 1) * channels; i++) {
        int32_t* samples = XA_ROW(int32_t, s->samples, y);
        samples[i] = xa_sp_sample(XA_ROW(const char, s->image, y), XA_F32, i, &fault);
    }
    if (fault && is_region)
        xa_atomic_store(&s->found->status, XA_ERROR_DATA);
}

// Over the rows of `ids`, once `table` is filled.
XA_INLINE void xa_sp_write_tables(const xa_sp_survey* s, int32_t row)
{
    if (row < XA_ROW(xa_count, s->id_count, 0)->count)
        xa_sp_write_region(s, *XA_ROW(int32_t, s->ids, row) - 1, XA_ROW(double, s->table, row));
}

XA_INLINE void xa_sp_paint_mean(const xa_sp_survey* s, int32_t x, int32_t y, int32_t label)
{
    const xa_image* image = &s->mean_image;
    for (int c = 0; c < image->channels; c++) {
        const int32_t mean = label >= 0 ? s->means[(int64_t)label * image->channels + c] : 0;
        const int32_t i = x * image->channels + c;
        if (image->type == XA_U8)
            XA_ROW(uint8_t, *image, y)[i] = (uint8_t)mean;
        else if (image->type == XA_U16)
            XA_ROW(uint16_t, *image, y)[i] = (uint16_t)mean;
        else
            XA_ROW(float, *image, y)[i] = (float)mean / XA_SP_FLOAT_ONE;
    }
}

// Adds 1 to the border between labels a and b, entering their edge if it is new. Once there are
// more edges than `edges` has rows the call has failed, and new ones are dropped so that the hash
// table does not fill up.
XA_INLINE void xa_sp_count_border(const xa_sp_survey* s, int32_t a, int32_t b)
{
    if (a == b || !xa_sp_is_region(s, a) || !xa_sp_is_region(s, b))
        return;
    const uint64_t pair = (uint64_t)xa_min(a, b) << 32 | (uint64_t)xa_max(a, b);
    const int32_t hash = (int32_t)(pair * UINT64_C(0x9e3779b97f4a7c15) >> 34);
    for (int32_t probe = 0; probe < s->buckets; probe++) {
        const int32_t bucket = (hash + probe) & (s->buckets - 1);
        uint64_t held = xa_atomic_peek64(&s->pairs[bucket]);
        if (held != pair && xa_atomic_load(&s->found->count) > s->edges.height)
            return;
        if (held == XA_SP_NO_PAIR)
            held = xa_atomic_replace64(&s->pairs[bucket], XA_SP_NO_PAIR, pair);
        if (held == XA_SP_NO_PAIR) {
            xa_atomic_add32(&s->found->count, 1);
            xa_atomic_add32(&s->degrees[xa_min(a, b)], 1);
        }
        if (held == XA_SP_NO_PAIR || held == pair) {
            xa_atomic_add32(&s->lengths[bucket], 1);
            return;
        }
    }
}

// Over the pixels: draws the images and counts the borders.
XA_INLINE void xa_sp_trace(const xa_sp_survey* s, int32_t x, int32_t y)
{
    const int32_t* row = XA_ROW(const int32_t, s->labels, y);
    const int32_t label = row[x], right = row[xa_min(x + 1, s->labels.width - 1)];
    const int32_t below = XA_ROW(const int32_t, s->labels, xa_min(y + 1, s->labels.height - 1))[x];
    const bool is_thin = right != label || below != label;
    if (s->contours.data)
        XA_ROW(uint8_t, s->contours, y)[x] = is_thin ? 255 : 0;
    if (s->thick_contours.data) {
        const int32_t above = XA_ROW(const int32_t, s->labels, xa_max(y - 1, 0))[x];
        const bool is_thick = is_thin || row[xa_max(x - 1, 0)] != label || above != label;
        XA_ROW(uint8_t, s->thick_contours, y)[x] = is_thick ? 255 : 0;
    }
    const bool is_region = xa_sp_is_region(s, label);
    if (s->mean_image.data)
        xa_sp_paint_mean(s, x, y, is_region ? label : -1);
    if (s->buckets && is_thin) {
        xa_sp_count_border(s, label, right);
        xa_sp_count_border(s, label, below);
    }
}

XA_INLINE bool xa_sp_holds_edge(const xa_sp_survey* s, int32_t bucket)
{
    return s->pairs[bucket] != XA_SP_NO_PAIR && s->found->count <= s->edges.height;
}

// Over the buckets: groups the edges by their lower label in `neighbours`. `cursors` must hold the
// exclusive prefix sum of `degrees`.
XA_INLINE void xa_sp_list_edge(const xa_sp_survey* s, int32_t bucket)
{
    const uint64_t pair = s->pairs[bucket];
    if (xa_sp_holds_edge(s, bucket))
        s->neighbours[xa_atomic_add32(&s->cursors[pair >> 32], 1)] = (int32_t)(uint32_t)pair;
}

// Over the buckets: writes `edges`, sorted by lower and then higher label. A region has few
// neighbours, so an edge finds its row by counting the smaller ones in its group.
XA_INLINE void xa_sp_write_edge(const xa_sp_survey* s, int32_t bucket)
{
    if (!xa_sp_holds_edge(s, bucket))
        return;
    const int32_t a = (int32_t)(s->pairs[bucket] >> 32), b = (int32_t)(uint32_t)s->pairs[bucket];
    int32_t index = s->cursors[a] - s->degrees[a];
    for (int32_t i = index; i < s->cursors[a]; i++)
        index += s->neighbours[i] < b;
    int32_t* row = XA_ROW(int32_t, s->edges, index);
    row[0] = a;
    row[1] = b;
    row[2] = s->lengths[bucket];
}

XA_INLINE void xa_sp_report_survey(const xa_sp_survey* s)
{
    const int32_t rows = s->edges.height, edges = s->found->count;
    xa_sp_report(&s->edge_count, xa_min(edges, rows), s->found->status != XA_OK || edges > rows);
}

// Whether any output needs the table, and whether any needs xa_sp_trace.
XA_INLINE bool xa_sp_needs_table(const xa_sp_survey* s)
{
    return s->areas.data || s->colors.data || s->centroids.data || s->covariances.data ||
           s->mean_image.data;
}

XA_INLINE bool xa_sp_needs_trace(const xa_sp_survey* s)
{
    return s->edges.data || s->contours.data || s->thick_contours.data || s->mean_image.data;
}

#endif
