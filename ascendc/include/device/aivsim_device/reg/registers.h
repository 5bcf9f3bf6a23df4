/* Registers, register functions, and what the calls of the register API are written with. A
 * register variable holds nothing: its address names the register. */
#pragma once

#include <aivsim/simd.h>
#include <aivsim/vector.h>

#include "aivsim_device/reg/modes.h"
#include "aivsim_device/simt.h"

namespace aivsim::reg {

using namespace AscendC::Reg;

inline void Issue(AivSimdForm form, const AivSimdOperands &operands) {
    aiv_simd({kernel(), aivc_site()}, form, &operands);
}

struct Register {
    Register() {}
    Register(const Register &other) {
        *this = other;
    }
    Register &operator=(const Register &other) {
        Issue({AIV_SIMD_MOVE, AIV_UINT8, AIV_UINT8, 0, 0, AIV_SIMD_FREE},
              {{this, nullptr, &other}});
        return *this;
    }
    char name;
};

class Scope {
  public:
    explicit Scope(const char *name) {
        here(AIVC_COMPUTE);
        aivc_simd_enter(&aivc_state, name);
    }
    ~Scope() {
        aivc_simd_leave(&aivc_state);
    }
};

template <class First = void, class...> constexpr bool kStartsWithThreads = false;
template <class... Rest> constexpr bool kStartsWithThreads<dim3, Rest...> = true;

constexpr AivRoundMode Rounding(AscendC::RoundMode mode) {
    switch (mode) {
    case AscendC::RoundMode::CAST_FLOOR: return AIV_CAST_FLOOR;
    case AscendC::RoundMode::CAST_CEIL: return AIV_CAST_CEIL;
    case AscendC::RoundMode::CAST_ROUND: return AIV_CAST_ROUND;
    case AscendC::RoundMode::CAST_TRUNC: return AIV_CAST_TRUNC;
    case AscendC::RoundMode::CAST_ODD: return AIV_CAST_ODD;
    case AscendC::RoundMode::CAST_HYBRID: return AIV_CAST_HYBRID;
    default: return AIV_CAST_RINT;
    }
}

constexpr AivCmpMode Comparison(AscendC::CMPMODE mode) {
    constexpr AivCmpMode modes[] = {AIV_LT, AIV_GT, AIV_EQ, AIV_LE, AIV_GE, AIV_NE};
    return modes[int(mode)];
}

enum {
#include <aivsim/simd_types.def>
};

constexpr uint32_t TypesOf(AivSimdCode code) {
    constexpr uint32_t types[] = {
#define SIMD_OP(id, name, types, ...) types,
#include <aivsim/simd_operations.def>
#undef SIMD_OP
    };
    return types[code];
}

constexpr uint32_t CastsFrom(AivDtype type) {
    switch (type) {
#define SIMD_CASTS(from, to) \
    case from:               \
        return to;
#include <aivsim/simd_operations.def>
#undef SIMD_CASTS
    default: return 0;
    }
}

/* The unsigned type of a size, for what only moves bits. */
constexpr AivDtype Unsigned(size_t bytes) {
    return bytes == 1 ? AIV_UINT8 : bytes == 2 ? AIV_UINT16 : bytes == 4 ? AIV_UINT32 : AIV_UINT64;
}

template <typename U> constexpr AivDtype kType = dtype_of<typename U::ActualT>();
template <typename U> constexpr int kSize = sizeof(typename U::ActualT);
template <typename U> constexpr int kLanes = 256 * U::REG_NUM / kSize<U>;

enum { DST = 1 << AIV_SIMD_DST, DST2 = 1 << AIV_SIMD_DST2, A = 1 << AIV_SIMD_A };
enum { B = 1 << AIV_SIMD_B, C = 1 << AIV_SIMD_C };

/* AivSimdForm.pairs, for operands of the type U. */
template <typename U, int operands> constexpr uint8_t kPairs = U::REG_NUM == 2 ? operands : 0;

template <AivSimdCode code, typename U, int operands, int flags = 0, int mode = 0>
struct Calculates {
    static_assert(TypesOf(code) >> kType<U> & 1,
                  "aivsim: the 950 does not have this call for this type");
    static_assert(!(flags & AIV_SIMD_MERGES) || code == AIV_SIMD_ADD || code == AIV_SIMD_MAX ||
                      code == AIV_SIMD_MIN,
                  "aivsim: the 950 has this call only with MaskMergeMode::ZEROING");
    static constexpr AivSimdForm form = {code, kType<U>, kType<U>,           mode,
                                         0,    flags,    kPairs<U, operands>};
};

template <AivSimdCode code, typename U, int operands, int flags = 0, int mode = 0>
constexpr AivSimdForm kCalculates = Calculates<code, U, operands, flags, mode>::form;

template <AivSimdCode code, typename U, int operands, int flags = 0, int mode = 0>
constexpr AivSimdForm kMoves = {code,  Unsigned(kSize<U>), Unsigned(kSize<U>), mode, 0,
                                flags, kPairs<U, operands>};

constexpr AivSimdForm Plain(AivSimdCode code, AivDtype type = AIV_BOOL, int mode = 0) {
    return {uint8_t(code), uint8_t(type), uint8_t(type), uint8_t(mode)};
}

constexpr int Flags(MaskMergeMode mode) {
    return mode == MaskMergeMode::MERGING ? AIV_SIMD_MERGES : 0;
}

template <typename Mode> constexpr int Flags(const Mode *mode) {
    bool exact = mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE;
    if constexpr (__is_same(Mode, DivSpecificMode))
        exact |= mode->algo == AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE;
    if constexpr (__is_same(Mode, SqrtSpecificMode))
        exact |= mode->precisionMode || mode->algo == AscendC::SqrtAlgo::FAST_INVERSE ||
                 mode->algo == AscendC::SqrtAlgo::PRECISION_0ULP_FTZ_FALSE;
    return Flags(mode->mrgMode) | (exact ? AIV_SIMD_SUBNORMALS : 0);
}

/* A scalar operand, as the bits of an element of U. */
template <typename U, typename S> inline uint64_t ScalarBits(S scalar) {
    return bits_of(static_cast<typename U::ActualT>(scalar));
}

} // namespace aivsim::reg

namespace AscendC {

namespace Reg {

template <typename T, const RegTrait &regTrait = RegTraitNumOne> struct RegTensor {
    using ActualT = T;
    using RegType = aivsim::reg::Register;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
    static_assert(REG_NUM == 1 || sizeof(T) >= 4,
                  "aivsim: only a type of 4 or 8 bytes takes two registers");
    alignas(REG_NUM) RegType reg[REG_NUM];

    RegTensor() = default;

    /* The same bits. */
    template <typename U> explicit RegTensor(const RegTensor<U, regTrait> &other) {
        for (int i = 0; i < REG_NUM; i++)
            reg[i] = other.reg[i];
    }
};

struct MaskReg {
    aivsim::reg::Register reg;
};

/* A copy goes on with the same run of accesses. */
struct UnalignReg {
    const void *name = this;
};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

struct AddrReg {
    int64_t bytes = 0;
};

template <typename T>
inline AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, uint16_t index1 = 0,
                             uint32_t stride1 = 0, uint16_t index2 = 0, uint32_t stride2 = 0,
                             uint16_t index3 = 0, uint32_t stride3 = 0) {
    uint32_t elements = index0 * stride0 + index1 * stride1 + index2 * stride2 + index3 * stride3;
    return {int32_t(elements * sizeof(T))};
}

template <SpecialPurposeReg spr> inline void ClearSpr() {
    aivsim::reg::Scope scope(nullptr); /* it may also be called outside a function */
    aivsim::reg::Issue(aivsim::reg::Plain(AIV_SIMD_CLEAR_AR), {});
}

template <SpecialPurposeReg spr> inline int64_t GetSpr() {
    return aiv_read_result(aivsim::here(), AIV_RESULT_AR);
}

template <MemType src, MemType dst> inline void LocalMemBar() {
    constexpr bool stores_before_loads = (src == MemType::VEC_STORE || src == MemType::VEC_ALL) &&
                                         (dst == MemType::VEC_LOAD || dst == MemType::VEC_ALL);
    aivsim::reg::Issue(aivsim::reg::Plain(AIV_SIMD_BARRIER, AIV_BOOL, !stores_before_loads), {});
}

} // namespace Reg

using Reg::ClearSpr;
using Reg::GetSpr;

} // namespace AscendC

template <typename T, typename U, int = U::REG_NUM>
void asc_dump_reg(U &input, uint32_t label, uint32_t count) {
    using namespace aivsim::reg;
    Issue(kCalculates<AIV_SIMD_DUMP, U, A, AIV_SIMD_FREE>,
          {{nullptr, nullptr, &input}, 0, uint64_t(label) << 32 | count});
}

template <typename T, typename U, int = U::REG_NUM>
void asc_dump(U &input, uint32_t label, uint32_t count) {
    asc_dump_reg<T>(input, label, count);
}

/* With a number of threads first, these are the calls of a SIMT function. */
#define AIVSIM_REG_VF_CALL(Name)                                                         \
    template <auto function, class... Arguments>                                         \
    std::enable_if_t<!aivsim::reg::kStartsWithThreads<std::decay_t<Arguments>...>> Name( \
        Arguments &&...arguments) {                                                      \
        aivsim::reg::Scope scope(nullptr);                                               \
        function(arguments...);                                                          \
    }
AIVSIM_REG_VF_CALL(asc_vf_call)
namespace AscendC {
AIVSIM_REG_VF_CALL(VF_CALL)
}
#undef AIVSIM_REG_VF_CALL

// NOLINTBEGIN(bugprone-reserved-identifier): the vendor's names
#define __VEC_SCOPE__ if (::aivsim::reg::Scope aivsim_scope_(__func__); true)
#define __simd_vf__ __attribute__((annotate("aivc_simd")))
#define __simd_callee__
// NOLINTEND(bugprone-reserved-identifier)
