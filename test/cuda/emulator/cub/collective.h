// The part of CUB's block and warp collectives that the kernels use.
#ifndef XA_EMULATOR_CUB_COLLECTIVE_H
#define XA_EMULATOR_CUB_COLLECTIVE_H

#include "../cuda_runtime.h"

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_WARP_SCANS };

template <typename T, int Threads, bool IsWarp>
class Collective {
public:
    struct TempStorage {
        T values[Threads];
    };

    explicit Collective(TempStorage& storage) : values(storage.values) {}

    template <typename Combine>
    void InclusiveScan(T value, T& result, Combine combine)
    {
        scan(value, combine);
        result = values[rank()];
        meet();
    }

    template <typename Combine>
    void ExclusiveScan(T value, T& result, T first, Combine combine, T& total)
    {
        scan(value, combine);
        result = rank() ? combine(first, values[rank() - 1]) : first;
        total = values[Threads - 1];
        meet();
    }

    template <typename Combine>
    void ExclusiveScan(T value, T& result, T first, Combine combine)
    {
        T total;
        ExclusiveScan(value, result, first, combine, total);
    }

    // As in CUB, only the first thread gets the result.
    template <typename Combine>
    T Reduce(T value, Combine combine)
    {
        scan(value, combine);
        const T result = rank() ? value : values[Threads - 1];
        meet();
        return result;
    }

    T Sum(T value) { return Reduce(value, std::plus<T>()); }
    void InclusiveSum(T value, T& result) { InclusiveScan(value, result, std::plus<T>()); }
    void ExclusiveSum(T value, T& result) { ExclusiveScan(value, result, T(), std::plus<T>()); }
    void ExclusiveSum(T value, T& result, T& total)
    {
        ExclusiveScan(value, result, T(), std::plus<T>(), total);
    }

private:
    static int rank() { return emulator::thread_rank() % Threads; }
    static void meet() { IsWarp ? __syncwarp() : __syncthreads(); }

    template <typename Combine>
    void scan(T value, Combine combine)
    {
        values[rank()] = value;
        meet();
        for (int i = 1; rank() == 0 && i < Threads; i++)
            values[i] = combine(values[i - 1], values[i]);
        meet();
    }

    T* values;
};

template <typename T, int Threads, BlockScanAlgorithm = BLOCK_SCAN_RAKING>
using BlockScan = Collective<T, Threads, false>;
template <typename T, int Threads>
using BlockReduce = Collective<T, Threads, false>;
template <typename T>
using WarpScan = Collective<T, 32, true>;
template <typename T>
using WarpReduce = Collective<T, 32, true>;

} // namespace cub

#endif
