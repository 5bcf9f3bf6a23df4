#include "sim/chip/banks.h"

static bool seen_before(const int64_t *blocks, int index) {
    for (int i = 0; i < index; i++)
        if (blocks[i] == blocks[index])
            return true;
    return false;
}

int ub_register_cycles(const Chip *chip, const int64_t *blocks, int count, bool write) {
    uint8_t accesses[MAX_BANK_GROUPS][MAX_GROUP_BANKS] = {0};
    int cycles = 1;
    for (int i = 0; i < count; i++) {
        if (seen_before(blocks, i))
            continue;
        int bank = write ? 0 : ub_bank_in_group(chip, blocks[i]);
        cycles = (int)aiv_max(cycles, ++accesses[ub_bank_group(chip, blocks[i])][bank]);
    }
    return cycles;
}

int ub_lane_turns(const Chip *chip, const int64_t *addresses, int count, bool merge) {
    enum { WORD_BYTES = 8, SUB_BANKS = UB_BLOCK_BYTES / WORD_BYTES };
    uint16_t rows[MAX_BANK_GROUPS * SUB_BANKS] = {0};
    int turns = 1;
    for (int i = 0; i < count; i++) {
        uint32_t word = (uint32_t)addresses[i] / WORD_BYTES;
        uint16_t *taken = &rows[word % (uint32_t)(chip->ub_bank_groups * SUB_BANKS)];
        int same = merge && *taken ? i - 1 : -1;
        while (same >= 0 && (uint32_t)addresses[same] / WORD_BYTES != word)
            same--;
        if (same < 0)
            turns = (int)aiv_max(turns, ++*taken);
    }
    return turns;
}
