/* High-level reductions of a matrix. */
#pragma once

#include "aivsim_device/high/call.h"

namespace AscendC {

namespace Pattern::Reduce {
/* A letter for each axis: R is reduced, and A is kept. Only the first two have calls. */
// clang-format off
struct AR {}; struct RA {}; struct R {}; struct ARA {}; struct ARAR {}; struct ARARA {};
struct ARARAR {}; struct ARARARA {}; struct ARARARAR {}; struct ARARARARA {}; struct RAR {};
struct RARA {}; struct RARAR {}; struct RARARA {}; struct RARARAR {}; struct RARARARA {};
// clang-format on
} // namespace Pattern::Reduce

} // namespace AscendC

namespace aivsim {

/* The 910B's rows are padded to whole blocks. The 950's lie end to end, whatever the call says. */
template <class Pattern, class T>
void reduce(const char *rows_name, const char *columns_name, bool reuse,
            const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a, const Tmp &tmp,
            const uint32_t *shape) {
    using namespace AscendC::Pattern::Reduce;
    constexpr bool of_rows = std::is_same_v<Pattern, AR>;
    static_assert(of_rows || std::is_same_v<Pattern, RA>, "a reduction's pattern is AR or RA");
    routine(of_rows ? rows_name : columns_name, reuse, tmp, dst, a, shape[0], shape[1],
            on_950 ? shape[1] : in_whole_blocks<T>(shape[1]));
}

} // namespace aivsim

#define AIVSIM_BY_PATTERN(Name)                                                                    \
    template <class T, class Pattern, bool isReuseSource = false>                                  \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<uint8_t> &tmp, \
              const uint32_t shape[], bool) {                                                      \
        aivsim::reduce<Pattern>(#Name "AR", #Name "RA", isReuseSource, dst, a, tmp, shape);        \
    }                                                                                              \
    template <class T, class Pattern, bool isReuseSource = false>                                  \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const uint32_t shape[], bool) {  \
        aivsim::reduce<Pattern>(#Name "AR", #Name "RA", isReuseSource, dst, a, {}, shape);         \
    }

#define AIVSIM_OF_ROWS(Name, ...)                                                                  \
    struct Name##Params {                                                                          \
        uint32_t outter = 1, inner, n;                                                             \
    };                                                                                             \
    template <class T, __VA_ARGS__>                                                                \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<uint8_t> &tmp, \
              const Name##Params &shape) {                                                         \
        aivsim::routine(#Name, false, tmp, dst, a, shape.outter, shape.n, shape.inner);            \
    }                                                                                              \
    template <class T, __VA_ARGS__>                                                                \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const Name##Params &shape) {     \
        aivsim::routine(#Name, false, {}, dst, a, shape.outter, shape.n, shape.inner);             \
    }

namespace AscendC {

AIVSIM_BY_PATTERN(ReduceSum)
AIVSIM_BY_PATTERN(ReduceMean)
AIVSIM_BY_PATTERN(ReduceProd)
AIVSIM_BY_PATTERN(ReduceMax)
AIVSIM_BY_PATTERN(ReduceMin)
AIVSIM_BY_PATTERN(ReduceAny)
AIVSIM_BY_PATTERN(ReduceAll)

AIVSIM_OF_ROWS(Sum, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false)
AIVSIM_OF_ROWS(Mean, class Accumulator = T, bool isReuseSource = false, bool isBasicBlock = false,
               int32_t reduceDim = -1)

template <class T, bool isReuseSource = false, class... Rest>
void ReduceXorSum(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &b,
                  const Rest &...rest) {
    aivsim::Ending end(a.GetSize(), rest...);
    aivsim::routine("ReduceXorSum", false, end.tmp, dst, a, b, end.count);
}

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };

struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
constexpr CumSumConfig defaultCumSumConfig = {true, false, true};

struct CumSumInfo {
    uint32_t outter = 0, inner = 0;
};

template <class T, const CumSumConfig &config = defaultCumSumConfig>
void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &last_row, const LocalTensor<T> &a,
            const aivsim::Tmp &tmp, const CumSumInfo &shape) {
    aivsim::routine("CumSum", false, tmp, dst, a, aivsim::only_if(config.outputLastRow, last_row),
                    shape.outter, shape.inner, shape.inner, !config.isLastAxis);
}

template <class T, const CumSumConfig &config = defaultCumSumConfig>
void CumSum(const LocalTensor<T> &dst, const LocalTensor<T> &last_row, const LocalTensor<T> &a,
            const CumSumInfo &shape) {
    CumSum<T, config>(dst, last_row, a, aivsim::Tmp(), shape);
}

} // namespace AscendC
