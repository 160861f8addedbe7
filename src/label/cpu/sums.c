// Statistics, summed from the bit masks a word at a time.
//
// A band adds straight to the sums of the components that it owns. For the others, its guests, it
// keeps sums of its own, which are merged at the end. So nothing is locked.
#include "label/cpu/stages.h"

enum {
    PIXELS_PER_GUEST = 64, // beyond a guest for each row of the tables, the room that guests get
    GUEST_GROUP = 8,       // this many fill whole cache lines, so that no two bands share one
    SLOTS_PER_GUEST = 4,   // at most
};

// Some pixels in one 64-column word of a strip: its origin, and a bit mask for each row.
typedef struct piece {
    int32_t x, y, z;
    uint64_t top, bottom;
} piece;

// The same arrays from an element on.
XA_INLINE xa_label_sums sums_at(const xa_label_sums* all, int32_t index)
{
    return (xa_label_sums){all->shapes + index, all->depths ? all->depths + index : NULL,
                           all->intensities ? all->intensities + index : NULL};
}

XA_INLINE void clear(const xa_label_sums* sums, int32_t index)
{
    sums->shapes[index] = xa_no_shape();
    if (sums->depths)
        sums->depths[index] = xa_no_depth();
    if (sums->intensities)
        sums->intensities[index] = xa_no_intensity();
}

static xa_label_sums take_sums(xa_arena* arena, const xa_label_work* work, int32_t count)
{
    xa_label_sums sums = {.shapes = XA_TAKE(arena, xa_shape_sums, count)};
    if (work->depth > 1)
        sums.depths = XA_TAKE(arena, xa_depth_sums, count);
    if (work->job->values.data)
        sums.intensities = XA_TAKE(arena, xa_intensity_sums, count);
    return sums;
}

// A component of an earlier band has a run in one of this many strips at the start of a band.
static int32_t entering_strips(const xa_label_work* work)
{
    return work->depth > 1 ? work->slice_strips + 1 : 1;
}

// The room for the background, and for the fewer of some components and some runs.
static int64_t room_for(int64_t components, int64_t runs)
{
    return (int64_t)xa_align_up(1 + (size_t)(components < runs ? components : runs), GUEST_GROUP);
}

void xa_label_lay_out_sums(xa_arena* arena, xa_label_work* work)
{
    const int32_t rows = work->job->tables.rows;
    if (!rows)
        return;
    const int64_t each = room_for(rows - 1, (int64_t)entering_strips(work) * work->max_runs);
    const int64_t worst = GUEST_GROUP + each * (work->block_count - 1);
    const int64_t allowed = GUEST_GROUP * work->block_count + rows / 2 +
                            xa_pixel_count(&work->job->image) / PIXELS_PER_GUEST;
    const int32_t room = (int32_t)(worst < allowed ? worst : allowed);
    work->sums = take_sums(arena, work, rows);
    work->spare.count = room;
    work->spare.slots = XA_TAKE(arena, int32_t, (size_t)SLOTS_PER_GUEST * room);
    work->spare.labels = XA_TAKE(arena, int32_t, room);
    work->spare.sums = take_sums(arena, work, room);
}

// Gives each band room for as many guests as it can have. Returns false if there is too little.
static bool share_out_room(const xa_label_work* work)
{
    int32_t used = 0;
    for (int i = 0; i < work->band_count; i++) {
        xa_label_band* band = &work->bands[i];
        const int32_t earlier = xa_min(band->first_label, work->table_rows) - 1;
        const int32_t strips = xa_min(entering_strips(work), band->end_strip - band->first_strip);
        int64_t runs = 0;
        for (int32_t strip = 0; strip < strips && runs < earlier; strip++) {
            const xa_node_range nodes = xa_nodes_of(work, band->first_strip + strip);
            runs += nodes.end - nodes.first;
        }
        const int64_t room = room_for(earlier, runs);
        if (room > work->spare.count - used)
            return false;
        // The hash table's size is a power of two that leaves it at most half full.
        band->guests = (xa_guest_sums){
            .slots = work->spare.slots + (ptrdiff_t)SLOTS_PER_GUEST * used,
            .slot_mask = (uint32_t)(((size_t)SLOTS_PER_GUEST << xa_highest_bit(room - 1)) - 1),
            .labels = work->spare.labels + used,
            .sums = sums_at(&work->spare.sums, used)};
        used += (int32_t)room;
    }
    return true;
}

// A thin band of a volume can have a guest for nearly every run. Rather than keep scratch for that,
// bands are merged in pairs until their guests fit.
void xa_label_house_guests(xa_label_work* work)
{
    while (!share_out_room(work)) {
        xa_label_band* bands = work->bands;
        for (int i = 0; i < work->band_count; i++) {
            if (i % 2 == 0) {
                bands[i / 2] = bands[i];
            } else {
                bands[i / 2].end_strip = bands[i].end_strip;
                bands[i / 2].label_count += bands[i].label_count;
            }
        }
        work->band_count = xa_divide_up(work->band_count, 2);
    }
}

// Finds a guest's index in the band's hash table, and adds empty sums if it is new.
XA_INLINE int32_t guest_index(xa_guest_sums* guests, int32_t label)
{
    uint32_t slot = (uint32_t)((uint64_t)label * 0x9e3779b97f4a7c15u >> 32) & guests->slot_mask;
    while (guests->slots[slot] >= 0 && guests->labels[guests->slots[slot]] != label)
        slot = (slot + 1) & guests->slot_mask;
    if (guests->slots[slot] < 0) {
        guests->labels[guests->count] = label;
        clear(&guests->sums, guests->count);
        guests->slots[slot] = guests->count++;
    }
    return guests->slots[slot];
}

// One past the last of a band's own labels that has a row in the tables.
static int32_t end_of_described(const xa_label_work* work, const xa_label_band* band)
{
    return xa_min(band->first_label - 1 + band->label_count, work->table_rows - 1) + 1;
}

void xa_label_begin_sums(const xa_label_work* work, xa_label_band* band)
{
    for (int32_t label = band->first_label; label < end_of_described(work, band); label++)
        clear(&work->sums, label);
    memset(band->guests.slots, -1, sizeof(int32_t) * ((size_t)band->guests.slot_mask + 1));
    guest_index(&band->guests, 0); // the background is guest 0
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

XA_INLINE void add_squares(xa_shape_sums* shape, uint64_t bits, uint64_t x, uint64_t y)
{
    const uint64_t area = xa_count_bits64(bits), places = sum_of_places(bits);
    shape->xx += (area * x + 2 * places) * x + sum_of_squared_places(bits);
    shape->xy += (area * x + places) * y;
    shape->yy += area * y * y;
}

XA_INLINE void add_intensities(const xa_label_work* work, xa_intensity_sums* restrict sums,
                               uint64_t bits, xa_voxel origin)
{
    if (!bits)
        return;
    // A view of the word's pixels as a column, since they may be spaced like one.
    const xa_image word = {.data = xa_grid_at(&work->values, origin),
                           .stride = work->values.step,
                           .type = work->job->values.type};
    for (; bits; bits &= bits - 1)
        xa_add_intensity(sums, &word, (xa_voxel){.y = xa_lowest_bit64(bits)});
}

XA_INLINE void add_piece(const xa_label_work* work, const xa_label_sums* sums, int32_t index,
                         piece p)
{
    const uint64_t columns = p.top | p.bottom;
    const uint64_t lower = xa_count_bits64(p.bottom), area = xa_count_bits64(p.top) + lower;
    const uint64_t places =
        sum_of_places(p.top) + (work->strip_height == 2 ? sum_of_places(p.bottom) : 0);
    const xa_shape_sums more = {.left = p.x + xa_lowest_bit64(columns),
                                .top = p.y + !p.top,
                                .right = p.x + xa_highest_bit64(columns),
                                .bottom = p.y + !!p.bottom,
                                .area = area,
                                .x = area * (uint64_t)p.x + places,
                                .y = area * (uint64_t)p.y + lower};
    xa_merge_shapes(&sums->shapes[index], &more);
    if (sums->depths) {
        const xa_depth_sums depth = xa_depth_in_slice(&more, p.z);
        xa_merge_depths(&sums->depths[index], &depth);
    }
    if (work->job->tables.covariances.data) {
        add_squares(&sums->shapes[index], p.top, (uint64_t)p.x, (uint64_t)p.y);
        add_squares(&sums->shapes[index], p.bottom, (uint64_t)p.x, (uint64_t)p.y + 1);
    }
    if (sums->intensities) {
        add_intensities(work, &sums->intensities[index], p.top, (xa_voxel){p.x, p.y, p.z, 0});
        add_intensities(work, &sums->intensities[index], p.bottom,
                        (xa_voxel){p.x, p.y + 1, p.z, 0});
    }
}

// Adds the `columns` of a word to a label's sums.
XA_INLINE void add_columns(const xa_label_work* work, xa_label_band* band, int32_t label,
                           piece word, uint64_t columns)
{
    const piece p = {word.x, word.y, word.z, word.top & columns, word.bottom & columns};
    if (label >= work->table_rows || !(p.top | p.bottom))
        return;
    if (label >= band->first_label)
        add_piece(work, &work->sums, label, p);
    else
        add_piece(work, &band->guests.sums, guest_index(&band->guests, label), p);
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

static XA_VECTORISED(void, sum_part,
                     (const xa_label_work* work, xa_label_band* band, const xa_strip_part* part),
                     (work, band, part))
{
    const xa_voxel at = part->origin;
    const uint64_t *top = part->top, *bottom = part->bottom;
    const uint32_t* run = part->run_labels;
    for (int32_t i = 0; i < part->words; i++) {
        const uint64_t inside = xa_inside_word(work->width - at.x, i);
        const piece word = {at.x + i * XA_WORD_BITS, at.y, at.z, top[i], bottom ? bottom[i] : 0};
        const piece gaps = {word.x, at.y, at.z, inside & ~word.top,
                            bottom ? inside & ~word.bottom : 0};
        if (gaps.top | gaps.bottom)
            add_piece(work, &band->guests.sums, 0, gaps);
        if (word.top | word.bottom)
            run = add_runs(work, band, word, part->starts[i], run);
    }
}

// By value, so that the caller's loop need not keep its part in memory.
void xa_label_sum_part(const xa_label_work* work, xa_label_band* band, xa_strip_part part)
{
    sum_part(work, band, &part);
}

// Puts the dropped axes back into the sums of one slice.
static void restore_axes(const xa_image* image, xa_shape_sums* s, xa_depth_sums* depth)
{
    if (image->width == 1) { // (x, y, 0) becomes (0, x, y)
        *depth = (xa_depth_sums){s->top, s->bottom, .z = s->y, .yz = s->xy, .zz = s->yy};
        *s = (xa_shape_sums){0, s->left, 0, s->right, s->area, .y = s->x, .yy = s->xx};
    }
    if (image->height == 1) { // (x, y, 0) becomes (x, 0, y)
        *depth = (xa_depth_sums){s->top, s->bottom, .z = s->y, .xz = s->xy, .zz = s->yy};
        *s = (xa_shape_sums){s->left, 0, s->right, 0, s->area, .x = s->x, .xx = s->xx};
    }
}

static void describe(const xa_label_work* work, int32_t label)
{
    const xa_label_job* job = work->job;
    const xa_label_sums sums = sums_at(&work->sums, label);
    xa_depth_sums restored;
    const bool drops_axes = job->image.width == 1 || job->image.height == 1;
    if (drops_axes)
        restore_axes(&job->image, sums.shapes, &restored);
    xa_describe_shape(&job->tables, work->item, label, sums.shapes,
                      drops_axes ? &restored : sums.depths);
    if (sums.intensities)
        xa_describe_intensity(&job->tables, work->item, label, sums.intensities, sums.shapes->area,
                              job->values.type);
}

void xa_label_gather_guests(const xa_label_work* work)
{
    clear(&work->sums, 0);
    for (int i = 0; i < work->band_count; i++) {
        const xa_guest_sums* guests = &work->bands[i].guests;
        for (int32_t guest = 0; guest < guests->count; guest++) {
            const xa_label_sums sums = sums_at(&work->sums, guests->labels[guest]);
            xa_merge_shapes(sums.shapes, &guests->sums.shapes[guest]);
            if (sums.depths)
                xa_merge_depths(sums.depths, &guests->sums.depths[guest]);
            if (sums.intensities)
                xa_merge_intensities(sums.intensities, &guests->sums.intensities[guest]);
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
