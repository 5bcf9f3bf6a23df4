#include "traces/export/export.h"
#include "cli/stored_run.h"

enum { FORMAT_TRACE, FORMAT_MSPROF };

static const Option own_options[] = {
    {"format", "trace|msprof", "What to write (default: trace)"},
    {"output", "PATH",
     "The trace's file (default: trace.json), or msprof's folder (OPPROF_aivsim)"},
    {"all", NULL, "In a trace, also show scalar work, flags, locks, barriers and waits"},
    {0},
};

static bool run_export(Invocation *call, AivError *error) {
    int format = FORMAT_TRACE;
    Filter filter;
    const char *path;
    if (!option_choice(call, "format", own_options[0].value, &format, error) ||
        !option_filter(call, &filter, error) ||
        !option_output(call, format == FORMAT_TRACE ? "trace.json" : "OPPROF_aivsim", &path, error))
        return false;
    if (format == FORMAT_MSPROF && is_standard_output(path))
        return aiv_refuse(error, "--format msprof writes a folder, which --output %s is not", path);
    Store *store = store_open(option_database(call), STORE_READ, error);
    Selection selection;
    bool ok = store && selection_resolve(store, &filter, &selection, error) &&
              (format == FORMAT_TRACE
                   ? export_trace(store, &selection, option_given(call, "all"), path, error)
                   : export_msprof(store, &selection, path, error));
    store_close(store);
    if (ok)
        announce_output(call, path, "run", selection.run_id);
    return ok;
}

const Command export_command = {
    .name = "export",
    .summary = "Write a run for Perfetto or MindStudio Insight, or as profiler CSVs",
    .description = "`trace` is a timeline in Trace Event JSON, with an arrow from each producer to "
                   "the work that waited for it. `msprof` is a folder with OpBasicInfo.csv and "
                   "PipeUtilization.csv, in the columns of `msprof op`.",
    .options = {own_options, run_id_options, filter_options, database_options},
    .examples = {{"export --format trace --output trace.json", "The latest run's timeline"},
                 {"export --core 0-3 --from 2 --to 5 --all", "Four cores, from 2 to 5 us, in full"},
                 {"export --format msprof --output profile", "The profiler's tables"}},
    .run = run_export,
};
