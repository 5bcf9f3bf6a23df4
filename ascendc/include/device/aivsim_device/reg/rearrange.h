/* The register API's calls that fill registers, move lanes about, and make and combine masks. */
#pragma once

#include <initializer_list>

#include "aivsim_device/reg/registers.h"

namespace AscendC::Reg {

template <typename T = DefaultType, typename U, typename S>
inline void Duplicate(S &dstReg, U scalarValue) {
    using namespace aivsim::reg;
    Issue(kMoves<AIV_SIMD_DUPLICATE, S, DST>, {{&dstReg}, 0, ScalarBits<S>(scalarValue)});
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U,
          typename S>
inline void Duplicate(S &dstReg, U scalarValue, MaskReg &mask) {
    using namespace aivsim::reg;
    Issue(kMoves<AIV_SIMD_DUPLICATE, S, DST, Flags(mode)>,
          {{&dstReg, nullptr, nullptr, nullptr, nullptr, &mask}, 0, ScalarBits<S>(scalarValue)});
}

template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
inline void Duplicate(S &dstReg, S &srcReg, MaskReg &mask) {
    using namespace aivsim::reg;
    Issue(kMoves<AIV_SIMD_BROADCAST, S, DST | A, Flags(mode), int(pos)>,
          {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U,
          typename S>
inline void Arange(S &dstReg, U scalarValue) {
    using namespace aivsim::reg;
    static_assert(!(UNSIGNED >> kType<S> & 1), "aivsim: the 950 has Arange only for signed types");
    Issue(kCalculates<AIV_SIMD_ARANGE, S, DST, 0, int(order)>,
          {{&dstReg}, 0, ScalarBits<S>(scalarValue)});
}

#define AIVSIM_REG_MOVE(Name)                                                                    \
    template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U> \
    inline void Name(U &dstReg, U &srcReg, const MaskReg &mask) {                                \
        using namespace aivsim::reg;                                                             \
        static_assert(mode == MaskMergeMode::MERGING,                                            \
                      "aivsim: the 950 has this call only with MaskMergeMode::MERGING");         \
        Issue(kMoves<AIV_SIMD_MOVE, U, DST | A, AIV_SIMD_MERGES>,                                \
              {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});                           \
    }                                                                                            \
    template <typename T = DefaultType, typename U> inline void Name(U &dstReg, U &srcReg) {     \
        using namespace aivsim::reg;                                                             \
        Issue(kMoves<AIV_SIMD_MOVE, U, DST | A>, {{&dstReg, nullptr, &srcReg}});                 \
    }
AIVSIM_REG_MOVE(Move)
AIVSIM_REG_MOVE(Copy)
#undef AIVSIM_REG_MOVE

template <typename T = DefaultType, typename U>
inline void Select(U &dstReg, U &srcReg0, U &srcReg1, MaskReg &mask) {
    using namespace aivsim::reg;
    Issue(kMoves<AIV_SIMD_SELECT, U, DST | A | B>,
          {{&dstReg, nullptr, &srcReg0, &srcReg1, nullptr, &mask}});
}

#define AIVSIM_REG_MASK_SHUFFLE(Name, CODE)                                                 \
    template <typename T>                                                                   \
    inline void Name(MaskReg &dst0, MaskReg &dst1, MaskReg &src0, MaskReg &src1) {          \
        using namespace aivsim::reg;                                                        \
        Issue(Plain(AIV_SIMD_##CODE, Unsigned(sizeof(T))), {{&dst0, &dst1, &src0, &src1}}); \
    }
#define AIVSIM_REG_SHUFFLE(Name, CODE)                                 \
    template <typename T = DefaultType, typename U>                    \
    inline void Name(U &dstReg0, U &dstReg1, U &srcReg0, U &srcReg1) { \
        using namespace aivsim::reg;                                   \
        Issue(kMoves<AIV_SIMD_##CODE, U, DST | DST2 | A | B>,          \
              {{&dstReg0, &dstReg1, &srcReg0, &srcReg1}});             \
    }                                                                  \
    AIVSIM_REG_MASK_SHUFFLE(Name, CODE)                                \
    AIVSIM_REG_MASK_SHUFFLE(Mask##Name, CODE)
AIVSIM_REG_SHUFFLE(Interleave, INTERLEAVE)
AIVSIM_REG_SHUFFLE(DeInterleave, DEINTERLEAVE)
#undef AIVSIM_REG_SHUFFLE
#undef AIVSIM_REG_MASK_SHUFFLE

template <typename T = DefaultType, typename U = DefaultType,
          HighLowPart part = HighLowPart::LOWEST, typename S, typename V>
inline void Pack(S &dstReg, V &srcReg) {
    using namespace aivsim::reg;
    static_assert(UNSIGNED >> kType<S> & INTEGERS >> kType<V> & 1 && kSize<V> == 2 * kSize<S>,
                  "aivsim: Pack goes from an integer type to the unsigned one of half its size");
    Issue({AIV_SIMD_PACK, kType<S>, kType<V>, uint8_t(part), 0, 0, kPairs<V, A>},
          {{&dstReg, nullptr, &srcReg}});
}

template <typename T = DefaultType, typename U = DefaultType,
          HighLowPart part = HighLowPart::LOWEST, typename S, typename V>
inline void UnPack(S &dstReg, V &srcReg) {
    using namespace aivsim::reg;
    static_assert(WIDE >> kType<S> & 1 && kType<S> == kType<V> + (AIV_INT16 - AIV_INT8),
                  "aivsim: UnPack goes from an integer type to the like one of twice its size");
    Issue({AIV_SIMD_UNPACK, kType<S>, kType<V>, uint8_t(part), 0, 0, kPairs<S, DST>},
          {{&dstReg, nullptr, &srcReg}});
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
inline void Gather(S &dstReg, S &srcReg, V &indexReg) {
    using namespace aivsim::reg;
    static_assert(
        kSize<S> == kSize<V> && kSize<S> <= 4,
        "aivsim: the indices must be as wide as the elements, which have at most 4 bytes");
    Issue(kMoves<AIV_SIMD_PERMUTE, S, 0>, {{&dstReg, nullptr, &srcReg, &indexReg}});
}

#define AIVSIM_REG_SQUEEZE(Name, Inverse)                                                      \
    template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG,   \
              typename U>                                                                      \
    inline void Name(U &dstReg, U &srcReg, MaskReg &mask) {                                    \
        using namespace aivsim::reg;                                                           \
        static_assert(kSize<U> <= 4, "aivsim: the 950 does not have this call for this type"); \
        if constexpr (store == GatherMaskMode::STORE_REG)                                      \
            Issue(kMoves<AIV_SIMD_COUNT_ACTIVE, U, 0, AIV_SIMD_FREE>,                          \
                  {{nullptr, nullptr, nullptr, nullptr, nullptr, &mask}});                     \
        Issue(kMoves<AIV_SIMD_SQUEEZE, U, 0>,                                                  \
              {{&dstReg, nullptr, &srcReg, nullptr, nullptr, &mask}});                         \
    }                                                                                          \
    template <typename T = DefaultType, typename U>                                            \
    inline void Inverse(U &dstReg, MaskReg &mask) {                                            \
        aivsim::reg::Issue(aivsim::reg::kCalculates<AIV_SIMD_COUNT_BELOW, U, 0>,               \
                           {{&dstReg, nullptr, nullptr, nullptr, nullptr, &mask}});            \
    }
AIVSIM_REG_SQUEEZE(Squeeze, Unsqueeze)
AIVSIM_REG_SQUEEZE(GatherMask, PrefixSum)
#undef AIVSIM_REG_SQUEEZE

/* ---- Masks ---- */

template <typename T, const RegTrait &regTrait = RegTraitNumOne>
inline MaskReg UpdateMask(uint32_t &scalarValue) {
    using namespace aivsim::reg;
    constexpr uint32_t step = sizeof(T) < 4 ? sizeof(T) : sizeof(T) / regTrait.REG_NUM;
    MaskReg mask;
    Issue(Plain(AIV_SIMD_MASK_FIRST, Unsigned(step)), {{&mask}, 0, scalarValue});
    scalarValue = scalarValue < 256 / step ? 0 : scalarValue - 256 / step;
    return mask;
}

template <typename T, MaskPattern mode = MaskPattern::ALL,
          const RegTrait &regTrait = RegTraitNumOne>
inline MaskReg CreateMask() {
    using namespace aivsim::reg;
    constexpr uint64_t step = sizeof(T) < 4 ? sizeof(T) : sizeof(T) / regTrait.REG_NUM;
    constexpr uint64_t counts[] = {256 / step, 1,   2, 3, 4,          8,         16, 32,
                                   64,         128, 3, 4, 128 / step, 64 / step, 0,  0};
    constexpr uint64_t count = counts[int(mode)];
    MaskReg mask;
    if constexpr (mode == MaskPattern::M3 || mode == MaskPattern::M4)
        Issue(Plain(AIV_SIMD_MASK_EVERY, Unsigned(step), count), {{&mask}});
    else
        Issue(Plain(AIV_SIMD_MASK_FIRST, Unsigned(step)), {{&mask}, 0, count});
    return mask;
}

template <typename T = DefaultType, int16_t offset, typename U>
inline void MaskGenWithRegTensor(MaskReg &dst, U &srcReg) {
    using namespace aivsim::reg;
    static_assert(
        (kSize<U> == 2 || kSize<U> == 4) && offset >= 0 && offset < 8 * kSize<U>,
        "aivsim: the offset is below 16 for a type of 2 bytes, and below 32 for one of 4");
    Issue(kMoves<AIV_SIMD_MASK_BITS, U, 0, 0, offset>, {{&dst, nullptr, &srcReg}});
}

/* The mask that SetVectorMask set. */
template <typename T> inline MaskReg MoveMask() {
    using namespace aivsim::reg;
    static_assert(sizeof(T) == 2 || sizeof(T) == 4,
                  "aivsim: MoveMask is for a type of 2 or 4 bytes");
    using Words = RegTensor<uint64_t>;
    Words words;
    MaskReg mask;
    Issue(kMoves<AIV_SIMD_MASK_FIRST, Words, 0, AIV_SIMD_FREE>, {{&mask}, 0, 1});
    for (bool upper : {true, false})
        Issue(kMoves<AIV_SIMD_DUPLICATE, Words, 0, AIV_SIMD_FREE | AIV_SIMD_MERGES>,
              {{&words, nullptr, nullptr, nullptr, nullptr, upper ? nullptr : &mask},
               0,
               aiv_simd_tensor_mask(aivsim::kernel(), upper)});
    Issue(Plain(AIV_SIMD_MASK_BITS, Unsigned(sizeof(T))), {{&mask, nullptr, &words}});
    return mask;
}

#define AIVSIM_REG_MASK_CALL(Name, CODE, b, active, ...)                  \
    inline void Name(MaskReg &dst, MaskReg &src0, ##__VA_ARGS__) {        \
        aivsim::reg::Issue(aivsim::reg::Plain(AIV_SIMD_##CODE),           \
                           {{&dst, nullptr, &src0, b, nullptr, active}}); \
    }
#define AIVSIM_REG_MASK_LOGIC(Name, Old, ...) \
    AIVSIM_REG_MASK_CALL(Name, __VA_ARGS__) AIVSIM_REG_MASK_CALL(Old, __VA_ARGS__)
AIVSIM_REG_MASK_LOGIC(And, MaskAnd, AND, &src1, &mask, MaskReg &src1, MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Or, MaskOr, OR, &src1, &mask, MaskReg &src1, MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Xor, MaskXor, XOR, &src1, &mask, MaskReg &src1, MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Select, MaskSel, SELECT, &src1, &mask, MaskReg &src1, MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Not, MaskNot, MASK_NOT, nullptr, &mask, MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Move, MaskMov, MOVE, nullptr, &mask, const MaskReg &mask)
AIVSIM_REG_MASK_LOGIC(Move, MaskMov, MOVE, nullptr, nullptr)
#undef AIVSIM_REG_MASK_LOGIC
#undef AIVSIM_REG_MASK_CALL

#define AIVSIM_REG_MASK_PACK(Name, CODE, to, from)                                               \
    template <HighLowPart part = HighLowPart::LOWEST>                                            \
    inline void Name(MaskReg &dst, MaskReg &src) {                                               \
        aivsim::reg::Issue({AIV_SIMD_##CODE, to, from, uint8_t(part)}, {{&dst, nullptr, &src}}); \
    }
AIVSIM_REG_MASK_PACK(Pack, PACK, AIV_UINT8, AIV_UINT16)
AIVSIM_REG_MASK_PACK(MaskPack, PACK, AIV_UINT8, AIV_UINT16)
AIVSIM_REG_MASK_PACK(UnPack, UNPACK, AIV_UINT16, AIV_UINT8)
AIVSIM_REG_MASK_PACK(MaskUnPack, UNPACK, AIV_UINT16, AIV_UINT8)
#undef AIVSIM_REG_MASK_PACK

} // namespace AscendC::Reg
