// Measures the regions of a label image: integer sums by label, and the edges in a hash table with
// linear probing. An edge is a pair of labels that touch, with the length of their border.
//
// A function whose comment begins "Over" is a pass over those elements, which may go in any order.
// The passes are listed in the order of use.
#ifndef XA_SUPERPIXELS_MATHS_MEASURE_H
#define XA_SUPERPIXELS_MATHS_MEASURE_H

#include "core/moments.h"
#include "platform/atomics.h"
#include "superpixels/maths/state.h"

enum { XA_SP_MAX_CHANNELS = 4, XA_SP_STRIP = 16 };

typedef struct xa_sp_totals {
    int64_t n, x, y, xx, xy, yy, channels[XA_SP_MAX_CHANNELS];
} xa_sp_totals;

// The job of xa_superpixels_measure: its inputs, its outputs and its scratch.
typedef struct xa_sp_survey {
    xa_image labels, image;
    xa_image areas, colors, centroids, covariances, edges, edge_count;
    xa_image contours, thick_contours, mean_image;
    int32_t regions;

    // Scratch.
    xa_sp_totals* totals; // by label
    int32_t* degrees;     // by label: how many of its neighbours have a higher label
    int32_t* cursors;     // by label: where its `neighbours` start, or once they are listed, end
    int32_t buckets;      // a power of two, more than the rows of `edges`; 0 without them
    uint64_t* pairs;      // by bucket: lower label << 32 | higher label, or XA_SP_NO_PAIR
    int32_t* lengths;     // by bucket: the border's length, in pairs of 4-neighbours
    int32_t* neighbours;  // by edge: the higher labels, grouped by the lower but not yet sorted
    xa_count* found;      // the count of edges, and whether the data has a fault
} xa_sp_survey;

#define XA_SP_NO_PAIR UINT64_MAX

// Over the labels or the buckets, whichever are more: clears the scratch.
XA_INLINE void xa_sp_clear_survey(const xa_sp_survey* s, int32_t i)
{
    const xa_sp_totals zero = {0, 0, 0, 0, 0, 0, {0, 0, 0, 0}};
    if (i == 0)
        s->found->count = s->found->status = 0;
    if (i < s->regions) {
        s->totals[i] = zero;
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

// Adds to `totals` the run of one label that goes down from (x, top), ending before `bottom` at the
// latest. Returns the row after it.
XA_INLINE int32_t xa_sp_total_run(const xa_sp_survey* s, int32_t x, int32_t top, int32_t bottom)
{
    const int32_t label = XA_ROW(const int32_t, s->labels, top)[x];
    if (!xa_sp_is_region(s, label))
        return top + 1;
    int64_t sum_y = 0, sum_yy = 0, channels[XA_SP_MAX_CHANNELS] = {0, 0, 0, 0};
    bool fault = false;
    int32_t y = top;
    for (; y < bottom && XA_ROW(const int32_t, s->labels, y)[x] == label; y++) {
        sum_y += y;
        sum_yy += (int64_t)y * y;
        for (int c = 0; c < XA_SP_MAX_CHANNELS; c++)
            if (c < s->image.channels)
                channels[c] += xa_sp_sample(XA_ROW(const char, s->image, y), s->image.type,
                                            x * s->image.channels + c, &fault);
    }
    if (fault)
        xa_atomic_store(&s->found->status, XA_ERROR_DATA);
    xa_sp_totals* totals = &s->totals[label];
    const int64_t n = y - top;
    xa_device_atomic_add64(&totals->n, n);
    xa_device_atomic_add64(&totals->x, n * x);
    xa_device_atomic_add64(&totals->y, sum_y);
    xa_device_atomic_add64(&totals->xx, n * x * x);
    xa_device_atomic_add64(&totals->xy, sum_y * x);
    xa_device_atomic_add64(&totals->yy, sum_yy);
    for (int c = 0; c < XA_SP_MAX_CHANNELS; c++)
        if (c < s->image.channels)
            xa_device_atomic_add64(&totals->channels[c], channels[c]);
    return y;
}

// Over the columns of each strip of XA_SP_STRIP rows: fills `totals`.
XA_INLINE void xa_sp_total_strip(const xa_sp_survey* s, int32_t x, int32_t strip)
{
    const int32_t bottom = xa_min((strip + 1) * XA_SP_STRIP, s->labels.height);
    for (int32_t y = strip * XA_SP_STRIP; y < bottom;)
        y = xa_sp_total_run(s, x, y, bottom);
}

// Over the labels: writes the areas, mean colours, centroids and covariances.
XA_INLINE void xa_sp_write_tables(const xa_sp_survey* s, int32_t label)
{
    const xa_sp_totals* t = &s->totals[label];
    if (s->areas.data)
        *XA_ROW(int32_t, s->areas, label) = (int32_t)t->n;
    const int64_t unit = s->image.type == XA_F32 ? XA_SP_FLOAT_ONE : 1;
    for (int c = 0; c < s->colors.width; c++)
        XA_ROW(double, s->colors, label)[c] = xa_mean((double)t->channels[c], t->n * unit);
    if (s->centroids.data) {
        double* row = XA_ROW(double, s->centroids, label);
        row[0] = xa_mean((double)t->x, t->n);
        row[1] = xa_mean((double)t->y, t->n);
    }
    if (s->covariances.data) {
        double* row = XA_ROW(double, s->covariances, label);
        row[0] = xa_covariance(t->n, t->x, t->x, t->xx);
        row[1] = xa_covariance(t->n, t->x, t->y, t->xy);
        row[2] = xa_covariance(t->n, t->y, t->y, t->yy);
    }
    // From here on the channels hold their rounded means, for the mean image.
    for (int c = 0; c < s->mean_image.channels && t->n; c++)
        s->totals[label].channels[c] = xa_sp_rounded_mean(t->channels[c], t->n);
}

XA_INLINE void xa_sp_paint_mean(const xa_sp_survey* s, int32_t x, int32_t y, int32_t label)
{
    const xa_image* image = &s->mean_image;
    for (int c = 0; c < image->channels; c++) {
        const int32_t mean = xa_sp_is_region(s, label) ? (int32_t)s->totals[label].channels[c] : 0;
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
    if (label >= s->regions)
        xa_atomic_store(&s->found->status, XA_ERROR_DATA);
    if (s->mean_image.data)
        xa_sp_paint_mean(s, x, y, label);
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

// Whether any output needs the totals, and whether any needs xa_sp_trace.
XA_INLINE bool xa_sp_needs_totals(const xa_sp_survey* s)
{
    return s->areas.data || s->colors.data || s->centroids.data || s->covariances.data ||
           s->mean_image.data;
}

XA_INLINE bool xa_sp_needs_trace(const xa_sp_survey* s)
{
    return s->edges.data || s->contours.data || s->thick_contours.data || s->mean_image.data;
}

#endif
