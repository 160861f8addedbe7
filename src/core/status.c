// Formats the message of a failure.
#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>

void xa_explain(xa_error* error, const char* format, ...)
{
    const size_t size = sizeof error->message;
    const int used = error->function ? snprintf(error->message, size, "%s: ", error->function) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, size - (size_t)used, format, arguments);
    va_end(arguments);
}
