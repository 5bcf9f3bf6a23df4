/* Lanes from one type to another: to and from the wide forms in which arithmetic is done, and the
 * cast instruction. Lanes may lie at any alignment. */
#pragma once

#include <aivsim/vector.h>

typedef float LooseFloat __attribute__((aligned(1), may_alias));
typedef uint16_t Loose16 __attribute__((aligned(1), may_alias));
typedef uint32_t Loose32 __attribute__((aligned(1), may_alias));
typedef uint64_t Loose64 __attribute__((aligned(1), may_alias));

/* float16, bfloat16 or float32. Narrowing gives one NaN for all. */
void widen_floats(AivDtype dtype, float *to, const void *from, int count);
void narrow_floats(AivDtype dtype, void *to, const float *from, int count);

/* Any integer type, with its sign extended. Narrowing wraps. */
void widen_integers(AivDtype dtype, uint64_t *to, const void *from, int count);
void narrow_integers(AivDtype dtype, void *to, const uint64_t *from, int count);

/* An integer result saturates, and is 0 for a NaN. A cast from a float type to itself rounds to a
 * whole number. */
void cast_lanes(AivDtype to_dtype, void *to, AivDtype from_dtype, const void *from, int count,
                AivRoundMode mode);
