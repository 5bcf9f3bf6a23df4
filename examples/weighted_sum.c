/* y = weights[0] * x[0] + weights[1] * x[1] + ... + bias: an operator with a list of tensors, an
 * optional input and a typed attribute. For clarity it takes one step at a time.
 *
 *     aivsim run examples/weighted_sum.c --shape 'x[2]=5000' --attr weights=0.5,2,-1
 */
#include <aivsim/operator.h>
#include <stdio.h>

enum { TILE_ELEMENTS = 4096 };

static bool tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int64_t length = aiv_shape_elements(&aiv_input_type(problem, 0)->shape);
    for (int input = 1; aiv_input_type(problem, input); input++)
        if (aiv_shape_elements(&aiv_input_type(problem, input)->shape) != length)
            return aiv_refuse(error, "the inputs must have the same length");
    const AivValue *weights = aiv_attribute(problem, "weights");
    if (weights && weights->count != aiv_input_count(problem, "x"))
        return aiv_refuse(error, "there must be one weight for each member of x");
    plan->blocks = aiv_min(problem->cores, aiv_ceil_div(length, TILE_ELEMENTS));
    return true;
}

static void add_weighted(AivKernel *k, AivTensor sum, const char *name, float weight,
                         AivTiles tile) {
    AivTensor term = aiv_at(sum, TILE_ELEMENTS);
    aiv_data_copy_pad(k, term, aiv_at(aiv_global(k, name), tile.first), .block_count = 1,
                      .block_len = tile.count * sizeof(float));
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_axpy(k, sum, term, weight, .count = tile.count);
    aiv_pipe_barrier(k, AIV_ALL);
}

static void kernel(AivKernel *k) {
    const AivProblem *problem = aiv_problem(k);
    const AivValue *weights = aiv_attribute(problem, "weights");
    int64_t length = aiv_shape_elements(&aiv_input_type(problem, 0)->shape);
    int64_t share = aiv_align_up(aiv_ceil_div(length, aiv_block_num(k)), TILE_ELEMENTS);
    AivTensor sum = aiv_local(AIV_FLOAT32, 0);
    for (AivTiles tile = aiv_block_tiles(k, length, share, TILE_ELEMENTS);
         aiv_next_tile(k, &tile);) {
        aiv_duplicate(k, sum, 0.0F, .count = tile.count);
        for (int i = 0; i < aiv_input_count(problem, "x"); i++) {
            char name[16];
            snprintf(name, sizeof name, "x[%d]", i);
            add_weighted(k, sum, name, weights ? (float)weights->items[i].real : 1, tile);
        }
        if (aiv_input_count(problem, "bias") > 0)
            add_weighted(k, sum, "bias", 1, tile);
        aiv_data_copy_pad(k, aiv_at(aiv_global(k, "y"), tile.first), sum, .block_count = 1,
                          .block_len = tile.count * sizeof(float));
        aiv_pipe_barrier(k, AIV_ALL);
    }
}

static const AivOperand inputs[] = {
    {"x", AIV_LIST, AIV_DTYPE_BIT(AIV_FLOAT32)},
    {"bias", AIV_OPTIONAL, AIV_DTYPE_BIT(AIV_FLOAT32)},
    {0},
};

static const AivOperand outputs[] = {{"y"}, {0}};

static const AivAttribute attributes[] = {
    {"weights", AIV_REAL, .depth = 1, .optional = true, .help = "one for each x; default all 1"},
    {0},
};

AIV_OPERATOR = {
    .name = "weighted_sum",
    .summary = "y = weights[0] * x[0] + weights[1] * x[1] + ... + bias",
    .signature = {inputs, outputs, .attributes = attributes},
    .tiling = tiling,
    .kernel = kernel,
};
