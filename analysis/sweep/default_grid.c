#include "analysis/sweep/default_grid.h"

#include <inttypes.h>

#include "sim/base/text.h"

enum {
    FEWER_CORES = 8, /* times, against the operator's own */
    MORE_CORES = 4,
    SMALLER_TILES = 16, /* times, against the largest */
    SMALLEST_TILE = 32
};

static int64_t power_of_two_below(int64_t limit) {
    return limit < 1 ? 1 : INT64_C(1) << (63 - __builtin_clzll(limit));
}

/* With one buffer for each input and output. */
static int64_t largest_tile(const Setup *setup) {
    int64_t element_bytes = 0, elements = 1;
    for (size_t i = 0; i < setup->tensors.count; i++) {
        const ResultTensor *at = &setup->tensors.items[i];
        if (at->role == TENSOR_INPUT || at->role == TENSOR_OUTPUT)
            element_bytes += aiv_dtype_bytes(at->type.dtype);
        if (at->role == TENSOR_OUTPUT)
            elements = aiv_max(elements, aiv_shape_elements(&at->type.shape));
    }
    int64_t ub_bytes =
        setup->local_memory_bytes > 0 ? setup->local_memory_bytes : setup->chip.reported_ub_size;
    return aiv_min(ub_bytes / aiv_max(element_bytes, 1), elements);
}

void survey_add(Survey *survey, const Setup *setup) {
    int64_t blocks = aiv_max(setup->blocks, 1);
    bool first = survey->chip_cores == 0;
    survey->fewest_blocks = first ? blocks : aiv_min(survey->fewest_blocks, blocks);
    survey->most_blocks = aiv_max(survey->most_blocks, blocks);
    survey->chip_cores = aiv_max(survey->chip_cores, setup->chip.cores);
    survey->spares_cores |= blocks < setup->chip.cores;
    survey->largest_tile = aiv_max(survey->largest_tile, largest_tile(setup));
}

static bool add(Grid *grid, const char *name, const char *values, AivError *error) {
    return grid_add(grid, request_find_option(name), values, error);
}

/* Adds the powers of two from `low` to `high`, `factor` apart, that the setting allows. */
static bool add_powers(Grid *grid, const char *name, int64_t low, int64_t high, int64_t factor,
                       bool with_auto, AivError *error) {
    const AivSetting *setting = operator_find_setting(grid->base.target->op, name);
    AivError refusal;
    if (!setting || setting->attribute || grid_find_axis(grid, name))
        return true;
    bool ok = !with_auto || add(grid, name, AUTO_VALUE, error);
    for (int64_t value = power_of_two_below(2 * low - 1); ok && value <= high; value *= factor)
        if (operator_check_setting(grid->base.target->op, name, value, &refusal))
            ok = add(grid, name, text_short("%" PRId64, value).text, error);
    return ok;
}

static bool add_variants(Grid *grid, AivError *error) {
    const AivOperator *op = grid->base.target->op;
    if (!op->variants[1] || grid_find_axis(grid, "variant"))
        return true;
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        if (!add(grid, "variant", op->variants[i], error))
            return false;
    return true;
}

bool default_grid_add(Grid *grid, const Survey *survey, AivError *error) {
    int64_t fewest = aiv_min(survey->fewest_blocks, survey->chip_cores);
    /* Where the operator always takes the whole chip, `auto` stands for that. */
    int64_t most = survey->spares_cores
                       ? aiv_min(survey->most_blocks * MORE_CORES, survey->chip_cores)
                       : survey->chip_cores - 1;
    int64_t tile = power_of_two_below(survey->largest_tile);
    return add_powers(grid, "cores", aiv_ceil_div(fewest, FEWER_CORES), most, 2, true, error) &&
           add_powers(grid, "tile", aiv_max(tile / SMALLER_TILES, SMALLEST_TILE), tile, 2, true,
                      error) &&
           add_powers(grid, "buffers", 1, 2, 2, false, error) &&
           add_powers(grid, "threads", 512, 2048, 4, true, error) && add_variants(grid, error);
}
