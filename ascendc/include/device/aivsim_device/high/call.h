/* The way from a high-level call to its routine. sim/routine has a row for each, whose parameters
 * give the order of the arguments here. */
#pragma once

#include <aivsim/routine.h>

#include "aivsim_common/high_tilings.h"
#include "aivsim_device/vector_masks.h"

#define AIVSIM_USE_TILING(Name, FIELDS) using AscendC::tiling::Name;
AIVSIM_HIGH_TILINGS(AIVSIM_USE_TILING)

/* So that a record that nests one of those does not declare it again. */
#define AIVSIM_HAS_SoftMaxTiling
#define AIVSIM_HAS_LogSoftMaxTiling
#define AIVSIM_HAS_LayerNormTiling
#define AIVSIM_HAS_LayerNormSeparateTiling
#define AIVSIM_HAS_DeepNormTiling
#define AIVSIM_HAS_RmsNormTiling
#define AIVSIM_HAS_BatchNormTiling
#define AIVSIM_HAS_GroupNormTiling
#define AIVSIM_HAS_LayerNormGradTiling
#define AIVSIM_HAS_LayerNormGradBetaTiling
#define AIVSIM_HAS_TopkTiling
#define AIVSIM_HAS_PadTiling
#define AIVSIM_HAS_UnPadTiling
#define AIVSIM_HAS_ConfusionTransposeTiling

/* Declares calls twice. FORMS(TMP, tmp, ...) has TMP among its parameters, and passes `tmp` on. */
#define AIVSIM_TMP_PARAMETER const LocalTensor<uint8_t> &buffer,
#define AIVSIM_WITH_AND_WITHOUT_TMP(FORMS, ...) \
    FORMS(AIVSIM_TMP_PARAMETER, buffer, ##__VA_ARGS__) FORMS(, {}, ##__VA_ARGS__)

namespace aivsim {

/* The sharedTmpBuffer of a call, if it has one. */
struct Tmp {
    Tmp() = default;
    Tmp(const AscendC::LocalTensor<uint8_t> &buffer)
        : given(true), tensor(buffer.operand()), bytes(buffer.GetSize()) {}

    bool given = false;
    AivTensor tensor = {};
    int64_t bytes = 0;
};

/* What may follow the operands of a call. With no count, it takes all of its source. */
struct Ending {
    explicit Ending(int64_t size) : count(size) {}
    Ending(int64_t, uint32_t count) : count(count) {}
    Ending(int64_t size, Tmp tmp) : tmp(tmp), count(size) {}
    Ending(int64_t, Tmp tmp, uint32_t count) : tmp(tmp), count(count) {}

    Tmp tmp;
    int64_t count;
};

/* An argument that is left out. */
constexpr int none = 0;

template <class T> AivRoutineArgument argument(const AscendC::LocalTensor<T> &tensor) {
    return {0, true, tensor.operand()};
}

inline AivRoutineArgument argument(const AivRoutineArgument &made) {
    return made;
}

template <class T> AivRoutineArgument only_if(bool used, const AscendC::LocalTensor<T> &tensor) {
    return {0, used, tensor.operand()};
}

template <class T> constexpr uint32_t in_whole_blocks(uint32_t count) {
    return (count * sizeof(T) + 31) / 32 * 32 / sizeof(T);
}

template <class N> AivRoutineArgument argument(const N &number) {
    if constexpr (std::is_floating_point_v<N>)
        return {bits_of(double(number))};
    else
        return {uint64_t(number)};
}

template <class... Arguments>
void routine(const char *name, bool reuse, const Tmp &tmp, const Arguments &...arguments) {
    const AivRoutineArgument all[] = {argument(arguments)...};
    const AivRoutineCall call = {name, reuse, tmp.given, tmp.tensor, tmp.bytes};
    aiv_routine(here(AIVC_COMPUTE), &call, all, sizeof...(arguments));
}

/* A source that is a tensor or a scalar takes two places, of which one is empty. */
template <class T, class U> const auto &if_tensor(const AscendC::LocalTensor<U> &tensor) {
    return tensor;
}
template <class T> int if_tensor(Scalar<T>) {
    return none;
}
template <class T, class U> uint64_t if_scalar(const AscendC::LocalTensor<U> &) {
    return none;
}
template <class T> uint64_t if_scalar(Scalar<T> value) {
    return bits_of(value);
}
#define AIVSIM_EITHER(T, source) aivsim::if_tensor<T>(source), aivsim::if_scalar<T>(source)

} // namespace aivsim
