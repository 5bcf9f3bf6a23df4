#include "sim/simd/operation.h"

#include "sim/data/dtype.h"

enum {
#include <aivsim/simd_types.def>
};

const SimdInfo simd_table[AIV_SIMD_CODE_COUNT] = {
#define SIMD_OP(id, name, types, operands, function, arithmetic, flow, cost, weight, summary) \
    {name,        types,       operands, simd_##function, ARITHMETIC_##arithmetic,            \
     FLOW_##flow, SIMD_##cost, weight,   summary},
#include <aivsim/simd_operations.def>
#undef SIMD_OP
};

static const uint32_t casts[AIV_DTYPE_COUNT] = {
#define SIMD_CASTS(from, to) [from] = (to),
#include <aivsim/simd_operations.def>
#undef SIMD_CASTS
};

static int lane_bytes(AivSimdForm form) {
    if (simd_table[form.code].flow == FLOW_REDUCED)
        return simd_size(form.from);
    return (int)aiv_max(simd_size_in_lane(form, form.type), simd_size_in_lane(form, form.from));
}

static bool on_pairs(AivSimdForm form) {
    return form.pairs & (1 << AIV_SIMD_DST | 1 << AIV_SIMD_A);
}

void simd_op_shape(SimdOp *op) {
    op->step = (uint8_t)(lane_bytes(op->form) >> on_pairs(op->form));
    op->lanes = SIMD_REGISTER_BYTES / op->step;
}

bool simd_op_exists(const SimdOp *op) {
    uint32_t types = op->form.code == AIV_SIMD_CAST ? casts[op->form.from] : simd_info(op)->types;
    return types >> op->form.type & 1 || op->form.flags & AIV_SIMD_FREE;
}

/* Whether `from` suits the operation. */
static bool may_mix(AivSimdForm form) {
    int size = simd_size(form.type), from = simd_size(form.from);
    switch ((AivSimdCode)form.code) {
    case AIV_SIMD_CAST:
        return (NUMBERS >> form.type & NUMBERS >> form.from & 1) ||
               casts[form.from] >> form.type & 1;
    case AIV_SIMD_EXP_SUB: return form.from == form.type || form.from == AIV_FLOAT16;
    case AIV_SIMD_MUL_CAST: return form.from == AIV_FLOAT32;
    case AIV_SIMD_PACK: return from == 2 * size;
    case AIV_SIMD_UNPACK: return size == 2 * from && dtype_is_integer(form.from);
    case AIV_SIMD_HISTOGRAM: return form.from == AIV_UINT8;
    case AIV_SIMD_REDUCE_SUM:
        return form.from == form.type || (size == 4 && from == 2 && dtype_is_integer(form.type) &&
                                          dtype_is_integer(form.from));
    case AIV_SIMD_LOAD:
    case AIV_SIMD_STORE: return from >= size && from <= 8;
    case AIV_SIMD_GATHER:
    case AIV_SIMD_SCATTER: return dtype_is_integer(form.from);
    default: return form.from == form.type;
    }
}

const char *simd_form_mistake(AivSimdForm form) {
    if (form.code >= AIV_SIMD_CODE_COUNT || form.type >= AIV_DTYPE_COUNT ||
        form.from >= AIV_DTYPE_COUNT || !(simd_table[form.code].types >> form.type & 1))
        return "the operation does not take this type";
    if (!may_mix(form))
        return "the operation does not take this pair of types";
    if (form.pairs && (lane_bytes(form) < 4 || (NARROW >> form.type | NARROW >> form.from) & 1))
        return "only a type of 4 or 8 bytes can fill two registers";
    int most_mode = UINT8_MAX;
    if (form.code == AIV_SIMD_COMPARE)
        most_mode = AIV_GE;
    else if (simd_table[form.code].function == simd_cast || form.code == AIV_SIMD_MUL_CAST)
        most_mode = form.type == AIV_HIFLOAT8 ? AIV_CAST_HYBRID : AIV_CAST_ODD;
    return form.mode > most_mode ? "the operation has no such mode" : NULL;
}
