#include "sim/vf/registers.h"

#include <stdlib.h>

#include "sim/base/vectorise.h"

Mask mask_first(int64_t count) {
    Mask mask = {0};
    for (int i = 0; i < MASK_WORDS && count > 0; i++, count -= WARP_THREADS)
        mask.words[i] = count >= WARP_THREADS ? UINT32_MAX : (1U << count) - 1;
    return mask;
}

bool registers_start(Registers *registers, const CallOperands *call, int lanes, int64_t width) {
    const VfProgram *program = call->program;
    if (registers->capacity < program->register_count) {
        size_t bytes = (size_t)program->register_count * sizeof(Register);
        registers_free(registers);
        if (!(registers->items = aligned_alloc(_Alignof(Register), bytes)))
            return false;
        memset(registers->items, 0, bytes);
        registers->capacity = program->register_count;
    }
    registers->lanes = (int)aiv_align_up(lanes, WARP_THREADS);
    registers->all = mask_first(lanes);
    Register *items = registers->items;
    items[NO_REGISTER].mask = registers->all;
    for (int i = program->private_register; i < program->register_count; i++)
        register_set(&items[i], 0);
    register_set(&items[program->width_register], (uint64_t)width);
    for (size_t i = 0; i < program->constants.count; i++)
        register_set(&items[program->constants.items[i].reg], program->constants.items[i].bits);
    for (int i = 0; i < program->signature.parameter_count; i++)
        register_set(&items[program->parameter_registers[i]], vf_argument_bits(call, i));
    return true;
}

void registers_free(Registers *registers) {
    free(registers->items);
    *registers = (Registers){0};
}

const uint64_t *registers_read(Registers *registers, int reg) {
    Register *from = &registers->items[reg];
    if (from->holding != HOLDS_LANES)
        lanes_fill(from->lanes, from->same[0], registers->lanes);
    return from->lanes;
}

uint64_t *registers_write(Registers *registers, const VfOp *op) {
    Register *to = &registers->items[op->dst];
    if (op->merges)
        registers_read(registers, op->dst);
    to->holding = HOLDS_LANES;
    return to->lanes;
}

static bool writes_all(const Registers *registers, const VfOp *op, const Mask *active) {
    return !op->merges || mask_equal(active, &registers->all);
}

VECTORISED static void blend(uint64_t *restrict to, const uint64_t *from, const Mask *mask,
                             int count) {
    for (int first = 0; first < count; first += WARP_THREADS) {
        uint64_t word = mask->words[first / WARP_THREADS];
        for (uint64_t i = 0; i < WARP_THREADS; i++)
            to[first + i] ^= (to[first + i] ^ from[first + i]) & -(word >> i & 1);
    }
}

void registers_merge(Registers *registers, const VfOp *op, const uint64_t *lanes,
                     const Mask *active) {
    uint64_t *to = registers_write(registers, op);
    if (writes_all(registers, op, active))
        memcpy(to, lanes, (size_t)registers->lanes * sizeof *to);
    else
        blend(to, lanes, active, registers->lanes);
}

void registers_condense(Registers *registers, int reg) {
    const uint64_t *lanes = registers->items[reg].lanes;
    size_t last = (size_t)registers->lanes - 1;
    if (lanes[0] == lanes[last] && memcmp(lanes, lanes + 1, last * sizeof *lanes) == 0)
        register_set(&registers->items[reg], lanes[0]);
}

/* These often give neighbouring lanes the same result, such as their row or a loop's condition. */
static bool tends_to_equal_lanes(VfCode code) {
    return vf_is_comparison(code) || code == VF_SHIFT_RIGHT || code == VF_DIVIDE;
}

static bool is_uniform(const Register *reg) {
    return reg->holding != HOLDS_LANES;
}

/* The operand that is the result whatever the lanes of the others hold; or NULL. */
static const Register *deciding_operand(const VfOp *op, const Register *a, const Register *b,
                                        const Register *c) {
    if (op->code == VF_SELECT && is_uniform(c))
        return c->same[0] & 1 ? a : b;
    return op->code == VF_AND && is_uniform(a) && a->same[0] == 0 ? a : NULL;
}

void registers_compute(Registers *registers, const VfOp *op, const Mask *active) {
    Register *items = registers->items, *to = &items[op->dst];
    Register *a = &items[op->a], *b = &items[op->b], *c = &items[op->c];
    if (!writes_all(registers, op, active)) {
        uint64_t results[MAX_LANES];
        Source operands[] = {register_source(a), register_source(b), register_source(c)};
        lanes_compute(op, results, operands, registers->lanes);
        registers_merge(registers, op, results, active);
        return;
    }
    const Register *decided = deciding_operand(op, a, b, c);
    if (decided && is_uniform(decided)) {
        register_set(to, decided->same[0]);
    } else if (decided) {
        memmove(to->lanes, decided->lanes, (size_t)registers->lanes * sizeof *to->lanes);
        to->holding = HOLDS_LANES;
    } else if (is_uniform(a) && is_uniform(b) && is_uniform(c)) {
        register_set(to, scalar_compute(op, a->same[0], b->same[0], c->same[0]));
    } else {
        Source operands[] = {register_source(a), register_source(b), register_source(c)};
        lanes_compute(op, to->lanes, operands, registers->lanes);
        to->holding = HOLDS_LANES;
        if (tends_to_equal_lanes(op->code))
            registers_condense(registers, op->dst);
    }
}

VECTORISED static Mask true_lanes(const uint64_t *lanes, int count) {
    Mask mask = {0};
    for (int first = 0; first < count; first += WARP_THREADS) {
        uint64_t word = 0;
        for (uint64_t i = 0; i < WARP_THREADS; i++)
            word |= (lanes[first + i] & 1) << i;
        mask.words[first / WARP_THREADS] = (uint32_t)word;
    }
    return mask;
}

Mask registers_test(const Registers *registers, const VfOp *op, const Mask *active) {
    const Register *condition = &registers->items[op->a];
    if (condition->holding != HOLDS_LANES)
        return (condition->same[0] & 1) == op->when ? *active : (Mask){0};
    Mask mask = true_lanes(condition->lanes, registers->lanes);
    for (int i = 0; i < MASK_WORDS; i++)
        mask.words[i] = active->words[i] & (op->when ? mask.words[i] : ~mask.words[i]);
    return mask;
}
