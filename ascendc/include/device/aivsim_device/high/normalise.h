/* Normalisation, its gradient, and Welford's running mean and variance. */
#pragma once

#include "aivsim_device/high/call.h"

namespace AscendC {

struct LayerNormConfig {
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
constexpr LayerNormConfig LNCFG_NORM;

struct NormalizeConfig {
    ReducePattern reducePattern = ReducePattern::AR;
    int32_t aLength = -1;
    bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};

constexpr NormalizeConfig GetNormalizeConfig(bool isNoBeta, bool isNoGamma) {
    return {ReducePattern::AR, -1, isNoBeta, isNoGamma};
}
constexpr NormalizeConfig NLCFG_NORM, NLCFG_NOBETA = GetNormalizeConfig(true, false),
                                      NLCFG_NOGAMMA = GetNormalizeConfig(false, true),
                                      NLCFG_NOOPT = GetNormalizeConfig(true, true);

struct LayerNormPara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct NormalizePara {
    uint32_t aLength, rLength, rLengthWithPadding;
};

struct LayerNormGradShapeInfo {
    DataFormat dataFormat = DataFormat::ND;
};

struct WelfordUpdateConfig {
    bool isInplace = false;
};
constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG;

struct WelfordUpdateParam {
    uint32_t rnLength, abLength, abComputeLength;
    float nRec;
};

struct WelfordFinalizeConfig {
    bool isCorrection = false;
};
constexpr WelfordFinalizeConfig WFFINALIZE_DEFAULT_CFG;

struct WelfordFinalizePara {
    uint32_t rnLength, abLength, headCount, headCountLength, tailCount, tailCountLength;
    float abRec, rRec, rRecWithCorrection;
};

} // namespace AscendC

namespace aivsim {

/* With no counts and no tail, every state stands for rnLength samples. */
template <class... Tensors>
void welford_finalise(const Tmp &tmp, const AscendC::WelfordFinalizePara &p, bool corrects,
                      bool counted, const Tensors &...tensors) {
    bool even = !counted && (p.tailCountLength == 0 || p.tailCount == 0);
    routine("WelfordFinalize", false, tmp, tensors..., even ? p.rnLength : p.headCount,
            even ? p.abLength : p.headCountLength, p.tailCount,
            even ? double(p.abRec) / p.rnLength : p.rRec, corrects ? p.rRecWithCorrection : p.rRec,
            p.abLength);
}

} // namespace aivsim

#define AIVSIM_BSH(tiling) tiling.bLength *tiling.sLength, tiling.originalHLength, tiling.hLength

#define AIVSIM_NORMALISE_FORMS(TMP, tmp)                                                           \
    template <class T, bool isReuseSource = false>                                                 \
    void LayerNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,                          \
                   const LocalTensor<T> &variance, const LocalTensor<T> &a,                        \
                   const LocalTensor<T> &gamma, const LocalTensor<T> &beta,                        \
                   TMP aivsim::Scalar<T> epsilon, const LayerNormTiling &tiling) {                 \
        aivsim::routine("LayerNorm", false, tmp, dst, mean, variance, a, gamma, beta,              \
                        float(epsilon), AIVSIM_BSH(tiling));                                       \
    }                                                                                              \
    template <class U, class T, bool isReuseSource = false,                                        \
              const LayerNormConfig &config = LNCFG_NORM>                                          \
    void LayerNorm(const LocalTensor<T> &dst, const LocalTensor<float> &mean,                      \
                   const LocalTensor<float> &rstd, const LocalTensor<T> &a,                        \
                   const LocalTensor<U> &gamma, const LocalTensor<U> &beta, float epsilon,         \
                   TMP const LayerNormPara &p, const LayerNormSeparateTiling &) {                  \
        static_assert(!config.isOnlyOutput, "aivsim: LayerNorm does not take isOnlyOutput");       \
        aivsim::routine("LayerNormAR", false, tmp, dst, mean, rstd, a,                             \
                        aivsim::only_if(!config.isNoGamma, gamma),                                 \
                        aivsim::only_if(!config.isNoBeta, beta), epsilon, p.aLength, p.rLength,    \
                        p.rLengthWithPadding, config.isOutputRstd);                                \
    }                                                                                              \
    template <class U, class T, bool isReuseSource = false,                                        \
              const NormalizeConfig &config = NLCFG_NORM>                                          \
    void Normalize(const LocalTensor<T> &dst, const LocalTensor<float> &rstd,                      \
                   const LocalTensor<float> &mean, const LocalTensor<float> &variance,             \
                   const LocalTensor<T> &a, const LocalTensor<U> &gamma,                           \
                   const LocalTensor<U> &beta, TMP float epsilon, const NormalizePara &p) {        \
        static_assert(!config.isOnlyOutput && config.reducePattern == ReducePattern::AR,           \
                      "aivsim: Normalize takes only the pattern AR, and not isOnlyOutput");        \
        aivsim::routine("Normalize", false, tmp, dst, mean, rstd, a,                               \
                        aivsim::only_if(!config.isNoGamma, gamma),                                 \
                        aivsim::only_if(!config.isNoBeta, beta), epsilon, p.aLength, p.rLength,    \
                        p.rLengthWithPadding, variance);                                           \
    }                                                                                              \
    template <class T, bool isBasicBlock = false>                                                  \
    void RmsNorm(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &gamma,  \
                 TMP aivsim::Scalar<T> epsilon, const RmsNormTiling &tiling) {                     \
        using aivsim::none;                                                                        \
        aivsim::routine("RmsNorm", false, tmp, dst, none, none, a, gamma, none, float(epsilon),    \
                        AIVSIM_BSH(tiling));                                                       \
    }                                                                                              \
    template <class T, bool isReuseSource = false, bool isBasicBlock = false>                      \
    void DeepNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,                           \
                  const LocalTensor<T> &variance, const LocalTensor<T> &a,                         \
                  const LocalTensor<T> &gx, const LocalTensor<T> &beta,                            \
                  const LocalTensor<T> &gamma, TMP aivsim::Scalar<T> alpha,                        \
                  aivsim::Scalar<T> epsilon, const DeepNormTiling &tiling) {                       \
        aivsim::routine("DeepNorm", false, tmp, dst, mean, variance, a, gamma, beta,               \
                        float(epsilon), AIVSIM_BSH(tiling), gx, float(alpha));                     \
    }                                                                                              \
    template <class T, bool isReuseSource = false, bool isBasicBlock = false>                      \
    void BatchNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,                          \
                   const LocalTensor<T> &variance, const LocalTensor<T> &a,                        \
                   const LocalTensor<T> &gamma, const LocalTensor<T> &beta,                        \
                   TMP aivsim::Scalar<T> epsilon, const BatchNormTiling &tiling) {                 \
        aivsim::routine("BatchNorm", false, tmp, dst, mean, variance, a, gamma, beta,              \
                        float(epsilon), tiling.originalBLength, tiling.meanVarSize,                \
                        tiling.meanVarSize);                                                       \
    }                                                                                              \
    template <class T, bool isReuseSource = false>                                                 \
    void GroupNorm(const LocalTensor<T> &dst, const LocalTensor<T> &mean,                          \
                   const LocalTensor<T> &variance, const LocalTensor<T> &a,                        \
                   const LocalTensor<T> &gamma, const LocalTensor<T> &beta,                        \
                   TMP aivsim::Scalar<T> epsilon, const GroupNormTiling &tiling) {                 \
        aivsim::routine("GroupNorm", false, tmp, dst, mean, variance, a, gamma, beta,              \
                        float(epsilon), tiling.n *tiling.c, tiling.hw, tiling.hwAlignSize,         \
                        tiling.c, tiling.d);                                                       \
    }                                                                                              \
    template <class T, bool isReuseSource = false>                                                 \
    void LayerNormGrad(                                                                            \
        const LocalTensor<T> &dst, const LocalTensor<T> &normal, const LocalTensor<T> &grad,       \
        const LocalTensor<T> &a, const LocalTensor<T> &variance, const LocalTensor<T> &mean,       \
        const LocalTensor<T> &gamma, TMP aivsim::Scalar<T> epsilon,                                \
        const LayerNormGradTiling &tiling, const LayerNormGradShapeInfo &shape = {}) {             \
        aivsim::routine(shape.dataFormat == DataFormat::ND                                         \
                            ? "LayerNormGrad"                                                      \
                            : "for LayerNormGrad in a format other than ND",                       \
                        false, tmp, dst, mean, variance, a, gamma, grad, float(epsilon),           \
                        AIVSIM_BSH(tiling), normal);                                               \
    }                                                                                              \
    template <class T, bool isReuseSource = false>                                                 \
    void LayerNormGradBeta(const LocalTensor<T> &gamma, const LocalTensor<T> &beta,                \
                           const LocalTensor<T> &normal, const LocalTensor<T> &grad,               \
                           TMP const LayerNormGradBetaTiling &tiling) {                            \
        aivsim::routine("LayerNormGradBeta", false, tmp, gamma, beta, grad, normal,                \
                        AIVSIM_BSH(tiling));                                                       \
    }                                                                                              \
    template <class T, class U, bool isReuseSource = false,                                        \
              const WelfordUpdateConfig &config = WFUPDATE_DEFAULT_CFG>                            \
    void WelfordUpdate(const LocalTensor<U> &mean, const LocalTensor<U> &variance,                 \
                       const LocalTensor<U> &in_mean, const LocalTensor<U> &in_variance,           \
                       const LocalTensor<T> &a, TMP const WelfordUpdateParam &p) {                 \
        aivsim::routine("WelfordUpdate", false, tmp, mean, variance, in_mean, in_variance, a,      \
                        p.nRec, config.isInplace, p.rnLength, p.abComputeLength, p.abLength);      \
    }                                                                                              \
    template <bool isReuseSource = false,                                                          \
              const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>                        \
    void WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,       \
                         const LocalTensor<float> &in_mean, const LocalTensor<float> &in_variance, \
                         TMP const WelfordFinalizePara &p) {                                       \
        aivsim::welford_finalise(tmp, p, config.isCorrection, false, mean, variance, in_mean,      \
                                 in_variance, aivsim::none);                                       \
    }                                                                                              \
    template <bool isReuseSource = false,                                                          \
              const WelfordFinalizeConfig &config = WFFINALIZE_DEFAULT_CFG>                        \
    void WelfordFinalize(const LocalTensor<float> &mean, const LocalTensor<float> &variance,       \
                         const LocalTensor<float> &in_mean, const LocalTensor<float> &in_variance, \
                         const LocalTensor<int32_t> &counts, TMP const WelfordFinalizePara &p) {   \
        aivsim::welford_finalise(tmp, p, config.isCorrection, true, mean, variance, in_mean,       \
                                 in_variance, counts);                                             \
    }

namespace AscendC {
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_NORMALISE_FORMS)
} // namespace AscendC
