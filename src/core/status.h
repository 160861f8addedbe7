// How a failure travels up: a status is returned, and its message is left in the context.
#ifndef XA_CORE_STATUS_H
#define XA_CORE_STATUS_H

#include "platform/portable.h"

#include <opencv2/xaccel/xa_core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct xa_error {
    const char* function; // begins the message, if set
    char message[4096];   // room for the start of an OpenCL build log
} xa_error;

XA_FORMATS(2, 3) void xa_explain(xa_error* error, const char* format, ...);

// Leaves a message and evaluates to `status`. A macro, so that analysers see the value.
#define XA_FAIL(error, status, ...) (xa_explain(error, __VA_ARGS__), status)

#define XA_TRY(expression)                                                                         \
    do {                                                                                           \
        const xa_status tried = (expression);                                                      \
        if (tried != XA_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#ifdef __cplusplus
}
#endif
#endif
