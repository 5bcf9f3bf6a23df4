/* The banks of UB. Consecutive 32-byte blocks go round the bank groups, and a higher part of the
 * address picks the bank within a group. A bank serves one block a cycle. What a group can do in a
 * cycle differs by architecture, and is the business of each unit's cost model. */
#pragma once

#include "sim/chip/chip.h"
#include "sim/isa/instruction.h"

/* `address` is not negative. The result is below MAX_BANK_GROUPS. */
static inline int ub_bank_group(const Chip *chip, int64_t address) {
    return (int)((uint32_t)(address / UB_BLOCK_BYTES) % (uint32_t)chip->ub_bank_groups);
}

/* Which bank of its group; below MAX_GROUP_BANKS. */
static inline int ub_bank_in_group(const Chip *chip, int64_t address) {
    return (int)((uint32_t)address / (uint32_t)chip->ub_bank_stripe_bytes %
                 (uint32_t)chip->ub_group_banks);
}

/* 950: the cycles that one register load or store takes, given the address of each block that it
 * touches. Equal addresses merge. A group reads from two banks at once, but writes to one. */
int ub_register_cycles(const Chip *chip, const int64_t *blocks, int count, bool write);

/* 950: the turns that lanes with an address each take. Lanes conflict when they need different rows
 * of one 8-byte sub-bank of a group. With `merge`, those that need the same row share a turn. */
int ub_lane_turns(const Chip *chip, const int64_t *addresses, int count, bool merge);
