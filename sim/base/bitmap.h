/* An array of words that holds a bit for each byte of some memory. Ranges are not empty. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { BITMAP_WORD_BITS = 64 };

/* The bits of word `index` that lie from `start` up to `end`. */
static inline uint64_t bitmap_word_bits(int64_t index, int64_t start, int64_t end) {
    uint64_t bits = UINT64_MAX;
    if (index == start / BITMAP_WORD_BITS)
        bits &= UINT64_MAX << start % BITMAP_WORD_BITS;
    if (index == (end - 1) / BITMAP_WORD_BITS)
        bits &= UINT64_MAX >> (BITMAP_WORD_BITS - 1 - (end - 1) % BITMAP_WORD_BITS);
    return bits;
}

static inline bool bitmap_has(const uint64_t *words, int64_t bit) {
    return words[bit / BITMAP_WORD_BITS] >> bit % BITMAP_WORD_BITS & 1;
}

static inline void bitmap_set(uint64_t *words, int64_t start, int64_t end) {
    int64_t first = start / BITMAP_WORD_BITS, last = (end - 1) / BITMAP_WORD_BITS;
    words[first] |= bitmap_word_bits(first, start, end);
    for (int64_t index = first + 1; index < last; index++)
        words[index] = UINT64_MAX;
    words[last] |= bitmap_word_bits(last, start, end);
}

/* The first bit of the range that is `wanted`; or `end`. */
static inline int64_t bitmap_find(const uint64_t *words, int64_t start, int64_t end, bool wanted) {
    for (int64_t index = start / BITMAP_WORD_BITS; index <= (end - 1) / BITMAP_WORD_BITS; index++) {
        uint64_t word = wanted ? words[index] : ~words[index];
        if (word && (word &= bitmap_word_bits(index, start, end)))
            return index * BITMAP_WORD_BITS + __builtin_ctzll(word);
    }
    return end;
}
