/* What each atomic leaves in memory. */
#include "sim/vf/lanes.h"
#include "sim/vf/operations.h"

enum { OLD, GIVEN, EXPECTED };

#define COMBINING(name, code)                                              \
    static uint64_t name(VfType type, const uint64_t *in) {                \
        return scalar_compute(&(VfOp){code, type}, in[OLD], in[GIVEN], 0); \
    }

COMBINING(add, VF_ADD)
COMBINING(subtract, VF_SUBTRACT)
COMBINING(least, VF_MIN)
COMBINING(greatest, VF_MAX)
COMBINING(both, VF_AND)
COMBINING(either, VF_OR)
COMBINING(differing, VF_XOR)

static uint64_t exchange(VfType type, const uint64_t *in) {
    (void)type;
    return in[GIVEN];
}

static uint64_t swap_if_equal(VfType type, const uint64_t *in) {
    (void)type;
    return in[OLD] == in[EXPECTED] ? in[GIVEN] : in[OLD];
}

static uint64_t count_up(VfType type, const uint64_t *in) {
    (void)type;
    return in[OLD] >= in[GIVEN] ? 0 : in[OLD] + 1;
}

static uint64_t count_down(VfType type, const uint64_t *in) {
    (void)type;
    return in[OLD] == 0 || in[OLD] > in[GIVEN] ? in[GIVEN] : in[OLD] - 1;
}

enum { COUNTERS = 1 << VF_U32 | 1 << VF_U64 };

const VfVariant vf_atomic_variants[] = {
    {"add", STORED, .bits = add},           {"sub", STORED, .bits = subtract},
    {"min", NUMBERS, .bits = least},        {"max", NUMBERS, .bits = greatest},
    {"and", INTEGERS, .bits = both},        {"or", INTEGERS, .bits = either},
    {"xor", INTEGERS, .bits = differing},   {"exch", STORED, .bits = exchange},
    {"cas", STORED, .bits = swap_if_equal}, {"inc", COUNTERS, .bits = count_up},
    {"dec", COUNTERS, .bits = count_down},  {0}};
