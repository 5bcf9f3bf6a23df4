/* An estimate of what a device's compiler would spill from a SIMT function.
 *
 * A thread needs a register for each 32 bits of the values that it holds at once, its arguments
 * among them. Conditions and constants are taken to need none. Each word beyond its share goes to
 * the stack and back once in a pass of its loop. */
#include <stdlib.h>

#include "sim/vf/passes.h"

/* With these, a loop of little but sincosf needs the 32 registers and 8 words of stack that the
 * vendor's compiler reports for it. */
enum { FAR_ANGLE_WORDS = 30 };

typedef struct Moment {
    int change; /* in the words held, from this operation on */
    bool starts_pass;
} Moment;

static int result_words(const VfOp *op) {
    if (vf_is_comparison(op->code) || op->type == VF_BOOL)
        return 0;
    return op->code == VF_ADVANCE || vf_size(op->type) > 4 ? 2 : 1;
}

static int own_words(const VfOp *op) {
    return vf_is_far_angle(op) ? FAR_ANGLE_WORDS : 0;
}

static int parameter_words(const VfProgram *program, int index) {
    VfParameterKind kind = program->signature.parameters[index].kind;
    if (kind >= VF_UB_POINTER)
        return kind == VF_UB_POINTER ? 1 : 2;
    return vf_size(program->parameter_types[index]) > 4 ? 2 : 1;
}

static void hold(Moment *moments, Lifetime life, int words) {
    moments[aiv_max(life.first, 0)].change += words;
    moments[life.last].change -= words;
}

static void find_moments(const VfProgram *program, const Lifetime *lifetimes, Moment *moments,
                         bool *counted) {
    for (int i = 0; i < program->signature.parameter_count; i++)
        hold(moments, lifetimes[program->parameter_registers[i]], parameter_words(program, i));
    for (const VfOp *op = program->ops.items; op->code != VF_END; op++) {
        Lifetime life = lifetimes[op->dst];
        if (op->code == VF_LOOP)
            moments[op->target].starts_pass = true;
        if (life.first == NOT_COMPUTED || counted[op->dst])
            continue;
        counted[op->dst] = true;
        hold(moments, life, result_words(op));
    }
}

static void mark_spills(VfProgram *program, const Moment *moments) {
    int allowed = vf_thread_registers(program->launch_bound), held = 0, on_stack = 0;
    for (size_t i = 0; i < program->ops.count; i++) {
        VfOp *op = &program->ops.items[i];
        held += moments[i].change;
        int needed = held + own_words(op);
        on_stack = moments[i].starts_pass ? 0 : on_stack;
        op->spills = (uint16_t)aiv_max(needed - allowed - on_stack, 0);
        on_stack += op->spills;
        program->thread_words = (int)aiv_max(program->thread_words, needed);
    }
}

bool vf_find_spills(VfBuilder *builder, const Lifetime *lifetimes) {
    VfProgram *program = builder->program;
    if (!program->signature.simt)
        return true;
    Moment *moments = calloc(program->ops.count, sizeof *moments);
    bool *counted = calloc((size_t)builder->register_count, sizeof *counted);
    if (moments && counted) {
        find_moments(program, lifetimes, moments, counted);
        mark_spills(program, moments);
    } else {
        vf_builder_out_of_memory(builder);
    }
    free(moments);
    free(counted);
    return !builder->failed;
}
