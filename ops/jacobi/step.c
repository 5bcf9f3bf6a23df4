/* One step: up to eight pairs of rows are rotated at once. A small vector is one 32-byte block,
 * with a lane for each pair. For the rows x and y of a pair,
 *
 *     alpha = x.x,  beta = y.y,  gamma = x.y        x' = c x - s y,  y' = s x + c y
 */
#include "ops/jacobi/device.h"

#include <float.h>

enum { REPEAT = JACOBI_REPEAT_FLOATS };

typedef struct Small {
    AivTensor alpha, beta, gamma, c, s;
    AivTensor in_order; /* bits: alpha >= beta */
    AivTensor tangent, shift, work[4];
} Small;

static Small small_vectors(const Jacobi *j) {
#define SLOT(i) aiv_at(j->temporaries, (i)*BLOCK_FLOATS)
    return (Small){SLOT(0), SLOT(1), SLOT(2),
                   SLOT(3), SLOT(4), SLOT(5),
                   SLOT(6), SLOT(7), {SLOT(8), SLOT(9), SLOT(10), SLOT(11)}};
#undef SLOT
}

/* ---- Work on whole rows ---- */

static void dot_products(AivKernel *k, const Jacobi *j, const Step *step, AivTensor results) {
    int64_t floats = j->part_floats[PART_A], repeats = floats / REPEAT;
    aiv_duplicate(k, j->lanes[0], 0, .repeats = step->count);
    for (int64_t i = 0; i < step->count; i++)
        aiv_mul(k, aiv_at(j->scratch[0], i * floats),
                part_of(j, step->x_bucket, PART_A, step->x[i]),
                part_of(j, step->y_bucket, PART_A, step->y[i]), .repeats = repeats);
    for (int64_t i = 0; i < step->count; i++) {
        AivTensor pile = aiv_at(j->lanes[0], i * REPEAT);
        aiv_add(k, pile, aiv_at(j->scratch[0], i * floats), pile, .repeats = repeats,
                .dst_rep_stride = 0, .src1_rep_stride = 0);
    }
    aiv_whole_reduce_sum(k, results, j->lanes[0], .repeats = step->count);
}

void jacobi_measure(AivKernel *k, const Jacobi *j, const Bucket *bucket) {
    Step with_itself = {bucket, bucket, bucket->rows.count};
    for (int64_t i = 0; i < with_itself.count; i++)
        with_itself.x[i] = with_itself.y[i] = i;
    dot_products(k, j, &with_itself, bucket->squares);
}

void jacobi_spread(AivKernel *k, const Jacobi *j, int which, AivTensor small, int64_t count) {
    aiv_brcb(k, j->scratch[which], small, .repeats = 1);
    aiv_brcb(k, j->lanes[which], j->scratch[which], .repeats = count);
}

/* c and s are in j->lanes[0] and [1]. Each loop's instructions are independent of each other. */
static void rotate_part(AivKernel *k, const Jacobi *j, const Step *step, Part part) {
    int64_t floats = j->part_floats[part], repeats = floats / REPEAT;
    struct {
        AivTensor x, y, c, s, new_x, new_y;
    } pairs[JACOBI_MAX_BUCKET], *end = pairs + step->count, *p;
    for (int64_t i = 0; i < step->count; i++) {
        p = &pairs[i];
        p->x = part_of(j, step->x_bucket, part, step->x[i]);
        p->y = part_of(j, step->y_bucket, part, step->y[i]);
        p->c = aiv_at(j->lanes[0], i * REPEAT);
        p->s = aiv_at(j->lanes[1], i * REPEAT);
        p->new_x = aiv_at(j->scratch[0], i * floats);
        p->new_y = aiv_at(j->scratch[1], i * floats);
        aiv_mul(k, p->new_x, p->y, p->s, .repeats = repeats, .src1_rep_stride = 0);
        aiv_mul(k, p->new_y, p->y, p->c, .repeats = repeats, .src1_rep_stride = 0);
    }
    aiv_muls(k, j->scratch[0], j->scratch[0], -1, .count = step->count * floats);
    for (p = pairs; p < end; p++) {
        aiv_mul_add_dst(k, p->new_x, p->x, p->c, .repeats = repeats, .src1_rep_stride = 0);
        aiv_mul_add_dst(k, p->new_y, p->x, p->s, .repeats = repeats, .src1_rep_stride = 0);
    }
    for (p = pairs; p < end; p++) {
        aiv_copy(k, p->x, p->new_x, .repeats = repeats);
        aiv_copy(k, p->y, p->new_y, .repeats = repeats);
    }
}

/* ---- Work on small vectors ---- */

/* dst[to[i]] = src[from[i]]: all eight blocks of a repeat read src, and each keeps one lane. */
static void permute(AivKernel *k, AivTensor dst, const int64_t *to, AivTensor src,
                    const int64_t *from, int64_t count) {
    uint64_t mask = 0;
    for (int64_t i = 0; i < count; i++)
        mask |= UINT64_C(1) << (to[i] * BLOCK_FLOATS + from[i]);
    aiv_scalar(k, .ops = 3 * count);
    aiv_block_reduce_sum(k, dst, src, .mask = {mask}, .src_blk_stride = 0);
}

static const int64_t pair_order[JACOBI_MAX_BUCKET] = {0, 1, 2, 3, 4, 5, 6, 7};

/* The same from the first lanes, where dst's others must keep their values. The 950 writes a result
 * for every block, so there they go by way of `spare`. */
static void put_back(AivKernel *k, AivTensor dst, const int64_t *to, AivTensor src, int64_t count,
                     AivTensor spare) {
    bool direct = aiv_problem(k)->arch == AIV_ARCH_910B;
    permute(k, direct ? dst : spare, to, src, pair_order, count);
    if (direct)
        return;
    uint64_t mask = 0;
    for (int64_t i = 0; i < count; i++)
        mask |= UINT64_C(1) << to[i];
    aiv_copy(k, dst, spare, .mask = {mask});
}

/* The 910B compares whole repeats only, so all eight blocks read the small vectors. */
static void compare(AivKernel *k, AivTensor bits, AivTensor a, AivTensor b, AivCmpMode mode,
                    int64_t count) {
    if (aiv_problem(k)->arch == AIV_ARCH_910B)
        aiv_compare(k, bits, a, b, mode, .repeats = 1, .src0_blk_stride = 0, .src1_blk_stride = 0);
    else
        aiv_compare(k, bits, a, b, mode, .count = count);
}

static void line_up_norms(AivKernel *k, const Step *step, const Small *v) {
    permute(k, v->alpha, pair_order, step->x_bucket->squares, step->x, step->count);
    permute(k, v->beta, pair_order, step->y_bucket->squares, step->y, step->count);
    compare(k, v->in_order, v->alpha, v->beta, AIV_GE, step->count);
}

/* Rows that are orthogonal to within rounding are left so: turning them would only add error. */
static void ignore_rounding(AivKernel *k, const Small *v, int64_t n) {
    AivTensor limit = v->work[0], y_norm = v->work[1], size = v->work[2], matters = v->work[3];
    aiv_sqrt(k, limit, v->alpha, .count = n);
    aiv_sqrt(k, y_norm, v->beta, .count = n);
    aiv_abs(k, size, v->gamma, .count = n);
    aiv_mul(k, limit, limit, y_norm, .count = n);
    aiv_muls(k, limit, limit, FLT_EPSILON / 2, .count = n);
    compare(k, matters, size, limit, AIV_GT, n);
    aiv_select_scalar(k, v->gamma, matters, v->gamma, 0, .count = n);
}

/* tangent = gamma / (d + hypot(d, gamma)), with d = |alpha - beta| / 2. Both are first divided by
 * the larger, so that their squares stay in range. Equal norms give 1 or -1, and zeros give 0. */
static void find_tangent(AivKernel *k, const Small *v, int64_t n) {
    AivTensor d = v->work[0], g = v->work[1], larger = v->work[2], sum = v->work[3];
    aiv_sub(k, d, v->alpha, v->beta, .count = n);
    aiv_abs(k, larger, v->gamma, .count = n);
    aiv_abs(k, d, d, .count = n);
    aiv_maxs(k, larger, larger, FLT_MIN, .count = n);
    aiv_muls(k, d, d, 0.5, .count = n);
    aiv_maximum(k, larger, larger, d, .count = n);
    aiv_div(k, d, d, larger, .count = n);
    aiv_div(k, g, v->gamma, larger, .count = n);
    aiv_mul(k, sum, d, d, .count = n);
    aiv_mul_add_dst(k, sum, g, g, .count = n);
    aiv_sqrt(k, sum, sum, .count = n);
    aiv_add(k, sum, sum, d, .count = n);
    aiv_maxs(k, sum, sum, FLT_MIN, .count = n);
    aiv_div(k, v->tangent, g, sum, .count = n);
}

/* cosine = 1 - sine * tan(angle / 2). As 1 / secant it would round upward for small angles more
 * often than not, and the rows would grow. */
static void find_cosine_and_sine(AivKernel *k, const Small *v, AivTensor cosine, AivTensor sine,
                                 int64_t n) {
    AivTensor secant = v->work[2], half = v->work[3];
    aiv_duplicate(k, secant, 1, .count = n);
    aiv_duplicate(k, cosine, 1, .count = n);
    aiv_mul_add_dst(k, secant, v->tangent, v->tangent, .count = n);
    aiv_sqrt(k, secant, secant, .count = n);
    aiv_adds(k, half, secant, 1, .count = n);
    aiv_div(k, sine, v->tangent, secant, .count = n);
    aiv_div(k, half, v->tangent, half, .count = n);
    aiv_mul(k, half, half, sine, .count = n);
    aiv_sub(k, cosine, cosine, half, .count = n);
}

/* Turns each pair through an angle of at most 45 degrees, which moves `shift` from the shorter
 * row's squared norm to the longer's; and a quarter turn more where the longer is second. */
static void turn(AivKernel *k, const Jacobi *j, const Step *step, const Small *v, AivTensor cosine,
                 AivTensor sine) {
    int64_t n = step->count;
    AivTensor longer = v->work[2], shorter = v->work[3];
    aiv_select(k, v->c, v->in_order, cosine, sine, .count = n);
    aiv_select(k, v->s, v->in_order, sine, cosine, .count = n);
    aiv_maximum(k, longer, v->alpha, v->beta, .count = n);
    aiv_minimum(k, shorter, v->alpha, v->beta, .count = n);
    aiv_muls(k, v->s, v->s, -1, .count = n);
    aiv_add(k, longer, longer, v->shift, .count = n);
    aiv_sub(k, shorter, shorter, v->shift, .count = n);
    aiv_maxs(k, shorter, shorter, 0, .count = n); /* rounding can take it below */
    put_back(k, step->x_bucket->squares, step->x, longer, n, v->gamma);
    put_back(k, step->y_bucket->squares, step->y, shorter, n, v->gamma);

    jacobi_spread(k, j, 0, v->c, n);
    jacobi_spread(k, j, 1, v->s, n);
    rotate_part(k, j, step, PART_A);
    rotate_part(k, j, step, PART_U);
}

void jacobi_rotate(AivKernel *k, const Jacobi *j, const Step *step) {
    Small v = small_vectors(j);
    AivTensor cosine = v.work[0], sine = v.work[1];
    dot_products(k, j, step, v.gamma);
    line_up_norms(k, step, &v);
    ignore_rounding(k, &v, step->count);
    find_tangent(k, &v, step->count);
    aiv_mul(k, v.shift, v.tangent, v.gamma, .count = step->count);
    find_cosine_and_sine(k, &v, cosine, sine, step->count);
    turn(k, j, step, &v, cosine, sine);
}

void jacobi_order(AivKernel *k, const Jacobi *j, const Step *step) {
    Small v = small_vectors(j);
    AivTensor one = v.work[0], zero = v.shift;
    aiv_duplicate(k, one, 1, .count = step->count);
    aiv_duplicate(k, zero, 0, .count = step->count);
    line_up_norms(k, step, &v);
    turn(k, j, step, &v, one, zero);
}
