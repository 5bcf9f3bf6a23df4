/* Sorting, in records of 8 bytes that have a score and an index. */
#pragma once

#include "aivsim_device/vector_moves.h"

AIV_DECLARE_OPERATION(sort);

namespace AscendC {

constexpr int32_t MRG_SORT_ELEMENT_LEN = AIV_MERGE_LISTS;

template <class T> struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T> &a, const LocalTensor<T> &b, const LocalTensor<T> &c,
                   const LocalTensor<T> &d)
        : src1(a), src2(b), src3(c), src4(d) {}

    LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
    MrgSort4Info() {}
    MrgSort4Info(const uint16_t *lengths, bool until_any, uint16_t lists, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
          ifExhaustedSuspension(until_any), validBit(lists), repeatTimes(repeats) {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0;
    uint8_t repeatTimes = 1;
};

template <class T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
            const LocalTensor<uint32_t> &indices, int32_t repeats) {
    aivsim::issue(aiv_operation_sort, aivsim::counted(32 * int64_t(repeats)), dst, scores, indices);
}

template <class T>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const MrgSort4Info &info) {
    AivMerge merge = {
        {lists.src1.operand(), lists.src2.operand(), lists.src3.operand(), lists.src4.operand()},
        {},
        info.ifExhaustedSuspension,
        info.repeatTimes};
    for (int i = 0; i < MRG_SORT_ELEMENT_LEN; i++)
        merge.lengths[i] = info.validBit >> i & 1 ? info.elementLengths[i] : 0;
    aiv_merge(aivsim::here(AIVC_COMPUTE), dst.operand(), &merge);
}

inline void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third, uint16_t &fourth) {
    uint64_t taken = aivsim::result_if_used(aivsim::here(), AIV_RESULT_MERGED);
    first = taken, second = taken >> 16, third = taken >> 32, fourth = taken >> 48;
}

template <class T, bool untilAny = false>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const uint16_t *lengths,
             uint32_t *taken, uint16_t valid, int32_t repeats) {
    MrgSort(dst, lists, MrgSort4Info(lengths, untilAny, valid, repeats));
    if constexpr (untilAny) {
        uint64_t counts = aivsim::result_if_used(aivsim::here(), AIV_RESULT_MERGED);
        for (int i = 0; i < MRG_SORT_ELEMENT_LEN; i++)
            taken[i] = uint16_t(counts >> 16 * i);
    }
}

/* Scores need no preparing on these chips, so the result is the source. */
template <class T>
void Concat(LocalTensor<T> &prepared, const LocalTensor<T> &scores, const LocalTensor<T> &,
            int32_t) {
    prepared = scores;
}

template <class T, bool whole>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &scores,
          const LocalTensor<uint32_t> &indices, const LocalTensor<T> &work, int32_t repeats) {
    Sort32(dst, scores, indices, repeats);
    if constexpr (whole)
        aiv_merge_groups(aivsim::here(AIVC_COMPUTE), dst.operand(), work.operand(), repeats);
}

template <class T>
void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
             const LocalTensor<T> &records, int32_t repeats) {
    enum { EVEN, ODD, FIRST_OF_FOUR };
    aivsim::issue(aiv_operation_compress_pattern,
                  {AIV_BY_REPEATS, sizeof(T) == 4 ? EVEN : FIRST_OF_FOUR, 0, repeats}, scores,
                  records);
    aivsim::issue(aiv_operation_compress_pattern, {AIV_BY_REPEATS, ODD, 0, repeats}, indices,
                  records.template ReinterpretCast<uint32_t>());
}

/* Both count elements of T. */
template <class T> AIVSIM_USERS_WORK constexpr uint32_t GetSortLen(uint32_t records) {
    return records * (8 / sizeof(T));
}

template <class T> AIVSIM_USERS_WORK constexpr uint32_t GetSortOffset(uint32_t record) {
    return GetSortLen<T>(record);
}

} // namespace AscendC
