/* High-level calls that change a tensor's format. */
#pragma once

#include <tuple>

#include "aivsim_device/high/call.h"

namespace AscendC {

template <class From, class To> struct TransDataParams {
    From srcLayout;
    To dstLayout;
};

} // namespace AscendC

namespace aivsim {

/* Each group of types has its shape in other members of the tiling. */
template <class T>
void transpose(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a, const Tmp &tmp,
               uint32_t type, const ConfusionTransposeTiling &t) {
    auto issue = [&](auto... axes) {
        routine(transpose_routine(type), false, tmp, dst, a, axes...);
    };
    if (type <= 2)
        issue(t.param1, t.param2, t.param4, t.param3);
    else if (type <= 6)
        issue(t.param1, t.param2, 16 * (type == 3 ? t.param7 : t.param6), t.param3);
    else
        issue(type == 7 ? 1 : t.param0, t.param1, t.param2, 1U);
}

template <const AscendC::TransDataConfig &config, class T, class Params>
void trans_data(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &a,
                const Tmp &tmp, const Params &params) {
    static_assert(trans_data_routine(config),
                  "TransData goes between NCDHW and either NDC1HWC0 or FRACTAL_Z_3D");
    auto issue = [&](auto n, auto c, auto d, auto h, auto w) {
        routine(trans_data_routine(config), false, tmp, dst, a, n, c, d, h * w);
    };
    if constexpr (config.srcFormat == AscendC::DataFormat::NCDHW)
        std::apply(issue, params.srcLayout.GetShape());
    else
        std::apply(issue, params.dstLayout.GetShape());
}

} // namespace aivsim

#define AIVSIM_TRANSPOSE(TMP, tmp, Name)                                                  \
    template <class T>                                                                    \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, TMP TransposeType type, \
              const ConfusionTransposeTiling &tiling) {                                   \
        aivsim::transpose(dst, a, tmp, uint32_t(type), tiling);                           \
    }

#define AIVSIM_TRANS_DATA(TMP, tmp)                                         \
    template <const TransDataConfig &config, class T, class From, class To> \
    void TransData(const LocalTensor<T> &dst, const LocalTensor<T> &a,      \
                   TMP const TransDataParams<From, To> &params) {           \
        aivsim::trans_data<config>(dst, a, tmp, params);                    \
    }

namespace AscendC {

AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_TRANSPOSE, Transpose)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_TRANSPOSE, ConfusionTranspose)
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_TRANS_DATA)

} // namespace AscendC
