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

void register_fill_lanes(Register *reg) {
    if (reg->holding == HOLDS_LINE)
        line_fill(reg->lanes, (uint64_t)reg->line.first, (uint64_t)reg->line.step, reg->unfilled);
    else
        for (int lane = 0; lane < reg->unfilled; lane++)
            reg->lanes[lane] = ramp_at(&reg->ramp, lane);
    reg->unfilled = 0;
}

const uint64_t *registers_read(Registers *registers, int reg) {
    Register *from = &registers->items[reg];
    if (register_is_uniform(from))
        lanes_fill(from->lanes, from->same[0], registers->lanes);
    else if (from->holding != HOLDS_LANES)
        register_fill_lanes(from);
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

/* The operand that is the result whatever the lanes of the others hold; or NULL. */
static const Register *deciding_operand(const VfOp *op, const Register *a, const Register *b,
                                        const Register *c) {
    if (op->code == VF_SELECT && register_is_uniform(c))
        return c->same[0] & 1 ? a : b;
    return op->code == VF_AND && register_is_uniform(a) && a->same[0] == 0 ? a : NULL;
}

/* ---- Lines and ramps. Each of these two returns false, having done nothing, if it cannot. ---- */

static bool compute_line(Registers *registers, const VfOp *op) {
    Register *items = registers->items;
    if (!register_is_line(&items[op->a]) || !register_is_line(&items[op->b]) ||
        !register_is_line(&items[op->c]))
        return false;
    Line result, a = register_line(&items[op->a]), b = register_line(&items[op->b]),
                 c = register_line(&items[op->c]);
    if (line_compute(op, &a, &b, &c, registers->lanes, &result) != registers->lanes)
        return false;
    if (result.step == 0)
        register_set(&items[op->dst], (uint64_t)result.first);
    else
        register_set_line(&items[op->dst], result, registers->lanes);
    return true;
}

static bool as_ramp(const Register *reg, const VfOp *op, Ramp *ramp) {
    if (reg->holding == HOLDS_RAMP)
        *ramp = reg->ramp;
    return reg->holding == HOLDS_RAMP ||
           (register_is_line(reg) && ramp_of_line(register_line(reg), op, ramp));
}

static bool compute_ramp(Registers *registers, const VfOp *op) {
    Register *items = registers->items, *to = &items[op->dst];
    Ramp a, b, result;
    if (!as_ramp(&items[op->a], op, &a) || !as_ramp(&items[op->b], op, &b) ||
        !ramp_compute(op, &a, &b, registers->lanes, &result))
        return false;
    register_set(to, ramp_at(&result, 0));
    if (to->same[0] != ramp_at(&result, registers->lanes - 1)) {
        to->holding = HOLDS_RAMP;
        to->ramp = result;
        to->unfilled = registers->lanes;
    }
    return true;
}

/* ---- Any operation ---- */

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
    if (decided && register_is_uniform(decided)) {
        register_set(to, decided->same[0]);
    } else if (decided && decided->holding == HOLDS_LINE) {
        register_set_line(to, decided->line, registers->lanes);
    } else if (decided) {
        memmove(to->lanes, registers_read(registers, (int)(decided - items)),
                (size_t)registers->lanes * sizeof *to->lanes);
        to->holding = HOLDS_LANES;
    } else if (register_is_uniform(a) && register_is_uniform(b) && register_is_uniform(c)) {
        register_set(to, scalar_compute(op, a->same[0], b->same[0], c->same[0]));
    } else if (!compute_line(registers, op) && !compute_ramp(registers, op)) {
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

Mask registers_test(Registers *registers, const VfOp *op, const Mask *active) {
    const Register *condition = &registers->items[op->a];
    if (register_is_uniform(condition))
        return (condition->same[0] & 1) == op->when ? *active : (Mask){0};
    Mask mask = true_lanes(registers_read(registers, op->a), registers->lanes);
    for (int i = 0; i < MASK_WORDS; i++)
        mask.words[i] = active->words[i] & (op->when ? mask.words[i] : ~mask.words[i]);
    return mask;
}
