/* Starts a SIMT call, chooses what times it, and advances it a quantum at a time. */
#include "sim/vf/simt.h"

#include <inttypes.h>

/* For a call of no more warps than this, the threads themselves are about as quick as a walk. */
enum { FEW_WARPS = 2 };

enum { QUANTUM_OPS = 4096 };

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

static void note_spills(Exec *exec, const VfProgram *program) {
    int allowed = vf_thread_registers(program->launch_bound);
    if (program->thread_words > allowed)
        exec_note(exec, "registers a thread",
                  "%s is estimated to need %d registers a thread, and its launch bound of %d "
                  "allows %d, so its time includes spills. Hold fewer values at once, or halve "
                  "the bound for twice the registers. On a device, --cce-res-usage has the count",
                  program->signature.name, program->thread_words, program->launch_bound, allowed);
}

/* False if the call is over already. */
static bool start_call(SimtCall *call, Exec *exec) {
    if (!admit_threads(exec, call->program, call->operands->threads))
        return false;
    if (call->program->polls)
        exec_note(exec, "waits in a loop",
                  "%s waits in a loop for memory to change, so it was not checked for races",
                  call->program->signature.name);
    note_spills(exec, call->program);
    call->start_cycle = exec->now;
    call->warp_count = (int)aiv_ceil_div(call->operands->threads, WARP_THREADS);
    call->walks = call->warp_count > FEW_WARPS && walk_can_follow(call->program);
    call->screens = call->walks && !exec->values && !exec->launch->every_warp;
    if (!simt_cost_start(&call->cost, exec) || (call->walks && !walk_start(&call->walk, exec)) ||
        !(call->screens ? screen_start(&call->screen, call->program) : team_start(call)))
        exec_out_of_memory(exec);
    else if (call->screens)
        exec_sampled(exec);
    else if (!exec->values && steers_by_unknown_values(call))
        exec_need_values(exec);
    return !exec->stopped;
}

/* Keeps the threads about level with the walk, so that data moves when its time is counted. */
static void catch_up(SimtCall *call) {
    int64_t target = call->walk.done ? INT64_MAX : call->walk.executed;
    while (!call->team.done && !call->exec->stopped && team_most_executed(&call->team) < target)
        team_run_round(call, target);
}

/* Ends the quantum, and returns the cycle at which it is over. */
static int64_t settle(SimtCall *call, WarpSet running, bool at_barrier, bool finished) {
    SimtCost *cost = &call->cost;
    Exec *exec = call->exec;
    if (!cost->profile)
        return simt_cost_settle(cost, exec, running, at_barrier, finished);
    profile_end_quantum(cost->profile, cost);
    int64_t until = simt_cost_settle(cost, exec, running, at_barrier, finished);
    profile_share(cost->profile, cost, until - exec->now, !call->resumed, at_barrier);
    profile_send(exec, &cost->profile->tally.lines, call->resumed, until);
    return until;
}

static bool step_walk(SimtCall *call, Exec *exec, int64_t *until) {
    Walk *walk = &call->walk;
    walk_run(walk, exec, &call->cost, call->screens ? &call->screen : NULL,
             walk->executed + QUANTUM_OPS);
    if (call->screens) {
        screen_settle(&call->screen, exec, &call->culprit);
        call->screens = !call->screen.suspects;
        if (call->screen.suspects && !team_start(call))
            exec_out_of_memory(exec);
    }
    if (!call->screens)
        catch_up(call);
    /* A listing that mixes up its types can send the walk round a loop that the threads left. */
    walk->done |= !call->screens && call->team.done &&
                  walk->executed * call->warp_count > exec->max_instructions;
    if (!exec->stopped)
        *until = settle(call, walk->active.warps, walk->at_barrier, walk->done);
    return walk->done;
}

static bool step_team(SimtCall *call, Exec *exec, int64_t *until) {
    const Team *team = &call->team;
    bool passed_barrier = team_run_round(call, team_most_executed(team) + QUANTUM_OPS);
    if (!exec->stopped)
        *until = settle(call, team_running_warps(team), passed_barrier, team->done);
    return team->done;
}

bool simt_step(SimtCall *call, DataCache *cache, Exec *exec, bool resume, int64_t *until) {
    call->exec = exec;
    call->operands = &exec->instruction->call;
    call->program = call->operands->program;
    call->cost.cache = cache;
    call->cost.profile = profile_is_wanted(exec) ? &call->profile : NULL;
    call->resumed = resume;
    if (call->cost.profile && !profile_begin_quantum(&call->profile, call->program))
        exec_out_of_memory(exec);
    if (exec->stopped || (!resume && !start_call(call, exec)))
        return true;

    culprit_attach(&call->culprit, exec);
    exec->self_ordered = call->program->polls;
    bool done = call->walks ? step_walk(call, exec, until) : step_team(call, exec, until);
    exec->self_ordered = false;
    culprit_release(exec);
    return done;
}

void simt_free(SimtCall *call) {
    team_free(&call->team);
    walk_free(&call->walk);
    screen_free(&call->screen);
    thread_races_forget(&call->races);
    simt_cost_free(&call->cost);
    profile_free(&call->profile);
}
