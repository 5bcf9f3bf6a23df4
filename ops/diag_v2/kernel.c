/* DiagV2's kernel on Ascend 950: one thread fetches each element of the diagonal. */
#include "ops/diag_v2/diag_v2.h"

#include <aivsim/pipe.h>

// clang-format off
/* Upstream states no launch bound, so it is 1024, yet launches up to 2048 threads. */
AIV_SIMT(gather_diagonal, 0, (ub T *out, gm T *x, i64 row, i64 column, i64 width, i64 count), {
    for (i64 j = tid; j < count; j += threads)
        out[j] = x[(row + j) * width + column + j];
});
// clang-format on

static void extract(AivKernel *k, const DiagV2Tiling *t) {
    AivTiles tiles = aiv_block_tiles(k, t->numOut, t->numPerCore, t->tileLength);
    if (tiles.left <= 0)
        return;
    const AivProblem *problem = aiv_problem(k);
    int64_t bytes = diag_element_bytes(problem);
    AivDtype type = diag_carrier(bytes);
    AivTensor x = aiv_as(aiv_global(k, "x"), type), y = aiv_as(aiv_global(k, "y"), type);
    AivQueue *queue =
        aiv_init_queue(k, "out", AIV_VECOUT, type, aiv_setting(problem, "buffers", DIAG_BUFFERS),
                       t->tileLength * bytes);

    while (aiv_next_tile(k, &tiles)) {
        AivTensor out = aiv_alloc_tensor(k, queue);
        int64_t threads = aiv_setting_given(problem, "threads") ? aiv_setting(problem, "threads", 0)
                                                                : tiles.count;
        aiv_call_simt(k, &gather_diagonal, type, threads, out, x,
                      tiles.first + aiv_max(0, -t->diagonal), tiles.first + aiv_max(0, t->diagonal),
                      t->xWidth, tiles.count);
        aiv_enque(k, queue, out);
        out = aiv_deque(k, queue);
        aiv_data_copy_pad(k, aiv_at(y, tiles.first), out, .block_count = 1,
                          .block_len = tiles.count * bytes, .short_fields = true);
        aiv_free_tensor(k, queue, out);
    }
}

void diag_v2_kernel_950(AivKernel *k) {
    DiagV2Tiling t;
    aiv_get_tiling_data(k, &t);
    if (aiv_tiling_key(k) == DIAG_V2_KEY_EXTRACT)
        extract(k, &t);
    else
        diag_flat_process_950(k, &(DiagFlatTiling){t.numInput, t.diagonal, t.outWidth, t.outTotal,
                                                   t.outPerCore, t.tileLength, t.realCoreNum});
    aiv_destroy_pipe(k, true);
}
