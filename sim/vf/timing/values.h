/* The registers of all the threads of a SIMT call, each in the shortest form that is exact: a few
 * pieces of lines, a ramp, or a lane for each thread. An operation on pieces takes a time that
 * follows from their number, and not from the number of threads.
 *
 * A thread that is not active gets any value, unless the operation merges. */
#pragma once

#include "sim/vf/timing/crowd.h"
#include "sim/vf/timing/line.h"

enum { SPARE_PIECES = 8, MAX_PIECES = MAX_WARPS + SPARE_PIECES };

/* Each thread t from the end of the piece before holds base + step * t, modulo 2^64. */
typedef struct Piece {
    uint64_t base;
    int64_t step;
    int end; /* MAX_THREADS for the last */
} Piece;

static inline uint64_t piece_at(const Piece *piece, int thread) {
    return piece->base + (uint64_t)piece->step * (uint64_t)thread;
}

/* The piece, from this one on, that has a thread. */
static inline const Piece *piece_of(const Piece *piece, int thread) {
    while (piece->end <= thread)
        piece++;
    return piece;
}

typedef enum ValueForm { AS_PIECES, AS_RAMP, AS_LANES } ValueForm;

typedef struct Value {
    ValueForm form;
    Piece *pieces; /* `one`, or the register's room for more */
    Piece one;
    int ramp_first, ramp_end; /* the threads for which the ramp holds, counted from the first */
    Ramp ramp;
} Value;

/* The bulk of a register, which most never touch. */
typedef struct ValueRoom {
    Piece pieces[MAX_PIECES];
    uint64_t lanes[MAX_THREADS];
} ValueRoom;

typedef struct Values {
    Value *items;
    ValueRoom *rooms;
    int capacity;
    int threads;
    int most_pieces; /* of a value that differs between threads */
} Values;

/* Makes `count` registers that hold 0. If `plain`, values that differ between threads are always
 * kept as lanes. False without memory. */
bool values_start(Values *values, int count, int threads, bool plain);
void values_free(Values *values);

static inline void values_set(Values *values, int reg, uint64_t bits) {
    Value *value = &values->items[reg];
    value->form = AS_PIECES;
    value->pieces = &value->one;
    value->one = (Piece){bits, 0, MAX_THREADS};
}

/* Gives each thread its own number. */
void values_set_to_threads(Values *values, int reg);

/* Does a lane-wise operation. `active` is measured, and not empty. */
void values_compute(Values *values, const VfOp *op, const Crowd *active);

/* A register's pieces; or NULL if it has lanes. */
const Piece *values_pieces(Values *values, int reg);

/* A register's lanes, from thread 0, of which those from `first` up to `end` are filled in. */
const uint64_t *values_lanes(Values *values, int reg, int first, int end);

/* Finds the threads whose condition is `wanted`. It is right about those that are active. */
void values_test(Values *values, int reg, bool wanted, const Crowd *active, Crowd *found);

uint64_t values_hash(Values *values, int reg, uint64_t hash);
