/* What operations on elements compute: for tensor operations, registers, threads and atomics alike.
 *
 * Floats follow IEEE 754, with subnormals. A result is worked out in double and rounded once, to
 * nearest. Every NaN that arithmetic gives has one bit pattern, while abs and negation keep a
 * payload. Max and min pass a NaN on. The device's own approximations are not modelled.
 *
 * Integers wrap, and a division by zero gives all ones. Nothing traps, so lanes that are inactive
 * may be computed too, whatever they hold. */
#pragma once

#include <aivsim/vector.h>

typedef enum Arithmetic {
#define OPERATION(name, ...) ARITHMETIC_##name,
#include "sim/arithmetic/operations.def"
#undef OPERATION
    ARITHMETIC_COUNT
} Arithmetic;

int arithmetic_operand_count(Arithmetic operation);

/* ---- Elements that lie end to end, at any alignment ---- */

typedef struct Calculation {
    Arithmetic operation;
    AivDtype dtype; /* a complex type has only ADD, SUBTRACT, MULTIPLY and DIVIDE */
    bool flush;     /* subnormal operands and results become zeros of their sign */
} Calculation;

/* An operand that the operation lacks may be NULL. `out` may be an operand, but must not overlap
 * one in part. */
void arithmetic_compute(Calculation how, void *out, const void *a, const void *b, const void *c,
                        int count);

/* Gives a byte for each element: 1 if the comparison holds, and else 0. */
void arithmetic_compare(AivCmpMode mode, AivDtype dtype, uint8_t *truths, const void *a,
                        const void *b, int count);

/* Combines neighbours in pairs, `levels` times over, so that each partial result is rounded to the
 * type. The count >> levels results replace the first elements. */
void arithmetic_fold(Calculation how, void *elements, int count, int levels);

/* The bits of the element that changes no result of ADD, MAX or MIN. */
uint64_t arithmetic_identity(Calculation how);

void arithmetic_fill(void *out, uint64_t bits, int size, int count);

/* ---- Lanes of 64 bits: a signed integer has its sign extended, and all else has zeros above ----
 */

enum { LANE_BLOCK = 32 };

/* An operand, in blocks of LANE_BLOCK lanes. With a step of 0, one block serves for all. */
typedef struct Source {
    const uint64_t *lanes;
    ptrdiff_t step;
} Source;

/* There are three operands, whatever the operation. `count` is a multiple of LANE_BLOCK. `out` may
 * be an operand's lanes, unless its step is 0. */
void arithmetic_on_lanes(Calculation how, uint64_t *out, const Source *operands, int count);

uint64_t arithmetic_on_scalars(Calculation how, uint64_t a, uint64_t b, uint64_t c);
