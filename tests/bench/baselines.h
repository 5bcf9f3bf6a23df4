/* The least that each kind of work could cost, with no simulator around it. Each runs in a process
 * of its own, as aivsim does, and returns that process's exit status. */
#pragma once

enum { BASELINE_EVENTS = 10000000, BASELINE_ROWS = 1280000 };

/* DiagFlat's per-element loop for 4096 floats, into a fresh output. */
int baseline_diag_flat(void);

/* A binary heap of 256 sources, with an indirect call for each event. */
int baseline_events(void);

/* Rows of 10 integers, inserted 64 at a time into a new baseline.db. */
int baseline_inserts(void);
