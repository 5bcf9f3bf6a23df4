/* Counts where a core's time goes, and sends the records. A pipe's busy and waiting times never
 * overlap; the rest of its time it had nothing to do. */
#pragma once

#include "sim/core/simulate.h"
#include "sim/core/sync.h"

struct Machine;

typedef struct OpenTile {
    TileRecord record;
    bool open, has_work;
} OpenTile;

typedef struct CoreAccount {
    CoreTotals totals;
    int32_t highest_tile;
    OpenTile *tiles; /* by the low bits of their numbers; NULL if no one wants them */
    int tiles_used;
} CoreAccount;

/* False without memory. */
bool account_init(CoreAccount *account, const Sink *sink);
void account_free(CoreAccount *account);

/* The pipe's current instruction, begun at its start_cycle, is complete at `end_cycle`. */
void account_work(struct Pipe *pipe, int64_t end_cycle);

/* Holds the pipe until a milestone. The slot is NULL at the end of a block. */
void account_wait(struct Pipe *pipe, const Slot *slot, WaitCause cause, const Milestone *until);

/* Also for a block that was stopped. */
void account_end_block(struct Core *core);

/* Fills in the outcome's totals. */
void account_end_run(struct Machine *machine);
