/* SIMT functions for test_simt_source.c. choice[0] picks one, and choice[1] and [2] are its own. */
#include "kernel_operator.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_fp8.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "simt_bodies.h"

#include <math.h>

using namespace AscendC;

template <auto body, uint32_t bound>
__simt_vf__ __aicore__ LAUNCH_BOUND(bound) inline void Each(__gm__ uint64_t *y, __gm__ uint64_t *x,
                                                            int32_t count) {
    for (int32_t i = Simt::GetThreadIdx(); i < count; i += Simt::GetThreadNum())
        y[i] = body(x[i], x[i + 1]);
}

__simt_vf__ void Shaped(__gm__ uint32_t *y) {
    dim3 at = threadIdx;
    uint32_t place = ((blockIdx.x * blockDim.z + at.z) * blockDim.y + at.y) * blockDim.x + at.x;
    y[place] = at.x | at.y << 8 | at.z << 16 | GetBlockIdx() << 24 | gridDim.x << 28;
}

struct Spacing {
    int8_t sign;
    bool flag;
    half scale;
    int64_t strides[20];
    __gm__ uint64_t *from;
};

__simt_vf__ void Arguments(Spacing shape, const Point &point, int16_t small, __gm__ int64_t *y) {
    y[threadIdx.x] = shape.sign * shape.strides[threadIdx.x % 20] + small * shape.flag +
                     int(shape.scale * point.y) + shape.from[threadIdx.x] +
                     small % (small + 300 + int(threadIdx.x));
}

__gm__ const uint64_t FROM_CONSTANTS[2] = {77, 88};

/* Neighbouring threads read GM, UB, a constant tensor and their own memory. */
__simt_vf__ void Anywhere(__gm__ uint64_t *y, __gm__ uint64_t *x, __ubuf__ uint64_t *shared,
                          __gm__ const uint64_t *constants, __gm__ uint64_t *absent) {
    uint64_t own[2] = {threadIdx.x, 5};
    shared[threadIdx.x] = 1000 + threadIdx.x;
    asc_syncthreads();
    const uint64_t *places[] = {x + threadIdx.x, shared + (threadIdx.x ^ 32), constants + 1, own};
    y[threadIdx.x] = *places[threadIdx.x % 4] + (absent ? *absent : 0);
}

__simt_callee__ inline uint64_t Fetch(__gm__ uint64_t *from, uint32_t index) {
    return from[index]; // the callee's load
}

__simt_vf__ void Stray(__gm__ uint64_t *y, __gm__ uint64_t *x, uint32_t index, uint32_t own_index) {
    uint64_t own[4] = {1, 2, 3, threadIdx.x};
    y[threadIdx.x] = Fetch(x, threadIdx.x == 37 ? index : 0); // calls the callee
    y[threadIdx.x] += own[own_index];                         // its own array
}

/* From element 1 on, so that no store of a part of a warp starts at a multiple of 32 bytes. */
template <int how> __simt_vf__ void Stores(__ubuf__ uint32_t *out, __gm__ uint32_t *x, uint32_t n) {
    uint32_t i = threadIdx.x;
    if constexpr (how == IN_LOOP) {
        for (uint32_t j = i + 1; j < n; j += blockDim.x)
            out[j] = x[j];
    } else if constexpr (how == SELECTED) {
        out[i] = i % 3 == 1 ? x[i] : 0;
    } else if constexpr (how == AFTER_RETURN) {
        if (i % 3 != 1)
            return;
        out[i] = x[i];
    } else if constexpr (how == AFTER_AND) {
        bool both = i % 3 == 1 && x[i] != n;
        out[i] = n;
        if (both)
            x[i] = 0;
    } else if constexpr (how == CONDITIONAL) {
        if (i % 3 == 1)
            out[i] = x[i]; // under a condition
    } else if (i % 3 == 1) {
        out[i] = x[i]; // in one arm
    } else {
        out[i] = 0;
    }
}

__simt_vf__ void BetweenReturns(__ubuf__ uint32_t *out, uint32_t n) {
    uint32_t i = threadIdx.x;
    if (i > n)
        return;
    if (i % 3 == 1)
        out[i] = n; // between two returns
    return;         // NOLINT(readability-redundant-control-flow): it is what is tested
}

__simt_vf__ void Warps(__gm__ int32_t *y) {
    int32_t i = threadIdx.x, value = 3 * i - 50, *out = y + 12 * i;
    out[0] = asc_shfl(value, 21, 16);
    out[1] = asc_shfl_up(value, 2, 16);
    out[2] = asc_shfl_down(value, 3);
    out[3] = asc_shfl_xor(int64_t(value) << 32, 5, 8) >> 32;
    out[4] = laneid();
    if (i % 4 == 1)
        return;
    out[5] = asc_ballot(i % 3 == 0);
    out[6] = asc_activemask();
    out[7] = asc_any(i == 34) + 2 * asc_all(i % 4 != 1) + 4 * asc_all(i > 0);
    out[8] = asc_reduce_add(value);
    out[9] = Simt::WarpReduceMinSync(value);
    out[10] = asc_reduce_max(float(value));
}

__simt_vf__ void Atomics(__gm__ uint32_t *y, __ubuf__ uint32_t *shared) {
    uint32_t i = threadIdx.x;
    if (i < 16)
        shared[i] = i == 3 || i == 4 ? ~0U : 0;
    Simt::ThreadBarrier();
    asc_atomic_add(shared, i);
    asc_atomic_sub(shared + 1, 2);
    asc_atomic_max((__ubuf__ int32_t *)shared + 2, 40 - int32_t(i));
    Simt::AtomicMin(shared + 3, i + 7);
    asc_atomic_and(shared + 4, ~(1U << i % 8));
    asc_atomic_or(shared + 5, 1U << i % 9);
    asc_atomic_xor(shared + 6, i * i);
    asc_atomic_inc(shared + 7, 6);
    asc_atomic_dec(shared + 8, 6);
    asc_atomic_add(shared + 9, asc_atomic_cas(shared + 10, 0, 9) == 0);
    asc_atomic_add(shared + 11, asc_atomic_exch(shared + 12, 5));
    asc_atomic_add((__ubuf__ float *)shared + 13, 0.5F);
    asc_threadfence_block();
    asc_syncthreads();
    if (i < 16)
        y[i] = shared[i];
}

__simt_vf__ void Halves(__gm__ float *y, half a, bfloat16_t b, float wide, uint64_t magic,
                        uint64_t shift) {
    half2 pair = make_half2(a, half(3)) * make_half2(half(0.5), a) + make_half2(1, 1);
    float results[] = {
        float(half(a + half(1))),
        float(bfloat16_t(b + bfloat16_t(1))),
        __low2float(pair),
        __high2float(pair),
        float(__float2half_ru(wide)),
        float(__float2half_rz(-wide)),
        float(__float2half_rn_sat(wide * 100)),
        float(__float2int_rd(-wide)),
        float(__hmax(a, ASCRT_NAN_FP16)),
        float(hsqrt(half(a / half(2)))),
        float(Simt::UintDiv<uint64_t>(1000000007ULL * 12345 + 1000000006, magic, shift)),
        float(__byte_perm(0x03020100, 0x07060504, 0x0061 + blockIdx.x))};
    y[threadIdx.x] = results[threadIdx.x];
}

__simt_vf__ void TwoLoads(__gm__ uint64_t *y, __gm__ uint64_t *x) {
    y[0] = x[0] / 3 + x[512];
}

__simt_vf__ void Mathematics(__gm__ float *y, float x) {
    int exponent, quotient;
    float sine, cosine, whole;
    sincosf(x, &sine, &cosine);
    float results[] = {sine,
                       cosine,
                       sinf(x),
                       Simt::Cos(x),
                       tanhf(x),
                       powf(x, x),
                       log1pf(x),
                       erff(erfinvf(x)),
                       sinpif(x + 4),
                       rsqrtf(x),
                       atan2f(x, -1),
                       fmaxf(x, x * ASCRT_NAN_F),
                       normcdff(x),
                       cyl_bessel_i0f(x),
                       ldexpf(x, 5),
                       frexpf(x * 100, &exponent),
                       float(exponent),
                       Simt::RemQuo(x * 100, 7.0F, &quotient),
                       float(quotient),
                       float(lroundf(-6 * x)),
                       float(llrintf(6 * x)),
                       modff(-7 * x, &whole),
                       whole,
                       erfcf(erfcinvf(x * 1e-30F))};
    y[threadIdx.x] = results[threadIdx.x];
}

__simt_vf__ void Overrun(__ubuf__ uint32_t *out) {
    out[threadIdx.x] = 0; // past its buffer
}

__simt_vf__ void Turn(__gm__ uint32_t *y, __ubuf__ uint32_t *given, uint32_t pitch) {
    __ubuf__ uint32_t tile[8][9];
    __ubuf__ uint32_t *rows[2] = {tile[0], given};
    rows[0][threadIdx.y * pitch + threadIdx.x] = rows[1][threadIdx.y] + threadIdx.x; // fills it
    asc_syncthreads();
    y[threadIdx.y * 8 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// Each result takes the next 64 words of y. With `reach` above 7, a thread reads from the other
// warp.
__simt_vf__ void Groups(__gm__ uint32_t *y, __ubuf__ uint32_t *shared, uint32_t reach) {
    using namespace cooperative_groups;
    uint64_t start = clock();
    thread_block block = this_thread_block();
    uint32_t i = block.thread_rank();
    auto tile = tiled_partition<8>(block);
    coalesced_group third = binary_partition(tile, i % 3 == 0);
    __ubuf__ uint32_t ten;
    if (i == 63)
        ten = 10;
    block.sync();
    shared[i] = ten * i; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): it is shared
    tile.sync();
    uint16_t bytes =
        __asc_cvt_float2_to_fp8x2({float(1 << i % 8), 1e6F}, __ASC_SATFINITE, __ASC_E4M3);
    float2 back = __e4m3x22float2(__builtin_bit_cast(float8_e4m3x2_t, bytes));
    const uint32_t results[] = {shared[i ^ reach],
                                tile.shfl_xor(i, 1) + 100 * uint32_t(tile.meta_group_rank()),
                                tile.ballot(i % 2),
                                third.shfl(i, 0),
                                uint32_t(tiled_partition(block, 4).thread_rank()),
                                bytes,
                                uint32_t(back.x + back.y),
                                uint32_t(__mul24(0x1FFFFFF, i) + __rhadd(INT32_MAX, INT32_MAX - 1)),
                                __isUbuf(shared) + 2 * __isGlobal(y) + 4 * __isGlobal(shared),
                                clock() > start};
    for (uint32_t result : results) {
        y[i] = result;
        y += 64;
    }
}

extern "C" __global__ __aicore__ void kernel(GM_ADDR choices, GM_ADDR x, GM_ADDR y) {
    __gm__ int32_t *choice = (__gm__ int32_t *)choices;
    uint32_t a = choice[1], b = choice[2];
    TPipe pipe;
    TBuf<TPosition::VECCALC> first, second;
    pipe.InitBuffer(first, 1024);
    pipe.InitBuffer(second, 1024);
    auto *shared = (__ubuf__ uint32_t *)first.Get<uint32_t>().GetPhyAddr();
    auto *x64 = (__gm__ uint64_t *)x, *y64 = (__gm__ uint64_t *)y;
    switch (choice[0]) {
    default: break;
#define RUN_BODY(name) \
    case BODY_##name: Simt::VF_CALL<Each<name, 512>>(Simt::Dim3(a), y64, x64, b); break;
        EACH_BODY(RUN_BODY)
    case SHAPED: asc_vf_call<Shaped>(dim3{5, a, b}, (__gm__ uint32_t *)y); break;
    case ARGUMENTS: {
        Spacing shape = {-3, true, half(1.5), {}, x64};
        for (int i = 0; i < 20; i++)
            shape.strides[i] = i * i + a;
        asc_vf_call<Arguments>(dim3(64), shape, Point{1, 4}, -300, (__gm__ int64_t *)y);
        break;
    }
    case ANYWHERE:
        asc_vf_call<Anywhere>(dim3(64), y64, x64, (__ubuf__ uint64_t *)shared, FROM_CONSTANTS,
                              a ? (__gm__ uint64_t *)8 : nullptr);
        break;
    case STRAY: asc_vf_call<Stray>(dim3(64), y64, x64, a, b); break; // launches
    case STORES:
#define RUN_STORES(how) \
    if (a == how)       \
        asc_vf_call<Stores<how>>(dim3(64), shared, (__gm__ uint32_t *)x, b);
        RUN_STORES(IN_LOOP)
        RUN_STORES(SELECTED)
        RUN_STORES(AFTER_RETURN)
        RUN_STORES(AFTER_AND)
        RUN_STORES(CONDITIONAL)
        RUN_STORES(BOTH_ARMS)
        if (a == BETWEEN_RETURNS)
            asc_vf_call<BetweenReturns>(dim3(64), shared, b);
        break;
    case GROUPS: asc_vf_call<Groups>(dim3(16, 4), (__gm__ uint32_t *)y, shared, a); break;
    case WARPS: asc_vf_call<Warps>(dim3(64), (__gm__ int32_t *)y); break;
    case ATOMICS: asc_vf_call<Atomics>(dim3(a), (__gm__ uint32_t *)y, shared); break;
    case HALVES: {
        uint64_t magic, shift;
        GetUintDivMagicAndShift<uint64_t>(magic, shift, b);
        asc_vf_call<Halves>(dim3(12), (__gm__ float *)y, half(a), bfloat16_t(a / 8.0F), a + 0.5F,
                            magic, shift);
        break;
    }
    case MATHEMATICS: asc_vf_call<Mathematics>(dim3(24), (__gm__ float *)y, a / 100.0F); break;
    case TWO_LOADS: asc_vf_call<TwoLoads>(dim3(1), y64, x64); break;
    case SHARED_ARRAYS: {
        __ubuf__ uint32_t hundreds[8];
        extern __ubuf__ uint32_t rest[];
        for (int i = 0; i < 8; i++)
            hundreds[i] = 100 * i;
        PipeBarrier<PIPE_ALL>();
        asc_vf_call<Turn>(dim3(8, 8), (__gm__ uint32_t *)y, hundreds, a);
        y64[64] = uint64_t(uint32_t(uint64_t(rest))) << 32 | uint32_t(uint64_t(shared));
        DataCacheCleanAndInvalid<uint64_t, CacheLine::ENTIRE_DATA_CACHE>(GlobalTensor<uint64_t>());
        break;
    }
    case OVERRUN: asc_vf_call<Overrun>(dim3(a), shared); break;
    }
}
