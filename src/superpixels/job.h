// The jobs of the superpixel functions, and the stages that each back end supplies for them.
// maths/model.h defines the model and its terms, and segment.c the order of the stages.
#ifndef XA_SUPERPIXELS_JOB_H
#define XA_SUPERPIXELS_JOB_H

#include "core/backend.h"
#include "superpixels/maths/measure.h"
#include "superpixels/maths/start.h"
#include "superpixels/passes.h"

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
    xa_sp_views views;
    bool waits; // for a result on the host
} xa_superpixels_job;

// The stages of a segmentation. Names in backquotes are fields of xa_sp_state (maths/state.h). On a
// device a stage only enqueues its work, for all the items of a batch; on the host it gets one.
// Where a stage needs `models`, the schedule has fitted them.
typedef xa_status xa_sp_stage(xa_engine* engine, const xa_sp_state* s);
typedef xa_status xa_sp_round_stage(xa_engine* engine, const xa_sp_state* s,
                                    const xa_sp_round* round);

typedef struct xa_sp_stages {
    xa_status (*pass)(xa_engine* engine, const xa_sp_state* s, xa_sp_pass pass);
    xa_sp_stage* convert; // fills `colours` from an sRGB image
    xa_sp_stage* halve;   // fills `coarser_colours`
    // Each fills `labels` and `sums` for a new level: start from the grid's pattern, and inherit
    // from the labels of the level above, which are in `spare`.
    xa_sp_stage *start, *inherit;
    xa_sp_stage* fit; // fills `models` from `sums`
    // These need the models, and keep `sums` in step with `labels`. One call of a sweep makes
    // XA_SP_SWEEPS_PER_FIT sweeps, and may exchange `labels` with `spare`. If `turn` is not 0, it
    // directly follows another. Only merge leaves the models up to date.
    xa_status (*sweep)(xa_engine* engine, xa_sp_state* s);
    xa_status (*bass_sweep)(xa_engine* engine, xa_sp_state* s);
    xa_sp_round_stage *split, *bass_split, *merge;
    // One of these two writes the count and the origins. The first also writes the labels. The
    // second comes after repairs, and leaves each piece's final label in `colours` at its root.
    xa_sp_stage *number, *number_pieces;
    xa_sp_stage* identify; // completes the ids
} xa_sp_stages;

extern const xa_sp_stages xa_sp_reference_stages, xa_sp_cpu_stages, xa_sp_cuda_stages;

// Plans the work, lays out the scratch and runs the stages.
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
