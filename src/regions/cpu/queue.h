// The priority queue of a flood: a radix heap, which can be so fast because levels are only taken
// in rising order (Ahuja, Mehlhorn, Orlin and Tarjan 1990).
//
// A pixel waits in the bucket of the highest byte in which its level differs from the current one,
// and of its own value of that byte. So a bucket of the lowest byte holds one level. Any other is
// spread over lower ones when its turn comes, which moves a pixel three times at most.
//
// A bucket is a *bag*: pixels in no order, in a list of chunks. All bags draw on one *store*.
#ifndef XA_REGIONS_CPU_QUEUE_H
#define XA_REGIONS_CPU_QUEUE_H

#include "platform/atomics.h"
#include "platform/bits.h"

enum { XA_CHUNK_ENTRIES = 62, XA_BUCKETS = 4 * 256 };

typedef struct xa_entry {
    uint32_t level;
    int32_t pixel;
} xa_entry;

typedef struct xa_chunk {
    struct xa_chunk* next;
    int32_t count;
    xa_entry entries[XA_CHUNK_ENTRIES];
} xa_chunk;

// Null if empty. Only its first chunk may be less than full.
typedef xa_chunk* xa_bag;

// The caller makes it large enough: a chunk for each bag, and for each XA_CHUNK_ENTRIES pixels.
typedef struct xa_store {
    xa_chunk* chunks;
    int32_t* used;
} xa_store;

// One thread's access to the store, with the chunks that it has emptied.
typedef struct xa_supply {
    xa_store store;
    xa_chunk* spare;
} xa_supply;

XA_INLINE void xa_put(xa_supply* supply, xa_bag* bag, xa_entry entry)
{
    if (!*bag || (*bag)->count == XA_CHUNK_ENTRIES) {
        xa_chunk* chunk = supply->spare;
        if (chunk)
            supply->spare = chunk->next;
        else
            chunk = &supply->store.chunks[xa_atomic_add32(supply->store.used, 1)];
        chunk->next = *bag;
        chunk->count = 0;
        *bag = chunk;
    }
    (*bag)->entries[(*bag)->count++] = entry;
}

// Takes any pixel from a bag that is not empty.
XA_INLINE xa_entry xa_take_any(xa_supply* supply, xa_bag* bag)
{
    xa_chunk* chunk = *bag;
    const xa_entry entry = chunk->entries[--chunk->count];
    if (!chunk->count) {
        *bag = chunk->next;
        chunk->next = supply->spare;
        supply->spare = chunk;
    }
    return entry;
}

// For prefetching: a pixel that will soon be taken from a bag that is not empty.
XA_INLINE xa_entry xa_coming(xa_bag bag)
{
    enum { AHEAD = 8 };
    const int32_t i = bag->count - 1 - AHEAD;
    return i < 0 && bag->next ? bag->next->entries[XA_CHUNK_ENTRIES + i]
                              : bag->entries[xa_max(i, 0)];
}

// Empty if all zeros.
typedef struct xa_queue {
    uint32_t level; // the last that was taken
    uint64_t filled[XA_BUCKETS / 64];
    xa_bag buckets[XA_BUCKETS];
    uint32_t lowest[XA_BUCKETS]; // level in each that is filled
} xa_queue;

// For a level of at least the queue's.
XA_INLINE void xa_enqueue(xa_queue* queue, xa_supply* supply, xa_entry entry)
{
    const uint32_t byte = xa_highest_bit((entry.level ^ queue->level) | 1) / 8;
    const uint32_t bucket = 256 * byte + (entry.level >> 8 * byte & 255);
    queue->lowest[bucket] =
        queue->buckets[bucket] ? xa_umin(queue->lowest[bucket], entry.level) : entry.level;
    queue->filled[bucket / 64] |= UINT64_C(1) << bucket % 64;
    xa_put(supply, &queue->buckets[bucket], entry);
}

// Takes all the pixels of the lowest level. If there are none, the queue starts again from level 0.
XA_INLINE xa_bag xa_take_level(xa_queue* queue, xa_supply* supply)
{
    int word = 0;
    while (word < XA_BUCKETS / 64 && !queue->filled[word])
        word++;
    if (word == XA_BUCKETS / 64) {
        queue->level = 0;
        return NULL;
    }
    const int bucket = 64 * word + xa_lowest_bit64(queue->filled[word]);
    xa_bag all = queue->buckets[bucket], lowest = NULL;
    queue->filled[word] &= queue->filled[word] - 1;
    queue->buckets[bucket] = NULL;
    queue->level = queue->lowest[bucket];
    if (bucket < 256)
        return all;
    while (all) {
        const xa_entry entry = xa_take_any(supply, &all);
        if (entry.level == queue->level)
            xa_put(supply, &lowest, entry);
        else
            xa_enqueue(queue, supply, entry);
    }
    return lowest;
}

#endif
