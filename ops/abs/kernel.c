#include "ops/abs/abs.h"

// clang-format off
AIV_SIMD(abs_real, (ub T *y, ub T *x, u32 count), {
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        store(y + i, abs(load(x + i)));
    }
});

/* No instruction takes 64-bit lanes: this works on a pair of registers. */
AIV_SIMD(abs_int64, (ub i64 *y, ub i64 *x, u32 count), {
    use_lanes(64);
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        vec i64 value = load(x + i);
        store(y + i, value < 0 ? 0 - value : value);
    }
});

/* The square of any float16 fits a float32. An infinite part wins over a NaN, as in hypot(). */
AIV_SIMD(abs_complex32, (ub f16 *y, ub f16 *x, u32 count), {
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        vec f16 real, imaginary;
        load_deinterleave(real, imaginary, x + 2 * i);
        vec f32 a = (f32)real, b = (f32)imaginary;
        a *= a, b *= b;
        store(y + i, (f16)(a == INFINITY ? a : b == INFINITY ? b : sqrt(a + b)));
    }
});

/* Scales by a power of two, so that the larger part's square neither overflows nor vanishes.
 * Upstream counts passes by 32 elements though each takes 64, and so pays for twice too many. */
AIV_SIMD(abs_complex64, (ub f32 *y, ub f32 *x, i32 count), {
    vec f32 one = 1, up = 0x1p100f, down = 0x1p-100f;
    for (i32 i = 0; i < 2 * count; i += lanes) {
        mask(count - i);
        vec f32 real, imaginary;
        load_deinterleave(real, imaginary, x + 2 * i);
        vec f32 a = abs(real), b = abs(imaginary);
        vec f32 larger = max(a, b);
        vec bool huge = larger > 0x1p50f, tiny = larger < 0x1p-50f;
        vec f32 scale = huge ? down : tiny ? up : one;
        vec f32 undo = huge ? up : tiny ? down : one;
        vec f32 u = a * scale, v = b * scale;
        vec f32 length = sqrt(u * u + v * v) * undo;
        store(y + i, a == INFINITY ? a : b == INFINITY ? b : length);
    }
});
// clang-format on

ElementwiseGraph abs_graph(AivDtype input) {
    switch (input) {
    case AIV_INT64: return (ElementwiseGraph){input, input, .compute = &abs_int64};
    case AIV_COMPLEX32: return (ElementwiseGraph){input, AIV_FLOAT16, .compute = &abs_complex32};
    case AIV_COMPLEX64: return (ElementwiseGraph){input, AIV_FLOAT32, .compute = &abs_complex64};
    default: return (ElementwiseGraph){input, input, input == AIV_BFLOAT16, &abs_real};
    }
}

void abs_kernel(AivKernel *k) {
    ElementwiseGraph graph = abs_graph(aiv_problem(k)->inputs[0].dtype);
    elementwise_kernel(k, &graph);
}
