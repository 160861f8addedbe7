// A *pass* is a function of superpixels/maths that is called for each (x, y) of a rectangle, in any
// order or in parallel. What needs no tuning is written as passes, once for all back ends.
#ifndef XA_SUPERPIXELS_PASSES_H
#define XA_SUPERPIXELS_PASSES_H

#include "superpixels/maths/bass_tests.h"
#include "superpixels/maths/repair.h"
#include "superpixels/maths/scale.h"

// clang-format off
#define XA_SP_PASSES(PASS)                                                                         \
    PASS(xa_sp_reset) PASS(xa_sp_relabel_merged) PASS(xa_sp_finish_merge)                          \
    PASS(xa_sp_gauge) PASS(xa_sp_find_quantiles) PASS(xa_sp_make_spectra)                          \
    PASS(xa_sp_halve_spectra) PASS(xa_sp_clear_spectra) PASS(xa_sp_sum_spectra)                    \
    PASS(xa_sp_average_spectra)                                                                    \
    PASS(xa_sp_witness) PASS(xa_sp_judge) PASS(xa_sp_shift_previous) PASS(xa_sp_admit_pieces)      \
    PASS(xa_sp_note_origin) PASS(xa_sp_claim_origin) PASS(xa_sp_disown) PASS(xa_sp_find_seeds)     \
    PASS(xa_bass_fit_region) PASS(xa_bass_begin_splits) PASS(xa_bass_begin_merges)                 \
    PASS(xa_bass_survey) PASS(xa_bass_propose_merge) PASS(xa_bass_accept_merge)                    \
    PASS(xa_sp_plant_runs) PASS(xa_sp_link_runs) PASS(xa_sp_measure_pieces)                        \
    PASS(xa_sp_find_largest_pieces) PASS(xa_sp_offer_pieces) PASS(xa_sp_join_pieces)               \
    PASS(xa_sp_settle_pieces) PASS(xa_sp_write_piece)
// clang-format on

#define XA_SP_NAME_PASS(function) function##_pass,
typedef enum xa_sp_pass_name { XA_SP_PASSES(XA_SP_NAME_PASS) } xa_sp_pass_name;

// A pass over the x from `left` up to `right`, and the y from `top` up to `bottom`.
typedef struct xa_sp_pass {
    xa_sp_pass_name name;
    int32_t left, top, right, bottom;
} xa_sp_pass;

#define XA_SP_PASS(function, width, height) ((xa_sp_pass){function##_pass, 0, 0, width, height})

#ifndef __cplusplus
// On the calling thread.
void xa_sp_run_pass(const xa_sp_state* s, xa_sp_pass pass);
#endif

#endif
