// A segmentation in progress, as the host sees it: what its methods' schedules share.
#ifndef XA_SUPERPIXELS_RUN_H
#define XA_SUPERPIXELS_RUN_H

#include "superpixels/job.h"

enum { XA_SP_MAX_LEVELS = 16, XA_SP_MAX_LABELS = 1 << 28 };

typedef struct xa_sp_plan {
    xa_sp_grid grid;
    double regions;   // the final count, or what the size suggests
    double area;      // of a typical region, in pixels
    int coarsest;     // the level to start at
    int32_t capacity; // the most labels that can be given out
} xa_sp_plan;

typedef struct xa_sp_run {
    xa_engine* engine;
    const xa_sp_stages* stages;
    const xa_superpixels_options* options;
    xa_sp_plan plan;
    xa_sp_state state;
    // By level. The one above the coarsest is empty.
    int32_t* colours[XA_SP_MAX_LEVELS + 1];
    xa_sp_quad* spectra[XA_SP_MAX_LEVELS + 1];
    bool is_fitted;
    bool may_wait;  // the caller waits for the results anyway
    int32_t starts; // those that the frame may have, as far as the host knows
} xa_sp_run;

static inline int32_t xa_sp_rounded(double value, double low, double high)
{
    return (int32_t)(fmin(fmax(value, low), high) + 0.5);
}

static inline bool xa_sp_is_on_host(const xa_sp_run* r)
{
    return r->engine->backend->memory == XA_MEMORY_HOST;
}

// Runs a stage or a pass, unless it is known not to apply.
#define XA_SP_RUN_STAGE(r, stage, ...)                                                             \
    ((r)->starts & (r)->state.starts ? (r)->stages->stage((r)->engine, __VA_ARGS__) : XA_OK)
#define XA_SP_RUN_PASS(r, function, width, height)                                                 \
    XA_SP_RUN_STAGE(r, pass, &(r)->state, XA_SP_PASS(function, width, height))
#define XA_SP_OVER_CELLS(r, function)                                                              \
    XA_SP_RUN_PASS(r, function, (r)->state.width, (r)->state.height)
#define XA_SP_OVER_LABELS(r, function) XA_SP_RUN_PASS(r, function, (r)->state.capacity, 1)

// Points the state at the planes of `level`.
void xa_sp_enter_level(xa_sp_run* r, int level);

// For a frame with a previous one: sets the tally's start, and numbers the pieces (previous.h).
xa_status xa_sp_choose_start(xa_sp_run* r);

typedef struct xa_sp_method {
    xa_sp_plan (*plan)(const xa_superpixels_job* job);
    xa_status (*run)(xa_sp_run* r); // takes the converted pixels to their regions
    xa_status (*fit)(xa_sp_run* r); // brings the models up to date
} xa_sp_method;

extern const xa_sp_method xa_sp_adaptive, xa_sp_bass;

#endif
