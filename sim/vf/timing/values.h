/* The registers of all the threads of a SIMT call, each in the shortest form that is exact: a line,
 * a few pieces of lines, a ramp, or a lane for each thread. An operation on pieces takes a time
 * that follows from their number, and not from the number of threads.
 *
 * A thread that is not active gets any value, unless the operation merges. */
#pragma once

#include "sim/vf/line.h"
#include "sim/vf/timing/crowd.h"

enum { SPARE_PIECES = 8, MAX_PIECES = MAX_WARPS + SPARE_PIECES };

/* The threads from the end of the piece before. Their line is drawn from thread 0, modulo 2^64. */
typedef struct Piece {
    Line line;
    int end; /* MAX_THREADS for the last */
} Piece;

static inline uint64_t piece_at(const Piece *piece, int thread) {
    return line_at(piece->line, thread);
}

/* The piece, from this one on, that has a thread. */
static inline const Piece *piece_of(const Piece *piece, int thread) {
    while (piece->end <= thread)
        piece++;
    return piece;
}

typedef enum ValueForm { AS_LINE, AS_PIECES, AS_RAMP, AS_LANES } ValueForm;

typedef struct Value {
    ValueForm form;
    Piece one;                /* the line */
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
    values->items[reg].form = AS_LINE;
    values->items[reg].one = (Piece){{(int64_t)bits}, MAX_THREADS};
}

/* Gives each thread its own number. */
void values_set_to_threads(Values *values, int reg);

void values_compute_apart(Values *values, const VfOp *op, const Crowd *active);

/* Does a lane-wise operation. `active` is measured, and not empty. Most often all threads are on
 * one line and stay so, which is worth having inline; values_compute_apart() does the rest. */
static inline void values_compute(Values *values, const VfOp *op, const Crowd *active) {
    const Value *a = &values->items[op->a], *b = &values->items[op->b], *c = &values->items[op->c];
    Line result;
    if ((a->form | b->form | c->form) == AS_LINE &&
        (!op->merges || crowd_is_all(active, values->threads)) &&
        line_compute(op, &a->one.line, &b->one.line, &c->one.line, values->threads, &result) ==
            values->threads) {
        values->items[op->dst].form = AS_LINE;
        values->items[op->dst].one.line = result;
    } else {
        values_compute_apart(values, op, active);
    }
}

/* Turns a ramp into pieces, or else into lanes. */
void values_flatten(Values *values, int reg);

/* A register's pieces; or NULL if it has lanes. */
static inline const Piece *values_pieces(Values *values, int reg) {
    const Value *value = &values->items[reg];
    if (value->form == AS_RAMP)
        values_flatten(values, reg);
    return value->form == AS_LINE     ? &value->one
           : value->form == AS_PIECES ? values->rooms[reg].pieces
                                      : NULL;
}

/* A register's lanes, from thread 0, of which those from `first` up to `end` are filled in. */
const uint64_t *values_lanes(Values *values, int reg, int first, int end);

/* Finds the threads whose condition is `wanted`. It is right about those that are active. */
void values_test(Values *values, int reg, bool wanted, const Crowd *active, Crowd *found);

uint64_t values_hash(Values *values, int reg, uint64_t hash);
