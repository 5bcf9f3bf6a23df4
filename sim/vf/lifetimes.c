/* From which operation to which each register of a draft is needed. */
#include <stdlib.h>

#include "sim/vf/passes.h"

enum { NO_LOOP = -1 };

/* Gives each operation the one that closes the innermost loop around it. A loop's own closing
 * operation has the loop around that. */
static void find_loops(const VfProgram *program, int *loops) {
    const VfOp *ops = program->ops.items;
    int loop = NO_LOOP;
    for (int i = (int)program->ops.count - 1; i >= 0; i--) {
        while (loop != NO_LOOP && i < ops[loop].target)
            loop = loops[loop];
        loops[i] = loop;
        if (ops[i].code == VF_LOOP)
            loop = i;
    }
}

static void find_uses(const VfProgram *program, Lifetime *lifetimes, int register_count) {
    for (int reg = 0; reg < register_count; reg++)
        lifetimes[reg].first = NOT_COMPUTED;
    for (int i = 0; i < (int)program->ops.count; i++) {
        const VfOp *op = &program->ops.items[i];
        const uint16_t *operands[] = VF_OPERANDS(op);
        for (int k = 0; k < VF_OPERAND_COUNT; k++)
            lifetimes[*operands[k]].last = i;
        if (lifetimes[op->dst].first == NOT_COMPUTED)
            lifetimes[op->dst].first = i;
        lifetimes[op->dst].last = i;
    }
    lifetimes[NO_REGISTER].first = lifetimes[program->width_register].first = NOT_COMPUTED;
    lifetimes[program->tid_register].first = NOT_COMPUTED;
    for (int i = 0; i < program->signature.parameter_count; i++)
        lifetimes[program->parameter_registers[i]].first = NOT_COMPUTED;
    for (size_t i = 0; i < program->constants.count; i++)
        lifetimes[program->constants.items[i].reg].first = NOT_COMPUTED;
}

/* What comes into a loop is needed on every pass, and what leaves one is kept through every pass
 * for the threads that have left. */
static Lifetime through_loops(Lifetime used, const VfOp *ops, const int *loops) {
    Lifetime life = used;
    for (int loop = loops[used.last]; loop != NO_LOOP && used.first < ops[loop].target;
         loop = loops[loop])
        life.last = loop;
    if (used.first != NOT_COMPUTED)
        for (int loop = loops[used.first]; loop != NO_LOOP && used.last > loop; loop = loops[loop])
            life.first = ops[loop].target;
    return life;
}

Lifetime *vf_find_lifetimes(VfBuilder *builder) {
    const VfProgram *program = builder->program;
    Lifetime *lifetimes = calloc((size_t)builder->register_count, sizeof *lifetimes);
    int *loops = calloc(program->ops.count, sizeof *loops);
    if (lifetimes && loops) {
        find_loops(program, loops);
        find_uses(program, lifetimes, builder->register_count);
        for (int reg = 0; reg < builder->register_count; reg++)
            lifetimes[reg] = through_loops(lifetimes[reg], program->ops.items, loops);
    } else {
        vf_builder_out_of_memory(builder);
        free(lifetimes);
        lifetimes = NULL;
    }
    free(loops);
    return lifetimes;
}
