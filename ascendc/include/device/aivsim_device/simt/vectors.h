/* Short vectors: structures of two to four numbers. All but those of three are aligned to their
 * whole size. */
#pragma once

#include "aivsim_device/simt/language.h"

#define AIVSIM_PAIR(Name, maker, T)      \
    struct alignas(2 * sizeof(T)) Name { \
        T x, y;                          \
    };                                   \
    constexpr Name maker(T x, T y) {     \
        return {x, y};                   \
    }
#define AIVSIM_SHORT_VECTORS(name, T)                      \
    AIVSIM_PAIR(name##2, make_##name##2, T)                \
    struct name##3 {                                       \
        T x, y, z;                                         \
    };                                                     \
    constexpr name##3 make_##name##3(T x, T y, T z) {      \
        return {x, y, z};                                  \
    }                                                      \
    struct alignas(4 * sizeof(T)) name##4 {                \
        T x, y, z, w;                                      \
    };                                                     \
    constexpr name##4 make_##name##4(T x, T y, T z, T w) { \
        return {x, y, z, w};                               \
    }

AIVSIM_SHORT_VECTORS(char, signed char)
AIVSIM_SHORT_VECTORS(uchar, unsigned char)
AIVSIM_SHORT_VECTORS(short, short)
AIVSIM_SHORT_VECTORS(ushort, unsigned short)
AIVSIM_SHORT_VECTORS(int, int)
AIVSIM_SHORT_VECTORS(uint, unsigned)
AIVSIM_SHORT_VECTORS(long, long)
AIVSIM_SHORT_VECTORS(ulong, unsigned long)
AIVSIM_SHORT_VECTORS(longlong, long long)
AIVSIM_SHORT_VECTORS(ulonglong, unsigned long long)
AIVSIM_SHORT_VECTORS(float, float)
AIVSIM_PAIR(half2, make_half2, half)
AIVSIM_PAIR(bfloat16x2_t, make_bfloat162, bfloat16_t)

#undef AIVSIM_SHORT_VECTORS
#undef AIVSIM_PAIR

namespace aivsim::simt {

template <class T>
constexpr bool is_pair = std::is_same_v<T, half2> || std::is_same_v<T, bfloat16x2_t>;

/* VF_F16X2, for which there is no AivDtype. */
constexpr int TWO_HALVES = 12;

inline half2 on_two_halves(const char *operation, half2 a, half2 b) {
    return bit_cast<half2>(aivc_simt_pure<uint32_t>(operation, TWO_HALVES, 0, bit_cast<uint32_t>(a),
                                                    bit_cast<uint32_t>(b)));
}

} // namespace aivsim::simt

#define AIVSIM_PAIR_OPERATOR(symbol, halves)                               \
    inline half2 operator symbol(half2 a, half2 b) {                       \
        return halves;                                                     \
    }                                                                      \
    inline bfloat16x2_t operator symbol(bfloat16x2_t a, bfloat16x2_t b) {  \
        return {a.x symbol b.x, a.y symbol b.y};                           \
    }                                                                      \
    template <class T, class = std::enable_if_t<aivsim::simt::is_pair<T>>> \
    T &operator symbol##=(T &a, T b) {                                     \
        return a = a symbol b;                                             \
    }

AIVSIM_PAIR_OPERATOR(+, aivsim::simt::on_two_halves("add", a, b))
AIVSIM_PAIR_OPERATOR(-, aivsim::simt::on_two_halves("subtract", a, b))
AIVSIM_PAIR_OPERATOR(*, aivsim::simt::on_two_halves("multiply", a, b))
AIVSIM_PAIR_OPERATOR(/, make_half2(a.x / b.x, a.y / b.y))

#undef AIVSIM_PAIR_OPERATOR
