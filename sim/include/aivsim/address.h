/* Flat addresses: how compiled kernels and vector functions point into the device's memories.
 *
 * UB, a SIMT thread's private memory and each GM tensor are ranges of one 64-bit space in which no
 * host pointer falls. The low 32 bits of a UB pointer are its real offset. Each range lies in the
 * middle of a window of its own, so a pointer that strays is still known to come from it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define AIV_FLAT_UB (UINT64_C(1) << 60)
#define AIV_FLAT_PRIVATE (UINT64_C(1) << 61)
#define AIV_FLAT_GM (UINT64_C(1) << 62)

enum { AIV_FLAT_WINDOW_BITS = 48, AIV_FLAT_GM_WINDOWS = 1 << 14 };
#define AIV_FLAT_MARGIN (UINT64_C(1) << (AIV_FLAT_WINDOW_BITS - 1))

/* The address of the first byte of the launch's tensor number `tensor`. */
static inline uint64_t aiv_flat_gm(int32_t tensor) {
    return AIV_FLAT_GM + ((uint64_t)tensor << AIV_FLAT_WINDOW_BITS);
}

/* Where the range starts whose window holds `address`. */
static inline uint64_t aiv_flat_base(uint64_t address) {
    return (address + AIV_FLAT_MARGIN) >> AIV_FLAT_WINDOW_BITS << AIV_FLAT_WINDOW_BITS;
}

/* From the start of UB, of the private memory or of the tensor; negative before it. */
static inline int64_t aiv_flat_offset(uint64_t address) {
    return (int64_t)(address - aiv_flat_base(address));
}

static inline bool aiv_flat_in_ub(uint64_t address) {
    return aiv_flat_base(address) == AIV_FLAT_UB;
}

static inline bool aiv_flat_in_private(uint64_t address) {
    return aiv_flat_base(address) == AIV_FLAT_PRIVATE;
}

/* The number of the tensor, which the launch may not have; or -1 for an address outside GM. */
static inline int32_t aiv_flat_tensor(uint64_t address) {
    uint64_t window = (aiv_flat_base(address) - AIV_FLAT_GM) >> AIV_FLAT_WINDOW_BITS;
    return window < AIV_FLAT_GM_WINDOWS ? (int32_t)window : -1;
}
