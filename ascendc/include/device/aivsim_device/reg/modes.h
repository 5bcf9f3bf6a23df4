/* The enumerations and traits that the register API is called with. */
#pragma once

#include "aivsim_device/vector_arithmetic.h"

namespace AscendC {

#define AIVSIM_REG_ALGORITHM(Name, DEFAULT, ...)   \
    enum class Name##Algo{INTRINSIC, __VA_ARGS__}; \
    struct Name##Config {                          \
        Name##Algo algo = Name##Algo::INTRINSIC;   \
    };                                             \
    constexpr Name##Config DEFAULT_##DEFAULT##_CONFIG = {};
AIVSIM_REG_ALGORITHM(Log, Log, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_REG_ALGORITHM(Log2, Log2, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
AIVSIM_REG_ALGORITHM(Log10, Log10, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
#undef AIVSIM_REG_ALGORITHM

enum class SpecialPurposeReg { AR };

namespace Reg {

using AscendC::ReduceType;
using AscendC::SpecialPurposeReg;

struct DefaultType {};

struct RegTrait {
    int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

enum class RegLayout { UNKNOWN = -1, ZERO, ONE, TWO, THREE };
enum class SatMode { UNKNOWN = -1, NO_SAT, SAT };
enum class MaskMergeMode { UNKNOWN, MERGING, ZEROING };
enum class IndexOrder { INCREASE_ORDER, DECREASE_ORDER };
enum class HighLowPart { LOWEST, HIGHEST };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };
enum class GatherMaskMode { NO_STORE_REG, STORE_REG };
enum class PairReduce { SUM };
enum class HistogramsBinType { BIN0, BIN1 };
enum class HistogramsType { FREQUENCY, ACCUMULATE };
enum class MemType { VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL };
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = 1 };

// clang-format off
enum class MaskPattern { ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15 };

enum class LoadDist {
    DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8,
    DIST_DS_B16, DIST_DINTLV_B8 = 11, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK,
    DIST_E2B_B16, DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8
};

enum class StoreDist {
    DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
    DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16,
    DIST_PACK_B64, DIST_INTLV_B32, DIST_PACK4_B32, DIST_NORM = 16
};
// clang-format on

struct CastTrait {
    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait = {};

#define AIVSIM_REG_SPECIFIC_MODE(Name, ...)             \
    struct Name##SpecificMode {                         \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
        __VA_ARGS__                                     \
        Name##Algo algo = Name##Algo::INTRINSIC;        \
    };
AIVSIM_REG_SPECIFIC_MODE(Exp)
AIVSIM_REG_SPECIFIC_MODE(Ln)
AIVSIM_REG_SPECIFIC_MODE(Log)
AIVSIM_REG_SPECIFIC_MODE(Log2)
AIVSIM_REG_SPECIFIC_MODE(Log10)
AIVSIM_REG_SPECIFIC_MODE(Div, bool precisionMode = false;)
AIVSIM_REG_SPECIFIC_MODE(Sqrt, bool precisionMode = false;)
#undef AIVSIM_REG_SPECIFIC_MODE

} // namespace Reg

namespace MicroAPI = Reg;

/* Two of the vendor's own traits, which its examples use. */
inline constexpr Reg::CastTrait LayoutZMrgZRndRSatNS = {
    Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
inline constexpr Reg::CastTrait layoutZMrgZ = {Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN,
                                               Reg::MaskMergeMode::ZEROING};

} // namespace AscendC
