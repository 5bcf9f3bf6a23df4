/* The host helpers of Sort and TopK. */
#pragma once

#include "space.h"

namespace AscendC {

inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t, uint32_t) {
    return 0;
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t count,
                               uint32_t bytes) {
    return uint32_t(aivsim::Space("MergeSort", {1, count}, bytes, false).least_bytes);
}

inline void GetSortMaxMinTmpSize(const TensorShape &shape, TensorDataType dtype,
                                 TensorDataType index_type, bool reuse, const SortConfig &config,
                                 uint32_t &most, uint32_t &least) {
    AivSortSize sort = {config.hasDstIndex ? ge::GetSizeByDataType(index_type) : 0,
                        config.hasDstIndex && !config.hasSrcIndex};
    aivsim::Sizes(config.type == SortType::RADIX_SORT ? "RadixSort" : "MergeSort",
                  {1, uint32_t(shape.GetShapeSize())}, ge::GetSizeByDataType(dtype), reuse, most,
                  least, sort);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC &, int32_t inner,
                                 int32_t rows, bool reuse, bool has_indices, TopKMode mode,
                                 bool largest, uint32_t bytes, uint32_t &most, uint32_t &least) {
    AivSortSize sort = {sizeof(int32_t), !has_indices, !largest, true,
                        mode == TopKMode::TOPK_NSMALL};
    return aivsim::Sizes("TopK", aivsim::Matrix(rows, inner), bytes, reuse, most, least, sort);
}

inline bool GetTopKMaxMinTmpSize(int32_t inner, int32_t rows, int32_t k, bool reuse,
                                 bool has_indices, TopKMode mode, bool largest,
                                 TensorDataType dtype, const TopKConfig &config, uint32_t &most,
                                 uint32_t &least) {
    bool is_unsigned = dtype == ge::DT_UINT8 || dtype == ge::DT_UINT16 || dtype == ge::DT_UINT32 ||
                       dtype == ge::DT_UINT64;
    AivSortSize sort = {
        sizeof(int32_t),      !has_indices, !largest, !is_unsigned, mode == TopKMode::TOPK_NSMALL,
        config.sorted ? k : 0};
    return inner % 32 == 0 && k >= 1 && k <= inner &&
           aivsim::Sizes("RadixTopK", aivsim::Matrix(rows, inner), ge::GetSizeByDataType(dtype),
                         reuse, most, least, sort);
}

template <class Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC &platform, int32_t inner, int32_t rows,
                    int32_t k, uint32_t bytes, bool has_indices, TopKMode mode, bool largest,
                    Tiling &tiling) {
    if (!bytes)
        return false;
    uint32_t most, least;
    GetTopKMaxMinTmpSize(platform, inner, rows, false, has_indices, mode, largest, bytes, most,
                         least);
    tiling::TopkTiling plain = {int32_t(least / bytes), rows * inner};
    plain.kAlignFourBytes = (k + 7) / 8 * 8;
    plain.kAlignTwoBytes = (k + 15) / 16 * 16;
    return aivsim::Give(plain, tiling);
}

} // namespace AscendC
