/* What the host and a kernel share of the high-level calls: tiling structures above all. Each list
 * has the vendor's members in its order: U for a uint32_t, and T for another type. */
#pragma once

#include "data_format.h"

// clang-format off
#define AIVSIM_SOFTMAX_FIELDS(U, T) \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) \
    U(reduceM) U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)
#define AIVSIM_BSH_FIELDS(U) U(bLength) U(sLength) U(hLength) U(originalHLength)
#define AIVSIM_ROUND_FIELDS(U) \
    U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) \
    U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
    U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos)
#define AIVSIM_LAYER_NORM_FIELDS(U, T) \
    AIVSIM_BSH_FIELDS(U) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) U(meanTmpTensorPos) \
    U(meanTmpTensorSize) AIVSIM_ROUND_FIELDS(U) U(bshCurLength) U(bsCurLength) T(float, lastDimValueBack)
#define AIVSIM_LAYER_NORM_SEPARATE_FIELDS(U, T) \
    U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) T(float, k2Rec) T(float, k2RRec) U(inputXSize) \
    U(meanVarSize) U(numberOfTmpBuf) AIVSIM_ROUND_FIELDS(U) U(arCurLength) U(aCurLength) T(float, rValueBack)
#define AIVSIM_RMS_NORM_FIELDS(U, T) \
    AIVSIM_BSH_FIELDS(U) T(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) U(mainBsLengthAlign) \
    U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)
#define AIVSIM_BATCH_NORM_FIELDS(U, T) \
    U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) \
    U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) \
    U(inputTailSize) U(inputTailPos) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
    U(shCurLength) T(float, firstDimValueBack) U(castHalfRepStride) U(shCurLengthBlockNum) \
    U(castHalfOutRepStride)
#define AIVSIM_GROUP_NORM_FIELDS(U, T) \
    U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) \
    U(numberOfTmpBuf) U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) \
    U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) \
    U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) U(inputTailPos) \
    U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(bsCurLength) \
    T(float, factor) T(bool, smallShape)
#define AIVSIM_GRAD_FIELDS(U, T) \
    U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) \
    U(nohCalSize) U(loopNum) U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) \
    U(pdVarTensorPos) U(pdVarTensorSize) U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) \
    U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) \
    U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) U(tmpTensor2Pos) U(tmpTensor2Size) \
    U(lastDimValueBack) U(lastDimValueBackMulTwo)
#define AIVSIM_GRAD_BETA_FIELDS(U, T) \
    U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) \
    U(oneCalSize) U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) \
    U(bshCurLength) U(bsCurLength) U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) \
    U(resForGammaTmpTensorPos) U(reserved)
#define AIVSIM_TOPK_FIELDS(U, T) \
    T(int32_t, tmpLocalSize) T(int32_t, allDataSize) T(int32_t, innerDataSize) U(sortRepeat) \
    T(int32_t, mrgSortRepeat) T(int32_t, kAlignFourBytes) T(int32_t, kAlignTwoBytes) \
    T(int32_t, maskOffset) T(int32_t, maskVreducev2FourBytes) T(int32_t, maskVreducev2TwoBytes) \
    T(int32_t, mrgSortSrc1offset) T(int32_t, mrgSortSrc2offset) T(int32_t, mrgSortSrc3offset) \
    T(int32_t, mrgSortTwoQueueSrc1Offset) T(int32_t, mrgFourQueueTailPara1) \
    T(int32_t, mrgFourQueueTailPara2) T(int32_t, srcIndexOffset) U(copyUbToUbBlockCount) \
    T(int32_t, topkMrgSrc1MaskSizeOffset) T(int32_t, topkNSmallSrcIndexOffset) U(vreduceValMask0) \
    U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) T(uint16_t, vreducehalfValMask0) \
    T(uint16_t, vreducehalfValMask1) T(uint16_t, vreducehalfValMask2) \
    T(uint16_t, vreducehalfValMask3) T(uint16_t, vreducehalfValMask4) \
    T(uint16_t, vreducehalfValMask5) T(uint16_t, vreducehalfValMask6) \
    T(uint16_t, vreducehalfValMask7)
#define AIVSIM_PAD_FIELDS(U, T) \
    U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) \
    U(heightFractal) U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum) \
    U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail) \
    U(widthFractalTailAlingned) U(brcbTiling) U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) \
    U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) U(brcbFractalTailRepeatTimes) \
    U(brcbFractalTailRepeatTimesTail) U(reserved)
#define AIVSIM_UNPAD_FIELDS(U, T) \
    U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) \
    U(widthTiling) U(widthFractal) U(widthFractalTail)
#define AIVSIM_TRANSPOSE_FIELDS(U, T) \
    U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) \
    U(param9) U(param10) U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) \
    U(param17)

#define AIVSIM_HIGH_TILINGS(TILING) \
    TILING(SoftMaxTiling, AIVSIM_SOFTMAX_FIELDS) \
    TILING(LogSoftMaxTiling, AIVSIM_SOFTMAX_FIELDS) \
    TILING(LayerNormTiling, AIVSIM_LAYER_NORM_FIELDS) \
    TILING(LayerNormSeparateTiling, AIVSIM_LAYER_NORM_SEPARATE_FIELDS) \
    TILING(DeepNormTiling, AIVSIM_LAYER_NORM_FIELDS) \
    TILING(RmsNormTiling, AIVSIM_RMS_NORM_FIELDS) \
    TILING(BatchNormTiling, AIVSIM_BATCH_NORM_FIELDS) \
    TILING(GroupNormTiling, AIVSIM_GROUP_NORM_FIELDS) \
    TILING(LayerNormGradTiling, AIVSIM_GRAD_FIELDS) \
    TILING(LayerNormGradBetaTiling, AIVSIM_GRAD_BETA_FIELDS) \
    TILING(TopkTiling, AIVSIM_TOPK_FIELDS) \
    TILING(PadTiling, AIVSIM_PAD_FIELDS) \
    TILING(UnPadTiling, AIVSIM_UNPAD_FIELDS) \
    TILING(ConfusionTransposeTiling, AIVSIM_TRANSPOSE_FIELDS)

#define AIVSIM_PLAIN_WHOLE(name) uint32_t name = 0;
#define AIVSIM_PLAIN_FIELD(Type, name) Type name = 0;
#define AIVSIM_PLAIN_TILING(Name, FIELDS) struct Name { FIELDS(AIVSIM_PLAIN_WHOLE, AIVSIM_PLAIN_FIELD) };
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

enum class SortType { RADIX_SORT, MERGE_SORT };

/* Only the host's helper reads the last two. */
struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };

struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};

struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};

} // namespace AscendC

namespace aivsim {

/* The routine for a TransposeType, by its number. */
constexpr const char *transpose_routine(uint32_t type) {
    switch (type) {
    case 1: return "TransposeNzToNd0213";
    case 2: return "TransposeNzToNz0213";
    case 3: return "TransposeSplitToNz";
    case 4: return "TransposeSplitToNd";
    case 5: return "TransposeMergeToNd";
    case 6: return "TransposeMergeToNz";
    case 7: return "Transpose10";
    case 13: return "Transpose021";
    case 14: return "Transpose102";
    case 15: return "Transpose210";
    default: return "for this TransposeType";
    }
}

/* Null for a pair of formats that TransData does not have. */
constexpr const char *trans_data_routine(AscendC::TransDataConfig config) {
    using AscendC::DataFormat;
    bool to = config.srcFormat == DataFormat::NCDHW;
    if (!to && config.dstFormat != DataFormat::NCDHW)
        return nullptr;
    switch (to ? config.dstFormat : config.srcFormat) {
    case DataFormat::NDC1HWC0: return to ? "TransDataToNdc1hwc0" : "TransDataFromNdc1hwc0";
    case DataFormat::FRACTAL_Z_3D: return to ? "TransDataToFractalZ" : "TransDataFromFractalZ";
    default: return nullptr;
    }
}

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
