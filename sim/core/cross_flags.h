/* CrossCoreSetFlag and CrossCoreWaitFlag among vector cores. A flag goes in rounds: the n-th is
 * complete when every member has set it n times, and each member's n-th wait takes that round.
 *
 * SyncAll is made of such a flag, so a round is assumed to take as long to arrive. */
#pragma once

#include "sim/check/hearsay.h"
#include "sim/core/sync.h"

enum { MOST_PENDING_ROUNDS = 15 };

typedef struct Round {
    int64_t number, sets, waits;
    Milestone latest;
    Report report;
} Round;

typedef struct Tally {
    int64_t sets, waits;
} Tally;

typedef struct CrossFlag {
    int32_t first_core; /* of a pair; or -1 for all */
    int64_t id;
    Round rounds[MOST_PENDING_ROUNDS];
    Tally cores[];
} CrossFlag;

typedef ARRAY(CrossFlag *) CrossFlags;

/* These execute the instruction. False if the pipe must wait. */
bool cross_flag_set(struct Pipe *pipe, struct Slot *slot);
bool cross_flag_wait(struct Pipe *pipe, struct Slot *slot);

/* How many sets a round needs, and how many the one has that a pipe is waiting for. */
int64_t cross_flag_members(const struct Core *core, const SyncOperands *sync);
int64_t cross_flag_arrivals(const struct Pipe *pipe, const SyncOperands *sync);

void cross_flags_free(CrossFlags *flags);
