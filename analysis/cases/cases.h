/* Runs each row of a case file in full, stores it under its name, and compares its time with a
 * baseline's. A row that cannot be read or run fails alone. */
#pragma once

#include "analysis/cases/case.h"
#include "analysis/run/pool.h"

typedef enum CaseState {
    CASE_DISABLED,
    CASE_UNREADABLE,
    CASE_REFUSED, /* it was read, but there is no such operator, or that does not take it */
    CASE_READY,
    CASE_RAN
} CaseState;

typedef struct CaseOutcome {
    const CaseFile *file;
    const CsvRow *row;
    const char *name;
    CaseState state;
    Case read;
    const Request *base;    /* of its operator, once it is ready */
    char *problem;          /* "int8 6 diagonal=20", once it is read */
    char *reason;           /* why it failed; NULL if it did not */
    ARRAY(char *) warnings; /* about the row, and not the kernel */

    int64_t run_id;
    RunStatus status;
    bool verified;
    char *why_not_verified; /* if it was not compared; else NULL */
    Errors errors;
    int64_t kernel_warnings;
    bool lacks_baseline;         /* although one was given */
    double time_us, baseline_us; /* NAN where there is none */
} CaseOutcome;

typedef struct CaseOperator {
    Target target;
    Request base;
    struct CaseOperator *next;
} CaseOperator;

typedef struct LoadedFile {
    CaseFile file;
    struct LoadedFile *next;
    char path[];
} LoadedFile;

typedef struct Cases {
    /* Takes the place of the operator of its own name or, if no row names that, of every row's. */
    const Target *substitute; /* or NULL */
    /* Applies the user's options, once for each operator. */
    bool (*configure)(const void *context, Request *request, AivError *error);
    const void *context;
    Severity fail_on;
    double max_slowdown_pct; /* INFINITY for no limit */

    LoadedFile *files;
    CaseOutcome *outcomes; /* one for each row */
    size_t count;
    CaseOperator *operators;
    char *diagnostics; /* what a compiler said for the first case that it refused; or NULL */
} Cases;

/* Adds a file's rows, and finds the operator of each. Call cases_free() in either case. */
bool cases_load(Cases *cases, const char *path, AivError *error);

/* The same for each file of kernel cases under a folder's tests/. Refuses a folder with none. */
bool cases_load_folder(Cases *cases, const char *folder, AivError *error);

/* Finds the latest clean run of each case's name and problem in an older database. */
bool cases_load_baseline(Cases *cases, const char *path, AivError *error);

bool cases_run(Cases *cases, Store *store, const char *command, int jobs, const Monitor *monitor,
               AivError *error);

/* A run's status, "unreadable" or "refused". */
const char *case_status_name(const CaseOutcome *outcome);

/* Against the baseline; NAN without one. */
double case_slowdown_pct(const CaseOutcome *outcome);

/* These two keep a copy of the text, and are false if memory runs out. */
AIV_PRINTF(3, 4) bool case_warn(CaseOutcome *outcome, AivError *error, const char *format, ...);
AIV_PRINTF(3, 4) bool case_fail(CaseOutcome *outcome, AivError *error, const char *format, ...);

void cases_free(Cases *cases);
