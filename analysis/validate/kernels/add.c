/* z = x + y: streamed through UB, and repeated in place to show bank conflicts. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMD(add_unaligned, (ub T *z, ub T *x, ub T *y, u32 count), {
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        prime(x + i);
        vec T a = load_unaligned(x + i);
        prime(y + i);
        vec T b = load_unaligned(y + i);
        store_unaligned(z + i, a + b);
        flush();
    }
});
// clang-format on

enum { PITCH_950 = 43680, PITCH_910B = 32768, DEFAULT_TILE_BYTES = 32768, TILE_OPS = 9 };

typedef struct Operands {
    AivTensor x, y, z;
} Operands;

static Operands in_a_row(AivDtype dtype, int64_t pitch, int slot) {
    int64_t first = 3 * slot * pitch;
    return (Operands){aiv_local(dtype, first), aiv_local(dtype, first + pitch),
                      aiv_local(dtype, first + 2 * pitch)};
}

/* 910B: x and y share a bank of 64 KiB, and the outputs have the third. */
static Operands conflict_free(AivDtype dtype, int64_t tile_bytes, int slot) {
    enum { BANK_BYTES = 65536 };
    return (Operands){aiv_local(dtype, slot * BANK_BYTES),
                      aiv_local(dtype, slot * BANK_BYTES + tile_bytes),
                      aiv_local(dtype, 2 * BANK_BYTES + slot * tile_bytes)};
}

/* `function` is NULL for the tensor operation. The slots lie at least `pitch` apart. */
static void stream_add(AivKernel *k, const AivFunction *function, int64_t pitch) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y"), z = aiv_global(k, "z");
    int64_t tile_bytes = setting(k, "tile_bytes", DEFAULT_TILE_BYTES);
    bool bypass = setting(k, "bypass_reads", 0), apart = setting(k, "conflict_free", 0);
    Share part = m.rows == 1 ? skeleton_share_of(m.columns, aiv_block_num(k), aiv_block_idx(k))
                             : skeleton_share_of(m.rows, aiv_block_num(k), aiv_block_idx(k));
    int64_t unit = m.rows == 1 ? 1 : m.columns;

    int slots = skeleton_open_slots(k);
    AivTiles tiles = aiv_tiles(part.first * unit, part.count * unit, tile_bytes / m.element_bytes);
    while (aiv_next_tile(k, &tiles)) {
        int slot = (int)(tiles.index % slots);
        Operands ub = apart ? conflict_free(m.dtype, tile_bytes, slot)
                            : in_a_row(m.dtype, aiv_max(pitch, tile_bytes), slot);
        skeleton_begin_load(k, slot, TILE_OPS);
        copy_elements(k, ub.x, aiv_at(x, tiles.first), tiles.count, .bypass_l2 = bypass);
        copy_elements(k, ub.y, aiv_at(y, tiles.first), tiles.count, .bypass_l2 = bypass);
        skeleton_begin_compute(k, slot);
        if (function)
            aiv_call_simd(k, function, m.dtype, ub.z, ub.x, ub.y, tiles.count);
        else
            aiv_add(k, ub.z, ub.x, ub.y, .count = tiles.count);
        skeleton_begin_store(k, slot);
        copy_elements(k, aiv_at(z, tiles.first), ub.z, tiles.count);
        skeleton_end_store(k, slot);
    }
    skeleton_close_slots(k, slots);
}

static void add_kernel(AivKernel *k) {
    stream_add(k, NULL, aiv_problem(k)->arch == AIV_ARCH_950 ? PITCH_950 : PITCH_910B);
}

static void add_unaligned_kernel(AivKernel *k) {
    stream_add(k, &add_unaligned, 0);
}

static bool launch_with_all_of_ub(const AivProblem *problem, AivPlan *plan, AivError *error) {
    plan->release_reserves = problem->arch == AIV_ARCH_950;
    return skeleton_launch_blocks(problem, plan, error);
}

#define BYPASS_SETTING FLAG_SETTING("bypass_reads", "x and y take no place in L2")

const AivOperator add_benchmark = {
    .name = "add",
    .inputs = {"x", "y"},
    .outputs = {"z"},
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, BYPASS_SETTING,
                         FLAG_SETTING("conflict_free", "Place x and y in other bank groups")),
    .tiling = launch_with_all_of_ub,
    .kernel = add_kernel,
};

const AivOperator add_unaligned_vf_benchmark = {
    .name = "add_unaligned_vf",
    .inputs = {"x", "y"},
    .outputs = {"z"},
    .settings = SETTINGS(TILE_SETTING, BUFFERS_SETTING, BYPASS_SETTING),
    .tiling = skeleton_launch_blocks,
    .kernel = add_unaligned_kernel,
};

/* Each add writes what the last one wrote, so a barrier stands between them. */
static void bank_kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    AivTensor a = aiv_local(m.dtype, setting(k, "a", 0)),
              b = aiv_local(m.dtype, setting(k, "b", 0));
    AivTensor dst = aiv_local(m.dtype, setting(k, "dst", 0));
    int64_t block_stride = setting(k, "a_block_stride", 1);
    int64_t repeat_stride = setting(k, "a_repeat_stride", VECTOR_BYTES / BLOCK_BYTES);
    for (int64_t calls = setting(k, "calls", 1); calls > 0; calls--) {
        aiv_add(k, dst, a, b, .repeats = m.elements * m.element_bytes / VECTOR_BYTES,
                .src0_blk_stride = block_stride, .src0_rep_stride = repeat_stride);
        aiv_pipe_barrier(k, AIV_V);
    }
}

const AivOperator ub_bank_a2_benchmark = {
    .name = "ub_bank_a2",
    .settings = SETTINGS(TILE_SETTING, {"a", "UB address"}, {"b", "UB address"},
                         {"dst", "UB address"}, {"a_block_stride", "Default 1"},
                         {"a_repeat_stride", "Default 8"}, {"calls", "Adds", 1, 1 << 20}),
    .tiling = skeleton_launch_blocks,
    .kernel = bank_kernel,
};
