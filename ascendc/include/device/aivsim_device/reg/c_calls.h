/* The register half of the C API, but for its conversions. Each call is an intrinsic, with the
 * constants that its name stands for. */
#pragma once

#include "aivsim_device/reg/intrinsics.h"

using vector_load_unalign = vector_align;
using vector_store_unalign = vector_align;
using addr_reg = vector_address;
using iter_reg = vector_address;

namespace aivsim::reg {

/* The distribution of a family that suits a register's elements. */
template <class T, class OfOne, class OfTwo, class OfFour, class OfEight = OfFour>
constexpr auto BySize(OfOne, OfTwo, OfFour, OfEight = {}) {
    return std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, OfOne, OfTwo>,
                              std::conditional_t<sizeof(T) == 4, OfFour, OfEight>>();
}

/* For a size that the family lacks. */
struct NoSuchDistribution {};

inline uint32_t BlockStrides(uint16_t between_blocks, uint16_t offset) {
    return uint32_t(between_blocks) << 16 | offset;
}

} // namespace aivsim::reg

// clang-format off
/* It takes what the intrinsic does, and so leaves the calls on memory of the same name alone. */
#define AIVSIM_C_CALL(name, intrinsic, ...)                                                       \
    template <class First, class... Rest, class = decltype(sizeof(std::decay_t<First>::reg))>     \
    inline auto asc_##name(First &&first, Rest &&...rest)                                         \
        -> decltype(intrinsic(first, rest..., ##__VA_ARGS__)) {                                   \
        return intrinsic(first, rest..., ##__VA_ARGS__);                                          \
    }
#define AIVSIM_SAME(name) AIVSIM_C_CALL(name, v##name)
#define AIVSIM_SCALAR_TOO(name) AIVSIM_SAME(name) AIVSIM_C_CALL(name##_scalar, v##name##s)
#define AIVSIM_MASKS_TOO(name, intrinsic, ...) \
    AIVSIM_C_CALL(name, v##intrinsic, ##__VA_ARGS__) AIVSIM_C_CALL(name, p##intrinsic, ##__VA_ARGS__)
#define AIVSIM_COMPARES(name) AIVSIM_C_CALL(name, vcmp_##name) AIVSIM_C_CALL(name##_scalar, vcmps_##name)

AIVSIM_SAME(abs) AIVSIM_SAME(neg) AIVSIM_SAME(relu) AIVSIM_SAME(exp) AIVSIM_SAME(ln) AIVSIM_SAME(sqrt)
AIVSIM_SAME(sub) AIVSIM_SAME(div) AIVSIM_SAME(axpy) AIVSIM_SAME(madd) AIVSIM_SAME(mull) AIVSIM_SAME(prelu)
AIVSIM_SCALAR_TOO(add) AIVSIM_SCALAR_TOO(mul) AIVSIM_SCALAR_TOO(max) AIVSIM_SCALAR_TOO(min)
AIVSIM_C_CALL(add, vaddc)            AIVSIM_C_CALL(addc, vaddcs)
AIVSIM_C_CALL(sub, vsubc)            AIVSIM_C_CALL(subc, vsubcs)
AIVSIM_C_CALL(abs_sub, vabsdif)      AIVSIM_C_CALL(leakyrelu, vlrelu)
AIVSIM_C_CALL(exp_sub, vexpdif)      AIVSIM_C_CALL(exp_sub_v2, vexpdif, PART_ODD)
AIVSIM_C_CALL(muls, vmulscvt)        AIVSIM_C_CALL(muls_v2, vmulscvt, PART_ODD)
AIVSIM_C_CALL(shiftleft, vshl)       AIVSIM_C_CALL(shiftleft_scalar, vshls)
AIVSIM_C_CALL(shiftright, vshr)      AIVSIM_C_CALL(shiftright_scalar, vshrs)
AIVSIM_C_CALL(and, vand) AIVSIM_C_CALL(and, pand) AIVSIM_C_CALL(or, vor) AIVSIM_C_CALL(or, por)
AIVSIM_C_CALL(xor, vxor) AIVSIM_C_CALL(xor, pxor) AIVSIM_C_CALL(not, vnot) AIVSIM_C_CALL(not, pnot)
AIVSIM_COMPARES(eq) AIVSIM_COMPARES(ne) AIVSIM_COMPARES(lt) AIVSIM_COMPARES(le) AIVSIM_COMPARES(gt) AIVSIM_COMPARES(ge)

AIVSIM_C_CALL(reduce_sum, vcadd)     AIVSIM_C_CALL(reduce_sum_datablock, vcgadd)
AIVSIM_C_CALL(reduce_max, vcmax)     AIVSIM_C_CALL(reduce_max_datablock, vcgmax)
AIVSIM_C_CALL(reduce_min, vcmin)     AIVSIM_C_CALL(reduce_min_datablock, vcgmin)
AIVSIM_C_CALL(pair_reduce_sum, vcpadd)
AIVSIM_C_CALL(frequency_histogram_bin0, dhistv2, Bin_N0)  AIVSIM_C_CALL(frequency_histogram_bin1, dhistv2, Bin_N1)
AIVSIM_C_CALL(cumulative_histogram_bin0, chistv2, Bin_N0) AIVSIM_C_CALL(cumulative_histogram_bin1, chistv2, Bin_N1)

AIVSIM_MASKS_TOO(select, sel)        AIVSIM_MASKS_TOO(copy, mov)  AIVSIM_C_CALL(copy, movvp)
AIVSIM_MASKS_TOO(pack, pack, LOWER)  AIVSIM_MASKS_TOO(pack_to_low, pack, LOWER)
AIVSIM_MASKS_TOO(pack_v2, pack, HIGHER) AIVSIM_MASKS_TOO(pack_to_high, pack, HIGHER)
AIVSIM_MASKS_TOO(unpack_lower, unpack, LOWER) AIVSIM_MASKS_TOO(unpack_upper, unpack, HIGHER)
AIVSIM_C_CALL(duplicate, vdup)       AIVSIM_C_CALL(duplicate_scalar, vdup) AIVSIM_C_CALL(duplicate_scalar, vbr)
AIVSIM_C_CALL(arange, vci)           AIVSIM_C_CALL(arange_descend, vci, DEC_ORDER)
AIVSIM_C_CALL(intlv, vintlv)         AIVSIM_C_CALL(deintlv, vdintlv)
AIVSIM_C_CALL(squeeze, vsqz)         AIVSIM_C_CALL(unsqueeze, vusqz)
AIVSIM_C_CALL(squeeze_v2, vsqz, MODE_STORED) AIVSIM_C_CALL(squeeze_with_status, vsqz, MODE_STORED)
AIVSIM_C_CALL(gather, vselr)         AIVSIM_C_CALL(gather_datablock, vgatherb) AIVSIM_C_CALL(scatter, vscatter)

#define AIVSIM_OF_WIDTH(bits)                                                                           \
    AIVSIM_C_CALL(intlv_b##bits, pintlv_b##bits) AIVSIM_C_CALL(deintlv_b##bits, pdintlv_b##bits)        \
    inline vector_bool asc_update_mask_b##bits(uint32_t &count) { return plt_b##bits(count, POST_UPDATE); } \
    template <class Pattern> vector_bool asc_create_mask_b##bits(Pattern pattern) { return pset_b##bits(pattern); } \
    template <class T = uint##bits##_t> vector_bool asc_get_mask_spr_b##bits() { return movp_b##bits<T>(); } \
    template <class... Strides> addr_reg asc_update_addr_reg_b##bits(Strides... strides) { return vag_b##bits(strides...); } \
    template <class... Strides> addr_reg asc_create_iter_reg_b##bits(Strides... strides) { return vag_b##bits(strides...); }
AIVSIM_OF_WIDTH(8) AIVSIM_OF_WIDTH(16) AIVSIM_OF_WIDTH(32)
#undef AIVSIM_OF_WIDTH
#undef AIVSIM_COMPARES
#undef AIVSIM_MASKS_TOO
#undef AIVSIM_SCALAR_TOO
#undef AIVSIM_SAME

#define AIVSIM_ROUNDS(name, rounding) \
    template <class T> void asc_##name(AscendC::Reg::RegTensor<T> &d, const AscendC::Reg::RegTensor<T> &a, const vector_bool &m) { vtrc(d, a, rounding, m); }
AIVSIM_ROUNDS(ceil, ROUND_C) AIVSIM_ROUNDS(floor, ROUND_F) AIVSIM_ROUNDS(rint, ROUND_R)
AIVSIM_ROUNDS(round, ROUND_A) AIVSIM_ROUNDS(trunc, ROUND_Z)
#undef AIVSIM_ROUNDS

constexpr int64_t asc_get_vf_len() { return 256; }

template <class Order> void asc_mem_bar(Order order) { mem_bar(order); }
inline void asc_clear_ar_spr() { sprclr(SPR_AR); }
inline int64_t asc_get_squeeze_status() { return get_ar(); }

/* ---- Loads and stores ---- */

#define AIVSIM_CALL(name, parameters, ...) \
    template <class T, class P> inline void asc_##name parameters { using namespace aivsim::reg; __VA_ARGS__; }
#define AIVSIM_OF_MASK(name, parameters, ...) template <class P> inline void asc_##name parameters { __VA_ARGS__; }
#define AIVSIM_OUT AscendC::Reg::RegTensor<T> &
#define AIVSIM_IN const AscendC::Reg::RegTensor<T> &
#define AIVSIM_MASK const vector_bool &
#define AIVSIM_NONE NoSuchDistribution()

/* In the name of the form that moves its pointer, `version` comes last. */
#define AIVSIM_LOADS(name, version, dist)                                                                  \
    AIVSIM_CALL(loadalign##name##version, (AIVSIM_OUT d, P *p, int32_t offset = 0), vlds(d, p, offset, dist)) \
    AIVSIM_CALL(loadalign##name##version, (AIVSIM_OUT d, P *p, addr_reg offset), vld(d, p, offset, dist))  \
    AIVSIM_CALL(loadalign##name##_postupdate##version, (AIVSIM_OUT d, P *&p, int32_t step), vlds(d, p, step, dist, POST_UPDATE))
#define AIVSIM_RENAMED_LOADS(name, former, version, dist) AIVSIM_LOADS(name, , dist) AIVSIM_LOADS(former, version, dist)
AIVSIM_LOADS(, , NORM)
AIVSIM_LOADS(_upsample, , BySize<T>(US_B8, US_B16, AIVSIM_NONE))
AIVSIM_LOADS(_downsample, , BySize<T>(DS_B8, DS_B16, AIVSIM_NONE))
AIVSIM_LOADS(_unpack, , BySize<T>(UNPK_B8, UNPK_B16, UNPK_B32))
AIVSIM_RENAMED_LOADS(_unpack4, _unpack, _v2, UNPK4_B8)
AIVSIM_RENAMED_LOADS(_brc_elem, _brc, , BySize<T>(BRC_B8, BRC_B16, BRC_B32, AIVSIM_NONE))
AIVSIM_RENAMED_LOADS(_brc_datablock, _brc, _v2, BLK)
AIVSIM_RENAMED_LOADS(_brc_elem2datablock, _brc, _v3, BySize<T>(AIVSIM_NONE, E2B_B16, E2B_B32))
#undef AIVSIM_RENAMED_LOADS
#undef AIVSIM_LOADS

#define AIVSIM_BY_TURNS BySize<T>(DINTLV_B8, DINTLV_B16, DINTLV_B32, AIVSIM_NONE)
AIVSIM_CALL(loadalign_deintlv, (AIVSIM_OUT d, AIVSIM_OUT e, P *p, int32_t offset = 0), vlds(d, e, p, offset, AIVSIM_BY_TURNS))
AIVSIM_CALL(loadalign_deintlv, (AIVSIM_OUT d, AIVSIM_OUT e, P *p, addr_reg offset), vld(d, e, p, offset, AIVSIM_BY_TURNS))
AIVSIM_CALL(loadalign_deintlv_postupdate, (AIVSIM_OUT d, AIVSIM_OUT e, P *&p, int32_t step), vlds(d, e, p, step, AIVSIM_BY_TURNS, POST_UPDATE))
#undef AIVSIM_BY_TURNS

#define AIVSIM_STORES(name, version, dist)                                                                        \
    AIVSIM_CALL(storealign##name##version, (P *p, AIVSIM_IN a, AIVSIM_MASK m), vsts(a, p, 0, dist, m))            \
    AIVSIM_CALL(storealign##name##version, (P *p, AIVSIM_IN a, int32_t offset, AIVSIM_MASK m), vsts(a, p, offset, dist, m)) \
    AIVSIM_CALL(storealign##name##version, (P *p, AIVSIM_IN a, addr_reg offset, AIVSIM_MASK m), vst(a, p, offset, dist, m)) \
    AIVSIM_CALL(storealign##name##_postupdate##version, (P *&p, AIVSIM_IN a, int32_t step, AIVSIM_MASK m), vsts(a, p, step, dist, m, POST_UPDATE))
AIVSIM_STORES(, , BySize<T>(NORM_B8, NORM_B16, NORM_B32))
AIVSIM_STORES(_pack, , BySize<T>(AIVSIM_NONE, PK_B16, PK_B32, PK_B64))
AIVSIM_STORES(_pack, _v2, PK4_B32)
AIVSIM_STORES(_pack_quarter, , PK4_B32)
#undef AIVSIM_STORES

/* These two distributions use no mask. */
#define AIVSIM_FIRST BySize<T>(ONEPT_B8, ONEPT_B16, ONEPT_B32, AIVSIM_NONE), vector_bool()
#define AIVSIM_BY_TURNS BySize<T>(INTLV_B8, INTLV_B16, INTLV_B32, AIVSIM_NONE), vector_bool()
AIVSIM_CALL(storealign_1st, (P *p, AIVSIM_IN a, int32_t offset = 0), vsts(a, p, offset, AIVSIM_FIRST))
AIVSIM_CALL(storealign_1st, (P *p, AIVSIM_IN a, addr_reg offset), vst(a, p, offset, AIVSIM_FIRST))
AIVSIM_CALL(storealign_1st_postupdate, (P *&p, AIVSIM_IN a, int32_t step), vsts(a, p, step, AIVSIM_FIRST, POST_UPDATE))
AIVSIM_CALL(storealign_intlv, (P *p, AIVSIM_IN a, AIVSIM_IN b, int32_t offset = 0), vsts(a, b, p, offset, AIVSIM_BY_TURNS))
AIVSIM_CALL(storealign_intlv, (P *p, AIVSIM_IN a, AIVSIM_IN b, addr_reg offset), vst(a, b, p, offset, AIVSIM_BY_TURNS))
#undef AIVSIM_BY_TURNS
#undef AIVSIM_FIRST

AIVSIM_CALL(loadalign, (AIVSIM_OUT d, P *p, uint16_t stride, uint16_t offset, AIVSIM_MASK m), vsldb(d, p, BlockStrides(stride, offset), m))
AIVSIM_CALL(loadalign_postupdate, (AIVSIM_OUT d, P *&p, uint16_t stride, uint16_t step, AIVSIM_MASK m), vsldb(d, p, BlockStrides(stride, step), m, POST_UPDATE))
AIVSIM_CALL(storealign, (P *p, AIVSIM_IN a, uint16_t stride, uint16_t offset, AIVSIM_MASK m), vsstb(a, p, BlockStrides(stride, offset), m))
AIVSIM_CALL(storealign_postupdate, (P *&p, AIVSIM_IN a, uint16_t stride, uint16_t step, AIVSIM_MASK m), vsstb(a, p, BlockStrides(stride, step), m, POST_UPDATE))

#define AIVSIM_MASK_LOADS(name, dist)                                                                      \
    AIVSIM_OF_MASK(loadalign##name, (vector_bool &d, P *p, int32_t bytes = 0), plds(d, p, bytes, dist))    \
    AIVSIM_OF_MASK(loadalign##name, (vector_bool &d, P *p, addr_reg offset), pld(d, p, offset, dist))      \
    AIVSIM_OF_MASK(loadalign##name##_postupdate, (vector_bool &d, P *&p, int32_t bytes), plds(d, p, bytes, dist, POST_UPDATE))
#define AIVSIM_MASK_STORES(name, dist)                                                                     \
    AIVSIM_OF_MASK(storealign##name, (P *p, AIVSIM_MASK a, int32_t bytes = 0), psts(a, p, bytes, dist))    \
    AIVSIM_OF_MASK(storealign##name, (P *p, AIVSIM_MASK a, addr_reg offset), pst(a, p, offset, dist))      \
    AIVSIM_OF_MASK(storealign##name##_postupdate, (P *&p, AIVSIM_MASK a, int32_t bytes), psts(a, p, bytes, dist, POST_UPDATE))
AIVSIM_MASK_LOADS(, NORM) AIVSIM_MASK_LOADS(_upsample, US) AIVSIM_MASK_LOADS(_downsample, DS)
AIVSIM_MASK_STORES(, NORM) AIVSIM_MASK_STORES(_pack, PK)
#undef AIVSIM_MASK_STORES
#undef AIVSIM_MASK_LOADS

template <class T, class P, class U>
void asc_gather(AIVSIM_OUT d, P *p, const AscendC::Reg::RegTensor<U> &index, AIVSIM_MASK m) {
    if constexpr (sizeof(P) == 2 && sizeof(U) == 4)
        vgather2_bc(d, p, index, m);
    else
        vgather2(d, p, index, m);
}

AIVSIM_CALL(gather_datablock, (AIVSIM_OUT d, P *p, const vector_u32 &index), vgatherb(d, p, index, pset_b32(PAT_ALL)))

template <class T, class P, class U>
void asc_scatter(P *p, AIVSIM_IN a, const AscendC::Reg::RegTensor<U> &index, AIVSIM_MASK m) {
    vscatter(a, p, index, m);
}

AIVSIM_CALL(load, (AIVSIM_OUT d, P *p), Load(d, p))
AIVSIM_CALL(store, (P *p, AIVSIM_IN a, uint32_t count = 256 / sizeof(T)), Store(p, Use(a), count))
AIVSIM_OF_MASK(loadunalign_pre, (vector_align &carrier, P *p, addr_reg offset = {}), vlda(carrier, p, offset))
AIVSIM_CALL(loadunalign, (AIVSIM_OUT d, vector_align &carrier, P *p), vldus(d, carrier, p))
AIVSIM_CALL(loadunalign_postupdate, (AIVSIM_OUT d, vector_align &carrier, P *&p, uint32_t step), vldus(d, carrier, p, step, POST_UPDATE))
AIVSIM_CALL(loadunalign_postupdate, (AIVSIM_OUT d, vector_align &carrier, P *p, addr_reg &offset, uint32_t step), vldu(d, carrier, offset, p, step))
AIVSIM_CALL(storeunalign, (P *p, vector_align &carrier, AIVSIM_IN a, uint32_t count), vstus(carrier, count, a, p))
AIVSIM_CALL(storeunalign_postupdate, (P *&p, vector_align &carrier, AIVSIM_IN a, uint32_t count), vstus(carrier, count, a, p, POST_UPDATE))
AIVSIM_CALL(storeunalign_postupdate, (P *p, vector_align &carrier, AIVSIM_IN a, addr_reg &offset), vstu(carrier, offset, a, p, POST_UPDATE))
AIVSIM_CALL(storeunalign_postupdate, (P *p, vector_align &carrier, AIVSIM_IN a), vstur(carrier, a, p, POST_UPDATE))
AIVSIM_OF_MASK(storeunalign_postupdate, (P *&p, vector_align &carrier, AIVSIM_MASK a), pstu(carrier, a, p))
AIVSIM_OF_MASK(storeunalign_post, (P *p, const vector_align &carrier, int32_t offset), vstas(carrier, p, offset))
AIVSIM_OF_MASK(storeunalign_post, (P *p, const vector_align &carrier, addr_reg offset), vsta(carrier, p, offset))
AIVSIM_OF_MASK(storeunalign_post, (P *p, const vector_align &carrier), vstar(carrier, p))
AIVSIM_OF_MASK(storeunalign_post_postupdate, (P *&p, const vector_align &carrier, int32_t step), vstas(carrier, p, step, POST_UPDATE))
// clang-format on

#undef AIVSIM_NONE
#undef AIVSIM_MASK
#undef AIVSIM_IN
#undef AIVSIM_OUT
#undef AIVSIM_OF_MASK
#undef AIVSIM_CALL
#undef AIVSIM_C_CALL
