#include "sim/simd/operands.h"

#include "sim/arithmetic/convert.h"

static const uint8_t zeros[SIMD_MAX_BYTES];

void simd_copy_apart(uint8_t *to, int to_step, const uint8_t *from, int from_step, int size,
                     int count) {
#define COPY(bytes)                 \
    for (int i = 0; i < count; i++) \
    memcpy(to + i * to_step, from + i * from_step, (size_t)(bytes))
    switch (size) {
    case 1: COPY(1); break;
    case 2: COPY(2); break;
    case 4: COPY(4); break;
    default: COPY(size);
    }
#undef COPY
}

static uint8_t *place_of(const SimdUnit *unit, Plane plane, int reg) {
    return unit->planes[plane].items + reg * SIMD_REGISTER_BYTES;
}

static const uint8_t *bytes_in(const SimdUnit *unit, Plane plane, int reg) {
    return plane == PLANE_MARKS && !unit->states.items[reg].marked ? zeros
                                                                   : place_of(unit, plane, reg);
}

const uint8_t *simd_bytes(const SimdUnit *unit, int reg) {
    return bytes_in(unit, unit->plane, reg);
}

/* Where in its lane an element lies. */
static int part_offset(const SimdOp *op, int size) {
    return size < op->step ? op->form.part * size % op->step : 0;
}

void simd_find_active(SimdUnit *unit, const SimdOp *op) {
    Active *active = &unit->active;
    uint16_t mask = op->registers[AIV_SIMD_MASK];
    int lanes = (int)aiv_min(op->lanes, SIMD_MAX_LANES);
    /* A mask goes by the elements of the source. */
    int offset = part_offset(op, simd_size_in_lane(op->form, op->form.from));
    uint64_t key = (uint64_t)op->lanes << 32 | (uint64_t)mask << 16 | op->step << 8 | offset;
    if (key == active->key)
        return;
    active->key = key;
    active->mask = mask;
    active->marked = unit->states.items[mask].marked;
    if (!unit->states.items[mask].written) /* nor is SIMD_NONE, ever */
        memset(active->on, 1, sizeof active->on);
    else
        simd_copy_apart(active->on, 1, place_of(unit, PLANE_DATA, mask) + offset, op->step, 1,
                        lanes);
    if (active->marked)
        simd_copy_apart(active->marks, 1, place_of(unit, PLANE_MARKS, mask) + offset, op->step, 1,
                        lanes);
    int lowest = 0, past = lanes;
    while (past > 0 && !active->on[past - 1])
        past--;
    while (lowest < past && !active->on[lowest])
        lowest++;
    active->unbroken = !memchr(active->on + lowest, 0, (size_t)(past - lowest));
    active->lowest = lowest;
    active->past = mask == SIMD_NONE ? op->lanes : past;
}

static const uint8_t *join_halves(const SimdUnit *unit, Plane plane, int reg, int size, int count,
                                  Room *room) {
    for (int half = 0; half < 2; half++)
        simd_copy_apart(room->bytes + half * size / 2, size, bytes_in(unit, plane, reg + half),
                        size / 2, size / 2, count);
    return room->bytes;
}

const uint8_t *simd_get(const SimdUnit *unit, const SimdOp *op, AivSimdOperand operand, int size,
                        Room *room) {
    int reg = op->registers[operand];
    if (operand == AIV_SIMD_B && op->form.flags & AIV_SIMD_SCALAR) {
        if (unit->plane == PLANE_MARKS)
            return zeros;
        arithmetic_fill(room->bytes, unit->scalars.value, size, op->lanes);
        return room->bytes;
    }
    if (simd_is_pair(op, operand) && size > 1)
        return join_halves(unit, unit->plane, reg, size, op->lanes, room);
    if (size >= op->step)
        return simd_bytes(unit, reg);
    simd_copy_apart(room->bytes, size, simd_bytes(unit, reg) + part_offset(op, size), op->step,
                    size, op->lanes);
    return room->bytes;
}

void simd_get_indices(const SimdUnit *unit, const SimdOp *op, Plane plane, AivDtype type, int count,
                      uint64_t *indices) {
    Room room;
    int reg = op->registers[AIV_SIMD_B], size = simd_size(type);
    widen_integers(type, indices,
                   simd_is_pair(op, AIV_SIMD_B) && size > 1
                       ? join_halves(unit, plane, reg, size, count, &room)
                       : bytes_in(unit, plane, reg),
                   count);
}

void simd_blend(const SimdUnit *unit, const SimdOp *op, int size, uint8_t *lanes,
                const uint8_t *others) {
    const Active *active = &unit->active;
    others = others ?: zeros;
    if (active->lowest > 0)
        memcpy(lanes, others, (size_t)active->lowest * (size_t)size);
    if (active->past < op->lanes)
        memcpy(lanes + active->past * size, others + active->past * size,
               (size_t)(op->lanes - active->past) * (size_t)size);
#define BLEND(Type)                                     \
    for (int i = active->lowest; i < active->past; i++) \
    ((Type *)lanes)[i] = active->on[i] ? ((Type *)lanes)[i] : ((const Type *)others)[i]
    switch (active->unbroken ? 0 : size) {
    case 1: BLEND(uint8_t); break;
    case 2: BLEND(Loose16); break;
    case 4: BLEND(Loose32); break;
    case 8: BLEND(Loose64); break;
    default: break;
    }
#undef BLEND
    for (int i = 0; unit->plane == PLANE_MARKS && active->marked && i < op->lanes; i++)
        if (active->marks[i])
            memset(lanes + i * size, active->marks[i], (size_t)size);
}

void simd_put_all(SimdUnit *unit, const SimdOp *op, AivSimdOperand result, int size,
                  const uint8_t *lanes) {
    int reg = op->registers[result];
    uint8_t *to = place_of(unit, unit->plane, reg);
    if (reg == SIMD_NONE)
        return;
    if (simd_is_pair(op, result) && size > 1) {
        for (int half = 0; half < 2; half++)
            simd_copy_apart(to + half * SIMD_REGISTER_BYTES, size / 2, lanes + half * size / 2,
                            size, size / 2, op->lanes);
    } else if (size >= op->step) {
        memcpy(to, lanes, (size_t)op->lanes * (size_t)size);
    } else {
        if (!(op->form.flags & AIV_SIMD_MERGES) || simd_bytes(unit, reg) == zeros)
            memset(to, 0, SIMD_REGISTER_BYTES);
        simd_copy_apart(to + part_offset(op, size), op->step, lanes, size, size, op->lanes);
    }
}

void simd_put(SimdUnit *unit, const SimdOp *op, AivSimdOperand result, int size, uint8_t *lanes) {
    Room room;
    if (op->registers[AIV_SIMD_MASK] != SIMD_NONE)
        simd_blend(unit, op, size, lanes,
                   op->form.flags & AIV_SIMD_MERGES ? simd_get(unit, op, result, size, &room)
                                                    : NULL);
    simd_put_all(unit, op, result, size, lanes);
}

void simd_put_bytes(SimdUnit *unit, const SimdOp *op, int offset, const uint8_t *from, int bytes) {
    uint8_t *to = place_of(unit, unit->plane, op->registers[AIV_SIMD_DST]);
    int size = simd_size(op->form.type);
    if (op->statement || simd_is_pair(op, AIV_SIMD_DST)) {
        Room room;
        memset(room.bytes, 0, (size_t)op->lanes * (size_t)size);
        memcpy(room.bytes + offset, from, (size_t)bytes);
        simd_put_all(unit, op, AIV_SIMD_DST, size, room.bytes);
    } else {
        memset(to, 0, SIMD_REGISTER_BYTES);
        memcpy(to + offset, from, (size_t)bytes);
    }
}

void simd_wrote(SimdUnit *unit, const SimdOp *op, RegisterState state) {
    state.written = true;
    for (AivSimdOperand result = AIV_SIMD_DST; result <= AIV_SIMD_DST2; result++) {
        int reg = op->registers[result], last = reg + simd_is_pair(op, result);
        if (reg == SIMD_NONE)
            continue;
        unit->states.items[reg] = unit->states.items[last] = state;
        if (unit->active.mask == reg || unit->active.mask == last)
            unit->active.key = 0;
    }
}

static int operand_size(const SimdOp *op, AivSimdOperand operand) {
    bool carries = simd_info(op)->function == simd_with_carry;
    if (operand == AIV_SIMD_DST ? op->form.code == AIV_SIMD_COMPARE
                                : carries && (operand == AIV_SIMD_DST2 || operand == AIV_SIMD_C))
        return 1;
    return simd_size_in_lane(op->form, operand <= AIV_SIMD_DST2 ? op->form.type : op->form.from);
}

/* Takes the marks off the lanes in which either operand is a true 0. */
static void clear_by_zeros(SimdUnit *unit, const SimdOp *op, uint8_t *marks) {
    int size = simd_size(op->form.type);
    for (AivSimdOperand source = AIV_SIMD_A; source <= AIV_SIMD_B; source++) {
        Room data_room, mark_room;
        unit->plane = PLANE_DATA;
        const uint8_t *data = simd_get(unit, op, source, size, &data_room);
        unit->plane = PLANE_MARKS;
        const uint8_t *own = simd_get(unit, op, source, size, &mark_room);
        for (int i = 0; i < op->lanes; i++)
            if (!simd_first_mark(data + i * size, size) && !simd_first_mark(own + i * size, size))
                marks[i] = 0;
    }
}

void simd_mark_lanes(SimdUnit *unit, const SimdOp *op) {
    Room room;
    uint8_t marks[SIMD_MAX_BYTES];
    memset(marks, 0, op->lanes);
    for (AivSimdOperand source = AIV_SIMD_A; source <= AIV_SIMD_C; source++) {
        if (!simd_state(unit, op, source).marked)
            continue;
        int size = operand_size(op, source);
        const uint8_t *from = simd_get(unit, op, source, size, &room);
        for (int i = 0; i < op->lanes; i++)
            marks[i] = marks[i] ?: simd_first_mark(from + i * size, size);
    }
    if (simd_zero_absorbs(op))
        clear_by_zeros(unit, op, marks);
    for (AivSimdOperand result = AIV_SIMD_DST; result <= AIV_SIMD_DST2; result++) {
        if (op->registers[result] == SIMD_NONE)
            continue;
        int size = operand_size(op, result);
        for (int byte = 0; byte < size; byte++)
            simd_copy_apart(room.bytes + byte, size, marks, 1, 1, op->lanes);
        simd_put(unit, op, result, size, room.bytes);
    }
}
