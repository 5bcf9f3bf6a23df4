/* Puts some of a hunt's problems to the tiling, or runs them, and judges what comes back. */
#pragma once

#include "analysis/hunt/hunt.h"

typedef struct Trial {
    Problem problem;
    Words options; /* from which the result's request borrows */
    bool done;     /* false if the time was up */
    Result result;
} Trial;

/* Starts as {0}, and holds up to MAX_STARTS. Results are large, and each worker's fork would pay
 * for them, so they lie in pages of their own that workers do not get. */
typedef struct Trials {
    Trial *items;
    size_t count;
} Trials;

bool trials_add(const Hunt *hunt, Trials *trials, const Problem *problem, AivError *error);

typedef enum Effort {
    EFFORT_TILE,
    EFFORT_SEARCH, /* run, unless the time is up */
    EFFORT_RUN,
    EFFORT_TRACE
} Effort;

bool trials_run(Hunt *hunt, Trials *trials, Effort effort, AivError *error);

/* Leaves it empty. */
void trials_free(Trials *trials);

typedef enum TrialStatus {
    TRIAL_VERIFIED,
    TRIAL_CLEAN,
    TRIAL_IMPRECISE,
    TRIAL_FAILED,
    TRIAL_INVALID,
    TRIAL_REFUSED
} TrialStatus;

TrialStatus trial_status(const Hunt *hunt, const Trial *trial);

typedef struct Symptom {
    uint64_t identity;  /* equal for two trials that fail in the same way */
    const Fault *fault; /* NULL for a wrong output */
} Symptom;

/* The next way in which a trial that failed did so, with `*cursor` starting as 0; false after the
 * last. They are its faults that count and follow from no other, or else its wrong output. */
bool trial_next_symptom(const Hunt *hunt, const Trial *trial, size_t *cursor, Symptom *symptom);

/* Whether it failed in that way. */
bool trial_shows(const Hunt *hunt, const Trial *trial, uint64_t identity, Symptom *symptom);

/* Quoted for a shell, to be freed; NULL if memory runs out. */
char *trial_options_text(const Trial *trial);
