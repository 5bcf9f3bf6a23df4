/* DiagFlat's kernels on Ascend 910B. All cores clear the output and meet at a barrier; then the
 * first few write small squares along the diagonal. Key 103 makes a square with a mask, and key 101
 * with scalar stores. */
#include "ops/diag_flat/diag_flat.h"

enum { BLOCK_BYTES = 32, REPEAT_LANES = 128, CLEAR_BYTES = 255 * BLOCK_BYTES };

typedef struct Build {
    DiagTiling910b t;
    AivTensor x, y;
    AivDtype type;
    int64_t bytes, width, buffers; /* of an element; of the matrix; of a queue */
} Build;

/* Where input element `i` goes. */
static AivTensor diagonal_at(const Build *b, int64_t i) {
    return aiv_at(b->y,
                  (i + aiv_max(0, -b->t.diagonal)) * b->width + i + aiv_max(0, b->t.diagonal));
}

/* Zeros GM from UB that is not yet allocated: to the byte if `exact`, and else in whole blocks. */
static void clear(AivKernel *k, int64_t ub_address, AivTensor gm, int64_t bytes, bool exact) {
    aiv_scalar(k, .ops = 14, .divides = 2);
    int64_t lane_bytes = exact && aiv_dtype_bytes(gm.dtype) > 2 ? 4 : 2;
    aiv_duplicate(k, aiv_local(diag_carrier(lane_bytes), ub_address), 0,
                  .count = CLEAR_BYTES / lane_bytes);
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    AivTensor zeros = aiv_local(AIV_UINT8, ub_address);
    for (int64_t done = 0; done < bytes; done += CLEAR_BYTES) {
        AivTensor to = aiv_at(aiv_as(gm, AIV_UINT8), done);
        int64_t burst_bytes = aiv_min(CLEAR_BYTES, bytes - done);
        if (exact)
            aiv_data_copy_pad(k, to, zeros, .block_count = 1, .block_len = burst_bytes);
        else
            aiv_data_copy(k, to, zeros, .count = aiv_align_up(burst_bytes, BLOCK_BYTES));
    }
}

/* The workspace serves a software barrier on older chips: here it is cleared and never read. */
static void clear_share(AivKernel *k, const Build *b, bool exact) {
    int64_t cores = aiv_block_num(k), sync_bytes = DIAG_SYNC_BYTES_PER_CORE * cores;
    clear(k, 0, aiv_at(aiv_global(k, "workspace"), DIAG_SYSTEM_WORKSPACE_BYTES), sync_bytes, false);
    aiv_init_buffer(k, "sync", AIV_INT32, sync_bytes);

    aiv_scalar(k, .ops = 12, .divides = 2);
    int64_t total = b->width * b->width, unit = exact ? BLOCK_BYTES / b->bytes : DIAG_SQUARE;
    int64_t share = aiv_align_up(aiv_ceil_div(total, cores), unit);
    int64_t first = aiv_block_idx(k) * share, count = aiv_min(share, total - first);
    if (count <= 0)
        return;
    if (!exact) { /* the last share steps back into its neighbour's */
        first -= aiv_align_up(count, unit) - count;
        count = aiv_align_up(count, unit);
    }
    int64_t odd = count * b->bytes % 2;
    clear(k, sync_bytes, aiv_at(b->y, first), count * b->bytes - odd, exact);
    if (odd) /* starts before the output if that is a single byte */
        clear(k, sync_bytes, aiv_at(b->y, total - 2), 2, exact);
}

/* ---- Key 103. A row of a square is one repeat of 16-bit lanes, or two halves for 8 bytes. ---- */

static AivTensor make_mask(AivKernel *k, const Build *b) {
    int64_t row_lanes = DIAG_SQUARE * b->bytes / 2;
    AivTensor mask = aiv_init_buffer(k, "mask", AIV_UINT16, DIAG_SQUARE * DIAG_SQUARE * b->bytes);
    aiv_sync_pipes(k, AIV_MTE3, AIV_V);
    for (int64_t lane = 0; lane < row_lanes; lane += REPEAT_LANES)
        aiv_duplicate(k, aiv_at(mask, lane), 0, .lanes = aiv_min(row_lanes, REPEAT_LANES),
                      .repeats = DIAG_SQUARE, .dst_rep_stride = row_lanes * 2 / BLOCK_BYTES);
    aiv_sync_pipes(k, AIV_V, AIV_S);
    for (int64_t i = 0; i < DIAG_SQUARE; i++) {
        aiv_scalar(k, .ops = 4);
        aiv_set_bits(k, aiv_as(mask, b->type), i * (DIAG_SQUARE + 1), UINT64_MAX);
    }
    return mask;
}

static void spread_row(AivKernel *k, const Build *b, AivTensor out, AivTensor in, AivTensor mask) {
    int64_t row_lanes = DIAG_SQUARE * b->bytes / 2, row_blocks = row_lanes * 2 / BLOCK_BYTES;
    aiv_sync_pipes(k, AIV_S, AIV_V);
    for (int64_t lane = 0; lane < row_lanes; lane += REPEAT_LANES)
        aiv_and(k, aiv_at(aiv_as(out, AIV_UINT16), lane), aiv_at(aiv_as(in, AIV_UINT16), lane),
                aiv_at(mask, lane), .lanes = aiv_min(row_lanes, REPEAT_LANES),
                .repeats = DIAG_SQUARE, .dst_rep_stride = row_blocks, .src0_rep_stride = 0,
                .src1_rep_stride = row_blocks);
}

static void store_square(AivKernel *k, const Build *b, AivTensor to, AivTensor out) {
    int64_t row_bytes = DIAG_SQUARE * b->bytes, gap_bytes = b->width * b->bytes - row_bytes;
    if (gap_bytes % BLOCK_BYTES == 0 && gap_bytes / BLOCK_BYTES != UINT16_MAX)
        aiv_data_copy(k, to, out, .block_count = DIAG_SQUARE, .block_len = row_bytes / BLOCK_BYTES,
                      .dst_stride = gap_bytes / BLOCK_BYTES, .short_fields = true);
    else if (b->bytes < 8)
        aiv_data_copy_pad(k, to, out, .block_count = DIAG_SQUARE, .block_len = row_bytes,
                          .dst_stride = gap_bytes);
    else
        for (int64_t row = 0; row < DIAG_SQUARE; row++)
            aiv_data_copy(k, aiv_at(to, row * b->width), aiv_at(out, row * DIAG_SQUARE),
                          .count = DIAG_SQUARE);
}

static void place_by_mask(AivKernel *k, const Build *b, AivTensor mask) {
    int64_t row_bytes = DIAG_SQUARE * b->bytes;
    AivQueue *in_queue = aiv_init_queue(k, "in", AIV_VECIN, b->type, b->buffers, row_bytes);
    AivQueue *out_queue =
        aiv_init_queue(k, "out", AIV_VECOUT, b->type, b->buffers, DIAG_SQUARE * row_bytes);
    int64_t count = b->t.normalCoreHandleNum, first = aiv_block_idx(k) * count;
    if (aiv_block_idx(k) == b->t.usedCoreNum - 1) { /* steps back, so that all tiles are whole */
        count = aiv_align_up(b->t.lastCoreHandleNum, DIAG_SQUARE);
        first = b->t.inputNum - count;
    }
    for (AivTiles tiles = aiv_tiles(first, count, DIAG_SQUARE); aiv_next_tile(k, &tiles);) {
        AivTensor in = aiv_alloc_tensor(k, in_queue);
        aiv_data_copy(k, in, aiv_at(b->x, tiles.first), .count = DIAG_SQUARE);
        aiv_enque(k, in_queue, in);

        in = aiv_deque(k, in_queue);
        AivTensor out = aiv_alloc_tensor(k, out_queue);
        spread_row(k, b, out, in, mask);
        aiv_enque(k, out_queue, out);
        aiv_free_tensor(k, in_queue, in);

        out = aiv_deque(k, out_queue);
        store_square(k, b, diagonal_at(b, tiles.first), out);
        aiv_free_tensor(k, out_queue, out);
    }
}

/* ---- Key 101. A row of a square is one 32-byte block. ---- */

static void store_small_square(AivKernel *k, const Build *b, AivTensor to, AivTensor out,
                               int64_t count) {
    int64_t side = BLOCK_BYTES / b->bytes;
    if (count < side) { /* the gap wraps at 64 KiB */
        aiv_data_copy_pad(k, to, out, .block_count = count, .block_len = count * b->bytes,
                          .dst_stride = (b->width - count) * b->bytes, .short_fields = true);
        return;
    }
    for (int64_t row = 0; row < side; row++) {
        aiv_pipe_barrier(k, AIV_MTE3);
        aiv_data_copy(k, aiv_at(to, row * b->width), aiv_at(out, row * side), .count = side);
    }
}

static void place_by_scalar(AivKernel *k, const Build *b) {
    int64_t side = BLOCK_BYTES / b->bytes;
    AivQueue *in_queue = aiv_init_queue(k, "in", AIV_VECIN, b->type, b->buffers, BLOCK_BYTES);
    AivQueue *out_queue =
        aiv_init_queue(k, "out", AIV_VECOUT, b->type, b->buffers, side * BLOCK_BYTES);
    for (AivTiles tiles = aiv_tiles(0, b->t.inputNum, side); aiv_next_tile(k, &tiles);) {
        AivTensor in = aiv_alloc_tensor(k, in_queue);
        aiv_data_copy(k, in, aiv_at(b->x, tiles.first), .count = side); /* even if fewer are left */
        aiv_enque(k, in_queue, in);

        AivTensor out = aiv_alloc_tensor(k, out_queue);
        aiv_duplicate(k, aiv_as(out, AIV_UINT16), 0, .lanes = BLOCK_BYTES / 2, .repeats = side,
                      .dst_rep_stride = 1);
        aiv_enque(k, out_queue, out);
        in = aiv_deque(k, in_queue);
        out = aiv_deque(k, out_queue);
        aiv_sync_pipes(k, AIV_V, AIV_S);
        for (int64_t i = 0; i < side; i++)
            aiv_set_bits(k, out, i * (side + 1), aiv_get_bits(k, in, i));
        aiv_enque(k, out_queue, out);
        aiv_free_tensor(k, in_queue, in);

        out = aiv_deque(k, out_queue);
        store_small_square(k, b, diagonal_at(b, tiles.first), out, tiles.count);
        aiv_free_tensor(k, out_queue, out);
    }
}

void diag_flat_kernel_910b(AivKernel *k) {
    Build b = {.bytes = diag_element_bytes(aiv_problem(k)),
               .buffers = aiv_setting(aiv_problem(k), "buffers", 1)};
    aiv_get_tiling_data(k, &b.t);
    b.type = diag_carrier(b.bytes);
    b.x = aiv_as(aiv_global(k, "x"), b.type);
    b.y = aiv_as(aiv_global(k, "y"), b.type);
    b.width = b.t.inputNum + aiv_max(b.t.diagonal, -b.t.diagonal);

    bool small = aiv_tiling_key(k) == DIAG_KEY_BUILD_SMALL;
    clear_share(k, &b, small);
    AivTensor mask = small ? (AivTensor){0} : make_mask(k, &b);
    aiv_sync_all(k);
    if (aiv_block_idx(k) >= b.t.usedCoreNum)
        return;
    if (small)
        place_by_scalar(k, &b);
    else
        place_by_mask(k, &b, mask);
}
