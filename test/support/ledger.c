#include "support/ledger.h"

#include "platform/memory.h"

#include <stdatomic.h>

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

DECLARE_WRAPPED(xa_allocate_aligned);
void* WRAPPER(xa_allocate_aligned)(size_t size)
{
    void* block = attempt_fails() ? NULL : REAL(xa_allocate_aligned)(size);
    add_live(block != NULL);
    return block;
}

DECLARE_WRAPPED(xa_free_aligned);
void WRAPPER(xa_free_aligned)(void* block)
{
    add_live(block ? -1 : 0);
    REAL(xa_free_aligned)(block);
}
