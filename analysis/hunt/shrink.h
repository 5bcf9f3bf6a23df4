/* Makes a failing problem small. */
#pragma once

#include "analysis/hunt/trial.h"

/* Gives the smallest problem that it finds to show the symptom, within a fixed amount of work.
 * That is a local least: none of the smaller values tried for any one gene fails. */
bool shrink_finding(Hunt *hunt, const Trial *failed, uint64_t symptom, Problem *smallest,
                    AivError *error);
