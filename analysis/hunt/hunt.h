/* Looks for problems on which an operator faults or is wrong.
 *
 * It works in rounds. Each varies problems that showed something new, puts them to the host tiling,
 * runs those whose tilings are least like any before, and shrinks what fails. A round depends only
 * on the seed and on the rounds before it, and so not on the number of workers. */
#pragma once

#include "analysis/hunt/mutate.h"
#include "analysis/hunt/traits.h"
#include "analysis/run/pool.h"

enum { MAX_STARTS = 256 };

typedef struct Hunt {
    Request base;        /* with none of the options that state a problem */
    const char *command; /* the hunt's own */
    /* "aivsim run TARGET" and the base's options, between which a problem's go. */
    const char *run_command, *run_options;
    Severity fail_on;
    int64_t max_runs;   /* in all, with those of earlier sittings */
    double max_seconds; /* in this one */
    Bounds bounds;      /* the caller sets max_elements */
    bool fresh;
    int jobs;
    const Monitor *monitor;

    ARRAY(Start) starts;
    bool golden_works; /* on the smallest of them */
    char *diagnostics; /* the first that a compiler gave for a failure; or NULL */

    Store *store;
    int64_t id, rounds, tilings, refusals, runs, resumed_runs;
    int64_t debt; /* instructions that large problems have run beyond their share */
    double started_at;
    ARRAY(Problem) parents; /* those that showed something new */
    TraitSet seen;
    Traits unsaved; /* of those */
} Hunt;

/* Takes the problems of these requests as starts, but for those that the operator refuses. Fails
 * with the first refusal if it takes none. `prepare` is as for a Batch. */
bool hunt_add_starts(Hunt *hunt, int64_t count,
                     bool (*prepare)(void *context, int64_t index, Request *request,
                                     AivError *error),
                     void *context, AivError *error);

/* The caller has opened the store. */
bool hunt_run(Hunt *hunt, AivError *error);

/* Adds the keys that a folder's kernel provides for and that no trial had. */
bool hunt_missed_keys(const Hunt *hunt, Words *missed, AivError *error);

/* Whether a gene was left alone for want of a witness. */
bool hunt_held_back(const Hunt *hunt);

void hunt_free(Hunt *hunt);
