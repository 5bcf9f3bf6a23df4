#include "sim/memory/memory.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/pages.h"

static void warm_l2(Memory *memory, const Launch *launch) {
    for (int i = 0; i < launch->tensor_count; i++) {
        const GmTensor *tensor = &memory->gm->tensors[i];
        TensorRole role = launch->tensors[i].role;
        /* As if it had just been read through, which leaves no more than its end. */
        int64_t bytes = aiv_min(tensor->bytes, launch->chip->l2_bytes);
        if (bytes > 0 && (role == TENSOR_INPUT || role == TENSOR_CONSTANT))
            l2_warm(&memory->l2, tensor->base_address + tensor->bytes - bytes, bytes);
    }
}

static bool init_cores(Memory *memory, const Chip *chip, int count, Arena *arena) {
    size_t blocks = shadow_block_count(chip->ub_bytes), room = blocks * UB_BLOCK_BYTES;
    memory->ub_marks_bytes = (size_t)count * room * sizeof(Garbage);
    memory->ub_marks = pages_new(memory->ub_marks_bytes, false);
    memory->cores = ARENA_NEW(arena, CoreMemory, count);
    if (!memory->ub_marks || !memory->cores)
        return false;
    memory->core_count = count;
    for (CoreMemory *core = memory->cores; core < memory->cores + count; core++) {
        core->shared = memory;
        core->read_link = bandwidth_of(chip->core_read_rate);
        core->write_link = bandwidth_of(chip->core_write_rate);
        core->ub.shadow = (Shadow){ARENA_NEW(arena, Garbage, blocks),
                                   memory->ub_marks + (size_t)(core - memory->cores) * room};
        if (!core->ub.shadow.blocks || !scalar_cache_init(&core->cache, chip, arena))
            return false;
    }
    return true;
}

static bool init_values(Memory *memory, const Chip *chip) {
    memory->scratch = malloc((size_t)chip->ub_bytes);
    memory->ub_values_bytes = (size_t)(memory->core_count * chip->ub_bytes);
    memory->ub_values = pages_new(memory->ub_values_bytes, true);
    if (memory->ub_values)
        memset(memory->ub_values, POISON_BYTE, memory->ub_values_bytes);
    return memory->scratch && memory->ub_values;
}

bool memory_init(Memory *memory, const Launch *launch, Attempt *attempt, int core_count) {
    const Chip *chip = launch->chip;
    const Needs *needs = attempt->needs;
    memory->l2_bandwidth = bandwidth_of(chip->l2_gbps * 1000 / (double)chip->clock_mhz);
    memory->hbm = hbm_of(chip);
    memory->gm = attempt->outcome->gm = gm_new(launch, needs->written_tensors, needs->values);
    memory->scratch_marks = malloc((size_t)chip->ub_bytes * sizeof *memory->scratch_marks);
    if (!memory->gm || !memory->scratch_marks || !l2_init(&memory->l2, launch, attempt->arena) ||
        !init_cores(memory, chip, core_count, attempt->arena))
        return false;
    if (launch->warm_l2)
        warm_l2(memory, launch);
    return !needs->values || init_values(memory, chip);
}

void memory_free(Memory *memory) {
    for (int i = 0; i < memory->core_count; i++)
        ub_free(&memory->cores[i].ub);
    pages_free(memory->ub_values, memory->ub_values_bytes);
    pages_free(memory->ub_marks, memory->ub_marks_bytes);
    free(memory->scratch);
    free(memory->scratch_marks);
    gm_garbage_free(&memory->gm_garbage);
}

void memory_attach(Memory *memory, Exec *exec) {
    exec->memory = &memory->cores[exec->core_index];
    exec->values = memory->ub_values != NULL;
    exec->ub = exec->values ? memory->ub_values + exec->core_index * exec->chip->ub_bytes : NULL;
    exec->scratch = memory->scratch;
    exec->scratch_marks = memory->scratch_marks;
}

void memory_count(const Memory *memory, Totals *totals) {
    totals->ub_available_bytes = memory->partition.local_bytes;
    totals->memory.l2_busy_cycles = memory->l2_bandwidth.busy_ticks / TICKS_A_CYCLE;
    totals->memory.hbm_busy_cycles = memory->hbm.bandwidth.busy_ticks / TICKS_A_CYCLE;
    totals->memory.atomic_busy_cycles = memory->atomics.most_busy_ticks / TICKS_A_CYCLE;
}
