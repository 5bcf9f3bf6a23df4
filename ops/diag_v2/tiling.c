/* DiagV2's tiling on Ascend 950. */
#include "ops/diag_v2/diag_v2.h"

enum { MAX_THREADS = 2048, CORE_ALIGN_BYTES = 32 };

#define FIELD(member) AIV_FIELD(DiagV2Tiling, member)

static const AivField fields[] = {
    FIELD(diagonal), FIELD(realCoreNum), FIELD(tileLength), FIELD(xWidth),     FIELD(xHeight),
    FIELD(gmOffset), FIELD(numOut),      FIELD(numPerCore), FIELD(tailNum),    FIELD(threadNum),
    FIELD(numInput), FIELD(outWidth),    FIELD(outTotal),   FIELD(outPerCore), {0},
};

static bool plan_build(const AivProblem *problem, AivPlan *plan, DiagV2Tiling *t, AivError *error) {
    DiagFlatTiling flat;
    if (!diag_flat_split(problem, plan, &flat, error))
        return false;
    plan->key = DIAG_V2_KEY_BUILD;
    t->realCoreNum = flat.realCoreNum;
    t->tileLength = flat.tileLength;
    t->numInput = flat.numInput;
    t->outWidth = flat.outWidth;
    t->outTotal = flat.outTotal;
    t->outPerCore = flat.outPerCore;
    return true;
}

static bool plan_extract(const AivProblem *problem, AivPlan *plan, DiagV2Tiling *t,
                         AivError *error) {
    if (!aiv_variant_is(problem, "simt"))
        return aiv_refuse(error, "variant %s builds a matrix; extracting a diagonal has only simt",
                          problem->variant);
    t->xHeight = problem->inputs[0].shape.dims[0];
    t->xWidth = problem->inputs[0].shape.dims[1];
    t->numOut = diag_v2_shape(problem, plan);
    if (t->numOut > 0)
        t->gmOffset = t->diagonal >= 0 ? t->diagonal : -t->diagonal * t->xWidth;

    int64_t min_work = aiv_setting(problem, "min_work_per_core", DIAG_MIN_WORK_PER_CORE);
    int64_t earned = aiv_max(1, t->numOut / min_work);
    t->realCoreNum = aiv_setting(problem, "cores", aiv_min(problem->cores, earned));
    t->numPerCore = diag_work_per_core(problem, t->numOut, t->realCoreNum, CORE_ALIGN_BYTES);
    t->tailNum = t->numOut - (t->realCoreNum - 1) * t->numPerCore;

    t->tileLength = MAX_THREADS;
    if (!diag_tile_length(problem, t->numPerCore, &t->tileLength, error))
        return false;
    t->threadNum = aiv_setting(problem, "threads", t->tileLength);
    aiv_setting(problem, "buffers", DIAG_BUFFERS); /* the kernel's, but stored with the run */

    plan->key = DIAG_V2_KEY_EXTRACT;
    plan->blocks = t->realCoreNum;
    return diag_local_memory(problem, plan, error);
}

bool diag_v2_tiling_950(const AivProblem *problem, AivPlan *plan, AivError *error) {
    DiagV2Tiling t = {.diagonal = aiv_setting(problem, "diagonal", 0)};
    bool extract = problem->inputs[0].shape.rank == 2;
    if (!(extract ? plan_extract(problem, plan, &t, error) : plan_build(problem, plan, &t, error)))
        return false;
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}
