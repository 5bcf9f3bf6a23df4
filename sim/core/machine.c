/* Builds a machine for one launch, runs its events, and takes it down. */
#include "sim/core/machine.h"

#include <inttypes.h>

#include "sim/kernel/simd_calls.h"
#include "sim/vector/vector.h"
#include "sim/vf/vf.h"

enum { MOST_LAUNCHED_BLOCKS = UINT16_MAX };

static bool build_pipe(Core *core, AivPipe index) {
    Machine *machine = core->machine;
    Pipe *pipe = &core->pipes[index];
    pipe->exec = (Exec){.launch = machine->launch,
                        .chip = machine->chip,
                        .max_instructions = machine->max_instructions / machine->core_count,
                        .core_index = core->index,
                        .pipe = index,
                        .in_order = index == AIV_S ||
                                    (index == AIV_V && machine->chip->arch == AIV_ARCH_950),
                        .clock = &pipe->clock,
                        .attempt = &machine->attempt,
                        .core = core};
    memory_attach(&machine->memory, &pipe->exec);
    bool explains = machine->sink->instruction || machine->sink->wait;
    pipe->depth = index == AIV_S ? 1 : (int)machine->chip->queue_depth;
    pipe->queue = ARENA_NEW(machine->attempt.arena, Seat, pipe->depth);
    pipe->reasons = explains ? ARENA_NEW(machine->attempt.arena, Release, pipe->depth) : NULL;
    return pipe->queue && (pipe->reasons || !explains);
}

static bool build_core(Machine *machine, int index) {
    Core *core = &machine->cores[index];
    core->machine = machine;
    core->index = index;
    for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++)
        if (!build_pipe(core, pipe))
            return false;
    core->kernel = kernel_new(&core->pipes[AIV_S].exec, &machine->statics, machine->vector_shared);
    return core->kernel && account_init(&core->account, machine->sink);
}

bool machine_build(Machine *machine) {
    const Chip *chip = machine->chip;
    Arena *arena = machine->attempt.arena;
    int count = (int)aiv_min(chip->cores, machine->launch->blocks);
    machine->outcome->totals.timeline.slot_cycles = 1;
    machine->outcome->totals.has_values = machine->attempt.needs->values;
    machine->next_dispatch = chip_cycles(chip, chip->launch_ns) * TICKS_A_CYCLE;
    machine->slots.arena = machine->signals.arena = arena;
    machine->vf_shared = vf_shared_new(arena);
    machine->vector_shared = vector_shared_new(chip);
    if (!(machine->cores = ARENA_NEW(arena, Core, count)))
        return false;
    machine->core_count = count;
    engine_init(&machine->engine, count);
    if (!machine->vf_shared || !machine->vector_shared || !attempt_init(&machine->attempt, count) ||
        !memory_init(&machine->memory, machine->launch, &machine->attempt, count) ||
        !statics_init(&machine->statics, machine->launch->statics, count))
        return false;
    for (int i = 0; i < count; i++)
        if (!build_core(machine, i))
            return false;
    return true;
}

/* False, having reported it, if the runtime would refuse the launch. */
static bool admit_launch(Exec *exec) {
    if (exec->launch->blocks <= MOST_LAUNCHED_BLOCKS)
        return ub_partition_init(exec);
    exec_fault(exec, (FaultSpec){FAULT_LAUNCH_REFUSED, SEVERITY_ERROR, DEVICE_LAUNCH_REFUSED},
               "the launch has %" PRId64 " blocks, and the runtime takes at most %d\n"
               "help: launch a block for each core, and let each loop over its share",
               exec->launch->blocks, MOST_LAUNCHED_BLOCKS);
    exec_halt(exec);
    return false;
}

void machine_run(Machine *machine) {
    if (machine->core_count == 0 || !admit_launch(&machine->cores[0].pipes[AIV_S].exec))
        return;
    for (int i = 0; i < machine->core_count; i++)
        dispatch_block(&machine->cores[i], 0);
    events_run(machine);
    if (machine->attempt.polling.found_more)
        attempt_end(&machine->attempt, ENDING_RESTART);
    if (machine->attempt.ending == ENDING_NONE)
        deadlock_report(machine);
    else
        for (int i = 0; i < machine->core_count; i++)
            core_stop(&machine->cores[i]);
}

static void free_core(Core *core) {
    kernel_free(core->kernel);
    if (core->vf)
        vf_unit_free(core->vf);
    account_free(&core->account);
}

void machine_free(Machine *machine) {
    for (int i = 0; i < machine->core_count; i++)
        free_core(&machine->cores[i]);
    if (machine->vf_shared)
        vf_shared_free(machine->vf_shared);
    if (machine->vector_shared)
        vector_shared_free(machine->vector_shared);
    simd_recording_free(machine->attempt.recording);
    statics_free(&machine->statics);
    cross_flags_free(&machine->cross_flags);
    memory_free(&machine->memory);
    attempt_free(&machine->attempt);
}
