/* What each atomic leaves in memory, from what was there and the thread's operands. */
#include "sim/vf/lanes.h"
#include "sim/vf/operations.h"

#define COMBINING(name, code)                                                          \
    static uint64_t name(VfType type, uint64_t old, uint64_t value, uint64_t unused) { \
        return scalar_compute(&(VfOp){code, type}, old, value, unused);                \
    }

COMBINING(add, VF_ADD)
COMBINING(subtract, VF_SUBTRACT)
COMBINING(least, VF_MIN)
COMBINING(greatest, VF_MAX)
COMBINING(both, VF_AND)
COMBINING(either, VF_OR)
COMBINING(differing, VF_XOR)

static uint64_t exchange(VfType type, uint64_t old, uint64_t value, uint64_t unused) {
    (void)type, (void)old, (void)unused;
    return value;
}

static uint64_t swap_if_equal(VfType type, uint64_t old, uint64_t value, uint64_t expected) {
    (void)type;
    return old == expected ? value : old;
}

static uint64_t count_up(VfType type, uint64_t old, uint64_t limit, uint64_t unused) {
    (void)type, (void)unused;
    return old >= limit ? 0 : old + 1;
}

static uint64_t count_down(VfType type, uint64_t old, uint64_t limit, uint64_t unused) {
    (void)type, (void)unused;
    return old == 0 || old > limit ? limit : old - 1;
}

enum { COUNTERS = 1 << VF_U32 | 1 << VF_U64 };

const VfVariant vf_atomic_variants[] = {
    {"add", STORED, .bits = add},           {"sub", STORED, .bits = subtract},
    {"min", NUMBERS, .bits = least},        {"max", NUMBERS, .bits = greatest},
    {"and", INTEGERS, .bits = both},        {"or", INTEGERS, .bits = either},
    {"xor", INTEGERS, .bits = differing},   {"exch", STORED, .bits = exchange},
    {"cas", STORED, .bits = swap_if_equal}, {"inc", COUNTERS, .bits = count_up},
    {"dec", COUNTERS, .bits = count_down},  {0}};
