// A hash table from ids to 64-bit values, which many threads can fill at once.
//
// An id first tries the slot of its own low bits. So the usual small ids never collide, lie in
// order, and are as near in memory as they are in the image. After that it steps on by a hash of
// all its bits (double hashing), so that ids with the same low bits part at once.
#ifndef XA_REGIONS_CPU_ID_TABLE_H
#define XA_REGIONS_CPU_ID_TABLE_H

#include "core/backend.h"

#include <string.h>

// A free slot is all zeros.
typedef struct xa_id_slot {
    uint64_t id, value;
} xa_id_slot;

typedef struct xa_id_table {
    xa_id_slot* slots;
    uint64_t mask; // the number of slots, a power of two, less 1
} xa_id_table;

// The slots that leave a table of `ids` at most half full.
static inline int64_t xa_slots_for(int64_t ids)
{
    int64_t slots = 2;
    while (slots < 2 * ids)
        slots *= 2;
    return slots;
}

static inline xa_id_table xa_take_id_table(xa_arena* arena, int64_t slots)
{
    return (xa_id_table){XA_TAKE(arena, xa_id_slot, slots), (uint64_t)slots - 1};
}

static inline void xa_clear_id_table(xa_id_table table)
{
    memset(table.slots, 0, sizeof *table.slots * (table.mask + 1));
}

// The slot that an id tries after `slot`. An odd step visits them all.
XA_INLINE uint64_t xa_next_slot(xa_id_table table, uint64_t id, uint64_t slot)
{
    const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15), mixed = id * golden;
    return (slot + ((mixed ^ mixed >> 32) * golden >> 32 | 1)) & table.mask;
}

// The slot of an id that is not 0, or else the free one that it would get.
XA_INLINE xa_id_slot* xa_find_slot(xa_id_table table, uint64_t id)
{
    uint64_t slot = id & table.mask;
    while (table.slots[slot].id != id && table.slots[slot].id)
        slot = xa_next_slot(table, id, slot);
    return &table.slots[slot];
}

// For one thread.
XA_INLINE void xa_set_value_of_id(xa_id_table table, uint64_t id, uint64_t value)
{
    *xa_find_slot(table, id) = (xa_id_slot){id, value};
}

#endif
