/* GELU as a chain of eight dependent operations, and the same with five more after it. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMD(fused, (ub f32 *y, ub f32 *x, u32 count, u32 step), {
    for (u32 i = 0; i < count; i += step) {
        mask(count - i);
        vec f32 v = load(x + i);
        store(y + i, v / (exp((v * v * v * 0.044715 + v) * -1.595769) + 1));
    }
});

AIV_SIMD(one_loop, (ub f32 *y, ub f32 *x, u32 count, u32 step), {
    for (u32 i = 0; i < count; i += step) {
        mask(min(count - i, step));
        vec f32 v = load(x + i);
        vec f32 g = v / (exp((v * v * v * 0.044715 + v) * -1.595769) + 1) + 0.5;
        store(y + i, exp(g * g * -0.5 + 0.25));
    }
});

AIV_SIMD(two_loops, (ub f32 *y, ub f32 *x, u32 count, u32 step), {
    for (u32 i = 0; i < count; i += step) {
        mask(min(count - i, step));
        vec f32 v = load(x + i);
        store(y + i, v / (exp((v * v * v * 0.044715 + v) * -1.595769) + 1));
    }
    mem_barrier();
    for (u32 i = 0; i < count; i += step) {
        mask(min(count - i, step));
        vec f32 g = load(y + i) + 0.5;
        store(y + i, exp(g * g * -0.5 + 0.25));
    }
});
// clang-format on

enum { HALVES = 2, LANES = 64, DEFAULT_TILE_BYTES = 32768, TILE_OPS = 6 };

#define THEN(k, operation) (operation, aiv_pipe_barrier(k, AIV_V))

static void separate_operations(AivKernel *k, AivTensor y, AivTensor x, int64_t n) {
    THEN(k, aiv_mul(k, y, x, x, .count = n));
    THEN(k, aiv_mul(k, y, y, x, .count = n));
    THEN(k, aiv_muls(k, y, y, 0.044715, .count = n));
    THEN(k, aiv_add(k, y, y, x, .count = n));
    THEN(k, aiv_muls(k, y, y, -1.595769, .count = n));
    THEN(k, aiv_exp(k, y, y, .count = n));
    THEN(k, aiv_adds(k, y, y, 1, .count = n));
    aiv_div(k, y, x, y, .count = n);
}

static int64_t tile_rows(const AivProblem *problem) {
    Matrix m = skeleton_matrix_of(problem);
    int64_t burst_bytes = aiv_max(1, m.columns / HALVES * m.element_bytes);
    return aiv_setting(problem, "tile_bytes", DEFAULT_TILE_BYTES) / burst_bytes;
}

/* A block has one half of some rows. `function` is NULL for tensor operations. */
static void stream_rows(AivKernel *k, const AivFunction *function) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    int64_t groups = aiv_block_num(k) / HALVES, width = m.columns / HALVES;
    int64_t column = aiv_block_idx(k) / groups * width, burst_bytes = width * m.element_bytes;
    AivTensor x = aiv_at(aiv_global(k, "x"), column), y = aiv_at(aiv_global(k, "y"), column);
    Share rows = skeleton_share_of(m.rows, groups, aiv_block_idx(k) % groups);

    int slots = skeleton_open_slots(k);
    AivTiles tiles = aiv_tiles(rows.first, rows.count, tile_rows(aiv_problem(k)));
    while (aiv_next_tile(k, &tiles)) {
        int slot = (int)(tiles.index % slots);
        AivTensor in = aiv_local(m.dtype, slot * tiles.length * burst_bytes);
        AivTensor out = aiv_at(in, slots * tiles.length * width);
        skeleton_begin_load(k, slot, TILE_OPS);
        aiv_data_copy_pad(k, in, aiv_at(x, tiles.first * m.columns), .block_count = tiles.count,
                          .block_len = burst_bytes, .src_stride = burst_bytes);
        skeleton_begin_compute(k, slot);
        if (function)
            aiv_call_simd(k, function, m.dtype, out, in, tiles.count * width,
                          setting(k, "lanes", LANES));
        else
            separate_operations(k, out, in, tiles.count * width);
        skeleton_begin_store(k, slot);
        aiv_data_copy_pad(k, aiv_at(y, tiles.first * m.columns), out, .block_count = tiles.count,
                          .block_len = burst_bytes, .dst_stride = burst_bytes);
        skeleton_end_store(k, slot);
    }
    skeleton_close_slots(k, slots);
}

static void gelu_kernel(AivKernel *k) {
    stream_rows(k, aiv_variant_is(aiv_problem(k), "fused_vf") ? &fused : NULL);
}

static void eltwise_kernel(AivKernel *k) {
    stream_rows(k, setting(k, "loops", 1) == 1 ? &one_loop : &two_loops);
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    skeleton_launch_blocks(problem, plan, error);
    if (plan->blocks % HALVES || skeleton_matrix_of(problem).columns % (HALVES * LANES) ||
        tile_rows(problem) == 0)
        return aiv_refuse(error, "this kernel halves its rows: it needs an even number of cores, "
                                 "rows of a multiple of 128, and a tile of half a row or more");
    return true;
}

#define UNROLL_SETTING \
    { "unroll", "Has no effect: passes already overlap out of order", 1, 64 }

const AivOperator gelu_benchmark = {
    .name = "gelu",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT32),
    .variants = {"fused_vf", "8_separate_ops"},
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, UNROLL_SETTING),
    .tiling = tiling,
    .kernel = gelu_kernel,
};

const AivOperator gelu_eltwise_benchmark = {
    .name = "gelu_eltwise",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, UNROLL_SETTING,
                         {"loops", "With 2, the five later operations have their own", 1, 2},
                         {"lanes", "Elements a step", 8, LANES}),
    .tiling = tiling,
    .kernel = eltwise_kernel,
};
