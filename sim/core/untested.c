#include "sim/core/machine.h"

#include <string.h>

enum { WRITES_A_READ = 8 };

/* The parts that can hide a subject's time by being busier. A DMA pipe is not among them, as it is
 * also busy while it waits for memory. */
enum { BY_SCALAR = 1, BY_VECTOR = 2, BY_L2 = 4, BY_HBM = 8 };

static const struct {
    const char *text;
    unsigned hidden_by;
} subjects[UNTESTED_COUNT] = {
    [UNTESTED_SCALAR_WORK] = {"the kernel's own scalar arithmetic and accesses to GM",
                              BY_VECTOR | BY_L2 | BY_HBM},
    [UNTESTED_MASKED_CALLS] = {"the 950's tensor calls with a mask and strides",
                               BY_SCALAR | BY_L2 | BY_HBM},
    [UNTESTED_ROUTINES] = {"the steps that are assumed for high-level calls",
                           BY_SCALAR | BY_L2 | BY_HBM},
    [UNTESTED_SHORT_WRITES] = {"copies out in bursts of less than 128 bytes",
                               BY_SCALAR | BY_VECTOR},
    [UNTESTED_DMA_ATOMICS] = {"atomic copies out, timed as plain ones", BY_SCALAR | BY_VECTOR},
    [UNTESTED_VECTOR_CLASS] =
        {"gathers within UB, or 910B's reductions, casts, selects and divisions",
         BY_SCALAR | BY_L2 | BY_HBM},
    [UNTESTED_SYNC_ALL] = {"the latency of SyncAll"},
    [UNTESTED_SHORT_BLOCKS] = {"the launch of many short blocks on 910B"},
    [UNTESTED_ONLY_WRITING] = {"the full bandwidth of a kernel that only writes",
                               BY_SCALAR | BY_VECTOR},
    [UNTESTED_950DT] = {"the HBM bandwidth of a 950DT", BY_SCALAR | BY_VECTOR | BY_L2},
};

static Untested subject_of_vector(const Chip *chip, const Instruction *in) {
    const VectorRow *row = vector_row(in);
    if (row->cost == COST_GATHER)
        return UNTESTED_VECTOR_CLASS;
    if (chip->arch == AIV_ARCH_950)
        return in->vector.count == BY_REPEATS ? UNTESTED_MASKED_CALLS : UNTESTED_COUNT;
    return row->cost == COST_REDUCE || row->cost == COST_CAST || row->cost == COST_DIVIDE ||
                   row->rules & RULE_SCRATCH_ON_910B
               ? UNTESTED_VECTOR_CLASS
               : UNTESTED_COUNT;
}

Untested untested_subject(const Chip *chip, const Instruction *in) {
    switch (in->opcode) {
    case OP_SCALAR:
    case OP_SCALAR_UPDATE: return UNTESTED_SCALAR_WORK;
    case OP_SCALAR_STORE:
    case OP_SCALAR_LOAD:
        return in->access.in_gm && !in->access.tiling ? UNTESTED_SCALAR_WORK : UNTESTED_COUNT;
    case OP_ROUTINE: return UNTESTED_ROUTINES;
    case OP_COPY_OUT:
        return in->copy.atomic                    ? UNTESTED_DMA_ATOMICS
               : in->copy.bytes < L2_SECTOR_BYTES ? UNTESTED_SHORT_WRITES
                                                  : UNTESTED_COUNT;
    default: return instruction_is_vector(in) ? subject_of_vector(chip, in) : UNTESTED_COUNT;
    }
}

/* How long a subject keeps the busiest core, or the part that all cores share. */
static int64_t cycles_of(const Machine *machine, Untested subject) {
    const Chip *chip = machine->chip;
    const MemoryTotals *memory = &machine->outcome->totals.memory;
    int64_t blocks = machine->launch->blocks, cycles = 0;
    switch (subject) {
    case UNTESTED_SHORT_BLOCKS:
        if (chip->arch != AIV_ARCH_910B || blocks <= chip->cores)
            return 0;
        return aiv_max(blocks * chip_cycles(chip, chip->dispatch_ns),
                       blocks / chip->cores * chip_cycles(chip, chip->completion_ns));
    case UNTESTED_ONLY_WRITING:
        return memory->write_bytes > WRITES_A_READ * memory->read_bytes
                   ? aiv_max(memory->l2_busy_cycles, memory->hbm_busy_cycles)
                   : 0;
    case UNTESTED_950DT: return strstr(chip->name, "950DT") ? memory->hbm_busy_cycles : 0;
    default:
        for (int i = 0; i < machine->core_count; i++)
            cycles = aiv_max(cycles, machine->cores[i].untested_cycles[subject]);
        return cycles;
    }
}

static int64_t busiest_of(const Machine *machine, unsigned parts) {
    const MemoryTotals *memory = &machine->outcome->totals.memory;
    int64_t cycles = aiv_max(parts & BY_L2 ? memory->l2_busy_cycles : 0,
                             parts & BY_HBM ? memory->hbm_busy_cycles : 0);
    for (int i = 0; i < machine->core_count; i++) {
        const PipeTotals *pipes = machine->cores[i].account.totals.pipes;
        cycles = aiv_max(cycles, aiv_max(parts & BY_SCALAR ? pipes[AIV_S].busy_cycles : 0,
                                         parts & BY_VECTOR ? pipes[AIV_V].busy_cycles : 0));
    }
    return cycles;
}

void untested_note(Machine *machine) {
    for (Untested subject = 0; subject < UNTESTED_COUNT; subject++) {
        int64_t cycles = cycles_of(machine, subject);
        if (2 * cycles > machine->outcome->totals.cycles &&
            cycles >= busiest_of(machine, subjects[subject].hidden_by))
            exec_note(&machine->cores[0].pipes[AIV_S].exec, subjects[subject].text,
                      "Most of this time rests on %s, which no published board run tests",
                      subjects[subject].text);
    }
}
