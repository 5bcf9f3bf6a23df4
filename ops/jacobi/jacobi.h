/* Jacobi: the singular value decomposition A = transpose(U) * diag(S) * V of a batch of matrices,
 * by rotating pairs of rows until all are orthogonal.
 *
 * The tiling follows experimental/svd/ascendc/jacobi in Huawei's ops-transformer. So does the
 * kernel's work on whole rows; docs/jacobi.md lists what it does otherwise. */
#pragma once

#include <aivsim/operator.h>

extern const AivOperator jacobi_operator;

enum { JACOBI_U, JACOBI_S, JACOBI_V }; /* the outputs */

enum {
    JACOBI_SWEEPS = 10,
    JACOBI_MAX_BUCKET = 8, /* a step has a pair of rows for each float of a 32-byte block */
    JACOBI_REPEAT_FLOATS = 64,
    JACOBI_SMALL_VECTORS = 32,
    JACOBI_SYSTEM_WORKSPACE_BYTES = 16 << 20,
};

typedef struct JacobiTiling {
    uint32_t nIterations, nStages, batchSize, mSize, nSize, nSizeAligned;
    uint32_t numUsedVectorCores, numAICores;
    uint32_t globalSetSizeMax, globalSetSizeMin, numGlobalSets;
    uint32_t numGlobalSetsWithMaxSize, numGlobalSetsWithMinSize;
    uint32_t ubSize, vecInstructionSize, vecInstructionNum, maxBucketSize;
    uint32_t aRowSize, aRowSizeAligned, uRowSize, uRowSizeAligned;
    uint32_t nMaskSize, nRepeatsNum, nTailSize;
    uint32_t uMSize, uNSize, uNSizeAligned, vMSize, vNSize, vNSizeAligned, sMNSize;
    uint32_t uNumRepeats, uTailSize;
    uint32_t recordSize, recordSizeAligned, tmpMemRowSize, tmpMemRowSizeAligned;
} JacobiTiling;

bool jacobi_tiling(const AivProblem *problem, AivPlan *plan, AivError *error);
bool jacobi_adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error);
void jacobi_kernel(AivKernel *k);
AivVerdict jacobi_verify(const AivProblem *problem, AivError *why);
