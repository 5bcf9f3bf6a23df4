#include "sim/vector/rules.h"

#include <inttypes.h>

#include "sim/data/dtype.h"

enum { MAX_REPEATS = 255, MAX_COUNTED_REPEATS = 1 << 19 };

static const FaultSpec forbidden = {FAULT_BAD_PARAMETER, SEVERITY_ERROR};
static const FaultSpec left_open = {FAULT_BAD_PARAMETER, SEVERITY_WARNING};

static Ruling worse(Ruling a, Ruling b) {
    return a > b ? a : b;
}

static const char *name_of(const Exec *exec) {
    return instruction_info(exec->instruction)->name;
}

static bool only_moves(const Instruction *in) {
    const InstructionInfo *info = instruction_info(in);
    return info->cost == COST_MOVE || info->form == FORM_SELECT || info->form == FORM_SELECT_SCALAR;
}

/* NULL if the operation has a meaning for the type; else the types for which it has. */
static const char *types_wanted(const Instruction *in, AivDtype dtype) {
    bool integer = dtype_is_integer(dtype), real = dtype_is_float(dtype) && dtype != AIV_FLOAT64;
    if (only_moves(in))
        return aiv_dtype_bytes(dtype) <= 8 ? NULL : "types of up to 8 bytes";
    switch (in->opcode) {
    case OP_NOT:
    case OP_AND:
    case OP_OR: return integer || dtype == AIV_BOOL ? NULL : "integers";
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return integer ? NULL : "integers";
    case OP_EXP:
    case OP_LN:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_RECIPROCAL:
    case OP_LEAKY_RELU: return real ? NULL : "float16, bfloat16 and float32";
    default: return integer || real ? NULL : "integers, float16, bfloat16 and float32";
    }
}

/* NULL if 910B has the operation for the type; else what to do. */
static const char *way_round_910b(const Instruction *in) {
    int size = aiv_dtype_bytes(in->dtype);
    if (in->opcode == OP_CAST)
        return NULL;
    if (size == 1 || size == 8)
        return only_moves(in) ? "reinterpret the tensor as a type of 2 or 4 bytes"
                              : "cast to a type of 2 or 4 bytes, or reinterpret for bitwise work";
    if (in->dtype == AIV_BFLOAT16 && !only_moves(in))
        return "cast to float32, compute, and cast back";
    if (in->opcode == OP_DIV && dtype_is_integer(in->dtype))
        return "cast to float32, divide, and cast back";
    return NULL;
}

static Ruling check_type(Exec *exec, AivDtype dtype) {
    const char *wanted = types_wanted(exec->instruction, dtype);
    if (wanted) {
        exec_fault(exec, forbidden, "%s does not take %s\nit takes %s", name_of(exec),
                   aiv_dtype_name(dtype), wanted);
        return RULING_VOID;
    }
    const char *help = exec->chip->arch == AIV_ARCH_910B ? way_round_910b(exec->instruction) : NULL;
    if (!help)
        return RULING_FINE;
    exec_fault(exec, forbidden, "the vector unit of %s has no %s for %s\nhelp: %s",
               exec->chip->name, name_of(exec), aiv_dtype_name(dtype), help);
    return RULING_FLAWED;
}

static Ruling check_amount(Exec *exec, const Geometry *geometry) {
    const Instruction *in = exec->instruction;
    bool counted = in->vector.count != BY_REPEATS;
    const char *field = counted ? "count" : "repeats";
    int64_t amount = counted ? in->vector.count : in->vector.repeats;
    if (amount < 0) {
        exec_fault(exec, forbidden, "%s: %s is %" PRId64 "\nit must not be negative", name_of(exec),
                   field, amount);
        return RULING_VOID;
    }
    if (!counted && amount > MAX_REPEATS) {
        exec_fault(exec, forbidden,
                   "%s: repeats is %" PRId64 "\nthe field holds 0 to %d, so Ascend C would cut it "
                   "to %d\nhelp: give a count of elements, or split the call",
                   name_of(exec), amount, MAX_REPEATS, (uint8_t)amount);
        return RULING_FLAWED;
    }
    if (amount == 0 && in->opcode == OP_DUPLICATE && exec->chip->arch == AIV_ARCH_950) {
        const Place *dst = &geometry->places[ROLE_DST];
        exec_fault(exec, left_open,
                   "duplicate to %s: %s is 0\non 950 that is not guaranteed to do nothing\n"
                   "help: skip the call when there is nothing to fill",
                   ub_phrase(exec, dst->at.address, dst->at.buffer).text, field);
        return RULING_FLAWED;
    }
    return RULING_FINE;
}

static Ruling check_stride(Exec *exec, VectorRole role, const char *which, int64_t bytes, int unit,
                           int64_t most) {
    if (bytes >= 0 && bytes % unit == 0 && bytes / unit <= most)
        return RULING_FINE;
    exec_fault(exec, forbidden,
               "%s: the %s stride of %s is %" PRId64 " bytes\nthe field holds 0 to %" PRId64
               " whole units of %d bytes\nhelp: a stride runs from start to start; in Ascend C it "
               "counts these units, not elements",
               name_of(exec), which, vector_role_name(role), bytes, most, unit);
    return bytes < 0 ? RULING_VOID : RULING_FLAWED;
}

static Ruling check_strides(Exec *exec, const Geometry *geometry, VectorRole role) {
    const Place *place = &geometry->places[role];
    Form form = instruction_info(exec->instruction)->form;
    bool binary = geometry->places[ROLE_B].layout || geometry->places[ROLE_CHOICE].layout;
    bool wide =
        form == FORM_REDUCE || form == FORM_BROADCAST || exec->instruction->opcode == OP_MOVE;
    if (place->layout == LAYOUT_RESULTS)
        return check_stride(exec, role, "repeat", place->repeat_stride,
                            place_bytes(place, geometry->lanes), UINT16_MAX);
    if (place->layout != LAYOUT_LANES)
        return RULING_FINE;
    Ruling blocks = check_stride(exec, role, "block", place->block_stride, UB_BLOCK_BYTES,
                                 binary ? UINT8_MAX : UINT16_MAX);
    return worse(blocks, check_stride(exec, role, "repeat", place->repeat_stride, UB_BLOCK_BYTES,
                                      wide ? UINT16_MAX : UINT8_MAX));
}

static Ruling check_blocks_apart(Exec *exec, const Geometry *geometry) {
    const Place *dst = &geometry->places[ROLE_DST];
    if (dst->block_stride != 0 || geometry->repeats == 0 ||
        place_bytes(dst, geometry->end) <= UB_BLOCK_BYTES)
        return RULING_FINE;
    exec_fault(exec, left_open,
               "%s: the block stride of dst is 0\nall blocks of a repeat go to %s, and the result "
               "is undefined\nhelp: a stride runs from start to start, so contiguous is one block",
               name_of(exec), ub_phrase(exec, dst->at.address, dst->at.buffer).text);
    return RULING_FLAWED;
}

static Ruling check_shift(Exec *exec) {
    const Instruction *in = exec->instruction;
    if (in->opcode != OP_SHIFT_LEFT && in->opcode != OP_SHIFT_RIGHT)
        return RULING_FINE;
    int64_t shift = dtype_bits_to_int64(in->dtype, in->vector.value);
    if (shift >= 0)
        return RULING_FINE;
    exec_fault(exec, forbidden, "%s: the shift is %" PRId64 "\nit must not be negative",
               name_of(exec), shift);
    return RULING_FLAWED;
}

Ruling check_vector_fields(Exec *exec, const Geometry *geometry) {
    const Instruction *in = exec->instruction;
    Ruling ruling = check_type(exec, in->dtype);
    if (in->opcode == OP_CAST)
        ruling = worse(ruling, check_type(exec, in->vector.from));
    ruling = worse(ruling, check_amount(exec, geometry));
    for (VectorRole role = 0; role < ROLE_COUNT; role++)
        ruling = worse(ruling, check_strides(exec, geometry, role));
    /* Repeats of a kind at a line are one fault, so errors go before this warning. */
    ruling = worse(ruling, check_shift(exec));
    return worse(ruling, check_blocks_apart(exec, geometry));
}

Ruling check_vector_length(Exec *exec, const Geometry *geometry) {
    if (geometry->repeats <= MAX_COUNTED_REPEATS)
        return RULING_FINE;
    exec_fault(exec, forbidden, "%s repeats more than %d times, which is the simulator's limit",
               name_of(exec), MAX_COUNTED_REPEATS);
    return RULING_VOID;
}
