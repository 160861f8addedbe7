// Measuring on the CPU, run by run. Each band has sums of its own for all the regions, so nothing
// is locked, and they are merged as the table is written.
#include "regions/cpu/crew.h"
#include "regions/cpu/id_table.h"
#include "regions/cpu/outline.h"
#include "regions/cpu/steps.h"
#include "regions/maths/table.h"

// The bands' sums together may take this much. With very many regions, there are fewer bands.
enum { SUM_BYTES_PER_PIXEL = 8 };

typedef struct band_scratch {
    xa_region_sums sums;
    xa_outline_rows outline;
    xa_point *hull, *second_hull;
    int32_t room; // of each
} band_scratch;

typedef struct team_scratch {
    xa_id_table rows; // of the table, from 1
    band_scratch* bands;
} team_scratch;

typedef struct measuring {
    const xa_measure_job* job;
    team_scratch* teams;
} measuring;

XA_INLINE void add_integers(xa_intensity_sums* sums, uint64_t* squares, xa_image samples,
                            xa_type type)
{
    int64_t least = INT64_MAX, greatest = INT64_MIN, total = 0;
    uint64_t digits[XA_INTEGER_SQUARE_DIGITS] = {0};
    samples.type = type;
    for (xa_voxel at = {0}; at.y < samples.height; at.y++) {
        const int64_t value = xa_integer_at(&samples, at);
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
        total += value;
        xa_add_integer_square(digits, value);
    }
    xa_widen_intensity(sums, least, greatest);
    sums->digits[XA_UNITS_DIGIT] += total;
    for (int i = 0; squares && i < XA_INTEGER_SQUARE_DIGITS; i++)
        squares[i] += digits[i];
}

XA_INLINE void add_floats(xa_intensity_sums* sums, uint64_t* squares, xa_image samples)
{
    for (int32_t i = 0; i < samples.height; i++) {
        const uint32_t bits = *XA_ROW(uint32_t, samples, i);
        xa_add_float(sums, bits);
        if (squares)
            xa_add_float_square(squares, bits);
    }
}

// `samples` has one channel of a run, as a column.
XA_INLINE void add_samples(xa_intensity_sums* sums, uint64_t* squares, xa_image samples)
{
    if (samples.type == XA_U8)
        add_integers(sums, squares, samples, XA_U8);
    else if (samples.type == XA_U16)
        add_integers(sums, squares, samples, XA_U16);
    else if (samples.type == XA_F32)
        add_floats(sums, squares, samples);
    else
        add_integers(sums, squares, samples, samples.type);
}

XA_INLINE void add_values(const xa_region_sums* sums, int64_t region, const xa_image* values,
                          xa_voxel at, int32_t length)
{
    const ptrdiff_t size = xa_id_size(values->type), step = size * values->channels;
    char* first = xa_row_of(values, at) + at.x * step;
    for (int64_t c = 0, index = region * values->channels; c < values->channels; c++, index++)
        add_samples(
            &sums->intensities[index],
            sums->squares ? &sums->squares[index * xa_square_digits(values->type)] : NULL,
            (xa_image){
                .data = first + c * size, .stride = step, .height = length, .type = values->type});
}

XA_INLINE void add_run(const xa_measure_job* job, band_scratch* own, int32_t region, xa_voxel at,
                       const xa_run* run)
{
    at.x = run->first;
    xa_add_positions(&own->sums, region, at, run->end - run->first);
    if (own->sums.outlines && own->sums.depths)
        xa_add_run_to_outline(&own->sums.outlines[region], &own->outline, run, true);
    else if (own->sums.outlines)
        xa_add_run_to_outline(&own->sums.outlines[region], &own->outline, run, false);
    if (own->sums.intensities)
        add_values(&own->sums, region, &job->values, at, run->end - run->first);
}

static XA_VECTORISED(void, sum_band, (void* shared, int index), (shared, index))
{
    const xa_shift* shift = shared;
    const measuring* all = shift->work;
    const xa_measure_job* job = all->job;
    const xa_id_table rows = all->teams[shift->team].rows;
    band_scratch own = all->teams[shift->team].bands[index];
    for (int32_t region = xa_regions_listed(job, shift->item); region-- > 0;)
        xa_clear_region(job, &own.sums, region);

    xa_band band = xa_shift_band(shift, index);
    XA_FOR_EACH_ROW (at, &job->labels, band) {
        if (own.sums.outlines)
            xa_trace_outlines(&own.outline, &job->labels, at, at.y == band.first.y);
        for (xa_run run = xa_runs_of(&job->labels, at); xa_next_run(&run);) {
            const uint64_t row = run.id ? xa_find_slot(rows, run.id)->value : 0;
            if (row)
                add_run(job, &own, (int32_t)row - 1, at, &run);
        }
    }
}

static void describe_share(void* shared, int index)
{
    const xa_shift* shift = shared;
    const measuring* all = shift->work;
    const xa_measure_job* job = all->job;
    const band_scratch *bands = all->teams[shift->team].bands, *own = &bands[index];
    const int count = shift->crew->bands;
    const int32_t regions = xa_regions_listed(job, shift->item);
    const int32_t end = xa_part_begin(regions, count, index + 1);
    for (int32_t region = xa_part_begin(regions, count, index); region < end; region++) {
        for (int i = 1; i < count; i++)
            if (bands[i].sums.shapes[region].area)
                xa_merge_region(job, &bands[0].sums, &bands[i].sums, region);
        xa_hull_measures measures = {0};
        if (job->traits & XA_NEEDS_HULL) {
            xa_hull hull = xa_empty_hull(own->hull, own->room);
            for (int i = 0; i < count; i++)
                xa_add_spans_to_hull(&hull, &bands[i].sums, region);
            measures =
                xa_measure_hull(&hull, xa_empty_hull(own->second_hull, own->room), job->spacing);
        }
        xa_describe_region(job, &bands[0].sums, region, measures,
                           xa_list_place(shift->item, region));
    }
}

static void measure_item(xa_shift* shift)
{
    const measuring* all = shift->work;
    const xa_id_table rows = all->teams[shift->team].rows;
    xa_clear_id_table(rows);
    for (int32_t row = xa_regions_listed(all->job, shift->item); row > 0; row--)
        xa_set_value_of_id(rows, xa_id_at(&all->job->ids, xa_list_place(shift->item, row - 1)),
                           (uint64_t)row);
    xa_run_shift_bands(shift, sum_band);
    xa_run_shift_bands(shift, describe_share);
}

static band_scratch take_band(xa_arena* arena, const xa_measure_job* job, int32_t regions,
                              int bands)
{
    const xa_image* labels = &job->labels;
    const int64_t rows = xa_divide_up(labels->height * xa_slices(labels), bands);
    band_scratch band;
    band.room = job->traits & XA_NEEDS_HULL ? xa_hull_room(labels->width, labels->height) : 0;
    band.sums = xa_take_sums_and_spans(arena, job, regions, rows * labels->width);
    band.outline = xa_take_outline_rows(arena, job);
    band.hull = XA_TAKE(arena, xa_point, band.room);
    band.second_hull = XA_TAKE(arena, xa_point, band.room);
    return band;
}

static team_scratch* lay_out(xa_arena* arena, const xa_measure_job* job, xa_crew crew,
                             int32_t regions)
{
    team_scratch* teams = XA_TAKE(arena, team_scratch, crew.teams);
    for (int i = 0; i < crew.teams; i++) {
        team_scratch team = {.rows = xa_take_id_table(arena, xa_slots_for(regions))};
        team.bands = XA_TAKE(arena, band_scratch, crew.bands);
        for (int j = 0; j < crew.bands; j++) {
            const band_scratch band = take_band(arena, job, regions, crew.bands);
            if (team.bands)
                team.bands[j] = band;
        }
        if (teams)
            teams[i] = team;
    }
    return teams;
}

xa_status xa_cpu_measure(xa_engine* engine, const xa_measure_job* job)
{
    int32_t regions = 1;
    for (int32_t item = 0; item < xa_items(&job->labels); item++)
        regions = xa_max(regions, xa_regions_listed(job, item));
    xa_arena arena = {0};
    xa_take_sums_and_spans(&arena, job, regions, 0);
    xa_crew crew = xa_plan_crew(engine, &job->labels);
    const size_t affordable =
        SUM_BYTES_PER_PIXEL * (size_t)xa_pixel_count(&job->labels) / arena.used;
    crew.bands = xa_clamp((int32_t)affordable, 1, crew.bands);

    arena = (xa_arena){0};
    lay_out(&arena, job, crew, regions);
    XA_TRY(xa_reserve_scratch(engine, &arena));
    xa_run_shifts(&crew, &job->labels, measure_item,
                  &(measuring){job, lay_out(&arena, job, crew, regions)});
    return XA_OK;
}
