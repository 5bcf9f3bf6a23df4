/* A run's result as text on standard output, and as JSON. */
#pragma once

#include "analysis/run/result.h"
#include "cli/json.h"

/* Each fault with its place and source line. One that several cores have is printed once. */
void print_faults(const Result *result);

/* The line that names the target, the chip and the tensors. */
void print_title(const Result *result);

/* `run_id` is the run's in the database at `database`. */
void print_summary(const Result *result, const char *database, int64_t run_id);

/* These add a member to the object being built: "faults"; "tiling"; and "cycles" and "time_us",
 * which are null unless the run finished. */
void json_faults(Json *json, const Result *result);
void json_notes(Json *json, const Result *result);
void json_tiling(Json *json, const Result *result);
void json_time(Json *json, const Result *result);

/* These add all the members that describe the tiling, and all that describe a run. */
void json_setup(Json *json, const Result *result);
void json_run(Json *json, const Result *result);

/* An attribute's value from its text, with its type; null for NULL. */
void json_attribute(Json *json, const char *key, const AivAttribute *attribute, const char *text);
