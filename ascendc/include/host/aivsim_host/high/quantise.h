/* The host helpers of quantisation. */
#pragma once

#include "space.h"

#define AIVSIM_QUANT_SIZES(Name)                                                                   \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most, \
                                         uint32_t &least) {                                        \
        aivsim::Sizes("Quantize", shape, bytes, false, most, least);                               \
    }                                                                                              \
    inline void Get##Name##TmpBufferFactorSize(uint32_t &factor, uint32_t &extra) {                \
        aivsim::Factors("Quantize", 1, factor, extra);                                             \
    }

#define AIVSIM_DEQUANT_SIZES(Name)                                                                 \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most, \
                                         uint32_t &least) {                                        \
        aivsim::Sizes("Dequantize", shape, bytes, false, most, least);                             \
    }                                                                                              \
    inline void Get##Name##TmpBufferFactorSize(const TensorShape &, uint32_t &factor,              \
                                               uint32_t &extra) {                                  \
        aivsim::Factors("Dequantize", sizeof(int32_t), factor, extra);                             \
    }

#define AIVSIM_ANTIQUANT_SIZES(Name)                                                          \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, const TensorShape &, bool, \
                                         TensorDataType, TensorDataType, uint32_t &most,      \
                                         uint32_t &least) {                                   \
        aivsim::Sizes("AntiQuantize", shape, 1, false, most, least);                          \
    }

namespace AscendC {

AIVSIM_QUANT_SIZES(AscendQuant)
AIVSIM_QUANT_SIZES(Quantize)
AIVSIM_DEQUANT_SIZES(AscendDequant)
AIVSIM_DEQUANT_SIZES(Dequantize)
AIVSIM_ANTIQUANT_SIZES(AscendAntiQuant)
AIVSIM_ANTIQUANT_SIZES(AntiQuantize)

inline uint32_t GetAscendAntiQuantMaxTmpSize(const TensorShape &shape, const TensorShape &, bool,
                                             TensorDataType, TensorDataType) {
    return uint32_t(aivsim::Space("AntiQuantize", shape, 1, false).most_bytes);
}

inline uint32_t GetAscendAntiQuantMinTmpSize(const TensorShape &shape, const TensorShape &, bool,
                                             TensorDataType, TensorDataType) {
    return uint32_t(aivsim::Space("AntiQuantize", shape, 1, false).least_bytes);
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const TensorShape &, const TensorShape &, bool,
                                                  TensorDataType, TensorDataType, uint32_t &factor,
                                                  uint32_t &extra) {
    aivsim::Factors("AntiQuantize", 1, factor, extra);
}

inline void GetAntiQuantizeTmpBufferFactorSize(const TensorShape &, const TensorShape &,
                                               TensorDataType, TensorDataType, uint32_t &factor,
                                               uint32_t &extra) {
    aivsim::Factors("AntiQuantize", 1, factor, extra);
}

} // namespace AscendC
