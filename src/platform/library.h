// Finding functions in a driver's library at run time, so that nothing need link to it.
#ifndef XA_PLATFORM_LIBRARY_H
#define XA_PLATFORM_LIBRARY_H

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#define XA_POSIX_OR_WINDOWS(on_posix, on_windows) on_windows
#else
#include <dlfcn.h>
#define XA_POSIX_OR_WINDOWS(on_posix, on_windows) on_posix
#endif

#define XA_CUDA_DRIVER_LIBRARY XA_POSIX_OR_WINDOWS("libcuda.so.1", "nvcuda.dll")
#define XA_OPENCL_LIBRARY XA_POSIX_OR_WINDOWS("libOpenCL.so.1", "OpenCL.dll")

// Null on failure, and then xa_library_fault() says why. Drivers leave threads and exit handlers
// behind, so the library stays loaded, and its functions valid, after it is closed.
static inline void* xa_open_library(const char* name)
{
    return XA_POSIX_OR_WINDOWS(dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE),
                               LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS));
}

// The same, but null unless the process has already loaded the library.
static inline void* xa_open_loaded_library(const char* name)
{
    return XA_POSIX_OR_WINDOWS(dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE),
                               GetModuleHandleA(name) ? xa_open_library(name) : NULL);
}

static inline const char* xa_library_fault(void)
{
    return XA_POSIX_OR_WINDOWS(dlerror(), "Windows cannot load its DLL");
}

// Null if the library lacks it.
static inline void* xa_find_function(void* library, const char* name)
{
    return XA_POSIX_OR_WINDOWS(dlsym(library, name), (void*)GetProcAddress(library, name));
}

static inline void xa_close_library(void* library)
{
    XA_POSIX_OR_WINDOWS(dlclose(library), (void)library);
}

#endif
