// CUDA's device functions. Fibers never interrupt each other, so atomics are plain operations.
#ifndef XA_EMULATOR_INTRINSICS_H
#define XA_EMULATOR_INTRINSICS_H

#include "language.h"

#include <cmath>
#include <cstring>
#include <type_traits>
#include <utility>

namespace emulator {

inline int lane()
{
    return thread_rank() % 32;
}

template <typename To, typename From>
To reinterpret(From from)
{
    To to{};
    std::memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
}

template <typename T, typename Combine>
T fold_warp(unsigned mask, T value, T start, Combine combine)
{
    const uint64_t* values = meet_warp(mask, reinterpret<uint64_t>(value));
    for (; mask; mask &= mask - 1)
        start = combine(start, reinterpret<T>(values[__builtin_ctz(mask)]));
    return start;
}

} // namespace emulator

// clang-format off
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names
template <typename A, typename B> std::common_type_t<A, B> min(A a, B b)
{ return std::common_type_t<A, B>(b) < std::common_type_t<A, B>(a) ? b : a; }
template <typename A, typename B> std::common_type_t<A, B> max(A a, B b)
{ return std::common_type_t<A, B>(a) < std::common_type_t<A, B>(b) ? b : a; }

inline void __syncthreads() { emulator::meet_block(false); }
inline int __syncthreads_or(int vote) { return emulator::meet_block(vote) > 0; }
inline int __syncthreads_and(int vote) { return emulator::meet_block(!vote) == 0; }
inline int __syncthreads_count(int vote) { return emulator::meet_block(vote); }
inline void __syncwarp(unsigned mask = ~0u) { emulator::meet_warp(mask, 0); }
inline void __threadfence() {}
inline void __nanosleep(unsigned) {}

inline unsigned __ballot_sync(unsigned mask, int vote)
{ return emulator::fold_warp(mask, unsigned(vote != 0) << emulator::lane(), 0u, [](auto a, auto b) { return a | b; }); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, !vote) == 0; }

template <typename T> T __shfl_sync(unsigned mask, T value, int source, int width = 32)
{
    const uint64_t* values = emulator::meet_warp(mask, emulator::reinterpret<uint64_t>(value));
    return emulator::reinterpret<T>(values[(emulator::lane() & -width) + (source & (width - 1))]);
}
template <typename T> T __shfl_up_sync(unsigned mask, T value, int delta, int width = 32)
{ const int at = emulator::lane() % width; return __shfl_sync(mask, value, at < delta ? at : at - delta, width); }
template <typename T> T __shfl_down_sync(unsigned mask, T value, int delta, int width = 32)
{ const int at = emulator::lane() % width; return __shfl_sync(mask, value, at + delta < width ? at + delta : at, width); }
template <typename T> T __shfl_xor_sync(unsigned mask, T value, int flip, int width = 32)
{ return __shfl_sync(mask, value, emulator::lane() ^ flip, width); }
template <typename T> unsigned __match_any_sync(unsigned mask, T value)
{
    const auto mine = emulator::reinterpret<uint64_t>(value);
    const uint64_t* values = emulator::meet_warp(mask, mine);
    unsigned equal = 0;
    for (int lane = 0; lane < 32; lane++)
        equal |= unsigned(values[lane] == mine) << lane;
    return equal & mask;
}

template <typename T, typename V> T atomicExch(T* at, V value) { return std::exchange(*at, T(value)); }
template <typename T, typename V> T atomicAdd(T* at, V value) { return atomicExch(at, *at + T(value)); }
template <typename T, typename V> T atomicSub(T* at, V value) { return atomicExch(at, *at - T(value)); }
template <typename T, typename V> T atomicMin(T* at, V value) { return atomicExch(at, min(*at, T(value))); }
template <typename T, typename V> T atomicMax(T* at, V value) { return atomicExch(at, max(*at, T(value))); }
template <typename T, typename V> T atomicOr(T* at, V value) { return atomicExch(at, *at | T(value)); }
template <typename T, typename V> T atomicAnd(T* at, V value) { return atomicExch(at, *at & T(value)); }
template <typename T, typename U, typename V> T atomicCAS(T* at, U expected, V value)
{ return atomicExch(at, *at == T(expected) ? T(value) : *at); }
inline unsigned atomicInc(unsigned* at, unsigned last) { return atomicExch(at, *at >= last ? 0 : *at + 1); }

template <typename T> T __ldg(const T* at) { return *at; }
template <typename T> T __ldcg(const T* at) { return *at; }
template <typename T> T __ldcs(const T* at) { return *at; }
template <typename T> void __stcs(T* at, T value) { *at = value; }

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(uint64_t bits) { return __builtin_popcountll(bits); }
inline int __ffs(unsigned bits) { return __builtin_ffs(int(bits)); }
inline int __ffsll(uint64_t bits) { return __builtin_ffsll(int64_t(bits)); }
inline int __clz(unsigned bits) { return bits ? __builtin_clz(bits) : 32; }
inline int __clzll(uint64_t bits) { return bits ? __builtin_clzll(bits) : 64; }
inline unsigned __brev(unsigned bits)
{
    unsigned reversed = 0;
    for (int i = 0; i < 32; i++)
        reversed |= (bits >> i & 1) << (31 - i);
    return reversed;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) { return (uint64_t(high) << 32 | low) >> (shift & 31); }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) { return (uint64_t(high) << 32 | low) << (shift & 31) >> 32; }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned picked = 0;
    for (int i = 0; i < 4; i++)
        picked |= unsigned((uint64_t(high) << 32 | low) >> 8 * (selector >> 4 * i & 7) & 255) << 8 * i;
    return picked;
}
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }

inline unsigned __float_as_uint(float value) { return emulator::reinterpret<unsigned>(value); }
inline int __float_as_int(float value) { return emulator::reinterpret<int>(value); }
inline float __uint_as_float(unsigned bits) { return emulator::reinterpret<float>(bits); }
inline float __int_as_float(int bits) { return emulator::reinterpret<float>(bits); }
// NOLINTEND(bugprone-reserved-identifier)
// clang-format on

#endif
