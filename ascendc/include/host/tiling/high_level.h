/* The host helpers of the high-level calls. The sizes of temporary space come from the routines
 * themselves, so a kernel that is given them passes the routines' checks. */
#pragma once

#include <aivsim/routine_space.h>

#include "../graph/types.h"
#include "../register/tilingdata_base.h"
#include "aivsim_common/high_tilings.h"
#include "platform/platform_ascendc.h"

#define AIVSIM_RECORD_WHOLE(name) TILING_DATA_FIELD_DEF(uint32_t, name)
#define AIVSIM_RECORD_FLOAT(name) TILING_DATA_FIELD_DEF(float, name)
#define AIVSIM_RECORD(Name, FIELDS) \
    BEGIN_TILING_DATA_DEF(Name) FIELDS(AIVSIM_RECORD_WHOLE, AIVSIM_RECORD_FLOAT) END_TILING_DATA_DEF

namespace optiling {
AIVSIM_HIGH_TILINGS(AIVSIM_RECORD)
} // namespace optiling

namespace AscendC {
using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
} // namespace AscendC

namespace aivsim {

/* A shape as rows of its last axis. */
struct Matrix {
    Matrix(uint32_t rows, uint32_t columns) : rows(rows), columns(columns) {}
    Matrix(const ge::Shape &shape) {
        for (int64_t length : shape.GetDims()) {
            rows *= columns;
            columns = uint32_t(length);
        }
    }

    uint32_t rows = 1, columns = 1;
};

/* The normalisations take [B, S, H], and some the H before padding as a fourth. */
inline Matrix Bsh(const ge::Shape &shape) {
    if (shape.GetDimNum() != 4)
        return shape;
    return {uint32_t(shape.GetDim(0) * shape.GetDim(1)), uint32_t(shape.GetDim(2))};
}

inline AivRoutineSpace Space(const char *name, Matrix data, uint32_t type_bytes, bool reuse) {
    auto *platform = platform_ascendc::PlatformAscendCManager::GetInstance();
    AivArch arch = platform ? AivArch(platform->GetCurNpuArch()) : AIV_ARCH_910B;
    return aiv_routine_space(name, {arch, data.rows, data.columns, int(type_bytes), reuse});
}

inline bool Sizes(const char *name, Matrix data, uint32_t type_bytes, bool reuse, uint32_t &most,
                  uint32_t &least) {
    AivRoutineSpace space = Space(name, data, type_bytes, reuse);
    most = uint32_t(space.most_bytes);
    least = uint32_t(space.least_bytes);
    return true;
}

/* The space for a repeat of data, in repeats. */
inline void Factors(const char *name, uint32_t type_bytes, uint32_t &factor, uint32_t &extra) {
    factor = uint32_t(Space(name, {1, 1}, type_bytes, false).least_bytes / 256);
    extra = 0;
}

/* `tiling` is a plain structure, or the record that has the same members. */
template <class Plain, class Tiling> bool Give(const Plain &plain, Tiling &tiling) {
    static_assert(sizeof plain == sizeof tiling, "this is another call's tiling");
    std::memcpy(static_cast<void *>(&tiling), &plain, sizeof plain);
    return true;
}

template <class Plain> Plain BshTiling(const ge::Shape &shape, uint32_t unpadded) {
    Plain plain;
    plain.bLength = uint32_t(shape.GetDim(0));
    plain.sLength = uint32_t(shape.GetDim(1));
    plain.hLength = uint32_t(shape.GetDim(2));
    plain.originalHLength = unpadded;
    return plain;
}

template <class Tiling>
bool GiveLayerNorm(const ge::Shape &shape, uint32_t unpadded, uint32_t space, Tiling &tiling) {
    auto plain = BshTiling<AscendC::tiling::LayerNormTiling>(shape, unpadded);
    plain.meanVarSize = plain.bLength * plain.sLength;
    plain.inputXSize = plain.meanVarSize * plain.hLength;
    plain.tmpBufSize = space / sizeof(float);
    plain.lastDimValueBack = 1.0F / float(unpadded);
    return Give(plain, tiling);
}

template <class Tiling>
void GiveSoftMax(Matrix data, uint32_t type_bytes, uint32_t space, Tiling &tiling) {
    Give(softmax_tiling<AscendC::tiling::SoftMaxTiling>(data.rows, data.columns, type_bytes, space),
         tiling);
}

} // namespace aivsim

/* The last argument, if there is one, is a parameter that comes first and changes no size. */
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

/* The flags that follow the type's size change no size here. */
#define AIVSIM_SOFTMAX_SIZES(Name, routine)                                              \
    template <class... Flags>                                                            \
    uint32_t Get##Name##MaxTmpSize(const TensorShape &shape, uint32_t bytes, Flags...) { \
        return uint32_t(aivsim::Space(#routine, shape, bytes, false).most_bytes);        \
    }                                                                                    \
    template <class... Flags>                                                            \
    uint32_t Get##Name##MinTmpSize(const TensorShape &shape, uint32_t bytes, Flags...) { \
        return uint32_t(aivsim::Space(#routine, shape, bytes, false).least_bytes);       \
    }
#define AIVSIM_SOFTMAX_TILING(Name)                                                 \
    template <class Tiling>                                                         \
    void Name##TilingFunc(const TensorShape &shape, uint32_t bytes, uint32_t space, \
                          Tiling &tiling, bool = false) {                           \
        aivsim::GiveSoftMax(shape, bytes, space, tiling);                           \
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
AIVSIM_SIZES_OF(Sin, "Sin", const SinConfig &, ) AIVSIM_SIZES_OF(Cos, "Cos", const CosConfig &, )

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

AIVSIM_SOFTMAX_SIZES(SoftMax, SoftMax)         AIVSIM_SOFTMAX_TILING(SoftMax)
AIVSIM_SOFTMAX_SIZES(LogSoftMax, LogSoftMax)   AIVSIM_SOFTMAX_TILING(LogSoftMax)
AIVSIM_SOFTMAX_SIZES(SoftMaxGrad, SoftmaxGrad) AIVSIM_SOFTMAX_TILING(SoftMaxGrad)
AIVSIM_SOFTMAX_SIZES(SoftMaxFlashV2, SoftmaxFlashV2) AIVSIM_SOFTMAX_SIZES(Gelu, Gelu)
    // clang-format on

    /* ---- Mathematics and activations ---- */

    inline void GetPowerMaxMinTmpSize(const TensorShape &bases, const TensorShape &exponents, bool,
                                      uint32_t bytes, bool, uint32_t &most, uint32_t &least) {
    bool by_bases = bases.GetShapeSize() >= exponents.GetShapeSize();
    aivsim::Sizes("Power", by_bases ? bases : exponents, bytes, false, most, least);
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

/* ---- Softmax ---- */

template <class Tiling>
void SoftMaxFlashV2TilingFunc(const TensorShape &shape, uint32_t, uint32_t total_bytes,
                              uint32_t space, Tiling &tiling, bool, bool = false, bool = false) {
    aivsim::GiveSoftMax(shape, total_bytes, space, tiling);
}

template <class Tiling> bool IsBasicBlockInSoftMax(const Tiling &tiling, uint32_t = 2) {
    tiling::SoftMaxTiling plain;
    aivsim::Give(tiling, plain);
    return plain.splitM % 8 == 0 && plain.tailM == 0 && plain.srcK % 64 == 0 && plain.srcK < 2048;
}

/* ---- Normalisation ---- */

inline void GetLayerNormMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse,
                                      uint32_t &most, uint32_t &least) {
    aivsim::Sizes("LayerNorm", aivsim::Bsh(shape), bytes, reuse, most, least);
}

inline void GetLayerNormMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse, bool,
                                      bool, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("LayerNormAR", shape, bytes, reuse, most, least);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape &shape, uint32_t space, uint32_t, bool,
                              Tiling &tiling) {
    aivsim::GiveLayerNorm(shape, aivsim::Matrix(shape).columns, space, tiling);
}

template <class Tiling>
void GetLayerNormNDTilingInfo(const TensorShape &shape, uint32_t space, uint32_t, bool, bool,
                              Tiling &tiling) {
    aivsim::Matrix data(shape);
    tiling::LayerNormSeparateTiling plain = {data.rows, data.columns};
    plain.tmpBufSize = space / sizeof(float);
    plain.rValueBack = 1.0F / float(data.columns);
    aivsim::Give(plain, tiling);
}

inline void GetNormalizeMaxMinTmpSize(const TensorShape &shape, uint32_t, uint32_t bytes,
                                      bool reuse, bool, bool, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("Normalize", shape, bytes, reuse, most, least);
}

inline void GetWelfordUpdateMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t,
                                          bool reuse, bool, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("WelfordUpdate", shape, bytes, reuse, most, least);
}

inline bool GetDeepNormMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse, bool,
                                     uint32_t &most, uint32_t &least) {
    return aivsim::Sizes("DeepNorm", shape, bytes, reuse, most, least);
}

template <class Tiling>
bool GetDeepNormTilingInfo(const TensorShape &shape, const TensorShape &unpadded, uint32_t space,
                           uint32_t bytes, bool reuse, bool, Tiling &tiling) {
    return space >= aivsim::Space("DeepNorm", shape, bytes, reuse).least_bytes &&
           aivsim::GiveLayerNorm(shape, aivsim::Matrix(unpadded).columns, space, tiling);
}

inline bool GetRmsNormMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most,
                                    uint32_t &least, bool = false) {
    return aivsim::Sizes("RmsNorm", shape, bytes, false, most, least);
}

template <class Tiling>
bool GetRmsNormTilingInfo(const TensorShape &shape, const TensorShape &unpadded, uint32_t space,
                          uint32_t bytes, Tiling &tiling, bool = false) {
    auto plain = aivsim::BshTiling<tiling::RmsNormTiling>(shape, aivsim::Matrix(unpadded).columns);
    plain.reciprocalOfHLength = 1.0F / float(plain.originalHLength);
    return space >= aivsim::Space("RmsNorm", shape, bytes, false).least_bytes &&
           aivsim::Give(plain, tiling);
}

} // namespace AscendC
