/* The functions of the operations that move lanes about, and of those that make masks. */
#include "sim/arithmetic/convert.h"
#include "sim/simd/operands.h"

static void copy_source(const SimdUnit *unit, const SimdOp *op, AivSimdOperand source, int size,
                        uint8_t *to, int step) {
    Room room;
    const uint8_t *lanes = simd_get(unit, op, source, size, &room);
    if (step == size)
        memcpy(to, lanes, (size_t)op->lanes * (size_t)size);
    else
        simd_copy_apart(to, step, lanes, size, size, op->lanes);
}

void simd_move(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room lanes;
    copy_source(unit, op, AIV_SIMD_A, size, lanes.bytes, size);
    simd_put(unit, op, AIV_SIMD_DST, size, lanes.bytes);
}

void simd_broadcast(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type), lane = op->form.mode ? op->lanes - 1 : 0;
    Room room, lanes;
    simd_copy_apart(lanes.bytes, size, simd_get(unit, op, AIV_SIMD_A, size, &room) + lane * size, 0,
                    size, op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, size, lanes.bytes);
}

void simd_select(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room room, lanes;
    copy_source(unit, op, AIV_SIMD_A, size, lanes.bytes, size);
    simd_blend(unit, op, size, lanes.bytes, simd_get(unit, op, AIV_SIMD_B, size, &room));
    simd_put_all(unit, op, AIV_SIMD_DST, size, lanes.bytes);
}

void simd_interleave(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room both;
    copy_source(unit, op, AIV_SIMD_A, size, both.bytes, 2 * size);
    copy_source(unit, op, AIV_SIMD_B, size, both.bytes + size, 2 * size);
    simd_put_all(unit, op, AIV_SIMD_DST, size, both.bytes);
    simd_put_all(unit, op, AIV_SIMD_DST2, size, both.bytes + op->lanes * size);
}

void simd_deinterleave(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room both, lanes;
    copy_source(unit, op, AIV_SIMD_A, size, both.bytes, size);
    copy_source(unit, op, AIV_SIMD_B, size, both.bytes + op->lanes * size, size);
    for (int odd = 0; odd < 2; odd++) {
        simd_copy_apart(lanes.bytes, size, both.bytes + odd * size, 2 * size, size, op->lanes);
        simd_put_all(unit, op, AIV_SIMD_DST + odd, size, lanes.bytes);
    }
}

/* Where the half of a register starts that a pack or an unpack names. */
static int half_offset(const SimdOp *op) {
    return op->form.mode && !op->form.pairs ? SIMD_REGISTER_BYTES / 2 : 0;
}

void simd_pack(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type);
    Room room, lanes;
    simd_copy_apart(lanes.bytes, size, simd_get(unit, op, AIV_SIMD_A, 2 * size, &room), 2 * size,
                    size, op->lanes);
    simd_put_bytes(unit, op, half_offset(op), lanes.bytes, op->lanes * size);
}

void simd_unpack(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.from);
    const uint8_t *half = simd_bytes(unit, op->registers[AIV_SIMD_A]) + half_offset(op);
    Room lanes;
    if (unit->plane == PLANE_DATA)
        convert_elements((Conversion){op->form.type, op->form.from, .overflow = OVERFLOW_WRAPS},
                         lanes.bytes, half, op->lanes);
    for (int copy = 0; copy < 2 && unit->plane == PLANE_MARKS; copy++)
        simd_copy_apart(lanes.bytes + copy * size, 2 * size, half, size, size, op->lanes);
    simd_put_all(unit, op, AIV_SIMD_DST, 2 * size, lanes.bytes);
}

void simd_permute(SimdUnit *unit, const SimdOp *op) {
    static const AivDtype index_types[] = {AIV_UINT8, AIV_UINT16, AIV_UINT32, AIV_UINT64};
    int size = simd_size(op->form.type);
    uint64_t indices[SIMD_MAX_LANES];
    Room rooms[2], lanes;
    const uint8_t *source = simd_get(unit, op, AIV_SIMD_A, size, &rooms[0]);
    const uint8_t *index_marks = simd_get(unit, op, AIV_SIMD_B, size, &rooms[1]);
    simd_get_indices(unit, op, PLANE_DATA, index_types[__builtin_ctz((unsigned)size)], op->lanes,
                     indices);
    for (int i = 0; i < op->lanes; i++) {
        bool lost = unit->plane == PLANE_MARKS && simd_first_mark(index_marks + i * size, size);
        memcpy(lanes.bytes + i * size,
               lost ? index_marks + i * size : source + indices[i] % op->lanes * (size_t)size,
               (size_t)size);
    }
    simd_put_all(unit, op, AIV_SIMD_DST, size, lanes.bytes);
}

void simd_squeeze(SimdUnit *unit, const SimdOp *op) {
    int size = simd_size(op->form.type), kept = 0;
    Room room, lanes;
    const uint8_t *source = simd_get(unit, op, AIV_SIMD_A, size, &room);
    for (int i = unit->active.lowest; i < unit->active.past; i++)
        if (unit->active.on[i])
            memcpy(lanes.bytes + kept++ * size, source + i * size, (size_t)size);
    simd_put_bytes(unit, op, 0, lanes.bytes, kept * size);
}

void simd_count_below(SimdUnit *unit, const SimdOp *op) {
    uint64_t counts[SIMD_MAX_LANES] = {0};
    for (int i = 1; i < op->lanes; i++)
        counts[i] = counts[i - 1] + (unit->active.on[i - 1] != 0);
    Room lanes;
    narrow_integers(op->form.type, lanes.bytes, counts, op->lanes);
    simd_put_all(unit, op, AIV_SIMD_DST, simd_size(op->form.type), lanes.bytes);
}

/* ---- Masks ---- */

/* With mode 1 the count is signed. */
void simd_mask_first(SimdUnit *unit, const SimdOp *op) {
    uint64_t count = op->form.mode && (int64_t)unit->scalars.value < 0 ? 0 : unit->scalars.value;
    uint8_t on[SIMD_MAX_LANES] = {0};
    memset(on, 1, count < op->lanes ? count : op->lanes);
    simd_put(unit, op, AIV_SIMD_DST, 1, on);
}

void simd_mask_every(SimdUnit *unit, const SimdOp *op) {
    uint8_t on[SIMD_MAX_LANES] = {0};
    for (int i = 0; i < op->lanes; i += op->form.mode ?: 1)
        on[i] = 1;
    simd_put_all(unit, op, AIV_SIMD_DST, 1, on);
}

void simd_mask_not(SimdUnit *unit, const SimdOp *op) {
    const uint8_t *source = simd_bytes(unit, op->registers[AIV_SIMD_A]);
    uint8_t on[SIMD_MAX_LANES];
    for (int i = 0; i < op->lanes; i++)
        on[i] = !source[i];
    simd_put(unit, op, AIV_SIMD_DST, 1, on);
}

void simd_mask_bits(SimdUnit *unit, const SimdOp *op) {
    const uint8_t *bits = simd_bytes(unit, op->registers[AIV_SIMD_A]) +
                          op->form.mode * op->lanes / 8 % SIMD_REGISTER_BYTES;
    uint8_t on[SIMD_REGISTER_BYTES];
    for (int i = 0; i < SIMD_REGISTER_BYTES; i++) {
        int lane = i / op->step;
        on[i] = unit->plane == PLANE_MARKS ? bits[lane / 8] : bits[lane / 8] >> lane % 8 & 1;
    }
    simd_put_bytes(unit, op, 0, on, sizeof on);
}
