/* TopK, and the 950's Sort of a whole tensor. */
#pragma once

#include "aivsim_device/high/call.h"

namespace AscendC {

constexpr SortConfig DEFAULT_SORT_CONFIG;
constexpr TopKConfig defaultTopKConfig;

struct TopKInfo {
    int32_t outter = 1, inner, n;
};

} // namespace AscendC

namespace aivsim {

template <class... Tensors>
void sort(AscendC::SortConfig config, bool reuse, const Tmp &tmp, uint32_t count,
          const Tensors &...tensors) {
    routine(config.type == AscendC::SortType::RADIX_SORT ? "RadixSort" : "MergeSort", reuse, tmp,
            tensors..., config.isDescend, count);
}

} // namespace aivsim

#define AIVSIM_SORT_FORMS(TMP, tmp)                                                                \
    template <class T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG> \
    void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &a, TMP uint32_t count) {            \
        aivsim::sort(config, isReuseSource, tmp, count, dst, aivsim::none, a, aivsim::none);       \
    }                                                                                              \
    template <class T, bool isReuseSource = false, const SortConfig &config = DEFAULT_SORT_CONFIG> \
    void Sort(const LocalTensor<T> &dst, const LocalTensor<uint32_t> &dst_index,                   \
              const LocalTensor<T> &a, TMP uint32_t count) {                                       \
        aivsim::sort(config, isReuseSource, tmp, count, dst, dst_index, a, aivsim::none);          \
    }                                                                                              \
    template <class T, class U, bool isReuseSource = false,                                        \
              const SortConfig &config = DEFAULT_SORT_CONFIG>                                      \
    void Sort(const LocalTensor<T> &dst, const LocalTensor<U> &dst_index, const LocalTensor<T> &a, \
              const LocalTensor<U> &index, TMP uint32_t count) {                                   \
        aivsim::sort(config, isReuseSource, tmp, count, dst, dst_index, a, index);                 \
    }

#define AIVSIM_TOP_K(TMP, tmp)                                                                \
    template <class T, bool isInitIndex = false, bool isHasfinish = false,                    \
              bool isReuseSource = false, TopKMode mode = TopKMode::TOPK_NORMAL,              \
              const TopKConfig &config = defaultTopKConfig>                                   \
    void TopK(const LocalTensor<T> &dst, const LocalTensor<int32_t> &dst_index,               \
              const LocalTensor<T> &a, const LocalTensor<int32_t> &index,                     \
              const LocalTensor<bool> &finished, TMP int32_t k, const TopkTiling &,           \
              const TopKInfo &shape, bool largest = true) {                                   \
        constexpr bool radix = config.algo == TopKAlgo::RADIX_SELECT;                         \
        if (radix && config.order != TopKOrder::UNSET)                                        \
            largest = config.order == TopKOrder::LARGEST;                                     \
        aivsim::routine(radix ? "RadixTopK" : "TopK", isReuseSource, tmp, dst, dst_index, a,  \
                        aivsim::only_if(isInitIndex, index), largest, k,                      \
                        aivsim::only_if(isHasfinish && !radix, finished),                     \
                        mode == TopKMode::TOPK_NSMALL, radix && !config.sorted, shape.outter, \
                        shape.n, shape.inner);                                                \
    }

namespace AscendC {
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_TOP_K)
#if __NPU_ARCH__ == 3510
AIVSIM_WITH_AND_WITHOUT_TMP(AIVSIM_SORT_FORMS)
#endif
} // namespace AscendC
