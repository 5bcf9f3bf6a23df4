#include "sim/vf/timing/walk.h"

#include <stdlib.h>

bool walk_can_follow(const VfProgram *program) {
    for (const VfOp *op = program->ops.items; op->code != VF_END; op++)
        if (op->steers && !vf_is_lanewise(op->code))
            return false;
    return true;
}

bool walk_start(Walk *walk, const Exec *exec) {
    const CallOperands *call = &exec->instruction->call;
    const VfProgram *program = walk->program = call->program;
    Values *values = &walk->values;
    /* One more register holds the addresses of an access. */
    if (!values_start(values, program->register_count + 1, (int)call->threads,
                      exec->launch->every_warp) ||
        !ARRAY_RESERVE(&walk->waiting, (size_t)program->label_count))
        return false;
    values_set_to_threads(values, program->tid_register);
    values_set(values, program->width_register, (uint64_t)call->threads);
    for (size_t i = 0; i < program->constants.count; i++)
        values_set(values, program->constants.items[i].reg, program->constants.items[i].bits);
    for (int i = 0; i < program->signature.parameter_count; i++)
        values_set(values, program->parameter_registers[i], vf_argument_bits(call, i));
    for (int i = 0; i < program->label_count; i++)
        crowd_clear(&walk->waiting.items[i]);
    crowd_clear(&walk->active);
    crowd_add_range(&walk->active, 0, values->threads);
    crowd_measure(&walk->active);
    walk->next = 0;
    walk->executed = 0;
    walk->done = false;
    return true;
}

void walk_free(Walk *walk) {
    values_free(&walk->values);
    free(walk->waiting.items);
}

/* ---- Accesses ---- */

static void find_footprint(Walk *walk, const VfOp *op, Footprint *footprint) {
    const Crowd *active = &walk->active;
    uint16_t reg = (uint16_t)walk->program->register_count;
    values_compute(&walk->values, &(VfOp){VF_ADVANCE, op->type, .dst = reg, .a = op->a, .b = op->b},
                   active);
    const Piece *piece = values_pieces(&walk->values, reg);
    footprint->count = 0;
    for (WarpSet left = active->warps; left;) {
        int warp = __builtin_ctzll(left), first = warp * WARP_THREADS, count = 0;
        if (piece) {
            piece = piece_of(piece, first);
            if (footprint_takes_stride(piece->line.step))
                count =
                    (int)aiv_min(warp_run(active->whole, warp), piece->end / WARP_THREADS - warp);
        }
        if (count > 0)
            footprint_add_even(footprint, warp, count, piece_at(piece, first), piece->line.step);
        else
            footprint_add_warp(footprint, warp, crowd_word(active, warp),
                               values_lanes(&walk->values, reg, first, first + WARP_THREADS) +
                                   first);
        left &= ~warp_range(warp, (int)aiv_max(count, 1));
    }
}

/* True if threads of the warp skip the operation, other than by having left a loop. */
static bool is_skipped(const Walk *walk, const VfOp *op, int warp) {
    const VfOp *ops = walk->program->ops.items;
    for (op = &ops[op->next_label]; op->code == VF_LABEL; op = &ops[op->next_label])
        if (!op->ends_loop && walk->waiting.items[op->target].warps >> warp & 1)
            return true;
    return false;
}

static bool may_be_masked_store(const Walk *walk, const Exec *exec, const VfOp *op,
                                const Footprint *footprint) {
    if (op->code != VF_STORE || walk->active.warps == walk->active.whole)
        return false;
    for (const Stretch *at = footprint->stretches; at < footprint->stretches + footprint->count;
         at++)
        if (at->first % UB_BLOCK_BYTES && aiv_flat_in_ub(at->first) &&
            is_skipped(walk, op, at->warp))
            return exec->launch->masked_simt_stores || !exec_has_note(exec, MASKED_STORE_TOPIC);
    return false;
}

/* ---- Control ---- */

static void steer(Walk *walk, const VfOp *op) {
    const VfOp *ops = walk->program->ops.items;
    Crowd *active = &walk->active, *waiting = walk->waiting.items, moving;
    WarpSet whole = active->whole, warps = active->warps;
    switch ((VfCode)op->code) {
    case VF_BRANCH:
        values_test(&walk->values, op->a, !op->when, active, &moving);
        crowd_move(active, &moving, &waiting[ops[op->target].target]);
        break;
    case VF_JUMP: crowd_add(&waiting[ops[op->target].target], active); /* fall through */
    case VF_RETURN: crowd_clear(active); break;
    case VF_LABEL:
        crowd_add(active, &waiting[op->target]);
        crowd_clear(&waiting[op->target]);
        break;
    case VF_BARRIER: walk->at_barrier = true; return;
    default: walk->done = true; return;
    }
    if (!active->warps)
        walk->next = op->next_label;
    else if (warps != whole || active->warps != warps || active->whole != whole)
        crowd_measure(active);
}

static uint64_t hash_register(void *context, int reg, uint64_t hash) {
    return values_hash(&((Walk *)context)->values, reg, hash);
}

static bool may_spin(Walk *walk, const Exec *exec, const SimtCost *cost, const VfOp *loop) {
    if (walk->executed * cost->warp_count > exec->max_instructions)
        return true;
    return spin_is_looking(&walk->watch, walk->executed) &&
           spin_compare(&walk->watch, walk->program, loop, walk->active.warps, hash_register, walk);
}

/* Takes the lane-wise operations that come next, and the one after them, which it returns undone.
 */
static const VfOp *run_arithmetic(Walk *walk, SimtCost *cost) {
    int index = walk->next;
    const VfOp *op = &walk->program->ops.items[index];
    for (; vf_is_lanewise(op->code); op++, index++) {
        simt_cost_issue(cost, op, index);
        if (op->steers)
            values_compute(&walk->values, op, &walk->active);
    }
    walk->executed += index + 1 - walk->next;
    walk->next = index + 1;
    return op;
}

static void select_active(const Walk *walk, SimtCost *cost) {
    simt_cost_select(cost, walk->active.warps);
    if (cost->profile)
        cost->profile->threads = crowd_size(&walk->active);
}

void walk_run(Walk *walk, Exec *exec, SimtCost *cost, Screen *screen, int64_t until_executed) {
    const VfOp *ops = walk->program->ops.items;
    const Crowd *active = &walk->active;
    Footprint footprint;
    walk->at_barrier = false;
    simt_cost_begin_turn(cost, 1);
    select_active(walk, cost);
    while (!walk->at_barrier && !walk->done) {
        const VfOp *op = run_arithmetic(walk, cost);
        int index = (int)(op - ops);
        simt_cost_issue(cost, op, index);
        if (vf_reaches_device(op)) {
            find_footprint(walk, op, &footprint);
            simt_cost_access(cost, exec, op, &footprint);
            if (screen) {
                screen_access(screen, op, index, &footprint);
                screen->suspects |= may_be_masked_store(walk, exec, op, &footprint);
            }
        } else if (op->code == VF_LOOP) {
            walk->next = op->target;
            if (screen)
                screen->suspects |= may_spin(walk, exec, cost, op);
            if (simt_cost_end_pass(cost, true) || walk->executed >= until_executed)
                return;
        } else if (vf_is_control(op->code)) {
            steer(walk, op);
            select_active(walk, cost);
        }
    }
    if (screen && walk->at_barrier)
        screen->suspects |= !crowd_is_all(active, walk->values.threads);
}
