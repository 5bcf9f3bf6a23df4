/* The passes over a whole program, once it is parsed. */
#include "sim/vf/compiler.h"

#include <stdlib.h>

typedef struct RegisterUse {
    int first, last; /* operations; `first` is -1 for a register that starts with a value */
    bool steers, loaded, placed;
    uint16_t place;
} RegisterUse;

typedef struct LabelUse {
    bool awaited; /* a forward jump goes to it */
    uint16_t index;
} LabelUse;

#define OPERANDS(op) \
    { &(op)->a, &(op)->b, &(op)->c, &(op)->mask }
enum { OPERAND_COUNT = 4 };

static bool jumps_forward(const VfOp *op) {
    return op->code == VF_BRANCH || op->code == VF_JUMP;
}

/* Drops what does nothing, and points each jump at an operation. */
static void resolve_labels(VfProgram *program, LabelUse *labels) {
    VfOp *ops = program->ops.items;
    for (size_t i = 0; i < program->ops.count; i++)
        if (jumps_forward(&ops[i]))
            labels[ops[i].target].awaited = true;
    uint16_t count = 0;
    for (size_t i = 0; i < program->ops.count; i++) {
        VfOp op = ops[i];
        if (op.code == VF_LABEL) {
            labels[op.target].index = count;
            if (!labels[op.target].awaited)
                continue;
            op.target = (uint16_t)program->label_count++;
        }
        if (op.code != VF_NOTHING)
            ops[count++] = op;
    }
    program->ops.count = count;

    uint16_t next_label = count - 1;
    for (int i = count - 1; i >= 0; i--) {
        VfOp *op = &ops[i];
        if (jumps_forward(op) || op->code == VF_LOOP)
            op->target = labels[op->target].index;
        program->has_conditions |= op->code == VF_BRANCH && !ops[op->target].ends_loop;
        op->next_label = next_label;
        if (op->code == VF_LABEL)
            next_label = (uint16_t)i;
    }
}

static bool mark_steering(RegisterUse *uses, uint16_t reg) {
    bool changed = reg != NO_REGISTER && !uses[reg].steers;
    uses[reg].steers |= changed;
    return changed;
}

/* Works back from branches, and perhaps addresses. A variable steers everywhere if it does
 * anywhere. */
static void find_steering(VfProgram *program, RegisterUse *uses, bool addresses) {
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = program->ops.count; i-- > 0;) {
            VfOp *op = &program->ops.items[i];
            op->steers = uses[op->dst].steers;
            op->decides |= op->steers && !addresses;
            if (!op->steers && !(addresses && vf_is_access(op->code)) && op->code != VF_BRANCH)
                continue;
            changed |= mark_steering(uses, op->a);
            changed |= mark_steering(uses, op->mask);
            if (op->form != FORM_PAIRS)
                changed |= mark_steering(uses, op->b);
            if (op->steers)
                changed |= mark_steering(uses, op->c);
        }
    }
}

static void survey_accesses(VfProgram *program, RegisterUse *uses) {
    VfOp *ops = program->ops.items, *end = ops + program->ops.count;
    for (VfOp *op = ops; op < end; op++) {
        RootSet root = 1U << op->root;
        if (op->code == VF_STORE || op->code == VF_ATOMIC_ADD)
            program->stored_roots |= root;
        if (op->code == VF_LOAD || op->code == VF_ATOMIC_ADD) {
            program->loaded_roots |= root;
            program->steering_roots |= op->steers ? root : 0;
            uses[op->dst].loaded = true;
        }
    }
    for (VfOp *op = ops; op < end; op++)
        op->uses_load = uses[op->a].loaded || uses[op->b].loaded || uses[op->c].loaded;
}

static void find_lifetimes(const VfProgram *program, RegisterUse *uses, int register_count) {
    for (int reg = 0; reg < register_count; reg++)
        uses[reg].first = uses[reg].last = -1;
    for (int i = 0; i < (int)program->ops.count; i++) {
        const VfOp *op = &program->ops.items[i];
        const uint16_t *operands[] = OPERANDS(op);
        for (int k = 0; k < OPERAND_COUNT; k++)
            uses[*operands[k]].last = i;
        if (uses[op->dst].last < 0 && !uses[op->dst].placed)
            uses[op->dst].first = i;
        uses[op->dst].last = i;
        /* What comes into a loop from before it is needed on every pass. */
        for (int reg = 0; op->code == VF_LOOP && reg < register_count; reg++)
            if (uses[reg].first < op->target && uses[reg].last >= op->target)
                uses[reg].last = i;
    }
}

static void place_at_start(VfProgram *program, RegisterUse *uses, uint16_t *reg) {
    RegisterUse *use = &uses[*reg];
    if (!use->placed)
        use->place = (uint16_t)program->register_count++;
    use->placed = true;
    *reg = use->place;
}

/* Lets values whose lifetimes do not meet share a register, so that few are in the host's cache. */
static void pack_registers(VfProgram *program, RegisterUse *uses, int register_count) {
    place_at_start(program, uses, &(uint16_t){NO_REGISTER});
    place_at_start(program, uses, &program->width_register);
    place_at_start(program, uses, &program->tid_register);
    for (int i = 0; i < program->signature.parameter_count; i++)
        place_at_start(program, uses, &program->parameter_registers[i]);
    for (size_t i = 0; i < program->constants.count; i++)
        place_at_start(program, uses, &program->constants.items[i].reg);
    find_lifetimes(program, uses, register_count);

    int reserved = program->register_count;
    int busy_until[MAX_LIVE_REGISTERS];
    for (int i = 0; i < (int)program->ops.count; i++) {
        VfOp *op = &program->ops.items[i];
        RegisterUse *result = &uses[op->dst];
        op->reassigns = result->placed;
        if (!result->placed) {
            int place = reserved;
            while (place < aiv_min(program->register_count, MAX_LIVE_REGISTERS) &&
                   busy_until[place] > i)
                place++;
            program->register_count = (int)aiv_max(program->register_count, place + 1);
            if (place >= MAX_LIVE_REGISTERS)
                return;
            busy_until[place] = result->last;
            result->place = (uint16_t)place;
            result->placed = true;
        }
        uint16_t *operands[] = OPERANDS(op);
        for (int k = 0; k < OPERAND_COUNT; k++)
            *operands[k] = uses[*operands[k]].place;
        op->dst = result->place;
    }
}

void program_finish(Compiler *c) {
    VfProgram *program = c->program;
    RegisterUse *uses = calloc((size_t)c->register_count, sizeof *uses);
    LabelUse *labels = calloc((size_t)c->label_count + 1, sizeof *labels);
    bool allocated = uses && labels;
    if (allocated) {
        resolve_labels(program, labels);
        find_steering(program, uses, false);
        find_steering(program, uses, true);
        survey_accesses(program, uses);
        pack_registers(program, uses, c->register_count);
    }
    free(uses);
    free(labels);
    if (!allocated)
        fail_memory(c);
    if (program->register_count > MAX_LIVE_REGISTERS)
        fail(c, c->tokens.items,
             "a vector function may hold at most %d values and constants at once",
             MAX_LIVE_REGISTERS);
}
