/* Elements from one type to another: casts, and the wide forms in which arithmetic is done.
 * Elements lie end to end, at any alignment. */
#pragma once

#include <aivsim/vector.h>

typedef float LooseFloat __attribute__((aligned(1), may_alias));
typedef double LooseDouble __attribute__((aligned(1), may_alias));
typedef uint16_t Loose16 __attribute__((aligned(1), may_alias));
typedef uint32_t Loose32 __attribute__((aligned(1), may_alias));
typedef uint64_t Loose64 __attribute__((aligned(1), may_alias));

/* What comes of a value that the type cannot hold. */
typedef enum Overflow {
    OVERFLOW_SATURATES_INTEGERS, /* and a float becomes an infinity, as its rounding has it */
    OVERFLOW_WRAPS,              /* an integer keeps its low bits */
    OVERFLOW_SATURATES_ALL       /* a float too stops at the largest that is finite, and NaN is 0 */
} Overflow;

typedef struct Conversion {
    AivDtype to, from;
    AivRoundMode round;
    Overflow overflow;
} Conversion;

/* A NaN gives the integer 0. From a float type to itself, it rounds to a whole number. Complex
 * types go to each other part by part. Of a type that has pairs, `count` counts single values.
 * float8_e8m0 takes a value's exponent, whatever the rounding. `out` does not overlap `in`. */
void convert_elements(Conversion how, void *out, const void *in, int count);

/* An infinity becomes the largest finite value of its sign, and a NaN 0. */
void convert_saturate_floats(AivDtype dtype, void *elements, int count);

/* Any float type up to float32. Narrowing gives one NaN for all. */
void widen_floats(AivDtype dtype, float *to, const void *from, int count);
void narrow_floats(AivDtype dtype, void *to, const float *from, int count);

/* Any float type. Narrowing rounds once, to nearest. */
void widen_to_doubles(AivDtype dtype, double *to, const void *from, int count);
void narrow_from_doubles(AivDtype dtype, void *to, const double *from, int count);

/* The bits of any type of up to 8 bytes, with an integer's sign extended. Narrowing wraps. */
void widen_integers(AivDtype dtype, uint64_t *to, const void *from, int count);
void narrow_integers(AivDtype dtype, void *to, const uint64_t *from, int count);
