/* Appends operations to the program. Types have been checked by now. */
#include "sim/vf/dialect/compiler.h"

#include "sim/vf/lanes.h"

uint16_t dialect_new_label(Compiler *c) {
    return vf_new_label(&c->builder);
}

Value dialect_constant(VfType type, uint64_t bits) {
    return (Value){.type = {type}, .constant = true, .bits = bits};
}

uint16_t dialect_register_of(Compiler *c, Value value) {
    return value.constant ? vf_constant(&c->builder, value.bits) : value.reg;
}

VfOp *dialect_emit(Compiler *c, VfOp op) {
    VfProgram *program = c->program;
    if (program->ops.count + 1 == MAX_OPS)
        dialect_fail(c, c->token, "a vector function may have at most %d operations", MAX_OPS);
    if (op.vec && op.type != VF_BOOL)
        c->widest_bytes = (int)aiv_max(c->widest_bytes, vf_size(op.type));
    vf_emit(&c->builder, op);
    dialect_fail_if_builder_has(c);
    return &program->ops.items[program->ops.count - 1];
}

Value dialect_emit_value(Compiler *c, VfOp op, Type type) {
    op.dst = vf_new_register(&c->builder);
    op.vec = type.vec;
    dialect_emit(c, op);
    return (Value){.type = type, .temporary = true, .reg = op.dst};
}

Value dialect_apply(Compiler *c, VfOp op, VfType result, const Value *operands, int count) {
    uint64_t bits[3] = {0};
    uint16_t *registers[] = {&op.a, &op.b, &op.c};
    bool folds = true, vec = false;
    for (int i = 0; i < count; i++) {
        bits[i] = operands[i].bits;
        folds &= operands[i].constant;
        vec |= operands[i].type.vec;
    }
    if (folds)
        return dialect_constant(result, scalar_compute(&op, bits[0], bits[1], bits[2]));
    for (int i = 0; i < count; i++)
        *registers[i] = dialect_register_of(c, operands[i]);
    return dialect_emit_value(c, op, (Type){result, vec});
}

VfOp dialect_access_op(Compiler *c, VfCode code, VfForm form, Value pointer, Value index) {
    return (VfOp){code,
                  pointer.type.element,
                  .form = form,
                  .uncached = pointer.type.uncached,
                  .vec = !c->simt,
                  .a = dialect_register_of(c, pointer),
                  .b = dialect_register_of(c, index),
                  .mask = c->mask};
}

static VfOp move_op(Compiler *c, Value value, Type type) {
    return (VfOp){VF_MOVE, type.pointer ? VF_I64 : type.element, .vec = type.vec,
                  .a = dialect_register_of(c, value)};
}

Value dialect_emit_copy(Compiler *c, Value value, Type type) {
    Value copy = value;
    if (!value.temporary || value.type.vec != type.vec)
        copy = dialect_emit_value(c, move_op(c, value, type), type);
    copy.type = type;
    copy.root = value.root;
    return copy;
}

void dialect_emit_assignment(Compiler *c, Value variable, Value value) {
    VfProgram *program = c->program;
    VfOp *op = value.temporary ? &program->ops.items[program->ops.count - 1] : NULL;
    /* The operation that made the value can write the variable itself, if it can merge. */
    if (!op || op->dst != value.reg || op->vec != variable.type.vec ||
        !(vf_is_lanewise(op->code) || op->code == VF_LOAD))
        op = dialect_emit(c, move_op(c, value, variable.type));
    op->dst = variable.reg;
    op->merges = c->simt || variable.type.vec;
    op->mask = variable.type.vec ? c->mask : NO_REGISTER;
}

Guard dialect_open_guard(Compiler *c, Value condition, bool when) {
    Guard guard = {c->program->ops.count, 0, c->mask, c->condition_mask};
    VfOp op = {.type = VF_BOOL, .when = when, .a = dialect_register_of(c, condition)};
    if (condition.type.vec) {
        op.code = VF_MASK_WHERE;
        op.mask = c->mask;
        c->mask = c->condition_mask = dialect_emit_value(c, op, condition.type).reg;
    } else {
        op.code = VF_BRANCH;
        op.target = guard.label = dialect_new_label(c);
        dialect_emit(c, op);
    }
    return guard;
}

void dialect_close_guard(Compiler *c, Guard guard) {
    if (c->program->ops.items[guard.start].code == VF_BRANCH)
        dialect_emit(c, (VfOp){VF_LABEL, .target = guard.label});
    c->mask = guard.mask;
    c->condition_mask = guard.condition_mask;
}

void dialect_close_expression_guard(Compiler *c, Guard guard) {
    VfOp *ops = c->program->ops.items;
    bool needed = false;
    for (size_t i = guard.start + 1; i < c->program->ops.count; i++)
        needed |= vf_is_access(ops[i].code) || ops[i].mask != NO_REGISTER;
    if (!needed)
        ops[guard.start] = (VfOp){VF_NOTHING};
    dialect_close_guard(c, guard);
}
