/* The rows of case files as problems for a hunt, a sweep or a run of one operator. */
#pragma once

#include "analysis/cases/cases.h"

typedef struct CaseList {
    Cases cases; /* the caller sets its rules and its substitute */
    /* Those that are enabled, can be read and are the operator's. */
    ARRAY(const CaseOutcome *) rows;
} CaseList;

/* --case, and then --cases. They are no part of a request. */
extern const Option case_options[];

/* From that file, or if it is NULL from the folder's own. Refuses if no row is left. Free the list
 * in either case. */
bool case_list_load(CaseList *list, const char *file, AivError *error);

/* Refuses if a row could not be read. */
bool case_list_check_whole(const CaseList *list, AivError *error);

/* What --case takes for a row, to be freed; NULL without memory. It is the row's name, or
 * NAME@LINE if that is `ambiguous`. */
char *case_list_label(const CaseOutcome *row, bool ambiguous);

/* The first row that such a label names; NULL on failure. */
const CaseOutcome *case_list_find(const CaseList *list, const char *label, AivError *error);

/* As a Batch's `prepare`. It skips a row that does not fit the operator. */
bool case_list_prepare(void *list, int64_t index, Request *request, AivError *error);

void case_list_free(CaseList *list);
