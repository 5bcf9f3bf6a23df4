/* DiagV2's kernel on Ascend 910B. It loads a square that sits on the diagonal, clears all but the
 * diagonal with a mask, and folds the rows onto each other until one is left. */
#include "ops/diag_v2/diag_v2.h"

enum { BLOCK_BYTES = 32, REPEAT_BYTES = 256 };

typedef struct Square {
    int64_t side, bytes;  /* of the buffers, in elements; and of one element */
    int64_t matrix_width; /* in elements */
    bool ragged;          /* the last core's short tile, which need not be whole blocks */
} Square;

static void load_square(AivKernel *k, const Square *s, AivTensor in, AivTensor x, int64_t count) {
    int64_t per_block = BLOCK_BYTES / s->bytes;
    int64_t gap_blocks = (s->matrix_width - count) / per_block;
    if (!s->ragged && s->matrix_width % per_block == 0 && gap_blocks <= UINT16_MAX) {
        aiv_data_copy(k, in, x, .block_count = count, .block_len = count / per_block,
                      .src_stride = gap_blocks, .dst_stride = (s->side - count) / per_block);
        return;
    }
    for (int64_t row = 0; row < count; row++) {
        AivTensor to = aiv_at(in, row * s->side), from = aiv_at(x, row * s->matrix_width);
        if (s->ragged)
            aiv_data_copy_pad(k, to, from, .block_count = 1, .block_len = count * s->bytes);
        else
            aiv_data_copy(k, to, from, .count = count);
    }
}

/* ORs the lower half of the rows onto the upper half, again and again. */
static void fold_rows(AivKernel *k, const Square *s, AivTensor out) {
    AivTensor lanes = aiv_as(out, AIV_UINT16);
    for (int64_t rows = s->side / 2; rows > 0; rows /= 2) {
        int64_t bytes = rows * s->side * s->bytes;
        aiv_pipe_barrier(k, AIV_V);
        aiv_or(k, lanes, lanes, aiv_at(lanes, bytes / 2), .lanes = aiv_min(bytes, REPEAT_BYTES) / 2,
               .repeats = aiv_ceil_div(bytes, REPEAT_BYTES));
    }
}

void diag_v2_kernel_910b(AivKernel *k) {
    DiagTiling910b t;
    aiv_get_tiling_data(k, &t);
    int64_t block = aiv_block_idx(k);
    if (block >= t.realCoreNum)
        return;
    bool last_core = block == t.realCoreNum - 1;
    Square s = {t.matrixRowLength, 1 << (aiv_tiling_key(k) - DIAG_V2_FIRST_KEY), t.xWidth};
    AivDtype type = diag_carrier(s.bytes);
    AivTensor x = aiv_as(aiv_global(k, "x"), type), y = aiv_as(aiv_global(k, "y"), type);

    int64_t square_bytes = s.side * s.side * s.bytes;
    int64_t buffers = aiv_setting(aiv_problem(k), "buffers", DIAG_BUFFERS);
    AivQueue *in_queue = aiv_init_queue(k, "in", AIV_VECIN, type, buffers, square_bytes);
    AivQueue *out_queue = aiv_init_queue(k, "out", AIV_VECOUT, type, buffers, square_bytes);
    AivTensor mask = aiv_init_buffer(k, "mask", AIV_UINT16, square_bytes);
    /* The mask needs no flag of its own: it is ahead of the first tile on MTE2. */
    aiv_data_copy(k, mask, aiv_as(aiv_global(k, "assist"), AIV_UINT16), .count = square_bytes / 2);

    AivTiles tiles = aiv_tiles(block * t.numPerCore, last_core ? t.tailNum : t.numPerCore, s.side);
    while (aiv_next_tile(k, &tiles)) {
        s.ragged = last_core && tiles.count < s.side;
        AivTensor in = aiv_alloc_tensor(k, in_queue);
        load_square(k, &s, in, aiv_at(x, t.gmOffset + tiles.first * (t.xWidth + 1)), tiles.count);
        aiv_enque(k, in_queue, in);

        in = aiv_deque(k, in_queue);
        AivTensor out = aiv_alloc_tensor(k, out_queue);
        aiv_and(k, aiv_as(out, AIV_UINT16), mask, aiv_as(in, AIV_UINT16),
                .repeats = square_bytes / REPEAT_BYTES);
        aiv_free_tensor(k, in_queue, in);
        fold_rows(k, &s, out);
        aiv_enque(k, out_queue, out);

        out = aiv_deque(k, out_queue);
        if (s.ragged)
            aiv_data_copy_pad(k, aiv_at(y, tiles.first), out, .block_count = 1,
                              .block_len = tiles.count * s.bytes);
        else
            aiv_data_copy(k, aiv_at(y, tiles.first), out, .count = tiles.count);
        aiv_free_tensor(k, out_queue, out);
    }
}
