/* Reductions of tensors, under their present names and their older ones. */
#pragma once

#include "aivsim_device/vector_masks.h"

AIV_DECLARE_OPERATION(reduce_sum);
AIV_DECLARE_OPERATION(reduce_max);
AIV_DECLARE_OPERATION(reduce_min);
AIV_DECLARE_OPERATION(reduce_max_indexed);
AIV_DECLARE_OPERATION(reduce_min_indexed);
AIV_DECLARE_OPERATION(reduce_max_index);
AIV_DECLARE_OPERATION(reduce_min_index);
AIV_DECLARE_OPERATION(block_reduce_sum);
AIV_DECLARE_OPERATION(block_reduce_max);
AIV_DECLARE_OPERATION(block_reduce_min);
AIV_DECLARE_OPERATION(pair_reduce_sum);
AIV_DECLARE_OPERATION(total_sum);

namespace AscendC {

enum class ReduceOrder : uint8_t {
    ORDER_VALUE_INDEX,
    ORDER_INDEX_VALUE,
    ORDER_ONLY_VALUE,
    ORDER_ONLY_INDEX
};

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Mask mask,
                  int32_t repeats, int32_t dst_repeats, int32_t blocks, int32_t source_repeats,
                  ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {
    constexpr bool greatest = type == ReduceType::MAX;
    const AivOperation &operation =
        type == ReduceType::SUM ? aiv_operation_reduce_sum
        : order == ReduceOrder::ORDER_ONLY_VALUE
            ? (greatest ? aiv_operation_reduce_max : aiv_operation_reduce_min)
        : order == ReduceOrder::ORDER_ONLY_INDEX
            ? (greatest ? aiv_operation_reduce_max_index : aiv_operation_reduce_min_index)
            : (greatest ? aiv_operation_reduce_max_indexed : aiv_operation_reduce_min_indexed);
    bool index_first = type != ReduceType::SUM && order == ReduceOrder::ORDER_INDEX_VALUE;
    aivsim::issue(operation, aivsim::with(mask.over(repeats, isSetMask, sizeof(U)), 0, index_first),
                  aivsim::strided(dst, 1, dst_repeats), aivsim::strided(a, blocks, source_repeats));
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Mask mask,
                     int32_t repeats, int32_t dst_repeats, int32_t blocks, int32_t source_repeats) {
    aivsim::issue(type == ReduceType::SUM   ? aiv_operation_block_reduce_sum
                  : type == ReduceType::MAX ? aiv_operation_block_reduce_max
                                            : aiv_operation_block_reduce_min,
                  mask.over(repeats, isSetMask, sizeof(U)), aivsim::strided(dst, 1, dst_repeats),
                  aivsim::strided(a, blocks, source_repeats));
}

template <ReduceType type, class T, class U, bool isSetMask = true>
void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &a, aivsim::Mask mask,
                    int32_t repeats, int32_t dst_repeats, int32_t blocks, int32_t source_repeats) {
    static_assert(type == ReduceType::SUM, "ReducePairElem only sums");
    aivsim::issue(aiv_operation_pair_reduce_sum, mask.over(repeats, isSetMask, sizeof(U)),
                  aivsim::strided(dst, 1, dst_repeats), aivsim::strided(a, blocks, source_repeats));
}

/* ---- The older names, of which some take the repeats before the mask ---- */

#define AIVSIM_WHOLE_REDUCE(Name, type)                                                     \
    template <class T, bool isSetMask = true, class U = T>                                  \
    void Name(const LocalTensor<U> &dst, const LocalTensor<T> &a, aivsim::Mask mask,        \
              int32_t repeats, int32_t dst_repeats, int32_t blocks, int32_t source_repeats, \
              ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX) {                         \
        ReduceRepeat<ReduceType::type, U, T, isSetMask>(dst, a, mask, repeats, dst_repeats, \
                                                        blocks, source_repeats, order);     \
    }
AIVSIM_WHOLE_REDUCE(WholeReduceSum, SUM)
AIVSIM_WHOLE_REDUCE(WholeReduceMax, MAX)
AIVSIM_WHOLE_REDUCE(WholeReduceMin, MIN)

#define AIVSIM_PART_REDUCE(Name, Present, type)                                                 \
    template <class T, bool isSetMask = true>                                                   \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, int32_t repeats,              \
              aivsim::Mask mask, int32_t dst_repeats, int32_t blocks, int32_t source_repeats) { \
        Present<ReduceType::type, T, T, isSetMask>(dst, a, mask, repeats, dst_repeats, blocks,  \
                                                   source_repeats);                             \
    }
AIVSIM_PART_REDUCE(BlockReduceSum, ReduceDataBlock, SUM)
AIVSIM_PART_REDUCE(BlockReduceMax, ReduceDataBlock, MAX)
AIVSIM_PART_REDUCE(BlockReduceMin, ReduceDataBlock, MIN)
AIVSIM_PART_REDUCE(PairReduceSum, ReducePairElem, SUM)

/* Its result has no blocks, so the first stride means nothing. */
template <class T, bool isSetMask = true, class U = T>
void RepeatReduceSum(const LocalTensor<U> &dst, const LocalTensor<T> &a, int32_t repeats,
                     int32_t lanes, int32_t, int32_t blocks, int32_t dst_repeats,
                     int32_t source_repeats) {
    WholeReduceSum<T, isSetMask>(dst, a, lanes, repeats, dst_repeats, blocks, source_repeats);
}

} // namespace AscendC

/* ---- All of a tensor ---- */

namespace aivsim {

template <class T>
void total(AivTotal total, bool indexed, const AivIssue &how, const AscendC::LocalTensor<T> &dst,
           const AivStrided &a, const AscendC::LocalTensor<T> &work) {
    aiv_total(here(AIVC_COMPUTE), total, indexed, dst.operand(), &a, work.operand(), &how);
}

} // namespace aivsim

namespace AscendC {

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &work,
               int32_t count) {
    aivsim::total(AIV_TOTAL_SUM, false, aivsim::counted(count, isSetMask), dst, aivsim::strided(a),
                  work);
}

template <class T>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &work,
               aivsim::Mask mask, int32_t repeats, int32_t source_repeats) {
    aivsim::total(AIV_TOTAL_SUM, false, mask.over(repeats, true, sizeof(T)), dst,
                  aivsim::strided(a, 1, source_repeats), work);
}

#define AIVSIM_EXTREME(Name, which)                                                               \
    template <class T>                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &work,     \
              int32_t count, bool indexed = false) {                                              \
        aivsim::total(which, indexed, aivsim::counted(count), dst, aivsim::strided(a), work);     \
    }                                                                                             \
    template <class T>                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &a, const LocalTensor<T> &work,     \
              aivsim::Mask mask, int32_t repeats, int32_t source_repeats, bool indexed = false) { \
        aivsim::total(which, indexed, mask.over(repeats, true, sizeof(T)), dst,                   \
                      aivsim::strided(a, 1, source_repeats), work);                               \
    }
AIVSIM_EXTREME(ReduceMax, AIV_TOTAL_MAX)
AIVSIM_EXTREME(ReduceMin, AIV_TOTAL_MIN)

template <class T> T GetReduceRepeatSumSpr() {
    return aivsim::from_bits<T>(aivsim::result_if_used(aivsim::here(), AIV_RESULT_SUM));
}

/* The index comes as the bits of an integer. */
template <class T> void GetReduceRepeatMaxMinSpr(T &value, T &index) {
    uint64_t bits = aivsim::result_if_used(aivsim::here(), AIV_RESULT_EXTREME);
    value = aivsim::from_bits<T>(bits);
    index = aivsim::from_bits<T>(bits >> 32);
}

template <class T> void GetReduceMaxMinCount(T &value, T &index) {
    GetReduceRepeatMaxMinSpr(value, index);
}

template <class T> T GetAccVal() {
    return GetReduceRepeatSumSpr<T>();
}

} // namespace AscendC
