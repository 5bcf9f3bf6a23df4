/* The functions of the operations that calculate: lane by lane, and across the lanes. */
#include "sim/arithmetic/convert.h"
#include "sim/data/dtype.h"
#include "sim/simd/operands.h"

static AivDtype arithmetic_type(AivDtype type) {
    return type == AIV_BOOL ? AIV_UINT8 : type;
}

static Calculation calculation_of(const SimdOp *op) {
    const SimdInfo *info = simd_info(op);
    return (Calculation){info->arithmetic, arithmetic_type(op->form.type),
                         simd_is_iterative(info->cost) &&
                             info->arithmetic != ARITHMETIC_REMAINDER &&
                             !(op->form.flags & AIV_SIMD_SUBNORMALS)};
}

/* A source, in the type of the result. */
static const uint8_t *widened(const SimdUnit *unit, const SimdOp *op, AivSimdOperand source,
                              Room *room) {
    if (op->form.from == op->form.type)
        return simd_get(unit, op, source, simd_size(op->form.type), room);
    Room narrow;
    convert_elements((Conversion){op->form.type, op->form.from}, room->bytes,
                     simd_get(unit, op, source, simd_size(op->form.from), &narrow), op->lanes);
    return room->bytes;
}

void simd_lanewise(SimdUnit *unit, const SimdOp *op) {
    Calculation how = calculation_of(op);
    Room rooms[3], result;
    const uint8_t *sources[3] = {0};
    for (int i = 0; i < arithmetic_operand_count(how.operation); i++)
        sources[i] = widened(unit, op, AIV_SIMD_A + i, &rooms[i]);
    arithmetic_compute(how, result.bytes, sources[0], sources[1], sources[2], op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, simd_size(op->form.type), result.bytes);
}

void simd_multiply_wide(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room rooms[2], upper, lower;
    const uint8_t *a = simd_get(unit, op, AIV_SIMD_A, size, &rooms[0]);
    const uint8_t *b = simd_get(unit, op, AIV_SIMD_B, size, &rooms[1]);
    arithmetic_compute(calculation_of(op), upper.bytes, a, b, NULL, op->lanes);
    arithmetic_compute((Calculation){ARITHMETIC_MULTIPLY, op->form.type}, lower.bytes, a, b, NULL,
                       op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, size, upper.bytes);
    simd_put(unit, op, AIV_SIMD_DST2, size, lower.bytes);
}

void simd_with_carry(SimdUnit *unit, const SimdOp *op) {
    bool subtracts = op->form.code == AIV_SIMD_SUB_CARRY;
    Room rooms[3];
    const Loose32 *a = (const Loose32 *)simd_get(unit, op, AIV_SIMD_A, 4, &rooms[0]);
    const Loose32 *b = (const Loose32 *)simd_get(unit, op, AIV_SIMD_B, 4, &rooms[1]);
    const uint8_t *carried = simd_get(unit, op, AIV_SIMD_C, 1, &rooms[2]);
    uint32_t sums[SIMD_MAX_LANES];
    uint8_t carries[SIMD_MAX_LANES];
    for (int i = 0; i < op->lanes; i++) {
        bool carry = op->registers[AIV_SIMD_C] == SIMD_NONE ? subtracts : carried[i];
        uint64_t sum = (uint64_t)a[i] + (subtracts ? ~b[i] : b[i]) + carry;
        sums[i] = (uint32_t)sum;
        carries[i] = (uint8_t)(sum >> 32);
    }
    simd_put(unit, op, AIV_SIMD_DST, 4, (uint8_t *)sums);
    simd_put(unit, op, AIV_SIMD_DST2, 1, carries);
}

static void put_converted(SimdUnit *unit, const SimdOp *op, const uint8_t *lanes) {
    AivSimdForm form = op->form;
    Overflow overflow = form.flags & AIV_SIMD_SATURATES ? OVERFLOW_SATURATES_ALL
                        : form.flags & AIV_SIMD_WRAPS   ? OVERFLOW_WRAPS
                                                        : OVERFLOW_SATURATES_INTEGERS;
    Room result;
    convert_elements((Conversion){form.type, form.from, form.mode, overflow}, result.bytes, lanes,
                     op->lanes * simd_values_in_lane(form));
    simd_put(unit, op, AIV_SIMD_DST, simd_size_in_lane(form, form.type), result.bytes);
}

void simd_cast(SimdUnit *unit, const SimdOp *op) {
    Room room;
    int size = simd_size_in_lane(op->form, op->form.from);
    put_converted(unit, op, simd_get(unit, op, AIV_SIMD_A, size, &room));
}

void simd_multiply_cast(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.from);
    Room a, b, product;
    arithmetic_compute((Calculation){ARITHMETIC_MULTIPLY, op->form.from}, product.bytes,
                       simd_get(unit, op, AIV_SIMD_A, size, &a),
                       simd_get(unit, op, AIV_SIMD_B, size, &b), NULL, op->lanes);
    put_converted(unit, op, product.bytes);
}

void simd_compare(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room a, b;
    uint8_t truths[SIMD_MAX_LANES];
    arithmetic_compare(op->form.mode, arithmetic_type(op->form.type), truths,
                       simd_get(unit, op, AIV_SIMD_A, size, &a),
                       simd_get(unit, op, AIV_SIMD_B, size, &b), op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, 1, truths);
}

void simd_arange(SimdUnit *unit, const SimdOp *op) {
    AivDtype type = op->form.type;
    int32_t steps[SIMD_MAX_LANES];
    for (int i = 0; i < op->lanes; i++)
        steps[i] = op->form.mode ? op->lanes - 1 - i : i;
    Room lanes, start;
    convert_elements((Conversion){type, AIV_INT32, AIV_CAST_RINT, OVERFLOW_WRAPS}, lanes.bytes,
                     steps, op->lanes);
    arithmetic_fill(start.bytes, unit->scalars.value, simd_size(type), op->lanes);
    arithmetic_compute(calculation_of(op), lanes.bytes, lanes.bytes, start.bytes, NULL, op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, simd_size(type), lanes.bytes);
}

void simd_duplicate(SimdUnit *unit, const SimdOp *op) {
    Room lanes;
    arithmetic_fill(lanes.bytes, unit->scalars.value, simd_size(op->form.type), op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, simd_size(op->form.type), lanes.bytes);
}

/* ---- Across the lanes ---- */

/* The first active lane that holds the result, or a NaN if that is one. */
static uint64_t lane_of(const SimdUnit *unit, const SimdOp *op, const uint8_t *lanes,
                        const uint8_t *result) {
    AivDtype type = op->form.type;
    size_t size = (size_t)simd_size(type);
    for (int i = unit->active.lowest; i < unit->active.past; i++) {
        double value = aiv_element(type, lanes, i);
        if (unit->active.on[i] && (value != value || memcmp(lanes + i * size, result, size) == 0))
            return (uint64_t)i;
    }
    return 0;
}

static void reduce_marks(SimdUnit *unit, const SimdOp *op, int group, int results) {
    int size = simd_size(op->form.type), from = simd_size(op->form.from);
    Room room, lanes, marks;
    memcpy(lanes.bytes, simd_get(unit, op, AIV_SIMD_A, from, &room),
           (size_t)op->lanes * (size_t)from);
    simd_blend(unit, op, from, lanes.bytes, NULL);
    for (int i = 0; i < results; i++) {
        int first = group < op->lanes ? i * group : 0;
        memset(marks.bytes + i * size,
               simd_first_mark(lanes.bytes + first * from, (int)aiv_min(group, op->lanes) * from),
               (size_t)size);
    }
    simd_put_bytes(unit, op, 0, marks.bytes, results * size);
}

/* Neighbours are combined in pairs, and each partial result is rounded to the type. */
void simd_reduce(SimdUnit *unit, const SimdOp *op) {
    Calculation how = calculation_of(op);
    int size = simd_size(op->form.type), levels = 0;
    while (1 << levels < (op->form.mode ? aiv_min(op->form.mode, op->lanes) : op->lanes))
        levels++;
    int count = (int)aiv_align_up(op->lanes, 1 << levels), results = count >> levels;
    bool with_lane = op->form.part && results == 1 && how.operation != ARITHMETIC_ADD;
    if (unit->plane == PLANE_MARKS) {
        reduce_marks(unit, op, 1 << levels, results + with_lane);
        return;
    }
    Room room, lanes;
    const uint8_t *source = widened(unit, op, AIV_SIMD_A, &room);
    uint64_t identity = arithmetic_identity(how);
    arithmetic_fill(lanes.bytes, identity, size, count);
    for (int i = unit->active.lowest; i < unit->active.past; i++)
        if (unit->active.on[i])
            memcpy(lanes.bytes + i * size, source + i * size, (size_t)size);
    arithmetic_fold(how, lanes.bytes, count, levels);
    if (with_lane)
        arithmetic_fill(lanes.bytes + size, lane_of(unit, op, source, lanes.bytes), size, 1);
    simd_put_bytes(unit, op, 0, lanes.bytes, (results + with_lane) * size);
}

void simd_histogram(SimdUnit *unit, const SimdOp *op) {
    enum { BINS = SIMD_REGISTER_BYTES / sizeof(uint16_t) };
    const uint8_t *source = simd_bytes(unit, op->registers[AIV_SIMD_A]);
    uint16_t bins[BINS], counts[2 * BINS] = {0};
    memcpy(bins, simd_bytes(unit, op->registers[AIV_SIMD_C]), sizeof bins);
    if (unit->plane == PLANE_MARKS) {
        uint8_t marks[SIMD_MAX_LANES];
        memcpy(marks, source, sizeof marks);
        simd_blend(unit, op, 1, marks, NULL);
        if (simd_first_mark(marks, sizeof marks))
            memset(bins, simd_first_mark(marks, sizeof marks), sizeof bins);
    } else {
        for (int i = 0; i < op->lanes; i++)
            counts[source[i]] += unit->active.on[i] != 0;
        for (int i = 1; op->form.mode && i < 2 * BINS; i++)
            counts[i] += counts[i - 1];
        for (int i = 0; i < BINS; i++)
            bins[i] += counts[op->form.part % 2 * BINS + i];
    }
    simd_put_bytes(unit, op, 0, (uint8_t *)bins, sizeof bins);
}
