/* The host helpers of the calls that select, pad and transpose. */
#pragma once

#include "space.h"

/* One of the two sources is a scalar. */
#define AIVSIM_SELECT_SIZES(Name)                                                                 \
    template <class... Rest>                                                                      \
    uint32_t Get##Name##MaxTmpSize(const TensorShape &a, const TensorShape &b, uint32_t bytes,    \
                                   const Rest &...) {                                             \
        return uint32_t(aivsim::Space("Select", aivsim::Larger(a, b), bytes, false).most_bytes);  \
    }                                                                                             \
    template <class... Rest>                                                                      \
    uint32_t Get##Name##MinTmpSize(const TensorShape &a, const TensorShape &b, uint32_t bytes,    \
                                   const Rest &...) {                                             \
        return uint32_t(aivsim::Space("Select", aivsim::Larger(a, b), bytes, false).least_bytes); \
    }                                                                                             \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &a, const TensorShape &b,              \
                                         uint32_t bytes, const TensorShape &, uint32_t, bool,     \
                                         uint32_t &most, uint32_t &least) {                       \
        aivsim::Sizes("Select", aivsim::Larger(a, b), bytes, false, most, least);                 \
    }

#define AIVSIM_TRANSPOSE_HELPERS(Name)                                                            \
    inline void Get##Name##MaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t type, \
                                         uint32_t &most, uint32_t &least) {                       \
        aivsim::Sizes(aivsim::transpose_routine(type), shape, bytes, false, most, least);         \
    }                                                                                             \
    template <class Tiling>                                                                       \
    void Get##Name##TilingInfo(const TensorShape &shape, uint32_t, uint32_t bytes, uint32_t type, \
                               Tiling &tiling) {                                                  \
        aivsim::Give(aivsim::TransposeTiling(shape, bytes, type), tiling);                        \
    }

namespace aivsim {

/* The shape stands where the vendor's library has it for that TransposeType. */
inline AscendC::tiling::ConfusionTransposeTiling TransposeTiling(const ge::Shape &shape,
                                                                 uint32_t bytes, uint32_t type) {
    auto axis = [&](size_t i) { return uint32_t(shape.GetDim(i)); };
    auto fractals = [&](size_t i) { return (axis(i) + 15) / 16; };
    uint32_t block = bytes ? 32 / bytes : 0;
    if (type <= 2)
        return {block, axis(0), axis(1), 16 * fractals(3), 16 * fractals(2)};
    if (type <= 6) {
        AscendC::tiling::ConfusionTransposeTiling plain = {block, axis(0), axis(1), axis(3)};
        (type == 3 ? plain.param7 : plain.param6) = fractals(2);
        return plain;
    }
    if (shape.GetDimNum() == 2)
        return {type == 7 ? block : 1, axis(0), axis(1)};
    return {axis(0), axis(1), axis(2)};
}

} // namespace aivsim

namespace AscendC {

/* A program has these from the kernel's headers. */
#ifndef AIVSIM_PROGRAM
constexpr uint32_t BLOCK_CUBE = 16, ONE_BLK_SIZE = 32;
constexpr int32_t CUBE_MAX_SIZE = 256;
#endif

AIVSIM_SELECT_SIZES(Select)
AIVSIM_SELECT_SIZES(SelectWithBytesMask)
AIVSIM_SIZES_APART(DropOut, DropOut)
AIVSIM_TRANSPOSE_HELPERS(Transpose)
AIVSIM_TRANSPOSE_HELPERS(ConfusionTranspose)

inline void GetDropOutMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, bool reuse,
                                    uint32_t &most, uint32_t &least) {
    aivsim::Sizes("DropOut", shape, bytes, reuse, most, least);
}

inline void GetPadMaxMinTmpSize(const TensorShape &shape, uint32_t bytes, uint32_t &most,
                                uint32_t &least) {
    aivsim::Sizes("Pad", shape, bytes, false, most, least);
}

template <class Tiling>
void PadTilingFunc(const TensorShape &shape, const TensorShape &unpadded, uint32_t, uint32_t,
                   Tiling &tiling) {
    aivsim::Matrix data(shape);
    aivsim::Give(tiling::PadTiling{data.rows, data.columns, aivsim::Matrix(unpadded).columns},
                 tiling);
}

inline void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC &,
                                  const TensorShape &shape, uint32_t bytes, uint32_t &most,
                                  uint32_t &least) {
    aivsim::Sizes("UnPad", shape, bytes, false, most, least);
}

template <class Tiling>
void UnPadTilingFunc(const TensorShape &shape, uint32_t, uint32_t, Tiling &tiling) {
    aivsim::Matrix data(shape);
    aivsim::Give(tiling::UnPadTiling{data.rows, data.columns}, tiling);
}

template <class Tiling>
void GetConfusionTransposeOnlyTilingInfo(const TensorShape &shape, uint32_t space, uint32_t bytes,
                                         Tiling &tiling) {
    GetTransposeTilingInfo(shape, space, bytes, 7, tiling);
}

inline bool GetTransDataMaxMinTmpSize(const platform_ascendc::PlatformAscendC &,
                                      const TensorShape &from, const TensorShape &,
                                      TensorDataType dtype, const TransDataConfig &config,
                                      uint32_t &most, uint32_t &least) {
    const char *routine = aivsim::trans_data_routine(config);
    return routine &&
           aivsim::Sizes(routine, from, ge::GetSizeByDataType(dtype), false, most, least);
}

} // namespace AscendC
