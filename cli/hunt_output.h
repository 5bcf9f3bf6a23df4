/* What a hunt found, for people or as JSON. */
#pragma once

#include "analysis/hunt/hunt.h"
#include "cli/command.h"

/* Also sets the call's exit status. */
bool hunt_show(Invocation *call, const Hunt *hunt, AivError *error);
