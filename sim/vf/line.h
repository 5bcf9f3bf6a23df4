/* Integer operations on values that rise or fall evenly from one thread to the next.
 *
 * Most of what steers a SIMT function is such a line, at least for a stretch of threads: `tid / 32`
 * for 32 of them, `i < n` up to where it turns false. Each operation here works out how far its
 * result stays on one line. The values are exactly those that the threads compute. */
#pragma once

#include "sim/vf/lanes.h"

/* Thread i holds first + step * i, which stays within an int64_t. */
typedef struct Line {
    int64_t first, step;
} Line;

static inline uint64_t line_at(Line line, int thread) {
    return (uint64_t)line.first + (uint64_t)line.step * (uint64_t)thread;
}

/* So that a step times a count of threads never overflows. */
#define MAX_LINE_STEP (INT64_C(1) << 48)

/* The two halves of line_compute(). A rule is for integers, and for pointers to any type. */
typedef int LineRule(const VfOp *op, const Line *a, const Line *b, int count, Line *result);
extern LineRule *const line_rules[VF_CODE_COUNT];
int line_compute_without_rule(const VfOp *op, const Line *a, const Line *b, const Line *c,
                              int count, Line *result);

/* Does a lane-wise operation for the first of `count` threads, and for as many more as keep its
 * result on a line. Returns their number; or 0 if it is quicker to take every thread by itself. */
static inline int line_compute(const VfOp *op, const Line *a, const Line *b, const Line *c,
                               int count, Line *result) {
    LineRule *rule = line_rules[op->code];
    if (rule && (!vf_is_float(op->type) || op->code == VF_ADVANCE)) {
        int done = rule(op, a, b, count, result);
        if (done > 0)
            return done;
    } else if (op->code == VF_MOVE || (op->code == VF_SELECT && c->step == 0)) {
        *result = op->code == VF_MOVE || c->first & 1 ? *a : *b;
        return count;
    }
    return line_compute_without_rule(op, a, b, c, count, result);
}

/* Writes out `count` values, modulo 2^64. */
void line_fill(uint64_t *lanes, uint64_t first, uint64_t step, int count);

/* Thread i holds (first + step * i) >> shift, from 0 to INT64_MAX. A division by a multiplication
 * passes through such values, which are on no line, to a quotient that is on a few. */
typedef struct Ramp {
    __uint128_t first, step;
    int shift;
} Ramp;

static inline uint64_t ramp_at(const Ramp *ramp, int thread) {
    return (uint64_t)((ramp->first + ramp->step * (unsigned)thread) >> ramp->shift);
}

/* As an operand of `op`. False if it falls, or is negative. */
static inline bool ramp_of_line(Line line, const VfOp *op, Ramp *ramp) {
    bool is_unsigned_factor = op->code == VF_MULHI && op->type == VF_U64;
    *ramp = (Ramp){(uint64_t)line.first, (uint64_t)line.step};
    return line.step >= 0 && (line.first >= 0 || (is_unsigned_factor && line.step == 0));
}

/* Does a lane-wise operation for `count` threads. False if the result is no ramp. */
bool ramp_compute(const VfOp *op, const Ramp *a, const Ramp *b, int count, Ramp *result);

/* The first thread after `thread` that holds more than it; or `count`. */
int ramp_next_rise(const Ramp *ramp, int thread, int count);
