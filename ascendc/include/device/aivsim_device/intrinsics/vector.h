/* Intrinsics for the 910B's vector instructions. Each takes its lanes from the mask register. */
#pragma once

#include "aivsim_device/intrinsics/copies.h"
#include "aivsim_device/intrinsics/tables.h"
#include "aivsim_device/vector.h"

inline void set_mask_count() {
    AscendC::SetMaskCount();
}

inline void set_mask_norm() {
    AscendC::SetMaskNorm();
}

inline void set_vector_mask(uint64_t high, uint64_t low) {
    aiv_set_mask(aivsim::here(), low, high);
}

#if __NPU_ARCH__ != 3510
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

namespace aivsim::rows {

using namespace AscendC; /* which declares some of the instructions */

template <class T>
AivStrided at(T *pointer, int64_t blocks = AIV_UNSET, int64_t repeats = AIV_UNSET) {
    return strided(local_at(pointer), blocks, repeats);
}

template <class... Operands>
void run(const AivOperation &operation, int mode, uint64_t value, int64_t repeats,
         const Operands &...operands) {
    issue(operation, with(from_register(repeats), value, mode), operands...);
}

} // namespace aivsim::rows

#define AIVSIM_UNARY_STRIDES                                                       \
    uint8_t repeats, uint16_t dst_blocks, uint16_t a_blocks, uint16_t dst_repeats, \
        uint16_t a_repeats
#define AIVSIM_BINARY_STRIDES                                                                     \
    uint8_t repeats, uint8_t dst_blocks, uint8_t a_blocks, uint8_t b_blocks, uint8_t dst_repeats, \
        uint8_t a_repeats, uint8_t b_repeats
#define AIVSIM_REDUCING_STRIDES \
    uint8_t repeats, uint16_t dst_repeats, uint16_t a_blocks, uint16_t a_repeats

/* Each of these defines a function of that name, and the C API uses them too. */
#define AIVSIM_UNARY_AS(name, row, mode, To, From)                              \
    template <class T, class U> void name(T *dst, U *a, AIVSIM_UNARY_STRIDES) { \
        using namespace aivsim::rows;                                           \
        run(row, mode, 0, repeats, at((To *)dst, dst_blocks, dst_repeats),      \
            at((From *)a, a_blocks, a_repeats));                                \
    }
#define AIVSIM_BINARY_AS(name, row, mode)                                                        \
    template <class T, class U> void name(T *dst, U *a, U *b, AIVSIM_BINARY_STRIDES) {           \
        using namespace aivsim::rows;                                                            \
        run(row, mode, 0, repeats, at(dst, dst_blocks, dst_repeats), at(a, a_blocks, a_repeats), \
            at(b, b_blocks, b_repeats));                                                         \
    }
#define AIVSIM_SCALAR_AS(name, row, mode)                                                 \
    template <class T, class U>                                                           \
    void name(T *dst, U *a, aivsim::Scalar<U> value, AIVSIM_UNARY_STRIDES) {              \
        using namespace aivsim::rows;                                                     \
        run(row, mode, aivsim::bits_of(value), repeats, at(dst, dst_blocks, dst_repeats), \
            at(a, a_blocks, a_repeats));                                                  \
    }
#define AIVSIM_REDUCING_AS(name, row, mode)                                              \
    template <class T> void name(T *dst, T *a, AIVSIM_REDUCING_STRIDES) {                \
        using namespace aivsim::rows;                                                    \
        run(row, mode, 0, repeats, at(dst, 1, dst_repeats), at(a, a_blocks, a_repeats)); \
    }
#define AIVSIM_TO_MASK_AS(name, mode)                                                     \
    template <class T> void name(T *a, T *b, AIVSIM_BINARY_STRIDES) {                     \
        using namespace aivsim::rows;                                                     \
        run(aiv_operation_compare_to_mask, mode, 0, 1, at(a, a_blocks), at(b, b_blocks)); \
    }

#define AIVSIM_UNARY(name, c, row, mode) AIVSIM_UNARY_AS(name, aiv_operation_##row, mode, T, U)
#define AIVSIM_BINARY(name, c, row, mode) AIVSIM_BINARY_AS(name, aiv_operation_##row, mode)
#define AIVSIM_SCALAR(name, c, row, mode) AIVSIM_SCALAR_AS(name, aiv_operation_##row, mode)
#define AIVSIM_REDUCING(name, c, row, mode) AIVSIM_REDUCING_AS(name, aiv_operation_##row, mode)
#define AIVSIM_CAST(name, c, From, To, mode) \
    AIVSIM_UNARY_AS(name, aiv_operation_cast, mode, To, From)
#define AIVSIM_COMPARING(name, mode)                            \
    AIVSIM_TO_MASK_AS(vcmp_##name, mode)                        \
    AIVSIM_BINARY_AS(vcmpv_##name, aiv_operation_compare, mode) \
    AIVSIM_SCALAR_AS(vcmpvs_##name, aiv_operation_compare_scalar, mode)
AIVSIM_UNARY_INSTRUCTIONS(AIVSIM_UNARY)
AIVSIM_BINARY_INSTRUCTIONS(AIVSIM_BINARY)
AIVSIM_SCALAR_INSTRUCTIONS(AIVSIM_SCALAR)
AIVSIM_REDUCING_INSTRUCTIONS(AIVSIM_REDUCING)
AIVSIM_CASTS(AIVSIM_CAST)
AIVSIM_COMPARISONS(AIVSIM_COMPARING)
#undef AIVSIM_UNARY
#undef AIVSIM_BINARY
#undef AIVSIM_SCALAR
#undef AIVSIM_REDUCING
#undef AIVSIM_CAST
#undef AIVSIM_COMPARING

/* ---- Those with a further argument ---- */

template <class T> void vshr(T *dst, T *a, int32_t bits, AIVSIM_UNARY_STRIDES, bool rounded) {
    AscendC::ShiftRight<T, false>(
        aivsim::local_at(dst), aivsim::local_at(a), bits, 0, repeats,
        AscendC::UnaryRepeatParams(dst_blocks, a_blocks, dst_repeats, a_repeats), rounded);
}

/* Mode 1 has its bits at b, and mode 2 their address in the compare mask. */
template <class T> void vsel(T *dst, T *a, void *b, AIVSIM_BINARY_STRIDES, uint8_t mode) {
    using namespace aivsim::rows;
    run(mode == 0   ? aiv_operation_select_by_mask
        : mode == 1 ? aiv_operation_select_mask_scalar
                    : aiv_operation_select_by_address,
        0, 0, repeats, at(dst, dst_blocks, dst_repeats), at(a, a_blocks, a_repeats),
        at((T *)b, b_blocks, b_repeats), LocalTensor<uint8_t>());
}

/* With `in_all`, the result `sum` is that of all repeats, and dst has it too. */
template <class T> void vcadd(T *dst, T *a, AIVSIM_REDUCING_STRIDES, bool in_all) {
    using namespace aivsim::rows;
    run(in_all ? aiv_operation_total_sum : aiv_operation_reduce_sum, 0, 0, repeats,
        at(dst, 1, dst_repeats), at(a, a_blocks, a_repeats));
}

#define AIVSIM_EXTREME_INTRINSIC(name, type)                                               \
    template <class T>                                                                     \
    void name(T *dst, T *a, AIVSIM_REDUCING_STRIDES, Order_t order = VALUE_INDEX) {        \
        AscendC::ReduceRepeat<AscendC::ReduceType::type, T, T, false>(                     \
            aivsim::local_at(dst), aivsim::local_at(a), 0, repeats, dst_repeats, a_blocks, \
            a_repeats, AscendC::ReduceOrder(order));                                       \
    }
AIVSIM_EXTREME_INTRINSIC(vcmax, MAX)
AIVSIM_EXTREME_INTRINSIC(vcmin, MIN)

/* ---- Those with a shape of their own ---- */

template <class T> void vector_dup(T *dst, aivsim::Scalar<T> value, AIVSIM_UNARY_STRIDES) {
    using namespace aivsim::rows;
    run(aiv_operation_duplicate, 0, aivsim::bits_of(value), repeats,
        at(dst, dst_blocks, dst_repeats));
}

template <class T>
void vbrcb(T *dst, T *a, uint16_t dst_blocks, uint16_t dst_repeats, uint8_t repeats) {
    AscendC::Brcb(aivsim::local_at(dst), aivsim::local_at(a), repeats, {dst_blocks, dst_repeats});
}

template <class T> void vtranspose(T *dst, T *a) {
    AscendC::Transpose(aivsim::local_at(dst), aivsim::local_at(a));
}

template <class T>
void vgather(T *dst, uint32_t *offsets, uint32_t base, uint16_t dst_repeats, uint8_t repeats) {
    using namespace aivsim::rows;
    run(aiv_operation_gather, 0, 0, repeats, at(dst, 1, dst_repeats), at((T *)(AIV_FLAT_UB + base)),
        at(offsets));
}

template <class T>
void vgatherb(T *dst, uint32_t *offsets, uint32_t base, uint16_t dst_repeats, uint8_t dst_blocks,
              uint8_t repeats) {
    AscendC::Gatherb(aivsim::local_at(dst), aivsim::local_at((T *)(AIV_FLAT_UB + base)),
                     aivsim::local_at(offsets), repeats, {dst_blocks, dst_repeats});
}

/* Pattern 0 is the bits at `choice`. */
template <class T, class U>
void vreducev2(T *dst, T *a, U *choice, uint16_t repeats, uint8_t a_blocks, uint8_t pattern,
               uint16_t a_repeats, uint8_t choice_repeats) {
    using namespace aivsim::rows;
    constexpr int counter_mode = 56;
    AivIssue how = {GetCtrlSpr<counter_mode, counter_mode>() ? AIV_BY_REGISTER : AIV_BY_REPEATS,
                    pattern ? pattern - 1 : 0, 0, repeats};
    aivsim::issue(pattern ? aiv_operation_compress_pattern : aiv_operation_compress, how, at(dst),
                  at(a, a_blocks, a_repeats), at((uint8_t *)choice, 1, choice_repeats));
}

template <class T> void vbitsort(T *dst, T *scores, uint32_t *indices, uint8_t repeats) {
    AscendC::Sort32(aivsim::local_at(dst), aivsim::local_at(scores), aivsim::local_at(indices),
                    repeats);
}

template <class T>
void vmrgsort4(T *dst, T *const *lists, uint8_t repeats, uint16_t first, uint16_t second,
               uint16_t third, uint16_t fourth, bool until_any, uint8_t valid) {
    using aivsim::local_at;
    const uint16_t lengths[] = {first, second, third, fourth};
    AscendC::MrgSort<T>(
        local_at(dst),
        {local_at(lists[0]), local_at(lists[1]), local_at(lists[2]), local_at(lists[3])},
        {lengths, until_any, valid, repeats});
}

/* The same, with its arguments packed as the instruction has them. */
template <class T> void vmrgsort4(T *dst, T *const *lists, uint64_t lengths, uint64_t fields) {
    vmrgsort4(dst, lists, fields, lengths, lengths >> 16, lengths >> 32, lengths >> 48,
              fields >> 12 & 1, fields >> 8 & 0xF);
}

/* ---- The vector unit's registers ---- */

inline void set_cmpmask(const void *from) {
    AscendC::SetCmpMask(aivsim::in_ub(from));
}

inline void get_cmpmask(void *to) {
    AscendC::GetCmpMask(aivsim::in_ub(to));
}

template <class T> void set_deqscale(T value) {
    aiv_set_scale(aivsim::here(), aivsim::bits_of(value));
}

#define AIVSIM_READ_RESULT(name, result)                       \
    inline int64_t name() {                                    \
        return aivsim::result_if_used(aivsim::here(), result); \
    }
AIVSIM_READ_RESULT(get_rsvd_cnt, AIV_RESULT_KEPT)
AIVSIM_READ_RESULT(get_acc_val, AIV_RESULT_SUM)
AIVSIM_READ_RESULT(get_max_min_cnt, AIV_RESULT_EXTREME)
AIVSIM_READ_RESULT(get_vms4_sr, AIV_RESULT_MERGED)
#endif
