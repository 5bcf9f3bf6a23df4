/* How an operation's function gets at its registers. Whatever their layout, it sees an operand as
 * elements end to end, one for each lane. */
#pragma once

#include <string.h>

#include "sim/simd/unit.h"

/* Room for an operand, or for two by turns. */
typedef struct Room {
    _Alignas(64) uint8_t bytes[2 * SIMD_MAX_BYTES];
} Room;

static inline RegisterState simd_state(const SimdUnit *unit, const SimdOp *op,
                                       AivSimdOperand operand) {
    const RegisterState *low = &unit->states.items[op->registers[operand]];
    const RegisterState *high = low + simd_is_pair(op, operand);
    return (RegisterState){low->loaded || high->loaded, low->marked || high->marked};
}

/* Sets unit->active. */
void simd_find_active(SimdUnit *unit, const SimdOp *op);

/* The lanes of a source, in `room` or in place. With AIV_SIMD_SCALAR, b is the value. */
const uint8_t *simd_get(const SimdUnit *unit, const SimdOp *op, AivSimdOperand operand, int size,
                        Room *room);

/* The elements of b, which lie end to end whatever the step, as whole numbers. */
void simd_get_indices(const SimdUnit *unit, const SimdOp *op, Plane plane, AivDtype type, int count,
                      uint64_t *indices);

/* The bytes of one register, in the plane at work. */
const uint8_t *simd_bytes(const SimdUnit *unit, int reg);

/* Replaces the inactive lanes by those of `others`, or by zeros if it is NULL. */
void simd_blend(const SimdUnit *unit, const SimdOp *op, int size, uint8_t *lanes,
                const uint8_t *others);

/* Writes every lane of a result. */
void simd_put_all(SimdUnit *unit, const SimdOp *op, AivSimdOperand result, int size,
                  const uint8_t *lanes);

/* Writes the active lanes, and merges or zeroes the others. It changes `lanes`. */
void simd_put(SimdUnit *unit, const SimdOp *op, AivSimdOperand result, int size, uint8_t *lanes);

/* Writes `bytes` of dst from `offset` on, and zeroes the rest. */
void simd_put_bytes(SimdUnit *unit, const SimdOp *op, int offset, const uint8_t *from, int bytes);

/* Ends an operation: its results now have this state. */
void simd_wrote(SimdUnit *unit, const SimdOp *op, RegisterState state);

/* Copies `count` elements that lie the given numbers of bytes apart. */
void simd_copy_apart(uint8_t *to, int to_step, const uint8_t *from, int from_step, int size,
                     int count);

/* The first mark among some bytes that is not 0; or 0. */
static inline uint8_t simd_first_mark(const uint8_t *marks, int count) {
    for (int i = 0; i < count; i++)
        if (marks[i])
            return marks[i];
    return 0;
}

/* Whether a source of 0 decides the result, whatever the other holds. */
static inline bool simd_zero_absorbs(const SimdOp *op) {
    return op->form.code == AIV_SIMD_AND ||
           (op->form.code == AIV_SIMD_MUL && op->form.type <= AIV_UINT64);
}

/* The marks of an operation whose lanes do not meet. */
void simd_mark_lanes(SimdUnit *unit, const SimdOp *op);
