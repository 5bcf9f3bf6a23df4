/* DiagV2: extracts a diagonal of a matrix or, given a vector, builds a matrix as DiagFlat does.
 *
 * The tilings and kernels follow conversion/diag_v2 in hicann/ops-math, defects included. */
#pragma once

#include "ops/diag_flat/diag_flat.h"

extern const AivOperator diag_v2_operator;

/* Gives the output of an extraction its shape, and returns its length. */
int64_t diag_v2_shape(const AivProblem *problem, AivPlan *plan);

void diag_v2_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                       void *elements);

/* ---- Ascend 950 ---- */

enum { DIAG_V2_KEY_EXTRACT, DIAG_V2_KEY_BUILD };

/* The fields of the other direction are 0. */
typedef struct DiagV2Tiling {
    int64_t diagonal, realCoreNum, tileLength;
    int64_t xWidth, xHeight, gmOffset, numOut, numPerCore, tailNum, threadNum; /* extract */
    int64_t numInput, outWidth, outTotal, outPerCore;                          /* build */
} DiagV2Tiling;

bool diag_v2_tiling_950(const AivProblem *problem, AivPlan *plan, AivError *error);
void diag_v2_kernel_950(AivKernel *k);

/* ---- Ascend 910B and 910_93 ---- */

/* The keys that extract, for elements of 1, 2, 4 and 8 bytes. */
enum { DIAG_V2_FIRST_KEY = 2101, DIAG_V2_LAST_KEY = 2104 };

bool diag_v2_tiling_910b(const AivProblem *problem, AivPlan *plan, AivError *error);

/* Takes the key, the blocks and the kernel from the plan's record, if its key is one that extracts.
 */
bool diag_v2_adopt_910b(AivPlan *plan);
void diag_v2_kernel_910b(AivKernel *k);
