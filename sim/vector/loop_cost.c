/* A tensor operation of the 950, timed as its register loop. */
#include "sim/chip/banks.h"
#include "sim/simd/cost.h"
#include "sim/vector/cost.h"

enum { NO_ROLE = -1 };
enum { MASK = 1, RESULT, FIRST_SOURCE, REGISTERS = FIRST_SOURCE + MAX_VECTOR_OPERANDS + 1 };

/* A register operation with the rate and the latency of each class. */
static const uint8_t codes[COST_CLASS_COUNT] = {
    [COST_NONE] = AIV_SIMD_MOVE,    [COST_MOVE] = AIV_SIMD_MOVE,
    [COST_LOGIC] = AIV_SIMD_MAX,    [COST_ADD] = AIV_SIMD_ADD,
    [COST_MULTIPLY] = AIV_SIMD_MUL, [COST_MULTIPLY_ADD] = AIV_SIMD_FMA,
    [COST_DIVIDE] = AIV_SIMD_DIV,   [COST_EXP] = AIV_SIMD_EXP,
    [COST_LN] = AIV_SIMD_LN,        [COST_SQRT] = AIV_SIMD_SQRT,
    [COST_CAST] = AIV_SIMD_CAST,    [COST_REDUCE] = AIV_SIMD_REDUCE_SUM,
    [COST_GATHER] = AIV_SIMD_GATHER};

static SimdOp new_op(AivSimdCode code, AivDtype type) {
    SimdOp op = {{code, type, type}};
    simd_op_shape(&op);
    return op;
}

static SimdOp computation(const Instruction *in, const Geometry *g) {
    SimdOp op = new_op(codes[vector_row(in)->cost], g->dtype);
    op.lanes = (uint16_t)aiv_min(op.lanes, g->lanes);
    op.registers[AIV_SIMD_DST] = RESULT;
    op.registers[AIV_SIMD_MASK] = MASK;
    AivSimdOperand source = AIV_SIMD_A;
    for (int role = 0; role < MAX_VECTOR_OPERANDS && source <= AIV_SIMD_C; role++)
        if (g->places[role].reads)
            op.registers[source++] = (uint16_t)(FIRST_SOURCE + role);
    if (in->opcode == OP_MOVE || in->opcode == OP_COPY_UB)
        op.form.flags = AIV_SIMD_FREE; /* what was loaded is stored */
    return op;
}

/* With a mask and strides, a repeat may read what the last one wrote. The library's loop for
 * arithmetic and copies therefore waits for its stores before it loads again. */
static bool repeats_take_turns(const Instruction *in, const Geometry *g) {
    CostClass cost = vector_row(in)->cost;
    bool reads = false;
    for (const Place *place = g->places; place < g->places + MAX_VECTOR_OPERANDS; place++) {
        if (place->layout != LAYOUT_ABSENT && place->layout != LAYOUT_LANES)
            return false;
        reads |= place->reads;
    }
    return reads && in->vector.count == BY_REPEATS && cost != COST_CAST;
}

static void access(SimdCost *cost, const Geometry *g, int role, int64_t repeat, bool stores) {
    static const uint8_t kinds[2][2] = {{AIV_SIMD_LOAD, AIV_SIMD_LOAD_STRIDED},
                                        {AIV_SIMD_STORE, AIV_SIMD_STORE_STRIDED}};
    bool strided = g->places[role].block_stride != UB_BLOCK_BYTES;
    SimdOp op = {{kinds[stores][strided], AIV_UINT8, AIV_UINT8}, 1, SIMD_REGISTER_BYTES};
    if (stores)
        op.registers[AIV_SIMD_A] = RESULT;
    else
        op.registers[AIV_SIMD_DST] = (uint16_t)(FIRST_SOURCE + role);
    int bank_cycles = 0;
    if (strided) {
        int64_t blocks[MAX_BLOCKS_TOUCHED];
        int count = geometry_blocks(g, role, repeat, blocks);
        bank_cycles = ub_register_cycles(cost->chip, blocks, count, stores);
    }
    simd_cost_issue(cost, &op, bank_cycles);
}

/* The source in the role `held` is in a register already. */
static VectorCost time_loop(const Chip *chip, const Instruction *in, const Geometry *g, int held) {
    SimdCost cost = {0};
    int64_t ready_times[REGISTERS] = {0};
    simd_cost_start(&cost, chip, ready_times);
    SimdOp mask = new_op(AIV_SIMD_MASK_FIRST, g->dtype), compute = computation(in, g);
    mask.registers[AIV_SIMD_DST] = MASK;
    const SimdOp barrier = {{AIV_SIMD_BARRIER}};
    bool in_turns = repeats_take_turns(in, g);
    for (int64_t repeat = 0; repeat < g->repeats; repeat++) {
        simd_cost_issue(&cost, in_turns ? &barrier : &mask, 0);
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            if (g->places[role].reads && role != held)
                access(&cost, g, role, repeat, false);
        simd_cost_issue(&cost, &compute, 0);
        for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
            if (g->places[role].writes)
                access(&cost, g, role, repeat, true);
    }
    int64_t cycles = aiv_max(simd_cost_cycles(&cost), 1);
    return (VectorCost){{cycles, cycles}, cost.conflict_cycles};
}

VectorCost vector_loop_cost(const Chip *chip, const Instruction *in, const Geometry *g) {
    VectorCost cost = time_loop(chip, in, g, NO_ROLE);
    if (!chip->simd_fuses || in->vector.count == BY_REPEATS)
        return cost;
    int sources = 0, held = NO_ROLE;
    for (int role = MAX_VECTOR_OPERANDS; role-- > 0;)
        if (g->places[role].reads) {
            held = role;
            sources++;
        }
    /* In one loop neither the load of that source nor the store before it is waited for. A lone
     * load was never the bottleneck, so the loop need not be timed again without it. */
    int64_t cycles = sources > 1 ? time_loop(chip, in, g, held).time.busy_cycles
                                 : cost.time.busy_cycles - chip->simd_load_latency;
    cost.same_function_cycles = aiv_max(cost.time.busy_cycles - chip->simd_call_cycles, 1);
    cost.same_loop_cycles = aiv_max(cycles - chip->simd_call_cycles - chip->simd_load_latency, 1);
    return cost;
}
