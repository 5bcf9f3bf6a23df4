#include "sim/data/seeded.h"

#include <math.h>

#include "sim/base/hash.h"
#include "sim/base/vectorise.h"
#include "sim/data/dtype.h"

/* Values are made a block at a time. A block's size in bytes is the same for every type. */
enum { BLOCK_BYTES = 4096, SPECIAL_PERIOD = 16, DEFAULT_FLOAT_LIMIT = 10 };

typedef union Block {
    uint8_t u8[BLOCK_BYTES];
    uint16_t u16[BLOCK_BYTES / 2];
    uint32_t u32[BLOCK_BYTES / 4];
    float f32[BLOCK_BYTES / 4];
    double f64[BLOCK_BYTES / 8];
} Block;

/* Wellons's lowbias32, with half of the key added at each round. Unlike a 64-bit hash, it runs in
 * the vector registers of any host. */
static inline uint32_t random_word(uint64_t key, int index) {
    uint32_t x = (uint32_t)index + (uint32_t)key;
    x = (x ^ x >> 16) * 0x7FEB352DU + (uint32_t)(key >> 32);
    x = (x ^ x >> 15) * 0x846CA68BU;
    return x ^ x >> 16;
}

/* From -1 to 1. */
static inline float random_unit(uint64_t key, int index) {
    return (float)(int32_t)random_word(key, index) * 0x1p-31F;
}

VECTORISED static void fill_words(Block *block, uint64_t key, uint32_t mask, int first, int end) {
    for (int i = first; i < end; i++)
        block->u32[i] = random_word(key, i) & mask;
}

VECTORISED static void fill_floats(Block *block, uint64_t key, AivDtype dtype, double low,
                                   double high, int first, int end) {
    double middle = low / 2 + high / 2, reach = (high / 2 - low / 2) * (1 - 0x1p-22);
    float narrow_middle = (float)middle, narrow_reach = (float)reach;
    if (dtype == AIV_FLOAT16)
        for (int i = first; i < end; i++)
            block->u16[i] = float16_from_float(narrow_middle + narrow_reach * random_unit(key, i));
    else if (dtype == AIV_BFLOAT16)
        for (int i = first; i < end; i++)
            block->u16[i] = bfloat16_from_float(narrow_middle + narrow_reach * random_unit(key, i));
    else if (dtype == AIV_FLOAT32)
        for (int i = first; i < end; i++)
            block->f32[i] = narrow_middle + narrow_reach * random_unit(key, i);
    else if (dtype_is_float8(dtype))
        for (int i = first; i < end; i++)
            aiv_set_element(dtype, block, i, narrow_middle + narrow_reach * random_unit(key, i));
    else
        for (int i = first; i < end; i++)
            block->f64[i] = middle + reach * ((int32_t)random_word(key, i) * 0x1p-31);
}

static void fill_integers(Block *block, uint64_t key, AivDtype dtype, const ValueRange *range,
                          int first, int end) {
    double least = dtype == AIV_BOOL ? fmax(range->low, 0) : range->low;
    double most = dtype == AIV_BOOL ? fmax(range->high, 0) : range->high;
    uint64_t low = dtype_bits_from_double(dtype, ceil(least));
    uint64_t high = dtype_bits_from_double(dtype, fmax(floor(most), ceil(least)));
    unsigned __int128 span = dtype_bits_from_int64(dtype, (int64_t)(high - low));
    int size = aiv_dtype_bytes(dtype);
    for (int i = first; i < end; i++) {
        uint64_t value = low + (uint64_t)(hash_mix(key + (uint64_t)i) * (span + 1) >> 64);
        for (int byte = 0; byte < size; byte++)
            block->u8[i * size + byte] = (uint8_t)(value >> 8 * byte);
    }
}

static double held_by(AivDtype dtype, double value) {
    double largest = dtype_largest(dtype);
    return fmin(fmax(value, -largest), largest);
}

static void place_specials(Block *block, uint64_t key, AivDtype dtype, const ValueRange *range,
                           int first, int end) {
    for (int group = first / SPECIAL_PERIOD; group * SPECIAL_PERIOD < end; group++)
        aiv_set_element(dtype, block,
                        group * SPECIAL_PERIOD + random_word(~key, group) % SPECIAL_PERIOD,
                        range->specials[group % range->special_count]);
}

/* Makes at least the bytes from `start` up to `stop` of a block. */
static void fill(Block *block, uint64_t key, const Contents *contents, int start, int stop) {
    const ValueRange *range = &contents->range;
    AivDtype dtype = dtype_part(contents->dtype);
    int size = aiv_dtype_bytes(dtype), first = start / size, end = (stop + size - 1) / size;
    if (dtype_is_float(dtype) && range->given)
        fill_floats(block, key, dtype, held_by(dtype, range->low), held_by(dtype, range->high),
                    first, end);
    else if (dtype_is_float(dtype))
        fill_floats(block, key, dtype, -DEFAULT_FLOAT_LIMIT, DEFAULT_FLOAT_LIMIT, first, end);
    else if (range->given && !dtype_is_pair(dtype))
        fill_integers(block, key, dtype, range, first, end);
    else
        fill_words(block, key, dtype == AIV_BOOL ? 0x01010101 : UINT32_MAX, start / 4,
                   (stop + 3) / 4);
    if (range->special_count > 0)
        place_specials(block, key, dtype, range, first, end);
}

void seeded_read(const Contents *contents, int64_t offset, int64_t bytes, void *to) {
    uint64_t stream = hash_mix(contents->seed + 1);
    for (int64_t done = 0; done < bytes;) {
        int start = (int)((offset + done) % BLOCK_BYTES);
        int count = (int)aiv_min(bytes - done, BLOCK_BYTES - start);
        uint64_t key = hash_mix(stream + (uint64_t)((offset + done) / BLOCK_BYTES));
        Block block;
        fill(&block, key, contents, start, start + count);
        memcpy((uint8_t *)to + done, block.u8 + start, (size_t)count);
        done += count;
    }
}
