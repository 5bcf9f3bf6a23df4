/* From the command line to a command, and from how it ends to an exit status. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "sim/base/error.h"

static bool is(const char *argument, const char *word) {
    return strcmp(argument, word) == 0;
}

static bool asks_for_json(int argc, char **argv) {
    for (int i = 1; i < argc && !is(argv[i], "--"); i++)
        if (is(argv[i], "--json"))
            return true;
    return false;
}

static bool flush_output(FILE *output, AivError *error) {
    return (fflush(output) == 0 && !ferror(output)) ||
           error_host(error, "cannot write to standard output: %s", strerror(errno));
}

/* Keeps standard output for the document alone. Whatever else is printed there, even by a user's
 * library as it loads, goes to standard error. */
static FILE *reserve_output(AivError *error) {
    FILE *output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w");
    if (output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    else
        error_host(error, "cannot write to standard output: %s", strerror(errno));
    return output;
}

static bool print_document(Json *json, FILE *output, AivError *error) {
    const char *document = json_finish(json, error);
    if (document)
        fprintf(output, "%s\n", document);
    return document && flush_output(output, error);
}

static void print_error_document(const AivError *failure, FILE *output) {
    AivError ignored;
    Json *json = json_new();
    if (!json || ferror(output)) {
        json_free(json);
        return;
    }
    json_begin_object(json, NULL);
    json_text(json, "error", failure->message);
    json_integer(json, "exit_status", failure->status);
    json_end(json);
    print_document(json, output, &ignored);
    json_free(json);
}

static bool run_for_json(Invocation *call, AivError *error) {
    FILE *output = reserve_output(error);
    if (!output)
        return false;
    call->json = json_new();
    bool ok = call->json ? call->command->run(call, error) : error_memory(error);
    ok = ok && print_document(call->json, output, error);
    if (!ok)
        print_error_document(error, output);
    fclose(output);
    return ok;
}

static bool print_help(const char *name, AivError *error) {
    const Command *command = name ? command_find(name, error) : NULL;
    if (command)
        print_command_help(command);
    else if (!name)
        print_program_help();
    return command || !name;
}

static bool dispatch(Invocation *call, int argc, char **argv, AivError *error) {
    if (argc < 2)
        return print_help(NULL, error) && aiv_refuse(error, "no command was given");
    if (is(argv[1], "--version"))
        return puts("aivsim " AIVSIM_VERSION), true;
    if (is(argv[1], "--manual"))
        return print_manual(), true;
    if (is(argv[1], "--complete"))
        return print_completions(argv + 2, argc - 2), true;
    if (is(argv[1], "--help") || is(argv[1], "-h") || is(argv[1], "help"))
        return print_help(argc > 2 && *argv[2] != '-' ? argv[2] : NULL, error);
    if (!arguments_parse(call, argc, argv, error)) {
        if (asks_for_json(argc, argv))
            print_error_document(error, stdout);
        return false;
    }
    if (option_given(call, "help"))
        return print_help(call->command->name, error);
    return option_given(call, "json") ? run_for_json(call, error) : call->command->run(call, error);
}

/* A file that we open must not become a standard stream that was closed. The stand-in cannot be
 * written, so output that is lost is still an error. */
static void occupy_standard_streams(void) {
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

int main(int argc, char **argv) {
    Invocation call = {0};
    AivError error = {0};
    occupy_standard_streams();
    interrupt_install();
    bool ok = dispatch(&call, argc, argv, &error) && flush_output(stdout, &error);
    progress_clear();
    if (!ok) {
        fflush(stdout);
        fprintf(stderr, "aivsim: %s%s\n",
                interrupt_pending() ? "" : "error: ", plain_lines(error.message).text);
    }
    if (call.diagnostics)
        fputs(call.diagnostics, stderr);
    int status = ok ? call.kernel_failed : (int)error.status;
    invocation_free(&call);
    interrupt_deliver();
    return status;
}
