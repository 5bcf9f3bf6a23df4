/* Runs each row of a case file in full, stores it under its name, and compares its time with a
 * baseline's. A row that cannot be read or run fails alone. */
#pragma once

#include "analysis/cases/case.h"
#include "analysis/run/pool.h"
#include "toolchain/words.h"

typedef enum CaseState {
    CASE_DISABLED,
    CASE_TOO_LARGE,
    CASE_NOT_AMONG_FIRST,
    CASE_UNREADABLE,
    CASE_REFUSED, /* it was read, but there is no such operator, or that does not take it */
    CASE_READY,
    CASE_RAN
} CaseState;

/* How far an operator, or one of its cases, got. Each step needs those before it. */
typedef enum Reach {
    REACH_FOUND,
    REACH_CASES,   /* it has a case file */
    REACH_DEFINED, /* its OpDef is built */
    REACH_HOST,    /* so is its host code */
    REACH_TILED,
    REACH_BUILT, /* the kernel */
    REACH_RAN,   /* with no fault that counts */
    REACH_VERIFIED
} Reach;

typedef struct CaseRun {
    int64_t id;
    RunStatus status;
    bool verified;
    Errors errors;
    int64_t warnings, waived; /* of its faults */
    double time_us;           /* NAN where there is none */
} CaseRun;

typedef struct CaseOutcome {
    char *path, *name;
    int line;
    CaseState state;
    Reach reach;
    Case read;
    struct CaseOperator *op; /* once it is ready */
    char *problem;           /* "int8 6 diagonal=20", once it is read */
    char *reason;            /* why it failed; NULL if it did not */
    ARRAY(char *) warnings;  /* about the row, and not the kernel */

    CaseRun run;
    char *why_not_verified; /* if it was not compared; else NULL */
    bool lacks_baseline;    /* although one was given */
    double baseline_us;     /* NAN where there is none */
} CaseOutcome;

typedef struct CaseOperator {
    Target target;
    Request base;
    AivError broken; /* its host code does not build, so no further case is tried */
    struct CaseOperator *next;
} CaseOperator;

typedef struct LoadedFile {
    CaseFile file;
    struct LoadedFile *next;
    char path[];
} LoadedFile;

typedef struct CaseRules {
    /* Applies the user's options, once for each operator. */
    bool (*configure)(const void *context, Request *request, AivError *error);
    const void *context;
    Severity fail_on;
    double max_slowdown_pct; /* INFINITY for no limit */
    int64_t max_elements;    /* of any tensor that a row states; 0 for no limit */
    int64_t first;           /* how many of the rows that are left are taken; 0 for all */
} CaseRules;

typedef struct Cases {
    CaseRules rules;
    /* Takes the place of the operator of its own name or, if no row names that, of every row's. */
    const Target *substitute; /* or NULL */

    LoadedFile *files;
    CaseOutcome *outcomes; /* one for each row */
    size_t count;
    int64_t taken;
    CaseOperator *operators;
    char *diagnostics; /* what a compiler said for the first case that it refused; or NULL */
} Cases;

#define EACH_OUTCOME(at, cases) \
    for (const CaseOutcome *at = (cases)->outcomes; at < (cases)->outcomes + (cases)->count; at++)

/* Adds a file's rows, and finds the operator of each. Call cases_free() in either case. */
bool cases_load(Cases *cases, const char *path, AivError *error);

/* Lists the files of kernel cases under a folder's tests/. Refuses a folder with none. */
bool cases_find_files(const char *folder, Words *paths, AivError *error);

/* Loads those of the substitute's folder. */
bool cases_load_folder(Cases *cases, AivError *error);

/* Finds the latest clean run of each case's name and problem in an older database. */
bool cases_load_baseline(Cases *cases, const char *path, AivError *error);

bool cases_run(Cases *cases, Store *store, const char *command, int jobs, const Monitor *monitor,
               AivError *error);

static inline bool case_was_tried(const CaseOutcome *outcome) {
    return outcome->state >= CASE_UNREADABLE;
}

typedef struct CaseTally {
    int64_t passed, failed, disabled, skipped;
    int64_t too_large;                   /* of those skipped */
    int64_t reached[REACH_VERIFIED + 1]; /* at least that step */
} CaseTally;

CaseTally cases_tally(const Cases *cases);

const char *reach_name(Reach reach);

/* A run's status, or else why there is none: "unreadable", "refused", "disabled". */
const char *case_status_name(const CaseOutcome *outcome);

/* Against the baseline; NAN without one. */
double case_slowdown_pct(const CaseOutcome *outcome);

/* These two keep a copy of the text, and are false if memory runs out. */
AIV_PRINTF(3, 4) bool case_warn(CaseOutcome *outcome, AivError *error, const char *format, ...);
AIV_PRINTF(3, 4) bool case_fail(CaseOutcome *outcome, AivError *error, const char *format, ...);

void cases_free(Cases *cases);
