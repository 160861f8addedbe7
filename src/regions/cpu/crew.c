// The sharing of work that crew.h describes.
#include "regions/cpu/crew.h"

enum { TASKS_PER_THREAD = 4, MIN_TASK_PIXELS = 1 << 15 };

typedef struct banding {
    const xa_image* image;
    int bands;
    xa_band_task* task;
    const void* work;
} banding;

typedef struct roster {
    xa_shift shift;
    void (*task)(xa_shift* shift);
} roster;

static int32_t rows_in_item(const xa_image* image)
{
    return image->height * xa_slices(image);
}

// How many tasks `pixels` are worth, if they can be cut into at most `parts`.
static int count_tasks(int64_t pixels, int32_t parts, int most)
{
    return xa_clamp(xa_min(parts, (int32_t)(pixels / MIN_TASK_PIXELS)), 1, most);
}

xa_band xa_band_of(const xa_image* image, int32_t first_item, int32_t items, int bands, int index)
{
    const int32_t rows = rows_in_item(image) * items, first = xa_part_begin(rows, bands, index);
    xa_band band = {xa_voxel_at(image, (uint32_t)first * (uint32_t)image->width),
                    xa_part_begin(rows, bands, index + 1) - first};
    band.first.item += first_item;
    return band;
}

static void run_band(void* shared, int index)
{
    const banding* all = shared;
    all->task(all->work, xa_band_of(all->image, 0, xa_items(all->image), all->bands, index));
}

void xa_run_bands(const xa_engine* engine, const xa_image* image, xa_band_task* task,
                  const void* work)
{
    const int bands = count_tasks(xa_pixels_in_all(image), rows_in_item(image) * xa_items(image),
                                  TASKS_PER_THREAD * xa_thread_count(engine->options));
    xa_run_tasks(engine->options, bands, run_band, &(banding){image, bands, task, work});
}

xa_crew xa_plan_crew(const xa_engine* engine, const xa_image* image)
{
    const int threads = xa_thread_count(engine->options);
    const int teams = count_tasks(xa_pixels_in_all(image), xa_items(image), threads);
    const int bands = count_tasks(xa_pixel_count(image), rows_in_item(image), threads);
    return teams >= bands ? (xa_crew){engine->options, teams, 1}
                          : (xa_crew){engine->options, 1, bands};
}

static void run_team(void* shared, int team)
{
    const roster* all = shared;
    xa_shift shift = all->shift;
    const int32_t items = xa_items(shift.image);
    const int32_t end = xa_part_begin(items, shift.crew->teams, team + 1);
    shift.team = team;
    for (shift.item = xa_part_begin(items, shift.crew->teams, team); shift.item < end; shift.item++)
        all->task(&shift);
}

void xa_run_shifts(const xa_crew* crew, const xa_image* image, void (*task)(xa_shift* shift),
                   void* work)
{
    xa_run_tasks(crew->options, crew->teams, run_team,
                 &(roster){{.work = work, .crew = crew, .image = image}, task});
}
