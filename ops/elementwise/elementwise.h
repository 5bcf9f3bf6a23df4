/* The template of an operator that maps each element of one tensor to an element of another, on
 * Ascend 950. It follows the one in hicann/opbase: UB is cut into equal slots, each with a lock of
 * its own, and tiles overlap only because they take turns at the input and output slots.
 *
 * An operator gives a graph, and has its tiling and its kernel from that. */
#pragma once

#include <aivsim/operator.h>

/* Load, compute, store; or load, widen, compute, narrow, store. */
typedef struct ElementwiseGraph {
    AivDtype input, output;
    bool in_float32;
    const AivFunction *compute; /* SIMD, of (ub T *y, ub T *x, u32 count) */
} ElementwiseGraph;

typedef struct ElementwiseTiling {
    int64_t dim0;
    int32_t coreNum, ubFormer;
    int64_t blockFormer, blockNum;
    int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock;
    int64_t elemNum;
    uint64_t scheMode;
} ElementwiseTiling;

enum { ELEMENTWISE_BUFFERS = 2 };

extern const AivSetting elementwise_settings[];

/* Slots for intermediate results, which are not doubled. */
static inline int64_t elementwise_temporaries(const ElementwiseGraph *graph) {
    return graph->in_float32 ? 2 : 0;
}

static inline int64_t elementwise_slots(const AivProblem *problem, const ElementwiseGraph *graph) {
    int64_t buffers = aiv_setting(problem, "buffers", ELEMENTWISE_BUFFERS);
    return 2 * buffers + elementwise_temporaries(graph);
}

/* What a slot gives each element: the size of the graph's widest type. */
static inline int64_t elementwise_slot_element_bytes(const ElementwiseGraph *graph) {
    return aiv_dtype_bytes(graph->in_float32 ? AIV_FLOAT32 : graph->input);
}

/* Fills in all of the plan but its key. `reserve_bytes` of UB are kept from the slots, unless the
 * setting `reserve` says otherwise. */
bool elementwise_tiling(const AivProblem *problem, const ElementwiseGraph *graph,
                        int64_t reserve_bytes, AivPlan *plan, AivError *error);
bool elementwise_adopt_record(const AivProblem *problem, AivPlan *plan, AivError *error);
void elementwise_kernel(AivKernel *k, const ElementwiseGraph *graph);
