#include <string.h>

#include "analysis/run/clock.h"
#include "cli/command.h"
#include "cli/given_cases.h"
#include "cli/interrupt.h"
#include "cli/program.h"
#include "cli/progress.h"
#include "cli/run_output.h"
#include "sim/base/error.h"

enum { STEPS_BETWEEN_CHECKS = 10000 };

static int watch_storing(void *started_at) {
    double seconds = clock_seconds() - *(double *)started_at;
    progress_show(seconds, "%.0f s: storing the trace; --trace tiles stores less", seconds);
    return interrupt_pending();
}

/* A long trace takes seconds to store, so Ctrl-C rolls it back. */
static bool keep(const Invocation *call, const Result *result, int64_t *run_id, AivError *error) {
    Store *store = store_open(option_database(call), STORE_WRITE, error);
    if (!store)
        return false;
    double started_at = clock_seconds();
    sqlite3_progress_handler(store->db, STEPS_BETWEEN_CHECKS, watch_storing, &started_at);
    bool ok = result_store(result, store, call->command_line, 0, run_id, error);
    store_close(store);
    progress_clear();
    if (!ok)
        interrupt_check(error);
    return ok;
}

static void show(const Invocation *call, const Result *result, int64_t run_id) {
    if (!call->json) {
        print_faults(result);
        print_summary(result, option_database(call), run_id);
        return;
    }
    json_begin_object(call->json, NULL);
    json_integer(call->json, "run_id", run_id);
    json_run(call->json, result);
    json_end(call->json);
}

static bool run_problem(Invocation *call, Request *request, AivError *error) {
    Severity fail_on;
    request->trace = TRACE_INSTRUCTIONS;
    if (!options_to_request(call, request, error) || !option_fail_on(call, &fail_on, error) ||
        !store_check_writable(request->database, error))
        return false;
    Result result;
    int64_t run_id = 0;
    interrupt_defer();
    bool ok = run_request(request, &terminal_monitor, &result, error) &&
              keep(call, &result, &run_id, error);
    if (ok) {
        show(call, &result, run_id);
        call->kernel_failed = result_failed(&result, fail_on);
    }
    keep_diagnostics(call, result.diagnostics);
    result_free(&result);
    return ok;
}

static bool run_target(Invocation *call, const Target *target, AivError *error) {
    Request request = request_for(target);
    const char *label = option_text(call, "case", NULL);
    if (!label && option_given(call, "cases"))
        return aiv_refuse(error, "name one row with --case; `aivsim cases` runs them all");
    if (!label)
        return run_problem(call, &request, error);
    CaseList list;
    const CaseOutcome *row =
        given_cases_load(call, target, &list, error) ? case_list_find(&list, label, error) : NULL;
    bool ok = row &&
              (case_apply(&row->read, &request, error) ||
               error_prefix(error, "%s:%d: ", row->path, row->line)) &&
              run_problem(call, &request, error);
    case_list_free(&list);
    return ok;
}

/* A list of numbers would only be a compile error at the constant's line. */
static bool check_constants(const Invocation *call, AivError *error) {
    for (size_t i = 0; i < call->options.count; i++) {
        const GivenOption *given = &call->options.items[i];
        const char *value = strcmp(given->option->name, "const") ? NULL : strchr(given->text, '=');
        if (value && strpbrk(value, ",:") && !value[strspn(value, "=0123456789.-x,:")])
            return aiv_refuse(error, "--const %s has several values; `aivsim sweep` tries each",
                              given->text);
    }
    return true;
}

static bool run(Invocation *call, AivError *error) {
    if (!check_constants(call, error))
        return false;
    return program_is_target(call) ? program_run(call, error)
                                   : with_target(call, run_target, error);
}

const Command run_command = {
    .name = "run",
    .operands = "TARGET",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Simulate a kernel once, check its output, and store the trace",
    .description =
        "TARGET is a folder of Ascend C with op_host/ and op_kernel/, a program FILE.asc or "
        "FILE.cpp whose own arguments follow --, an operator that "
        "`aivsim ops` lists, a stream FILE.aiv (- for "
        "standard input), or your own "
        "operator as FILE.c or FILE.so. Every instruction is traced unless --trace says "
        "otherwise. A tiling override that the hardware cannot take is simulated, and "
        "faults.",
    .options = {problem_options, case_options, tiling_options, build_options, chip_options,
                simulation_options, timing_only_options, output_options, expect_options,
                checking_options, database_options, trace_options, fail_on_options},
    .examples = {{"run path/to/my_op --shape 4096",
                  "Run a folder of Ascend C, and verify its output"},
                 {"run diag_flat --shape 4096", "Time a built-in operator, and verify its output"},
                 {"run diag_flat --shape 4096 --tile 8192 --buffers 1", "Try another tiling"},
                 {"run diag_flat --shape 100 --variant scatter",
                  "See VEC_ERROR 340, and its cause"},
                 {"run diag_v2 --input x.npy --diagonal -3 --output y.npy", "Use your own data"},
                 {"run my_op.c --shape 65536 --chip 910b", "Compile and run your own operator"},
                 {"run add.aiv --keep-going", "Run a stream, and list all its faults"}},
    .run = run,
};
