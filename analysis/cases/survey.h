/* Runs the own case files of every operator under a folder, and says how far each got. An operator
 * has a process to itself, so nothing that its code or its files do can stop the others. */
#pragma once

#include "analysis/cases/cases.h"

typedef struct Surveyed {
    char *path;     /* its folder; NULL for the rows of a case file that was named */
    char name[256]; /* its OpDef's, or until that is built its folder's */
    Reach reach;    /* that all of its cases got to */
    char *reason;   /* why no further; NULL if all were verified */
    Cases cases;    /* only their outcomes and diagnostics, if another process ran them */
} Surveyed;

typedef struct Survey {
    CaseRules rules;
    BuildOptions build;
    bool require_verified;
    const char *database, *command;
    const char *baseline; /* or NULL */
    int jobs;
    /* Hears of each operator as it ends. */
    void (*announce)(const struct Survey *survey, const Surveyed *done);

    ARRAY(Surveyed) operators; /* in order of path */
    int64_t done;
} Survey;

/* Whether it has op_host/ and op_kernel/. */
bool survey_is_operator(const char *folder);

/* Adds the operators under a folder. Refuses one that has none. */
bool survey_find(Survey *survey, const char *folder, AivError *error);

/* Runs those, each in a worker. */
bool survey_run(Survey *survey, const Monitor *monitor, AivError *error);

/* Adds one entry, and runs it from this process: the rows of `file`, or if that is NULL the
 * target's own. `target` may be NULL, and must outlive the survey. */
bool survey_run_one(Survey *survey, const Target *target, const char *file, const Monitor *monitor,
                    AivError *error);

/* Whether it fails although none of its cases does, as none could be tried. */
bool survey_fails_whole(const Survey *survey, const Surveyed *entry);

bool survey_failed(const Survey *survey);

void survey_free(Survey *survey);
