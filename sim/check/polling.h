/* Words in GM by which cores signal to one another. Accesses to them do not race: a write releases,
 * and a read acquires.
 *
 * The library's barriers declare theirs. A kernel's own are found by how it waits: a line reads
 * some bytes, the kernel looks at a value, another block changes them, and the line reads them
 * again, with no other traffic of that core in between. All that such a line reads are signals, and
 * the run starts again knowing them. A wait may never have to go round again. So where a scalar
 * load that goes to GM itself races with an earlier write, it is once given the word as the launch
 * began with it, to see whether it comes back; and the run starts again. */
#pragma once

#include "sim/check/hearsay.h"
#include "sim/check/race.h"

typedef struct GmRange {
    int32_t tensor;
    int64_t start, end;
} GmRange;

/* What earlier attempts have found. */
typedef struct Polls {
    ARRAY(const AivSite *) sites;
    ARRAY(GmRange) ranges;
    ARRAY(const AivSite *) tried; /* the lines that have been given an old value */
} Polls;

/* What a core has lately done, by the numbers of its instructions. */
typedef struct PollWatch {
    int64_t latest_traffic;            /* a write to GM, or a copy of an input */
    int64_t latest_look;               /* a scalar load */
    int64_t latest_flush, latest_race; /* the second is of a read with an earlier write */
    int64_t overtaken;                 /* a read of bytes that another block then changed, */
    const AivSite *overtaken_site;
    GmRange overtaken_range;
    bool can_write;   /* it has a block that is neither stopped nor held in sync_all */
    int64_t stuck_at; /* one more than Polling.writes when a library barrier last polled in vain */
} PollWatch;

typedef struct SignalWords {
    GmRange range;
    Report report;
} SignalWords;

typedef struct AtomicOrder {
    Report report;
    int32_t core;   /* of the latest instruction to pass through it, */
    int64_t number; /* which learns nothing from doing so again */
} AtomicOrder;

typedef struct Polling {
    ARRAY(SignalWords) words;
    ARRAY(AtomicOrder) atomics; /* by tensor */
    int64_t writes;             /* to any of the words */
    bool found_more;            /* than the attempt began with */
} Polling;

/* False without memory. */
bool polling_init(Polling *polling, const Polls *known);
void polling_free(Polling *polling);

/* Releases or acquires through the signals that a touch of GM covers. False if it covers none. */
bool polling_pass_order(Exec *exec, const Touch *touch);

/* The lowest signals that have a byte from `start` up to `end`; or NULL. */
const GmRange *polling_first_words(const Exec *exec, int32_t tensor, int64_t start, int64_t end);

/* Threads that poll have got further, and so may have ended another core's wait. */
void polling_note_progress(const Exec *exec);

/* A barrier of the library or a SIMT function has polled in vain, having begun when Polling.writes
 * was `writes`. True if so has every core that could end the wait. */
bool polling_is_hopeless(const Exec *exec, int64_t writes);

/* True if the scalar load at hand, which has raced with a write that changed its bytes, is to
 * be given their old value. */
bool polling_tries(Exec *exec, GmRange range);

/* Learns from a race between two blocks. */
void polling_saw_race(Exec *exec, const Touch *touch, const Rival *rival);
