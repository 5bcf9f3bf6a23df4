/* The host helpers of softmax and normalisation. */
#pragma once

#include "space.h"

namespace aivsim {

/* The normalisations take [B, S, H], and some the H before padding as a fourth. */
inline Matrix Bsh(const ge::Shape &shape) {
    if (shape.GetDimNum() != 4)
        return shape;
    return {uint32_t(shape.GetDim(0) * shape.GetDim(1)), uint32_t(shape.GetDim(2))};
}

/* [N, C, H, W] as a row for each channel of each sample. */
inline Matrix Channels(const ge::Shape &shape) {
    return {uint32_t(shape.GetDim(0) * shape.GetDim(1)),
            uint32_t(shape.GetDim(2) * shape.GetDim(3))};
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

#define AIVSIM_SOFTMAX_TILING(Name)                                                 \
    template <class Tiling>                                                         \
    void Name##TilingFunc(const TensorShape &shape, uint32_t bytes, uint32_t space, \
                          Tiling &tiling, bool = false) {                           \
        aivsim::GiveSoftMax(shape, bytes, space, tiling);                           \
    }

namespace AscendC {

/* ---- Softmax ---- */

// clang-format off
AIVSIM_SIZES_APART(SoftMax, SoftMax)         AIVSIM_SOFTMAX_TILING(SoftMax)
AIVSIM_SIZES_APART(LogSoftMax, LogSoftMax)   AIVSIM_SOFTMAX_TILING(LogSoftMax)
AIVSIM_SIZES_APART(SoftMaxGrad, SoftmaxGrad) AIVSIM_SOFTMAX_TILING(SoftMaxGrad)
AIVSIM_SIZES_APART(SoftMaxFlashV2, SoftmaxFlashV2)
AIVSIM_SIZES_APART(SoftMaxFlash, SoftmaxFlash) AIVSIM_SOFTMAX_TILING(SoftMaxFlash)
    // clang-format on

    template <class Tiling>
    void SoftMaxFlashV2TilingFunc(const TensorShape &shape, uint32_t, uint32_t total_bytes,
                                  uint32_t space, Tiling &tiling, bool, bool = false,
                                  bool = false) {
    aivsim::GiveSoftMax(shape, total_bytes, space, tiling);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t,
                                           uint32_t &most, uint32_t &least, bool, bool = false) {
    aivsim::Sizes("SoftmaxFlashV3", shape, bytes, false, most, least);
}

template <class Tiling>
void SoftMaxFlashV3TilingFunc(const TensorShape &shape, uint32_t, uint32_t total_bytes,
                              uint32_t space, Tiling &tiling, bool, bool = false) {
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

/* Its older spelling. */
template <class Tiling>
void GetLayerNormNDTillingInfo(const TensorShape &shape, uint32_t space, uint32_t bytes, bool reuse,
                               Tiling &tiling) {
    GetLayerNormNDTilingInfo(shape, space, bytes, reuse, tiling);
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

inline bool GetBatchNormMaxMinTmpSize(const TensorShape &shape, const TensorShape &, uint32_t bytes,
                                      bool reuse, uint32_t &most, uint32_t &least, bool = false) {
    return aivsim::Sizes("BatchNorm", shape, bytes, reuse, most, least);
}

template <class Tiling>
bool GetBatchNormNDTilingInfo(const TensorShape &shape, const TensorShape &unpadded, uint32_t space,
                              uint32_t bytes, bool reuse, Tiling &tiling, bool = false) {
    tiling::BatchNormTiling plain = {uint32_t(unpadded.GetDim(0)),
                                     uint32_t(shape.GetDim(1) * shape.GetDim(2))};
    plain.tmpBufSize = space / sizeof(float);
    plain.firstDimValueBack = 1.0F / float(plain.originalBLength);
    return space >= aivsim::Space("BatchNorm", shape, bytes, reuse).least_bytes &&
           aivsim::Give(plain, tiling);
}

inline void GetGroupNormMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse,
                                      uint32_t, uint32_t &most, uint32_t &least) {
    aivsim::Sizes("GroupNorm", aivsim::Channels(shape), bytes, reuse, most, least);
}

template <class Tiling>
void GetGroupNormNDTilingInfo(const TensorShape &shape, uint32_t space, uint32_t bytes, bool,
                              uint32_t groups, Tiling &tiling) {
    if (!bytes || !groups)
        return;
    tiling::GroupNormTiling plain = {uint32_t(shape.GetDim(0)), uint32_t(shape.GetDim(1)),
                                     aivsim::Channels(shape).columns, groups};
    plain.d = plain.c / groups;
    plain.hwAlignSize = (plain.hw * bytes + 31) / 32 * 32 / bytes;
    plain.dhwAlignSize = plain.d * plain.hwAlignSize;
    plain.inputXSize = plain.n * plain.c * plain.hwAlignSize;
    plain.meanVarSize = plain.n * groups;
    plain.tmpBufSize = space / sizeof(float);
    plain.factor = 1.0F / float(plain.d * plain.hw);
    aivsim::Give(plain, tiling);
}

#define AIVSIM_GRADIENT(Name)                                                                  \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse, \
                                         uint32_t &most, uint32_t &least) {                    \
        aivsim::Sizes(#Name, aivsim::Bsh(shape), bytes, reuse, most, least);                   \
    }                                                                                          \
    template <class Tiling>                                                                    \
    void Get##Name##NDTilingInfo(const TensorShape &shape, uint32_t space, uint32_t, bool,     \
                                 Tiling &tiling) {                                             \
        auto plain =                                                                           \
            aivsim::BshTiling<tiling::Name##Tiling>(shape, aivsim::Matrix(shape).columns);     \
        plain.stackBufferSize = space;                                                         \
        aivsim::Give(plain, tiling);                                                           \
    }
AIVSIM_GRADIENT(LayerNormGrad)
AIVSIM_GRADIENT(LayerNormGradBeta)

} // namespace AscendC
