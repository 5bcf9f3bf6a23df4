#include "ops/elementwise/elementwise.h"

#include <inttypes.h>

enum { BYTES_PER_CORE = 4096, CORE_ALIGN_ELEMENTS = 512, REGISTER_BYTES = 256 };
enum { WORKSPACE_BYTES = 16 << 20 }; /* never touched */

const AivSetting elementwise_settings[] = {
    {"cores", "blocks launched; default one for each 4 KiB", 1, INT32_MAX},
    {"tile", "elements a tile; default as many as fit", 1, INT32_MAX},
    {"buffers", "slots for the input, and as many for the output; default 2", 1, INT16_MAX},
    {"reserve", "bytes of UB kept from the slots; default 0 for abs and 122880 for atan", 0,
     INT32_MAX},
    {0},
};

#define FIELD(member) AIV_FIELD(ElementwiseTiling, member)

static const AivField fields[] = {
    FIELD(dim0),
    FIELD(coreNum),
    FIELD(ubFormer),
    FIELD(blockFormer),
    FIELD(blockNum),
    FIELD(ubLoopOfFormerBlock),
    FIELD(ubLoopOfTailBlock),
    FIELD(ubTailOfFormerBlock),
    FIELD(ubTailOfTailBlock),
    FIELD(elemNum),
    FIELD(scheMode),
    {0},
};

static void split_among_cores(const AivProblem *problem, int64_t narrow_bytes,
                              ElementwiseTiling *t) {
    int64_t earned = aiv_ceil_div(t->dim0, BYTES_PER_CORE / narrow_bytes);
    t->coreNum = (int32_t)(aiv_setting_given(problem, "cores") ? aiv_setting(problem, "cores", 0)
                                                               : aiv_min(problem->cores, earned));
    t->blockFormer = aiv_align_up(aiv_ceil_div(t->dim0, t->coreNum), CORE_ALIGN_ELEMENTS);
    t->blockNum = aiv_ceil_div(t->dim0, t->blockFormer);
}

static void split_into_tiles(int64_t tile, ElementwiseTiling *t) {
    int64_t last = t->dim0 - (t->blockNum - 1) * t->blockFormer;
    t->ubFormer = (int32_t)tile;
    t->elemNum = tile;
    t->ubLoopOfFormerBlock = aiv_ceil_div(t->blockFormer, tile);
    t->ubLoopOfTailBlock = aiv_ceil_div(last, tile);
    t->ubTailOfFormerBlock = t->blockFormer - (t->ubLoopOfFormerBlock - 1) * tile;
    t->ubTailOfTailBlock = last - (t->ubLoopOfTailBlock - 1) * tile;
}

bool elementwise_tiling(const AivProblem *problem, const ElementwiseGraph *graph,
                        int64_t reserve_bytes, AivPlan *plan, AivError *error) {
    if (problem->arch != AIV_ARCH_950)
        return aiv_refuse(error, "this operator exists on Ascend 950 only");
    ElementwiseTiling t = {.dim0 = aiv_shape_elements(&problem->inputs[0].shape), .scheMode = 1};
    if (t.dim0 == 0)
        return aiv_refuse(error,
                          "the shape has a dimension of 0, and an empty tensor has no tiling");

    int64_t narrow_bytes = aiv_dtype_bytes(graph->output);
    int64_t slots = elementwise_slots(problem, graph), unit = REGISTER_BYTES / narrow_bytes;
    reserve_bytes = aiv_setting(problem, "reserve", reserve_bytes);
    int64_t room = (problem->ub_bytes - reserve_bytes) / slots;
    int64_t tile =
        aiv_setting(problem, "tile", room / elementwise_slot_element_bytes(graph) / unit * unit);
    if (tile <= 0 || reserve_bytes > problem->ub_bytes)
        return aiv_refuse(error,
                          "%" PRId64 " bytes of UB less a reserve of %" PRId64
                          " leave no room for %" PRId64 " buffers of %" PRId64 " elements",
                          problem->ub_bytes, reserve_bytes, slots, unit);
    split_among_cores(problem, narrow_bytes, &t);
    split_into_tiles(tile, &t);

    plan->outputs[0].dtype = graph->output;
    plan->blocks = aiv_setting(problem, "cores", t.blockNum);
    plan->workspace_bytes = WORKSPACE_BYTES;
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}

bool elementwise_adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error) {
    (void)problem;
    (void)error;
    plan->blocks = ((const ElementwiseTiling *)plan->record)->blockNum;
    return true;
}
