/* The registers of up to MAX_LANES lanes that run in step. A register whose lanes are all equal is
 * kept as one value, and one whose lanes rise evenly as a line or a ramp. Operations on such
 * registers are done once. */
#pragma once

#include <string.h>

#include "sim/vf/line.h"

enum { MASK_WORDS = MAX_LANES / WARP_THREADS };

/* A bit for each lane, a word for each warp. */
typedef struct Mask {
    uint32_t words[MASK_WORDS];
} Mask;

static inline bool mask_has(const Mask *mask, int lane) {
    return mask->words[(unsigned)lane / WARP_THREADS] >> (unsigned)lane % WARP_THREADS & 1;
}

static inline bool mask_any(const Mask *mask) {
    uint32_t any = 0;
    for (int i = 0; i < MASK_WORDS; i++)
        any |= mask->words[i];
    return any != 0;
}

static inline bool mask_equal(const Mask *a, const Mask *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

static inline void mask_add(Mask *to, const Mask *added) {
    for (int i = 0; i < MASK_WORDS; i++)
        to->words[i] |= added->words[i];
}

static inline Mask mask_without(Mask mask, const Mask *removed) {
    for (int i = 0; i < MASK_WORDS; i++)
        mask.words[i] &= ~removed->words[i];
    return mask;
}

/* The first `count` lanes; none if it is negative. */
Mask mask_first(int64_t count);

/* The first lane from `lane` on that is in the mask, or with `wanted` false is not; or MAX_LANES.
 */
static inline int mask_find(const Mask *mask, int lane, bool wanted) {
    uint32_t flip = wanted ? 0 : UINT32_MAX, from = UINT32_MAX << (unsigned)lane % WARP_THREADS;
    for (unsigned i = (unsigned)lane / WARP_THREADS; i < MASK_WORDS; i++, from = UINT32_MAX) {
        uint32_t word = (mask->words[i] ^ flip) & from;
        if (word)
            return (int)i * WARP_THREADS + __builtin_ctz(word);
    }
    return MAX_LANES;
}

typedef enum Holding {
    HOLDS_SCALAR, /* same[0] */
    HOLDS_BLOCK,  /* all of `same` */
    HOLDS_LANES,
    HOLDS_LINE,
    HOLDS_RAMP
} Holding;

typedef struct Register {
    Holding holding;
    int unfilled; /* how many lanes are yet to be worked out from the line or the ramp */
    Line line;
    Ramp ramp;
    Mask mask; /* for a SIMD function's mask registers */
    _Alignas(64) uint64_t same[WARP_THREADS];
    uint64_t lanes[MAX_LANES];
} Register;

typedef struct Registers {
    Register *items;
    int capacity;
    int lanes; /* those in use, rounded up to whole warps */
    Mask all;  /* those in use */
} Registers;

/* Sets the constants and the arguments of a call. `width` is the value of `threads` or `lanes`.
 * False without memory. */
bool registers_start(Registers *registers, const CallOperands *call, int lanes, int64_t width);
void registers_free(Registers *registers);

static inline void register_set(Register *reg, uint64_t bits) {
    reg->holding = HOLDS_SCALAR;
    reg->same[0] = bits;
}

static inline void register_set_line(Register *reg, Line line, int lanes) {
    reg->holding = HOLDS_LINE;
    reg->line = line;
    reg->unfilled = lanes;
}

static inline bool register_is_uniform(const Register *reg) {
    return reg->holding < HOLDS_LANES;
}

/* A uniform one is, too. */
static inline bool register_is_line(const Register *reg) {
    return reg->holding != HOLDS_LANES && reg->holding != HOLDS_RAMP;
}

static inline Line register_line(const Register *reg) {
    return reg->holding == HOLDS_LINE ? reg->line : (Line){(int64_t)reg->same[0]};
}

static inline uint64_t register_lane(const Register *reg, int lane) {
    if (reg->holding <= HOLDS_LANES)
        return reg->holding == HOLDS_LANES ? reg->lanes[lane] : reg->same[0];
    return reg->holding == HOLDS_LINE ? line_at(reg->line, lane) : ramp_at(&reg->ramp, lane);
}

void register_fill_lanes(Register *reg);

static inline Source register_source(Register *reg) {
    if (reg->holding > HOLDS_LANES && reg->unfilled > 0)
        register_fill_lanes(reg);
    if (!register_is_uniform(reg))
        return (Source){reg->lanes, WARP_THREADS};
    if (reg->holding == HOLDS_SCALAR)
        lanes_fill(reg->same, reg->same[0], WARP_THREADS);
    reg->holding = HOLDS_BLOCK;
    return (Source){reg->same, 0};
}

/* Every lane of a register, to read. */
const uint64_t *registers_read(Registers *registers, int reg);

/* The lanes of an operation's result, to write. They keep their values if it merges. */
uint64_t *registers_write(Registers *registers, const VfOp *op);

/* Puts lanes into the result of an operation; only the active ones if it merges. */
void registers_merge(Registers *registers, const VfOp *op, const uint64_t *lanes,
                     const Mask *active);

/* Keeps a register as one value, if its lanes turn out to be equal. */
void registers_condense(Registers *registers, int reg);

/* Does a lane-wise operation. */
void registers_compute(Registers *registers, const VfOp *op, const Mask *active);

/* The active lanes in which the operation's condition is `when`. */
Mask registers_test(Registers *registers, const VfOp *op, const Mask *active);
