/* The CTRL register, and what it asks of results that are out of range. */
#include "sim/kernel/state.h"

#include "sim/data/dtype.h"

#define BIT(place) (UINT64_C(1) << (place))

enum { ATOMIC_TYPE = 6, ATOMIC_OPERATION = 9, MASK_COUNTS = 56 };

static const uint64_t at_start = BIT(AIV_CTRL_FLOATS_OVERFLOW) | BIT(AIV_CTRL_RULES_CASTS);
static const uint64_t on_overflow = BIT(AIV_CTRL_FLOATS_OVERFLOW) | BIT(AIV_CTRL_RULES_CASTS) |
                                    BIT(AIV_CTRL_INTEGERS_SATURATE) | BIT(AIV_CTRL_CASTS_WRAP);

/* By the value of their field, less 1. */
static const AivDtype atomic_types[] = {AIV_FLOAT32, AIV_FLOAT16, AIV_INT16,
                                        AIV_INT32,   AIV_INT8,    AIV_BFLOAT16};

uint64_t aiv_control(const AivKernel *k) {
    const Modes *modes = &k->block.modes;
    uint64_t bits = (k->block.control_changes ^ at_start) | (uint64_t)modes->counts << MASK_COUNTS;
    for (int i = 0; i < COUNT_OF(atomic_types) && modes->atomic; i++)
        if (atomic_types[i] == modes->atomic_dtype)
            bits |= (uint64_t)(i + 1) << ATOMIC_TYPE;
    return bits | (uint64_t)modes->atomic_when_on << ATOMIC_OPERATION;
}

void(aiv_set_control)(AivCall at, uint64_t bits) {
    Modes *modes = &at.kernel->block.modes;
    uint64_t unknown = bits & ~(on_overflow | BIT(MASK_COUNTS) | 0x1F << ATOMIC_TYPE);
    int type = bits >> ATOMIC_TYPE & 7, operation = bits >> ATOMIC_OPERATION & 3;
    if (unknown)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "bit %d of CTRL is not modelled",
                      __builtin_ctzll(unknown));
    if (type > COUNT_OF(atomic_types) || operation > AIV_ATOMIC_MIN - AIV_ATOMIC_ADD)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "bits 6 to 10 of CTRL name no atomic mode");
    at.kernel->block.control_changes = (bits ^ at_start) & on_overflow;
    modes->counts = bits >> MASK_COUNTS & 1;
    modes->atomic_when_on = (uint8_t)operation;
    modes->atomic = type ? AIV_ATOMIC_ADD + operation : AIV_ATOMIC_NONE;
    if (type)
        modes->atomic_dtype = atomic_types[type - 1];
}

Overflow control_overflow(const AivKernel *k, AivDtype result, bool casts) {
    uint64_t bits = k->block.control_changes ^ at_start;
    bool rules = bits & BIT(AIV_CTRL_RULES_CASTS), on_950 = k->launch->chip->arch == AIV_ARCH_950;
    if (!dtype_is_float(result) && casts)
        return rules && bits & BIT(AIV_CTRL_CASTS_WRAP) ? OVERFLOW_WRAPS
                                                        : OVERFLOW_SATURATES_INTEGERS;
    bool saturates = !dtype_is_float(result)
                         ? dtype_is_integer(result) && bits & BIT(AIV_CTRL_INTEGERS_SATURATE)
                         : rules && !(bits & BIT(AIV_CTRL_FLOATS_OVERFLOW)) &&
                               aiv_dtype_bytes(result) <= 2 &&
                               (casts || result == AIV_FLOAT16 || !on_950);
    return saturates ? OVERFLOW_SATURATES_ALL : OVERFLOW_SATURATES_INTEGERS;
}
