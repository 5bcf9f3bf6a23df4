#include "cli/stored_run.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "sim/base/text.h"

const Option run_id_options[] = {{"run", "ID", "The run to read (default: the latest)"}, {0}};

const Option filter_options[] = {
    {"core", "LIST", "Keep only these cores: 3, 0-7 or 0,2,8-11"},
    {"from", "US", "Keep only what follows this time, in microseconds"},
    {"to", "US", "Keep only what comes before this time"},
    {0},
};

bool option_run_id(const Invocation *call, int64_t *run_id, AivError *error) {
    *run_id = LATEST;
    return option_integer(call, "run", 1, INT64_MAX, run_id, error);
}

static bool option_time(const Invocation *call, const char *name, double *us, AivError *error) {
    const char *text = option_text(call, name, NULL);
    return !text || text_real_within(text_short("--%s", name).text, text, 0, 1e12, us, error);
}

bool option_filter(const Invocation *call, Filter *filter, AivError *error) {
    *filter = (Filter){.cores = option_text(call, "core", NULL), .to_us = INFINITY};
    return option_run_id(call, &filter->run_id, error) &&
           option_time(call, "from", &filter->from_us, error) &&
           option_time(call, "to", &filter->to_us, error);
}

void announce_output(const Invocation *call, const char *path, const char *subject, int64_t id) {
    if (call->json) {
        json_begin_object(call->json, NULL);
        json_text(call->json, "output", path);
        json_integer(call->json, text_short("%s_id", subject).text, id);
        json_end(call->json);
    } else if (!is_standard_output(path)) {
        printf("Wrote %s %" PRId64 " to %s\n", subject, id, path);
    }
}
