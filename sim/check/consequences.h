/* Tells which faults only follow from an earlier one. That orders the report, and excuses nothing:
 * each still fails the run unless it is waived itself. */
#pragma once

#include "sim/launch/outcome.h"

/* Sets `follows` in the faults, which are in their final order. */
void consequences_link(Outcome *outcome);
