// Stereo matching by constant-space belief propagation, after Yang, Wang and Ahuja,
// "A Constant-Space Belief Propagation Algorithm for Stereo Matching", CVPR 2010. Unlike there, a
// node inherits neither all of its parent's candidates nor its messages: both are rebuilt from the
// best labels of the parent and of the parent's neighbours. And large blocks may be slanted.
//
// A label is a disparity less the smallest one. A node of level l is a block of 2^l × 2^l pixels,
// and its parent is the node of level l + 1 that covers it. A node keeps at most 8 labels as its
// candidates, and the best of them is its winner. For each view (the left or the right image):
//   describe   gives each pixel a descriptor and each node a colour (maths/features.h)
//   scan       a coarse level tries every label and keeps the cheapest (maths/scan.h)
//   propagate  neighbours exchange messages, and each node ranks its candidates (maths/energy.h)
//   inherit    a fine level draws its candidates from those rankings, and propagates in turn
//   decide     each pixel picks one of the nearest winners of level 1 (maths/decide.h)
// Then, for the left view:
//   check      keeps the pixels on which the views agree, and refines them (maths/check.h)
//   fill       gives the others a disparity from kept ones nearby (maths/fill.h)
//   trust      judges each part of the map, if the confidence is wanted (maths/trust.h)
//   filter     takes a median weighted by colour, and the confidence (maths/filter.h)
//   despeckle  marks small patches, if that is wanted (maths/speckles.h)
// Every tie goes to the smaller label.
#ifndef XA_STEREO_JOB_H
#define XA_STEREO_JOB_H

#include "core/backend.h"
#include "stereo/options.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { XA_STEREO_LEFT, XA_STEREO_RIGHT, XA_STEREO_VIEWS };

// Blocks of 8 × 8 pixels: large enough to find their match, and small enough to lie on one surface.
// This level is always scanned, if the image has room for it. So is every level from here to the
// one that the option `levels` names, be that coarser or finer.
enum { XA_STEREO_MAIN_LEVEL = 3 };

// A level's size and settings. Only labels cross levels, so each has its own unit of energy.
typedef struct xa_stereo_level {
    int32_t width, height; // in nodes; the width is even
    int32_t candidates, iterations;
    int32_t max_difference; // where a block's summed differences are truncated
    int32_t gain;           // energy per unit of that sum, with 16 bits of fraction
    int32_t outside_cost;   // the data cost of a match that leaves the image
    int32_t jump, max_jump; // smoothness energy per label of difference, and its cap
    int32_t ground_rebate;  // the most of that energy which a rise towards the south is spared
} xa_stereo_level;

typedef struct xa_stereo_job {
    xa_image images[XA_STEREO_VIEWS], masks[XA_STEREO_VIEWS];
    xa_image disparity, confidence;
    xa_stereo_options options;
    int32_t width, height; // of the images
    int32_t items;         // the pairs; a back end gets few enough to index all in 31 bits
    int32_t solved_views;  // 2, or 1 (the left) if there is no left-right check
    // The coarsest level, the main one and the finest that is scanned:
    // top ≥ main ≥ last_scanned ≥ 1.
    int32_t top, main, last_scanned;
    // Level 0 is the image, extended by its last row and column so that every level halves exactly.
    xa_stereo_level levels[XA_STEREO_MAX_LEVELS];
} xa_stereo_job;

// Fills in `solved_views` and all that follows it.
void xa_stereo_plan_levels(xa_stereo_job* job);

// The job for some of a job's pairs.
xa_stereo_job xa_stereo_part(const xa_stereo_job* job, int32_t first, int32_t items);

// A node's two candidates of least belief (maths/energy.h), or its only one twice. They are all
// that the next finer level learns from it.
typedef struct XA_ALIGNED(4) xa_stereo_ranking {
    int16_t winner, runner_up;
} xa_stereo_ranking;

// The planes that every back end keeps for the whole call. Each has the size of its level, for one
// pair after another.
typedef struct xa_stereo_pyramid {
    uint32_t* descriptors[XA_STEREO_VIEWS];
    uint32_t* coarse_descriptors[XA_STEREO_VIEWS]; // of level 0, but a row for every two
    uint32_t* colours[XA_STEREO_VIEWS][XA_STEREO_MAX_LEVELS];
    xa_stereo_ranking* rankings[XA_STEREO_VIEWS][XA_STEREO_MAX_LEVELS]; // from level 1
    uint8_t *leads, *merits, *trusts; // of the left view's main level (maths/trust.h)
} xa_stereo_pyramid;

xa_stereo_pyramid xa_stereo_take_pyramid(xa_arena* arena, const xa_stereo_job* job);

// The scratch of the CPU and CUDA back ends. A pass is the solving of one level. The three planes
// of pixels are written after the last pass, and have the images' size for each pair.
typedef struct xa_stereo_planes {
    char* nodes; // of the pass under way; the planes below reuse this memory
    // The right view's labels, and the left view's estimates (maths/check.h) after the check and
    // after filling.
    int16_t *right_labels, *checked, *filled;
} xa_stereo_planes;

// Takes the planes from `arena`. `node_bytes` is what the nodes of the largest pass need.
xa_stereo_planes xa_stereo_take_planes(xa_arena* arena, const xa_stereo_job* job,
                                       size_t node_bytes);

// Of one pair.
XA_INLINE int32_t xa_stereo_node_count(const xa_stereo_job* job, int level)
{
    return job->levels[level].width * job->levels[level].height;
}

xa_status xa_reference_stereo(xa_engine* engine, const xa_stereo_job* job);
xa_status xa_cpu_stereo(xa_engine* engine, const xa_stereo_job* job);
xa_status xa_cuda_stereo(xa_engine* engine, const xa_stereo_job* job);

#ifdef __cplusplus
}
#endif
#endif
