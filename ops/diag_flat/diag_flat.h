/* DiagFlat: builds a square matrix that has the flattened input on one diagonal and zeros
 * elsewhere.
 *
 * The tilings and kernels follow conversion/diag_flat in hicann/ops-math, defects included, so that
 * the simulator's checks show them. Elements move as raw bits: only their size matters. DiagV2
 * builds with what is declared here; nothing here knows DiagV2. */
#pragma once

#include <aivsim/operator.h>

extern const AivOperator diag_flat_operator;
extern const AivSetting diag_settings[];

#define DIAG_DTYPES                                                                          \
    (AIV_DTYPE_BIT(AIV_INT8) | AIV_DTYPE_BIT(AIV_UINT8) | AIV_DTYPE_BIT(AIV_INT16) |         \
     AIV_DTYPE_BIT(AIV_UINT16) | AIV_DTYPE_BIT(AIV_INT32) | AIV_DTYPE_BIT(AIV_UINT32) |      \
     AIV_DTYPE_BIT(AIV_INT64) | AIV_DTYPE_BIT(AIV_UINT64) | AIV_DTYPE_BIT(AIV_FLOAT16) |     \
     AIV_DTYPE_BIT(AIV_BFLOAT16) | AIV_DTYPE_BIT(AIV_FLOAT32) | AIV_DTYPE_BIT(AIV_FLOAT64) | \
     AIV_DTYPE_BIT(AIV_COMPLEX64))
#define DIAG_VARIANTS \
    { "simt", "scatter", "fill" }

/* The integer type in which a kernel moves elements of this size. */
static inline AivDtype diag_carrier(int64_t bytes) {
    return bytes == 1 ? AIV_UINT8 : bytes == 2 ? AIV_UINT16 : bytes == 4 ? AIV_UINT32 : AIV_INT64;
}

static inline int64_t diag_element_bytes(const AivProblem *problem) {
    return aiv_dtype_bytes(problem->inputs[0].dtype);
}

/* Gives the output its shape, or refuses a matrix whose size would overflow. */
bool diag_flat_shape(const AivProblem *problem, AivPlan *plan, AivError *error);

void diag_flat_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                         void *elements);

/* ---- Ascend 950 ---- */

enum { DIAG_FLAT_THREADS = 1024, DIAG_BUFFERS = 2, DIAG_MIN_WORK_PER_CORE = 256 };

typedef struct DiagFlatTiling {
    int64_t numInput, diagonal, outWidth, outTotal, outPerCore, tileLength, realCoreNum;
} DiagFlatTiling;

/* Works out the record, and all of the plan but its key, its record and its kernel. */
bool diag_flat_split(const AivProblem *problem, AivPlan *plan, DiagFlatTiling *t, AivError *error);
bool diag_flat_tiling_950(const AivProblem *problem, AivPlan *plan, AivError *error);

/* The parts of the tiling rule that extraction shares. `tile_length` comes in as upstream's choice,
 * and leaves as the one to use. */
bool diag_local_memory(const AivProblem *problem, AivPlan *plan, AivError *error);
int64_t diag_work_per_core(const AivProblem *problem, int64_t total, int64_t cores,
                           int64_t default_align_bytes);
bool diag_tile_length(const AivProblem *problem, int64_t per_core, int64_t *tile_length,
                      AivError *error);

/* The kernel, and what it does once it has its record. */
void diag_flat_kernel_950(AivKernel *k);
void diag_flat_process_950(AivKernel *k, const DiagFlatTiling *t);

/* ---- Ascend 910B and 910_93, where building and extracting have one record ---- */

enum { DIAG_KEY_BUILD_SMALL = 101, DIAG_KEY_BUILD = 103 };
enum { DIAG_SQUARE = 64 }; /* the side of key 103's squares, and the most that key 101 takes */
enum { DIAG_SYSTEM_WORKSPACE_BYTES = 16 << 20, DIAG_SYNC_BYTES_PER_CORE = 32 };

typedef struct DiagTiling910b {
    int64_t xWidth, xHeight, gmOffset, numOut, realCoreNum, numPerCore, tailNum;
    int64_t tilingKey, matrixRowLength;
    int64_t inputNum, totalCoreNum, usedCoreNum, normalCoreHandleNum, lastCoreHandleNum;
    int64_t ubInputSize, ubOutputSize, diagonal, workspaceSize;
} DiagTiling910b;

extern const AivField diag_fields_910b[];

/* Refuses the variants and settings that belong to the 950's kernels. */
bool diag_check_request_910b(const AivProblem *problem, AivError *error);
bool diag_flat_tiling_910b(const AivProblem *problem, AivPlan *plan, AivError *error);

/* Takes the key, the blocks and the kernel from the plan's record, if its key is one that builds.
 */
bool diag_flat_adopt_910b(AivPlan *plan);
void diag_flat_kernel_910b(AivKernel *k);
