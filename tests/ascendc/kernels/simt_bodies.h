/* Computations of one thread, in the C that is also C++. The kernel runs them as SIMT functions and
 * the test runs them natively, so the host's compiler says what they should give. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The threads of a warp leave each of these loops at different times, and by different ways. */
static inline uint64_t nested_loops(uint64_t a, uint64_t b) {
    uint32_t sum = 0, last = 0;
    for (uint32_t i = 0; i < a % 7; i++) {
        for (uint32_t j = i; j < b % 9; j++) {
            last = (uint32_t)(a >> j) * (i + 3);
            if (last % 5 == 0)
                continue;
            if (last % 11 == 1)
                break;
            if (last % 23 == 2)
                return (uint64_t)last << 32 | j;
            if (last % 13 == 3)
                goto next;
            sum += last;
        }
        sum ^= i;
    next:;
    }
    return (uint64_t)sum << 32 | last;
}

/* Its variables feed one another in a ring, and the old value of one is wanted after the loop. */
static inline uint64_t rotating_variables(uint64_t a, uint64_t b) {
    uint64_t x = a, y = b, z = 1, before;
    int count = (int)(a % 6);
    do {
        before = z;
        uint64_t kept = x;
        x = y;
        y = z + (uint64_t)count;
        z = kept;
    } while (count-- > 0 && (z & 7) != 0);
    return x + 3 * y + 5 * z + 7 * before;
}

static inline uint64_t state_machine(uint64_t a, uint64_t b) {
    int state = (int)(a % 5), steps = 0;
    while (steps++ < 9) {
        switch (state) {
        case 0: b = b * 3 + 1; break;
        case 1: state = 4; continue;
        case 2: b ^= a >> steps; /* falls through */
        case 3: b >>= 1; break;
        case 6: return b + (uint64_t)steps;
        default: b -= a;
        }
        state = (int)(b % 7);
    }
    return b;
}

static inline uint64_t narrow_integers_mix(uint64_t a, uint64_t b) {
    int8_t p = (int8_t)a;
    uint8_t q = (uint8_t)(b >> 8);
    int16_t r = (int16_t)(a >> 16);
    uint16_t s = (uint16_t)b;
    int32_t t = (int32_t)(a >> 24), u = (int32_t)(b >> 31) | 1;
    for (int i = 0; i < (q & 3); i++) {
        p = (int8_t)(p * 3 - q);
        r = (int16_t)(r / (i + 2) + (s >> i));
        s = (uint16_t)(s + (uint8_t)p);
    }
    uint64_t mixed = (uint64_t)(int64_t)p ^ (uint64_t)(r >> 3) << 8 ^ (uint64_t)s << 20;
    mixed += (uint64_t)(t / (u / 2 | 2)) + (uint64_t)(t % 1000) + (uint32_t)t / (uint32_t)u;
    mixed += (uint64_t)(p < r) + 2 * ((uint32_t)t < (uint32_t)u) + 4 * (t >= u) + 8 * (q == s);
    return mixed + (uint64_t)((int64_t)a / ((int64_t)(b >> 40) + 2)) + (uint64_t)(t >> (q & 31));
}

/* Each of these becomes an intrinsic. */
static inline uint64_t idioms(uint64_t a, uint64_t b) {
    uint32_t x = (uint32_t)a, y = (uint32_t)b, product;
    int32_t sum = (int16_t)a + (int16_t)b, other;
    uint64_t bits = (uint64_t)__builtin_popcountll(a) + (uint64_t)__builtin_clz(x >> 9 | 1) * 64 +
                    (uint64_t)__builtin_ctzll(b << 5 | 1ULL << 60) * 4096;
    bits ^= __builtin_bswap32(y) ^ (uint64_t)(x << 7 | x >> 25) << 20;
    bits += (x > y ? x - y : 0) + (uint64_t)(sum > 32767 ? 32767 : sum < -32768 ? -32768 : sum);
    bits += (uint64_t)__builtin_mul_overflow(x >> 15, y >> 16, &product) << 50;
    bits += (uint64_t)__builtin_add_overflow((int32_t)x, (int32_t)y, &other) << 52;
    return bits + product + (uint32_t)other + (uint64_t)(sum < 0 ? -sum : sum);
}

static inline uint64_t floats(uint64_t a, uint64_t b) {
    float x, y = (float)(int32_t)b / 65536, nan = (a & 7) == 0 ? __builtin_nanf("") : y;
    uint32_t given = (uint32_t)a & 0xCFFFFFFF, bits;
    memcpy(&x, &given, sizeof x);
    float z = __builtin_sqrtf(__builtin_fabsf(y)) * 3 - __builtin_floorf(y / 7) + (float)(a >> 20);
    memcpy(&bits, &z, sizeof bits);
    uint64_t tests = (uint64_t)(x < nan) | !(x >= nan) << 1 | (x < nan || x > nan) << 2 |
                     (nan != nan) << 3 | (x != y) << 4 | (__builtin_isnormal(x) != 0) << 5;
    return bits + (tests << 32) + ((uint64_t)(int64_t)(y * 3) << 40) +
           (uint64_t)((double)y * (double)y);
}

typedef struct Odd {
    uint8_t bytes[3];
} Odd;

typedef struct Point {
    float x, y;
} Point;

static inline Point turned(Point p) {
    Point result = {-p.y, p.x};
    return result;
}

static inline Odd chosen(Odd one, Odd other, bool first) {
    return first ? one : other;
}

static inline uint64_t arrays_and_structures(uint64_t a, uint64_t b) {
    static const int16_t table[3][5] = {{3, -1, 4, 1, -5}, {9, 2, -6, 5, 3}, {-5, 8, 9, -7, 9}};
    uint32_t counts[80] = {0};
    Odd odds[4];
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 3; j++)
            odds[i].bytes[j] = (uint8_t)(a >> 5 * (3 * i + j));
    for (uint64_t left = a; left; left /= 80)
        counts[left % 80] += (uint32_t)table[left % 3][left % 5];
    Odd odd = chosen(odds[b % 4], odds[b / 4 % 4], b & 16);
    Point point = {(float)(a & 255), (float)(b & 255)};
    for (uint64_t i = 0; i < b % 4; i++)
        point = turned(point);
    return counts[a % 80] + counts[b % 80] + ((uint64_t)odd.bytes[2] << 32) + odd.bytes[0] +
           (uint64_t)(int64_t)(point.x * 512 + point.y);
}

#define EACH_BODY(X)       \
    X(nested_loops)        \
    X(rotating_variables)  \
    X(state_machine)       \
    X(narrow_integers_mix) \
    X(idioms)              \
    X(floats)              \
    X(arrays_and_structures)

#define BODY_NUMBER(name) BODY_##name,
enum {
    EACH_BODY(BODY_NUMBER) BODY_COUNT,
    SHAPED = BODY_COUNT,
    ARGUMENTS,
    ANYWHERE,
    STRAY,
    STORES,
    WARPS,
    GROUPS,
    ATOMICS,
    HALVES,
    MATHEMATICS,
    TWO_LOADS,
    OVERRUN,
    SHARED_ARRAYS
};

/* What STORES does. */
enum { IN_LOOP, SELECTED, AFTER_RETURN, AFTER_AND, CONDITIONAL, BOTH_ARMS, BETWEEN_RETURNS };
