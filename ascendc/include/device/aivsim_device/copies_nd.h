/* The 950's DataCopy of several dimensions. */
#pragma once

#include "aivsim_device/copies.h"

namespace AscendC {

struct NdDmaConfig {
    static constexpr uint16_t unsetPad = UINT16_MAX;
    bool isNearestValueMode = false;
    uint16_t loopLpSize = unsetPad, loopRpSize = unsetPad; /* for every axis */
    bool ascOptimize = false;
};

template <uint8_t axes> struct MultiCopyLoopInfo {
    static_assert(axes >= 1 && axes <= AIV_COPY_AXES, "a DataCopy has 1 to 5 dimensions");
    uint64_t loopSrcStride[axes] = {};
    uint32_t loopDstStride[axes] = {}, loopSize[axes] = {};
    uint8_t loopLpSize[axes] = {}, loopRpSize[axes] = {};
};

template <class T, uint8_t axes> struct MultiCopyParams {
    MultiCopyLoopInfo<axes> loopInfo;
    T constantValue;
};

using MultiCopyConfig = NdDmaConfig;
template <uint8_t axes> using NdDmaLoopInfo = MultiCopyLoopInfo<axes>;
template <class T, uint8_t axes> using NdDmaParams = MultiCopyParams<T, axes>;
constexpr NdDmaConfig kDefaultNdDmaConfig, kDefaultMultiCopyConfig;

#if __NPU_ARCH__ == 3510
template <class T, uint8_t axes, const NdDmaConfig &config = kDefaultNdDmaConfig>
void DataCopy(const LocalTensor<T> &to, const GlobalTensor<T> &from,
              const MultiCopyParams<T, axes> &parameters) {
    const MultiCopyLoopInfo<axes> &p = parameters.loopInfo;
    AivBox box = {axes, config.isNearestValueMode, bool(from.bypassed & int(CacheRwMode::READ)),
                  aivsim::bits_of(parameters.constantValue)};
    for (int i = 0; i < axes; i++)
        box.axes[i] = {p.loopSize[i], int64_t(p.loopSrcStride[i]), p.loopDstStride[i],
                       config.loopLpSize == config.unsetPad ? p.loopLpSize[i] : config.loopLpSize,
                       config.loopRpSize == config.unsetPad ? p.loopRpSize[i] : config.loopRpSize};
    AivCall at = aivsim::here(AIVC_COPY_IN);
    (aiv_data_copy_nd)(at, to.operand(), from.operand(), &box);
}

/* The simulated engine keeps nothing from one copy to the next, so this only takes its turn. */
inline void NdDmaDci() {
    (aiv_scalar)(aivsim::here(), {1});
}
#endif

} // namespace AscendC
