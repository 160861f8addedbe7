// Runs a grid. A warp goes on until all its lanes wait, so a missing barrier changes the result.
#include "cuda_runtime.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <vector>

namespace xa {
thread_local uint4 xa_dynamic_shared[cudaDevAttrMaxSharedMemoryPerBlockOptin / sizeof(uint4)];
}

namespace emulator {
namespace {

using boost::context::fiber;
using LaneValues = std::array<uint64_t, 32>;

constexpr unsigned max_threads = 1024;
constexpr size_t stack_bytes = 128 << 10;

struct Thread {
    fiber self, scheduler;
    unsigned awaited_lanes = 0;
    const LaneValues* received = nullptr;
};

struct Warp {
    std::deque<int> ready;
    unsigned alive = 0, arrived = 0, meetings = 0;
    LaneValues brought = {};
    // Early lanes can meet again before late ones have read the last meeting's values.
    std::array<LaneValues, 33> results = {};
};

struct Block {
    std::vector<Thread> threads{max_threads};
    std::vector<Warp> warps{max_threads / 32};
    std::vector<int> at_barrier;
    const std::function<void()>* body = nullptr;
    int current = 0, alive = 0, votes = 0, last_votes = 0;
};

// Never destroyed: unwinding parked fibers at exit confuses the address sanitizer. The list shows
// it that the blocks of threads which have ended are no leak.
Block& new_block()
{
    static std::mutex mutex;
    static auto& all = *new std::deque<Block>;
    const std::lock_guard lock(mutex);
    return all.emplace_back();
}

thread_local Block& block = new_block();

void suspend()
{
    Thread& thread = block.threads[block.current];
    thread.scheduler = std::move(thread.scheduler).resume();
}

void release_if_met(Warp& warp, int first_thread, unsigned mask)
{
    const unsigned expected = mask & warp.alive;
    if ((warp.arrived & expected) != expected)
        return;
    for (unsigned rest = expected; rest; rest &= rest - 1)
        if (block.threads[first_thread + __builtin_ctz(rest)].awaited_lanes != mask)
            return;
    LaneValues& result = warp.results[warp.meetings++ % warp.results.size()] = warp.brought;
    warp.arrived &= ~expected;
    for (unsigned rest = expected; rest; rest &= rest - 1) {
        const int rank = first_thread + __builtin_ctz(rest);
        block.threads[rank].received = &result;
        block.threads[rank].awaited_lanes = expected;
        warp.ready.push_back(rank);
    }
}

[[noreturn]] fiber live(fiber&& scheduler)
{
    const int rank = block.current;
    block.threads[rank].scheduler = std::move(scheduler);
    for (Warp& warp = block.warps[rank / 32];; suspend()) {
        (*block.body)();
        block.alive--;
        warp.alive &= ~(1u << rank % 32);
        for (int lane = 0; warp.arrived && lane < 32; lane++)
            if (warp.arrived >> lane & 1)
                release_if_met(warp, rank & -32, block.threads[(rank & -32) + lane].awaited_lanes);
    }
}

void run_warp(Warp& warp)
{
    for (; !warp.ready.empty(); warp.ready.pop_front()) {
        const unsigned rank = block.current = warp.ready.front();
        threadIdx = {rank % blockDim.x, rank / blockDim.x % blockDim.y,
                     rank / blockDim.x / blockDim.y};
        fiber& thread = block.threads[rank].self;
        if (!thread)
            thread = fiber(std::allocator_arg,
                           boost::context::protected_fixedsize_stack(stack_bytes), live);
        thread = std::move(thread).resume();
    }
}

void run_block(int threads, bool backwards)
{
    const int warps = (threads + 31) / 32;
    block.alive = threads;
    for (int rank = 0; rank < threads; rank++) {
        block.warps[rank / 32].alive |= 1u << rank % 32;
        block.at_barrier.push_back(rank);
    }
    while (block.alive) {
        if (static_cast<int>(block.at_barrier.size()) != block.alive) {
            std::fputs("deadlock: lanes wait for others that never come\n", stderr);
            std::abort();
        }
        for (const int rank : block.at_barrier)
            block.warps[rank / 32].ready.push_back(rank);
        block.at_barrier.clear();
        block.last_votes = std::exchange(block.votes, 0);
        for (int i = 0; i < warps; i++)
            run_warp(block.warps[backwards ? warps - 1 - i : i]);
    }
}

} // namespace

int thread_rank()
{
    return block.current;
}

const uint64_t* meet_warp(unsigned& mask, uint64_t value)
{
    Thread& thread = block.threads[block.current];
    Warp& warp = block.warps[block.current / 32];
    thread.awaited_lanes = mask;
    warp.brought[lane()] = value;
    warp.arrived |= 1u << lane();
    release_if_met(warp, block.current & -32, mask);
    suspend();
    mask = thread.awaited_lanes;
    return thread.received->data();
}

int meet_block(bool vote)
{
    block.votes += vote;
    block.at_barrier.push_back(block.current);
    suspend();
    return block.last_votes;
}

// Every other grid runs backwards, since CUDA promises no order of blocks or warps.
cudaError_t run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& thread)
{
    static thread_local unsigned launches = 0;
    const bool backwards = __builtin_parity(launches++);
    const dim3 grid = gridDim = config.gridDim, shape = blockDim = config.blockDim;
    const unsigned threads = shape.x * shape.y * shape.z;
    const uint64_t blocks = uint64_t{grid.x} * grid.y * grid.z;
    if (!blocks || !threads || threads > max_threads || grid.y > 65535 || grid.z > 65535 ||
        config.dynamicSmemBytes > sizeof xa::xa_dynamic_shared)
        return cudaErrorInvalidConfiguration;
    block.body = &thread;
    for (uint64_t i = 0; i < blocks; i++) {
        const uint64_t index = backwards ? blocks - 1 - i : i;
        blockIdx = dim3(index % grid.x, index / grid.x % grid.y, index / grid.x / grid.y);
        std::memset(xa::xa_dynamic_shared, 0xa5, config.dynamicSmemBytes);
        run_block(static_cast<int>(threads), backwards);
    }
    return cudaSuccess;
}

} // namespace emulator
