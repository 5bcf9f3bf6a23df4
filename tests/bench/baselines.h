/* The least that each kind of work could cost, with no simulator around it. */
#pragma once

/* DiagFlat's per-element loop for 4096 floats, into a fresh output. It is timed as a process of its
 * own, as aivsim is, and returns that process's exit status. */
int baseline_diag_flat(void);

/* Events a second through a binary heap of 256 sources, with an indirect call for each. */
double baseline_events(void);

/* Rows of 10 integers a second, inserted 64 at a time into a new baseline.db; 0 if that fails. */
double baseline_inserts(void);
