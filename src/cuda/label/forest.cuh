// A union-find forest that many threads change at once, in shared or in global memory.
//
// No thread waits for another: a compare-and-swap fails only because another thread's succeeded.
#ifndef XA_CUDA_LABEL_FOREST_CUH
#define XA_CUDA_LABEL_FOREST_CUH

#include "cuda/runtime/launch.cuh"

namespace xa::labelling {

// A node's entry is the index of its parent, which is always smaller than its own. A root's entry
// is this bit instead, and the other 31 bits are free for the caller's data.
constexpr unsigned root_flag = 1u << 31;

constexpr unsigned no_node = ~0u;

// A walk towards a root, which shortens the path as it goes. That races with other threads,
// harmlessly: only nodes that are no longer roots are written, and always with an ancestor.
struct Climb {
    volatile unsigned* parent;
    unsigned node, above = parent[node];

    __device__ bool at_root() const { return above >= root_flag; }
    __device__ unsigned look_ahead() const { return at_root() ? above : parent[above]; }

    __device__ void step(unsigned ahead)
    {
        if (ahead < root_flag)
            parent[node] = ahead;
        node = at_root() ? node : above;
        above = ahead;
    }
};

__device__ __forceinline__ unsigned find_root(unsigned* parent, unsigned node)
{
    Climb climb = {parent, node};
    while (!climb.at_root())
        climb.step(climb.look_ahead());
    return climb.node;
}

// Merges the trees of a and b, hanging the larger root under the smaller. Returns the node that
// thereby stopped being a root, or no_node if they were one tree already. Every root's entry must
// equal `root_value`, which the compare-and-swap expects. The two sides climb together, so that
// their loads overlap.
__device__ __forceinline__ unsigned unite(unsigned* parent, unsigned a, unsigned b,
                                          unsigned root_value)
{
    for (;;) {
        Climb one = {parent, a}, other = {parent, b};
        while (!one.at_root() || !other.at_root()) {
            if (one.above == other.above)
                return no_node;
            const unsigned one_ahead = one.look_ahead(), other_ahead = other.look_ahead();
            one.step(one_ahead);
            other.step(other_ahead);
        }
        if (one.node == other.node)
            return no_node;
        const unsigned loser = max(one.node, other.node);
        a = min(one.node, other.node);
        b = atomicCAS(&parent[loser], root_value, a);
        if (b == root_value)
            return loser;
    }
}

} // namespace xa::labelling

#endif
