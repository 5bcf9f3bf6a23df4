#include "sim/simd/tape.h"

#include <stdlib.h>

#include "sim/simd/access.h"

void tape_free(SimdTape *tape) {
    if (!tape)
        return;
    free(tape->entries.items);
    free(tape->bindings.items);
    free(tape->sites);
    free(tape);
}

bool tape_alike(const TapeEntry *a, const TapeEntry *b) {
    return a->op.site == b->op.site && a->body == b->body &&
           memcmp(a->op.registers, b->op.registers, sizeof a->op.registers) == 0 &&
           memcmp(&a->op.form, &b->op.form, sizeof a->op.form) == 0;
}

static bool names(const SimdOp *op, AivSimdOperand first, AivSimdOperand last, uint16_t reg) {
    for (AivSimdOperand operand = first; operand <= last; operand++)
        if (op->registers[operand] == reg ||
            (simd_is_pair(op, operand) && op->registers[operand] + 1 == reg))
            return true;
    return false;
}

/* SIMD_NONE unless there is one, and it holds its value already. */
static uint16_t mask_of_uses(const TapeEntry *load, const TapeEntry *end) {
    uint16_t loaded = load->op.registers[AIV_SIMD_DST], mask = SIMD_NONE;
    for (const TapeEntry *entry = load + 1; entry < end; entry++) {
        const SimdOp *op = &entry->op;
        if (names(op, AIV_SIMD_A, AIV_SIMD_C, loaded)) {
            bool by_lane = simd_info(op)->flow == FLOW_BY_LANE || op->form.code == AIV_SIMD_STORE;
            if (!by_lane || op->form.pairs || op->registers[AIV_SIMD_MASK] == SIMD_NONE ||
                (mask != SIMD_NONE && mask != op->registers[AIV_SIMD_MASK]))
                return SIMD_NONE;
            mask = op->registers[AIV_SIMD_MASK];
            for (const TapeEntry *between = load + 1; between < entry; between++)
                if (names(&between->op, AIV_SIMD_DST, AIV_SIMD_DST2, mask))
                    return SIMD_NONE;
        }
        if (names(op, AIV_SIMD_DST, AIV_SIMD_DST2, loaded) && !(op->form.flags & AIV_SIMD_MERGES))
            break;
    }
    return mask;
}

void tape_find_uses(SimdTape *tape) {
    enum { HORIZON = 64 }; /* operations */
    TapeEntry *entries = tape->entries.items;
    for (size_t i = 0; i < tape->entries.count; i++)
        if (entries[i].op.form.code == AIV_SIMD_LOAD && !entries[i].op.form.pairs)
            entries[i].used_under =
                mask_of_uses(&entries[i], entries + aiv_min(i + HORIZON, tape->entries.count));
}

bool tape_start(TapePlayer *player, const SimdTape *tape, const CallArgument *arguments) {
    if (!ARRAY_RESERVE(&player->numbers, tape->entries.count))
        return false;
    for (size_t i = 0; i < tape->entries.count; i++)
        player->numbers.items[i] = tape->entries.items[i].numbers;
    for (size_t i = 0; i < tape->bindings.count; i++) {
        TapeBinding at = tape->bindings.items[i];
        player->numbers.items[at.entry].of[at.number][at.level] = arguments[at.parameter].bits;
    }
    player->tape = tape;
    player->next = 0;
    player->depth = 0;
    return true;
}

static int64_t passes_of(const TapePlayer *player, uint32_t head) {
    return (int64_t)player->numbers.items[head].of[TAPE_PASSES][0];
}

/* A pointer does not say which buffer it came from. So a store belongs in the buffer where its
 * loops began, unless a loop is only two stores that lie far apart. */
static SimdScalars scalars_of(const TapePlayer *player, uint32_t index) {
    const TapeNumbers *numbers = &player->numbers.items[index];
    uint64_t address = numbers->of[TAPE_ADDRESS][0], value = numbers->of[TAPE_VALUE][0];
    uint64_t anchor = address;
    bool stores = simd_stores(&player->tape->entries.items[index].op);
    for (int loop = 0; loop < player->depth; loop++) {
        uint64_t pass = player->loops[loop].pass;
        uint64_t step = numbers->of[TAPE_ADDRESS][player->depth - loop];
        bool walks =
            step <= 2 * SIMD_REGISTER_BYTES || passes_of(player, player->loops[loop].head) > 2;
        address += pass * step;
        anchor += stores && walks ? 0 : pass * step;
        value += pass * numbers->of[TAPE_VALUE][player->depth - loop];
    }
    return (SimdScalars){simd_tame(address), value, NO_BUFFER, simd_tame(anchor),
                         player->tape->entries.items[index].used_under};
}

/* Goes back for the next pass of a loop that ends here, or leaves those that are done. */
static void close_loops(TapePlayer *player) {
    for (; player->depth > 0; player->depth--) {
        uint32_t head = player->loops[player->depth - 1].head;
        if (player->next <= head + player->tape->entries.items[head].body)
            return;
        if ((int64_t)++player->loops[player->depth - 1].pass < passes_of(player, head)) {
            player->next = head + 1;
            return;
        }
    }
}

bool tape_play(TapePlayer *player, SimdUnit *unit, int64_t *executed, int64_t limit) {
    const SimdTape *tape = player->tape;
    for (; player->next < tape->entries.count && !unit->exec->stopped; close_loops(player)) {
        if (*executed >= limit)
            return false;
        ++*executed;
        uint32_t index = player->next++;
        const TapeEntry *entry = &tape->entries.items[index];
        if (!entry->body) {
            simd_execute(unit, &entry->op, scalars_of(player, index));
            if (unit->uses)
                simd_count_use(unit, index, &entry->op);
        } else if (passes_of(player, index) > 0) {
            player->loops[player->depth].head = index;
            player->loops[player->depth++].pass = 0;
        } else {
            player->next += entry->body;
        }
    }
    return true;
}
