/* What makes an object one that the simulator can load as a kernel, but for its entry. */
#pragma once

#include "aivsim_device/launch.h"

namespace aivsim {

/* To the nearest, ties to even. Rounding to odd on the way keeps that from happening twice. */
inline uint16_t bfloat16_bits(double value) {
    float near = float(value);
    uint32_t bits = bits_of(near);
    if (value != value)
        return (bits >> 16) | 0x40;
    if (near != value)
        bits = (bits - (__builtin_fabs(near) > __builtin_fabs(value))) | 1;
    return (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
}

} // namespace aivsim

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers)
#define AIVSIM_HIDDEN __attribute__((visibility("hidden")))

extern "C" {

/* Code generation calls these, and libgcc lacks them before version 13. A half comes back in the
 * same register as a bfloat16. */
half __truncdfbf2(double value) {
    return aivsim::from_bits<half>(aivsim::bfloat16_bits(value));
}

half __truncsfbf2(float value) {
    return aivsim::from_bits<half>(aivsim::bfloat16_bits(value));
}

/* The linker defines the first four, and our compiler the last. */
extern AIVSIM_HIDDEN char __start_aivc_statics[], __stop_aivc_statics[];
extern AIVSIM_HIDDEN const char __ehdr_start[], _end[];
extern AIVSIM_HIDDEN const AivcFindings aivc_findings;

AivcState aivc_state;

void aivc_entry(const uint64_t *arguments);

#define AIVSIM_TEXT(major, minor, patch) "Clang " #major "." #minor "." #patch
#define AIVSIM_VERSION(...) AIVSIM_TEXT(__VA_ARGS__)

extern __attribute__((visibility("default"))) const AivcImage aivc_image = {
    aivc_entry,
    __NPU_ARCH__,
    aivc_rest_of_ub,
    &aivc_state,
    __start_aivc_statics,
    __stop_aivc_statics,
    __ehdr_start,
    _end,
    AIVSIM_VERSION(__clang_major__, __clang_minor__, __clang_patchlevel__),
    &aivc_findings,
    AIVSIM_TASK_RATIO};
}
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers)
