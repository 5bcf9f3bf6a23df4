/* Moves buckets between GM and UB. A load ends with the rows ready for the vector pipe, and a store
 * with their area ready for the next load. */
#include "ops/jacobi/device.h"

enum { FLOAT_BYTES = sizeof(float) };

/* The square root of the least normal float. A shorter row has no usable norm. */
#define LEAST_NORM 0x1p-63

static AivTensor saved_at(const Jacobi *j, Rows rows) {
    return aiv_at(j->workspace, rows.first * j->t.recordSizeAligned);
}

/* From the end of a part's last block that holds data to the next part, in blocks. */
static int64_t gap_blocks(const Jacobi *j, Part part, int64_t floats) {
    return (j->part_floats[part] - floats) / BLOCK_FLOATS;
}

static void load_input(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    Rows rows = bucket->rows;
    int64_t n = j->t.nSize, copied = aiv_align_up(n, BLOCK_FLOATS);
    aiv_data_copy_pad(k, bucket->area, aiv_at(j->a, rows.first * n), .block_count = rows.count,
                      .block_len = n * FLOAT_BYTES, .dst_stride = gap_blocks(j, PART_A, n),
                      .is_pad = true, .right_padding = copied - n);
    aiv_sync_pipes(k, AIV_MTE2, AIV_V);

    aiv_duplicate(k, part_of(j, bucket, PART_U, 0), 0,
                  .count = rows.count * j->part_floats[PART_U]);
    for (int64_t i = 0; i < rows.count; i++) {
        int64_t column = (rows.first + i) % aiv_max(j->t.mSize, 1), lane = column % BLOCK_FLOATS;
        aiv_duplicate(k, aiv_at(part_of(j, bucket, PART_U, i), column - lane), 1,
                      .mask = {1U << lane});
    }
    for (int64_t i = 0; i < rows.count && copied < j->part_floats[PART_A]; i++)
        aiv_duplicate(k, aiv_at(part_of(j, bucket, PART_A, i), copied), 0,
                      .count = j->part_floats[PART_A] - copied);
}

static void load_saved(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    Rows rows = bucket->rows;
    aiv_data_copy(k, bucket->area, saved_at(j, rows), .block_count = rows.count,
                  .block_len = j->t.recordSizeAligned / BLOCK_FLOATS);
    aiv_data_copy_pad(k, bucket->squares, aiv_at(j->s, rows.first), .block_count = 1,
                      .block_len = rows.count * FLOAT_BYTES, .is_pad = true,
                      .right_padding = BLOCK_FLOATS - rows.count);
    aiv_sync_pipes(k, AIV_MTE2, AIV_V);
}

void jacobi_load(AivKernel *k, const Jacobi *j, Bucket *bucket, Rows rows, Load load) {
    bucket->rows = rows;
    (load == LOAD_INPUT ? load_input : load_saved)(k, j, bucket);
    if (load != LOAD_SAVED)
        jacobi_measure(k, j, bucket);
}

static void store_norms(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    aiv_data_copy_pad(k, aiv_at(j->s, bucket->rows.first), bucket->squares, .block_count = 1,
                      .block_len = bucket->rows.count * FLOAT_BYTES);
}

void jacobi_save(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    aiv_data_copy(k, saved_at(j, bucket->rows), bucket->area, .block_count = bucket->rows.count,
                  .block_len = j->t.recordSizeAligned / BLOCK_FLOATS);
    store_norms(k, j, bucket);
    aiv_sync_pipes(k, AIV_MTE3, AIV_MTE2);
}

static void store_parts(AivKernel *k, const Jacobi *j, const Bucket *bucket, Part part,
                        AivTensor output, int64_t floats) {
    aiv_data_copy_pad(k, aiv_at(output, bucket->rows.first * floats), part_of(j, bucket, part, 0),
                      .block_count = bucket->rows.count, .block_len = floats * FLOAT_BYTES,
                      .src_stride = gap_blocks(j, part, floats));
}

void jacobi_finish(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    int64_t count = bucket->rows.count;
    AivTensor norms = bucket->squares, divisors = j->temporaries;
    aiv_sqrt(k, norms, bucket->squares, .count = count);
    aiv_maxs(k, divisors, norms, LEAST_NORM, .count = count);
    jacobi_spread(k, j, 0, divisors, count);
    for (int64_t i = 0; i < count; i++) {
        AivTensor row = part_of(j, bucket, PART_A, i);
        aiv_div(k, row, row, aiv_at(j->lanes[0], i * JACOBI_REPEAT_FLOATS),
                .repeats = j->t.nRepeatsNum, .src1_rep_stride = 0);
    }
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    store_parts(k, j, bucket, PART_U, j->u, j->t.mSize);
    store_norms(k, j, bucket);
    store_parts(k, j, bucket, PART_A, j->v, j->t.nSize);
    aiv_sync_pipes(k, AIV_MTE3, AIV_MTE2);
}
