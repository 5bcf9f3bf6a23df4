/* Refuses a draft that the executors could not run safely, or the analyses not follow.
 *
 * It does not match an operand's type with that of the operation that wrote it: any bits are a
 * value of any type, and no operation traps. */
#include <stdlib.h>

#include "sim/vf/builder.h"

enum { NO_OP = -1 };

typedef enum Content { UNWRITTEN, FIXED, VALUE, LANE_MASK } Content;

typedef struct LabelPlace {
    int at, first_jump; /* operations, or NO_OP */
} LabelPlace;

typedef struct Verifier {
    VfBuilder *builder;
    const VfProgram *program;
    uint8_t *contents; /* of each register so far: Content */
    LabelPlace *labels;
    int *depths; /* for each operation, the loops that have closed around it so far */
} Verifier;

#define REFUSE(v, ...) vf_builder_refuse((v)->builder, __VA_ARGS__)

static bool verify_heading(Verifier *v) {
    const VfProgram *program = v->program;
    bool simt = program->signature.simt;
    if (simt && (program->launch_bound < 1 || program->launch_bound > MAX_THREADS))
        return REFUSE(v, "the launch bound is a number from 1 to %d", MAX_THREADS);
    if (!simt && (program->lanes < 1 || program->lanes > MAX_LANES))
        return REFUSE(v, "a SIMD function has from 1 to %d lanes", MAX_LANES);
    if (!simt && (program->private_bytes || program->tables.count))
        return REFUSE(v, "only a SIMT function has private memory and tables");
    for (int i = 0; i < program->signature.parameter_count; i++) {
        if (!simt && program->signature.parameters[i].kind == VF_GM_POINTER)
            return REFUSE(v, "only a SIMT function can reach GM");
        if (program->parameter_types[i] == VF_F16X2)
            return REFUSE(v, "a parameter is a single number or a pointer");
        v->contents[program->parameter_registers[i]] = VALUE;
    }
    v->contents[NO_REGISTER] = v->contents[program->width_register] = FIXED;
    v->contents[program->tid_register] = simt ? FIXED : UNWRITTEN;
    for (size_t i = 0; i < program->constants.count; i++)
        v->contents[program->constants.items[i].reg] = FIXED;
    return true;
}

static bool verify_kind(Verifier *v, const VfOp *op) {
    bool simt = v->program->signature.simt;
    const VfOperation *row = vf_operation(op);
    if (!(row->kinds & (simt ? IN_SIMT : IN_SIMD)))
        return REFUSE(v, "a %s function has no operation %s", simt ? "SIMT" : "SIMD", row->name);
    unsigned types = row->variants ? vf_variant(op)->types : row->types;
    if (types != NO_TYPE && !(types >> op->type & 1))
        return REFUSE(v, "%s does not take %s", row->name, vf_type_name(op->type));
    if (op->from == VF_F16X2 || (op->code == VF_CONVERT && op->from == VF_BOOL))
        return REFUSE(v, "%s does not take from=%s", row->name, vf_type_name(op->from));
    if (simt && (op->vec || op->form != FORM_INDEXED))
        return REFUSE(v, "only a SIMD function has vec operations, and forms of access");
    bool needs_lanes = !simt && !vf_is_lanewise(op->code) && vf_takes(op, 'r');
    if ((needs_lanes || (!simt && vf_is_access(op->code))) && !op->vec)
        return REFUSE(v, "%s works on registers, and must say vec", row->name);
    return true;
}

/* The two halves of a load of pairs are neighbours, and are alike. */
static bool verify_form(Verifier *v, size_t index) {
    const VfOp *op = &v->program->ops.items[index];
    bool paired = true;
    if (op->code == VF_LOAD && op->form == FORM_PAIRS)
        paired = index + 1 < v->program->ops.count && op[1].code == VF_LOAD &&
                 op[1].form == FORM_ODD && op[1].type == op->type;
    else if (op->form == FORM_ODD)
        paired =
            op->code == VF_LOAD && index > 0 && op[-1].code == VF_LOAD && op[-1].form == FORM_PAIRS;
    if (!paired)
        return REFUSE(v, "a load of form=pairs is followed by one of form=odd, of its type");
    return vf_is_access(op->code) || op->form == FORM_INDEXED ||
           REFUSE(v, "only an access has a form");
}

static bool verify_registers(Verifier *v, const VfOp *op) {
    const char *name = vf_operation(op)->name;
    const uint16_t operands[] = {op->a, op->b, op->c, op->d};
    for (int i = 0; i < COUNT_OF(operands); i++) {
        bool is_mask = i == 3 && !v->program->signature.simt;
        if (operands[i] == NO_REGISTER)
            continue;
        if (!is_mask && !vf_takes(op, (char)('a' + i)))
            return REFUSE(v, "%s has too many operands", name);
        if (operands[i] >= v->builder->register_count || v->contents[operands[i]] == UNWRITTEN)
            return REFUSE(v, "%s reads a register that nothing above it writes", name);
        if (is_mask != (v->contents[operands[i]] == LANE_MASK))
            return REFUSE(v, "%s mistakes a mask for a value, or a value for a mask", name);
    }
    if (!vf_takes(op, 'r'))
        return op->dst == NO_REGISTER || REFUSE(v, "%s has no result", name);
    if (op->dst >= v->builder->register_count || v->contents[op->dst] == FIXED ||
        op->dst == v->program->tid_register)
        return REFUSE(v, "%s needs a register for its result", name);
    Content written = op->code == VF_MASK_FIRST || op->code == VF_MASK_WHERE ? LANE_MASK : VALUE;
    if (v->contents[op->dst] != UNWRITTEN &&
        (written == LANE_MASK || v->contents[op->dst] != VALUE))
        return REFUSE(v, "a mask's register is written only once");
    v->contents[op->dst] = (uint8_t)written;
    return true;
}

static bool verify_loop(Verifier *v, int top, int end) {
    const VfOp *ops = v->program->ops.items;
    if (top == NO_OP)
        return REFUSE(v, "a loop goes back to a label above it");
    for (int i = top; i <= end; i++) {
        int first_jump = ops[i].code == VF_LABEL ? v->labels[ops[i].target].first_jump : NO_OP;
        if (i > top && first_jump != NO_OP && first_jump < top)
            return REFUSE(v, "a jump from above enters this loop below its top");
        if (ops[i].code == VF_LOOP && v->labels[ops[i].target].at < top)
            return REFUSE(v, "this loop overlaps another, without holding it");
        if (++v->depths[i] > VF_MAX_LOOP_DEPTH)
            return REFUSE(v, "loops may nest at most %d deep", VF_MAX_LOOP_DEPTH);
    }
    return true;
}

static bool verify_control(Verifier *v, int index) {
    const VfOp *op = &v->program->ops.items[index];
    if (!vf_takes(op, 'L'))
        return true;
    if (op->target >= v->builder->label_count)
        return REFUSE(v, "%s needs a label", vf_operation(op)->name);
    LabelPlace *label = &v->labels[op->target];
    if (op->code == VF_LOOP)
        return verify_loop(v, label->at, index);
    if (label->at != NO_OP)
        return REFUSE(v, op->code == VF_LABEL ? "this label is placed twice"
                                              : "only a loop may go back to a label");
    if (op->code == VF_LABEL)
        label->at = index;
    else if (label->first_jump == NO_OP)
        label->first_jump = index;
    return true;
}

static bool verify(Verifier *v) {
    VfBuilder *builder = v->builder;
    for (int i = 0; i < builder->label_count; i++)
        v->labels[i] = (LabelPlace){NO_OP, NO_OP};
    if (!verify_heading(v))
        return false;
    for (int i = 0; i < (int)v->program->ops.count; i++) {
        const VfOp *op = &v->program->ops.items[i];
        builder->failed_op = i;
        if (!verify_kind(v, op) || !verify_form(v, (size_t)i) || !verify_registers(v, op) ||
            !verify_control(v, i))
            return false;
    }
    for (int i = 0; i < builder->label_count; i++) {
        builder->failed_op = v->labels[i].first_jump;
        if (v->labels[i].first_jump != NO_OP && v->labels[i].at == NO_OP)
            return REFUSE(v, "the label of this jump is never placed");
    }
    builder->failed_op = NO_OP;
    return true;
}

bool vf_verify(VfBuilder *builder) {
    if (builder->failed)
        return false;
    Verifier v = {builder, builder->program, calloc((size_t)builder->register_count, 1),
                  calloc((size_t)builder->label_count + 1, sizeof *v.labels),
                  calloc(builder->program->ops.count + 1, sizeof *v.depths)};
    bool sound =
        v.contents && v.labels && v.depths ? verify(&v) : vf_builder_out_of_memory(builder);
    free(v.contents);
    free(v.labels);
    free(v.depths);
    return sound;
}
