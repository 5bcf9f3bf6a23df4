/* Compares an output with what it should be, a piece at a time.
 *
 * An element is close enough if |actual - expected| <= absolute + relative * |expected|; a complex
 * one if both its parts are. A NaN matches any NaN and nothing else, and an infinity only itself.
 */
#pragma once

#include "sim/core/simulate.h"

/* With neither part given, the bits must be equal, or floats within `ulps`. */
typedef struct Tolerance {
    bool has_relative, has_absolute;
    double relative, absolute;
    /* Of the elements may be further off, if they are finite and were written. */
    double share;
    int ulps;
    bool scaled; /* `absolute` grows with the size of a typical element, from 1 up */
} Tolerance;

/* Fills in the parts that are not given with those that suit the type. Integers must be equal. */
Tolerance tolerance_for(AivDtype dtype, Tolerance given);

/* The largest, over all that was compared. A wrong NaN or infinity counts as infinitely far off.
 * The relative one leaves out elements that should be 0. */
typedef struct Errors {
    bool known;
    double absolute, relative;
    int64_t forgiven; /* elements that only the tolerance's share let pass */
} Errors;

/* Gives `count` elements, from element `first`. */
typedef void ReadExpected(const void *source, int64_t first, int64_t count, void *elements);

typedef struct Comparison {
    const Launch *launch;
    const Outcome *outcome;
    int tensor;
    ReadExpected *read;
    const void *source;
    Tolerance tolerance;
    Progress *progress; /* or NULL */
} Comparison;

/* Adds to `errors`. If the output is wrong, `why` says where. */
bool compare_output(const Comparison *comparison, Errors *errors, AivError *why);
