/* Casts that scale, by what SetDeqScale has set or by an operand. */
#pragma once

#include "aivsim_device/vector_arithmetic.h"
#include "aivsim_device/vector_scalars.h"

AIV_DECLARE_OPERATION(add_dequantise);
AIV_DECLARE_OPERATION(quantise);
AIV_DECLARE_OPERATION(quantise_by);
AIV_DECLARE_OPERATION(muls_cast);
AIV_DECLARE_OPERATION(muls_cast_element);

namespace aivsim {

inline uint64_t quantiser(float scale, int16_t offset, bool is_signed) {
    return bits_of(scale) | uint64_t(offset & 0x1FF) << 37 | uint64_t(is_signed) << 46;
}

/* The table that SetDeqScale was last given. */
inline Span quantisers;

template <class T, class U>
void quantise(AivIssue how, bool by_table, bool high, AivStrided dst, AivStrided a) {
    if constexpr (sizeof(U) == 4)
        issue(AscendC::aiv_operation_dequantise, how, dst, a);
    else
        issue(by_table ? aiv_operation_quantise_by : aiv_operation_quantise, with(how, 0, high),
              dst, a, AscendC::LocalTensor<uint64_t>(quantisers));
}

} // namespace aivsim

namespace AscendC {

constexpr uint16_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() {}
    VdeqInfo(const float *scales, const int16_t *offsets, const bool *signs) {
        for (int i = 0; i < VDEQ_TENSOR_SIZE; i++)
            vdeqScale[i] = scales[i], vdeqOffset[i] = offsets[i], vdeqSignMode[i] = signs[i];
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetDeqScale(half scale) {
    aiv_set_scale(aivsim::here(), aivsim::bits_of(scale));
}

inline void SetDeqScale(float scale, int16_t offset, bool is_signed) {
    aiv_set_scale(aivsim::here(), aivsim::quantiser(scale, offset, is_signed));
}

template <class T> void SetDeqScale(const LocalTensor<T> &table, const VdeqInfo &info) {
    for (int i = 0; i < VDEQ_TENSOR_SIZE; i++)
        table.SetValue(
            i, aivsim::quantiser(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]));
    (aiv_sync_pipes)(aivsim::here(), AIV_S, AIV_V);
    aivsim::quantisers = table.span;
}

#define AIVSIM_CAST_DEQUANT(Name)                                                             \
    template <class T, class U, bool byTable = true, bool high = true>                        \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, uint32_t count) {           \
        aivsim::quantise<T, U>(aivsim::counted(count), byTable, high, aivsim::strided(dst),   \
                               aivsim::strided(a));                                           \
    }                                                                                         \
    template <class T, class U, bool isSetMask = true, bool byTable = true, bool high = true> \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Mask mask,          \
              uint8_t repeats, const UnaryRepeatParams &p) {                                  \
        aivsim::quantise<T, U>(mask.over(repeats, isSetMask, sizeof(U)), byTable, high,       \
                               aivsim::strided(dst, p.dstBlkStride, p.dstRepStride),          \
                               aivsim::strided(a, p.srcBlkStride, p.srcRepStride));           \
    }
AIVSIM_CAST_DEQUANT(CastDequant)
AIVSIM_CAST_DEQUANT(CastDeq)

template <class T = half, class U = int32_t>
void AddDeqRelu(const LocalTensor<T> &dst, const LocalTensor<U> &a, const LocalTensor<U> &b,
                int32_t count) {
    aivsim::issue(aiv_operation_add_dequantise, aivsim::counted(count), dst, a, b);
}

template <bool isSetMask = true>
void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &a,
                const LocalTensor<int32_t> &b, aivsim::Mask mask, uint8_t repeats,
                const BinaryRepeatParams &strides) {
    aivsim::issue_binary(aiv_operation_add_dequantise,
                         mask.over(repeats, isSetMask, sizeof(int32_t)), strides, dst, a, b);
}

#define AIVSIM_MULS_CAST(Name)                                                                \
    template <class = BinaryDefaultType, class = BinaryDefaultType,                           \
              const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T, class A, class B>  \
    void Name(const LocalTensor<T> &dst, const A &a, const B &b, uint32_t count) {            \
        aivsim::Sides<config.scalarTensorIndex, A, B>::issue(                                 \
            aiv_operation_muls_cast, aiv_operation_muls_cast_element, aivsim::counted(count), \
            aivsim::strided(dst), aivsim::packed, a, b);                                      \
    }
AIVSIM_MULS_CAST(MulsCast)
AIVSIM_MULS_CAST(FusedMulsCast)

} // namespace AscendC
