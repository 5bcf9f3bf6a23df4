/* Takes the threads of a SIMT call through its program, a group at a time. */
#include <stdlib.h>
#include <string.h>

#include "sim/check/attempt.h"
#include "sim/vf/operations.h"
#include "sim/vf/simt.h"
#include "sim/vf/simt_functions.h"

static bool start_group(SimtCall *call, Group *group) {
    const VfProgram *program = call->program;
    int64_t threads = call->operands->threads;
    int lanes = (int)aiv_min(group->warp_count * WARP_THREADS, threads - group_thread(group, 0));
    if (!registers_start(&group->registers, call->operands, lanes, threads) ||
        !ARRAY_RESERVE(&group->waiting, (size_t)program->label_count + 1))
        return false;
    memset(group->waiting.items, 0, (size_t)program->label_count * sizeof(Mask));
    Register *tid = &group->registers.items[program->tid_register];
    register_set_line(tid, (Line){group_thread(group, 0), 1}, group->registers.lanes);
    if (call->exec->launch->every_warp) /* as lanes, so that no line comes of it */
        registers_write(&group->registers, &(VfOp){.dst = program->tid_register, .merges = true});
    stains_clear(&group->stains);
    group->active = group->registers.all;
    group->state = GROUP_RUNNING;
    group->next = 0;
    group->executed = 0;
    return true;
}

bool team_start(SimtCall *call) {
    Team *team = &call->team;
    int group_warps = call->program->polls ? 1 : GROUP_WARPS;
    team->group_count = (int)aiv_ceil_div(call->warp_count, group_warps);
    team->done = false;
    call->contested_roots = vf_contested_roots(call->operands);
    thread_races_forget(&call->races);
    call->races.sees_reads = call->program->loaded_roots & call->contested_roots;
    for (int i = 0; i < team->group_count; i++) {
        Group *group = &team->groups[i];
        group->first_warp = i * group_warps;
        group->warp_count = (int)aiv_min(group_warps, call->warp_count - group->first_warp);
        if (!start_group(call, group))
            return false;
    }
    return true;
}

void team_free(Team *team) {
    for (int i = 0; i < COUNT_OF(team->groups); i++) {
        registers_free(&team->groups[i].registers);
        free(team->groups[i].stains.registers.items);
        free(team->groups[i].waiting.items);
    }
}

/* ---- Timing ---- */

static WarpSet active_warps(const Group *group) {
    WarpSet warps = 0;
    for (int w = 0; w < group->warp_count; w++)
        warps |= (WarpSet)(group->active.words[w] != 0) << w;
    return warps << group->first_warp;
}

WarpSet team_running_warps(const Team *team) {
    WarpSet warps = 0;
    for (int i = 0; i < team->group_count; i++)
        warps |= active_warps(&team->groups[i]);
    return warps;
}

static void select_active(const Group *group, SimtCost *cost) {
    simt_cost_select(cost, active_warps(group));
    if (!cost->profile)
        return;
    cost->profile->threads = 0;
    for (int w = 0; w < group->warp_count; w++)
        cost->profile->threads += __builtin_popcount(group->active.words[w]);
}

static void time_access(SimtCall *call, Group *group, const VfOp *op) {
    Register *registers = group->registers.items;
    Source index = register_source(&registers[op->b]);
    uint64_t addresses[MAX_LANES];
    lanes_compute(&(VfOp){VF_ADVANCE, op->type}, addresses,
                  (Source[]){register_source(&registers[op->a]), index, index},
                  group->registers.lanes);
    Footprint footprint;
    footprint.count = 0;
    for (int w = 0; w < group->warp_count; w++)
        if (group->active.words[w])
            footprint_add_warp(&footprint, group->first_warp + w, group->active.words[w],
                               addresses + w * WARP_THREADS);
    simt_cost_access(&call->cost, call->exec, op, &footprint);
}

/* ---- Running ---- */

static void send_to_label(Group *group, const VfOp *label, const Mask *threads) {
    mask_add(&group->waiting.items[label->target], threads);
    group->active = mask_without(group->active, threads);
}

static void steer(Group *group, const VfOp *ops, const VfOp *op) {
    Mask moving = group->active;
    switch ((VfCode)op->code) {
    case VF_BRANCH: {
        Mask staying = registers_test(&group->registers, op, &moving);
        moving = mask_without(moving, &staying);
        send_to_label(group, &ops[op->target], &moving);
        break;
    }
    case VF_JUMP: send_to_label(group, &ops[op->target], &moving); break;
    case VF_LOOP: group->next = op->target; break;
    case VF_RETURN: group->active = (Mask){0}; break;
    case VF_LABEL:
        mask_add(&group->active, &group->waiting.items[op->target]);
        group->waiting.items[op->target] = (Mask){0};
        break;
    case VF_BARRIER: group->state = GROUP_AT_BARRIER; break;
    default: group->state = GROUP_DONE;
    }
    if (!mask_any(&group->active))
        group->next = op->next_label;
}

static void give_up(SimtCall *call, const Group *group, const VfOp *loop, bool endless) {
    call->team.done = true;
    culprit_set(&call->culprit, call->exec, loop);
    call->culprit.lane = group_thread(group, mask_find(&group->active, 0, true));
    culprit_report_spin(&call->culprit, call->exec, endless);
}

static void report_garbage(SimtCall *call, const Group *group, const VfOp *op, int reg,
                           GarbageUse use) {
    int lane = stains_find(&group->stains, reg, &group->active);
    if (lane == MAX_LANES)
        return;
    culprit_set(&call->culprit, call->exec, op);
    call->culprit.lane = group_thread(group, lane);
    garbage_report(call->exec, stain_of(&group->stains, reg, lane).origin, use);
}

static void follow_garbage(SimtCall *call, Group *group, const VfOp *op) {
    if (op->code == VF_BRANCH)
        report_garbage(call, group, op, op->a, GARBAGE_AS_CONDITION);
    else if (vf_is_access(op->code))
        report_garbage(call, group, op,
                       stains_find(&group->stains, op->b, &group->active) < MAX_LANES ? op->b
                                                                                      : op->a,
                       GARBAGE_AS_ADDRESS);
    else if (op->dst != NO_REGISTER)
        stains_compute(&group->stains, call->exec, &group->registers, op, &group->active);
}

/* Runs to a barrier, to the end, or to the end of a loop's pass once it has had its turn. */
static void run_group(SimtCall *call, Group *group, int64_t until_executed) {
    const VfOp *ops = call->program->ops.items;
    SimtCost *cost = call->walks ? NULL : &call->cost;
    int64_t most_executed = call->exec->max_instructions / call->warp_count;
    bool values = call->exec->values;
    int64_t executed_before = group->executed;
    group->polled = NULL;
    if (cost) {
        simt_cost_begin_turn(cost, call->team.group_count);
        select_active(group, cost);
    }
    while (group->state == GROUP_RUNNING) {
        int index = group->next++;
        const VfOp *op = &ops[index];
        group->executed++;
        if (cost)
            simt_cost_issue(cost, op, index);
        if (group->stains.count > 0)
            follow_garbage(call, group, op);
        if (vf_is_lanewise(op->code)) {
            if (op->steers || values)
                registers_compute(&group->registers, op, &group->active);
        } else if (op->code == VF_PRINT) {
            simt_print(call, group, op);
            if (call->exec->stopped)
                return;
        } else if (op->code == VF_CLOCK) {
            simt_read_clock(call, group, op);
        } else if (op->code == VF_FENCE) {
            call->races.warps_meet |= op->variant == VF_FENCE_WARP;
        } else if (vf_operation(op)->run) {
            if (op->steers || values)
                vf_operation(op)->run(&group->registers, op, &group->active);
        } else if (vf_is_access(op->code)) {
            if (cost && vf_reaches_device(op))
                time_access(call, group, op);
            simt_access(call, group, op);
            if (call->exec->stopped)
                return;
        } else {
            steer(group, ops, op);
            if (cost)
                select_active(group, cost);
            if (op->code != VF_LOOP)
                continue;
            if (op->polls && group->executed - executed_before <= index - op->target + 1)
                group->polled = op;
            bool endless = spin_found(&group->watch, call->program, op, &group->registers,
                                      &group->active, group->executed);
            if (endless || group->executed > most_executed)
                give_up(call, group, op, endless);
            if ((cost && simt_cost_end_pass(cost, group->first_warp == 0)) || call->team.done ||
                group->executed >= until_executed || op->polls)
                return;
        }
    }
}

/* The first thread that is not at the barrier where `arrived` stands; or NO_LANE. */
static int find_absentee(const Team *team, const Group *arrived) {
    for (const Group *group = team->groups; group < team->groups + team->group_count; group++) {
        Mask absent = group->registers.all;
        if (group->state == GROUP_AT_BARRIER && group->next == arrived->next)
            absent = mask_without(absent, &group->active);
        if (mask_any(&absent))
            return group_thread(group, mask_find(&absent, 0, true));
    }
    return NO_LANE;
}

static void report_deadlock(SimtCall *call, const Group *arrived, int absentee) {
    culprit_set(&call->culprit, call->exec, &call->program->ops.items[arrived->next - 1]);
    call->culprit.lane = group_thread(arrived, mask_find(&arrived->active, 0, true));
    exec_fault(call->exec, (FaultSpec){FAULT_DEADLOCK},
               "%s waits for thread %d, which never arrives\n"
               "help: every thread must reach the same barrier; move it out of any condition or "
               "loop that differs between threads, and return only after it",
               culprit_phrase(&call->culprit).text, absentee);
    exec_halt(call->exec);
}

/* The scalar pipe may end the wait too, once a copy that it waits for is done. */
static void watch_polling(SimtCall *call, bool moved, const Group *waiting) {
    enum { PATIENCE_CYCLES = 50000 };
    Exec *exec = call->exec;
    Team *team = &call->team;
    int64_t look = exec->attempt->cores[exec->core_index].poll_watch.latest_look;
    moved |= !call->resumed || look != team->scalar_look;
    team->scalar_look = look;
    if (moved)
        polling_note_progress(exec);
    if (moved || !waiting || !polling_is_hopeless(exec, exec->attempt->polling.writes))
        team->hopeful_cycle = exec->now;
    if (exec->now - team->hopeful_cycle < PATIENCE_CYCLES)
        return;
    culprit_set(&call->culprit, exec, waiting->polled);
    call->culprit.lane = group_thread(waiting, mask_find(&waiting->active, 0, true));
    exec_fault(exec, (FaultSpec){FAULT_KERNEL_CRASHED, SEVERITY_ERROR, DEVICE_VEC_TIMEOUT},
               "%s waits for memory to change, and no running thread will change it\n"
               "help: give the flag its first value before the launch, and wait for no thread of "
               "the same warp or of a block that has no core yet",
               culprit_phrase(&call->culprit).text);
    exec_halt(exec);
}

bool team_run_round(SimtCall *call, int64_t until_executed) {
    Team *team = &call->team;
    const Group *arrived = NULL, *waiting = NULL;
    bool running = false, moved = false;
    for (Group *group = team->groups; group < team->groups + team->group_count; group++) {
        bool runs = group->state == GROUP_RUNNING;
        run_group(call, group, until_executed);
        moved |= runs && !group->polled;
        waiting = !waiting && group->polled ? group : waiting;
        if (team->done || call->exec->stopped)
            return false;
        running |= group->state == GROUP_RUNNING;
        if (!arrived && group->state == GROUP_AT_BARRIER)
            arrived = group;
    }
    if (call->program->polls)
        watch_polling(call, moved, waiting);
    if (running)
        return false;
    int absentee = arrived ? find_absentee(team, arrived) : NO_LANE;
    if (absentee != NO_LANE)
        report_deadlock(call, arrived, absentee);
    team->done = !arrived || absentee != NO_LANE;
    for (int i = 0; i < team->group_count; i++)
        team->groups[i].state = GROUP_RUNNING;
    if (!team->done)
        thread_races_forget(&call->races);
    return !team->done;
}

int64_t team_most_executed(const Team *team) {
    int64_t most = 0;
    for (int i = 0; i < team->group_count; i++)
        most = aiv_max(most, team->groups[i].executed);
    return most;
}
