/* Puts some of a hunt's problems to the tiling, or runs them, and judges what comes back. */
#pragma once

#include "analysis/hunt/hunt.h"

typedef struct Trial {
    Problem problem;
    Words options; /* from which the result's request borrows */
    bool done;     /* false if the time was up */
    Result result;
} Trial;

typedef ARRAY(Trial) Trials;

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

/* Of a trial that failed. */
Symptom trial_symptom(const Hunt *hunt, const Trial *trial);

/* Quoted for a shell, to be freed; NULL if memory runs out. */
char *trial_options_text(const Trial *trial);
