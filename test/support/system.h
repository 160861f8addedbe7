// What the tests need of the operating system.
#ifndef XA_TEST_SYSTEM_H
#define XA_TEST_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// With the shell's * and ?.
bool matches_pattern(const char* pattern, const char* text);

// Not rounded up, so that the address sanitizer sees a byte too many. Null if memory ran out.
void* allocate_exactly(size_t bytes, size_t alignment);
void free_exactly(void* data);

// For as long as the process lives, in large pages where it can. Null if memory ran out.
void* map_memory(size_t bytes);

// 0 if the system does not tell.
long resident_bytes(void);

// Limits what the process may map. Returns the cap that held before.
uint64_t cap_mapped_memory(uint64_t bytes);

// Windows has no such cap, and QEMU accepts one and drops it.
static inline bool caps_are_kept(void)
{
    return cap_mapped_memory(cap_mapped_memory(0)) == 0;
}

#endif
