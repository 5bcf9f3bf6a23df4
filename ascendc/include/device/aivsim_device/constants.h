/* Sizes and enumerations that the rest of the API shares. */
#pragma once

#include "aivsim_common/data_format.h"
#include "aivsim_device/base.h"

// clang-format off
enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t {
    EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7
};

namespace AscendC {

enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM,
    TSCM, C2PIPE2GM, C2PIPE2LOCAL, MAX
};
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

enum class CacheMode {
    CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4
};
enum class CacheRwMode { READ = 1, WRITE, RW };

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N,
    TRANSPOSE_ND2ND_ONLY, TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM, TRANSPOSE_ND2ND_B16,
    TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW, TRANSPOSE_ND2ND_021, TRANSPOSE_ND2ND_102,
    TRANSPOSE_ND2ND_210, TRANSPOSE_ND2NZ_WITH_INTLV
};

enum class RoundMode : uint8_t {
    CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD, CAST_HYBRID,
    UNKNOWN = 0xFF
};
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class ReduceType { NONE = -1, SUM, MAX, MIN };
// clang-format on

constexpr uint16_t ONE_BLK_SIZE = 32, ONE_BLOCK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256;
constexpr uint8_t MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, HALF_DEFAULT_REPEAT_STRIDE = 4,
                  ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
constexpr int32_t ONE_BYTE_BIT_SIZE = 8, B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4,
                  B64_BYTE_SIZE = 8;
constexpr int32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8, ONE_REPEAT_HALF_SIZE = 128,
                  ONE_REPEAT_FLOAT_SIZE = 64;
constexpr int32_t HALF_REPEAT_SIZE = 128, FLOAT_REPEAT_SIZE = 64, DEFAULT_BLOCK_SIZE = 256;
constexpr int32_t BRCB_BROADCAST_NUMBER = 8, BLOCK_CUBE = 16, DEFAULT_C0_SIZE = 32;
constexpr uint32_t F32_INF = 0x7F800000, F32_NEG_INF = 0xFF800000, F32_NAN = 0x7FC00000;
constexpr uint32_t TOTAL_UB_SIZE = AIVSIM_TOTAL_UB_KIB * 1024;
constexpr uint32_t TMP_UB_SIZE = 8 * 1024, TMP_UB_OFFSET = AIVSIM_TMP_UB_KIB * 1024,
                   TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
constexpr size_t RESERVED_WORKSPACE = AIVSIM_RESERVED_WORKSPACE;

constexpr int16_t GetDataBlockSizeInBytes() {
    return ONE_BLK_SIZE;
}

#if __NPU_ARCH__ == 3510
constexpr uint32_t VECTOR_REG_WIDTH = 256, VECTOR_REG_WIDTH_2XVL = 512;

constexpr uint32_t GetVecLen() {
    return VECTOR_REG_WIDTH;
}

constexpr uint32_t GetUBSizeInBytes() {
    return TOTAL_UB_SIZE;
}
#endif

template <class T, class U> using IsSameType = std::is_same<T, U>;
template <bool condition, class T, class U> using Conditional = std::conditional<condition, T, U>;
template <class...> struct Tuple {};
using TrueType = std::true_type;
using FalseType = std::false_type;

template <class T, int... sizes> constexpr bool SupportBytes() {
    return ((sizeof(T) == sizes) || ...);
}

template <class T, class... Choices> constexpr bool SupportType() {
    return (std::is_same_v<T, Choices> || ...);
}

} // namespace AscendC

#define AIVSIM_CUBE "aivsim simulates vector cores only, and this kernel uses the cube unit"
