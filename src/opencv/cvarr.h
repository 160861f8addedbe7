// CvMat and IplImage as the core's views.
#ifndef XA_OPENCV_CVARR_H
#define XA_OPENCV_CVARR_H

#include "opencv/thread_state.h"
#include "status.h"

#include <opencv2/xaccel/device_c.h>

// Each fails with a message for xaGetErrorMessage. A null array gives an absent view.

// All channels of the ROI. `channel` receives the COI, counted from 0, or -1 without one.
xa_status xa_read_cvarr(const char* name, const CvArr* array, xa_image* view, int32_t* channel);

// An output, or an input that is used whole: it must have no COI among several channels.
xa_status xa_view_cvarr(const char* name, const CvArr* array, xa_image* view);

// An input of which a COI picks one channel. That is then copied to `*copy`, for the caller to
// free.
xa_status xa_input_cvarr(const char* name, const CvArr* array, xa_image* view, void** copy);

#define XA_REFUSE(...) (xa_thread_explain(__VA_ARGS__), XA_ERROR_ARGUMENT)

#endif
