/* DiagFlat's kernel on Ascend 950: each tile of the output is made in UB and copied out whole. */
#include "ops/diag_flat/diag_flat.h"

#include <aivsim/pipe.h>

enum { BUFFER_ALIGN_ELEMENTS = 1024, MIN_FILL_WIDTH = 64 };

// clang-format off
/* Upstream's function. Every thread loads and every thread stores, so no store is masked. */
AIV_SIMT(select_elements, 1024, (ub T *out, gm T *x, u64 first, i64 count, i64 inputs,
                                 i64 diagonal, u64 width, u64 magic, u64 shift), {
    bool upper = diagonal >= 0;
    for (i64 j = tid; j < count; j += threads) {
        u64 place = first + j;
        i64 row = (mulhi(place, magic) + place) >> shift;
        i64 column = place - row * width;
        i64 i = upper ? row : column;
        bool wanted = column - row == diagonal && i >= 0 && i < inputs;
        T value = x[wanted ? i : 0];
        out[j] = wanted ? value : 0;
    }
});

/* The form that upstream's authors warn against: its store is under a condition. */
AIV_SIMT(scatter_elements, 1024, (ub T *out, gm T *x, u64 first, i64 count, i64 inputs,
                                  i64 diagonal, u64 width, u64 magic, u64 shift), {
    bool upper = diagonal >= 0;
    for (i64 j = tid; j < count; j += threads) {
        u64 place = first + j;
        i64 row = (mulhi(place, magic) + place) >> shift;
        i64 column = place - row * width;
        i64 i = upper ? row : column;
        if (column - row == diagonal && i >= 0 && i < inputs)
            out[j] = x[i];
    }
});

AIV_SIMT(store_zeros, 1024, (ub T *out, i64 count), {
    for (i64 j = tid; j < count; j += threads)
        out[j] = 0;
});
// clang-format on

/* p / width is (mulhi(p, magic) + p) >> shift. */
typedef struct Divider {
    uint64_t magic, shift;
} Divider;

static Divider prepare_divider(AivKernel *k, uint64_t width) {
    aiv_scalar(k, .ops = 8, .divides = 1);
    if (width <= 1)
        return (Divider){1, 0};
    uint64_t shift = 64 - __builtin_clzll(width - 1);
    __uint128_t excess = ((__uint128_t)1 << shift) - width;
    return (Divider){(uint64_t)((excess << 64) / width) + 1, shift};
}

static void clear_tile(AivKernel *k, AivTensor out, int64_t count) {
    if (out.dtype == AIV_INT64)
        aiv_duplicate(k, aiv_as(out, AIV_UINT32), 0, .count = 2 * count);
    else
        aiv_duplicate(k, out, 0, .count = count);
}

/* The scalar pipe puts in the one element, if any, of each row that touches the tile. */
static void place_elements(AivKernel *k, const DiagFlatTiling *t, AivTensor out, AivTensor x,
                           int64_t first, int64_t count) {
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_scalar(k, .divides = 2);
    for (int64_t row = first / t->outWidth; row <= (first + count - 1) / t->outWidth; row++) {
        aiv_scalar(k, .ops = 8);
        int64_t column = row + t->diagonal;
        int64_t i = aiv_min(row, column), j = row * t->outWidth + column - first;
        if (i >= 0 && i < t->numInput && j >= 0 && j < count)
            aiv_set_bits(k, out, j, aiv_get_bits(k, x, i));
    }
    aiv_pipe_barrier(k, AIV_ALL);
}

void diag_flat_process_950(AivKernel *k, const DiagFlatTiling *t) {
    const AivProblem *problem = aiv_problem(k);
    bool scatter = aiv_variant_is(problem, "scatter"), fill = aiv_variant_is(problem, "fill");
    int64_t threads = aiv_setting(problem, "threads", DIAG_FLAT_THREADS);
    int64_t bytes = diag_element_bytes(problem);
    AivDtype type = diag_carrier(bytes);
    AivTensor x = aiv_as(aiv_global(k, "x"), type), y = aiv_as(aiv_global(k, "y"), type);
    AivQueue *queue =
        aiv_init_queue(k, "out", AIV_VECOUT, type, aiv_setting(problem, "buffers", DIAG_BUFFERS),
                       aiv_align_up(t->tileLength, BUFFER_ALIGN_ELEMENTS) * bytes);
    Divider divider = prepare_divider(k, (uint64_t)t->outWidth);

    AivTiles tiles = aiv_block_tiles(k, t->outTotal, t->outPerCore, t->tileLength);
    while (aiv_next_tile(k, &tiles)) {
        AivTensor out = aiv_alloc_tensor(k, queue);
        if (fill && t->outWidth >= MIN_FILL_WIDTH) {
            clear_tile(k, out, tiles.count);
            place_elements(k, t, out, x, tiles.first, tiles.count);
        } else if (fill && t->numInput == 0) {
            aiv_call_simt(k, &store_zeros, type, threads, out, tiles.count);
        } else {
            if (scatter)
                clear_tile(k, out, tiles.count);
            aiv_call_simt(k, scatter ? &scatter_elements : &select_elements, type, threads, out, x,
                          tiles.first, tiles.count, t->numInput, t->diagonal, t->outWidth,
                          divider.magic, divider.shift);
        }
        aiv_enque(k, queue, out);
        out = aiv_deque(k, queue);
        aiv_data_copy_pad(k, aiv_at(y, tiles.first), out, .block_count = 1,
                          .block_len = tiles.count * bytes);
        aiv_free_tensor(k, queue, out);
    }
}

void diag_flat_kernel_950(AivKernel *k) {
    DiagFlatTiling t;
    aiv_get_tiling_data(k, &t);
    diag_flat_process_950(k, &t);
    aiv_destroy_pipe(k, true);
}
