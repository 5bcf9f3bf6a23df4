/* Comes before each file of a program that has kernels or launches, and is precompiled. */
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "aivsim_device/image.h"
#include "aivsim_runtime/calls.h"
#include "kernel_operator.h"

extern "C" {

/* Our compiler replaces these three, for each kernel in turn. */
void aivc_kernel();
size_t aivc_kernel_words();
void aivc_call_kernel(const uint64_t *arguments);

// NOLINTBEGIN(misc-definitions-in-headers)
extern const int aivc_arch = __NPU_ARCH__; /* files that are joined must agree */

void aivc_entry(const uint64_t *arguments) {
    aivc_call_kernel(arguments);
}

#if __NPU_ARCH__ == 3510
void aivc_thread(const uint64_t *arguments) {
    aivc_call_kernel(arguments);
}

/* What the entry calls for a pure SIMT kernel. */
void aivc_threads(const uint64_t *arguments) {
    /* Our compiler reads these arguments before anything is optimised, so they are constants. */
    aivsim::here(AIVC_COMPUTE);
    aivc_call_threads(
        &aivc_state,
        aivc_simt_listing(aivc_thread, (const void *)aivc_kernel, aivc_kernel_words(), false),
        aivc_simt_listing(aivc_thread, (const void *)aivc_kernel, aivc_kernel_words(), true),
        arguments);
}
#endif
// NOLINTEND(misc-definitions-in-headers)
}

namespace aivsim {

struct Setting : AivsimSetting {
    template <class T, class = decltype(uint64_t(std::declval<T>()))>
    Setting(T value) : AivsimSetting{uint64_t(value), 1, 1} {}
#if __NPU_ARCH__ == 3510
    Setting(dim3 shape) : AivsimSetting{shape.x, shape.y, shape.z} {}
#endif
};

/* `kernel<<<settings>>>(arguments)` becomes `kernel(arguments), aivsim::launch(settings)`. */
template <class... Settings> void launch(Settings... settings) {
    static_assert(sizeof...(settings) >= 1 && sizeof...(settings) <= 4,
                  "aivsim: a launch has one to four values between <<< and >>>");
    const AivsimSetting all[] = {Setting(settings)...};
    aivsim_launch(all, sizeof...(settings));
}

} // namespace aivsim
