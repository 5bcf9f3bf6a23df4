/* The compiler's register intrinsics. Each is a call of the register API, whose modes come from the
 * constants at the end of its arguments. */
#pragma once

#include "aivsim_device/reg/access.h"
#include "aivsim_device/reg/arithmetic.h"
#include "aivsim_device/reg/tags.h"

/* The pass, from 0, of the loop that lies `depth` loops out from the innermost around the call. Our
 * compiler replaces it. */
extern "C" uint32_t aivc_loop_pass(int depth);

namespace aivsim::reg {

template <RegLayout part, SatMode saturation, MaskMergeMode merge, AscendC::RoundMode rounding>
inline constexpr CastTrait kCastTrait = {part, saturation, merge, rounding};

/* The last stride is that of the innermost loop, as for CreateAddrReg. */
template <size_t... index, class... Strides>
AddrReg StepWithLoops(int bytes, std::index_sequence<index...>, Strides... strides) {
    return {int32_t(((aivc_loop_pass(sizeof...(index) - 1 - index) * uint32_t(strides)) + ...) *
                    bytes)};
}

/* Where an access with an offset lies. With POST_UPDATE, that is at the pointer, which moves on. */
template <auto... tags, class Pointer> auto Offset(Pointer &pointer, int64_t bytes) {
    using Address = std::decay_t<Pointer>;
    if constexpr (Pick<PostLiteral::POST_MODE_NORMAL, tags...>() == PostLiteral::POST_MODE_UPDATE)
        return std::exchange(pointer, reinterpret_cast<Address>(At(pointer, bytes)));
    else
        return reinterpret_cast<Address>(At(pointer, bytes));
}

} // namespace aivsim::reg

// clang-format off
#define AIVSIM_LIST(...) __VA_ARGS__
#define AIVSIM_INTRINSIC(Types, name, parameters, ...)                 \
    template <AIVSIM_LIST Types, auto... tags>                         \
    inline void name(AIVSIM_LIST parameters, aivsim::reg::Tag<tags>...) {                \
        using namespace aivsim::reg;                                   \
        __VA_ARGS__;                                                   \
    }
#define AIVSIM_OF_T(...) AIVSIM_INTRINSIC((class T), __VA_ARGS__)
#define AIVSIM_OF_TU(...) AIVSIM_INTRINSIC((class T, class U), __VA_ARGS__)
#define AIVSIM_OF_MASKS(name, parameters, ...)                         \
    template <auto... tags> inline void name(AIVSIM_LIST parameters, aivsim::reg::Tag<tags>...) { \
        using namespace aivsim::reg;                                   \
        __VA_ARGS__;                                                   \
    }
#define AIVSIM_OUT(T) AscendC::Reg::RegTensor<T> &
#define AIVSIM_IN(T) const AscendC::Reg::RegTensor<T> &
#define AIVSIM_MASK const vector_bool &
#define AIVSIM_PICK(otherwise) Pick<otherwise, tags...>()
#define AIVSIM_MERGE AIVSIM_PICK(MaskMergeMode::ZEROING)

/* ---- Calculating ---- */

#define AIVSIM_UNARY(name, ...) \
    AIVSIM_OF_T(name, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_MASK m), __VA_ARGS__(d, Use(a), Use(m)))
#define AIVSIM_PLAIN(name, Name) AIVSIM_UNARY(name, Name<T, AIVSIM_MERGE>)
AIVSIM_PLAIN(vabs, Abs) AIVSIM_PLAIN(vneg, Neg) AIVSIM_PLAIN(vnot, Not) AIVSIM_PLAIN(vrelu, Relu)
AIVSIM_PLAIN(vexp, Exp) AIVSIM_PLAIN(vln, Ln) AIVSIM_PLAIN(vsqrt, Sqrt)
AIVSIM_PLAIN(vcmax, ReduceMax) AIVSIM_PLAIN(vcmin, ReduceMin) AIVSIM_PLAIN(vcpadd, PairReduceSum)
AIVSIM_PLAIN(vcgmax, ReduceMaxWithDataBlock) AIVSIM_PLAIN(vcgmin, ReduceMinWithDataBlock)
AIVSIM_UNARY(vmov, Move<T, AIVSIM_PICK(MaskMergeMode::MERGING)>)
AIVSIM_UNARY(vsqz, Squeeze<T, AIVSIM_PICK(GatherMaskMode::NO_STORE_REG)>)
AIVSIM_UNARY(vdup, Duplicate<T, AIVSIM_PICK(HighLowPart::LOWEST), AIVSIM_MERGE>)
#undef AIVSIM_PLAIN
#undef AIVSIM_UNARY

#define AIVSIM_BINARY(name, ...) \
    AIVSIM_OF_T(name, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_IN(T) b, AIVSIM_MASK m), __VA_ARGS__)
#define AIVSIM_PLAIN(name, Name) AIVSIM_BINARY(name, Name<T, AIVSIM_MERGE>(d, Use(a), Use(b), Use(m)))
#define AIVSIM_BITWISE(name, Name)                                                          \
    AIVSIM_BINARY(v##name, using B = aivsim::simt::Bits<T>;                                 \
                  Name<B, AIVSIM_MERGE>(As<B>(d), As<B>(a), As<B>(b), Use(m)))              \
    AIVSIM_OF_MASKS(p##name, (vector_bool &d, AIVSIM_MASK a, AIVSIM_MASK b, AIVSIM_MASK m), \
                    Name(d, Use(a), Use(b), Use(m)))
AIVSIM_PLAIN(vadd, Add) AIVSIM_PLAIN(vsub, Sub) AIVSIM_PLAIN(vmul, Mul) AIVSIM_PLAIN(vdiv, Div)
AIVSIM_PLAIN(vmax, Max) AIVSIM_PLAIN(vmin, Min) AIVSIM_PLAIN(vprelu, Prelu) AIVSIM_PLAIN(vabsdif, AbsSub)
AIVSIM_PLAIN(vmula, MulAddDst) AIVSIM_PLAIN(vmadd, MulDstAdd)
AIVSIM_BINARY(vsel, Select(d, Use(a), Use(b), Use(m)))
AIVSIM_BITWISE(and, And) AIVSIM_BITWISE(or, Or) AIVSIM_BITWISE(xor, Xor)
#undef AIVSIM_BITWISE
#undef AIVSIM_PLAIN
#undef AIVSIM_BINARY

#define AIVSIM_WITH_SCALAR(name, Name)                                          \
    AIVSIM_OF_TU(name, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, U b, AIVSIM_MASK m),   \
                 Name<T, U, AIVSIM_MERGE>(d, Use(a), b, Use(m)))
AIVSIM_WITH_SCALAR(vadds, Adds) AIVSIM_WITH_SCALAR(vmuls, Muls) AIVSIM_WITH_SCALAR(vmaxs, Maxs)
AIVSIM_WITH_SCALAR(vmins, Mins) AIVSIM_WITH_SCALAR(vlrelu, LeakyRelu) AIVSIM_WITH_SCALAR(vaxpy, Axpy)
AIVSIM_WITH_SCALAR(vshls, ShiftLefts) AIVSIM_WITH_SCALAR(vshrs, ShiftRights)
#undef AIVSIM_WITH_SCALAR

#define AIVSIM_SHIFT(name, Name)                                                          \
    AIVSIM_OF_TU(name, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_IN(U) b, AIVSIM_MASK m),  \
                 Name<T, U, AIVSIM_MERGE>(d, Use(a), Use(b), Use(m)))
AIVSIM_SHIFT(vshl, ShiftLeft) AIVSIM_SHIFT(vshr, ShiftRight)
#undef AIVSIM_SHIFT

#define AIVSIM_CARRY(name, Name)                                                                           \
    AIVSIM_OF_T(name, (vector_bool &carry, AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_IN(T) b, AIVSIM_MASK m), \
                Name(carry, d, Use(a), Use(b), Use(m)))                                                    \
    AIVSIM_OF_T(name##s, (vector_bool &carry, AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_IN(T) b,             \
                          AIVSIM_MASK carried, AIVSIM_MASK m),                                             \
                Name##C(carry, d, Use(a), Use(b), Use(carried), Use(m)))
AIVSIM_CARRY(vaddc, Add) AIVSIM_CARRY(vsubc, Sub)
#undef AIVSIM_CARRY

#define AIVSIM_COMPARE(name, MODE)                                                               \
    AIVSIM_OF_T(vcmp_##name, (vector_bool &d, AIVSIM_IN(T) a, AIVSIM_IN(T) b, AIVSIM_MASK m),    \
                Compare<T, AscendC::CMPMODE::MODE>(d, Use(a), Use(b), Use(m)))                   \
    AIVSIM_OF_TU(vcmps_##name, (vector_bool &d, AIVSIM_IN(T) a, U b, AIVSIM_MASK m),             \
                 Compares<T, AscendC::CMPMODE::MODE>(d, Use(a), b, Use(m)))
AIVSIM_COMPARE(eq, EQ) AIVSIM_COMPARE(ne, NE) AIVSIM_COMPARE(lt, LT) AIVSIM_COMPARE(le, LE)
AIVSIM_COMPARE(gt, GT) AIVSIM_COMPARE(ge, GE)
#undef AIVSIM_COMPARE

AIVSIM_OF_T(vmull, (AIVSIM_OUT(T) low, AIVSIM_OUT(T) high, AIVSIM_IN(T) a, AIVSIM_IN(T) b, AIVSIM_MASK m),
            Mull(low, high, Use(a), Use(b), Use(m)))

/* ---- Changing the type ---- */

#define AIVSIM_PART AIVSIM_PICK(RegLayout::ZERO)
#define AIVSIM_TWO_TYPES(name, ...) \
    AIVSIM_OF_TU(name, (AIVSIM_OUT(T) d, AIVSIM_IN(U) a, AIVSIM_MASK m), __VA_ARGS__(d, Use(a), Use(m)))
AIVSIM_TWO_TYPES(vcvt, Cast<T, U, kCastTrait<AIVSIM_PART, AIVSIM_PICK(SatMode::UNKNOWN), AIVSIM_MERGE,
                                             AIVSIM_PICK(AscendC::RoundMode::UNKNOWN)>>)
AIVSIM_TWO_TYPES(vcadd, ReduceGroups_<ReduceType::SUM, 0, AIVSIM_MERGE>)
AIVSIM_TWO_TYPES(vcgadd, ReduceGroups_<ReduceType::SUM, 32 / sizeof(U), AIVSIM_MERGE>)
AIVSIM_TWO_TYPES(dhistv2, Histograms<U, T, AIVSIM_PICK(HistogramsBinType::BIN0), HistogramsType::FREQUENCY>)
AIVSIM_TWO_TYPES(chistv2, Histograms<U, T, AIVSIM_PICK(HistogramsBinType::BIN0), HistogramsType::ACCUMULATE>)
#undef AIVSIM_TWO_TYPES
AIVSIM_OF_TU(vtrc, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, U, AIVSIM_MASK m),
             Truncate<T, U::value, AIVSIM_MERGE>(d, Use(a), Use(m)))
AIVSIM_OF_TU(vexpdif, (AIVSIM_OUT(T) d, AIVSIM_IN(U) a, AIVSIM_IN(U) b, AIVSIM_MASK m),
             ExpSub<T, U, AIVSIM_PART>(d, Use(a), Use(b), Use(m)))
AIVSIM_OF_TU(vmulscvt, (AIVSIM_OUT(T) d, AIVSIM_IN(U) a, float b, AIVSIM_MASK m),
             MulsCast<T, U, float, AIVSIM_PART>(d, Use(a), b, Use(m)))
#undef AIVSIM_PART

/* ---- Lanes and masks ---- */

#define AIVSIM_HALF_OF AIVSIM_PICK(HighLowPart::LOWEST)
AIVSIM_OF_T(vdup, (AIVSIM_OUT(T) d, aivsim::simt::Same<T> a, AIVSIM_MASK m), Duplicate<T, AIVSIM_MERGE>(d, a, Use(m)))
AIVSIM_OF_TU(vbr, (AIVSIM_OUT(T) d, U a), Duplicate(d, a))
AIVSIM_OF_TU(vci, (AIVSIM_OUT(T) d, U a), Arange<T, AIVSIM_PICK(IndexOrder::INCREASE_ORDER)>(d, a))
AIVSIM_OF_T(vusqz, (AIVSIM_OUT(T) d, AIVSIM_MASK m), Unsqueeze(d, Use(m)))
AIVSIM_OF_TU(vselr, (AIVSIM_OUT(T) d, AIVSIM_IN(T) a, AIVSIM_IN(U) index), Gather(d, Use(a), Use(index)))
AIVSIM_OF_TU(vpack, (AIVSIM_OUT(T) d, AIVSIM_IN(U) a), Pack<T, U, AIVSIM_HALF_OF>(d, Use(a)))
AIVSIM_OF_TU(vunpack, (AIVSIM_OUT(T) d, AIVSIM_IN(U) a), UnPack<T, U, AIVSIM_HALF_OF>(d, Use(a)))
AIVSIM_OF_T(vintlv, (AIVSIM_OUT(T) d, AIVSIM_OUT(T) e, AIVSIM_IN(T) a, AIVSIM_IN(T) b), Interleave(d, e, Use(a), Use(b)))
AIVSIM_OF_T(vdintlv, (AIVSIM_OUT(T) d, AIVSIM_OUT(T) e, AIVSIM_IN(T) a, AIVSIM_IN(T) b), DeInterleave(d, e, Use(a), Use(b)))
AIVSIM_OF_T(movvp, (vector_bool &d, AIVSIM_IN(T) a, int16_t piece),
            Issue(Plain(AIV_SIMD_MASK_BITS, Unsigned(sizeof(T)), piece), {{&d, nullptr, &a}}))
AIVSIM_OF_MASKS(ppack, (vector_bool &d, AIVSIM_MASK a), MaskPack<AIVSIM_HALF_OF>(d, Use(a)))
AIVSIM_OF_MASKS(punpack, (vector_bool &d, AIVSIM_MASK a), MaskUnPack<AIVSIM_HALF_OF>(d, Use(a)))
AIVSIM_OF_MASKS(pnot, (vector_bool &d, AIVSIM_MASK a, AIVSIM_MASK m), MaskNot(d, Use(a), Use(m)))
AIVSIM_OF_MASKS(pmov, (vector_bool &d, AIVSIM_MASK a), MaskMov(d, Use(a)))
AIVSIM_OF_MASKS(pmov, (vector_bool &d, AIVSIM_MASK a, AIVSIM_MASK m), MaskMov(d, Use(a), m))
AIVSIM_OF_MASKS(psel, (vector_bool &d, AIVSIM_MASK a, AIVSIM_MASK b, AIVSIM_MASK m), MaskSel(d, Use(a), Use(b), Use(m)))
#undef AIVSIM_HALF_OF

#define AIVSIM_OF_WIDTH(bits)                                                                            \
    template <class Update> vector_bool plt_b##bits(uint32_t &count, Update) {                           \
        return AscendC::Reg::UpdateMask<uint##bits##_t>(count);                                          \
    }                                                                                                    \
    template <class Pattern> vector_bool pset_b##bits(Pattern) {                                         \
        return AscendC::Reg::CreateMask<uint##bits##_t, Pattern::value>();                               \
    }                                                                                                    \
    template <class Pattern> vector_bool pge_b##bits(Pattern pattern) { return pset_b##bits(pattern); }  \
    template <class T = uint##bits##_t> vector_bool movp_b##bits() { return AscendC::Reg::MoveMask<T>(); } \
    template <class... Strides> vector_address vag_b##bits(Strides... strides) {                         \
        return aivsim::reg::StepWithLoops(bits / 8, std::index_sequence_for<Strides...>(), strides...);  \
    }                                                                                                    \
    AIVSIM_OF_MASKS(pintlv_b##bits, (vector_bool &d, vector_bool &e, AIVSIM_MASK a, AIVSIM_MASK b),      \
                    MaskInterleave<uint##bits##_t>(d, e, Use(a), Use(b)))                                \
    AIVSIM_OF_MASKS(pdintlv_b##bits, (vector_bool &d, vector_bool &e, AIVSIM_MASK a, AIVSIM_MASK b),     \
                    MaskDeInterleave<uint##bits##_t>(d, e, Use(a), Use(b)))
AIVSIM_OF_WIDTH(8) AIVSIM_OF_WIDTH(16) AIVSIM_OF_WIDTH(32)
#undef AIVSIM_OF_WIDTH

template <class Spr> void sprclr(Spr) { AscendC::Reg::ClearSpr<Spr::value>(); }
inline int64_t get_ar() { return AscendC::Reg::GetSpr<AscendC::SpecialPurposeReg::AR>(); }

template <class Order> void mem_bar(Order) {
    using namespace aivsim::reg;
    constexpr bool stores_before_loads = Order::value == Fence::VST_VLD || Order::value == Fence::VV_ALL;
    LocalMemBar<stores_before_loads ? MemType::VEC_STORE : MemType::VEC_LOAD,
                stores_before_loads ? MemType::VEC_LOAD : MemType::VEC_STORE>();
}

/* ---- Loads and stores. P is a pointer, which POST_UPDATE changes. ---- */

#define AIVSIM_OF_TP(...) AIVSIM_INTRINSIC((class T, class P), __VA_ARGS__)
#define AIVSIM_OF_P(...) AIVSIM_INTRINSIC((class P), __VA_ARGS__)
#define AIVSIM_LOAD_DIST AIVSIM_PICK(LoadDist::DIST_NORM)
#define AIVSIM_MASK_DIST AIVSIM_PICK(MaskDist::DIST_NORM)
#define AIVSIM_OF_TPD(...) AIVSIM_INTRINSIC((class T, class P, class Dist), __VA_ARGS__)
#define AIVSIM_ALIGNED(s, Step, bytes, mask_bytes)                                                          \
    AIVSIM_OF_TP(vld##s, (AIVSIM_OUT(T) d, P &&p, Step step),                                               \
                 LoadAt<AIVSIM_LOAD_DIST, RegTensor<T>>(&d, nullptr, At(Offset<tags...>(p, bytes))))        \
    AIVSIM_OF_TP(vld##s, (AIVSIM_OUT(T) d, AIVSIM_OUT(T) e, P &&p, Step step),                              \
                 LoadAt<AIVSIM_LOAD_DIST>(&d, &e, At(Offset<tags...>(p, bytes))))                           \
    AIVSIM_OF_TPD(vst##s, (AIVSIM_IN(T) a, P &&p, Step step, Dist, AIVSIM_MASK m),                          \
                  StoreAt<Dist::value>(At(Offset<tags...>(p, bytes)), &Use(a), &Use(a), Use(m)))            \
    AIVSIM_OF_TPD(vst##s, (AIVSIM_IN(T) a, AIVSIM_IN(T) b, P &&p, Step step, Dist, AIVSIM_MASK m),          \
                  StoreAt<Dist::value>(At(Offset<tags...>(p, bytes)), &Use(a), &Use(b), Use(m)))            \
    AIVSIM_OF_P(pld##s, (vector_bool &d, P &&p, Step step),                                                 \
                LoadMask(AIVSIM_MASK_DIST, d, At(Offset<tags...>(p, mask_bytes))))                          \
    AIVSIM_OF_P(pst##s, (AIVSIM_MASK a, P &&p, Step step),                                                  \
                StoreMask(AIVSIM_MASK_DIST, At(Offset<tags...>(p, mask_bytes)), Use(a)))
AIVSIM_ALIGNED(s, int32_t, step * int64_t(sizeof *p), step)
AIVSIM_ALIGNED(, vector_address, step.bytes, step.bytes)
#undef AIVSIM_ALIGNED

/* The upper half of `strides` is from block to block, and the lower is the offset, both in blocks. */
AIVSIM_OF_TP(vsldb, (AIVSIM_OUT(T) d, P &&p, uint32_t strides, AIVSIM_MASK m),
             LoadBlocks(d, At(Offset<tags...>(p, uint16_t(strides) * 32)), strides >> 16, Use(m)))
AIVSIM_OF_TP(vsstb, (AIVSIM_IN(T) a, P &&p, uint32_t strides, AIVSIM_MASK m),
             StoreBlocks(At(Offset<tags...>(p, uint16_t(strides) * 32)), Use(a), strides >> 16, Use(m)))

#define AIVSIM_INDEXED(...) AIVSIM_INTRINSIC((class T, class P, class U), __VA_ARGS__)
AIVSIM_INDEXED(vgather2, (AIVSIM_OUT(T) d, P *p, AIVSIM_IN(U) index, AIVSIM_MASK m), Gather(d, p, Use(index), Use(m)))
AIVSIM_INDEXED(vgatherb, (AIVSIM_OUT(T) d, P *p, AIVSIM_IN(U) index, AIVSIM_MASK m), GatherB(d, p, Use(index), Use(m)))
AIVSIM_INDEXED(vscatter, (AIVSIM_IN(T) a, P *p, AIVSIM_IN(U) index, AIVSIM_MASK m), Scatter(p, Use(a), Use(index), Use(m)))
/* Elements of 2 bytes by indices of 4: each lands in the lower half of its lane. */
AIVSIM_INDEXED(vgather2_bc, (AIVSIM_OUT(T) d, P *p, AIVSIM_IN(U) index, AIVSIM_MASK m),
               Issue(Spread(AIV_SIMD_GATHER, sizeof(P), sizeof(U)), {{&d, nullptr, nullptr, &index, nullptr, &m}, At(p)}))
#undef AIVSIM_INDEXED

AIVSIM_OF_P(vldas, (vector_align &carrier, P *p), LoadUnAlignPre(carrier, p))
AIVSIM_OF_P(vlda, (vector_align &carrier, P *p, vector_address offset), LoadUnAlignPre(carrier, p, offset))
AIVSIM_OF_TP(vldus, (AIVSIM_OUT(T) d, vector_align &carrier, P *p), LoadUnAlign(d, carrier, p))
AIVSIM_OF_TPD(vldus, (AIVSIM_OUT(T) d, vector_align &carrier, P *&p, uint32_t step, Dist),
              LoadUnAlign<P, Dist::value>(d, carrier, p, step))
AIVSIM_OF_TP(vldu, (AIVSIM_OUT(T) d, vector_align &carrier, vector_address &offset, P *p, uint32_t step),
             LoadUnAlign(d, carrier, p, offset, step))
AIVSIM_OF_TP(vstus, (vector_align &carrier, uint32_t count, AIVSIM_IN(T) a, P &&p),
             auto *at = p; StoreUnAlign(at, Use(a), carrier, count); Offset<tags...>(p, count * sizeof *p))
AIVSIM_OF_TP(vstu, (vector_align &carrier, vector_address &offset, AIVSIM_IN(T) a, P *p),
             StoreUnAlign<P, AIVSIM_PICK(PostLiteral::POST_MODE_NORMAL)>(p, Use(a), carrier, offset))
AIVSIM_OF_TP(vstur, (vector_align &carrier, AIVSIM_IN(T) a, P *p),
             StoreUnAlign<P, AIVSIM_PICK(PostLiteral::POST_MODE_NORMAL)>(p, Use(a), carrier))
AIVSIM_OF_P(pstu, (vector_align &carrier, AIVSIM_MASK a, P *&p), StoreUnAlign(p, Use(a), carrier))
AIVSIM_OF_P(vstas, (const vector_align &carrier, P &&p, int32_t step),
            StoreUnAlignPost(Offset<tags...>(p, step * int64_t(sizeof *p)), Use(carrier), AddrReg()))
AIVSIM_OF_P(vsta, (const vector_align &carrier, P *p, vector_address offset), StoreUnAlignPost(p, Use(carrier), offset))
AIVSIM_OF_P(vstar, (const vector_align &carrier, P *p), StoreUnAlignPost(p, Use(carrier)))
// clang-format on

#undef AIVSIM_OF_TPD
#undef AIVSIM_MASK_DIST
#undef AIVSIM_LOAD_DIST
#undef AIVSIM_OF_P
#undef AIVSIM_OF_TP
#undef AIVSIM_MERGE
#undef AIVSIM_PICK
#undef AIVSIM_MASK
#undef AIVSIM_IN
#undef AIVSIM_OUT
#undef AIVSIM_OF_MASKS
#undef AIVSIM_OF_TU
#undef AIVSIM_OF_T
#undef AIVSIM_INTRINSIC
#undef AIVSIM_LIST
