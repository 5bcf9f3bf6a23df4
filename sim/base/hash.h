/* Hashing that gives the same value on every host. */
#pragma once

#include <stdint.h>
#include <string.h>

/* 2^64 over the golden ratio. The top bits of a product with it are a quick hash. */
#define HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

/* Scatters the bits of x. The constants are those of Steele, Lea and Flood's SplitMix64. */
static inline uint64_t hash_mix(uint64_t x) {
    x *= HASH_MULTIPLIER;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

/* Extends a hash by some bytes. Each word is mixed with its position and not with the last word, so
 * that the mixes overlap. */
static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *data = bytes;
    uint64_t sum = count, word;
    size_t at = 0;
    for (; at + sizeof word <= count; at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        sum += hash_mix(word ^ hash_mix(hash + at));
    }
    for (word = 0; at < count; at++)
        word = word << 8 | data[at];
    return hash_mix(hash_mix(hash ^ word) + sum);
}
