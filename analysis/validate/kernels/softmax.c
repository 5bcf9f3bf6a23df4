/* Softmax of each row in three SIMD functions, for one row at a time or for two interleaved. A
 * row's maximum, and then its sum, pass through a block of UB.
 *
 * The original keeps each total by a merging operation, which is followed by a select. A `max` that
 * changes nothing stands for that. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMD(find_max, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    vec f32 top = -INFINITY;
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        vec f32 v = load(x + i);
        top = max(max(top, v), v);
    }
    top = reduce_max(top);
    mask(1);
    store_unaligned(s, top);
    flush();
});

AIV_SIMD(exp_and_sum, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    vec f32 top = load_broadcast(s), sum = 0;
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        vec f32 e = exp(load(x + i) - top);
        store(y + i, e);
        sum = max(sum + e, e);
    }
    sum = reduce_sum(sum);
    mask(1);
    store_unaligned(s, sum);
    flush();
});

AIV_SIMD(scale, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    vec f32 sum = load_broadcast(s);
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        store(y + i, load(y + i) / sum);
    }
});

AIV_SIMD(find_max_of_two, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    ub f32 *x1 = x + n;
    vec f32 top0 = -INFINITY, top1 = -INFINITY;
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        vec f32 v0 = load(x + i), v1 = load(x1 + i);
        top0 = max(max(top0, v0), v0);
        top1 = max(max(top1, v1), v1);
    }
    top0 = reduce_max(top0), top1 = reduce_max(top1);
    mask(1);
    store_unaligned(s, top0);
    flush();
    store_unaligned(s + 8, top1);
    flush();
});

AIV_SIMD(exp_and_sum_of_two, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    ub f32 *x1 = x + n;
    ub f32 *y1 = y + n;
    vec f32 top0 = load_broadcast(s), top1 = load_broadcast(s + 8), sum0 = 0, sum1 = 0;
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        vec f32 e0 = exp(load(x + i) - top0), e1 = exp(load(x1 + i) - top1);
        store(y + i, e0);
        store(y1 + i, e1);
        sum0 = max(sum0 + e0, e0), sum1 = max(sum1 + e1, e1);
    }
    sum0 = reduce_sum(sum0), sum1 = reduce_sum(sum1);
    mask(1);
    store_unaligned(s, sum0);
    flush();
    store_unaligned(s + 8, sum1);
    flush();
});

AIV_SIMD(scale_two, (ub f32 *y, ub f32 *x, ub f32 *s, u32 n), {
    ub f32 *y1 = y + n;
    vec f32 sum0 = load_broadcast(s), sum1 = load_broadcast(s + 8);
    for (u32 i = 0; i < n; i += lanes) {
        mask(n - i);
        store(y + i, load(y + i) / sum0);
        store(y1 + i, load(y1 + i) / sum1);
    }
});
// clang-format on

enum { STAGES = 3, DEFAULT_TILE_BYTES = 16384, TILE_OPS = 8 };

static const AivFunction *const stages[2][STAGES] = {
    {&find_max, &exp_and_sum, &scale}, {&find_max_of_two, &exp_and_sum_of_two, &scale_two}};

static void compute(AivKernel *k, AivTensor y, AivTensor x, AivTensor scalars, int64_t rows,
                    int64_t columns) {
    for (int64_t row = 0, step; row < rows; row += step) {
        step = aiv_min(setting(k, "rows_per_vf", 1), rows - row);
        for (int stage = 0; stage < STAGES; stage++)
            aiv_call_simd(k, stages[step - 1][stage], AIV_FLOAT32, aiv_at(y, row * columns),
                          aiv_at(x, row * columns), scalars, columns);
    }
}

static int64_t tile_rows(const AivProblem *problem) {
    Matrix m = skeleton_matrix_of(problem);
    return aiv_setting(problem, "tile_bytes", DEFAULT_TILE_BYTES) /
           aiv_max(1, m.columns * m.element_bytes);
}

static void kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y"), ub = aiv_local(m.dtype, 0);
    Share rows = skeleton_share_of(m.rows, aiv_block_num(k), aiv_block_idx(k));
    AivTiles tiles = aiv_tiles(rows.first, rows.count, tile_rows(aiv_problem(k)));
    int64_t tile = tiles.length * m.columns, row_bytes = m.columns * m.element_bytes;

    int slots = skeleton_open_slots(k);
    while (aiv_next_tile(k, &tiles)) {
        int slot = (int)(tiles.index % slots);
        AivTensor in = aiv_at(ub, slot * tile), out = aiv_at(in, slots * tile);
        skeleton_begin_load(k, slot, TILE_OPS);
        aiv_data_copy_pad(k, in, aiv_at(x, tiles.first * m.columns), .block_count = tiles.count,
                          .block_len = row_bytes);
        skeleton_begin_compute(k, slot);
        compute(k, out, in, aiv_at(ub, 2 * slots * tile), tiles.count, m.columns);
        skeleton_begin_store(k, slot);
        aiv_data_copy_pad(k, aiv_at(y, tiles.first * m.columns), out, .block_count = tiles.count,
                          .block_len = row_bytes);
        skeleton_end_store(k, slot);
    }
    skeleton_close_slots(k, slots);
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    Matrix m = skeleton_matrix_of(problem);
    if (m.columns * m.element_bytes % BLOCK_BYTES || tile_rows(problem) == 0)
        return aiv_refuse(error, "softmax_rows needs rows of a multiple of 32 bytes, and a tile "
                                 "that holds one");
    return skeleton_launch_blocks(problem, plan, error);
}

const AivOperator softmax_rows_benchmark = {
    .name = "softmax_rows",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, {"rows_per_vf", "Interleaved rows", 1, 2}),
    .tiling = tiling,
    .kernel = kernel,
};
