/* The core's state as a whole, and the compiler's intrinsics for bits. */
#pragma once

#include "aivsim_device/copies.h"
#include "aivsim_device/reg.h"
#include "aivsim_device/scalar.h"
#include "aivsim_device/vector.h"

AIVSIM_USERS_WORK int64_t clz(uint64_t value) {
    return AscendC::CountLeadingZero(value);
}

#define AIVSIM_BIT_INTRINSICS(bit)                                         \
    AIVSIM_USERS_WORK int64_t bcnt##bit(uint64_t value) {                  \
        return AscendC::GetBitCount<bit>(value);                           \
    }                                                                      \
    AIVSIM_USERS_WORK int64_t sff##bit(uint64_t value) {                   \
        return AscendC::GetSFFValue<bit>(value);                           \
    }                                                                      \
    AIVSIM_USERS_WORK uint64_t sbitset##bit(uint64_t value, int place) {   \
        return (value & ~(uint64_t(1) << place)) | uint64_t(bit) << place; \
    }
AIVSIM_BIT_INTRINSICS(0)
AIVSIM_BIT_INTRINSICS(1)
#undef AIVSIM_BIT_INTRINSICS

namespace AscendC {

/* Puts back the modes that a block starts with. */
inline void InitSocState() {
    SetAtomicNone();
    SetMaskNorm();
#if __NPU_ARCH__ == 3510
    SetCtrlSpr<60, 60>(1);
#else
    ResetMask();
#endif
}

} // namespace AscendC
