/* The host helpers of mathematics, activations, reductions and fills. */
#pragma once

#include "space.h"

/* The last argument, if there is one, is a parameter that comes first. */
#define AIVSIM_SIZES_OF(Name, routine, ...)                                                    \
    inline bool Get##Name##MaxMinTmpSize(__VA_ARGS__ const TensorShape &shape, uint32_t bytes, \
                                         bool reuse, uint32_t &most, uint32_t &least) {        \
        return aivsim::Sizes(routine, shape, bytes, reuse, most, least);                       \
    }                                                                                          \
    inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__ uint32_t bytes, uint32_t &factor,   \
                                               uint32_t &extra) {                              \
        aivsim::Factors(routine, bytes, factor, extra);                                        \
    }
#define AIVSIM_SIZES(Name) AIVSIM_SIZES_OF(Name, #Name)
#define AIVSIM_SIZES_ON(Name, routine) \
    AIVSIM_SIZES_OF(Name, #routine, const platform_ascendc::PlatformAscendC &, )

#define AIVSIM_REDUCTION_SIZES(Name)                                                              \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, TensorDataType dtype,          \
                                         ReducePattern pattern, bool, bool reuse, uint32_t &most, \
                                         uint32_t &least) {                                       \
        aivsim::Sizes(pattern == ReducePattern::AR ? #Name "AR" : #Name "RA", shape,              \
                      ge::GetSizeByDataType(dtype), reuse, most, least);                          \
    }

namespace AscendC {

// clang-format off
AIVSIM_SIZES(Sin)   AIVSIM_SIZES(Cos)   AIVSIM_SIZES(Tan)   AIVSIM_SIZES(Asin)  AIVSIM_SIZES(Acos)
AIVSIM_SIZES(Atan)  AIVSIM_SIZES(Sinh)  AIVSIM_SIZES(Cosh)  AIVSIM_SIZES(Tanh)  AIVSIM_SIZES(Asinh)
AIVSIM_SIZES(Acosh) AIVSIM_SIZES(Atanh) AIVSIM_SIZES(Erf)   AIVSIM_SIZES(Erfc)  AIVSIM_SIZES(Exp)
AIVSIM_SIZES(Log)   AIVSIM_SIZES(Log2)  AIVSIM_SIZES(Log10) AIVSIM_SIZES(Ceil)  AIVSIM_SIZES(Floor)
AIVSIM_SIZES(Trunc) AIVSIM_SIZES(Frac)  AIVSIM_SIZES(Sign)  AIVSIM_SIZES(Fmod)  AIVSIM_SIZES(Hypot)
AIVSIM_SIZES(Axpy)  AIVSIM_SIZES(Xor)   AIVSIM_SIZES(GeGLU) AIVSIM_SIZES(ReGlu) AIVSIM_SIZES(Lgamma)
AIVSIM_SIZES(Digamma) AIVSIM_SIZES(Sigmoid) AIVSIM_SIZES(ReduceXorSum) AIVSIM_SIZES(WelfordFinalize)
AIVSIM_SIZES_OF(Clamp, "ClampMax")

/* With a configuration, the polynomial asks for no space. */
AIVSIM_SIZES_OF(Sin, config.algo == SinAlgo::RADIAN_REDUCTION ? "SinReduced" : nullptr, const SinConfig &config, )
AIVSIM_SIZES_OF(Cos, config.algo == CosAlgo::RADIAN_REDUCTION ? "CosReduced" : nullptr, const CosConfig &config, )

AIVSIM_SIZES_ON(Round, Round) AIVSIM_SIZES_ON(Rint, Rint)   AIVSIM_SIZES_ON(SinCos, SinCos)
AIVSIM_SIZES_ON(Fma, Fma)     AIVSIM_SIZES_ON(Where, Where) AIVSIM_SIZES_ON(IsInf, IsInf)
AIVSIM_SIZES_ON(IsNan, IsNan)
AIVSIM_SIZES_ON(BitwiseAnd, BitwiseAnd) AIVSIM_SIZES_ON(LogicalAnd, LogicalAnd)
AIVSIM_SIZES_ON(BitwiseOr, BitwiseOr)   AIVSIM_SIZES_ON(LogicalOr, LogicalOr)
AIVSIM_SIZES_ON(BitwiseXor, BitwiseXor) AIVSIM_SIZES_ON(LogicalXor, LogicalXor)
AIVSIM_SIZES_ON(BitwiseNot, BitwiseNot) AIVSIM_SIZES_ON(LogicalNot, LogicalNot)
AIVSIM_SIZES_ON(LogicalAnds, LogicalAnd) AIVSIM_SIZES_ON(LogicalOrs, LogicalOr)

AIVSIM_REDUCTION_SIZES(ReduceSum) AIVSIM_REDUCTION_SIZES(ReduceMean) AIVSIM_REDUCTION_SIZES(ReduceProd)
AIVSIM_REDUCTION_SIZES(ReduceMax) AIVSIM_REDUCTION_SIZES(ReduceMin)
AIVSIM_REDUCTION_SIZES(ReduceAny) AIVSIM_REDUCTION_SIZES(ReduceAll)

AIVSIM_SIZES_APART(Gelu, Gelu)
    // clang-format on

    /* ---- Mathematics and activations ---- */

    inline void GetPowerMaxMinTmpSize(const TensorShape &bases, const TensorShape &exponents, bool,
                                      uint32_t bytes, bool, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("Power", aivsim::Larger(bases, exponents), bytes, false, most, least);
}

inline void GetPowerTmpBufferFactorSize(bool, bool, bool, uint32_t bytes, uint32_t &factor,
                                        uint32_t &extra) {
    aivsim::Factors("Power", bytes, factor, extra);
}

inline void GetGeluMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most,
                                 uint32_t &least) {
    aivsim::Sizes("Gelu", shape, bytes, false, most, least);
}

inline void GetSiluTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse, uint32_t &most,
                           uint32_t &least) {
    aivsim::Sizes("Silu", shape, bytes, reuse, most, least);
}

inline void GetSwishTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse, uint32_t &most,
                            uint32_t &least) {
    aivsim::Sizes("Swish", shape, bytes, reuse, most, least);
}

inline void GetSwiGLUMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most,
                                   uint32_t &least, bool reuse) {
    aivsim::Sizes("SwiGLU", shape, bytes, reuse, most, least);
}

inline void GetSwiGLUTmpBufferFactorSize(uint32_t bytes, uint32_t &factor, uint32_t &extra) {
    aivsim::Factors("SwiGLU", bytes, factor, extra);
}

/* ---- Reductions and fills ---- */

inline void GetSumMaxMinTmpSize(uint32_t count, uint32_t bytes, bool reuse, uint32_t &most,
                                uint32_t &least) {
    aivsim::Sizes("Sum", {1, count}, bytes, reuse, most, least);
}

inline void GetMeanMaxMinTmpSize(uint32_t count, uint32_t bytes, uint32_t, bool reuse,
                                 uint32_t &most, uint32_t &least) {
    aivsim::Sizes("Mean", {1, count}, bytes, reuse, most, least);
}

inline void GetMeanTmpBufferFactorSize(uint32_t bytes, uint32_t &factor, uint32_t &extra) {
    factor = 1;
    extra = uint32_t(aivsim::Space("Mean", {1, 1}, bytes, false).least_bytes);
}

inline void GetCumSumMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool, bool reuse,
                                   uint32_t &most, uint32_t &least) {
    aivsim::Sizes("CumSum", shape, bytes, reuse, most, least);
}

inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC &,
                                      const TensorShape &, const TensorShape &to, uint32_t bytes,
                                      bool reuse, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("Broadcast", to, bytes, reuse, most, least);
}

inline void GetArangeMaxMinTmpSize(uint32_t &most, uint32_t &least) {
    aivsim::Sizes("Arange", {1, 1}, sizeof(float), false, most, least);
}

inline void GetArithProgressionMaxMinTmpSize(uint32_t &most, uint32_t &least) {
    GetArangeMaxMinTmpSize(most, least);
}

} // namespace AscendC
