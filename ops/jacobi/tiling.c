/* Jacobi's tiling, the same on both chips: two sets of rows for each working core. */
#include "ops/jacobi/jacobi.h"

#include <inttypes.h>

enum { MAX_WORKING_CORES = 32, GROUP_CORES = 2, BLOCK_BYTES = 32 };

#define FIELD(member) AIV_FIELD(JacobiTiling, member)

static const AivField fields[] = {
    FIELD(nIterations),
    FIELD(nStages),
    FIELD(batchSize),
    FIELD(mSize),
    FIELD(nSize),
    FIELD(nSizeAligned),
    FIELD(numUsedVectorCores),
    FIELD(numAICores),
    FIELD(globalSetSizeMax),
    FIELD(globalSetSizeMin),
    FIELD(numGlobalSets),
    FIELD(numGlobalSetsWithMaxSize),
    FIELD(numGlobalSetsWithMinSize),
    FIELD(ubSize),
    FIELD(vecInstructionSize),
    FIELD(vecInstructionNum),
    FIELD(maxBucketSize),
    FIELD(aRowSize),
    FIELD(aRowSizeAligned),
    FIELD(uRowSize),
    FIELD(uRowSizeAligned),
    FIELD(nMaskSize),
    FIELD(nRepeatsNum),
    FIELD(nTailSize),
    FIELD(uMSize),
    FIELD(uNSize),
    FIELD(uNSizeAligned),
    FIELD(vMSize),
    FIELD(vNSize),
    FIELD(vNSizeAligned),
    FIELD(sMNSize),
    FIELD(uNumRepeats),
    FIELD(uTailSize),
    FIELD(recordSize),
    FIELD(recordSizeAligned),
    FIELD(tmpMemRowSize),
    FIELD(tmpMemRowSizeAligned),
    {0},
};

static bool shape_outputs(const AivShape *a, AivPlan *plan, AivError *error) {
    if (a->rank < 2)
        return aiv_refuse(error, "the shape has rank %d, and jacobi takes matrices: [..., M, N]",
                          a->rank);
    int64_t m = a->dims[a->rank - 2], n = a->dims[a->rank - 1];
    if (m < 2)
        return aiv_refuse(error, "M is %" PRId64 ", and jacobi needs at least 2 rows to rotate", m);
    if (m > n)
        return aiv_refuse(error,
                          "M is %" PRId64 " and N is %" PRId64 ", but jacobi takes no more rows "
                          "than columns; transpose the input, and exchange u and v",
                          m, n);
    plan->outputs[JACOBI_U].shape.dims[a->rank - 1] = m;
    plan->outputs[JACOBI_S].shape.rank--;
    return true;
}

/* Each row of a bucket is budgeted three times, with two scratch rows and two repeats of lanes. */
static int64_t bucket_rows_that_fit(int64_t ub_bytes, int64_t m, int64_t n) {
    if (n > ub_bytes)
        return 0;
    int64_t a_floats = aiv_align_up(n, JACOBI_REPEAT_FLOATS);
    int64_t u_floats = aiv_align_up(m, JACOBI_REPEAT_FLOATS);
    int64_t floats = 3 * (a_floats + u_floats) + 2 * a_floats + 2 * JACOBI_REPEAT_FLOATS;
    return (ub_bytes - JACOBI_SMALL_VECTORS * BLOCK_BYTES) / (floats * (int64_t)sizeof(float));
}

static void describe_rows(uint32_t m, uint32_t n, JacobiTiling *t) {
    t->mSize = t->uMSize = t->uNSize = t->vMSize = t->sMNSize = m;
    t->nSize = t->vNSize = t->tmpMemRowSize = n;
    t->nMaskSize = JACOBI_REPEAT_FLOATS;
    t->nRepeatsNum = aiv_ceil_div(n, t->nMaskSize);
    t->nTailSize = n % t->nMaskSize;
    t->uNumRepeats = aiv_ceil_div(m, t->nMaskSize);
    t->uTailSize = m % t->nMaskSize;
    t->nSizeAligned = t->vNSizeAligned = t->tmpMemRowSizeAligned = t->nRepeatsNum * t->nMaskSize;
    t->uNSizeAligned = t->uNumRepeats * t->nMaskSize;
    t->aRowSize = n * sizeof(float);
    t->aRowSizeAligned = t->nSizeAligned * sizeof(float);
    t->recordSize = n + m;
    t->recordSizeAligned = t->nSizeAligned + t->uNSizeAligned;
}

/* Returns the blocks to launch. Upstream launches groups of a cube core and two vector cores. */
static int64_t split_into_sets(const AivProblem *problem, JacobiTiling *t) {
    int64_t offered = aiv_setting_given(problem, "cores")
                          ? aiv_setting(problem, "cores", 0)
                          : aiv_min(problem->cores, MAX_WORKING_CORES);
    t->numUsedVectorCores = aiv_min(t->mSize / 2, offered);
    t->numAICores = aiv_ceil_div(t->numUsedVectorCores, GROUP_CORES);
    t->numGlobalSets = 2 * t->numUsedVectorCores;
    t->nStages = 32 - __builtin_clz(t->numGlobalSets - 1);
    t->globalSetSizeMin = t->mSize / t->numGlobalSets;
    t->globalSetSizeMax = t->globalSetSizeMin + 1;
    t->numGlobalSetsWithMaxSize = t->mSize % t->numGlobalSets;
    t->numGlobalSetsWithMinSize = t->numGlobalSets - t->numGlobalSetsWithMaxSize;
    return aiv_setting(problem, "cores", aiv_min(problem->cores, GROUP_CORES * t->numAICores));
}

static bool size_workspace(const AivShape *a, AivPlan *plan, JacobiTiling *t, AivError *error) {
    int64_t matrix_bytes = 2 * (int64_t)sizeof(float) * t->mSize * (t->recordSizeAligned + 1);
    int64_t most = (UINT32_MAX - JACOBI_SYSTEM_WORKSPACE_BYTES) / matrix_bytes, batch = 1;
    for (int i = 0; i < a->rank - 2; i++)
        if (__builtin_mul_overflow(batch, aiv_max(a->dims[i], 1), &batch) || batch > most)
            return aiv_refuse(error,
                              "the workspace would pass 32 bits, where upstream's size wraps; "
                              "split the batch into parts of at most %" PRId64 " matrices",
                              most);
    t->batchSize = batch;
    plan->workspace_bytes = JACOBI_SYSTEM_WORKSPACE_BYTES + batch * matrix_bytes;
    return true;
}

bool jacobi_tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    const AivShape *a = &problem->inputs[0].shape;
    if (!shape_outputs(a, plan, error))
        return false;
    int64_t m = a->dims[a->rank - 2], n = a->dims[a->rank - 1];
    int64_t fit = bucket_rows_that_fit(problem->ub_bytes, m, n);
    if (fit < 1)
        return aiv_refuse(error,
                          "the bucket is below 1: %" PRId64 " bytes of UB do not hold one row of a "
                          "%" PRId64 " x %" PRId64 " matrix with its scratch space",
                          problem->ub_bytes, m, n);
    JacobiTiling t = {
        .nIterations = aiv_setting(problem, "iterations", JACOBI_SWEEPS),
        .ubSize = problem->ub_bytes,
        .vecInstructionSize = BLOCK_BYTES,
        .vecInstructionNum = BLOCK_BYTES / sizeof(float),
        .maxBucketSize = aiv_setting(problem, "bucket", aiv_min(fit, JACOBI_MAX_BUCKET)),
    };
    describe_rows(m, n, &t);
    int64_t blocks = split_into_sets(problem, &t);
    if (!size_workspace(a, plan, &t, error))
        return false;
    plan->blocks = aiv_shape_elements(a) == 0 ? 0 : blocks;
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}

bool jacobi_adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error) {
    (void)problem;
    const JacobiTiling *t = (const JacobiTiling *)plan->record;
    plan->blocks = GROUP_CORES * (int64_t)t->numAICores;
    return (t->maxBucketSize >= 1 && t->maxBucketSize <= JACOBI_MAX_BUCKET) ||
           aiv_refuse(error, "maxBucketSize is %" PRIu32 ", and a bucket has 1 to %d rows",
                      t->maxBucketSize, JACOBI_MAX_BUCKET);
}
