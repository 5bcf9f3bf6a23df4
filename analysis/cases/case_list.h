/* The rows of case files as problems for a hunt or a sweep of one operator. */
#pragma once

#include "analysis/cases/cases.h"

typedef struct CaseList {
    Cases cases; /* the caller sets its rules and its substitute */
    ARRAY(const CaseOutcome *)
    rows; /* those that are enabled, can be read and are the operator's */
} CaseList;

/* From that file, or if it is NULL from the folder's own. Refuses if no row is left. Free the list
 * in either case. */
bool case_list_load(CaseList *list, const char *file, AivError *error);

/* As a Batch's `prepare`. It skips a row that does not fit the operator. */
bool case_list_prepare(void *list, int64_t index, Request *request, AivError *error);

void case_list_free(CaseList *list);
