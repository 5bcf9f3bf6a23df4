/* What `cases` shows: for people, as JSON, and as JUnit XML. */
#pragma once

#include "analysis/cases/survey.h"
#include "cli/json.h"

/* On standard error, in the form that editors and CI services turn into links. */
void print_case_remarks(const Cases *cases);

/* A line for each case. */
bool print_cases(const Cases *cases, bool compared, AivError *error);

/* A line for each operator. */
bool print_operators(const Survey *survey, AivError *error);

/* "3 passed, 0 failed, 1 disabled", and what was skipped. */
void print_case_totals(const Survey *survey);

bool json_cases(Json *json, const Survey *survey, AivError *error);

void junit_print(const Survey *survey, FILE *to);
