/* Printing and assertions. printf is the C library's, whose calls in a kernel our compiler takes
 * over, as it does those that a failed assert() makes. So both serve a program's host code too. */
#pragma once

#include <aivsim/debug.h>
#include <cstdio>
#include <ctime>

#include "aivsim_device/sync.h"
#include "aivsim_device/tensors.h"

namespace aivsim {

template <class... Values> void explain_assertion(Values... values) {
    if constexpr (sizeof...(values) > 0)
        printf(values...);
}

template <class Tensor> void dump(const Tensor &tensor, uint32_t label, uint32_t count) {
    AivCall at = here();
    aiv_dump(at, tensor.operand(), label, count);
}

} // namespace aivsim

#define AIVSIM_ASSERT(condition, ...)                       \
    ((condition) ? void(0)                                  \
                 : (aivsim::explain_assertion(__VA_ARGS__), \
                    aivsim_fail_assertion(#condition, __FILE__, __LINE__, __func__)))
#include <assert.h>
#define ascendc_assert AIVSIM_ASSERT

/* A device's build leaves these two out, and the vendor's CPU mode checks them. */
#define ASSERT(...) AIVSIM_ASSERT(__VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...)                                       \
    do {                                                                     \
        if (!(condition)) {                                                  \
            __VA_ARGS__;                                                     \
            aivsim_fail_assertion(#condition, __FILE__, __LINE__, __func__); \
        }                                                                    \
    } while (0)
#define DEBUG_CODE(...) /* its statements are for the CPU mode alone */
#define KERNEL_LOG(level, ...) (printf(__VA_ARGS__), printf("\n"))

inline void trap() {
    aivsim_fail_assertion("", __FILE__, __LINE__, __func__);
}

inline void __trap() { // NOLINT(bugprone-reserved-identifier): the vendor's name
    trap();
}

template <class T> void asc_dump_gm(T *start, uint32_t label, uint32_t count) {
    aivsim::dump(aivsim::global_at(start), label, count);
}

template <class T> void asc_dump_ubuf(T *start, uint32_t label, uint32_t count) {
    aivsim::dump(aivsim::local_at(start), label, count);
}

template <class T> void asc_dump(T *start, uint32_t label, uint32_t count) {
    bool in_ub = aiv_flat_in_ub(reinterpret_cast<uint64_t>(start));
    (in_ub ? asc_dump_ubuf<T> : asc_dump_gm<T>)(start, label, count);
}

namespace AscendC {

using ::clock;
using ::printf;

template <class... Values> void PRINTF(const char *format, Values... values) {
    printf(format, values...);
}

inline void Trap() {
    trap();
}

template <class Tensor> void DumpTensor(const Tensor &tensor, uint32_t label, uint32_t count) {
    aivsim::dump(tensor, label, count);
}

/* The elements are listed in one row, whatever the shape. */
template <class Tensor>
void DumpTensor(const Tensor &tensor, uint32_t label, uint32_t count, const ShapeInfo &) {
    aivsim::dump(tensor, label, count);
}

template <class Tensor>
void DumpAccChkPoint(const Tensor &tensor, uint32_t label, uint32_t first, uint32_t count) {
    aivsim::dump(tensor[first], label, count);
}

inline int64_t GetSystemCycle() {
    constexpr int64_t megahertz = aivsim::on_950 ? 1000 : 50;
    return aiv_read_clock(aivsim::here(), megahertz);
}

} // namespace AscendC
