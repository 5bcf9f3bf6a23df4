#include "ops/diag_flat/diag_flat.h"

#include <inttypes.h>

#define MAX_WIDTH INT64_C(3037000499) /* the largest whose square fits 63 bits */

const AivSetting diag_settings[] = {
    {"diagonal", "0 for the main diagonal (the default), above 0 for one above it",
     .attribute = true},
    {"cores", "blocks launched; default by the size of the output", 1, INT32_MAX},
    {"tile", "950: elements a tile; default as many as fit, or at most 2048 to extract", 1,
     INT32_MAX},
    {"buffers", "buffers a queue; default 2, or 1 to build on 910B", 1, INT16_MAX},
    {"threads", "950: SIMT threads; default 1024, or one for each element of a tile to extract", 1,
     INT32_MAX},
    {"min_work_per_core", "950: elements that earn a core, twice as many to build; default 256", 1,
     INT32_MAX},
    {"dcache_bytes", "950: UB left to the SIMT data cache; default 65536", 0, INT32_MAX},
    {"tile_bytes", "950: a tile size for all types, capped by a core's work; default none", 1,
     INT32_MAX},
    {"core_align_bytes", "950: rounds up a core's work; default 0 (none), or 32 to extract", 0,
     INT32_MAX},
    {0},
};

bool diag_flat_shape(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int64_t count = aiv_shape_elements(&problem->inputs[0].shape);
    int64_t diagonal = aiv_setting(problem, "diagonal", 0);
    int64_t room = MAX_WIDTH - count;
    if (diagonal > room || diagonal < -room)
        return aiv_refuse(error,
                          "%" PRId64 " elements on diagonal %" PRId64
                          " need a matrix wider than %" PRId64 ", whose size overflows 64 bits",
                          count, diagonal, MAX_WIDTH);
    int64_t width = count + imaxabs(diagonal);
    plan->outputs[0].shape = (AivShape){2, {width, width}};
    return true;
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    return problem->arch == AIV_ARCH_950 ? diag_flat_tiling_950(problem, plan, error)
                                         : diag_flat_tiling_910b(problem, plan, error);
}

static bool adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error) {
    if (problem->arch == AIV_ARCH_950) {
        plan->blocks = ((const DiagFlatTiling *)plan->record)->realCoreNum;
        return true;
    }
    return diag_flat_adopt_910b(plan) ||
           aiv_refuse(error, "tiling key %" PRId64 " has no kernel; diag_flat has 101 and 103",
                      plan->key);
}

const AivOperator diag_flat_operator = {
    .name = "diag_flat",
    .summary = "A square matrix with the flattened input on a diagonal, as numpy.diagflat",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = DIAG_DTYPES,
    .variants = DIAG_VARIANTS,
    .settings = diag_settings,
    .tiling = tiling,
    .adopt_record = adopt_record,
    .kernel = diag_flat_kernel_950,
    .reference = diag_flat_reference,
};
