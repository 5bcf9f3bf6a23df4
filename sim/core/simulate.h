/* Runs a launch on the simulated chip, in the calling process. */
#pragma once

#include "sim/launch/launch.h"
#include "sim/launch/outcome.h"
#include "sim/launch/records.h"
#include "sim/launch/waivers.h"

#define DEFAULT_MAX_INSTRUCTIONS INT64_C(2000000000)

typedef struct SimOptions {
    bool timing_only;
    bool keep_going;
    bool plain; /* takes no shortcut, which changes nothing but its speed */
    /* Of the run, and of the warp or register instructions of one vector function. Past it, the
     * kernel is taken to spin, and has crashed. 0 for the default. */
    int64_t max_instructions;
    Sink sink;
    Progress *progress;     /* or NULL */
    const Waivers *waivers; /* or NULL */
} SimOptions;

/* False only if the run was refused or the host failed; a kernel's faults are in the outcome.
 * Free the outcome in either case, and before the launch. */
bool launch_simulate(const Launch *launch, const SimOptions *options, Outcome *outcome,
                     AivError *error);

/* Copies bytes of a tensor, which must lie inside it. Needs totals.has_values. */
void outcome_read(const Outcome *outcome, int tensor, int64_t offset, int64_t bytes, void *to);

/* Those of that severity that are not waived. */
int64_t outcome_fault_count(const Outcome *outcome, Severity severity);

int64_t outcome_waived_count(const Outcome *outcome);

/* The first fault of severity `fail_on` or worse that is not waived, or its cause; or NULL. */
const Fault *outcome_failure(const Outcome *outcome, Severity fail_on);

void outcome_free(Outcome *outcome);
