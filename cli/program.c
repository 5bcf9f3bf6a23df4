#include "cli/program.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/cases/case_list.h"
#include "analysis/program/session.h"
#include "ascendc/program/build.h"
#include "cli/fault_json.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/run_output.h"
#include "cli/terminal.h"
#include "sim/base/error.h"

typedef struct ProgramRun {
    Invocation *call;
    Request request;
    Severity fail_on;
    Store *store;  /* opened for the first launch */
    Json *faults;  /* of all launches, with --json */
    int64_t count; /* of launches */
    int64_t failed;
    double microseconds;
} ProgramRun;

bool program_is_target(const Invocation *call) {
    return program_is_cpp(call->operands[0]) || session_is_attached();
}

/* A program makes its own tensors and its own tiling, and checks its own results. */
static bool check_options(const Invocation *call, AivError *error) {
    static const Option *const tables[] = {problem_options, tiling_options,   output_options,
                                           expect_options,  checking_options, timing_only_options,
                                           case_options};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Option *option = tables[i]; option->name; option++)
            if (option_given(call, option->name))
                return aiv_refuse(
                    error,
                    "--%s does not apply to a program, which makes and checks its own "
                    "tensors; its own arguments follow --. To run an operator, give the folder "
                    "that has op_host/ and op_kernel/",
                    option->name);
    return !option_given(call, "with") ||
           aiv_refuse(error, "--with is for an operator's folder; give a program -I");
}

static bool report_launch(void *context, const Result *result, AivError *error) {
    ProgramRun *run = context;
    Json *json = run->call->json;
    int64_t run_id = 0;
    if (!run->store && !(run->store = store_open(run->request.database, STORE_WRITE, error)))
        return false;
    if (!result_store(result, run->store, run->call->command_line, 0, &run_id, error))
        return false;
    run->count++;
    run->failed += result_failed(result, run->fail_on);
    run->microseconds += result_microseconds(result);
    if (json) {
        json_begin_object(json, NULL);
        json_integer(json, "run_id", run_id);
        json_run(json, result);
        json_end(json);
        json_each_fault(run->faults, &result->outcome);
        return true;
    }
    print_faults(result);
    print_summary(result, run->request.database, run_id);
    putchar('\n');
    fflush(stdout);
    return true;
}

static void print_end(const ProgramRun *run, const ProgramEnd *end) {
    const char *name = run->call->operands[0];
    if (*end->failure)
        printf("%serror%s: %s %s\n", style(RED), style(PLAIN), plain(name).text, end->failure);
    else
        printf("%s ended with status %s%d%s", plain(name).text, style(end->status ? RED : GREEN),
               end->status, style(PLAIN));
    printf("%s%lld launch%s", *end->failure ? "" : ": ", (long long)run->count,
           run->count == 1 ? "" : "es");
    if (run->failed > 0)
        printf(", %s%lld with faults%s", style(RED), (long long)run->failed, style(PLAIN));
    else if (run->count > 0)
        printf(", %.2f us in all", run->microseconds);
    putchar('\n');
}

static bool json_end_of(const ProgramRun *run, const ProgramEnd *end, AivError *error) {
    Json *json = run->call->json;
    json_end(json);
    json_end(run->faults);
    const char *faults = json_finish(run->faults, error);
    if (!faults)
        return false;
    json_embed(json, "faults", faults);
    json_integer(json, "program_status", end->status);
    json_text(json, "program_failure", *end->failure ? end->failure : NULL);
    json_end(json);
    return true;
}

static bool start(ProgramRun *run, const Session *session, const char *program, AivError *error) {
    Invocation *call = run->call;
    if (call->json) {
        if (!(run->faults = json_new()))
            return error_memory(error);
        json_begin_array(run->faults, NULL);
        json_begin_object(call->json, NULL);
        json_text(call->json, "program", call->operands[0]);
        json_begin_array(call->json, "launches");
    }
    ProgramEnd end = {0};
    interrupt_defer();
    if (!session_run(session, program, call->operands, &end, error) || !interrupt_check(error))
        return false;
    call->kernel_failed = end.status != 0;
    if (!call->json)
        print_end(run, &end);
    return !call->json || json_end_of(run, &end, error);
}

static bool build_and_start(ProgramRun *run, const Session *session, AivError *error) {
    const char *path = run->call->operands[0];
    ProgramBuild build = {run->request.chip.family, .options = run->request.build};
    Path object, program;
    bool ok = program_build_open(&build, &path, 1, error) &&
              program_compile(&build, path, &object, error);
    if (ok)
        WORDS_ADD(&build.link_words, object.text);
    ok = ok && program_link(&build, NULL, &program, error) &&
         start(run, session, program.text, error);
    keep_diagnostics(run->call, build.messages);
    program_build_free(&build);
    return ok;
}

static bool make_request(ProgramRun *run, Target *target, AivError *error) {
    const Invocation *call = run->call;
    const char *database = getenv("AIVSIM_DB");
    snprintf(target->name, sizeof target->name, "%s", basename(call->operands[0]));
    if (!check_options(call, error) || !chip_load(&target->chip, NULL, error) ||
        !options_to_build(call, &target->build, error))
        return false;
    run->request = request_for(target);
    run->request.trace = TRACE_INSTRUCTIONS;
    if (!options_to_request(call, &run->request, error))
        return false;
    run->request.build = target->build;
    if (database && *database && !option_given(call, "db"))
        run->request.database = database;
    return option_fail_on(call, &run->fail_on, error) &&
           store_check_writable(run->request.database, error);
}

bool program_run(Invocation *call, AivError *error) {
    ProgramRun run = {call};
    Target target = {0};
    Session session = {&run.request, &terminal_monitor, &run, report_launch};
    bool ok = make_request(&run, &target, error);
    if (ok && session_is_attached()) {
        dup2(STDERR_FILENO, STDOUT_FILENO); /* standard output is the program's */
        ok = session_attach(&session, error);
    } else if (ok) {
        ok = build_and_start(&run, &session, error);
    }
    call->kernel_failed |= run.failed > 0;
    if (run.store)
        store_close(run.store);
    json_free(run.faults);
    return ok;
}
