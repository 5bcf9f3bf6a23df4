/* What the parts of Jacobi's kernel share: kernel.c decides which rows meet, bucket.c moves them
 * through UB, and step.c rotates them.
 *
 * A row has an A part, a U part and a squared norm. Both parts are padded with zeros to whole
 * repeats, and every rotation applies to both, so U * input = A at all times. Between visits the
 * parts live in the workspace and the squared norms in the output s.
 *
 * The barriers between vector operations on 910B are left to the automatic synchronisation. */
#pragma once

#include "ops/jacobi/jacobi.h"

enum { BLOCK_FLOATS = 8 };

typedef enum Part { PART_A, PART_U, PARTS } Part;

/* Consecutive rows, counted through the whole batch. */
typedef struct Rows {
    int64_t first, count;
} Rows;

/* Rows in UB: all their A parts, and then all their U parts. */
typedef struct Bucket {
    AivTensor area;
    AivTensor squares; /* a small vector: the squared norm of each row */
    Rows rows;
} Bucket;

typedef struct Jacobi {
    JacobiTiling t;
    int64_t part_floats[PARTS];
    AivTensor a, u, s, v, workspace; /* in GM */
    AivTensor temporaries;           /* small vectors, for step.c */
    Bucket left, right;
    AivTensor scratch[2]; /* each has room for a bucket's A parts */
    AivTensor lanes[2];   /* each has a repeat for each row of a bucket */
    int64_t tiles;        /* begun so far */
} Jacobi;

static inline AivTensor part_of(const Jacobi *j, const Bucket *bucket, Part part, int64_t row) {
    int64_t start = part == PART_U ? bucket->rows.count * j->part_floats[PART_A] : 0;
    return aiv_at(bucket->area, start + row * j->part_floats[part]);
}

/* ---- bucket.c ---- */

typedef enum Load {
    LOAD_SAVED,
    LOAD_AND_MEASURE, /* the saved rows, with their norms worked out afresh */
    LOAD_INPUT,       /* rows of the input and of the identity, measured */
} Load;

void jacobi_load(AivKernel *k, const Jacobi *j, Bucket *bucket, Rows rows, Load load);
void jacobi_save(AivKernel *k, const Jacobi *j, const Bucket *bucket);

/* Writes the rows to the three outputs. */
void jacobi_finish(AivKernel *k, const Jacobi *j, const Bucket *bucket);

/* ---- step.c ---- */

/* Pairs of rows that share none: row x[i] of one bucket with the later row y[i] of the other, which
 * may be the same bucket. */
typedef struct Step {
    const Bucket *x_bucket, *y_bucket;
    int64_t count, x[JACOBI_MAX_BUCKET], y[JACOBI_MAX_BUCKET];
} Step;

/* Both leave the longer row of each pair first. Rotating also makes the two orthogonal, while
 * ordering at most exchanges them, and rounds nothing. */
void jacobi_rotate(AivKernel *k, const Jacobi *j, const Step *step);
void jacobi_order(AivKernel *k, const Jacobi *j, const Step *step);

void jacobi_measure(AivKernel *k, const Jacobi *j, const Bucket *bucket);

/* Fills a repeat of j->lanes[which] with each of the first `count` floats of a small vector. */
void jacobi_spread(AivKernel *k, const Jacobi *j, int which, AivTensor small, int64_t count);
