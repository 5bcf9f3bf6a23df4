/* Intrinsics for copies, and for the registers that bear on them. The argument after the pointers
 * is a stream's id, which is always 0. */
#pragma once

#include "aivsim_device/control.h"
#include "aivsim_device/copies.h"

namespace aivsim {

/* As elements of T, whatever the pointers' types. */
template <class T = uint8_t> AscendC::LocalTensor<T> in_ub(const void *pointer) {
    return local_at((T *)pointer);
}

template <class T = uint8_t>
AscendC::GlobalTensor<T> in_gm(const void *pointer, bool past_l2 = false) {
    return {reinterpret_cast<uint64_t>(pointer), 0, past_l2 ? int(AscendC::CacheRwMode::RW) : 0};
}

/* Of the 950's modes for L2, those from this one on take no place there. */
constexpr uint8_t first_mode_past_l2 = 4;

inline uint64_t padding_bits;

template <class To, class From>
void copy_pitched(const To &to, const From &from, uint32_t bursts, uint32_t bytes,
                  uint64_t source_pitch, uint64_t destination_pitch,
                  const AscendC::DataCopyPadExtParams<uint64_t> &padding = {}) {
    AivCopy copy = {0, bursts, bytes, int64_t(source_pitch), int64_t(destination_pitch)};
    copy.pitches = true;
    copy_bytes<AscendC::PaddingMode::Normal>(to, from, copy, padding);
}

} // namespace aivsim

inline void set_mov_pad_val(uint64_t bits) {
    aivsim::padding_bits = bits;
    AscendC::SetPadValue(bits);
}

#define AIVSIM_COPY_BLOCKS(name, to_space, from_space)                                      \
    inline void name(void *to, const void *from, uint8_t, uint16_t bursts, uint16_t blocks, \
                     uint16_t source_gap, uint16_t destination_gap) {                       \
        aivsim::copy_blocks(aivsim::to_space(to), aivsim::from_space(from),                 \
                            {0, bursts, blocks, source_gap, destination_gap});              \
    }
AIVSIM_COPY_BLOCKS(copy_ubuf_to_ubuf, in_ub, in_ub)

#if __NPU_ARCH__ == 3510
template <class T>
void copy_gm_to_ubuf_align_v2(T *to, const void *from, uint8_t, uint32_t bursts, uint32_t bytes,
                              uint8_t left, uint8_t right, bool pads, uint8_t l2,
                              uint64_t source_pitch, uint32_t destination_pitch) {
    using Element = std::conditional_t<std::is_void_v<T>, uint8_t, T>;
    aivsim::copy_pitched(
        aivsim::in_ub<Element>(to), aivsim::in_gm<Element>(from, l2 >= aivsim::first_mode_past_l2),
        bursts, bytes, source_pitch, destination_pitch, {pads, left, right, aivsim::padding_bits});
}

inline void copy_ubuf_to_gm_align_v2(void *to, const void *from, uint8_t, uint32_t bursts,
                                     uint32_t bytes, uint8_t l2, uint64_t destination_pitch,
                                     uint32_t source_pitch) {
    aivsim::copy_pitched(aivsim::in_gm(to, l2 >= aivsim::first_mode_past_l2), aivsim::in_ub(from),
                         bursts, bytes, source_pitch, destination_pitch);
}
#else
AIVSIM_COPY_BLOCKS(copy_gm_to_ubuf, in_ub, in_gm)
AIVSIM_COPY_BLOCKS(copy_ubuf_to_gm, in_gm, in_ub)

/* A gap counts bytes in GM, and blocks in UB. */
#define AIVSIM_COPY_BYTES(name, T, to_space, from_space)                                           \
    inline void name(void *to, const void *from, uint8_t, uint16_t bursts, uint32_t bytes,         \
                     uint8_t left, uint8_t right, uint32_t source_gap, uint32_t destination_gap) { \
        aivsim::copy_bytes<AscendC::PaddingMode::Normal>(                                          \
            aivsim::to_space<T>(to), aivsim::from_space<T>(from),                                  \
            {0, bursts, bytes, source_gap, destination_gap}, {false, left, right, 0});             \
    }
#define AIVSIM_COPY_BOTH_WAYS(bits)                                                \
    AIVSIM_COPY_BYTES(copy_gm_to_ubuf_align_b##bits, uint##bits##_t, in_ub, in_gm) \
    AIVSIM_COPY_BYTES(copy_ubuf_to_gm_align_b##bits, uint##bits##_t, in_gm, in_ub)
AIVSIM_COPY_BOTH_WAYS(8)
AIVSIM_COPY_BOTH_WAYS(16)
AIVSIM_COPY_BOTH_WAYS(32)
#endif

/* Naming a type turns the atomic mode on. */
#define AIVSIM_SET_CONTROL(name, first, last, value) \
    inline void name() {                             \
        AscendC::SetCtrlSpr<first, last>(value);     \
    }
AIVSIM_SET_CONTROL(set_atomic_none, 6, 8, 0)
AIVSIM_SET_CONTROL(set_atomic_f32, 6, 8, 1)
AIVSIM_SET_CONTROL(set_atomic_f16, 6, 8, 2)
AIVSIM_SET_CONTROL(set_atomic_s16, 6, 8, 3)
AIVSIM_SET_CONTROL(set_atomic_s32, 6, 8, 4)
AIVSIM_SET_CONTROL(set_atomic_s8, 6, 8, 5)
AIVSIM_SET_CONTROL(set_atomic_bf16, 6, 8, 6)
AIVSIM_SET_CONTROL(set_atomic_add, 9, 10, 0)
AIVSIM_SET_CONTROL(set_atomic_max, 9, 10, 1)
AIVSIM_SET_CONTROL(set_atomic_min, 9, 10, 2)
