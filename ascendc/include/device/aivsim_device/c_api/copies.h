/* The C API's copies, and the modes that bear on them. A size counts bytes. */
#pragma once

#include "aivsim_device/c_api/core.h"
#include "aivsim_device/copies_nd.h"

inline void asc_copy_ub2ub(void *to, const void *from, uint16_t bursts, uint16_t blocks,
                           uint16_t source_gap, uint16_t destination_gap) {
    copy_ubuf_to_ubuf(to, from, 0, bursts, blocks, source_gap, destination_gap);
}

inline void asc_copy_ub2ub(void *to, const void *from, uint32_t size) {
    AscendC::DataCopy(aivsim::in_ub(to), aivsim::in_ub(from), size);
}

template <class T> void asc_set_copy_pad_val(T value) {
    set_mov_pad_val(aivsim::bits_of(value));
}

#if __NPU_ARCH__ == 3510
// clang-format off
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_KEEP = 4, NOTALLOC_CLEAN, NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM, NORMAL_LAST_VICTIM, NORMAL_PERSISTENT, NOTALLOC_CLEAN = 4
};
// clang-format on

template <class T, class L2>
void asc_copy_gm2ub_align(T *to, const T *from, uint16_t bursts, uint32_t bytes, uint8_t left,
                          uint8_t right, bool pads, L2 l2, uint64_t source_pitch,
                          uint32_t destination_pitch) {
    copy_gm_to_ubuf_align_v2(to, from, 0, bursts, bytes, left, right, pads, uint8_t(l2),
                             source_pitch, destination_pitch);
}

template <class L2>
void asc_copy_ub2gm_align(void *to, const void *from, uint16_t bursts, uint32_t bytes, L2 l2,
                          uint64_t destination_pitch, uint32_t source_pitch) {
    copy_ubuf_to_gm_align_v2(to, from, 0, bursts, bytes, uint8_t(l2), destination_pitch,
                             source_pitch);
}

inline void asc_copy_gm2ub(void *to, const void *from, uint16_t bursts, uint16_t bytes,
                           uint16_t source_pitch, uint16_t destination_pitch) {
    asc_copy_gm2ub_align(to, from, bursts, bytes, 0, 0, false, 0, source_pitch, destination_pitch);
}

inline void asc_copy_ub2gm(void *to, const void *from, uint16_t bursts, uint16_t bytes,
                           uint16_t destination_pitch, uint16_t source_pitch) {
    asc_copy_ub2gm_align(to, from, bursts, bytes, 0, destination_pitch, source_pitch);
}

/* ---- Loops, and the copy of several dimensions. Their registers are set a part at a time. ---- */

union asc_ndim_pad_count_config {
    uint64_t config = 0;
    struct {
        uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
        uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
    };
};

namespace aivsim {

inline AivLoop loops[2][2] = {{{1}, {1}}, {{1}, {1}}}; /* by the AivSpace that a copy goes to */
inline AivBox box = {AIV_COPY_AXES};

} // namespace aivsim

#define AIVSIM_C_LOOP_STRIDE(name, to, which)                   \
    inline void name(uint64_t source, uint64_t destination) {   \
        aivsim::loops[to][which].src_stride = source;           \
        aivsim::loops[to][which].dst_stride = destination;      \
        (aiv_set_loops)(aivsim::here(), to, aivsim::loops[to]); \
    }
#define AIVSIM_C_LOOPS(way, to)                                             \
    inline void asc_set_##way##_loop_size(uint64_t inner, uint64_t outer) { \
        aivsim::loops[to][0].passes = inner;                                \
        aivsim::loops[to][1].passes = outer;                                \
        (aiv_set_loops)(aivsim::here(), to, aivsim::loops[to]);             \
    }                                                                       \
    AIVSIM_C_LOOP_STRIDE(asc_set_##way##_loop1_stride, to, 0)               \
    AIVSIM_C_LOOP_STRIDE(asc_set_##way##_loop2_stride, to, 1)
AIVSIM_C_LOOPS(gm2ub, AIV_UB)
AIVSIM_C_LOOPS(ub2gm, AIV_GM)

#define AIVSIM_C_AXIS(i)                                                               \
    inline void asc_set_ndim_loop##i##_stride(uint64_t destination, uint64_t source) { \
        aivsim::box.axes[i].dst_stride = destination;                                  \
        aivsim::box.axes[i].src_stride = source;                                       \
    }
AIVSIM_C_AXIS(0)
AIVSIM_C_AXIS(1)
AIVSIM_C_AXIS(2)
AIVSIM_C_AXIS(3)
AIVSIM_C_AXIS(4)

inline void asc_set_ndim_pad_count(const asc_ndim_pad_count_config &counts) {
    uint64_t bytes = counts.config;
    for (int i = 1; i < AIV_COPY_AXES; i++, bytes >>= 16) {
        aivsim::box.axes[i].pad_before = uint8_t(bytes);
        aivsim::box.axes[i].pad_after = uint8_t(bytes >> 8);
    }
}

template <class T> void asc_set_ndim_pad_value(T value) {
    aivsim::box.padding_bits = aivsim::bits_of(value);
}

template <class T, class L2>
void asc_ndim_copy_gm2ub(T *to, const T *from, uint32_t size0, uint32_t size1, uint32_t size2,
                         uint32_t size3, uint32_t size4, uint8_t left, uint8_t right, bool constant,
                         L2 l2) {
    AivBox box = aivsim::box;
    const uint32_t sizes[] = {size0, size1, size2, size3, size4};
    for (int i = 0; i < AIV_COPY_AXES; i++)
        box.axes[i].size = sizes[i];
    box.axes[0].pad_before = left;
    box.axes[0].pad_after = right;
    box.nearest = !constant;
    box.bypass_l2 = uint8_t(l2) >= aivsim::first_mode_past_l2;
    AivCall at = aivsim::here(AIVC_COPY_IN);
    (aiv_data_copy_nd)(at, aivsim::in_ub<T>(to).operand(), aivsim::in_gm<T>(from).operand(), &box);
}

AIVSIM_C_SAME(asc_ndim_copy_dci, AscendC::NdDmaDci)
#else
#define AIVSIM_C_COPY(way, intrinsic)                                                        \
    inline void asc_copy_##way(void *to, const void *from, uint16_t bursts, uint16_t blocks, \
                               uint16_t source_gap, uint16_t destination_gap) {              \
        intrinsic(to, from, 0, bursts, blocks, source_gap, destination_gap);                 \
    }                                                                                        \
    template <class T>                                                                       \
    void asc_copy_##way##_align(T *to, const T *from, uint16_t bursts, uint32_t bytes,       \
                                uint8_t left, uint8_t right, uint32_t source_gap,            \
                                uint32_t destination_gap) {                                  \
        constexpr auto copy = sizeof(T) == 1   ? intrinsic##_align_b8                        \
                              : sizeof(T) == 2 ? intrinsic##_align_b16                       \
                                               : intrinsic##_align_b32;                      \
        copy(to, from, 0, bursts, bytes, left, right, source_gap, destination_gap);          \
    }
AIVSIM_C_COPY(gm2ub, copy_gm_to_ubuf)
AIVSIM_C_COPY(ub2gm, copy_ubuf_to_gm)
#endif

/* Without _align, the 910B moves whole blocks only. */
#define AIVSIM_C_COPY_SIZE(name, to_space, from_space)                                            \
    inline void name##_align(void *to, const void *from, uint32_t size) {                         \
        aivsim::copy_bytes<AscendC::PaddingMode::Normal>(aivsim::to_space(to),                    \
                                                         aivsim::from_space(from), {0, 1, size}); \
    }                                                                                             \
    inline void name(void *to, const void *from, uint32_t size) {                                 \
        if constexpr (aivsim::on_950)                                                             \
            name##_align(to, from, size);                                                         \
        else                                                                                      \
            AscendC::DataCopy(aivsim::to_space(to), aivsim::from_space(from), size);              \
    }                                                                                             \
    AIVSIM_C_SYNC(name)                                                                           \
    AIVSIM_C_SYNC(name##_align)
AIVSIM_C_COPY_SIZE(asc_copy_gm2ub, in_ub, in_gm)
AIVSIM_C_COPY_SIZE(asc_copy_ub2gm, in_gm, in_ub)
AIVSIM_C_SYNC(asc_copy_ub2ub)

#define AIVSIM_C_ATOMICS(name, T)                                      \
    AIVSIM_C_SAME(asc_set_atomic_add_##name, AscendC::SetAtomicAdd<T>) \
    AIVSIM_C_SAME(asc_set_atomic_max_##name, AscendC::SetAtomicMax<T>) \
    AIVSIM_C_SAME(asc_set_atomic_min_##name, AscendC::SetAtomicMin<T>)
AIVSIM_C_ATOMICS(float, float)
AIVSIM_C_ATOMICS(float16, half)
AIVSIM_C_ATOMICS(bfloat, bfloat16_t)
AIVSIM_C_ATOMICS(int, int32_t)
AIVSIM_C_ATOMICS(int16, int16_t)
AIVSIM_C_ATOMICS(int8, int8_t)
AIVSIM_C_SAME(asc_set_atomic_none, set_atomic_none)
