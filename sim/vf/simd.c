/* Takes a SIMD call through its program. */
#include "sim/vf/simd.h"

#include <math.h>

#include "sim/data/dtype.h"

enum { QUANTUM_OPS = 1 << 20 };

static uint64_t reduction_start(VfCode code, VfType type) {
    if (code == VF_ADD)
        return 0;
    double extreme = code == VF_MAX ? -INFINITY : INFINITY;
    return scalar_compute(&(VfOp){VF_CAST, type, VF_F64},
                          dtype_bits_from_double(AIV_FLOAT64, extreme), 0, 0);
}

/* Combines neighbours in pairs, as the tensor-level reductions do, and 16-bit floats as f32. */
static uint64_t reduce(Registers *registers, const VfOp *op, const Mask *active) {
    VfCode code = op->code == VF_REDUCE_SUM ? VF_ADD : op->code == VF_REDUCE_MAX ? VF_MAX : VF_MIN;
    VfType type = op->type == VF_F16 || op->type == VF_BF16 ? VF_F32 : op->type;
    Source source = register_source(&registers->items[op->a]);
    uint64_t lanes[MAX_LANES], even[MAX_LANES / 2] = {0}, odd[MAX_LANES / 2] = {0};
    lanes_compute(&(VfOp){type == op->type ? VF_MOVE : VF_CAST, type, op->type}, lanes,
                  (Source[]){source, source, source}, registers->lanes);
    uint64_t start = reduction_start(code, type);
    for (int i = 0; i < registers->lanes; i++)
        lanes[i] = mask_has(active, i) ? lanes[i] : start;
    for (int count = registers->lanes; count > 1; count = (count + 1) / 2) {
        for (int i = 0; i < count; i += 2) {
            even[i / 2] = lanes[i];
            odd[i / 2] = i + 1 < count ? lanes[i + 1] : start;
        }
        lanes_compute(&(VfOp){code, type}, lanes,
                      (Source[]){{even, WARP_THREADS}, {odd, WARP_THREADS}, {odd}},
                      (int)aiv_align_up((count + 1) / 2, WARP_THREADS));
    }
    return type == op->type ? lanes[0]
                            : scalar_compute(&(VfOp){VF_CAST, op->type, type}, lanes[0], 0, 0);
}

static Mask first_lanes(const VfOp *op, uint64_t count, const Mask *within) {
    Mask beyond = mask_first(op->from == VF_U64 && count > MAX_LANES ? MAX_LANES : (int64_t)count);
    beyond = mask_without(*within, &beyond);
    return mask_without(*within, &beyond);
}

static void compute(Registers *registers, const VfOp *op) {
    Register *to = &registers->items[op->dst], *a = &registers->items[op->a];
    const Mask *active = &registers->items[op->mask].mask;
    switch ((VfCode)op->code) {
    case VF_MASK_FIRST: to->mask = first_lanes(op, a->same[0], active); break;
    case VF_MASK_WHERE: to->mask = registers_test(registers, op, active); break;
    case VF_BROADCAST: register_set(to, register_lane(a, 0)); break;
    case VF_ARANGE: {
        uint64_t *lanes = registers_write(registers, op);
        for (int i = 0; i < registers->lanes; i++)
            lanes[i] = (uint64_t)i;
        Source source = {lanes, WARP_THREADS};
        lanes_compute(&(VfOp){VF_CAST, op->type, VF_U32}, lanes, (Source[]){source, source, source},
                      registers->lanes);
        break;
    }
    case VF_REDUCE_SUM:
    case VF_REDUCE_MAX:
    case VF_REDUCE_MIN: {
        uint64_t result = reduce(registers, op, active), *lanes = registers_write(registers, op);
        lanes_fill(lanes, 0, registers->lanes);
        lanes[0] = result;
        break;
    }
    default: registers_compute(registers, op, active);
    }
}

static void close_loop(SimdCall *call, const VfOp *loop) {
    call->next = loop->target;
    bool endless = spin_found(&call->watch, call->program, loop, &call->registers,
                              &call->registers.all, call->executed);
    if (endless || call->executed > call->exec->max_instructions) {
        culprit_set(&call->culprit, call->exec, loop);
        culprit_report_spin(&call->culprit, call->exec, endless);
    }
}

/* Returns true at the end of the function. */
static bool run(SimdCall *call) {
    Exec *exec = call->exec;
    const VfOp *ops = call->program->ops.items;
    int64_t until_executed = call->executed + QUANTUM_OPS;
    while (!exec->stopped) {
        const VfOp *op = &ops[call->next++];
        int bank_cycles = 1;
        call->executed++;
        switch ((VfCode)op->code) {
        case VF_LOAD:
        case VF_STORE:
        case VF_PRIME: bank_cycles = simd_access(call, op); break;
        case VF_FLUSH: call->unflushed.count = 0; break;
        case VF_BARRIER: call->store_count = 0; break;
        case VF_BRANCH:
            if (call->registers.items[op->a].same[0] != op->when)
                call->next = op->target;
            break;
        case VF_JUMP: call->next = op->target; break;
        case VF_LOOP:
            close_loop(call, op);
            if (call->executed >= until_executed)
                return false;
            break;
        case VF_LABEL: break;
        case VF_RETURN:
        case VF_END: simd_check_flushed(call); return true;
        default:
            if (op->steers || exec->values)
                compute(&call->registers, op);
        }
        if (call->timed)
            simd_cost_issue(&call->cost, op, bank_cycles);
    }
    return true;
}

static bool start_call(SimdCall *call, Exec *exec, bool timed) {
    const VfProgram *program = call->program;
    if (program->steering_roots && !exec->values) {
        exec_need_values(exec);
        return false;
    }
    if (!registers_start(&call->registers, call->operands, program->lanes, program->lanes) ||
        (timed && !simd_cost_start(&call->cost, exec))) {
        exec_out_of_memory(exec);
        return false;
    }
    call->timed = timed;
    call->next = 0;
    call->executed = 0;
    call->primed.count = call->unflushed.count = call->store_count = 0;
    call->summary.extent_count = 0;
    call->summary.repeatable = !exec->values;
    return true;
}

bool simd_step(SimdCall *call, SimdMemo *memo, const SimdSummary *known, Exec *exec, bool resume,
               int64_t *until) {
    call->exec = exec;
    call->operands = &exec->instruction->call;
    call->program = call->operands->program;
    if (!resume && !start_call(call, exec, !known))
        return true;
    culprit_attach(&call->culprit, exec);
    bool finished = run(call);
    culprit_release(exec);
    if (exec->stopped)
        return true;

    SimdSummary *summary = &call->summary;
    summary->cycles = known ? known->cycles : simd_cost_cycles(&call->cost);
    summary->conflict_cycles = known ? known->conflict_cycles : call->cost.conflict_cycles;
    *until = (known ? exec->now : call->cost.start_cycle) + summary->cycles;
    if (finished)
        exec->conflict_cycles += summary->conflict_cycles;
    if (finished && !resume && !known && !call->program->steering_roots)
        simd_memo_keep(memo, call->operands, summary);
    return finished;
}

void simd_free(SimdCall *call) {
    registers_free(&call->registers);
    simd_cost_free(&call->cost);
}
