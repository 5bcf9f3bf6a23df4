/* Makes a failing problem small. */
#pragma once

#include "analysis/hunt/trial.h"

/* Gives the smallest problem that it finds to fail in the same way, within a fixed amount of work.
 * That is a local least: none of the smaller values tried for any one gene fails. */
bool shrink(Hunt *hunt, const Trial *failed, Problem *smallest, AivError *error);
