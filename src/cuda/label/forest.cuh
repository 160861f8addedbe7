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

// Returns a node's root, and points the node at it. Every node that has a parent gets a thread that
// calls this. The thread writes only that node's entry, but writes each step, so that walks which
// pass through it leap ever farther. Writing others' entries would undo what their threads gained.
__device__ __forceinline__ unsigned find_root(volatile unsigned* parent, unsigned node)
{
    unsigned root = parent[node];
    if (root >= root_flag)
        return node;
    for (unsigned above; (above = parent[root]) < root_flag; root = above)
        parent[node] = above;
    return root;
}

enum class Memory { shared, global };

// A walk towards a root, which shortens the path as it goes. That races with other threads,
// harmlessly: only nodes that are no longer roots are written, and always with an ancestor. A write
// to global memory may arrive late, and replace an ancestor that is nearer the root. Those have
// smaller indices, so there it is an atomicMin.
template <Memory memory>
struct Climb {
    volatile unsigned* parent;
    unsigned node, above = parent[node];

    __device__ bool at_root() const { return above >= root_flag; }
    __device__ unsigned farthest_seen() const { return at_root() ? node : above; }
    __device__ unsigned look_ahead() const { return at_root() ? above : parent[above]; }

    __device__ void step(unsigned ahead)
    {
        if (ahead < root_flag && memory == Memory::global)
            atomicMin(const_cast<unsigned*>(&parent[node]), ahead);
        else if (ahead < root_flag)
            parent[node] = ahead;
        node = farthest_seen();
        above = ahead;
    }
};

// Merges the trees of a and b. Returns the node that thereby stopped being a root, or no_node if
// they were one tree already. Every root's entry must equal `root_value`, which the
// compare-and-swap expects.
//
// A root is the smallest node of its tree, so any smaller node lies in another, and will do as its
// parent. Hence only one side has to reach its root, as in Rem's algorithm, and a long chain on the
// other need not be walked to its end. The two sides climb together, so that their loads overlap.
template <Memory memory = Memory::shared>
__device__ __forceinline__ unsigned unite(unsigned* parent, unsigned a, unsigned b,
                                          unsigned root_value)
{
    for (;;) {
        Climb<memory> one = {parent, a}, other = {parent, b};
        for (;;) {
            a = one.farthest_seen();
            b = other.farthest_seen();
            if (a == b)
                return no_node;
            if (a > b ? one.at_root() : other.at_root())
                break;
            const unsigned one_ahead = one.look_ahead(), other_ahead = other.look_ahead();
            one.step(one_ahead);
            other.step(other_ahead);
        }
        const unsigned loser = max(a, b);
        a = min(a, b);
        b = atomicCAS(&parent[loser], root_value, a);
        if (b == root_value)
            return loser;
    }
}

} // namespace xa::labelling

#endif
