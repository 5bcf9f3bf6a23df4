/* What threads do together or to memory: barriers, warp functions, atomics and cache hints. */
#pragma once

#include "aivsim_device/simt/vectors.h"

namespace aivsim::simt {

template <class T> T shuffle(const char *operation, T value, uint32_t given, uint32_t width) {
    return bit_cast<T>(aivc_simt_act<Bits<T>>(operation, dtype_of<Bits<T>>(), 0,
                                              bit_cast<Bits<T>>(value), given, width));
}

template <class T> T across_warp(const char *operation, T value) {
    return aivc_simt_act<T>(operation, dtype_of<T>(), 0, value);
}

/* A pair's members go one after the other, unless the operation takes it as bits. */
template <bool as_bits, class T, class... Values>
Same<T> atomic(const char *operation, T *address, Values... values) {
    using Value = Same<T>;
    if constexpr (as_bits)
        return bit_cast<Value>(aivc_simt_act<Bits<T>>(operation, dtype_of<Bits<T>>(), 0, address,
                                                      bit_cast<Bits<T>>(values)...));
    else if constexpr (is_pair<Value>)
        return {atomic<false>(operation, &address->x, values.x...),
                atomic<false>(operation, &address->y, values.y...)};
    else
        return aivc_simt_act<Value>(operation, dtype_of<T>(), 0, address, values...);
}

template <class T, size_t... index>
T load_uncached(const T *address, std::index_sequence<index...>) {
    struct {
        Bits<T> pieces[sizeof...(index)];
    } whole = {{aivc_simt_act<Bits<T>>("load", dtype_of<Bits<T>>(), 0,
                                       reinterpret_cast<const Bits<T> *>(address) + index)...}};
    return bit_cast<T>(whole);
}

} // namespace aivsim::simt

/* ---- Barriers and fences ---- */

inline void asc_syncthreads() {
    aivc_simt_act<void>("barrier", 0, 0);
}

inline void asc_threadfence() {
    aivc_simt_act<void>("fence.device", 0, 0);
}

inline void asc_threadfence_block() {
    aivc_simt_act<void>("fence.block", 0, 0);
}

/* The data cache never has a stale line here, so these two have only their time. */
inline void asc_dcci_single(const void *) {
    aivc_simt_act<void>("fence.cache", 0, 0);
}

inline void asc_dcci_entire(const void *) {
    aivc_simt_act<void>("fence.cache", 0, 0);
}

inline void asc_nop() {
    aivc_simt_act<void>("fence.idle", 0, 0);
}

/* ---- Warps ---- */

inline uint32_t asc_ballot(int32_t predicate) {
    return aivsim::simt::across_warp("warp.ballot", uint32_t(predicate));
}

inline uint32_t asc_activemask() {
    return asc_ballot(1);
}

inline int32_t asc_any(int32_t predicate) {
    return asc_ballot(predicate) != 0;
}

inline int32_t asc_all(int32_t predicate) {
    return asc_ballot(!predicate) == 0;
}

inline int32_t laneid() {
    return aivsim::simt::pure("warp.lane", 0U);
}

inline int32_t lanemask_eq() {
    return 1U << laneid();
}

inline int32_t lanemask_ge() {
    return ~0U << laneid();
}

inline int32_t lanemask_gt() {
    return ~1U << laneid();
}

inline int32_t lanemask_le() {
    return ~lanemask_gt();
}

inline int32_t lanemask_lt() {
    return ~lanemask_ge();
}

#define AIVSIM_SHUFFLE(name, Name, operation)                                      \
    template <class T> T name(T value, uint32_t given, int32_t width = warpSize) { \
        return aivsim::simt::shuffle(operation, value, given, width);              \
    }                                                                              \
    namespace AscendC::Simt {                                                      \
    template <class T> T Name(T value, uint32_t given, int32_t width = warpSize) { \
        return name(value, given, width);                                          \
    }                                                                              \
    }

AIVSIM_SHUFFLE(asc_shfl, WarpShflSync, "warp.shuffle")
AIVSIM_SHUFFLE(asc_shfl_up, WarpShflUpSync, "warp.shuffle_up")
AIVSIM_SHUFFLE(asc_shfl_down, WarpShflDownSync, "warp.shuffle_down")
AIVSIM_SHUFFLE(asc_shfl_xor, WarpShflXorSync, "warp.shuffle_xor")

#define AIVSIM_WARP_REDUCTION(name, Name, operation)        \
    template <class T> T name(T value) {                    \
        return aivsim::simt::across_warp(operation, value); \
    }                                                       \
    namespace AscendC::Simt {                               \
    template <class T> T Name(T value) {                    \
        return name(value);                                 \
    }                                                       \
    }

AIVSIM_WARP_REDUCTION(asc_reduce_add, WarpReduceAddSync, "warp.sum")
AIVSIM_WARP_REDUCTION(asc_reduce_max, WarpReduceMaxSync, "warp.max")
AIVSIM_WARP_REDUCTION(asc_reduce_min, WarpReduceMinSync, "warp.min")

/* ---- Atomics. Each gives the old value. ---- */

#define AIVSIM_ATOMIC(name, Name, as_bits)                                               \
    template <class T> auto asc_atomic_##name(T *address, aivsim::simt::Same<T> value) { \
        return aivsim::simt::atomic<as_bits>("atomic." #name, address, value);           \
    }                                                                                    \
    namespace AscendC::Simt {                                                            \
    template <class T> T Atomic##Name(T *address, aivsim::simt::Same<T> value) {         \
        return asc_atomic_##name(address, value);                                        \
    }                                                                                    \
    }

AIVSIM_ATOMIC(add, Add, false)
AIVSIM_ATOMIC(sub, Sub, false)
AIVSIM_ATOMIC(min, Min, false)
AIVSIM_ATOMIC(max, Max, false)
AIVSIM_ATOMIC(inc, Inc, false)
AIVSIM_ATOMIC(dec, Dec, false)
AIVSIM_ATOMIC(exch, Exch, true)
AIVSIM_ATOMIC(and, And, false)
AIVSIM_ATOMIC(or, Or, false)
AIVSIM_ATOMIC(xor, Xor, false)

template <class T>
auto asc_atomic_cas(T *address, aivsim::simt::Same<T> expected, aivsim::simt::Same<T> value) {
    return aivsim::simt::atomic<true>("atomic.cas", address, value, expected);
}

#undef AIVSIM_ATOMIC
#undef AIVSIM_WARP_REDUCTION
#undef AIVSIM_SHUFFLE

/* ---- Cache hints. A store never takes a place in the data cache, so each is a plain one. ---- */

template <class T> T asc_ldcg(const T *address) {
    return aivsim::simt::load_uncached(address, std::make_index_sequence<(sizeof(T) + 7) / 8>());
}

template <class T> T asc_ldca(const T *address) {
    return *address;
}

template <class T> void asc_stcg(T *address, aivsim::simt::Same<T> value) {
    *address = value;
}

template <class T> void asc_stwt(T *address, aivsim::simt::Same<T> value) {
    *address = value;
}
