// The stages of the reference stereo matcher, and what they hand to each other.
#ifndef XA_STEREO_REFERENCE_STAGES_H
#define XA_STEREO_REFERENCE_STAGES_H

#include "stereo/maths/energy.h"

typedef struct xa_reference_candidate {
    int16_t label, cost;
    uint8_t messages[XA_STEREO_SIDES]; // by the side that they came from
} xa_reference_candidate;

typedef struct xa_reference_node {
    int32_t count;
    xa_reference_candidate candidates[XA_STEREO_SLOTS];
} xa_reference_node;

// A call's scratch. `labels`, and the estimates `checked` and `filled`, have the images' size.
typedef struct xa_reference_matcher {
    const xa_stereo_job* job;
    xa_stereo_pyramid pyramid;
    xa_reference_node* nodes; // of the level being solved
    int16_t* labels[XA_STEREO_VIEWS];
    int16_t *checked, *filled;
} xa_reference_matcher;

// From descriptors and colours to the labels of one view.
void xa_reference_stereo_solve(const xa_reference_matcher* matcher, int view);

// From the labels to the outputs.
void xa_reference_stereo_filter(const xa_reference_matcher* matcher);

#endif
