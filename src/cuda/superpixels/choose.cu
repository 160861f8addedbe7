// Accepts the best proposals of a round, in one block: a histogram of ranks finds the cutoff, and
// a scan settles the ties at it and gives out new labels.
#include "cuda/superpixels/stages.cuh"

namespace xa::superpixels {
namespace {

using Scan = cub::BlockScan<int, scan_threads, cub::BLOCK_SCAN_WARP_SCANS>;
constexpr int labels_at_once = 2;
constexpr int ranks_per_thread = XA_SP_RANKS / scan_threads;

// All proposals below `rank` are accepted, and the first `ties` at it.
struct Cutoff {
    int rank, ties;
};

struct Shared {
    int histogram[XA_SP_RANKS];
    int regions;
    Cutoff cutoff;
    Scan::TempStorage scan;
};

// Fills the histogram with the ranks that pass, and counts the regions that are not empty. A lone
// block has few warps to hide latency with, so each thread loads several labels at once.
__device__ __forceinline__ void count_ranks(const xa_sp_state& s, const xa_sp_round& round,
                                            Shared& shared)
{
    int regions = 0;
    for (int first = threadIdx.x; first < s.capacity; first += labels_at_once * scan_threads) {
        int ranks[labels_at_once];
#pragma unroll
        for (int i = 0; i < labels_at_once; i++) {
            const int label = first + i * scan_threads, valid = min(label, s.capacity - 1);
            regions += s.models[valid].area > 0 && label == valid;
            ranks[i] = round.splits ? s.ranks[valid] : xa_sp_merge_proposal(&s, valid);
        }
#pragma unroll
        for (int i = 0; i < labels_at_once; i++) {
            const int label = first + i * scan_threads;
            if (label < s.capacity && !round.splits)
                s.ranks[label] = ranks[i];
            if (label < s.capacity && ranks[i] < round.rank_limit)
                atomicAdd(&shared.histogram[ranks[i]], 1);
        }
    }
    atomicAdd(&shared.regions, regions);
}

__device__ __forceinline__ void find_cutoff(int quota, Shared& shared)
{
    const int first = threadIdx.x * ranks_per_thread;
    int count = 0, below = 0;
    for (int rank = first; rank < first + ranks_per_thread; rank++)
        count += shared.histogram[rank];
    Scan(shared.scan).ExclusiveSum(count, below);
    for (int rank = first; rank < first + ranks_per_thread; below += shared.histogram[rank++])
        if (below <= quota && below + shared.histogram[rank] > quota)
            shared.cutoff = {rank, quota - below};
}

// Accepts the proposals within the cutoff, and returns how many. Splits get the new labels from
// `slots` on, in the order of their regions' labels.
__device__ __forceinline__ int accept_proposals(const xa_sp_state& s, const xa_sp_round& round,
                                                int slots, Shared& shared)
{
    const Cutoff cutoff = shared.cutoff;
    int better = 0, tied = 0;
    for (int first = 0; first < slots; first += scan_threads) {
        const int label = first + threadIdx.x;
        const int rank = label < slots ? s.ranks[label] : XA_SP_NO_PROPOSAL;
        const bool is_better = rank < cutoff.rank, is_tied = rank == cutoff.rank;
        int before = 0, sum = 0; // each packs two counts: better << 16 | tied
        Scan(shared.scan).ExclusiveSum(int{is_better} << 16 | int{is_tied}, before, sum);
        const int ties_before = tied + (before & 0xffff);
        if (is_better || (is_tied && ties_before < cutoff.ties))
            xa_sp_accept(&s, &round, label,
                         slots + better + (before >> 16) + min(ties_before, cutoff.ties));
        else if (label < slots)
            s.targets[label] = XA_SP_NONE;
        better += sum >> 16;
        tied += sum & 0xffff;
        __syncthreads();
    }
    return better + cutoff.ties;
}

__global__ void __launch_bounds__(scan_threads)
    choose_proposals(XA_SP_BATCH_STATE batch, const xa_sp_round round)
{
    const xa_sp_state s = own_item(batch);
    __shared__ Shared shared;
    for (int rank = threadIdx.x; rank < XA_SP_RANKS; rank += scan_threads)
        shared.histogram[rank] = 0;
    if (threadIdx.x == 0) {
        shared.regions = 0;
        shared.cutoff = {round.rank_limit, 0};
    }
    if (!has_work(s))
        return;
    const int slots = s.tally->slots;
    __syncthreads();
    count_ranks(s, round, shared);
    __syncthreads();
    find_cutoff(xa_sp_quota(&s, &round, shared.regions, slots), shared);
    __syncthreads();
    const int accepted = accept_proposals(s, round, slots, shared);
    if (threadIdx.x == 0)
        xa_sp_close_round(&s, &round, shared.regions, accepted);
}

} // namespace

xa_status choose(xa_engine* engine, const xa_sp_state* s, const xa_sp_round* round)
{
    return launch_on(engine, s, choose_proposals, {1, scan_threads}, *round);
}

} // namespace xa::superpixels
