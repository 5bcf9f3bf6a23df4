/* What a command takes, and reading what it was given. */
#include <stdlib.h>
#include <string.h>

#include "analysis/run/pool.h"
#include "cli/command.h"
#include "sim/base/text.h"

#define SEVERITY_CHOICES "error|warning"

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL,
};

const Option database_options[] = {
    {"db", "FILE", "The database, in which runs accumulate. Default " DEFAULT_DATABASE},
    {0},
};

const Option fail_on_options[] = {
    {"fail-on", SEVERITY_CHOICES, "Exit with 1 if any run has such a fault"},
    {0},
};

const Option jobs_options[] = {
    {"jobs", "N", "Worker processes. Default one for each processor"},
    {0},
};

static const Option universal_options[] = {
    {"json", NULL, "Print one JSON document, and nothing else, on standard output"},
    {"help", NULL, "Print this help"},
    {0},
};

static int add_options(const Option *table, const Option **options, int count) {
    for (const Option *option = table; option && option->name; option++) {
        bool hidden = false;
        for (int i = 0; i < count; i++)
            hidden |= strcmp(options[i]->name, option->name) == 0;
        if (!hidden && count < MAX_OPTIONS)
            options[count++] = option;
    }
    return count;
}

int command_options(const Command *command, const Option *options[MAX_OPTIONS]) {
    int count = 0;
    for (int i = 0; i < COUNT_OF(command->options); i++)
        count = add_options(command->options[i], options, count);
    return add_options(universal_options, options, count);
}

static const GivenOption *last_given(const Invocation *call, const char *name) {
    for (size_t i = call->options.count; i-- > 0;)
        if (strcmp(call->options.items[i].option->name, name) == 0)
            return &call->options.items[i];
    return NULL;
}

bool option_given(const Invocation *call, const char *name) {
    return last_given(call, name) != NULL;
}

const char *option_text(const Invocation *call, const char *name, const char *fallback) {
    const GivenOption *given = last_given(call, name);
    return given ? given->text : fallback;
}

bool option_integer(const Invocation *call, const char *name, int64_t min, int64_t max,
                    int64_t *value, AivError *error) {
    const char *text = option_text(call, name, NULL);
    return !text ||
           text_integer_within(text_short("--%s", name).text, text, min, max, value, error);
}

bool option_choice(const Invocation *call, const char *name, const char *choices, int *value,
                   AivError *error) {
    const char *text = option_text(call, name, NULL);
    return !text || option_choose(name, choices, text, value, error);
}

const char *option_database(const Invocation *call) {
    return option_text(call, "db", DEFAULT_DATABASE);
}

bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool option_output(const Invocation *call, const char *fallback, const char **path,
                   AivError *error) {
    *path = option_text(call, "output", fallback);
    return !call->json || !*path || !is_standard_output(*path) ||
           aiv_refuse(error, "--json and --output %s cannot share standard output", *path);
}

bool option_fail_on(const Invocation *call, Severity *severity, AivError *error) {
    int position = SEVERITY_ERROR;
    bool ok = option_choice(call, "fail-on", SEVERITY_CHOICES, &position, error);
    *severity = position;
    return ok;
}

bool option_jobs(const Invocation *call, int *jobs, AivError *error) {
    int64_t count = 0;
    bool ok = option_integer(call, "jobs", 1, MAX_JOBS, &count, error);
    *jobs = (int)count;
    return ok;
}

bool options_to_request(const Invocation *call, Request *request, AivError *error) {
    request->database = option_database(call);
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        const Option *option = given->option;
        if (option->set && !option->set(request, option->name, given->text, error))
            return false;
    }
    return true;
}

void keep_diagnostics(Invocation *call, const char *text) {
    char *all;
    if (!text || asprintf(&all, "%s%s", call->diagnostics ? call->diagnostics : "", text) < 0)
        return;
    free(call->diagnostics);
    call->diagnostics = all;
}

bool options_to_build(const Invocation *call, BuildOptions *build, AivError *error) {
    Request early = {0};
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        if (option_shapes_build(given->option->name) &&
            !request_set(&early, given->option->name, given->text, error))
            return false;
    }
    *build = early.build;
    return true;
}

bool open_target(Invocation *call, Target *target, const char *name, AivError *error) {
    BuildOptions build;
    *target = (Target){0};
    bool ok = options_to_build(call, &build, error) && target_open(target, name, &build, error);
    keep_diagnostics(call, target->compiler_output);
    return ok;
}

bool with_target(Invocation *call, bool (*use)(Invocation *, const Target *, AivError *),
                 AivError *error) {
    Target target;
    bool ok = open_target(call, &target, call->operands[0], error) && use(call, &target, error);
    target_close(&target);
    return ok;
}
