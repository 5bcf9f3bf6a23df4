/* Softmax and its relatives, for data in ND format. */
#pragma once

#include "aivsim_device/high/call.h"
#include "aivsim_device/sync.h"
#include "aivsim_device/vector.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };

struct SoftmaxConfig {
    constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(mode) {}

    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;
};
constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG = {true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

struct SoftMaxParams {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
    float alpha = 0.9375;
};

} // namespace AscendC

namespace aivsim {

/* With no shape, the tiling gives one. */
template <bool nz, class Tiling, class... Tensors>
void softmax(const char *name, const Tmp &tmp, const Tiling &tiling,
             AscendC::SoftMaxShapeInfo shape, bool spreads, const Tensors &...tensors) {
    static_assert(!nz, "aivsim: softmax of data in NZ format is not modelled");
    if (shape.srcM == 0 || shape.srcK == 0)
        shape = {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
    routine(name, false, tmp, tensors..., shape.srcM, shape.oriSrcK, shape.srcK, spreads ? 32 : 0);
}

} // namespace aivsim

/* Each call comes with and without a sharedTmpBuffer before its tiling. Where the totals may have a
 * type of their own, the first template argument may name either. */
#define AIVSIM_SOFTMAX_FORMS(TMP, tmp)                                                             \
    template <class = void, bool isReuseSource = false, bool isBasicBlock = false,                 \
              bool nz = false, const SoftmaxConfig & = SOFTMAX_DEFAULT_CFG, class T, class U>      \
    void SoftMax(const LocalTensor<T> &dst, const LocalTensor<U> &sum, const LocalTensor<U> &max,  \
                 const LocalTensor<T> &a, TMP const SoftMaxTiling &tiling,                         \
                 const SoftMaxShapeInfo &shape = {}) {                                             \
        aivsim::softmax<nz>("SoftMax", tmp, tiling, shape, true, dst, a, sum, max);                \
    }                                                                                              \
    template <class T, bool isReuseSource = false, bool isBasicBlock = false,                      \
              const SoftmaxConfig & = SOFTMAX_DEFAULT_CFG>                                         \
    void SoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &a,                               \
                 TMP const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}) {            \
        aivsim::softmax<false>("SoftMax", tmp, tiling, shape, true, dst, a, aivsim::none,          \
                               aivsim::none);                                                      \
    }                                                                                              \
    template <class = void, bool isReuseSource = false, bool isBasicBlock = false,                 \
              bool nz = false, const SoftmaxConfig & = SOFTMAX_DEFAULT_CFG, class T, class U>      \
    void SimpleSoftMax(const LocalTensor<T> &dst, const LocalTensor<U> &sum,                       \
                       const LocalTensor<U> &max, const LocalTensor<T> &a,                         \
                       TMP const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}) {      \
        aivsim::softmax<nz>("SimpleSoftMax", tmp, tiling, shape, true, dst, a, sum, max);          \
    }                                                                                              \
    template <class = void, bool isUpdate = false, bool isReuseSource = false,                     \
              bool isBasicBlock = false, bool nz = false,                                          \
              const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG, class T, class U>                 \
    void SoftmaxFlashV2(const LocalTensor<T> &dst, const LocalTensor<U> &sum,                      \
                        const LocalTensor<U> &max, const LocalTensor<T> &a,                        \
                        const LocalTensor<T> &exp_max, const LocalTensor<U> &in_sum,               \
                        const LocalTensor<U> &in_max, TMP const SoftMaxTiling &tiling,             \
                        const SoftMaxShapeInfo &shape = {}) {                                      \
        using aivsim::only_if;                                                                     \
        aivsim::softmax<nz>("SoftmaxFlashV2", tmp, tiling, shape,                                  \
                            config.mode == SoftmaxMode::SOFTMAX_NORMAL, dst, a, sum, max,          \
                            only_if(isUpdate, exp_max), aivsim::none, only_if(isUpdate, in_sum),   \
                            only_if(isUpdate, in_max));                                            \
    }                                                                                              \
    template <class T, bool isUpdate = false, bool isReuseSource = false,                          \
              bool isBasicBlock = false, bool nz = false,                                          \
              const SoftmaxConfig &config = SOFTMAX_DEFAULT_CFG>                                   \
    void SoftmaxFlashV2(const LocalTensor<T> &dst, const LocalTensor<T> &row_max,                  \
                        const LocalTensor<T> &sum, const LocalTensor<T> &max,                      \
                        const LocalTensor<T> &a, const LocalTensor<T> &exp_max,                    \
                        const LocalTensor<T> &in_sum, const LocalTensor<T> &in_max,                \
                        TMP const SoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}) {     \
        using aivsim::only_if;                                                                     \
        aivsim::softmax<nz>("SoftmaxFlashV2", tmp, tiling, shape,                                  \
                            config.mode == SoftmaxMode::SOFTMAX_NORMAL, dst, a, sum, max,          \
                            only_if(isUpdate, exp_max), only_if(isUpdate, row_max),                \
                            only_if(isUpdate, in_sum), only_if(isUpdate, in_max));                 \
    }                                                                                              \
    template <class = void, bool isReuseSource = false, bool isBasicBlock = false, class T,        \
              class U>                                                                             \
    void SoftmaxFlash(const LocalTensor<T> &dst, const LocalTensor<U> &sum,                        \
                      const LocalTensor<U> &max, const LocalTensor<T> &a,                          \
                      const LocalTensor<T> &exp_max, const LocalTensor<U> &in_sum,                 \
                      const LocalTensor<U> &in_max, TMP const SoftMaxTiling &tiling,               \
                      bool updates = false, const SoftMaxShapeInfo &shape = {}) {                  \
        using aivsim::only_if;                                                                     \
        aivsim::softmax<false>("SoftmaxFlash", tmp, tiling, shape, true, dst, a, sum, max,         \
                               only_if(updates, exp_max), aivsim::none, only_if(updates, in_sum),  \
                               only_if(updates, in_max));                                          \
    }                                                                                              \
    template <class T, class U, bool isUpdate = false, bool isReuseSource = false,                 \
              bool isBasicBlock = false, bool nz = false,                                          \
              const SoftmaxConfig & = SOFTMAX_DEFAULT_CFG>                                         \
    void SoftmaxFlashV3(                                                                           \
        const LocalTensor<T> &dst, const LocalTensor<U> &mean, const LocalTensor<U> &sum,          \
        const LocalTensor<U> &max, const LocalTensor<T> &a, const LocalTensor<T> &exp_max,         \
        const LocalTensor<U> &in_mean, const LocalTensor<U> &in_sum, const LocalTensor<U> &in_max, \
        TMP const SoftMaxTiling &, const SoftMaxParams &p) {                                       \
        using aivsim::only_if;                                                                     \
        aivsim::routine(p.oriSrcK != p.srcK ? "for SoftmaxFlashV3 with padded rows"                \
                        : p.splitMeanCnt != 8                                                      \
                            ? "for SoftmaxFlashV3 with a splitMeanCnt other than 8"                \
                            : "SoftmaxFlashV3",                                                    \
                        false, tmp, dst, a, sum, max, only_if(isUpdate, exp_max), mean,            \
                        only_if(isUpdate, in_sum), only_if(isUpdate, in_max),                      \
                        only_if(isUpdate, in_mean), p.loopCnt, p.alpha, p.srcM, p.srcK);           \
    }                                                                                              \
    template <class T, bool isReuseSource = false, bool nz = false>                                \
    void SoftmaxGrad(const LocalTensor<T> &dst, const LocalTensor<T> &grad,                        \
                     const LocalTensor<T> &a, TMP const SoftMaxTiling &tiling,                     \
                     bool isFront = false, const SoftMaxShapeInfo &shape = {}) {                   \
        aivsim::softmax<nz>("SoftmaxGrad", tmp, tiling, shape, true,                               \
                            aivsim::only_if(!isFront, dst), a, aivsim::only_if(isFront, dst),      \
                            grad);                                                                 \
    }                                                                                              \
    template <class T, bool isBasicBlock = false, bool nz = false>                                 \
    void SoftmaxGradFront(const LocalTensor<T> &dst, const LocalTensor<T> &grad,                   \
                          const LocalTensor<T> &a, TMP const SoftMaxTiling &tiling,                \
                          const SoftMaxShapeInfo &shape = {}) {                                    \
        aivsim::softmax<nz>("SoftmaxGrad", tmp, tiling, shape, true, aivsim::none, a, dst, grad);  \
    }

namespace AscendC {

AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_SOFTMAX_FORMS)

template <class T, bool isReuseSource = false, bool nz = false>
void LogSoftMax(const LocalTensor<T> &dst, const LocalTensor<T> &sum, const LocalTensor<T> &max,
                const LocalTensor<T> &a, const LocalTensor<uint8_t> &tmp,
                const LogSoftMaxTiling &tiling, const SoftMaxShapeInfo &shape = {}) {
    aivsim::softmax<nz>("LogSoftMax", tmp, tiling, shape, true, dst, a, sum, max);
}

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo &shape, uint32_t,
                                                 uint32_t total_bytes, uint32_t space_bytes,
                                                 bool = false, bool = false, bool = false,
                                                 bool = false) {
    return aivsim::softmax_tiling<SoftMaxTiling>(shape.srcM, shape.srcK, total_bytes, space_bytes);
}

/* The scalar unit looks at each row's maximum, since it has to say whether any matched. */
template <class T, class U, bool nz = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T> &result, const LocalTensor<U> &max, uint32_t from,
                      aivsim::Scalar<T> to, const SoftMaxShapeInfo &shape) {
    static_assert(!nz, "aivsim: softmax of data in NZ format is not modelled");
    (aiv_sync_pipes)(aivsim::here(), AIV_V, AIV_S);
    bool any = false;
    for (uint32_t row = 0; row < shape.srcM; row++) {
        U most = max.GetValue(row * (stepSizeMode ? 1 : 32 / sizeof(U)));
        if (aivsim::bits_of(most) != aivsim::bits_of(aivsim::from_bits<U>(from)))
            continue;
        Duplicate(result[row * shape.srcK], to, shape.srcK);
        any = true;
    }
    return any;
}

} // namespace AscendC
