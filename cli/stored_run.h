/* What the commands that read a stored run have in common. */
#pragma once

#include "cli/command.h"
#include "traces/selection.h"

extern const Option run_id_options[], filter_options[];

/* --run; LATEST without it. */
bool option_run_id(const Invocation *call, int64_t *run_id, AivError *error);

/* --run, --core, --from and --to. */
bool option_filter(const Invocation *call, Filter *filter, AivError *error);

/* Says that `path` now holds a "run" or a "sweep", unless that would spoil the output itself. */
void announce_output(const Invocation *call, const char *path, const char *subject, int64_t id);
