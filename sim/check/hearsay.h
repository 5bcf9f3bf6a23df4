/* Order between cores. A cross-core flag, a polled word or an atomic carries a Report of what is
 * done on every core, from those that release it to those that acquire it.
 *
 * Reports are too large to travel with each instruction. So a core numbers those that it has heard,
 * each including the ones before, and a Clock holds only a number. That can credit a pipe with what
 * another pipe of its core heard earlier: it may hide a race, and cannot invent one. */
#pragma once

#include "sim/check/clock.h"
#include "sim/exec/exec.h"

/* Starts zeroed. Free `cores`. */
typedef struct Report {
    int64_t (*cores)[CLOCK_LANES];
} Report;

enum { KEPT_REPORTS = 8 };

/* A core's latest reports. The oldest of them stands in for any before it. */
typedef struct Hearsay {
    int64_t count;
    Report kept[KEPT_REPORTS];
} Hearsay;

/* Adds all that the pipe knows to be done, and its own instructions below `number`. */
void hearsay_release(Exec *exec, Report *report, int64_t number);

/* From now on the pipe knows what the report says. */
void hearsay_acquire(Exec *exec, const Report *report);

/* The lanes of a core, for a pipe that has heard anything. */
const int64_t *hearsay_about(const Exec *exec, int32_t core);

void hearsay_free(Hearsay *hearsay);
