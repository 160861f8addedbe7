// Statistics, summed from the bit masks a word at a time.
//
// A band adds straight to the sums of the components that it owns. For the others, its guests, it
// keeps sums of its own, which are merged at the end. So nothing is locked.
#include "label/cpu/stages.h"

// Some pixels in one 64-column word of a strip: its origin, and a bit mask for each row.
typedef struct piece {
    int32_t x, y;
    uint64_t top, bottom;
} piece;

typedef struct sums {
    xa_shape_sums* shape;
    xa_intensity_sums* intensity; // meaningless without values
} sums;

XA_INLINE sums sums_at(xa_shape_sums* shapes, xa_intensity_sums* intensities, int32_t index,
                       const xa_label_job* job)
{
    return (sums){shapes + index, job->values.data ? intensities + index : intensities};
}

XA_INLINE void clear(sums s, const xa_label_job* job)
{
    *s.shape = xa_no_shape();
    if (job->values.data)
        *s.intensity = xa_no_intensity();
}

// Finds a guest's sums in the band's hash table, and adds empty ones if it is new.
XA_INLINE sums guest_sums(xa_guest_sums* guests, int32_t label, const xa_label_job* job)
{
    uint32_t slot = (uint32_t)((uint64_t)label * 0x9e3779b97f4a7c15u >> 32) & guests->slot_mask;
    while (guests->slots[slot] >= 0 && guests->labels[guests->slots[slot]] != label)
        slot = (slot + 1) & guests->slot_mask;
    if (guests->slots[slot] < 0) {
        guests->labels[guests->count] = label;
        clear(sums_at(guests->shapes, guests->intensities, guests->count, job), job);
        guests->slots[slot] = guests->count++;
    }
    return sums_at(guests->shapes, guests->intensities, guests->slots[slot], job);
}

// One past the last of a band's own labels that has a row in the tables.
static int32_t end_of_described(const xa_label_work* work, const xa_label_band* band)
{
    return xa_min(band->first_label - 1 + band->label_count, work->table_rows - 1) + 1;
}

void xa_label_begin_sums(const xa_label_work* work, xa_label_band* band)
{
    for (int32_t label = band->first_label; label < end_of_described(work, band); label++)
        clear(sums_at(work->shapes, work->intensities, label, work->job), work->job);
    const xa_node_range entering = work->strip_nodes[band->first_strip];
    const int32_t earlier = xa_min(band->first_label, work->table_rows) - 1;
    const size_t slots =
        xa_guest_slots(xa_min(earlier, (int32_t)(entering.end - entering.first)) + 1);
    memset(band->guests.slots, -1, sizeof *band->guests.slots * slots);
    band->guests.slot_mask = (uint32_t)(slots - 1);
    guest_sums(&band->guests, 0, work->job); // the background is guest 0
}

// Σx over the set bits x, taking each binary digit of x in turn.
XA_INLINE uint64_t sum_of_places(uint64_t bits)
{
    return xa_count_bits64(bits & 0xaaaaaaaaaaaaaaaau) +
           2 * xa_count_bits64(bits & 0xccccccccccccccccu) +
           4 * xa_count_bits64(bits & 0xf0f0f0f0f0f0f0f0u) +
           8 * xa_count_bits64(bits & 0xff00ff00ff00ff00u) +
           16 * xa_count_bits64(bits & 0xffff0000ffff0000u) + 32 * xa_count_bits64(bits >> 32);
}

// Σx² over the set bits x. Each stretch [a, b) of them adds f(b) − f(a), where
// f(n) = n (n − 1) (2n − 1) / 6.
XA_INLINE uint64_t sum_of_squared_places(uint64_t bits)
{
    int64_t sum = 0;
    for (uint64_t ends = bits & ~(bits >> 1), starts = bits & ~(bits << 1); starts;
         starts &= starts - 1, ends &= ends - 1) {
        const int64_t a = xa_lowest_bit64(starts), b = xa_lowest_bit64(ends) + 1;
        sum += b * (b - 1) * (2 * b - 1) - a * (a - 1) * (2 * a - 1);
    }
    return (uint64_t)sum / 6;
}

XA_INLINE void add_shape(xa_shape_sums* shape, piece p)
{
    const uint64_t columns = p.top | p.bottom;
    const uint64_t lower = xa_count_bits64(p.bottom), area = xa_count_bits64(p.top) + lower;
    shape->left = xa_min(shape->left, p.x + xa_lowest_bit64(columns));
    shape->right = xa_max(shape->right, p.x + xa_highest_bit64(columns));
    shape->top = xa_min(shape->top, p.y + !p.top);
    shape->bottom = xa_max(shape->bottom, p.y + !!p.bottom);
    shape->area += area;
    shape->x += area * (uint64_t)p.x + sum_of_places(p.top) + sum_of_places(p.bottom);
    shape->y += area * (uint64_t)p.y + lower;
}

XA_INLINE void add_squares(xa_shape_sums* shape, uint64_t bits, uint64_t x, uint64_t y)
{
    const uint64_t area = xa_count_bits64(bits), places = sum_of_places(bits);
    shape->xx += (area * x + 2 * places) * x + sum_of_squared_places(bits);
    shape->xy += (area * x + places) * y;
    shape->yy += area * y * y;
}

XA_VECTORISED static void add_extras(const xa_label_job* job, sums s, uint64_t bits, int32_t x,
                                     int32_t y)
{
    if (job->tables.covariances.data)
        add_squares(s.shape, bits, (uint64_t)x, (uint64_t)y);
    for (; job->values.data && bits; bits &= bits - 1)
        xa_add_intensity(s.intensity, &job->values, (xa_voxel){x + xa_lowest_bit64(bits), y, 0, 0});
}

XA_INLINE void add_piece(const xa_label_job* job, sums s, piece p)
{
    add_shape(s.shape, p);
    if (job->tables.covariances.data || job->values.data) {
        add_extras(job, s, p.top, p.x, p.y);
        add_extras(job, s, p.bottom, p.x, p.y + 1);
    }
}

// Adds the `columns` of a word to a label's sums.
XA_INLINE void add_columns(const xa_label_work* work, xa_label_band* band, int32_t label,
                           piece word, uint64_t columns)
{
    const piece p = {word.x, word.y, word.top & columns, word.bottom & columns};
    if (label >= work->table_rows || !(p.top | p.bottom))
        return;
    add_piece(work->job,
              label >= band->first_label
                  ? sums_at(work->shapes, work->intensities, label, work->job)
                  : guest_sums(&band->guests, label, work->job),
              p);
}

// Adds the runs of one word to their labels' sums, taking neighbouring runs of one label together.
// `run` points at the label of the last run to start before the word. Returns the same for the next
// word.
XA_INLINE const uint32_t* add_runs(const xa_label_work* work, xa_label_band* band, piece word,
                                   uint64_t starts, const uint32_t* run)
{
    uint64_t left = UINT64_MAX;
    for (; starts; starts &= starts - 1, run++)
        if (run[1] != run[0]) {
            add_columns(work, band, (int32_t)*run, word, left & xa_below_lowest(starts));
            left = ~xa_below_lowest(starts);
        }
    add_columns(work, band, (int32_t)*run, word, left);
    return run;
}

XA_VECTORISED static void vectorised_sum_strip(const xa_label_work* work, xa_label_band* band,
                                               int32_t strip)
{
    const xa_label_job* job = work->job;
    const int32_t y = strip * work->strip_height;
    const bool has_bottom = work->strip_height == 2 && y + 1 < job->image.height;
    const uint64_t *top = xa_foreground_of(work, y), *starts = xa_starts_of(work, strip);
    const uint32_t* run = band->run_labels;
    const sums background = {band->guests.shapes, band->guests.intensities};
    for (int32_t i = 0; i < work->words; i++) {
        const uint64_t inside = xa_inside_word(job->image.width, i);
        const piece word = {i * XA_WORD_BITS, y, top[i], has_bottom ? top[work->words + i] : 0};
        const piece gaps = {word.x, y, inside & ~word.top, has_bottom ? inside & ~word.bottom : 0};
        if (gaps.top | gaps.bottom)
            add_piece(job, background, gaps);
        if (word.top | word.bottom)
            run = add_runs(work, band, word, starts[i], run);
    }
}

void xa_label_sum_strip(const xa_label_work* work, xa_label_band* band, int32_t strip)
{
    vectorised_sum_strip(work, band, strip);
}

static void describe(const xa_label_work* work, int32_t label)
{
    const xa_label_job* job = work->job;
    xa_describe_shape(&job->tables, 0, label, &work->shapes[label], NULL);
    if (job->values.data)
        xa_describe_intensity(&job->tables, 0, label, &work->intensities[label],
                              work->shapes[label].area, job->values.type);
}

void xa_label_gather_guests(const xa_label_work* work)
{
    clear((sums){work->shapes, work->intensities}, work->job);
    for (int i = 0; i < work->band_count; i++) {
        const xa_guest_sums* guests = &work->bands[i].guests;
        for (int32_t guest = 0; guest < guests->count; guest++) {
            const int32_t label = guests->labels[guest];
            xa_merge_shapes(&work->shapes[label], &guests->shapes[guest]);
            if (work->job->values.data)
                xa_merge_intensities(&work->intensities[label], &guests->intensities[guest]);
        }
    }
    describe(work, 0);
}

void xa_label_describe_band(void* shared, int index)
{
    const xa_label_work* work = shared;
    const xa_label_band* band = &work->bands[index];
    for (int32_t label = band->first_label; label < end_of_described(work, band); label++)
        describe(work, label);
}
