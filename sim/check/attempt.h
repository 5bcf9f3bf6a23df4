/* One try at running a launch: what it has found, and whether it is over. Whatever ends it, or
 * stops a core, only says so here and in Exec.stopped; the scheduler acts on that. */
#pragma once

#include "sim/base/arena.h"
#include "sim/base/bitmap.h"
#include "sim/check/fault_log.h"
#include "sim/check/origins.h"
#include "sim/check/polling.h"
#include "sim/check/recent.h"
#include "sim/launch/outcome.h"
#include "sim/launch/records.h"

typedef enum Ending {
    ENDING_NONE,
    ENDING_HALTED,  /* by a fault that concerns the whole launch */
    ENDING_RESTART, /* with more of Needs */
    ENDING_FAILED   /* the error says why */
} Ending;

/* What a run finds that it needs only as it goes, and starts again to get. */
typedef struct Needs {
    bool values;
    bool ub_ledgers; /* to tell whether a suspected race is one */
    uint64_t written_tensors[MAX_GM_TENSORS / BITMAP_WORD_BITS]; /* a bit for each */
    Polls polls;
} Needs;

typedef struct CoreChecks {
    Recent recent; /* accesses to UB; or else */
    Ledger ub_ledger;
    CoreFaults faults;
    Hearsay hearsay;
    PollWatch poll_watch;
} CoreChecks;

typedef struct Attempt {
    const Sink *sink;
    Progress *progress;
    Outcome *outcome;
    Needs *needs;
    AivError *error;
    bool keep_going;
    const Waivers *waivers;
    bool plain; /* as in SimOptions */
    Arena *arena;

    Ending ending;
    CoreChecks *cores;
    int core_count;
    FaultLog log;
    Ledger gm_ledger; /* since the last sync_all */
    Polling polling;
    Origins origins;
    struct SimdRecording *recording; /* the business of sim/kernel */
} Attempt;

/* Builds the rest of an attempt whose first fields are set. False without memory. */
bool attempt_init(Attempt *attempt, int core_count);

/* Ends it once the current event is over. The first reason stands. */
void attempt_end(Attempt *attempt, Ending ending);
void attempt_out_of_memory(Attempt *attempt);

/* Ends it, to start again with more of its Needs. Sets `stopped`. */
RARE void exec_restart(Exec *exec);

void attempt_free(Attempt *attempt);
void needs_free(Needs *needs);
