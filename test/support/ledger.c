#include "support/ledger.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

static atomic_long attempts, doomed, live;

long attempted_allocations(void)
{
    return attempts;
}

long live_allocations(void)
{
    return live;
}

void fail_allocation(long number)
{
    doomed = number;
}

bool attempt_fails(void)
{
    return ++attempts == doomed;
}

void add_live(long change)
{
    live += change;
}

// The library takes host memory only from aligned_alloc. Others call free too, hence the tree.
static void* host_blocks;
static pthread_mutex_t host_mutex = PTHREAD_MUTEX_INITIALIZER;

static int by_address(const void* a, const void* b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

DECLARE_WRAPPED(aligned_alloc);
void* WRAPPER(aligned_alloc)(size_t alignment, size_t size)
{
    void* block = attempt_fails() ? NULL : REAL(aligned_alloc)(alignment, size);
    pthread_mutex_lock(&host_mutex);
    add_live(block && tsearch(block, &host_blocks, by_address));
    pthread_mutex_unlock(&host_mutex);
    return block;
}

DECLARE_WRAPPED(free);
void WRAPPER(free)(void* block)
{
    pthread_mutex_lock(&host_mutex);
    add_live(tdelete(block, &host_blocks, by_address) ? -1 : 0);
    pthread_mutex_unlock(&host_mutex);
    REAL(free)(block);
}
