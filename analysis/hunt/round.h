/* One round of a hunt. */
#pragma once

#include "analysis/hunt/hunt.h"

/* Stores it whole, or not at all. */
bool round_run(Hunt *hunt, AivError *error);
