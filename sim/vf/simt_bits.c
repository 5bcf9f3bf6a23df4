/* Operations on the bits of one thread's values. */
#include "sim/vf/simt_functions.h"

static int width_of(VfType type) {
    return 8 * vf_size(type);
}

static uint64_t low_bits(VfType type, uint64_t a) {
    return a & UINT64_MAX >> (64 - width_of(type));
}

static uint64_t count_ones(VfType type, const uint64_t *in) {
    return (uint64_t)__builtin_popcountll(low_bits(type, in[0]));
}

static uint64_t leading_zeros(VfType type, const uint64_t *in) {
    uint64_t a = low_bits(type, in[0]);
    return (uint64_t)(width_of(type) - (a ? 64 - __builtin_clzll(a) : 0));
}

static uint64_t trailing_zeros(VfType type, const uint64_t *in) {
    return (uint64_t)(low_bits(type, in[0]) ? __builtin_ctzll(in[0]) : width_of(type));
}

static uint64_t reverse(VfType type, const uint64_t *in) {
    uint64_t reversed = 0;
    for (int i = 0; i < width_of(type); i++)
        reversed = reversed << 1 | (in[0] >> i & 1);
    return reversed;
}

static uint64_t swap_bytes(VfType type, const uint64_t *in) {
    return __builtin_bswap64(in[0]) >> (64 - width_of(type));
}

/* a above b, as one number of twice the width. */
static __uint128_t joined(VfType type, const uint64_t *in) {
    return (__uint128_t)in[0] << width_of(type) | low_bits(type, in[1]);
}

static uint64_t funnel_left(VfType type, const uint64_t *in) {
    return (uint64_t)(joined(type, in) >> (width_of(type) - in[2] % width_of(type)));
}

static uint64_t funnel_right(VfType type, const uint64_t *in) {
    return (uint64_t)(joined(type, in) >> in[2] % width_of(type));
}

/* Each hexadecimal digit of c picks a byte from the eight of b above a. */
static uint64_t permute(VfType type, const uint64_t *in) {
    uint64_t bytes = in[1] << 32 | low_bits(type, in[0]), picked = 0;
    for (int i = 0; i < vf_size(type); i++)
        picked |= (bytes >> 8 * (in[2] >> 4 * i & 7) & UINT8_MAX) << 8 * i;
    return picked;
}

static __int128_t value_of(VfType type, uint64_t bits) {
    return vf_is_signed(type) ? (__int128_t)(int64_t)bits : (__int128_t)bits;
}

static uint64_t saturate(VfType type, __int128_t value) {
    __int128_t most = ((__int128_t)1 << (width_of(type) - vf_is_signed(type))) - 1;
    __int128_t least = vf_is_signed(type) ? -most - 1 : 0;
    return (uint64_t)(value > most ? most : value < least ? least : value);
}

static uint64_t add_saturating(VfType type, const uint64_t *in) {
    return saturate(type, value_of(type, in[0]) + value_of(type, in[1]));
}

static uint64_t subtract_saturating(VfType type, const uint64_t *in) {
    return saturate(type, value_of(type, in[0]) - value_of(type, in[1]));
}

/* Whether b has the bit for the class of a: signalling NaN, quiet NaN, then from -infinity through
 * normal, subnormal and zero, up to infinity. */
static uint64_t is_class(VfType type, const uint64_t *in) {
    static const int fraction_bits[] = {[VF_F16] = 10, [VF_BF16] = 7, [VF_F32] = 23, [VF_F64] = 52};
    uint64_t sign = UINT64_C(1) << (width_of(type) - 1), size = in[0] & (sign - 1);
    uint64_t least_normal = UINT64_C(1) << fraction_bits[type], infinity = sign - least_normal;
    int rank = (size > 0) + (size >= least_normal) + (size == infinity);
    int class = size > infinity ? (size & least_normal / 2) != 0
                : in[0] & sign  ? 5 - rank
                                : 6 + rank;
    return in[1] >> class & 1;
}

const VfVariant vf_bits_variants[] = {{"count", INTEGERS, 1, count_ones},
                                      {"leading_zeros", INTEGERS, 1, leading_zeros},
                                      {"trailing_zeros", INTEGERS, 1, trailing_zeros},
                                      {"reverse", INTEGERS, 1, reverse},
                                      {"swap_bytes", INTEGERS, 1, swap_bytes},
                                      {"funnel_left", INTEGERS, 1, funnel_left},
                                      {"funnel_right", INTEGERS, 1, funnel_right},
                                      {"permute", 1 << VF_U32, 1, permute},
                                      {"add_saturating", INTEGERS, 2, add_saturating},
                                      {"subtract_saturating", INTEGERS, 2, subtract_saturating},
                                      {"is_class", FLOATS, 1, is_class},
                                      {0}};

void vf_run_bits(Registers *registers, const VfOp *op, const Mask *active) {
    const Register *items = registers->items;
    uint64_t results[MAX_LANES], elements[MAX_LANES];
    for (int lane = 0; lane < registers->lanes; lane++)
        results[lane] =
            vf_variant(op)->bits(op->type, (uint64_t[]){register_lane(&items[op->a], lane),
                                                        register_lane(&items[op->b], lane),
                                                        register_lane(&items[op->c], lane)});
    lanes_pack(op->type, elements, results, registers->lanes); /* to wrap them */
    lanes_unpack(op->type, results, elements, registers->lanes);
    registers_merge(registers, op, results, active);
}
