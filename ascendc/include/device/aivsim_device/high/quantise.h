/* Quantisation and its reverse, under the older names (AscendQuant) and the 950's (Quantize). */
#pragma once

#include "aivsim_device/high/call.h"

#define AIVSIM_QUANT_TYPES(Name, ...)               \
    enum class Name##Policy : int32_t{__VA_ARGS__}; \
    struct Name##Params {                           \
        uint32_t m, n, groupSize = 0;               \
    };

#define AIVSIM_OLDER_QUANT_TYPES(Name, ...)                                                     \
    enum class Name##Policy : int32_t{__VA_ARGS__, PER_CHANNEL_PER_GROUP, PER_TOKEN_PER_GROUP}; \
    struct Name##Param {                                                                        \
        uint32_t m, n, calCount, groupSize = 0;                                                 \
    };

namespace AscendC {

AIVSIM_QUANT_TYPES(Quantize, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
AIVSIM_QUANT_TYPES(AntiQuantize, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
AIVSIM_QUANT_TYPES(Dequantize, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
AIVSIM_OLDER_QUANT_TYPES(AscendQuant, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
AIVSIM_OLDER_QUANT_TYPES(AscendAntiQuant, PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP)
AIVSIM_OLDER_QUANT_TYPES(AscendDeQuant, PER_TOKEN, PER_GROUP)

struct QuantizeConfig {
    QuantizePolicy policy;
    bool hasOffset;
    RoundMode roundMode = RoundMode::CAST_RINT;
    int32_t kDim = 1;
};

struct AntiQuantizeConfig {
    AntiQuantizePolicy policy;
    bool hasOffset;
    int32_t kDim = 1;
};

struct DequantizeConfig {
    DequantizePolicy policy;
    bool hasOffset = false;
    int32_t kDim = 1;
};

struct AscendQuantConfig {
    constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t space,
                                bool adds = false, int32_t axis = 1,
                                RoundMode round = RoundMode::CAST_RINT)
        : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(space),
          hasOffset(adds), kDim(axis), roundMode(round) {}
    constexpr AscendQuantConfig(bool adds, int32_t axis = 1, RoundMode round = RoundMode::CAST_RINT)
        : AscendQuantConfig(0, 0, 0, 0, adds, axis, round) {}

    uint32_t calcCount, offsetCount, scaleCount, workLocalSize;
    bool hasOffset;
    int32_t kDim;
    RoundMode roundMode;
};
constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{false};

struct AscendAntiQuantConfig {
    bool hasOffset, isTranspose;
    int32_t kDim = 1;
};

struct AscendDeQuantConfig {
    bool hasOffset;
    int32_t kDim = 1;
};

struct AntiQuantShapeInfo {
    uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };

struct DequantParams {
    uint32_t m, n, calCount;
};

} // namespace AscendC

namespace aivsim {

/* The data's shape, and that of a group which shares a scale. There, 0 stands for all. */
struct Groups {
    uint32_t rows, columns, pitch, group_rows = 0, group_columns = 0;
};

constexpr Groups by_channel(uint32_t count, uint32_t channels) {
    return {channels ? count / channels : 0, channels, channels, 0, 1};
}

template <auto policy>
constexpr Groups by_policy(uint32_t m, uint32_t n, uint32_t size, bool along_rows) {
    using Policy = decltype(policy);
    static_assert(policy <= Policy::PER_GROUP, "this policy is reserved");
    if (policy == Policy::PER_GROUP)
        return {m, n, n, along_rows ? 1 : size, along_rows ? size : 1};
    if (policy == Policy::PER_TOKEN)
        return {m, n, n, 1};
    return {m, n, n, 0, int(policy) != 0};
}

/* A scale or an offset is a tensor or a number. */
struct Factor {
    template <class T> Factor(const AscendC::LocalTensor<T> &tensor) : tensor(argument(tensor)) {}
    template <class T> Factor(T number) : value(float(number)) {}

    /* Adding -0 changes nothing, not even a zero's sign. */
    Factor only_if(bool used) const {
        return used ? *this : Factor(-0.0F);
    }

    AivRoutineArgument tensor = {};
    float value = 0;
};

template <class T> constexpr bool is_float4 = counts_halves<T> && !std::is_same_v<T, int4b_t>;

/* Floats of 4 bits take no offset. */
template <class D, class A>
void rescale(const char *name, const Tmp &tmp, const D &dst, const A &a, Factor scale,
             Factor offset, Groups shape, bool halves = false,
             AscendC::RoundMode round = AscendC::RoundMode::CAST_NONE) {
    if (is_float4<typename D::PrimType> || is_float4<typename A::PrimType>)
        offset = offset.only_if(false);
    routine(name, false, tmp, dst, a, scale.tensor, scale.value, offset.tensor, offset.value,
            shape.group_rows, shape.group_columns, aiv_max(int(round) - 1, 0), halves, shape.rows,
            shape.columns, shape.pitch);
}

template <class T, class A>
void antiquantise(const Tmp &tmp, const AscendC::LocalTensor<T> &dst, const A &a, Factor scale,
                  Factor offset, Groups shape) {
    rescale("AntiQuantize", tmp, dst, a, scale, offset, shape, !on_950 && std::is_same_v<T, half>);
}

/* ---- What follows AscendQuant's source: a scale, an offset, and up to three counts ---- */

template <class... Counts>
using IfCounts = std::enable_if_t<(std::is_convertible_v<Counts, uint32_t> && ...)>;

template <class... Counts> Groups quant_shape(uint32_t size, float, Counts... counts) {
    ((size = counts), ...);
    return {1, size, size};
}

template <class T> Groups quant_shape(uint32_t size, const AscendC::LocalTensor<T> &scale) {
    return by_channel(size, scale.GetSize());
}

template <class T, class... Counts>
Groups quant_shape(uint32_t size, const AscendC::LocalTensor<T> &, uint32_t scales,
                   Counts... counts) {
    ((size = counts), ...);
    return by_channel(size, scales);
}

/* A config's counts, if it has them, take the place of the call's. */
template <class T, class A, class Scale, class... Counts>
void ascend_quant(const AscendC::AscendQuantConfig &config, const Tmp &tmp,
                  const AscendC::LocalTensor<T> &dst, const A &a, const Scale &scale, Factor offset,
                  Counts... counts) {
    Groups shape = quant_shape(a.GetSize(), scale, counts...);
    if (config.calcCount && config.workLocalSize && (config.scaleCount || !shape.group_columns))
        shape = quant_shape(0, scale, config.scaleCount, config.calcCount);
    rescale("Quantize", tmp, dst, a, scale, offset, shape, std::is_same_v<T, int8_t>);
}

/* With no shapeInfo, `scale` gives its own shape, or else its size does. */
template <bool transposed, class A, class Scale>
Groups antiquant_shape(const A &a, const Scale &scale, uint32_t k,
                       const AscendC::AntiQuantShapeInfo &info) {
    uint32_t count = a.GetSize(), n = k ? count / k : 0;
    if constexpr (std::is_class_v<Scale> && !std::is_convertible_v<Scale, float>) {
        uint32_t groups = transposed ? info.scaleWidth : info.scaleHeight;
        if (!groups && scale.GetShapeInfo().shapeDim == 2)
            groups = scale.GetShapeInfo().shape[transposed];
        else if (!groups && n)
            groups = scale.GetSize() / n;
        uint32_t size = groups ? k / groups : k;
        return transposed ? Groups{n, k, k, 1, size} : Groups{k, n, n, size, 1};
    }
    return {1, count, count};
}

/* In its usual mode, AscendDequant cuts one long row into rows of calCount. */
template <class T> Groups dequant_shape(AscendC::DequantParams p, AscendC::DeQuantMode mode) {
    if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && p.m == 1 && p.calCount &&
        p.calCount * sizeof(T) % 32 == 0 && p.n % p.calCount == 0)
        return by_channel(p.n, p.calCount);
    return {p.m, p.calCount, p.n, 0, 1};
}

} // namespace aivsim

/* Another result than int8 is named before the source's type, and then there is no config. */
#define AIVSIM_ASCEND_QUANT(TMP, tmp, Scale, Offset)                                            \
    template <class T, bool isReuseSource = false,                                              \
              const AscendQuantConfig &config = ASCEND_QUANT_DEFAULT_CFG, class... Counts>      \
    aivsim::IfCounts<Counts...> AscendQuant(const LocalTensor<int8_t> &dst,                     \
                                            const LocalTensor<T> &a, TMP const Scale &scale,    \
                                            const Offset &offset, Counts... counts) {           \
        aivsim::ascend_quant(config, tmp, dst, a, scale, offset, uint32_t(counts)...);          \
    }                                                                                           \
    template <class U, class T, bool isReuseSource = false, class... Counts>                    \
    aivsim::IfCounts<Counts...> AscendQuant(const LocalTensor<U> &dst, const LocalTensor<T> &a, \
                                            TMP const Scale &scale, const Offset &offset,       \
                                            Counts... counts) {                                 \
        aivsim::ascend_quant(ASCEND_QUANT_DEFAULT_CFG, tmp, dst, a, scale, offset,              \
                             uint32_t(counts)...);                                              \
    }

#define AIVSIM_ASCEND_ANTIQUANT(TMP, tmp, Factor)                                                  \
    template <class U, class T, bool transposed>                                                   \
    void AscendAntiQuant(const LocalTensor<T> &dst, const LocalTensor<U> &a, const Factor &offset, \
                         const Factor &scale, TMP uint32_t k,                                      \
                         const AntiQuantShapeInfo &info = {}) {                                    \
        aivsim::antiquantise(tmp, dst, a, scale, offset,                                           \
                             aivsim::antiquant_shape<transposed>(a, scale, k, info));              \
    }
#define AIVSIM_ASCEND_ANTIQUANT_BY_SCALE(Factor)                                                  \
    template <class U, class T, bool transposed>                                                  \
    void AscendAntiQuant(const LocalTensor<T> &dst, const LocalTensor<U> &a, const Factor &scale, \
                         const LocalTensor<uint8_t> &tmp, uint32_t k,                             \
                         const AntiQuantShapeInfo &info = {}) {                                   \
        aivsim::antiquantise(tmp, dst, a, scale, -0.0F,                                           \
                             aivsim::antiquant_shape<transposed>(a, scale, k, info));             \
    }

#define AIVSIM_ASCEND_DEQUANT(TMP, tmp, Scale)                                           \
    template <class T, class U, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW> \
    void AscendDequant(const LocalTensor<T> &dst, const LocalTensor<int32_t> &a,         \
                       const Scale &scale, TMP DequantParams p) {                        \
        aivsim::rescale("Dequantize", tmp, dst, a, scale, -0.0F,                         \
                        aivsim::dequant_shape<T>(p, mode));                              \
    }

#define AIVSIM_ASCEND_DEQUANT_BY_COUNT(TMP, tmp)                                         \
    template <class T, class U, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW> \
    void AscendDequant(const LocalTensor<T> &dst, const LocalTensor<int32_t> &a,         \
                       const LocalTensor<U> &scale, TMP uint32_t count) {                \
        aivsim::rescale("Dequantize", tmp, dst, a, scale, -0.0F,                         \
                        aivsim::dequant_shape<T>({1, a.GetSize(), count}, mode));        \
    }

/* A group has 32 values along k. */
#define AIVSIM_ANTIQUANT_BY_EXPONENTS(TMP, tmp)                                \
    template <class U, class T, bool transposed>                               \
    void AscendAntiQuant(const LocalTensor<T> &dst, const LocalTensor<U> &a,   \
                         const LocalTensor<fp8_e8m0_t> &scale, TMP uint32_t k, \
                         const AntiQuantShapeInfo & = {}) {                    \
        uint32_t n = k ? a.GetSize() / k : 0;                                  \
        aivsim::antiquantise(tmp, dst, a, scale, -0.0F,                        \
                             transposed ? aivsim::Groups{n, k, k, 1, 32}       \
                                        : aivsim::Groups{k, n, n, 32, 1});     \
    }

/* The calls of the 950 that go by a policy. */
#define AIVSIM_POLICY(policy, m, p, along_rows) \
    aivsim::by_policy<policy>(m, p.n, p.groupSize, along_rows)
#define AIVSIM_ROWS_OF(p) (p.n ? p.calCount / p.n : 0)

#define AIVSIM_POLICY_FORMS(TMP, tmp)                                                              \
    template <const QuantizeConfig &config, class T, class U, class Scale, class Offset>           \
    void Quantize(const LocalTensor<T> &dst, const LocalTensor<U> &a, TMP const Scale &scale,      \
                  const Offset &offset, const QuantizeParams &p) {                                 \
        aivsim::rescale(                                                                           \
            "Quantize", tmp, dst, a, scale, aivsim::Factor(offset).only_if(config.hasOffset),      \
            AIVSIM_POLICY(config.policy, p.m, p, config.kDim), false, config.roundMode);           \
    }                                                                                              \
    template <const AntiQuantizeConfig &config, class T, class U, class Scale, class Offset>       \
    void AntiQuantize(const LocalTensor<T> &dst, const LocalTensor<U> &a, const Scale &scale,      \
                      const Offset &offset, TMP const AntiQuantizeParams &p) {                     \
        aivsim::antiquantise(tmp, dst, a, scale, aivsim::Factor(offset).only_if(config.hasOffset), \
                             AIVSIM_POLICY(config.policy, p.m, p, config.kDim));                   \
    }                                                                                              \
    template <const DequantizeConfig &config, class T, class U, class Scale, class Offset>         \
    void Dequantize(const LocalTensor<T> &dst, const LocalTensor<U> &a, const Scale &scale,        \
                    const Offset &, TMP const DequantizeParams &p) {                               \
        static_assert(!config.hasOffset, "Dequantize takes no offset");                            \
        aivsim::rescale("Dequantize", tmp, dst, a, scale, -0.0F,                                   \
                        AIVSIM_POLICY(config.policy, p.m, p, config.kDim));                        \
    }                                                                                              \
    template <class T, class U, class V, bool isReuseSource = false,                               \
              const AscendQuantConfig &config, const AscendQuantPolicy &policy, class Offset>      \
    void AscendQuant(const LocalTensor<T> &dst, const LocalTensor<U> &a,                           \
                     TMP const LocalTensor<V> &scale, const Offset &offset,                        \
                     const AscendQuantParam &p) {                                                  \
        aivsim::rescale(                                                                           \
            "Quantize", tmp, dst, a, scale, aivsim::Factor(offset).only_if(config.hasOffset),      \
            AIVSIM_POLICY(policy, AIVSIM_ROWS_OF(p), p, config.kDim), false, config.roundMode);    \
    }                                                                                              \
    template <class T, class U, class V, const AscendAntiQuantConfig &config,                      \
              const AscendAntiQuantPolicy &policy>                                                 \
    void AscendAntiQuant(const LocalTensor<T> &dst, const LocalTensor<U> &a,                       \
                         const LocalTensor<V> &scale, const LocalTensor<V> &offset,                \
                         TMP const AscendAntiQuantParam &p) {                                      \
        aivsim::antiquantise(tmp, dst, a, scale, aivsim::Factor(offset).only_if(config.hasOffset), \
                             AIVSIM_POLICY(policy, AIVSIM_ROWS_OF(p), p,                           \
                                           (config.kDim == 1) != config.isTranspose));             \
    }                                                                                              \
    template <class T, class U, class V, const AscendDeQuantConfig &config,                        \
              const AscendDeQuantPolicy &policy>                                                   \
    void AscendDequant(const LocalTensor<T> &dst, const LocalTensor<U> &a,                         \
                       const LocalTensor<V> &scale, const LocalTensor<V> &,                        \
                       TMP const AscendDeQuantParam &p) {                                          \
        aivsim::rescale("Dequantize", tmp, dst, a, scale, -0.0F,                                   \
                        AIVSIM_POLICY(policy, AIVSIM_ROWS_OF(p), p, config.kDim));                 \
    }

namespace AscendC {

AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_QUANT, float, float)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_QUANT, LocalTensor<T>, aivsim::Scalar<T>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_QUANT, LocalTensor<T>, LocalTensor<T>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_ANTIQUANT, LocalTensor<T>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_ANTIQUANT, aivsim::Scalar<T>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_DEQUANT, LocalTensor<U>)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_DEQUANT, U)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ASCEND_DEQUANT_BY_COUNT)
AIVSIM_ASCEND_ANTIQUANT_BY_SCALE(LocalTensor<T>)
AIVSIM_ASCEND_ANTIQUANT_BY_SCALE(aivsim::Scalar<T>)
#if __NPU_ARCH__ == 3510
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_POLICY_FORMS)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_ANTIQUANT_BY_EXPONENTS)
#endif

template <class T, class U, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW, class... Tmp>
void AscendDequant(const LocalTensor<T> &dst, const LocalTensor<int32_t> &a,
                   const LocalTensor<U> &scale, const LocalTensor<Tmp> &...tmp) {
    AscendDequant<T, U, mode>(dst, a, scale, tmp..., scale.GetSize());
}

} // namespace AscendC
