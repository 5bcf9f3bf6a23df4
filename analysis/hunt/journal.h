/* A hunt in the database: see traces/schema/55-hunts.sql. */
#pragma once

#include "analysis/hunt/trial.h"

/* Finds the hunt, and takes up what it had learnt; or adds it. */
bool journal_open(Hunt *hunt, AivError *error);

/* These are for use inside a transaction. A trial is number hunt->runs. */
bool journal_add_trial(Hunt *hunt, const Trial *trial, bool is_parent, AivError *error);
bool journal_add_lines(Hunt *hunt, const Trial *trial, AivError *error);
bool journal_add_finding(Hunt *hunt, const Trial *traced, const Symptom *symptom, AivError *error);
bool journal_add_crash(Hunt *hunt, const Trial *tiled, AivError *error);
bool journal_end_round(Hunt *hunt, AivError *error);
