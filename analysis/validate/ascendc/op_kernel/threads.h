// Kernels that are one SIMT function.
#pragma once

#include "simt_api/asc_simt.h"

constexpr uint32_t WARP = 32, MOST_THREADS = 2048;

__simt_callee__ inline uint32_t ThreadOfGrid() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// ---- Atomics: each thread adds 1 to one of `count` counters, of 64 bits if `wide` ----

// An answer counts as used since it is tested, though no counter is ever the value sought.
template <typename T, bool ANSWERED, typename Pointer>
__simt_callee__ inline void CountOne(Pointer counter) {
    T before = asc_atomic_add(counter, T(1));
    if (ANSWERED && before == T(-7))
        asc_atomic_add(counter, T(1));
}

template <typename T, bool ANSWERED>
__simt_vf__ LAUNCH_BOUND(MOST_THREADS) inline void CountInGm(__gm__ T *counters, uint32_t count) {
    CountOne<T, ANSWERED>(counters + ThreadOfGrid() % count);
}

template <bool ANSWERED, bool REPORTS>
__simt_vf__ LAUNCH_BOUND(MOST_THREADS) inline void CountInUb(__gm__ int32_t *total) {
    __ubuf__ int32_t counter[1];
    if (threadIdx.x == 0)
        counter[0] = 0;
    asc_syncthreads();
    CountOne<int32_t, ANSWERED>(counter);
    if constexpr (REPORTS) {
        asc_syncthreads();
        if (threadIdx.x == 0)
            asc_atomic_add(total, counter[0]);
    }
}

template <bool ANSWERED> __aicore__ inline void CountAll(GM_ADDR y, const BoardTiling &t) {
    dim3 threads(t.threads);
    if (t.form == ON_UB)
        asc_vf_call<CountInUb<ANSWERED, false>>(threads, (__gm__ int32_t *)y);
    else if (t.wide)
        asc_vf_call<CountInGm<int64_t, ANSWERED>>(threads, (__gm__ int64_t *)y, t.count);
    else
        asc_vf_call<CountInGm<int32_t, ANSWERED>>(threads, (__gm__ int32_t *)y, t.count);
}

__aicore__ inline void Atomics(GM_ADDR y, const BoardTiling &t) {
    if (t.form == ON_UB_THEN_GM)
        asc_vf_call<CountInUb<false, true>>(dim3(t.threads), (__gm__ int32_t *)y);
    else if (t.answered)
        CountAll<true>(y, t);
    else
        CountAll<false>(y, t);
}

// ---- A sparse matrix of `count` rows times a vector ----

// `index` holds random columns below 1024. Two of them also place each row, which has 1 to 64
// entries and starts about where it would if the rows were packed. The vector follows the entries.
template <uint32_t SHARERS>
__simt_vf__ LAUNCH_BOUND(1024) inline void MultiplyRows(__gm__ float *x, __gm__ uint32_t *index,
                                                        __gm__ float *y, uint32_t rows) {
    uint32_t entries = (rows + 3) * WARP, place = threadIdx.x % SHARERS;
    __gm__ uint32_t *bounds = index + entries;
    __gm__ float *vector = x + entries;
    for (uint32_t row = ThreadOfGrid() / SHARERS; row < rows;
         row += gridDim.x * blockDim.x / SHARERS) {
        uint32_t first = row * WARP + bounds[row] % WARP, past = first + bounds[row + 1] / 16 + 1;
        float total = 0;
        for (uint32_t entry = first + place; entry < past; entry += SHARERS)
            total += vector[index[entry]] * x[entry];
        if constexpr (SHARERS > 1)
            total = asc_reduce_add(total);
        if (place == 0)
            y[row] = total;
    }
}

__aicore__ inline void SparseProduct(__gm__ float *x, __gm__ uint32_t *index, __gm__ float *y,
                                     const BoardTiling &t) {
    if (t.form == ROW_A_WARP)
        asc_vf_call<MultiplyRows<WARP>>(dim3(t.threads), x, index, y, t.count);
    else
        asc_vf_call<MultiplyRows<1>>(dim3(t.threads), x, index, y, t.count);
}

// ---- The sines of `count` angles, and after them their cosines ----

// x is zeros. The angles are those of the published run, most of them very large.
template <uint32_t BOUND>
__simt_vf__ LAUNCH_BOUND(BOUND) inline void SinesAndCosines(__gm__ float *x, __gm__ float *y,
                                                            uint32_t count) {
    uint32_t share = count / gridDim.x, past = (blockIdx.x + 1) * share;
    for (uint32_t i = past - share + threadIdx.x; i < past; i += blockDim.x) {
        float angle = x[i] + 1.2f * i;
        y[i] = sinf(angle);
        y[count + i] = cosf(angle);
    }
}

__aicore__ inline void Angles(__gm__ float *x, __gm__ float *y, const BoardTiling &t) {
    if (t.form == BOUND_512)
        asc_vf_call<SinesAndCosines<512>>(dim3(t.threads), x, y, t.count);
    else
        asc_vf_call<SinesAndCosines<1024>>(dim3(t.threads), x, y, t.count);
}
