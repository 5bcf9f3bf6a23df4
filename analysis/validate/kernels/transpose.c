/* The transpose of a square matrix: straight from GM to GM, or through UB in tiles of 32 x 32. A
 * warp has a row of a tile, and a block works on as many tiles at once as it has threads for. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMT(direct, 2048, (gm f32 *y, gm f32 *x, u32 side, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride) {
        u32 row = i / side, column = i - row * side;
        y[column * side + row] = x[i];
    }
});

/* With `other` above 0, rounds alternate between two places in UB and need no second barrier. */
AIV_SIMT(through_ub, 1024, (gm f32 *y, gm f32 *x, ub f32 *tiles, u32 side, u32 pitch, u32 other,
                            u32 first, u32 stride, u32 count), {
    u32 r = tid / 32 % 32, c = tid % 32, across = side / 32, place = 0, band = side * 32;
    ub f32 *tile = tiles + tid / 1024 * 32 * pitch;
    ub f32 *in_row = tile + r * pitch + c;
    ub f32 *in_column = tile + c * pitch + r;
    gm f32 *from = x + r * side + c;
    gm f32 *to = y + r * side + c;
    bool waits = other == 0 && stride < count;
    for (u32 t = first + tid / 1024; t < count; t += stride) {
        u32 row = t / across, column = t - row * across;
        in_row[place] = from[row * band + column * 32];
        barrier();
        to[column * band + row * 32] = in_column[place];
        place = other - place;
        if (waits)
            barrier();
    }
});

/* The same for a block of two tiles, with a call for each round. */
AIV_SIMT(once_through_ub, 2048, (gm f32 *y, gm f32 *x, ub f32 *tiles, u32 side, u32 pitch,
                                 u32 first, u32 count), {
    u32 r = tid / 32 % 32, c = tid % 32, t = first + tid / 1024, across = side / 32;
    u32 row = t / across, column = t - row * across, top = tid / 1024 * 32;
    if (t < count)
        tiles[(top + r) * pitch + c] = x[(row * 32 + r) * side + column * 32 + c];
    barrier();
    if (t < count)
        y[(column * 32 + r) * side + row * 32 + c] = tiles[(top + c) * pitch + r];
});

AIV_SIMT(within_ub, 2048, (ub f32 *y, ub f32 *x, u32 pitch, u32 count), {
    u32 r = tid / 32 % 32, c = tid % 32, t = tid / 1024;
    if (t < count)
        y[tid] = x[(t * 32 + c) * pitch + r];
});
// clang-format on

enum { SIDE = 32, TILE_ELEMENTS = SIDE * SIDE, ROW_BYTES = SIDE * sizeof(float) };

typedef struct Transpose {
    AivTensor x, y;
    int64_t side, tiles, pitch;
    int64_t at_once, first, stride; /* tiles: of a round, this block's first, to its next round */
    int slots;
} Transpose;

static Transpose transpose_of(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    int64_t at_once = threads_of(k) / TILE_ELEMENTS;
    return (Transpose){aiv_global(k, "x"),
                       aiv_global(k, "y"),
                       .side = m.columns,
                       .tiles = m.elements / TILE_ELEMENTS,
                       .pitch = setting(k, "ub_pitch", SIDE),
                       .at_once = at_once,
                       .first = aiv_block_idx(k) * at_once,
                       .stride = aiv_block_num(k) * at_once,
                       .slots = (int)setting(k, "buffers", 1)};
}

static void direct_kernel(AivKernel *k) {
    Transpose t = transpose_of(k);
    call_on_grid(k, &direct, AIV_FLOAT32, t.side * t.side, t.y, t.x, t.side);
}

static void simt_kernel(AivKernel *k) {
    Transpose t = transpose_of(k);
    AivTensor ub = aiv_local(AIV_FLOAT32, 0);
    if (t.at_once == 1)
        aiv_call_simt(k, &through_ub, AIV_FLOAT32, threads_of(k), t.y, t.x, ub, t.side, t.pitch,
                      (t.slots - 1) * SIDE * t.pitch, t.first, t.stride, t.tiles);
    else
        for (int64_t first = t.first; first < t.tiles; first += t.stride)
            aiv_call_simt(k, &once_through_ub, AIV_FLOAT32, threads_of(k), t.y, t.x, ub, t.side,
                          t.pitch, first, t.tiles);
}

static void load_tile(AivKernel *k, const Transpose *t, AivTensor to, int64_t tile) {
    int64_t across = t->side / SIDE;
    aiv_data_copy_pad(k, to, aiv_at(t->x, (tile / across * t->side + tile % across) * SIDE),
                      .block_count = SIDE, .block_len = ROW_BYTES,
                      .src_stride = (across - 1) * ROW_BYTES,
                      .dst_stride = (t->pitch - SIDE) * (int64_t)sizeof(float) / BLOCK_BYTES);
}

static void store_tile(AivKernel *k, const Transpose *t, AivTensor from, int64_t tile) {
    int64_t across = t->side / SIDE;
    aiv_data_copy_pad(k, aiv_at(t->y, (tile % across * t->side + tile / across) * SIDE), from,
                      .block_count = SIDE, .block_len = ROW_BYTES,
                      .dst_stride = (across - 1) * ROW_BYTES);
}

/* With one slot, its input and output share a lock, so nothing overlaps. */
static void hybrid_round(AivKernel *k, const Transpose *t, int slot, int64_t first, int64_t count) {
    int64_t in_elements = t->at_once * SIDE * t->pitch, out_elements = t->at_once * TILE_ELEMENTS;
    AivTensor in = aiv_at(aiv_local(AIV_FLOAT32, 0), slot * (in_elements + out_elements));
    AivTensor out = aiv_at(in, in_elements);
    int in_lock = slot, out_lock = t->slots > 1 ? t->slots + slot : slot;

    aiv_scalar(k, .ops = 31 * count, .divides = 2 * count); /* as counted in the original */
    aiv_lock(k, AIV_MTE2, in_lock);
    for (int64_t i = 0; i < count; i++)
        load_tile(k, t, aiv_at(in, i * SIDE * t->pitch), first + i);
    aiv_unlock(k, AIV_MTE2, in_lock);

    for (int lock = in_lock; lock <= out_lock; lock += t->slots)
        aiv_lock(k, AIV_V, lock);
    aiv_call_simt(k, &within_ub, AIV_FLOAT32, threads_of(k), out, in, t->pitch, count);
    for (int lock = in_lock; lock <= out_lock; lock += t->slots)
        aiv_unlock(k, AIV_V, lock);

    aiv_lock(k, AIV_MTE3, out_lock);
    for (int64_t i = 0; i < count; i++)
        store_tile(k, t, aiv_at(out, i * TILE_ELEMENTS), first + i);
    aiv_unlock(k, AIV_MTE3, out_lock);
}

static void hybrid_kernel(AivKernel *k) {
    Transpose t = transpose_of(k);
    for (int64_t round = 0, first = t.first; first < t.tiles; round++, first += t.stride) {
        aiv_tile(k, round);
        hybrid_round(k, &t, (int)(round % t.slots), first, aiv_min(t.at_once, t.tiles - first));
    }
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    Matrix m = skeleton_matrix_of(problem);
    if (m.rows != m.columns || m.columns % SIDE ||
        aiv_setting(problem, "threads", TILE_ELEMENTS) % TILE_ELEMENTS)
        return aiv_refuse(error,
                          "a transpose needs a square matrix whose side is a multiple of 32, "
                          "and 1024 or 2048 threads");
    if (aiv_variant_is(problem, "gm_direct"))
        plan->kernel = direct_kernel;
    return skeleton_launch_simt(problem, plan, error);
}

#define TRANSPOSE(family, tiled_kernel)                                                       \
    const AivOperator family##_benchmark = {                                                  \
        .name = #family,                                                                      \
        .inputs = {"x"},                                                                      \
        .outputs = {"y"},                                                                     \
        .dtypes = AIV_DTYPE_BIT(AIV_FLOAT32),                                                 \
        .variants = {"tiled", "gm_direct"},                                                   \
        .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING, TILE_SETTING, BUFFERS_SETTING,  \
                             {"ub_pitch", "Elements between a tile's rows", SIDE, 2 * SIDE}), \
        .tiling = tiling,                                                                     \
        .kernel = tiled_kernel,                                                               \
    }

TRANSPOSE(simt_transpose, simt_kernel);
TRANSPOSE(hybrid_transpose, hybrid_kernel);
