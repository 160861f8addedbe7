// The steps that every CvArr wrapper takes:
//     xa_cvarr_call call = {0};
//     xa_cvarr_input, then xa_cvarr_output     a view of each array
//     return XA_CVARR_RUN(&call, xa_OPERATION, arguments after the context);
// The first failure is kept, and the steps after it do nothing.
#ifndef XA_OPENCV_CVARR_CALL_H
#define XA_OPENCV_CVARR_CALL_H

#include "core/status.h"
#include "opencv/cvarr/array.h"

enum { XA_CVARR_MAX_INPUTS = 3 };

// A packed copy of the channel that an input's COI (channel of interest) picks.
typedef struct xa_coi_copy {
    const char* name;
    xa_image source;
    void* pixels;
} xa_coi_copy;

typedef struct xa_cvarr_call {
    xa_status status;
    xa_context* context;
    xa_coi_copy copies[XA_CVARR_MAX_INPUTS];
    int copy_count;
} xa_cvarr_call;

// A null array gives an absent view.
xa_image xa_cvarr_input(xa_cvarr_call* call, const char* name, const CvArr* array);
xa_image xa_cvarr_output(xa_cvarr_call* call, const char* name, CvArr* array);

// Whether the arrays were accepted. If so, the call gets its context.
bool xa_cvarr_start(xa_cvarr_call* call);

// Frees the copies, and records how the call ended: with the core's `status`, if it was started.
xa_status xa_cvarr_finish(xa_cvarr_call* call, xa_status status);

#define XA_CVARR_RUN(call, operation, ...)                                                         \
    xa_cvarr_finish(call, xa_cvarr_start(call) ? operation((call)->context, __VA_ARGS__)           \
                                               : (call)->status)

#endif
