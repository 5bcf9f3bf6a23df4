/* z = x + y, double buffered: a whole operator, to copy as the start of your own.
 *
 *     aivsim run examples/add.c --shape 100000
 *     aivsim sweep examples/add.c --shape 4000000 --tile 256:8192:x2 --buffers 1,2
 */
#include <aivsim/operator.h>

typedef struct AddTiling {
    int64_t totalLength, blockLength, tileLength, bufferNum;
} AddTiling;

/* On the host: gives each block an equal run of whole 512-byte lines. */
static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    static const AivField fields[] = {
        AIV_FIELD(AddTiling, totalLength),
        AIV_FIELD(AddTiling, blockLength),
        AIV_FIELD(AddTiling, tileLength),
        AIV_FIELD(AddTiling, bufferNum),
        {0},
    };
    const AivTensorType *x = &problem->inputs[0], *y = &problem->inputs[1];
    AddTiling t = {.totalLength = aiv_shape_elements(&x->shape)};
    if (y->dtype != x->dtype || aiv_shape_elements(&y->shape) != t.totalLength)
        return aiv_refuse(error, "x and y must have the same type and length");

    t.tileLength = aiv_setting(problem, "tile", 2048);
    t.bufferNum = aiv_setting(problem, "buffers", 2);
    int64_t tiles = aiv_ceil_div(t.totalLength, t.tileLength);
    plan->blocks = aiv_setting(problem, "cores", aiv_min(problem->cores, tiles));
    t.blockLength =
        aiv_align_up(aiv_ceil_div(t.totalLength, plan->blocks), 512 / aiv_dtype_bytes(x->dtype));
    aiv_set_record(plan, &t, sizeof t, fields);
    return true;
}

/* On each core: copy in, compute, copy out. The queues keep the three pipes in step. */
static void kernel(AivKernel *k) {
    AddTiling t;
    aiv_get_tiling_data(k, &t);
    AivTensor x_gm = aiv_global(k, "x"), y_gm = aiv_global(k, "y"), z_gm = aiv_global(k, "z");
    int64_t size = aiv_dtype_bytes(x_gm.dtype), tile_bytes = t.tileLength * size;
    AivQueue *x_queue = aiv_init_queue(k, "x", AIV_VECIN, x_gm.dtype, t.bufferNum, tile_bytes);
    AivQueue *y_queue = aiv_init_queue(k, "y", AIV_VECIN, y_gm.dtype, t.bufferNum, tile_bytes);
    AivQueue *z_queue = aiv_init_queue(k, "z", AIV_VECOUT, z_gm.dtype, t.bufferNum, tile_bytes);

    AivTiles tiles = aiv_block_tiles(k, t.totalLength, t.blockLength, t.tileLength);
    while (aiv_next_tile(k, &tiles)) {
        int64_t bytes = tiles.count * size;
        AivTensor x = aiv_alloc_tensor(k, x_queue), y = aiv_alloc_tensor(k, y_queue);
        aiv_data_copy_pad(k, x, aiv_at(x_gm, tiles.first), .block_count = 1, .block_len = bytes);
        aiv_data_copy_pad(k, y, aiv_at(y_gm, tiles.first), .block_count = 1, .block_len = bytes);
        aiv_enque(k, x_queue, x);
        aiv_enque(k, y_queue, y);

        x = aiv_deque(k, x_queue);
        y = aiv_deque(k, y_queue);
        AivTensor z = aiv_alloc_tensor(k, z_queue);
        aiv_add(k, z, x, y, .count = tiles.count);
        aiv_enque(k, z_queue, z);
        aiv_free_tensor(k, x_queue, x);
        aiv_free_tensor(k, y_queue, y);

        z = aiv_deque(k, z_queue);
        aiv_data_copy_pad(k, aiv_at(z_gm, tiles.first), z, .block_count = 1, .block_len = bytes);
        aiv_free_tensor(k, z_queue, z);
    }
}

/* Optional: what a piece of the output should be. */
static void reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                      void *z) {
    (void)output;
    AivDtype dtype = problem->inputs[0].dtype;
    for (int64_t i = 0; i < count; i++) {
        float x, y; /* room for one element of either type */
        aiv_read_input(problem, 0, first + i, 1, &x);
        aiv_read_input(problem, 1, first + i, 1, &y);
        aiv_set_element(dtype, z, i, aiv_element(dtype, &x, 0) + aiv_element(dtype, &y, 0));
    }
}

static const AivSetting settings[] = {
    {"cores", "blocks launched; default one a tile, up to the chip's cores", 1, INT32_MAX},
    {"tile", "elements a tile; default 2048", 1, INT32_MAX},
    {"buffers", "buffers a queue; default 2", 1, INT16_MAX},
    {0},
};

AIV_OPERATOR = {
    .name = "add",
    .summary = "z = x + y",
    .inputs = {"x", "y"},
    .outputs = {"z"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT16) | AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = settings,
    .tiling = tiling,
    .kernel = kernel,
    .reference = reference,
};
