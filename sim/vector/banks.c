#include "sim/vector/banks.h"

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
