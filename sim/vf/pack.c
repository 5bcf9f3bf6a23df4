/* Gives the draft's registers their places. Those that start with a value come first, and private
 * memory last. */
#include <stdlib.h>

#include "sim/vf/passes.h"

typedef struct Placing {
    int next; /* another register whose lifetime starts at the same operation; or NO_REGISTER */
    bool written;
    uint16_t place;
} Placing;

static void place_at_start(VfProgram *program, Placing *placings, uint16_t *reg) {
    placings[*reg].written = true;
    *reg = placings[*reg].place = (uint16_t)program->register_count++;
}

/* `starts` has, for each operation, a register whose lifetime starts there; or NO_REGISTER. */
static bool pack(VfProgram *program, const Lifetime *lifetimes, Placing *placings,
                 const int *starts) {
    place_at_start(program, placings, &(uint16_t){NO_REGISTER});
    place_at_start(program, placings, &program->width_register);
    place_at_start(program, placings, &program->tid_register);
    for (int i = 0; i < program->signature.parameter_count; i++)
        place_at_start(program, placings, &program->parameter_registers[i]);
    for (size_t i = 0; i < program->constants.count; i++)
        place_at_start(program, placings, &program->constants.items[i].reg);

    int reserved = program->register_count;
    int busy_until[VF_MAX_LIVE_REGISTERS];
    for (int i = 0; i < (int)program->ops.count; i++) {
        VfOp *op = &program->ops.items[i];
        for (int reg = starts[i]; reg != NO_REGISTER; reg = placings[reg].next) {
            /* Only this operation's own result can take the place of one of its operands. */
            int free_after = reg == op->dst ? i : i - 1, place = reserved;
            while (place < program->register_count && busy_until[place] > free_after)
                place++;
            if (place >= VF_MAX_LIVE_REGISTERS)
                return false;
            program->register_count = (int)aiv_max(program->register_count, place + 1);
            busy_until[place] = lifetimes[reg].last;
            placings[reg].place = (uint16_t)place;
        }
        op->reassigns = placings[op->dst].written;
        placings[op->dst].written = true;
        uint16_t *operands[] = VF_OPERANDS(op);
        for (int k = 0; k < VF_OPERAND_COUNT; k++)
            *operands[k] = placings[*operands[k]].place;
        op->dst = placings[op->dst].place;
    }
    return program->register_count <= VF_MAX_LIVE_REGISTERS;
}

bool vf_pack_registers(VfBuilder *builder, const Lifetime *lifetimes) {
    VfProgram *program = builder->program;
    Placing *placings = calloc((size_t)builder->register_count, sizeof *placings);
    int *starts = calloc(program->ops.count, sizeof *starts);
    for (int reg = 0; placings && starts && reg < builder->register_count; reg++)
        if (lifetimes[reg].first != NOT_COMPUTED) {
            placings[reg].next = starts[lifetimes[reg].first];
            starts[lifetimes[reg].first] = reg;
        }
    if (!placings || !starts)
        vf_builder_out_of_memory(builder);
    else if (!pack(program, lifetimes, placings, starts))
        vf_builder_refuse(builder,
                          "a vector function may hold at most %d values and constants at once",
                          VF_MAX_LIVE_REGISTERS);
    free(placings);
    free(starts);
    program->private_register = program->register_count;
    program->register_count += (int)aiv_ceil_div(program->private_bytes, sizeof(uint64_t));
    return !builder->failed;
}
