// Finding functions in a driver's library at run time, so that nothing need link to it.
#ifndef XA_PLATFORM_LIBRARY_H
#define XA_PLATFORM_LIBRARY_H

#include <dlfcn.h>

// Null on failure, and then xa_library_fault() says why. Drivers leave threads and exit handlers
// behind, so the library stays loaded, and its functions valid, after it is closed.
static inline void* xa_open_library(const char* name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
}

// The same, but null unless the process has already loaded the library.
static inline void* xa_open_loaded_library(const char* name)
{
    return dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static inline const char* xa_library_fault(void)
{
    return dlerror();
}

// Null if the library lacks it.
static inline void* xa_find_function(void* library, const char* name)
{
    return dlsym(library, name);
}

static inline void xa_close_library(void* library)
{
    dlclose(library);
}

#endif
