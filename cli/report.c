#include "analysis/report/report.h"
#include "cli/stored_run.h"

static const Option own_options[] = {
    {"output", "FILE", "The page to write (default: report.html)"},
    {"run", "ID", "The run to show (default: the latest run or sweep)"},
    {"sweep", "ID", "The sweep to show"},
    {0},
};

/* The first option given that makes sense for a run only; or NULL. */
static const char *option_of_a_run(const Invocation *call) {
    for (const Option *option = filter_options; option->name; option++)
        if (option_given(call, option->name))
            return option->name;
    return option_given(call, "run") ? "run" : NULL;
}

/* Leaves *sweep_id 0 if the report is of a run. */
static bool choose_sweep(const Invocation *call, Store *store, int64_t *sweep_id, AivError *error) {
    const char *run_option = option_of_a_run(call);
    if (!option_given(call, "sweep"))
        return run_option || lookup_sweep_if_latest(store, sweep_id, error);
    if (run_option)
        return aiv_refuse(error, "--%s is for a run's report, and cannot go with --sweep",
                          run_option);
    return option_integer(call, "sweep", 1, INT64_MAX, sweep_id, error) &&
           lookup_sweep(store, sweep_id, error);
}

static bool write_report(const Invocation *call, Store *store, const Filter *filter,
                         const char *path, AivError *error) {
    int64_t sweep_id = 0;
    Selection selection;
    if (!choose_sweep(call, store, &sweep_id, error))
        return false;
    bool ok = sweep_id ? report_sweep(store, sweep_id, path, error)
                       : selection_resolve(store, filter, &selection, error) &&
                             report_run(store, &selection, MAX_REPORT_ROWS, path, error);
    if (ok)
        announce_output(call, path, sweep_id ? "sweep" : "run",
                        sweep_id ? sweep_id : selection.run_id);
    return ok;
}

static bool run_report(Invocation *call, AivError *error) {
    Filter filter;
    const char *path;
    if (!option_filter(call, &filter, error) || !option_output(call, "report.html", &path, error))
        return false;
    Store *store = store_open(option_database(call), STORE_READ, error);
    bool ok = store && write_report(call, store, &filter, path, error);
    store_close(store);
    return ok;
}

const Command report_command = {
    .name = "report",
    .summary = "Write a run or a sweep as one HTML page that works offline",
    .description = "A run's page has the verdict, a timeline by core and pipe, the time of each "
                   "tile, the UB map and the faults. A sweep's has the winner and why it wins, a "
                   "heat map, curves and every point. --core, --from and --to cut a run's timeline "
                   "down.",
    .options = {own_options, filter_options, database_options},
    .examples = {{"report", "The latest run or sweep, in report.html"},
                 {"report --sweep 2 --output tilings.html", "An earlier sweep"},
                 {"report --run 7 --core 0-3 --to 50", "The first 50 us of four cores"}},
    .run = run_report,
};
