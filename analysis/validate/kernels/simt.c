/* SIMT kernels that handle each element by itself. One that is SIMT throughout is a single call.
 * In a grid-stride loop, thread t of block b starts at b * threads + t. */
#include "analysis/validate/kernels/skeleton.h"

// clang-format off
AIV_SIMT(nothing, 2048, (u32 block), {});

AIV_SIMT(copy, 2048, (gm T *y, gm T *x, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride)
        y[i] = x[i];
});

AIV_SIMT(add, 2048, (gm T *z, gm T *x, gm T *y, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride)
        z[i] = x[i] + y[i];
});

AIV_SIMT(add_pairs, 2048, (gm f16x2 *z, gm f16x2 *x, gm f16x2 *y, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride)
        z[i] = x[i] + y[i];
});

AIV_SIMT(gather, 2048, (gm f32 *y, gm u32 *index, gm f32 *table, u32 entries, u32 first, u32 stride,
                        u32 count), {
    for (u32 i = first + tid; i < count; i += stride) {
        u32 at = index[i];
        if (at < entries)
            y[i] = table[at];
    }
});

/* A structure of 2, 4 or 8 words of type T: a load for each, then a store for each. */
AIV_SIMT(copy_2_words, 2048, (gm T *y, gm T *x, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride) {
        gm T *from = x + 2 * i;
        gm T *to = y + 2 * i;
        T a = from[0], b = from[1];
        to[0] = a, to[1] = b;
    }
});

AIV_SIMT(copy_4_words, 2048, (gm T *y, gm T *x, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride) {
        gm T *from = x + 4 * i;
        gm T *to = y + 4 * i;
        T a = from[0], b = from[1], c = from[2], d = from[3];
        to[0] = a, to[1] = b, to[2] = c, to[3] = d;
    }
});

AIV_SIMT(copy_8_words, 2048, (gm T *y, gm T *x, u32 first, u32 stride, u32 count), {
    for (u32 i = first + tid; i < count; i += stride) {
        gm T *from = x + 8 * i;
        gm T *to = y + 8 * i;
        T a = from[0], b = from[1], c = from[2], d = from[3];
        T e = from[4], f = from[5], g = from[6], h = from[7];
        to[0] = a, to[1] = b, to[2] = c, to[3] = d, to[4] = e, to[5] = f, to[6] = g, to[7] = h;
    }
});

AIV_SIMT(divide, 2048, (ub u32 *y, ub u32 *x, u32 count, u32 divisor), {
    if (tid < count)
        y[tid] = x[tid] / divisor;
});

AIV_SIMT(multiply_and_shift, 2048, (ub u32 *y, ub u32 *x, u32 count, u32 magic, u32 shift), {
    if (tid < count) {
        u32 v = x[tid];
        y[tid] = (mulhi(v, magic) + v) >> shift;
    }
});
// clang-format on

static void empty_kernel(AivKernel *k) {
    for (int64_t calls = setting(k, "vf_calls", 1); calls > 0; calls--)
        aiv_call_simt(k, &nothing, AIV_UINT32, threads_of(k), aiv_block_idx(k));
}

const AivOperator empty_benchmark = {
    .name = "empty",
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING, {"vf_calls", "Default 1", 0, 1024}),
    .tiling = skeleton_launch_simt,
    .kernel = empty_kernel,
};

static void copy_kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    call_on_grid(k, &copy, m.dtype, m.elements, aiv_global(k, "y"), aiv_global(k, "x"));
}

const AivOperator simt_copy_benchmark = {
    .name = "simt_copy",
    .inputs = {"x"},
    .outputs = {"y"},
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING),
    .tiling = skeleton_launch_simt,
    .kernel = copy_kernel,
};

static void add_kernel(AivKernel *k) {
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    bool pairs = setting(k, "bytes_per_lane", 0) > m.element_bytes;
    call_on_grid(k, pairs ? &add_pairs : &add, m.dtype, m.elements >> pairs, aiv_global(k, "z"),
                 aiv_global(k, "x"), aiv_global(k, "y"));
}

const AivOperator simt_add_benchmark = {
    .name = "simt_add",
    .inputs = {"x", "y"},
    .outputs = {"z"},
    .dtypes = AIV_DTYPE_BIT(AIV_FLOAT16) | AIV_DTYPE_BIT(AIV_FLOAT32),
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING,
                         {"bytes_per_lane", "With 4, float16 is added in pairs", 2, 4}),
    .tiling = skeleton_launch_simt,
    .kernel = add_kernel,
};

static void gather_kernel(AivKernel *k) {
    const AivTensorType *table = &aiv_problem(k)->inputs[1];
    call_on_grid(k, &gather, AIV_FLOAT32, skeleton_matrix_of(aiv_problem(k)).elements,
                 aiv_global(k, "y"), aiv_global(k, "index"), aiv_global(k, "table"),
                 aiv_shape_elements(&table->shape));
}

static bool gather_tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    plan->outputs[0].dtype = problem->inputs[1].dtype;
    if (aiv_dtype_bytes(plan->outputs[0].dtype) != sizeof(float))
        return aiv_refuse(error, "simt_gather_random takes only types of 4 bytes");
    return skeleton_launch_simt(problem, plan, error);
}

const AivOperator simt_gather_random_benchmark = {
    .name = "simt_gather_random",
    .inputs = {"index", "table"},
    .outputs = {"y"},
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING,
                         {"table_elems", "Entries that the indices range over", 1, INT32_MAX}),
    .tiling = gather_tiling,
    .kernel = gather_kernel,
};

/* The input is bytes, with a structure in each row. */
static int64_t word_bytes(const AivProblem *problem) {
    return aiv_min(aiv_setting(problem, "alignof", 1), sizeof(uint64_t));
}

static void struct_kernel(AivKernel *k) {
    static const AivFunction *const by_words[] = {
        [1] = &copy, [2] = &copy_2_words, [4] = &copy_4_words, [8] = &copy_8_words};
    static const AivDtype by_bytes[] = {
        [1] = AIV_UINT8, [2] = AIV_UINT16, [4] = AIV_UINT32, [8] = AIV_UINT64};
    Matrix m = skeleton_matrix_of(aiv_problem(k));
    int64_t bytes = word_bytes(aiv_problem(k));
    call_on_grid(k, by_words[m.columns / bytes], by_bytes[bytes], m.rows, aiv_global(k, "y"),
                 aiv_global(k, "x"));
}

static bool struct_tiling(const AivProblem *problem, AivPlan *plan, AivError *error) {
    int64_t size = skeleton_matrix_of(problem).columns, word = word_bytes(problem);
    if (aiv_setting(problem, "sizeof", size) != size || size & (size - 1) || word & (word - 1) ||
        size < word || size > 8 * word)
        return aiv_refuse(error, "simt_struct_copy needs a type such as struct16B, of that sizeof, "
                                 "which is 1, 2, 4 or 8 words of its alignof");
    return skeleton_launch_simt(problem, plan, error);
}

const AivOperator simt_struct_copy_benchmark = {
    .name = "simt_struct_copy",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_UINT8),
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING, {"sizeof", "Of the structure", 1, 64},
                         {"alignof", "The width of an access, up to 8", 1, 64}),
    .tiling = struct_tiling,
    .kernel = struct_kernel,
};

/* A block has an element for each thread. */
static void divide_kernel(AivKernel *k) {
    enum { DIVISOR = 7, SHIFT = 3 };
    int64_t threads = threads_of(k), first = aiv_block_idx(k) * threads;
    int64_t count = aiv_min(threads, skeleton_matrix_of(aiv_problem(k)).elements - first);
    AivTensor in = aiv_local(AIV_UINT32, 0), out = aiv_at(in, threads);
    copy_elements(k, in, aiv_at(aiv_global(k, "x"), first), count);
    aiv_sync_pipes(k, AIV_MTE2, AIV_V);
    if (aiv_variant_is(aiv_problem(k), "divide")) {
        aiv_call_simt(k, &divide, AIV_UINT32, threads, out, in, count, DIVISOR);
    } else {
        int64_t magic = (INT64_C(1) << 32) * ((1 << SHIFT) - DIVISOR) / DIVISOR + 1;
        aiv_scalar(k, .ops = 16, .divides = 1);
        aiv_call_simt(k, &multiply_and_shift, AIV_UINT32, threads, out, in, count, magic, SHIFT);
    }
    aiv_sync_pipes(k, AIV_V, AIV_MTE3);
    copy_elements(k, aiv_at(aiv_global(k, "y"), first), out, count);
}

const AivOperator simt_udiv_benchmark = {
    .name = "simt_udiv",
    .inputs = {"x"},
    .outputs = {"y"},
    .dtypes = AIV_DTYPE_BIT(AIV_UINT32),
    .variants = {"divide", "mulhi_shift"},
    .settings = SETTINGS(BLOCKS_SETTING, THREADS_SETTING, TILE_SETTING, BUFFERS_SETTING),
    .tiling = skeleton_launch_simt,
    .kernel = divide_kernel,
};
