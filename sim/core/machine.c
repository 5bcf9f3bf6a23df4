/* Builds a machine for one launch, runs its events, and takes it down. */
#include "sim/core/machine.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/pages.h"
#include "sim/kernel/fetch.h"
#include "sim/vector/vector.h"
#include "sim/vf/vf.h"

static bool build_pipe(Core *core, AivPipe index) {
    const Machine *machine = core->machine;
    Pipe *pipe = &core->pipes[index];
    uint8_t *ub = machine->ub_memory;
    pipe->exec = (Exec){.launch = machine->launch,
                        .chip = machine->chip,
                        .max_instructions = machine->max_instructions / machine->core_count,
                        .values = machine->needs->values,
                        .ub = ub ? ub + core->index * machine->chip->ub_bytes : NULL,
                        .core = core,
                        .pipe = index};
    pipe->queue = calloc(index == AIV_S ? 1 : (size_t)machine->chip->queue_depth, sizeof(Slot));
    return pipe->queue != NULL;
}

static bool build_core(Machine *machine, int index) {
    const Chip *chip = machine->chip;
    Core *core = &machine->cores[index];
    core->machine = machine;
    core->index = index;
    core->read_link = bandwidth_of(chip->core_read_rate);
    core->write_link = bandwidth_of(chip->core_write_rate);
    for (AivPipe pipe = AIV_S; pipe < AIV_ALL; pipe++)
        if (!build_pipe(core, pipe))
            return false;
    core->kernel = kernel_new(core);
    core->arguments = malloc((size_t)chip->queue_depth * sizeof *core->arguments);
    return core->kernel && core->arguments && ub_init(&core->ub, chip) &&
           scalar_cache_init(&core->cache, chip) && account_init(&core->account, machine->sink);
}

static size_t ub_memory_bytes(const Machine *machine) {
    return (size_t)(machine->core_count * machine->chip->ub_bytes);
}

static void warm_l2(Machine *machine) {
    for (int i = 0; i < machine->gm->tensor_count; i++) {
        const GmTensor *tensor = &machine->gm->tensors[i];
        TensorRole role = machine->launch->tensors[i].role;
        /* As if it had just been read through, which leaves no more than its end. */
        int64_t bytes = aiv_min(tensor->bytes, machine->chip->l2_bytes);
        if (bytes > 0 && (role == TENSOR_INPUT || role == TENSOR_CONSTANT))
            l2_warm(&machine->l2, tensor->base_address + tensor->bytes - bytes, bytes);
    }
}

static bool build_memory(Machine *machine) {
    const Chip *chip = machine->chip;
    machine->l2_bandwidth = bandwidth_of(chip->l2_gbps * 1000 / (double)chip->clock_mhz);
    machine->hbm = hbm_of(chip);
    machine->gm = machine->outcome->gm =
        gm_new(machine->launch, machine->needs->written_tensors, machine->needs->values);
    if (!machine->gm || !l2_init(&machine->l2, chip))
        return false;
    if (machine->launch->warm_l2)
        warm_l2(machine);
    if (!machine->needs->values)
        return true;
    machine->scratch = malloc((size_t)chip->ub_bytes);
    machine->ub_memory = pages_new(ub_memory_bytes(machine), true);
    if (machine->ub_memory)
        memset(machine->ub_memory, POISON_BYTE, ub_memory_bytes(machine));
    return machine->scratch && machine->ub_memory;
}

bool machine_build(Machine *machine) {
    const Chip *chip = machine->chip;
    int count = (int)aiv_min(chip->cores, machine->launch->blocks);
    machine->outcome->totals.timeline.slot_cycles = 1;
    machine->outcome->totals.has_values = machine->needs->values;
    machine->next_dispatch = chip_cycles(chip, chip->launch_ns) * TICKS_A_CYCLE;
    machine->vf_shared = vf_shared_new();
    machine->vector_shared = vector_shared_new(chip);
    if (!(machine->cores = calloc((size_t)count + 1, sizeof *machine->cores)))
        return false;
    machine->core_count = count;
    if (!machine->vf_shared || !machine->vector_shared || !build_memory(machine) ||
        !statics_init(&machine->statics, machine->launch->statics, count))
        return false;
    for (int i = 0; i < count; i++)
        if (!build_core(machine, i))
            return false;
    return true;
}

/* The scalar pipe goes last, so that it finds as much room in the queues as there will be. */
static void advance(Core *core) {
    while ((core->awake &= (1U << PIPE_COUNT) - 1) && core->phase != CORE_STOPPED) {
        int index = 31 - __builtin_clz(core->awake);
        core->awake &= ~(1U << index);
        if (core->pipes[index].scheduled)
            continue;
        if (index == AIV_S)
            scalar_pipe_run(core);
        else
            queued_pipe_run(&core->pipes[index]);
    }
}

void machine_run(Machine *machine) {
    if (machine->core_count == 0 || !ub_partition_init(&machine->cores[0].pipes[AIV_S].exec))
        return;
    for (int i = 0; i < machine->core_count; i++)
        dispatch_block(&machine->cores[i], 0);

    while (machine->engine.count > 0 && machine->ending == ENDING_NONE) {
        Event event = engine_next(&machine->engine);
        Core *core = &machine->cores[event.source / PIPE_COUNT];
        Pipe *pipe = &core->pipes[event.source % PIPE_COUNT];
        if (event.cycle == LAST_CYCLE) {
            aiv_refuse(machine->error, "the run passes %lld cycles, which is the limit",
                       (long long)LAST_CYCLE);
            machine_end(machine, ENDING_FAILED);
        }
        machine->progress->beats++;
        machine->progress->cycle = machine->now = event.cycle;
        machine->running = pipe;
        pipe->scheduled = false;
        core->awake = 1U << pipe->exec.pipe;
        advance(core);
    }
    if (machine->ending == ENDING_NONE)
        deadlock_report(machine);
}

static void free_core(Core *core) {
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        free(core->pipes[pipe].queue);
    kernel_free(core->kernel);
    free(core->arguments);
    free(core->faults.items);
    if (core->vf)
        vf_unit_free(core->vf);
    ub_free(&core->ub);
    scalar_cache_free(&core->cache);
    account_free(&core->account);
}

void machine_free(Machine *machine) {
    for (int i = 0; i < machine->core_count; i++)
        free_core(&machine->cores[i]);
    free(machine->cores);
    if (machine->vf_shared)
        vf_shared_free(machine->vf_shared);
    if (machine->vector_shared)
        vector_shared_free(machine->vector_shared);
    statics_free(&machine->statics);
    signal_pool_free(&machine->signals);
    pages_free(machine->ub_memory, ub_memory_bytes(machine));
    free(machine->scratch);
    ledger_clear(&machine->gm_ledger);
    l2_free(&machine->l2);
    free(machine->log.note_topics.items);
}
