/* Pipes act in the order of their times, across the whole chip. Even work on UB alone waits its
 * turn, as it can halt the run, or meet a limit that another core's call has set. */
#include "sim/core/prefetch.h"

static inline Event next_event_of(const Core *core) {
    uint64_t first = NO_EVENT;
    for (unsigned left = core->scheduled; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        Event event = event_of(aiv_min(core->pipes[index].now, LAST_CYCLE), core->index, index);
        first = event < first ? event : first;
    }
    return first;
}

void events_wake(Pipe *pipe) {
    Core *core = pipe->exec.core;
    core->scheduled |= 1U << pipe->exec.pipe;
    engine_put(&core->machine->engine, core->index, next_event_of(core));
}

/* The scalar pipe goes last, so that it finds as much room in the queues as there will be. */
static void advance(Core *core, const Pipe *upcoming) {
    while ((core->awake &= ~core->scheduled & ((1U << PIPE_COUNT) - 1)) &&
           core->phase != CORE_STOPPED) {
        int index = 31 - __builtin_clz(core->awake);
        core->awake &= ~(1U << index);
        if (index == AIV_S)
            scalar_pipe_run(core);
        else
            queued_pipe_run(&core->pipes[index]);
        if (upcoming)
            prefetch_slots(upcoming);
        upcoming = NULL;
        if (core->pipes[index].exec.stopped || core->machine->attempt.ending != ENDING_NONE)
            core_stop(core);
    }
}

static void run_event(Core *core, Event event, const Pipe *upcoming) {
    Machine *machine = core->machine;
    if (event_cycle(event) == LAST_CYCLE) {
        aiv_refuse(machine->attempt.error, "the run passes %lld cycles, which is the limit",
                   (long long)LAST_CYCLE);
        attempt_end(&machine->attempt, ENDING_FAILED);
    }
    machine->attempt.progress->beats++;
    machine->attempt.progress->cycle = machine->now = event_cycle(event);
    machine->running = &core->pipes[event_pipe(event)];
    core->awake = 1U << event_pipe(event);
    core->scheduled &= ~core->awake;
    advance(core, upcoming);
}

void events_run(Machine *machine) {
    bool prefetches = machine->core_count > CORES_IN_HOST_CACHE;
    for (Event event; machine->attempt.ending == ENDING_NONE &&
                      (event = engine_first(&machine->engine)) != NO_EVENT;) {
        Core *core = &machine->cores[event_core(event)];
        const Pipe *upcoming = NULL;
        if (prefetches) {
            prefetch_own(&core->pipes[event_pipe(event)]);
            upcoming = prefetch_upcoming(machine, engine_rival(&machine->engine, core->index));
        }
        run_event(core, event, upcoming);
        engine_put(&machine->engine, core->index, next_event_of(core));
    }
}
