/* What the host and a kernel share of the high-level calls: tiling structures above all. Each list
 * has the vendor's members in its order: U for a uint32_t, and F for a float. */
#pragma once

#include <cstdint>

// clang-format off
#define AIVSIM_SOFTMAX_FIELDS(U, F) \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) \
    U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)
#define AIVSIM_BSH_FIELDS(U) U(bLength) U(sLength) U(hLength) U(originalHLength)
#define AIVSIM_ROUND_FIELDS(U) \
    U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) \
    U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
    U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos)
#define AIVSIM_LAYER_NORM_FIELDS(U, F) \
    AIVSIM_BSH_FIELDS(U) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) U(meanTmpTensorPos) \
    U(meanTmpTensorSize) AIVSIM_ROUND_FIELDS(U) U(bshCurLength) U(bsCurLength) F(lastDimValueBack)
#define AIVSIM_LAYER_NORM_SEPARATE_FIELDS(U, F) \
    U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(k2Rec) F(k2RRec) U(inputXSize) \
    U(meanVarSize) U(numberOfTmpBuf) AIVSIM_ROUND_FIELDS(U) U(arCurLength) U(aCurLength) F(rValueBack)
#define AIVSIM_RMS_NORM_FIELDS(U, F) \
    AIVSIM_BSH_FIELDS(U) F(reciprocalOfHLength) U(mainBshLength) U(mainBsLength) U(mainBsLengthAlign) \
    U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)

#define AIVSIM_HIGH_TILINGS(TILING) \
    TILING(SoftMaxTiling, AIVSIM_SOFTMAX_FIELDS) \
    TILING(LogSoftMaxTiling, AIVSIM_SOFTMAX_FIELDS) \
    TILING(LayerNormTiling, AIVSIM_LAYER_NORM_FIELDS) \
    TILING(LayerNormSeparateTiling, AIVSIM_LAYER_NORM_SEPARATE_FIELDS) \
    TILING(DeepNormTiling, AIVSIM_LAYER_NORM_FIELDS) \
    TILING(RmsNormTiling, AIVSIM_RMS_NORM_FIELDS)

#define AIVSIM_PLAIN_WHOLE(name) uint32_t name = 0;
#define AIVSIM_PLAIN_FLOAT(name) float name = 0;
#define AIVSIM_PLAIN_TILING(Name, FIELDS) struct Name { FIELDS(AIVSIM_PLAIN_WHOLE, AIVSIM_PLAIN_FLOAT) };
// clang-format on

/* A call that has two algorithms. */
#define AIVSIM_ALGORITHMS(Name, usual, first, second) \
    enum class Name##Algo{first, second};             \
    struct Name##Config {                             \
        Name##Algo algo = Name##Algo::first;          \
    };                                                \
    constexpr Name##Config usual;

namespace AscendC {

AIVSIM_ALGORITHMS(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
AIVSIM_ALGORITHMS(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)

namespace tiling {
AIVSIM_HIGH_TILINGS(AIVSIM_PLAIN_TILING)
} // namespace tiling

/* A letter for each axis: R is reduced, and A is kept. */
// clang-format off
enum class ReducePattern : uint32_t {
    AR, RA, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR, RARARARA
};
// clang-format on

} // namespace AscendC

namespace aivsim {

/* Cuts `rows` into runs that fit the space, at `row_bytes` of it each. */
template <class Tiling>
constexpr Tiling softmax_tiling(uint32_t rows, uint32_t columns, uint32_t type_bytes,
                                uint32_t space_bytes) {
    uint32_t block = 32 / (type_bytes ? type_bytes : 4), fit = space_bytes / (4 * columns + 32);
    uint32_t run = fit < rows ? fit : rows;
    run += run == 0;
    uint32_t tail = rows % run;
    return {rows,       columns, rows * columns, rows,        block, rows * block,
            run,        columns, run * columns,  run,         block, run * block,
            rows / run, tail,    tail * columns, tail * block};
}

} // namespace aivsim
