/* The core's state as a whole: the CTRL register, and what a kernel may ask of the core. */
#pragma once

#include "aivsim_device/copies.h"
#include "aivsim_device/vector.h"

namespace aivsim {

template <int first, int last> constexpr uint64_t control_field() {
    static_assert(0 <= first && first <= last && last < 64, "CTRL has bits 0 to 63");
    return UINT64_MAX >> (63 - last) >> first << first;
}

} // namespace aivsim

namespace AscendC {

template <int8_t first, int8_t last> int64_t GetCtrlSpr() {
    return (aiv_control(aivsim::kernel()) & aivsim::control_field<first, last>()) >> first;
}

template <int8_t first, int8_t last> void SetCtrlSpr(int64_t value) {
    constexpr uint64_t field = aivsim::control_field<first, last>();
    AivCall at = aivsim::here();
    (aiv_set_control)(at, (aiv_control(at.kernel) & ~field) | (uint64_t(value) << first & field));
}

/* To the reference's defaults, in which floats saturate. */
template <int8_t first, int8_t last> void ResetCtrlSpr() {
    SetCtrlSpr<first, last>(uint64_t(1) << AIV_CTRL_RULES_CASTS >> first);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };

template <SaturationMode mode> void SetSaturationFlag(bool saturates) {
    constexpr int bit =
        mode == SaturationMode::FLOAT ? AIV_CTRL_FLOATS_OVERFLOW : AIV_CTRL_CASTS_WRAP;
    SetCtrlSpr<bit, bit>(!saturates);
}

template <SaturationMode mode> bool GetSaturationFlag() {
    constexpr int bit =
        mode == SaturationMode::FLOAT ? AIV_CTRL_FLOATS_OVERFLOW : AIV_CTRL_CASTS_WRAP;
    return !GetCtrlSpr<bit, bit>();
}

struct AscendCUtils {
    template <class T, bool isSetMask = true, class... Lanes> static void SetMask(Lanes... lanes) {
        if constexpr (isSetMask)
            SetVectorMask<T>(lanes...);
    }

    template <bool isSetMask = true> static void ResetMask() {
        if constexpr (isSetMask)
            AscendC::ResetMask();
    }

    static void SetOverflow(uint64_t overflows) {
        SetSaturationFlag<SaturationMode::FLOAT>(overflows != 1);
    }
};

/* Puts back the modes that a block starts with. */
inline void InitSocState() {
    SetAtomicNone();
    SetMaskNorm();
#if __NPU_ARCH__ == 3510
    SetCtrlSpr<AIV_CTRL_RULES_CASTS, AIV_CTRL_RULES_CASTS>(1);
#else
    ResetMask();
#endif
}

#if __NPU_ARCH__ == 3510
/* That of a kernel without SIMT functions. */
constexpr uint32_t GetRuntimeUBSize() {
    return TOTAL_UB_SIZE;
}

template <int count = 1> void Nop() {
    (aiv_scalar)(aivsim::here(), {count});
}
#endif

/* Fetching instructions costs nothing here, so this only takes its turn. */
inline void ICachePreLoad(int64_t) {
    (aiv_scalar)(aivsim::here(), {1});
}

/* As on a device, these two do nothing in a kernel that is not fused into a SuperKernel. */
template <pipe_t = PIPE_MTE3, pipe_t = PIPE_FIX, bool = false> void SetNextTaskStart() {}
template <bool = false> void WaitPreTaskEnd() {}

} // namespace AscendC
