/* DiagFlat's tiling on Ascend 950: the output, taken as one row, is cut evenly among the cores. */
#include "ops/diag_flat/diag_flat.h"

#include <inttypes.h>

enum { KEY = 3501, DCACHE_BYTES = 65536 };

static const AivField fields[] = {
    AIV_FIELD(DiagFlatTiling, numInput),    AIV_FIELD(DiagFlatTiling, diagonal),
    AIV_FIELD(DiagFlatTiling, outWidth),    AIV_FIELD(DiagFlatTiling, outTotal),
    AIV_FIELD(DiagFlatTiling, outPerCore),  AIV_FIELD(DiagFlatTiling, tileLength),
    AIV_FIELD(DiagFlatTiling, realCoreNum), {0},
};

bool diag_local_memory(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int64_t dcache_bytes = aiv_setting(problem, "dcache_bytes", DCACHE_BYTES);
    plan->local_memory_bytes = problem->ub_bytes - dcache_bytes;
    return plan->local_memory_bytes > 0 ||
           aiv_refuse(error, "dcache_bytes %" PRId64 " leaves none of the %" PRId64 " bytes of UB",
                      dcache_bytes, problem->ub_bytes);
}

int64_t diag_work_per_core(const AivProblem *problem, int64_t total, int64_t cores,
                           int64_t default_align_bytes) {
    int64_t align_bytes = aiv_setting(problem, "core_align_bytes", default_align_bytes);
    int64_t align = aiv_max(1, aiv_ceil_div(align_bytes, diag_element_bytes(problem)));
    return aiv_align_up(aiv_ceil_div(total, cores), align);
}

bool diag_tile_length(const AivProblem *problem, int64_t per_core, int64_t *tile_length,
                      AivError *error) {
    bool by_bytes = aiv_setting_given(problem, "tile_bytes");
    if (by_bytes && aiv_setting_given(problem, "tile"))
        return aiv_refuse(error, "tile and tile_bytes both give the size of a tile; keep one");
    if (by_bytes)
        *tile_length = aiv_setting(problem, "tile_bytes", 0) / diag_element_bytes(problem);
    *tile_length = aiv_setting(problem, "tile", aiv_min(*tile_length, per_core));
    return *tile_length > 0 || per_core == 0 ||
           aiv_refuse(error, "%s too small for one %s element",
                      by_bytes ? "tile_bytes is" : "dcache_bytes and buffers leave a tile",
                      aiv_dtype_name(problem->inputs[0].dtype));
}

bool diag_flat_split(const AivProblem *problem, AivPlan *plan, DiagFlatTiling *t, AivError *error) {
    if (!diag_flat_shape(problem, plan, error) || !diag_local_memory(problem, plan, error))
        return false;
    t->numInput = aiv_shape_elements(&problem->inputs[0].shape);
    t->diagonal = aiv_setting(problem, "diagonal", 0);
    t->outWidth = plan->outputs[0].shape.dims[0];
    t->outTotal = t->outWidth * t->outWidth;

    int64_t min_work = 2 * aiv_setting(problem, "min_work_per_core", DIAG_MIN_WORK_PER_CORE);
    int64_t earned = aiv_max(1, (t->numInput + t->outTotal) / min_work);
    t->realCoreNum = aiv_setting(problem, "cores", aiv_min(problem->cores, earned));
    t->outPerCore = diag_work_per_core(problem, t->outTotal, t->realCoreNum, 0);

    /* Upstream's table of sizes lacks bool, which so gets the default of 4. */
    int64_t bytes = problem->inputs[0].dtype == AIV_BOOL ? 4 : diag_element_bytes(problem);
    t->tileLength =
        plan->local_memory_bytes / aiv_setting(problem, "buffers", DIAG_BUFFERS) / bytes;
    aiv_setting(problem, "threads", DIAG_FLAT_THREADS); /* the kernel's, but stored with the run */

    plan->blocks = t->outTotal == 0 ? 0 : t->realCoreNum;
    plan->masked_simt_stores = aiv_variant_is(problem, "scatter");
    return diag_tile_length(problem, t->outPerCore, &t->tileLength, error);
}

bool diag_flat_tiling_950(const AivProblem *problem, AivPlan *plan, AivError *error) {
    DiagFlatTiling t;
    if (!diag_flat_split(problem, plan, &t, error))
        return false;
    plan->key = KEY;
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}
