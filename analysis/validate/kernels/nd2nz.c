/* From rows to the NZ layout, in which each column of 32-byte blocks is contiguous. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMD(spread_rows, (ub T *y, ub T *x, u32 rows, u32 stride), {
    for (u32 row = 0; row < rows; row++)
        store_strided(y + row * (lanes / 8), load(x + row * lanes), stride);
});
// clang-format on

enum {
    COLUMN_GROUPS = 8,
    VECTOR_BLOCKS = VECTOR_BYTES / BLOCK_BYTES,
    DEFAULT_TILE_BYTES = 36864,
    TILE_OPS = 25
};

static void spread(AivKernel *k, AivTensor out, AivTensor in, int64_t rows, int64_t stride) {
    if (aiv_problem(k)->arch == AIV_ARCH_950)
        aiv_call_simd(k, &spread_rows, in.dtype, out, in, rows, stride);
    else
        aiv_copy(k, out, in, .repeats = rows, .dst_blk_stride = stride, .dst_rep_stride = 1);
}

/* A tile is one vector wide. */
static void kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y");
    int64_t height = setting(k, "tile_bytes", DEFAULT_TILE_BYTES) / VECTOR_BYTES;
    int64_t width = VECTOR_BYTES / m.element_bytes, block = aiv_block_idx(k);
    int64_t stride = setting(k, "store_block_stride", height);
    int64_t gap = aiv_problem(k)->arch == AIV_ARCH_950 && stride > height ? VECTOR_BYTES : 0;
    Share down = skeleton_share_of(aiv_ceil_div(m.rows, height), aiv_block_num(k) / COLUMN_GROUPS,
                                   block / COLUMN_GROUPS);
    Share across = skeleton_share_of(m.columns / width, COLUMN_GROUPS, block % COLUMN_GROUPS);

    int slots = skeleton_open_slots(k);
    for (AivTiles tiles = aiv_tiles(0, down.count * across.count, 1); aiv_next_tile(k, &tiles);) {
        int slot = (int)(tiles.index % slots);
        int64_t row = (down.first + tiles.index / across.count) * height;
        int64_t column = (across.first + tiles.index % across.count) * width;
        int64_t rows = aiv_min(height, m.rows - row);
        AivTensor in = aiv_local(m.dtype, slot * height * VECTOR_BYTES);
        AivTensor out =
            aiv_local(m.dtype, (slots * height + slot * stride) * VECTOR_BYTES + (slot + 1) * gap);
        skeleton_begin_load(k, slot, TILE_OPS);
        aiv_data_copy_pad(k, in, aiv_at(x, row * m.columns + column), .block_count = rows,
                          .block_len = VECTOR_BYTES,
                          .src_stride = m.columns * m.element_bytes - VECTOR_BYTES);
        skeleton_begin_compute(k, slot);
        spread(k, out, in, rows, stride);
        skeleton_begin_store(k, slot);
        aiv_data_copy_pad(k, aiv_at(y, row * width / VECTOR_BLOCKS + column * m.rows), out,
                          .block_count = VECTOR_BLOCKS, .block_len = rows * BLOCK_BYTES,
                          .src_stride = stride - rows, .dst_stride = (m.rows - rows) * BLOCK_BYTES);
        skeleton_end_store(k, slot);
    }
    skeleton_close_slots(k, slots);
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    Matrix m = skeleton_matrix_of(problem);
    skeleton_launch_blocks(problem, plan, error);
    if (plan->blocks % COLUMN_GROUPS || m.columns * m.element_bytes % VECTOR_BYTES ||
        aiv_setting(problem, "tile_bytes", DEFAULT_TILE_BYTES) % VECTOR_BYTES)
        return aiv_refuse(error, "nd2nz needs a multiple of 8 cores, and rows and tiles of a "
                                 "multiple of 256 bytes");
    return true;
}

const AivOperator nd2nz_benchmark = {
    .name = "nd2nz",
    .inputs = {"x"},
    .outputs = {"y"},
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING,
                         {"store_block_stride", "Blocks between a row's pieces in UB", 1, 65535}),
    .tiling = tiling,
    .kernel = kernel,
};
