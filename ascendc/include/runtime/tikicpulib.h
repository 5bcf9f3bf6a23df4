/* The calls with which a kernel's unit test runs it. */
#pragma once

#include <unistd.h>

#include "aivsim_runtime/prelude.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

inline void *GmAlloc(size_t bytes) {
    return aivsim_share(bytes);
}

inline void GmFree(void *start) {
    aivsim_unshare(start);
}

inline void SetKernelMode(KernelMode mode) {
    if (mode != KernelMode::AIV_MODE)
        aivsim_refuse("the program asks SetKernelMode for cube cores, and aivsim simulates vector "
                      "cores only: the mode must be AIV_MODE");
}

} // namespace AscendC

#define ICPU_SET_TILING_KEY(key) aivsim_set_key(key)
#define ICPU_RUN_KF(kernel, blocks, ...) (kernel(__VA_ARGS__), aivsim::launch(blocks))
