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

static bool on_910b(const Exec *exec) {
    return exec->chip->arch == AIV_ARCH_910B;
}

static Ruling check_most_repeats(Exec *exec, const char *field, int64_t amount) {
    int most = vector_row(exec->instruction)->most_repeats ?: MAX_REPEATS;
    if (amount <= most)
        return RULING_FINE;
    exec_fault(exec, forbidden,
               "%s: %s is %" PRId64 "\nthe field holds 0 to %d, so Ascend C would cut it "
               "to %" PRId64 "\nhelp: give a count of elements, or split the call",
               name_of(exec), field, amount, most, amount & most);
    return RULING_FLAWED;
}

static Ruling check_empty(Exec *exec, const Geometry *geometry, const char *field) {
    if (!(vector_row(exec->instruction)->rules &
          (on_910b(exec) ? RULE_EMPTY_ON_910B : RULE_EMPTY_ON_950)))
        return RULING_FINE;
    UbAddress dst = geometry->places[0].at;
    exec_fault(exec, left_open,
               "%s to %s: %s is 0\n%s\nhelp: skip the call when there is nothing to do",
               name_of(exec), ub_phrase(exec, dst.address, dst.buffer).text, field,
               on_910b(exec) ? "the documents say that this does nothing, but an operator that "
                               "failed on 910B with error 507035 was mended by skipping it"
                             : "on 950 that is not guaranteed to do nothing");
    return RULING_FLAWED;
}

static Ruling check_count(Exec *exec, const Geometry *geometry) {
    const Instruction *in = exec->instruction;
    const VectorRow *row = vector_row(in);
    int64_t count = in->vector.count;
    bool by_value = row->rules & RULE_VALUE_DIVIDES;
    uint64_t multiple = by_value ? in->vector.value : (uint64_t)row->count_multiple;
    if (multiple ? count % multiple != 0 : by_value) {
        exec_fault(exec, forbidden, "%s: count is %" PRId64 "\nit must be a multiple of %" PRIu64,
                   name_of(exec), count, multiple);
        return RULING_VOID;
    }
    if (on_910b(exec) && row->rules & RULE_WHOLE_ON_910B && count % geometry->lanes != 0) {
        exec_fault(exec, left_open,
                   "%s: count is %" PRId64 ", which is not a whole number of 256-byte repeats\n"
                   "910B leaves out the last %" PRId64 " elements, and does not write their bits\n"
                   "help: round the count up to a multiple of %d",
                   name_of(exec), count, count % geometry->lanes, geometry->lanes);
        return RULING_FLAWED;
    }
    return check_most_repeats(exec, "rows", in->vector.rows);
}

static Ruling check_amount(Exec *exec, const Geometry *geometry) {
    const Instruction *in = exec->instruction;
    const VectorOperands *vector = &in->vector;
    bool counted = vector->count != BY_REPEATS || vector_row(in)->rules & RULE_COUNT_ONLY;
    const char *field = vector->rows < 0 ? "rows" : counted ? "count" : "repeats";
    int64_t amount = vector->rows < 0 ? vector->rows : counted ? vector->count : vector->repeats;
    if (amount < 0) {
        exec_fault(exec, forbidden, "%s: %s is %" PRId64 "\nit must not be negative", name_of(exec),
                   field, amount);
        return RULING_VOID;
    }
    if (vector->rows > 0 && !counted) {
        exec_fault(exec, forbidden, "%s: rows go with a count, not with repeats", name_of(exec));
        return RULING_VOID;
    }
    if (amount == 0)
        return check_empty(exec, geometry, field);
    return counted ? check_count(exec, geometry) : check_most_repeats(exec, field, amount);
}

static Ruling check_stride(Exec *exec, const char *operand, const char *which, int64_t bytes,
                           int unit, int64_t most) {
    if (most == 0 || (bytes >= 0 && bytes % unit == 0 && bytes / unit <= most))
        return RULING_FINE;
    exec_fault(exec, forbidden,
               "%s: the %s stride of %s is %" PRId64 " bytes\nthe field holds 0 to %" PRId64
               " whole units of %d bytes\nhelp: a stride runs from start to start; in Ascend C it "
               "counts these units, not elements",
               name_of(exec), which, operand, bytes, most, unit);
    return bytes < 0 ? RULING_VOID : RULING_FLAWED;
}

static Ruling check_strides(Exec *exec, const Geometry *geometry, int role) {
    const Instruction *in = exec->instruction;
    const OperandRow *row = &vector_row(in)->operands[role];
    const Place *place = &geometry->places[role];
    Ruling blocks = check_stride(exec, row->name, "block", place->block_stride, UB_BLOCK_BYTES,
                                 row->most_block_stride);
    if (place->repeat_stride == vector_default_strides(in, role).repeat_stride)
        return blocks;
    return worse(blocks, check_stride(exec, row->name, "repeat", place->repeat_stride,
                                      vector_stride_unit(in, role), row->most_repeat_stride));
}

static Ruling check_blocks_apart(Exec *exec, const Geometry *geometry) {
    const Place *dst = &geometry->places[0];
    if (!dst->writes || dst->block_stride != 0 || geometry->repeats == 0 ||
        place_bytes(dst, geometry->end) <= UB_BLOCK_BYTES)
        return RULING_FINE;
    exec_fault(exec, left_open,
               "%s: the block stride of dst is 0\nall blocks of a repeat go to %s, and the result "
               "is undefined\nhelp: a stride runs from start to start, so contiguous is one block",
               name_of(exec), ub_phrase(exec, dst->at.address, dst->at.buffer).text);
    return RULING_FLAWED;
}

static Ruling check_whole_bytes(Exec *exec, const Geometry *g) {
    const unsigned __int128 even = ~(unsigned __int128)0 / 3;
    if (g->dtype == g->from || !(dtype_is_pair(g->dtype) || dtype_is_pair(g->from)) ||
        g->repeats == 0 || (g->last_end % 2 == 0 && ((g->mask ^ g->mask >> 1) & even) == 0))
        return RULING_FINE;
    exec_fault(exec, forbidden,
               "%s takes only one of the two 4-bit values in a byte\nhelp: give an even count, or "
               "a mask whose bits come in pairs",
               name_of(exec));
    return RULING_FLAWED;
}

static Ruling check_shift(Exec *exec) {
    const Instruction *in = exec->instruction;
    if (!(vector_row(in)->rules & RULE_VALUE_SHIFTS))
        return RULING_FINE;
    int64_t shift = dtype_bits_to_int64(in->dtype, in->vector.value);
    int width = 8 * aiv_dtype_bytes(in->dtype);
    if (shift < 0)
        exec_fault(exec, forbidden, "%s: the shift is %" PRId64 "\nit must not be negative",
                   name_of(exec), shift);
    else if (on_910b(exec) && shift > width)
        exec_fault(exec, left_open, "%s: the shift is %" PRId64 "\non 910B it must be at most %d",
                   name_of(exec), shift, width);
    else
        return RULING_FINE;
    return RULING_FLAWED;
}

Ruling check_vector_fields(Exec *exec, const Geometry *geometry) {
    if (!check_vector_meaning(exec))
        return RULING_VOID;
    /* Repeats of a kind at a line are one fault, so what can be only a warning goes last. */
    Ruling ruling = RULING_FINE;
    for (int role = 0; role < MAX_VECTOR_OPERANDS; role++)
        ruling = worse(ruling, check_strides(exec, geometry, role));
    ruling = worse(ruling, check_amount(exec, geometry));
    ruling = worse(ruling, check_whole_bytes(exec, geometry));
    ruling = worse(ruling, check_shift(exec));
    ruling = worse(ruling, check_vector_types(exec, geometry));
    return worse(ruling, check_blocks_apart(exec, geometry));
}

Ruling check_vector_length(Exec *exec, const Geometry *geometry) {
    if (geometry->repeats <= MAX_COUNTED_REPEATS)
        return RULING_FINE;
    exec_fault(exec, forbidden, "%s repeats more than %d times, which is the simulator's limit",
               name_of(exec), MAX_COUNTED_REPEATS);
    return RULING_VOID;
}
