/* Gives the draft's registers their places. Those that start with a value come first, and private
 * memory last. */
#include <stdlib.h>

#include "sim/vf/passes.h"

enum { NONE = -1 };

typedef struct Lifetime {
    int first, last; /* operations; `first` is NONE for a register that starts with a value */
    int next;        /* another register with the same `first`; or NO_REGISTER */
    bool placed, written;
    uint16_t place;
} Lifetime;

typedef struct Moment {
    int loop;   /* the operation that closes the innermost loop around this one; or NONE */
    int starts; /* a register whose lifetime starts here; or NO_REGISTER */
} Moment;

/* A loop's own closing operation has the loop around it. */
static void find_loops(const VfProgram *program, Moment *moments) {
    const VfOp *ops = program->ops.items;
    int loop = NONE;
    for (int i = (int)program->ops.count - 1; i >= 0; i--) {
        while (loop != NONE && i < ops[loop].target)
            loop = moments[loop].loop;
        moments[i].loop = loop;
        if (ops[i].code == VF_LOOP)
            loop = i;
    }
}

static void find_lifetimes(const VfProgram *program, Lifetime *lifetimes, Moment *moments,
                           int register_count) {
    const VfOp *ops = program->ops.items;
    for (int reg = 0; reg < register_count; reg++)
        lifetimes[reg].first = NONE;
    for (int i = 0; i < (int)program->ops.count; i++) {
        const uint16_t *operands[] = VF_OPERANDS(&ops[i]);
        for (int k = 0; k < VF_OPERAND_COUNT; k++)
            lifetimes[*operands[k]].last = i;
        Lifetime *result = &lifetimes[ops[i].dst];
        if (!result->placed && result->first == NONE)
            result->first = i;
        result->last = i;
    }
    /* What comes into a loop is needed on every pass, and what leaves one is kept through every
     * pass for the threads that have left. */
    for (int reg = 0; reg < register_count; reg++) {
        Lifetime *life = &lifetimes[reg];
        if (life->first == NONE)
            continue;
        int first = life->first, last = life->last;
        for (int loop = moments[last].loop; loop != NONE && first < ops[loop].target;
             loop = moments[loop].loop)
            life->last = loop;
        for (int loop = moments[first].loop; loop != NONE && last > loop; loop = moments[loop].loop)
            life->first = ops[loop].target;
        life->next = moments[life->first].starts;
        moments[life->first].starts = reg;
    }
}

static void place_at_start(VfProgram *program, Lifetime *lifetimes, uint16_t *reg) {
    lifetimes[*reg].placed = lifetimes[*reg].written = true;
    *reg = lifetimes[*reg].place = (uint16_t)program->register_count++;
}

static bool pack(VfProgram *program, Lifetime *lifetimes, Moment *moments, int register_count) {
    place_at_start(program, lifetimes, &(uint16_t){NO_REGISTER});
    place_at_start(program, lifetimes, &program->width_register);
    place_at_start(program, lifetimes, &program->tid_register);
    for (int i = 0; i < program->signature.parameter_count; i++)
        place_at_start(program, lifetimes, &program->parameter_registers[i]);
    for (size_t i = 0; i < program->constants.count; i++)
        place_at_start(program, lifetimes, &program->constants.items[i].reg);
    find_loops(program, moments);
    find_lifetimes(program, lifetimes, moments, register_count);

    int reserved = program->register_count;
    int busy_until[VF_MAX_LIVE_REGISTERS];
    for (int i = 0; i < (int)program->ops.count; i++) {
        VfOp *op = &program->ops.items[i];
        for (int reg = moments[i].starts; reg != NO_REGISTER; reg = lifetimes[reg].next) {
            /* Only this operation's own result can take the place of one of its operands. */
            int free_after = reg == op->dst ? i : i - 1, place = reserved;
            while (place < program->register_count && busy_until[place] > free_after)
                place++;
            if (place >= VF_MAX_LIVE_REGISTERS)
                return false;
            program->register_count = (int)aiv_max(program->register_count, place + 1);
            busy_until[place] = lifetimes[reg].last;
            lifetimes[reg].place = (uint16_t)place;
        }
        op->reassigns = lifetimes[op->dst].written;
        lifetimes[op->dst].written = true;
        uint16_t *operands[] = VF_OPERANDS(op);
        for (int k = 0; k < VF_OPERAND_COUNT; k++)
            *operands[k] = lifetimes[*operands[k]].place;
        op->dst = lifetimes[op->dst].place;
    }
    return program->register_count <= VF_MAX_LIVE_REGISTERS;
}

bool vf_pack_registers(VfBuilder *builder) {
    VfProgram *program = builder->program;
    Lifetime *lifetimes = calloc((size_t)builder->register_count, sizeof *lifetimes);
    Moment *moments = calloc(program->ops.count, sizeof *moments);
    if (!lifetimes || !moments)
        vf_builder_out_of_memory(builder);
    else if (!pack(program, lifetimes, moments, builder->register_count))
        vf_builder_refuse(builder,
                          "a vector function may hold at most %d values and constants at once",
                          VF_MAX_LIVE_REGISTERS);
    free(lifetimes);
    free(moments);
    program->private_register = program->register_count;
    program->register_count += (int)aiv_ceil_div(program->private_bytes, sizeof(uint64_t));
    return !builder->failed;
}
