/* The C API's vector calls on memory, which only the 910B has. Most come with strides, with a
 * count, and as NAME_sync, which then waits for all pipes. */
#pragma once

#include "aivsim_device/c_api/core.h"

#if __NPU_ARCH__ != 3510
namespace aivsim::rows {

/* As on a device, the count stays in the mask register. */
template <class... Operands>
void run_counted(const AivOperation &operation, int mode, uint64_t value, uint32_t count,
                 const Operands &...operands) {
    set_mask_count();
    set_vector_mask(0, count);
    run(operation, mode, value, 1, operands...);
    set_mask_norm();
}

} // namespace aivsim::rows

#define AIVSIM_C_COUNTED(name, row, mode, To, From)                       \
    template <class T, class U> void name(T *dst, U *a, uint32_t count) { \
        using namespace aivsim::rows;                                     \
        run_counted(row, mode, 0, count, at((To *)dst), at((From *)a));   \
    }                                                                     \
    AIVSIM_C_SYNC(name)
#define AIVSIM_C_UNARY(intrinsic, name, row, mode)               \
    AIVSIM_UNARY_AS(asc_##name, aiv_operation_##row, mode, T, U) \
    AIVSIM_C_COUNTED(asc_##name, aiv_operation_##row, mode, T, U)
#define AIVSIM_C_CAST(intrinsic, name, From, To, mode)              \
    AIVSIM_UNARY_AS(asc_##name, aiv_operation_cast, mode, To, From) \
    AIVSIM_C_COUNTED(asc_##name, aiv_operation_cast, mode, To, From)
#define AIVSIM_C_REDUCING(intrinsic, name, row, mode)         \
    AIVSIM_REDUCING_AS(asc_##name, aiv_operation_##row, mode) \
    AIVSIM_C_COUNTED(asc_##name, aiv_operation_##row, mode, T, U)
#define AIVSIM_C_BINARY(intrinsic, name, row, mode)                                   \
    AIVSIM_BINARY_AS(asc_##name, aiv_operation_##row, mode)                           \
    template <class T, class U> void asc_##name(T *dst, U *a, U *b, uint32_t count) { \
        using namespace aivsim::rows;                                                 \
        run_counted(aiv_operation_##row, mode, 0, count, at(dst), at(a), at(b));      \
    }                                                                                 \
    AIVSIM_C_SYNC(asc_##name)
#define AIVSIM_C_SCALAR(intrinsic, name, row, mode)                                            \
    AIVSIM_SCALAR_AS(asc_##name, aiv_operation_##row, mode)                                    \
    template <class T, class U>                                                                \
    void asc_##name(T *dst, U *a, aivsim::Scalar<U> value, uint32_t count) {                   \
        using namespace aivsim::rows;                                                          \
        run_counted(aiv_operation_##row, mode, aivsim::bits_of(value), count, at(dst), at(a)); \
    }                                                                                          \
    AIVSIM_C_SYNC(asc_##name)
#define AIVSIM_C_COMPARING(name, mode)                                        \
    AIVSIM_TO_MASK_AS(asc_##name, mode)                                       \
    AIVSIM_BINARY_AS(asc_##name, aiv_operation_compare, mode)                 \
    AIVSIM_SCALAR_AS(asc_##name##_scalar, aiv_operation_compare_scalar, mode) \
    AIVSIM_C_SYNC(asc_##name)                                                 \
    AIVSIM_C_SYNC(asc_##name##_scalar)
#define AIVSIM_C_EXTREMES(which)                                                          \
    AIVSIM_C_REDUCING(, repeat_reduce_##which##_value_index, reduce_##which##_indexed, 0) \
    AIVSIM_C_REDUCING(, repeat_reduce_##which##_index_value, reduce_##which##_indexed, 1) \
    AIVSIM_C_REDUCING(, repeat_reduce_##which##_only_value, reduce_##which, 0)            \
    AIVSIM_C_REDUCING(, repeat_reduce_##which##_only_index, reduce_##which##_index, 0)    \
    template <class T> void asc_get_reduce_##which##_cnt(T &value, uint32_t &index) {     \
        uint64_t bits = get_max_min_cnt();                                                \
        value = aivsim::from_bits<T>(bits);                                               \
        index = bits >> 32;                                                               \
    }

AIVSIM_UNARY_INSTRUCTIONS(AIVSIM_C_UNARY)
AIVSIM_BINARY_INSTRUCTIONS(AIVSIM_C_BINARY)
AIVSIM_SCALAR_INSTRUCTIONS(AIVSIM_C_SCALAR)
AIVSIM_REDUCING_INSTRUCTIONS(AIVSIM_C_REDUCING)
AIVSIM_CASTS(AIVSIM_C_CAST)
AIVSIM_COMPARISONS(AIVSIM_C_COMPARING)
AIVSIM_C_SCALAR(, shiftright_round, shift_right_rounded, 0)
AIVSIM_C_EXTREMES(max)
AIVSIM_C_EXTREMES(min)

template <class T, class... Rest>
void asc_sub_scalar(T *dst, T *a, aivsim::Scalar<T> value, Rest... rest) {
    asc_add_scalar(dst, a, -value, rest...);
}

template <class T>
void asc_duplicate(T *dst, aivsim::Scalar<T> value, uint8_t repeats, uint16_t dst_blocks,
                   uint16_t dst_repeats) {
    vector_dup(dst, value, repeats, dst_blocks, 1, dst_repeats, 0);
}

template <class T> void asc_duplicate(T *dst, aivsim::Scalar<T> value, uint32_t count) {
    using namespace aivsim::rows;
    run_counted(aiv_operation_duplicate, 0, aivsim::bits_of(value), count, at(dst));
}

template <class T>
void asc_gather(T *dst, T *a, uint32_t *offsets, uint16_t dst_repeats, uint8_t repeats) {
    vgather(dst, offsets, reinterpret_cast<uint64_t>(a), dst_repeats, repeats);
}

template <class T> void asc_gather(T *dst, T *a, uint32_t *offsets, uint32_t count) {
    using namespace aivsim::rows;
    run_counted(aiv_operation_gather, 0, 0, count, at(dst), at(a), at(offsets));
}

template <class T>
void asc_gather_datablock(T *dst, T *a, uint32_t *offsets, uint16_t dst_repeats, uint8_t dst_blocks,
                          uint8_t repeats) {
    vgatherb(dst, offsets, reinterpret_cast<uint64_t>(a), dst_repeats, dst_blocks, repeats);
}

template <class T, class U>
void asc_reduce(T *dst, T *a, U *choice, uint16_t repeats, uint8_t a_blocks, uint8_t pattern,
                uint16_t a_repeats, uint8_t choice_repeats) {
    vreducev2(dst, a, choice, repeats, a_blocks, pattern, a_repeats, choice_repeats);
}

template <class T, class U> void asc_reduce(T *dst, T *a, U *choice, uint32_t count) {
    using namespace aivsim::rows;
    run_counted(aiv_operation_compress, 0, 0, count, at(dst), at(a), at(choice));
}

inline void asc_get_vms4_sr(uint16_t *taken) {
    AscendC::GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);
}

AIVSIM_C_SAME(asc_brcb, vbrcb)
AIVSIM_C_SAME(asc_transpose, vtranspose)
AIVSIM_C_SAME(asc_bitsort, vbitsort)
AIVSIM_C_SAME(asc_mrgsort4, vmrgsort4)
AIVSIM_C_SAME(asc_set_cmp_mask, set_cmpmask)
AIVSIM_C_SAME(asc_get_cmp_mask, get_cmpmask)
AIVSIM_C_SAME(asc_get_rsvd_count, get_rsvd_cnt)
AIVSIM_C_SAME(asc_get_acc_val, get_acc_val)
AIVSIM_C_SAME(asc_set_deq_scale, AscendC::SetDeqScale)
AIVSIM_C_SAME(asc_set_mask_count, set_mask_count)
AIVSIM_C_SAME(asc_set_mask_norm, set_mask_norm)
AIVSIM_C_SAME(asc_set_vector_mask, set_vector_mask)

AIVSIM_C_SYNC(asc_sub_scalar)
AIVSIM_C_SYNC(asc_duplicate)
AIVSIM_C_SYNC(asc_gather)
AIVSIM_C_SYNC(asc_gather_datablock)
AIVSIM_C_SYNC(asc_reduce)
AIVSIM_C_SYNC(asc_brcb)
AIVSIM_C_SYNC(asc_transpose)
AIVSIM_C_SYNC(asc_bitsort)
AIVSIM_C_SYNC(asc_mrgsort4)
#endif
