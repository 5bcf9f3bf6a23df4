/* Hashing that gives the same value on every host. */
#pragma once

#include <stdint.h>

/* Scatters the bits of x. The constants are those of Steele, Lea and Flood's SplitMix64. */
static inline uint64_t hash_mix(uint64_t x) {
    x *= 0x9E3779B97F4A7C15U;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}
