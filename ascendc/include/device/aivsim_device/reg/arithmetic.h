/* The register API's calls that calculate: lane by lane, and across the lanes. */
#pragma once

#include "aivsim_device/reg/rearrange.h"

namespace AscendC::Reg {

#define AIVSIM_REG_MODE(Mode) typename T = DefaultType, Mode mode = MaskMergeMode::ZEROING

#define AIVSIM_REG_UNARY(Name, CODE, Mode)                             \
    template <AIVSIM_REG_MODE(Mode), typename U>                       \
    inline void Name(U &dstReg, U &srcReg, MaskReg &mask) {            \
        using namespace aivsim::reg;                                   \
        Issue(kCalculates<AIV_SIMD_##CODE, U, DST | A, Flags(mode)>,   \
              {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}}); \
    }
AIVSIM_REG_UNARY(Abs, ABS, MaskMergeMode)
AIVSIM_REG_UNARY(Neg, NEG, MaskMergeMode)
AIVSIM_REG_UNARY(Not, NOT, MaskMergeMode)
AIVSIM_REG_UNARY(Relu, RELU, MaskMergeMode)
AIVSIM_REG_UNARY(Sqrt, SQRT, auto)
AIVSIM_REG_UNARY(Exp, EXP, auto)
AIVSIM_REG_UNARY(Ln, LN, auto)
AIVSIM_REG_UNARY(Log, LN, auto)
AIVSIM_REG_UNARY(Log2, LOG2, auto)
AIVSIM_REG_UNARY(Log10, LOG10, auto)
#undef AIVSIM_REG_UNARY

/* The sources a, b and c are given as expressions. */
#define AIVSIM_REG_BINARY(Name, CODE, Mode, a, b, c)                             \
    template <AIVSIM_REG_MODE(Mode), typename U>                                 \
    inline void Name(U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask) {         \
        using namespace aivsim::reg;                                             \
        constexpr int third = AIV_SIMD_##CODE == AIV_SIMD_FMA ? C : 0;           \
        Issue(kCalculates<AIV_SIMD_##CODE, U, DST | A | B | third, Flags(mode)>, \
              {{&dstReg, nullptr, a, b, c, &mask}});                             \
    }
#define AIVSIM_REG_PLAIN_BINARY(Name, CODE) \
    AIVSIM_REG_BINARY(Name, CODE, MaskMergeMode, &srcReg0, &srcReg1, nullptr)
AIVSIM_REG_PLAIN_BINARY(Add, ADD)
AIVSIM_REG_PLAIN_BINARY(Sub, SUB)
AIVSIM_REG_PLAIN_BINARY(Mul, MUL)
AIVSIM_REG_PLAIN_BINARY(Max, MAX)
AIVSIM_REG_PLAIN_BINARY(Min, MIN)
AIVSIM_REG_PLAIN_BINARY(And, AND)
AIVSIM_REG_PLAIN_BINARY(Or, OR)
AIVSIM_REG_PLAIN_BINARY(Xor, XOR)
AIVSIM_REG_PLAIN_BINARY(Prelu, LEAKY_RELU)
AIVSIM_REG_PLAIN_BINARY(AbsSub, ABS_SUB)
AIVSIM_REG_PLAIN_BINARY(FusedAbsSub, ABS_SUB)
AIVSIM_REG_BINARY(Div, DIV, auto, &srcReg0, &srcReg1, nullptr)
AIVSIM_REG_BINARY(MulAddDst, FMA, MaskMergeMode, &srcReg0, &srcReg1, &dstReg)
AIVSIM_REG_BINARY(Mula, FMA, MaskMergeMode, &srcReg0, &srcReg1, &dstReg)
AIVSIM_REG_BINARY(MulDstAdd, FMA, MaskMergeMode, &dstReg, &srcReg0, &srcReg1)
AIVSIM_REG_BINARY(FusedMulDstAdd, FMA, MaskMergeMode, &dstReg, &srcReg0, &srcReg1)
#undef AIVSIM_REG_PLAIN_BINARY
#undef AIVSIM_REG_BINARY

/* The magnitudes of complex numbers, end to end. */
template <typename T = DefaultType, typename U = DefaultType,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V,
          typename = std::enable_if_t<!std::is_same_v<S, V>, typename V::ActualT::EleType>>
inline void Abs(S &dstReg, V &srcReg, MaskReg &mask) {
    RegTensor<typename V::ActualT::EleType> real, imaginary;
    MaskReg parts = mask;
    if constexpr (V::REG_NUM == 2) {
        real.reg[0] = srcReg.reg[0];
        imaginary.reg[0] = srcReg.reg[1];
    } else {
        DeInterleave(real, imaginary, (S &)srcReg, (S &)srcReg);
        Pack(parts, mask);
    }
    Mul<T, mode>(real, real, real, parts);
    MulAddDst(real, imaginary, imaginary, parts);
    Sqrt(dstReg, real, parts);
}

/* `lacks` are the types that the call has only with a register for the scalar. */
#define AIVSIM_REG_WITH_SCALAR(Name, CODE, lacks, c, bits)                                       \
    template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, \
              typename S>                                                                        \
    inline void Name(S &dstReg, S &srcReg, U scalarValue, MaskReg &mask) {                       \
        using namespace aivsim::reg;                                                             \
        static_assert(!((lacks) >> kType<S> & 1),                                                \
                      "aivsim: the 950 does not have this call for this type");                  \
        static_assert(mode != MaskMergeMode::MERGING,                                            \
                      "aivsim: the 950 has this call only with MaskMergeMode::ZEROING");         \
        constexpr int third = AIV_SIMD_##CODE == AIV_SIMD_FMA ? C : 0;                           \
        Issue(kCalculates<AIV_SIMD_##CODE, S, DST | A | third, AIV_SIMD_SCALAR>,                 \
              {{&dstReg, nullptr, &srcReg, nullptr, c, &mask}, 0, bits});                        \
    }
#define AIVSIM_REG_ELEMENT ScalarBits<S>(scalarValue)
#define AIVSIM_REG_COUNT (uint16_t(scalarValue) < 64 ? uint16_t(scalarValue) : uint64_t(64))
AIVSIM_REG_WITH_SCALAR(Adds, ADD, 0, nullptr, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(Muls, MUL, BF16, nullptr, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(Maxs, MAX, 0, nullptr, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(Mins, MIN, 0, nullptr, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(LeakyRelu, LEAKY_RELU, 0, nullptr, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(Axpy, FMA, SHORT | BF16, &dstReg, AIVSIM_REG_ELEMENT)
AIVSIM_REG_WITH_SCALAR(ShiftLefts, SHL, 0, nullptr, AIVSIM_REG_COUNT)
AIVSIM_REG_WITH_SCALAR(ShiftRights, SHR, 0, nullptr, AIVSIM_REG_COUNT)
#undef AIVSIM_REG_COUNT
#undef AIVSIM_REG_ELEMENT
#undef AIVSIM_REG_WITH_SCALAR

#define AIVSIM_REG_SHIFT(Name, CODE)                                               \
    template <typename T = DefaultType, typename U = DefaultType,                  \
              MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V> \
    inline void Name(S &dstReg, S &srcReg0, V &srcReg1, MaskReg &mask) {           \
        using namespace aivsim::reg;                                               \
        static_assert(kSize<S> == kSize<V> && S::REG_NUM == V::REG_NUM,            \
                      "aivsim: the counts must be as wide as what they shift");    \
        Issue(kCalculates<AIV_SIMD_##CODE, S, DST | A | B, Flags(mode)>,           \
              {{&dstReg, nullptr, &srcReg0, &srcReg1, nullptr, &mask}});           \
    }
AIVSIM_REG_SHIFT(ShiftLeft, SHL)
AIVSIM_REG_SHIFT(ShiftRight, SHR)
#undef AIVSIM_REG_SHIFT

template <typename T = DefaultType, typename U>
inline void Mull(U &dstReg0, U &dstReg1, U &srcReg0, U &srcReg1, MaskReg &mask) {
    aivsim::reg::Issue(aivsim::reg::kCalculates<AIV_SIMD_MUL_WIDE, U, 0>,
                       {{&dstReg1, &dstReg0, &srcReg0, &srcReg1, nullptr, &mask}});
}

#define AIVSIM_REG_CARRY(Name, CODE, carried, ...)                                     \
    template <typename T = DefaultType, typename U>                                    \
    inline void Name(MaskReg &carry, U &dstReg, U &srcReg0, U &srcReg1, __VA_ARGS__) { \
        aivsim::reg::Issue(aivsim::reg::kCalculates<AIV_SIMD_##CODE##_CARRY, U, 0>,    \
                           {{&dstReg, &carry, &srcReg0, &srcReg1, carried, &mask}});   \
    }
#define AIVSIM_REG_CARRIES(Name, CODE)                                           \
    AIVSIM_REG_CARRY(Name, CODE, nullptr, MaskReg &mask)                         \
    AIVSIM_REG_CARRY(Name##CarryOut, CODE, nullptr, MaskReg &mask)               \
    AIVSIM_REG_CARRY(Name##C, CODE, &carrySrc, MaskReg &carrySrc, MaskReg &mask) \
    AIVSIM_REG_CARRY(Name##CarryOuts, CODE, &carrySrc, MaskReg &carrySrc, MaskReg &mask)
AIVSIM_REG_CARRIES(Add, ADD)
AIVSIM_REG_CARRIES(Sub, SUB)
#undef AIVSIM_REG_CARRIES
#undef AIVSIM_REG_CARRY

/* ---- Changing the type ---- */

#define AIVSIM_REG_EXP_SUB(Name)                                                               \
    template <typename T = DefaultType, typename U = DefaultType,                              \
              RegLayout layout = RegLayout::ZERO, MaskMergeMode mode = MaskMergeMode::ZEROING, \
              typename S, typename V>                                                          \
    inline void Name(S &dstReg, V &srcReg0, V &srcReg1, MaskReg &mask) {                       \
        using namespace aivsim::reg;                                                           \
        static_assert(FLOATS >> kType<V> & 1 && kSize<S> >= kSize<V>,                          \
                      "aivsim: the 950 does not have this call for this type");                \
        AivSimdForm form = kCalculates<AIV_SIMD_EXP_SUB, S, 0, Flags(mode)>;                   \
        form.from = kType<V>;                                                                  \
        form.part = layout == RegLayout::ONE;                                                  \
        Issue(form, {{&dstReg, nullptr, &srcReg0, &srcReg1, nullptr, &mask}});                 \
    }
AIVSIM_REG_EXP_SUB(ExpSub)
AIVSIM_REG_EXP_SUB(FusedExpSub)
#undef AIVSIM_REG_EXP_SUB

#define AIVSIM_REG_MULS_CAST(Name)                                               \
    template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, \
              RegLayout layout = RegLayout::ZERO, typename T3, typename T4>      \
    inline void Name(T3 &dstReg, T4 &srcReg, T2 scalarValue, MaskReg &mask) {    \
        using namespace aivsim::reg;                                             \
        static_assert(kType<T3> == AIV_FLOAT16 && kType<T4> == AIV_FLOAT32,      \
                      "aivsim: the 950 has this call only from float to half");  \
        Issue({AIV_SIMD_MUL_CAST, AIV_FLOAT16, AIV_FLOAT32, AIV_CAST_ROUND,      \
               layout == RegLayout::ONE, AIV_SIMD_SCALAR},                       \
              {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask},             \
               0,                                                                \
               ScalarBits<T4>(scalarValue)});                                    \
    }
AIVSIM_REG_MULS_CAST(MulsCast)
AIVSIM_REG_MULS_CAST(FusedMulsCast)
#undef AIVSIM_REG_MULS_CAST

template <typename T = DefaultType, typename U = DefaultType, const CastTrait &trait = castTrait,
          typename S, typename V>
inline void Cast(S &dstReg, V &srcReg, MaskReg &mask) {
    using namespace aivsim::reg;
    static_assert(CastsFrom(kType<V>) >> kType<S> & 1,
                  "aivsim: the 950 has no cast between these types");
    constexpr bool to_whole = (INTEGERS | I4) >> kType<S> & 1;
    constexpr bool widens = kSize < S >> kSize<V> && INTEGERS >> kType<V> & 1;
    constexpr uint8_t overflow =
        to_whole ? (trait.satMode == SatMode::NO_SAT && !widens ? AIV_SIMD_WRAPS : 0)
                 : (trait.satMode == SatMode::SAT && kSize<S> < 4 ? AIV_SIMD_SATURATES : 0);
    constexpr uint8_t pairs = kPairs<S, DST> | kPairs<V, A>;
    constexpr uint8_t part =
        trait.layoutMode == RegLayout::UNKNOWN || pairs ? 0 : int(trait.layoutMode);
    Issue({AIV_SIMD_CAST, kType<S>, kType<V>, Rounding(trait.roundMode), part,
           overflow | Flags(trait.mrgMode), pairs},
          {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});
}

template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
inline void Truncate(S &dstReg, S &srcReg, MaskReg &mask) {
    using namespace aivsim::reg;
    Issue(kCalculates<AIV_SIMD_ROUND, S, 0, Flags(mode), Rounding(roundMode)>,
          {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});
}

/* ---- Comparing ---- */

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
inline void Compare(MaskReg &dst, U &srcReg0, U &srcReg1, MaskReg &mask) {
    using namespace aivsim::reg;
    Issue(kCalculates<AIV_SIMD_COMPARE, U, A | B, 0, Comparison(mode)>,
          {{&dst, nullptr, &srcReg0, &srcReg1, nullptr, &mask}});
}

#define AIVSIM_REG_COMPARES(Name)                                                                  \
    template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>        \
    inline void Name(MaskReg &dst, U &srcReg, S scalarValue, MaskReg &mask) {                      \
        using namespace aivsim::reg;                                                               \
        Issue(kCalculates<AIV_SIMD_COMPARE, U, A, AIV_SIMD_SCALAR, Comparison(mode)>,              \
              {{&dst, nullptr, &srcReg, nullptr, nullptr, &mask}, 0, ScalarBits<U>(scalarValue)}); \
    }
AIVSIM_REG_COMPARES(Compares)
AIVSIM_REG_COMPARES(CompareScalar)
#undef AIVSIM_REG_COMPARES

/* ---- Across the lanes ---- */

/* Each `group` lanes give one result; with 0, all of them do. */
template <ReduceType type, int group, MaskMergeMode mode, typename S, typename V>
inline void ReduceGroups_(S &dstReg, const V &srcReg, const MaskReg &mask) {
    using namespace aivsim::reg;
    constexpr auto code = AivSimdCode(AIV_SIMD_REDUCE_SUM + int(type));
    constexpr bool widens = type == ReduceType::SUM && (I16 | U16) >> kType<V> & 1 && kSize<S> == 4;
    static_assert(kType<S> == kType<V> + (widens ? AIV_INT32 - AIV_INT16 : 0),
                  "aivsim: the 950 does not have this call for these types");
    AivSimdForm form = kCalculates<code, S, DST | A, Flags(mode), group>;
    form.from = kType<V>;
    form.part = group == 0 && type != ReduceType::SUM;
    Issue(form, {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});
}

#define AIVSIM_REG_REDUCE(Name, type, group, S, V, ...)                                        \
    template <__VA_ARGS__> inline void Name(S &dstReg, const V &srcReg, const MaskReg &mask) { \
        ReduceGroups_<type, group, mode>(dstReg, srcReg, mask);                                \
    }
#define AIVSIM_REG_OF_ONE AIVSIM_REG_MODE(MaskMergeMode), typename U
#define AIVSIM_REG_OF_TWO                               \
    typename T = DefaultType, typename U = DefaultType, \
             MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V
#define AIVSIM_REG_WIDENS typename = std::enable_if_t<!std::is_same_v<S, V>>
#define AIVSIM_REG_BLOCK(U) 32 / aivsim::reg::kSize<U>
AIVSIM_REG_REDUCE(Reduce, type, 0, S, V, ReduceType type = ReduceType::SUM, AIVSIM_REG_OF_TWO)
AIVSIM_REG_REDUCE(ReduceSum, ReduceType::SUM, 0, S, V, AIVSIM_REG_OF_TWO)
AIVSIM_REG_REDUCE(ReduceMax, ReduceType::MAX, 0, U, U, AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(ReduceMin, ReduceType::MIN, 0, U, U, AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(ReduceDataBlock, type, AIVSIM_REG_BLOCK(U), U, U,
                  ReduceType type = ReduceType::SUM, AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(ReduceDataBlock, type, AIVSIM_REG_BLOCK(V), S, V,
                  ReduceType type = ReduceType::SUM, AIVSIM_REG_OF_TWO, AIVSIM_REG_WIDENS)
AIVSIM_REG_REDUCE(ReduceSumWithDataBlock, ReduceType::SUM, AIVSIM_REG_BLOCK(U), U, U,
                  AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(ReduceSumWithDataBlock, ReduceType::SUM, AIVSIM_REG_BLOCK(V), S, V,
                  AIVSIM_REG_OF_TWO, AIVSIM_REG_WIDENS)
AIVSIM_REG_REDUCE(ReduceMaxWithDataBlock, ReduceType::MAX, AIVSIM_REG_BLOCK(U), U, U,
                  AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(ReduceMinWithDataBlock, ReduceType::MIN, AIVSIM_REG_BLOCK(U), U, U,
                  AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(PairReduceElem, ReduceType::SUM, 2, U, U, PairReduce type = PairReduce::SUM,
                  AIVSIM_REG_OF_ONE)
AIVSIM_REG_REDUCE(PairReduceSum, ReduceType::SUM, 2, U, U, AIVSIM_REG_OF_ONE)
#undef AIVSIM_REG_BLOCK
#undef AIVSIM_REG_WIDENS
#undef AIVSIM_REG_OF_TWO
#undef AIVSIM_REG_OF_ONE
#undef AIVSIM_REG_REDUCE
#undef AIVSIM_REG_MODE

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode,
          HistogramsType type, typename S, typename V>
inline void Histograms(V &dstReg, S &srcReg, MaskReg &mask) {
    using namespace aivsim::reg;
    static_assert(kType<V> == AIV_UINT16 && kType<S> == AIV_UINT8,
                  "aivsim: the 950 has this call only from uint8_t to uint16_t");
    Issue({AIV_SIMD_HISTOGRAM, AIV_UINT16, AIV_UINT8, uint8_t(type), uint8_t(mode)},
          {{&dstReg, nullptr, &srcReg, nullptr, &dstReg, &mask}});
}

} // namespace AscendC::Reg
