/* The types and the constants of the compiler's register intrinsics. Each constant has a type of
 * its own, which carries one of the register API's modes. */
#pragma once

#include "aivsim_device/reg/registers.h"

namespace aivsim::reg {

template <auto mode> struct Tag { static constexpr auto value = mode; };

/* The mode that is among the tags and has the type of `otherwise`; or else that. */
template <auto otherwise, auto... tags> constexpr auto Pick() {
    auto picked = otherwise;
    auto consider = [&](auto value) {
        if constexpr (std::is_same_v<decltype(value), decltype(otherwise)>)
            picked = value;
    };
    (consider(tags), ...);
    return picked;
}

enum class Fence {
    VST_VLD,
    VLD_VST,
    VST_VST,
    VV_ALL,
    VST_LD,
    VST_ST,
    VLD_ST,
    VS_ALL,
    ST_VLD,
    ST_VST,
    LD_VST,
    SV_ALL
};

/* An intrinsic takes its sources by value, so they may be constant, or temporary. */
template <class U> U &Use(const U &source) {
    return const_cast<U &>(source);
}

template <class T, class U> RegTensor<T> &As(const U &source) {
    return reinterpret_cast<RegTensor<T> &>(Use(source));
}

} // namespace aivsim::reg

// clang-format off
#define AIVSIM_VECTOR(brief, whole, T) \
    using vector_##brief = AscendC::Reg::RegTensor<T>; using vector_##whole = vector_##brief;
AIVSIM_VECTOR(s8, int8_t, int8_t)     AIVSIM_VECTOR(u8, uint8_t, uint8_t)
AIVSIM_VECTOR(s16, int16_t, int16_t)  AIVSIM_VECTOR(u16, uint16_t, uint16_t)
AIVSIM_VECTOR(s32, int32_t, int32_t)  AIVSIM_VECTOR(u32, uint32_t, uint32_t)
AIVSIM_VECTOR(s64, int64_t, int64_t)  AIVSIM_VECTOR(u64, uint64_t, uint64_t)
AIVSIM_VECTOR(f16, half, half)        AIVSIM_VECTOR(bf16, bfloat16_t, bfloat16_t)
AIVSIM_VECTOR(f32, float, float)      AIVSIM_VECTOR(s4x2, int4x2_t, int4x2_t)
AIVSIM_VECTOR(hif8, hifloat8_t, hifloat8_t)         AIVSIM_VECTOR(f8e4m3, fp8_e4m3fn_t, fp8_e4m3fn_t)
AIVSIM_VECTOR(f8e5m2, fp8_e5m2_t, fp8_e5m2_t)       AIVSIM_VECTOR(f8e8m0, fp8_e8m0_t, fp8_e8m0_t)
AIVSIM_VECTOR(f4e2m1x2, fp4x2_e2m1_t, fp4x2_e2m1_t) AIVSIM_VECTOR(f4e1m2x2, fp4x2_e1m2_t, fp4x2_e1m2_t)
#undef AIVSIM_VECTOR
using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;

#define AIVSIM_TAG(name, value) inline constexpr aivsim::reg::Tag<aivsim::reg::value> name;
AIVSIM_TAG(MODE_UNKNOWN, MaskMergeMode::UNKNOWN)   AIVSIM_TAG(MODE_ZEROING, MaskMergeMode::ZEROING)
AIVSIM_TAG(MODE_MERGING, MaskMergeMode::MERGING)
AIVSIM_TAG(POST_UPDATE, PostLiteral::POST_MODE_UPDATE) AIVSIM_TAG(NO_POST_UPDATE, PostLiteral::POST_MODE_NORMAL)
AIVSIM_TAG(MODE_STORED, GatherMaskMode::STORE_REG) AIVSIM_TAG(MODE_NO_STORED, GatherMaskMode::NO_STORE_REG)
AIVSIM_TAG(INC_ORDER, IndexOrder::INCREASE_ORDER)  AIVSIM_TAG(DEC_ORDER, IndexOrder::DECREASE_ORDER)
AIVSIM_TAG(LOWER, HighLowPart::LOWEST)             AIVSIM_TAG(HIGHER, HighLowPart::HIGHEST)
AIVSIM_TAG(POS_LOWEST, HighLowPart::LOWEST)        AIVSIM_TAG(POS_HIGHEST, HighLowPart::HIGHEST)
AIVSIM_TAG(RS_DISABLE, SatMode::NO_SAT)            AIVSIM_TAG(RS_ENABLE, SatMode::SAT)
AIVSIM_TAG(PART_EVEN, RegLayout::ZERO)             AIVSIM_TAG(PART_ODD, RegLayout::ONE)
AIVSIM_TAG(PART_P0, RegLayout::ZERO)               AIVSIM_TAG(PART_P1, RegLayout::ONE)
AIVSIM_TAG(PART_P2, RegLayout::TWO)                AIVSIM_TAG(PART_P3, RegLayout::THREE)
AIVSIM_TAG(Bin_N0, HistogramsBinType::BIN0)        AIVSIM_TAG(Bin_N1, HistogramsBinType::BIN1)
AIVSIM_TAG(SPR_AR, SpecialPurposeReg::AR)

#define AIVSIM_ROUND(letter, mode) inline constexpr aivsim::reg::Tag<AscendC::RoundMode::CAST_##mode> ROUND_##letter;
AIVSIM_ROUND(R, RINT) AIVSIM_ROUND(A, ROUND) AIVSIM_ROUND(F, FLOOR) AIVSIM_ROUND(C, CEIL)
AIVSIM_ROUND(Z, TRUNC) AIVSIM_ROUND(O, ODD) AIVSIM_ROUND(H, HYBRID)
#undef AIVSIM_ROUND

#define AIVSIM_PATTERN(name) AIVSIM_TAG(PAT_##name, MaskPattern::name)
AIVSIM_PATTERN(ALL) AIVSIM_PATTERN(ALLF) AIVSIM_PATTERN(VL1) AIVSIM_PATTERN(VL2) AIVSIM_PATTERN(VL3)
AIVSIM_PATTERN(VL4) AIVSIM_PATTERN(VL8) AIVSIM_PATTERN(VL16) AIVSIM_PATTERN(VL32) AIVSIM_PATTERN(VL64)
AIVSIM_PATTERN(VL128) AIVSIM_PATTERN(M3) AIVSIM_PATTERN(M4) AIVSIM_PATTERN(H) AIVSIM_PATTERN(Q)
#undef AIVSIM_PATTERN

#define AIVSIM_FENCE(name) AIVSIM_TAG(name, Fence::name)
AIVSIM_FENCE(VST_VLD) AIVSIM_FENCE(VLD_VST) AIVSIM_FENCE(VST_VST) AIVSIM_FENCE(VV_ALL)
AIVSIM_FENCE(VST_LD) AIVSIM_FENCE(VST_ST) AIVSIM_FENCE(VLD_ST) AIVSIM_FENCE(VS_ALL)
AIVSIM_FENCE(ST_VLD) AIVSIM_FENCE(ST_VST) AIVSIM_FENCE(LD_VST) AIVSIM_FENCE(SV_ALL)
#undef AIVSIM_FENCE

#define AIVSIM_LOADS(name, dist) AIVSIM_TAG(name, LoadDist::DIST_##dist)
#define AIVSIM_STORES(name, dist) AIVSIM_TAG(name, StoreDist::DIST_##dist)
#define AIVSIM_OF_SIZE(size) \
    AIVSIM_LOADS(BRC_##size, BRC_##size) AIVSIM_LOADS(DINTLV_##size, DINTLV_##size) \
    AIVSIM_LOADS(UNPK_##size, UNPACK_##size) AIVSIM_STORES(NORM_##size, NORM_##size) \
    AIVSIM_STORES(ONEPT_##size, FIRST_ELEMENT_##size) AIVSIM_STORES(INTLV_##size, INTLV_##size)
AIVSIM_OF_SIZE(B8) AIVSIM_OF_SIZE(B16) AIVSIM_OF_SIZE(B32)
AIVSIM_LOADS(NORM, NORM)       AIVSIM_LOADS(BLK, BLK)         AIVSIM_LOADS(UNPK4_B8, UNPACK4_B8)
AIVSIM_LOADS(US_B8, US_B8)     AIVSIM_LOADS(US_B16, US_B16)   AIVSIM_LOADS(DS_B8, DS_B8)
AIVSIM_LOADS(DS_B16, DS_B16)   AIVSIM_LOADS(E2B_B16, E2B_B16) AIVSIM_LOADS(E2B_B32, E2B_B32)
AIVSIM_STORES(PK_B16, PACK_B16) AIVSIM_STORES(PK_B32, PACK_B32) AIVSIM_STORES(PK_B64, PACK_B64)
AIVSIM_STORES(PK4_B32, PACK4_B32)
AIVSIM_TAG(US, MaskDist::DIST_US) AIVSIM_TAG(DS, MaskDist::DIST_DS) AIVSIM_TAG(PK, MaskDist::DIST_PACK)
#undef AIVSIM_OF_SIZE
#undef AIVSIM_STORES
#undef AIVSIM_LOADS
#undef AIVSIM_TAG
    // clang-format on
