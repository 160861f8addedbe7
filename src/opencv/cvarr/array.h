// Reads a CvMat or an IplImage by its layout, and refuses one that is malformed.
#ifndef XA_OPENCV_CVARR_ARRAY_H
#define XA_OPENCV_CVARR_ARRAY_H

#include "opencv/bridge/thread_state.h"

typedef struct xa_cvarr {
    xa_image view; // all channels of the region of interest; absent for a null array
    int32_t coi;   // the channel of interest, from 1; 0 if unset or there is one channel
} xa_cvarr;

// A refusal leaves a message that has `name` in it.
xa_status xa_read_cvarr(const char* name, const CvArr* array, xa_cvarr* read);

#endif
