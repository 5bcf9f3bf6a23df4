/* The vendor's Sigmoid. Alone among these kernels, it loads a tiling record and uses queues. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMD(sigmoid, (ub T *y, ub T *x, u32 count), {
    vec f32 one = 1;
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        store(y + i, (T)(one / (exp((f32)load(x + i) * -1) + 1)));
    }
});
// clang-format on

enum { LEAST_CORE_BYTES = 4096, CORE_MULTIPLE = 512, SLOTS = 2 };

typedef struct Tiling {
    int64_t elements, per_block, tile;
} Tiling;

static void kernel(AivKernel *k) {
    Tiling t;
    aiv_get_tiling_data(k, &t);
    AivTensor x = aiv_global(k, "x"), y = aiv_global(k, "y");
    int64_t tile_bytes = t.tile * aiv_dtype_bytes(x.dtype);
    AivQueue *inputs = aiv_init_queue(k, "in", AIV_VECIN, x.dtype, SLOTS, tile_bytes);
    AivQueue *outputs = aiv_init_queue(k, "out", AIV_VECOUT, x.dtype, SLOTS, tile_bytes);

    for (AivTiles tiles = aiv_block_tiles(k, t.elements, t.per_block, t.tile);
         aiv_next_tile(k, &tiles);) {
        AivTensor in = aiv_alloc_tensor(k, inputs);
        copy_elements(k, in, aiv_at(x, tiles.first), tiles.count);
        aiv_enque(k, inputs, in);

        in = aiv_deque(k, inputs);
        AivTensor out = aiv_alloc_tensor(k, outputs);
        aiv_call_simd(k, &sigmoid, x.dtype, out, in, tiles.count);
        aiv_enque(k, outputs, out);
        aiv_free_tensor(k, inputs, in);

        out = aiv_deque(k, outputs);
        copy_elements(k, aiv_at(y, tiles.first), out, tiles.count);
        aiv_free_tensor(k, outputs, out);
    }
}

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    static const AivField fields[] = {
        AIV_FIELD(Tiling, elements), AIV_FIELD(Tiling, per_block), AIV_FIELD(Tiling, tile), {0}};
    (void)error;
    Matrix m = skeleton_matrix_of(problem);
    int64_t cores = aiv_min(aiv_setting(problem, "cores", problem->cores),
                            aiv_ceil_div(m.elements * m.element_bytes, LEAST_CORE_BYTES));
    Tiling t = {m.elements, aiv_align_up(aiv_ceil_div(m.elements, cores), CORE_MULTIPLE),
                aiv_setting(problem, "tile_bytes", problem->ub_bytes / (2 * SLOTS)) /
                    m.element_bytes};
    plan->blocks = aiv_ceil_div(t.elements, t.per_block);
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}

const AivOperator sigmoid_builtin_benchmark = {
    .name = "sigmoid_builtin",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT16) | AIV_DTYPE_BIT(AIV_BFLOAT16) | AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = SETTINGS(TILE_SETTING),
    .tiling = tiling,
    .kernel = kernel,
};
