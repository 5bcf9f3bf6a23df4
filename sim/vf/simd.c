#include "sim/vf/simd.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/vf/simd_lower.h"

enum { QUANTUM_OPS = 1 << 20 };

/* ---- The dialect ---- */

static uint64_t scalar(const SimdCall *call, uint16_t reg) {
    return call->scalars.items[reg].same[0];
}

static void execute_lowered(SimdCall *call, int index) {
    const SimdLowered *lowered = call->program->lowered;
    const LoweredOp *first = lowered->ops.items + lowered->starts[index];
    const LoweredOp *past = lowered->ops.items + lowered->starts[index + 1];
    for (const LoweredOp *op = first; op < past; op++) {
        int64_t address = tame_address(scalar(call, op->address));
        int32_t buffer = op->root < 0 ? NO_BUFFER : call->operands->arguments[op->root].region;
        simd_execute(&call->unit, &op->op,
                     (SimdScalars){address, scalar(call, op->value), buffer, address});
        if (call->unit.uses)
            simd_count_use(&call->unit, (size_t)(op - lowered->ops.items), &op->op);
    }
}

static void close_loop(SimdCall *call, const VfOp *loop) {
    call->next = loop->target;
    bool endless = spin_found(&call->watch, call->program, loop, &call->scalars, &call->scalars.all,
                              call->executed);
    if (endless || call->executed > call->exec->max_instructions) {
        Culprit culprit;
        culprit_attach(&culprit, call->exec);
        culprit_set(&culprit, call->exec, loop);
        culprit_report_spin(&culprit, call->exec, endless);
    }
}

/* Returns true at the end of the function. */
static bool run_program(SimdCall *call, int64_t until_executed) {
    const VfOp *ops = call->program->ops.items;
    while (!call->exec->stopped) {
        const VfOp *op = &ops[call->next++];
        call->executed++;
        switch ((VfCode)op->code) {
        case VF_BRANCH:
            if ((scalar(call, op->a) & 1) != op->when)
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
        case VF_END: return true;
        default:
            if (simd_is_lowered(op))
                execute_lowered(call, (int)(op - ops));
            else
                register_set(&call->scalars.items[op->dst],
                             scalar_compute(op, scalar(call, op->a), scalar(call, op->b),
                                            scalar(call, op->c)));
        }
    }
    return true;
}

/* ---- A tape ---- */

static bool run_tape(SimdCall *call, int64_t until_executed) {
    Exec *exec = call->exec;
    if (tape_play(&call->player, &call->unit, &call->executed,
                  aiv_min(until_executed, exec->max_instructions)))
        return true;
    if (call->executed >= exec->max_instructions) {
        exec->describe = NULL;
        exec_fault(exec, (FaultSpec){FAULT_KERNEL_CRASHED, SEVERITY_ERROR, DEVICE_VEC_TIMEOUT},
                   "%s is still running after %" PRId64 " register operations\n"
                   "help: check its loops' counts; if it really is that long, raise "
                   "--max-instructions, which the cores at work share",
                   call->program->signature.name, exec->max_instructions);
        exec_halt(exec);
    }
    return false;
}

/* ---- Either ---- */

static bool start_call(SimdCall *call, bool timed) {
    const VfProgram *program = call->program;
    if (!(program->tape ? tape_start(&call->player, program->tape, call->operands->arguments)
                        : registers_start(&call->scalars, call->operands, 1, program->lanes))) {
        exec_out_of_memory(call->exec);
        return false;
    }
    call->start_cycle = call->exec->now;
    call->next = 0;
    call->executed = 0;
    return simd_begin(
        &call->unit, call->exec, program->signature.name,
        program->tape ? program->tape->register_count : program->lowered->register_count, timed);
}

static bool prepare_profile(SimdCall *call, bool timed) {
    const VfProgram *program = call->program;
    size_t count = program->tape ? program->tape->entries.count : program->lowered->ops.count;
    bool wanted = timed && profile_is_wanted(call->exec);
    if (wanted && !profile_begin_registers(&call->profile, count)) {
        exec_out_of_memory(call->exec);
        return false;
    }
    call->unit.uses = wanted ? call->profile.operations.items : NULL;
    return true;
}

bool simd_step(SimdCall *call, SimdMemo *memo, const MemoPlace *known, Exec *exec, bool resume,
               int64_t *until) {
    call->exec = exec;
    call->operands = &exec->instruction->call;
    call->program = call->operands->program;
    if (!prepare_profile(call, !known) || (!resume && !start_call(call, !known)))
        return true;
    SimdUnit *unit = &call->unit;
    simd_resume(unit, exec);
    bool finished =
        (call->program->tape ? run_tape : run_program)(call, call->executed + QUANTUM_OPS);
    if (finished && !exec->stopped)
        simd_end(unit);
    simd_pause(unit);
    if (exec->stopped)
        return true;

    const SimdSummary *summary = known ? &known->summary : &unit->summary;
    *until = call->start_cycle + summary->cycles;
    if (finished)
        exec->conflict_cycles += summary->conflict_cycles;
    if (unit->uses)
        profile_share_registers(&call->profile, exec->chip, *until - exec->now, !resume);
    if (profile_is_wanted(exec))
        profile_send(exec, known ? &known->lines : &call->profile.tally.lines, resume, *until);
    if (finished && !resume && !known && !unit->steered)
        simd_memo_keep(memo, call->operands, summary, &call->profile.tally.lines);
    return finished;
}

void simd_free(SimdCall *call) {
    simd_unit_free(&call->unit);
    free(call->player.numbers.items);
    registers_free(&call->scalars);
    profile_free_registers(&call->profile);
}
