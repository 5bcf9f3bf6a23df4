#include "sim/vf/simd_lower.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

enum { SCRATCH_VALUES = 4, HOLDS_A_SCALAR = VF_TYPE_COUNT };

typedef struct Lowering {
    VfProgram *program;
    const VfOp *source;
    int group;     /* registers in a value */
    uint8_t *held; /* for each of the program's registers, the type that was last put in it */
    int scratch;   /* values in use by this operation */
    bool failed;
} Lowering;

static const uint8_t codes[VF_CODE_COUNT] = {
    [VF_MOVE] = AIV_SIMD_MOVE,
    [VF_NEGATE] = AIV_SIMD_NEG,
    [VF_ABS] = AIV_SIMD_ABS,
    [VF_ADD] = AIV_SIMD_ADD,
    [VF_SUBTRACT] = AIV_SIMD_SUB,
    [VF_MULTIPLY] = AIV_SIMD_MUL,
    [VF_DIVIDE] = AIV_SIMD_DIV,
    [VF_REMAINDER] = AIV_SIMD_REM,
    [VF_MULHI] = AIV_SIMD_MUL_WIDE,
    [VF_MIN] = AIV_SIMD_MIN,
    [VF_MAX] = AIV_SIMD_MAX,
    [VF_AND] = AIV_SIMD_AND,
    [VF_OR] = AIV_SIMD_OR,
    [VF_XOR] = AIV_SIMD_XOR,
    [VF_SHIFT_LEFT] = AIV_SIMD_SHL_MODULO,
    [VF_SHIFT_RIGHT] = AIV_SIMD_SHR_MODULO,
    [VF_FMA] = AIV_SIMD_FMA,
    [VF_SQRT] = AIV_SIMD_SQRT,
    [VF_EXP] = AIV_SIMD_EXP,
    [VF_EXP_SUB] = AIV_SIMD_EXP_SUB,
    [VF_LOG] = AIV_SIMD_LN,
    [VF_REDUCE_SUM] = AIV_SIMD_REDUCE_SUM,
    [VF_REDUCE_MAX] = AIV_SIMD_REDUCE_MAX,
    [VF_REDUCE_MIN] = AIV_SIMD_REDUCE_MIN,
    [VF_BROADCAST] = AIV_SIMD_BROADCAST,
};

static AivDtype dtype_of(VfType type) {
    return type == VF_BOOL ? AIV_BOOL : type == VF_F16X2 ? AIV_UINT32 : (AivDtype)type;
}

static uint16_t place_of(const Lowering *l, int reg) {
    return (uint16_t)(reg * l->group);
}

static uint16_t new_scratch(Lowering *l) {
    return place_of(l, l->program->register_count + l->scratch++);
}

static LoweredOp new_op(const Lowering *l, AivSimdCode code, VfType type) {
    const VfStatement *statement = &l->program->statements.items[l->source->statement];
    AivSimdForm form = {code, dtype_of(type), dtype_of(type)};
    return (LoweredOp){
        {form, 1, (uint16_t)l->program->lanes, {0}, statement->site, statement->text}, .root = -1};
}

static void add(Lowering *l, LoweredOp op) {
    l->failed |= !ARRAY_PUSH(&l->program->lowered->ops, op);
}

/* Where an operand's lanes are, as elements of `type`. A scalar is put in every lane, and an
 * element of another size is widened or cut, at no cost. */
static uint16_t lanes_of(Lowering *l, uint16_t reg, VfType type) {
    VfType held = l->held[reg];
    if (l->held[reg] != HOLDS_A_SCALAR && vf_size(held) == vf_size(type))
        return place_of(l, reg);
    LoweredOp op = new_op(l, AIV_SIMD_DUPLICATE, vf_carrier(type));
    op.op.form.flags = AIV_SIMD_FREE | AIV_SIMD_WRAPS;
    op.op.registers[AIV_SIMD_DST] = new_scratch(l);
    if (l->held[reg] == HOLDS_A_SCALAR) {
        op.value = reg;
    } else {
        op.op.form.code = AIV_SIMD_CAST;
        op.op.form.from = dtype_of(vf_carrier(held));
        op.op.registers[AIV_SIMD_A] = place_of(l, reg);
    }
    add(l, op);
    return op.op.registers[AIV_SIMD_DST];
}

/* Adds the operation that gives the source's result. One that cannot merge is followed by a move.
 */
static void add_result(Lowering *l, LoweredOp op, VfType result) {
    const VfOp *source = l->source;
    bool merges = source->merges && source->mask != NO_REGISTER;
    op.op.form.flags |= source->costless ? AIV_SIMD_FREE : 0;
    if (merges && (op.op.form.code == AIV_SIMD_SELECT || op.op.lanes != l->program->lanes)) {
        uint16_t between = op.op.registers[AIV_SIMD_DST] = new_scratch(l);
        add(l, op);
        op = new_op(l, AIV_SIMD_MOVE, result);
        op.op.form.flags = AIV_SIMD_FREE;
        op.op.registers[AIV_SIMD_A] = between;
    }
    if (merges) {
        op.op.form.flags |= AIV_SIMD_MERGES;
        op.op.registers[AIV_SIMD_MASK] = place_of(l, source->mask);
    }
    op.op.registers[AIV_SIMD_DST] = place_of(l, source->dst);
    add(l, op);
    l->held[source->dst] = result;
}

static void lower_cast(Lowering *l) {
    const VfOp *source = l->source;
    VfType from = source->from == VF_BOOL ? VF_U8 : source->from;
    bool same_bits = from == source->type || (source->costless && from == VF_U64);
    LoweredOp op = new_op(l, same_bits ? AIV_SIMD_MOVE : AIV_SIMD_CAST, source->type);
    op.op.registers[AIV_SIMD_A] = lanes_of(l, source->a, same_bits ? source->type : from);
    if (!same_bits) {
        op.op.form.from = dtype_of(from);
        op.op.form.mode = vf_is_float(source->type) ? AIV_CAST_RINT : AIV_CAST_TRUNC;
        op.op.form.flags = vf_is_float(from) ? 0 : AIV_SIMD_WRAPS;
    }
    if (source->from == VF_BOOL) { /* a device selects between 1 and 0 */
        op.op.form.flags |= AIV_SIMD_FREE;
        op.op.registers[AIV_SIMD_DST] = new_scratch(l);
        add(l, op);
        uint16_t converted = op.op.registers[AIV_SIMD_DST];
        op = new_op(l, AIV_SIMD_MOVE, source->type);
        op.op.registers[AIV_SIMD_A] = converted;
    }
    add_result(l, op, source->type);
}

static void lower_arithmetic(Lowering *l) {
    static const uint8_t comparisons[] = {AIV_EQ, AIV_NE, AIV_LT, AIV_LE};
    static const uint8_t roundings[] = {AIV_CAST_FLOOR, AIV_CAST_CEIL, AIV_CAST_TRUNC,
                                        AIV_CAST_RINT};
    const VfOp *source = l->source;
    const uint16_t operands[] = {source->a, source->b, source->c};
    VfCode code = source->code;
    LoweredOp op = new_op(l, codes[code], source->type);
    int count = vf_is_lanewise(code) ? vf_operand_count(code) : 1;
    for (int i = 0; i < count; i++)
        if (code == VF_SELECT && i == 2)
            op.op.registers[AIV_SIMD_MASK] = lanes_of(l, source->c, VF_BOOL);
        else
            op.op.registers[AIV_SIMD_A + i] = lanes_of(l, operands[i], source->type);
    if (code == VF_SELECT) {
        op.op.form.code = AIV_SIMD_SELECT;
    } else if (vf_is_comparison(code)) {
        op.op.form.code = AIV_SIMD_COMPARE;
        op.op.form.mode = comparisons[code - VF_EQUAL];
    } else if (code >= VF_FLOOR && code <= VF_RINT) {
        op.op.form.code = AIV_SIMD_ROUND;
        op.op.form.mode = roundings[code - VF_FLOOR];
    } else if (source->type == VF_F16X2 && code != VF_MOVE) {
        op.op.form.type = op.op.form.from = AIV_FLOAT16;
        op.op.lanes *= 2;
    }
    if (code >= VF_REDUCE_SUM && code <= VF_REDUCE_MIN)
        op.op.registers[AIV_SIMD_MASK] = place_of(l, source->mask);
    add_result(l, op, vf_is_comparison(code) ? VF_BOOL : source->type);
}

static void lower_mask(Lowering *l) {
    const VfOp *source = l->source;
    LoweredOp op = new_op(l, AIV_SIMD_MASK_FIRST, VF_BOOL);
    if (source->code == VF_MASK_FIRST) {
        op.op.form.mode = vf_is_signed(source->from);
        op.value = source->a;
    } else {
        op.op.form.code = source->when ? AIV_SIMD_MOVE : AIV_SIMD_MASK_NOT;
        op.op.form.flags = AIV_SIMD_FREE;
        op.op.registers[AIV_SIMD_A] = lanes_of(l, source->a, VF_BOOL);
    }
    op.op.registers[AIV_SIMD_MASK] = place_of(l, source->mask);
    add_result(l, op, VF_BOOL);
}

static void lower_access(Lowering *l) {
    static const uint8_t by_form[][2] = {
        [FORM_INDEXED] = {AIV_SIMD_GATHER, AIV_SIMD_SCATTER},
        [FORM_ALIGNED] = {AIV_SIMD_LOAD, AIV_SIMD_STORE},
        [FORM_UNALIGNED] = {AIV_SIMD_LOAD_UNALIGNED, AIV_SIMD_STORE_UNALIGNED},
        [FORM_STRIDED] = {AIV_SIMD_LOAD_STRIDED, AIV_SIMD_STORE_STRIDED},
        [FORM_ELEMENT] = {AIV_SIMD_LOAD_FIRST, AIV_SIMD_STORE_FIRST},
        [FORM_PAIRS] = {AIV_SIMD_LOAD_PAIRS, AIV_SIMD_STORE_PAIRS}};
    const VfOp *source = l->source;
    bool stores = source->code == VF_STORE;
    if (source->form == FORM_ODD)
        return;
    LoweredOp op = new_op(
        l, source->code == VF_PRIME ? AIV_SIMD_PRIME : by_form[source->form][stores], source->type);
    uint16_t *registers = op.op.registers;
    op.address = source->a;
    op.root = (int16_t)(source->root < VF_ROOT_TABLE ? source->root : -1);
    registers[AIV_SIMD_MASK] = source->code == VF_PRIME ? SIMD_NONE : place_of(l, source->mask);
    if (source->form == FORM_STRIDED)
        op.value = source->b;
    if (source->form == FORM_INDEXED) {
        VfType index =
            l->held[source->b] == HOLDS_A_SCALAR ? VF_I32 : vf_carrier(l->held[source->b]);
        op.op.form.from = dtype_of(index);
        registers[AIV_SIMD_B] = lanes_of(l, source->b, index);
    }
    if (stores)
        registers[AIV_SIMD_A] = lanes_of(l, source->c, source->type);
    if (source->form == FORM_PAIRS && stores)
        registers[AIV_SIMD_B] = lanes_of(l, source->b, source->type);
    if (source->form == FORM_PAIRS && !stores && source[1].form == FORM_ODD) {
        registers[AIV_SIMD_DST2] = place_of(l, source[1].dst);
        l->held[source[1].dst] = source->type;
    }
    if (source->code == VF_LOAD)
        add_result(l, op, source->type);
    else
        add(l, op);
}

static void lower_operation(Lowering *l) {
    const VfOp *source = l->source;
    l->scratch = 0;
    switch ((VfCode)source->code) {
    case VF_CAST: lower_cast(l); break;
    case VF_ARANGE: add_result(l, new_op(l, AIV_SIMD_ARANGE, source->type), source->type); break;
    case VF_MASK_FIRST:
    case VF_MASK_WHERE: lower_mask(l); break;
    case VF_LOAD:
    case VF_STORE:
    case VF_PRIME: lower_access(l); break;
    case VF_FLUSH: add(l, new_op(l, AIV_SIMD_FLUSH, VF_U8)); break;
    case VF_BARRIER: add(l, new_op(l, AIV_SIMD_BARRIER, VF_U8)); break;
    default:
        if (source->vec)
            lower_arithmetic(l);
    }
}

bool simd_lower(VfProgram *program, AivError *error) {
    size_t count = program->ops.count;
    int widest = sizeof(uint32_t);
    for (const VfOp *op = program->ops.items; op < program->ops.items + count; op++)
        if (simd_is_lowered(op) &&
            (vf_size(op->type) == 8 ||
             (op->code == VF_CAST && !op->costless && vf_size(op->from) == 8)))
            widest = sizeof(uint64_t);
    Lowering l = {program, .group = (int)aiv_ceil_div(program->lanes * widest, SIMD_REGISTER_BYTES),
                  .held = malloc((size_t)program->register_count)};
    SimdLowered *lowered = program->lowered =
        calloc(1, sizeof *lowered + (count + 1) * sizeof(uint32_t));
    l.failed = !l.held || !lowered;
    if (!l.failed) {
        memset(l.held, HOLDS_A_SCALAR, (size_t)program->register_count);
        lowered->register_count = (program->register_count + SCRATCH_VALUES) * l.group;
    }
    for (size_t i = 0; i < count && !l.failed; i++) {
        l.source = &program->ops.items[i];
        if (simd_is_lowered(l.source))
            lower_operation(&l);
        else
            l.held[l.source->dst] = HOLDS_A_SCALAR;
        lowered->starts[i + 1] = (uint32_t)lowered->ops.count;
    }
    free(l.held);
    return !l.failed || error_memory(error);
}

void simd_lowered_free(SimdLowered *lowered) {
    if (lowered)
        free(lowered->ops.items);
    free(lowered);
}
