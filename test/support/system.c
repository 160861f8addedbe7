#include "support/system.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

#include <psapi.h>
#include <shlwapi.h>

bool matches_pattern(const char* pattern, const char* text)
{
    return PathMatchSpecA(text, pattern);
}

void* allocate_exactly(size_t bytes, size_t alignment)
{
    return _aligned_malloc(bytes, alignment);
}

void free_exactly(void* data)
{
    _aligned_free(data);
}

void* map_memory(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

long resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (long)counters.WorkingSetSize;
}

uint64_t cap_mapped_memory(uint64_t bytes)
{
    (void)bytes;
    return UINT64_MAX;
}
#else
#include <fnmatch.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

bool matches_pattern(const char* pattern, const char* text)
{
    return fnmatch(pattern, text, 0) == 0;
}

void* allocate_exactly(size_t bytes, size_t alignment)
{
    void* data = NULL;
    return posix_memalign(&data, alignment, bytes) == 0 ? data : NULL;
}

void free_exactly(void* data)
{
    free(data);
}

void* map_memory(size_t bytes)
{
    void* pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

long resident_bytes(void)
{
    char line[128], *resident = NULL; // the second number of the line, in pages
    FILE* sizes = fopen("/proc/self/statm", "r");
    const bool is_read = fgets(line, sizeof line, sizes) && strtol(line, &resident, 10) > 0;
    fclose(sizes);
    return is_read ? strtol(resident, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

uint64_t cap_mapped_memory(uint64_t bytes)
{
    struct rlimit before;
    if (getrlimit(RLIMIT_AS, &before) ||
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, before.rlim_max}))
        abort();
    return before.rlim_cur;
}
#endif
