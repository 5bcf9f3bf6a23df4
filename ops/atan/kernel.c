#include "ops/atan/atan.h"

// clang-format off
/* The vendor library's polynomial method, with its constants. Beyond 1 it takes pi/2 - atan(1/x),
 * with pi/2 as a product that the multiply-add holds to better than single precision. */
AIV_SIMD(atan_polynomial, (ub f32 *y, ub f32 *x, u32 count), {
    vec f32 c1 = -0.333329409f, c2 = 0.199887753f, c3 = -0.141718030f, c4 = 0.105184801f;
    vec f32 c5 = -0.0725297481f, c6 = 0.0398497507f, c8 = 0.00245002890f, one = 1;
    for (u32 i = 0; i < count; i += lanes) {
        mask(count - i);
        vec f32 value = load(x + i);
        vec f32 a = abs(value);
        vec bool far = a >= one;
        vec f32 t = far ? one / a : a;
        vec f32 z = t * t, c7 = -0.0143969795f;
        vec f32 p = fma(fma(fma(c8, z, c7), z, c6), z, c5);
        p = fma(fma(fma(fma(p, z, c4), z, c3), z, c2), z, c1);
        vec f32 angle = fma(p * z, t, t), h1 = 1.68325555f, h2 = 0.933189452f;
        vec f32 unsigned_angle = far ? fma(h1, h2, -angle) : angle;
        vec u32 sign_bit = 0x80000000u;
        vec u32 bits = bit_cast(u32, unsigned_angle) | (bit_cast(u32, value) & sign_bit);
        store(y + i, bit_cast(f32, bits));
    }
});
// clang-format on

ElementwiseGraph atan_graph(AivDtype dtype) {
    return (ElementwiseGraph){dtype, dtype, dtype != AIV_FLOAT32, &atan_polynomial};
}

void atan_kernel(AivKernel *k) {
    ElementwiseGraph graph = atan_graph(aiv_problem(k)->inputs[0].dtype);
    elementwise_kernel(k, &graph);
}
