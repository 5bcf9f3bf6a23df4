/* Starts a SIMT call, and takes its threads through the program. */
#include "sim/vf/simt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/vf/operations.h"

/* The first and the last warp bound what a plain loop does; conditions call for more between. */
enum { PLAIN_SAMPLE_WARPS = 2, BRANCHING_SAMPLE_WARPS = 5 };

enum { QUANTUM_OPS = 4096 };

/* ---- Starting ---- */

static bool admit_threads(Exec *exec, const VfProgram *program, int64_t threads) {
    if (threads < 1 || threads > MAX_THREADS) {
        exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR},
                   "the SIMT function %s is called with %" PRId64 " threads\n"
                   "a call has from 1 to %d\nhelp: use fewer threads, and let each take several "
                   "elements in a loop; skip the call if there is no work",
                   program->signature.name, threads, MAX_THREADS);
        return false;
    }
    if (threads > program->launch_bound)
        exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_WARNING},
                   "the SIMT function %s is called with %" PRId64 " threads\n"
                   "its launch bound is %d\nhelp: raise the bound, or use fewer threads\n"
                   "note: what a device does is not documented; here every thread runs",
                   program->signature.name, threads, program->launch_bound);
    return !exec->stopped;
}

static bool start_group(SimtCall *call, Group *group) {
    const VfProgram *program = call->program;
    int64_t threads = call->operands->threads;
    int last = group->warp_count - 1;
    int lanes = last * WARP_THREADS +
                (int)aiv_min(WARP_THREADS, threads - group->warps[last].number * WARP_THREADS);
    if (!registers_start(&group->registers, call->operands, lanes, threads) ||
        !ARRAY_RESERVE(&group->waiting, (size_t)program->label_count + 1))
        return false;
    memset(group->waiting.items, 0, (size_t)program->label_count * sizeof(Mask));
    uint64_t *tid = registers_write(&group->registers, &(VfOp){.dst = program->tid_register});
    for (int w = 0; w <= last; w++)
        for (int i = 0; i < WARP_THREADS; i++)
            *tid++ = (uint64_t)group->warps[w].number * WARP_THREADS + (uint64_t)i;
    group->active = group->registers.all;
    group->state = GROUP_RUNNING;
    group->next = 0;
    group->executed = 0;
    return true;
}

/* Takes `count` evenly spaced warps, from the first to the last. Each stands for those nearest. */
static bool start_team(SimtCall *call, Team *team, int count) {
    int total = call->warp_count, first = 0;
    team->group_count = (int)aiv_ceil_div(count, GROUP_WARPS);
    team->partial = count < total;
    team->done = false;
    for (int i = 0; i < count; i++) {
        int number = count > 1 ? i * (total - 1) / (count - 1) : 0;
        int past = i + 1 < count ? (number + (i + 1) * (total - 1) / (count - 1) + 1) / 2 : total;
        Group *group = &team->groups[i / GROUP_WARPS];
        group->warps[i % GROUP_WARPS] = (Warp){number, first, past - first};
        group->warp_count = i % GROUP_WARPS + 1;
        group->first_index = i - i % GROUP_WARPS;
        first = past;
    }
    for (int i = 0; i < team->group_count; i++)
        if (!start_group(call, &team->groups[i]))
            return false;
    return true;
}

static bool steers_by_unknown_values(const SimtCall *call) {
    for (RootSet roots = call->program->steering_roots; roots; roots &= roots - 1) {
        int root = __builtin_ctz(roots);
        if (!vf_root_in_gm(call->program, root) ||
            !gm_is_read_only(call->exec, call->operands->arguments[root].region) ||
            call->contested_roots >> root & 1)
            return true;
    }
    return false;
}

/* False if the call is over already. */
static bool start_call(SimtCall *call, Exec *exec) {
    const VfProgram *program = call->program;
    if (!admit_threads(exec, program, call->operands->threads))
        return false;
    call->warp_count = (int)aiv_ceil_div(call->operands->threads, WARP_THREADS);
    call->contested_roots = vf_contested_roots(call->operands);
    bool sampled = !steers_by_unknown_values(call);
    if (!sampled && !exec->values) {
        exec_need_values(exec);
        return false;
    }
    int wanted = program->has_conditions ? BRANCHING_SAMPLE_WARPS : PLAIN_SAMPLE_WARPS;
    /* Where data gives the addresses, one warp says nothing of the lines that another brings in. */
    int timed_warps = program->steering_roots || exec->launch->every_warp
                          ? call->warp_count
                          : (int)aiv_min(wanted, call->warp_count);
    call->sample.dry = call->sample.timed = call->whole.checked = true;
    call->sample.checked = !exec->values;
    call->whole.timed = !sampled;
    call->sample.done = call->whole.done = true;
    thread_races_forget(&call->races);
    call->races.sees_reads = program->loaded_roots & call->contested_roots;
    if ((sampled && !start_team(call, &call->sample, timed_warps)) ||
        (exec->values && !start_team(call, &call->whole, call->warp_count)) ||
        !ARRAY_RESERVE(&call->recorded, program->ops.count) ||
        !simt_cost_start(&call->cost, exec, timed_warps)) {
        exec_out_of_memory(exec);
        return false;
    }
    memset(call->recorded.items, 0, program->ops.count * sizeof(bool));
    if (!exec->values && call->sample.partial)
        exec_sampled(exec);
    return true;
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

static void give_up(SimtCall *call, Team *team, const Group *group, const VfOp *loop,
                    bool endless) {
    team->done = true;
    if (!team->checked)
        return; /* the whole team will come to the same end, and report it */
    culprit_set(&call->culprit, call->exec, loop);
    call->culprit.lane = group_thread(group, mask_find(&group->active, 0, true));
    culprit_report_spin(&call->culprit, call->exec, endless);
}

/* Runs to a barrier, to the end, or to the end of a loop's pass once it has had its turn. */
static void run_group(SimtCall *call, Team *team, Group *group, int64_t until_executed) {
    const VfOp *ops = call->program->ops.items;
    SimtCost *cost = team->timed ? &call->cost : NULL;
    int64_t most_executed = call->exec->max_instructions / call->warp_count;
    if (cost)
        simt_cost_begin_turn(cost, team->group_count);
    while (group->state == GROUP_RUNNING) {
        const VfOp *op = &ops[group->next++];
        group->executed++;
        if (cost)
            simt_cost_issue(cost, group, op);
        if (vf_is_lanewise(op->code)) {
            if (op->steers || !team->dry)
                registers_compute(&group->registers, op, &group->active);
        } else if (vf_operation(op)->run) {
            if (op->steers || !team->dry)
                vf_operation(op)->run(&group->registers, op, &group->active);
        } else if (vf_is_access(op->code)) {
            simt_access(call, team, group, op);
            if (call->exec->stopped)
                return;
        } else {
            steer(group, ops, op);
            if (op->code != VF_LOOP)
                continue;
            bool endless = spin_found(&group->watch, call->program, op, &group->registers,
                                      &group->active, group->executed);
            if (endless || group->executed > most_executed)
                give_up(call, team, group, op, endless);
            if (team->done || group->executed >= until_executed ||
                (cost && simt_cost_turn_is_over(cost)))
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

/* Gives each group a turn. Returns true if they then passed a barrier. */
static bool run_round(SimtCall *call, Team *team, int64_t until_executed) {
    const Group *arrived = NULL;
    bool running = false;
    for (Group *group = team->groups; group < team->groups + team->group_count; group++) {
        run_group(call, team, group, until_executed);
        if (team->done || call->exec->stopped)
            return false;
        running |= group->state == GROUP_RUNNING;
        if (!arrived && group->state == GROUP_AT_BARRIER)
            arrived = group;
    }
    if (running)
        return false;
    int absentee = arrived ? find_absentee(team, arrived) : NO_LANE;
    if (absentee != NO_LANE && team->checked)
        report_deadlock(call, arrived, absentee);
    team->done = !arrived || absentee != NO_LANE;
    for (int i = 0; i < team->group_count; i++)
        team->groups[i].state = GROUP_RUNNING;
    if (team->checked && !team->done)
        thread_races_forget(&call->races);
    return !team->done;
}

static int64_t most_executed(const Team *team) {
    int64_t most = 0;
    for (int i = 0; i < team->group_count; i++)
        most = aiv_max(most, team->groups[i].executed);
    return most;
}

/* Keeps the real threads about level with the sample, so that data moves when its time is counted.
 */
static void catch_up(SimtCall *call) {
    int64_t target = call->sample.done ? INT64_MAX : most_executed(&call->sample);
    Team *whole = &call->whole;
    while (!whole->done && !call->exec->stopped && most_executed(whole) < target)
        run_round(call, whole, target);
}

bool simt_step(SimtCall *call, DataCache *cache, Exec *exec, bool resume, int64_t *until) {
    call->exec = exec;
    call->operands = &exec->instruction->call;
    call->program = call->operands->program;
    call->cost.cache = cache;
    if (!resume && !start_call(call, exec))
        return true;

    culprit_attach(&call->culprit, exec);
    Team *timed = call->whole.timed ? &call->whole : &call->sample;
    bool passed_barrier = run_round(call, timed, most_executed(timed) + QUANTUM_OPS);
    if (timed->dry)
        catch_up(call);
    culprit_release(exec);
    if (!exec->stopped)
        *until = simt_cost_settle(&call->cost, exec, passed_barrier, timed->done);
    return timed->done;
}

void simt_free(SimtCall *call) {
    Team *teams[] = {&call->sample, &call->whole};
    for (int t = 0; t < COUNT_OF(teams); t++)
        for (int i = 0; i < COUNT_OF(teams[t]->groups); i++) {
            registers_free(&teams[t]->groups[i].registers);
            free(teams[t]->groups[i].waiting.items);
        }
    free(call->recorded.items);
    thread_races_forget(&call->races);
    simt_cost_free(&call->cost);
}
