/* --cases, for the commands that take their problems from a case file. */
#pragma once

#include "analysis/cases/case_list.h"
#include "cli/command.h"

/* Loads that file, or else the folder's own. Refuses options that would state the tensors again.
 * Free the list in either case. */
bool given_cases_load(const Invocation *call, const Target *target, CaseList *list,
                      AivError *error);
