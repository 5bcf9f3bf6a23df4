/* `aivsim run` of an Ascend C program. */
#pragma once

#include "cli/command.h"

/* Whether the call's target is one; or whether one has started this process as its device. */
bool program_is_target(const Invocation *call);

bool program_run(Invocation *call, AivError *error);
