// The jobs of the superpixel functions, and the stages that each back end supplies for them.
// maths/model.h defines the model and its terms, and schedule.c the order of the stages.
#ifndef XA_SUPERPIXELS_JOB_H
#define XA_SUPERPIXELS_JOB_H

#include "core/backend.h"
#include "superpixels/maths/measure.h"
#include "superpixels/maths/move.h"
#include "superpixels/maths/proposals.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    XA_SP_MAX_SIDE = 65535,
    XA_SP_MAX_PIXELS = 1 << 30,
    XA_SP_IMAGE_TYPES = 1 << XA_U8 | 1 << XA_U16 | 1 << XA_F32
};

typedef struct xa_superpixels_job {
    xa_superpixels_options options;
    xa_image image, mask, previous;
    xa_image labels, count, origins;
} xa_superpixels_job;

// The stages of a segmentation. Names in backquotes are fields of xa_sp_state (maths/state.h). On a
// device a stage only enqueues its work. Where a stage needs `models`, the schedule has fitted
// them.
typedef struct xa_sp_stages {
    // Resets the tables, and fills `colours` from the image.
    xa_status (*convert)(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                         const xa_superpixels_job* job);
    // Fills `coarse` with the colours of the next level up.
    xa_status (*halve)(xa_engine* engine, const xa_sp_state* s, int32_t* coarse);
    // Each fills `labels` and `sums` for a new level: start from the grid or the previous frame,
    // and inherit from the labels of the level above, which are in `spare`.
    xa_status (*start)(xa_engine* engine, const xa_sp_state* s, const xa_sp_grid* grid,
                       const xa_image* previous);
    xa_status (*inherit)(xa_engine* engine, const xa_sp_state* s);
    // Fills `models` from `sums`.
    xa_status (*fit)(xa_engine* engine, const xa_sp_state* s);
    // These three need the models, and keep `sums` in step with `labels`. One call of sweep makes
    // XA_SP_SWEEPS_PER_FIT sweeps, and may exchange `labels` with `spare`. Only merge leaves the
    // models up to date.
    xa_status (*sweep)(xa_engine* engine, xa_sp_state* s);
    xa_status (*split)(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
    xa_status (*merge)(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round);
    // One of these two writes the outputs. Repairing needs the models.
    xa_status (*number)(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job);
    xa_status (*repair)(xa_engine* engine, const xa_sp_state* s, const xa_superpixels_job* job,
                        int rounds);
} xa_sp_stages;

extern const xa_sp_stages xa_sp_reference_stages, xa_sp_cpu_stages, xa_sp_cuda_stages;

// Lays out the scratch and runs the stages.
xa_status xa_sp_segment(xa_engine* engine, const xa_superpixels_job* job,
                        const xa_sp_stages* stages);

xa_status xa_reference_superpixels(xa_engine* engine, const xa_superpixels_job* job);
xa_status xa_cpu_superpixels(xa_engine* engine, const xa_superpixels_job* job);
xa_status xa_cuda_superpixels(xa_engine* engine, const xa_superpixels_job* job);

// Sizes the hash table of a survey (maths/measure.h), and reserves its scratch.
xa_status xa_sp_reserve_survey(xa_engine* engine, xa_sp_survey* survey);
// Measures the survey's `numbers` into its `table`.
xa_status xa_sp_fill_table(xa_engine* engine, const xa_sp_survey* survey);

xa_status xa_reference_superpixels_measure(xa_engine* engine, xa_sp_survey* survey);
xa_status xa_cuda_superpixels_measure(xa_engine* engine, xa_sp_survey* survey);

#ifdef __cplusplus
}
#endif
#endif
