#include "analysis/program/session.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/program/backlog.h"
#include "analysis/run/clock.h"
#include "sim/base/error.h"

typedef struct Server {
    const Session *session;
    ProgramDevice device;
    Backlog backlog;
    pid_t program; /* 0 if it is not ours to watch */
    bool timed_out;
} Server;

/* ---- Requests ---- */

static const Fault *first_error(const Outcome *outcome) {
    for (size_t i = 0; i < outcome->faults.count; i++) {
        const Fault *fault = &outcome->faults.items[i];
        if (fault->severity == SEVERITY_ERROR && !fault_is_spillage(fault))
            return fault;
    }
    return NULL;
}

static bool serve_launch(Server *server, AivError *error) {
    ProgramDevice *device = &server->device;
    if (!program_device_hear_launch(device, error))
        return false;
    PastLaunch *launch = calloc(1, sizeof *launch);
    if (!launch)
        return error_memory(error);
    Request request = *server->session->request;
    Result *result = &launch->result;
    launch->target = (Target){.device = device, .chip = device->chip};
    snprintf(launch->target.name, sizeof launch->target.name, "%s", device->asked.name);
    request.target = &launch->target;
    if (!run_request(&request, server->session->monitor, result, error)) {
        result_free(result);
        free(launch);
        return false;
    }
    if (result->outcome.totals.finished)
        snprintf(result->verdict_reason, sizeof result->verdict_reason,
                 "a program checks its own results");
    if (!backlog_add(&server->backlog, launch, device, error))
        return false;
    program_device_answer(device, first_error(&result->outcome), result_microseconds(result));
    return true;
}

static bool hear_refusal(int socket, int64_t bytes, AivError *error) {
    char text[1024] = "";
    aivsim_receive(socket, text, (size_t)aiv_min(aiv_max(bytes, 0), sizeof text - 1));
    return aiv_refuse(error, "%s", text);
}

static bool serve_request(Server *server, const AivsimRequest *request, AivError *error) {
    switch (request->kind) {
    case AIVSIM_HELLO: return program_device_greet(&server->device, request->offset, error);
    case AIVSIM_LAUNCH: return serve_launch(server, error);
    case AIVSIM_SPACE: program_device_tell_space(&server->device); return true;
    case AIVSIM_READ:
    case AIVSIM_DISCARD:
        backlog_note(&server->backlog, request->offset, request->bytes,
                     request->kind == AIVSIM_READ);
        return true;
    default: return hear_refusal(server->device.socket, request->bytes, error);
    }
}

/* ---- Watching ---- */

/* Time counts while it computes, and while it sleeps with no child process to wait for. */
static double time_taken(pid_t program, double *cpu_seconds) {
    clockid_t clock;
    double before = *cpu_seconds;
    if (clock_getcpuclockid(program, &clock) == 0)
        *cpu_seconds = seconds_on(clock);
    FILE *children = fopen(text_short("/proc/%d/task/%d/children", program, program).text, "re");
    bool has_children = children && fgetc(children) != EOF;
    if (children)
        fclose(children);
    if (!has_children && process_is_asleep(program))
        return WATCH_INTERVAL_MS / 1000.0;
    return *cpu_seconds - before;
}

static bool has_ended(pid_t program) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)program, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

/* False, with no error, when the program has ended or must be. */
static bool await_request(Server *server, AivsimRequest *request, AivError *error) {
    const Monitor *monitor = server->session->monitor;
    struct pollfd socket = {server->device.socket, POLLIN};
    double stalled_seconds = 0, cpu_seconds = 0;
    for (int round = 0;; round++) {
        bool ended = round > 0 && server->program && has_ended(server->program);
        if (poll(&socket, 1, ended ? 0 : WATCH_INTERVAL_MS) > 0) {
            if (aivsim_receive(socket.fd, request, sizeof *request))
                return true;
            if (!server->program)
                return false;
            socket.fd = -1;
            ended = has_ended(server->program);
        }
        if (ended || (monitor && !monitor->tick(monitor->context, &(Tick){1, 1}, error)))
            return false;
        double taken = server->program ? time_taken(server->program, &cpu_seconds) : 0;
        stalled_seconds += round > 0 ? taken : 0;
        server->timed_out = stalled_seconds >= server->session->request->timeout_seconds;
        if (server->timed_out)
            return false;
    }
}

static bool serve(Server *server, AivError *error) {
    AivsimRequest request;
    AivError failure = {0};
    while (await_request(server, &request, &failure) && serve_request(server, &request, &failure))
        if (!backlog_report(&server->backlog, server->session, false, error))
            return false;
    if (!backlog_report(&server->backlog, server->session, true, error))
        return false;
    *error = failure;
    return failure.status == AIV_OK;
}

static bool open_server(Server *server, AivError *error) {
    Chip chip;
    return request_chip(server->session->request, &chip, error) &&
           program_device_open(&server->device, &chip, error);
}

static void close_server(Server *server) {
    backlog_free(&server->backlog);
    program_device_close(&server->device);
    close(server->device.socket);
    close(server->device.memory);
}

/* ---- A program that we start ---- */

_Noreturn static void be_program(const char *program, char *const *arguments, int socket,
                                 int memory) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    signal(SIGPIPE, SIG_DFL);
    setenv(AIVSIM_DEVICE_VARIABLE, text_short("%d,%d", dup(socket), dup(memory)).text, true);
    execv(program, arguments);
    perror(program);
    _exit(AIV_HOST_FAILED);
}

static bool start_program(Server *server, const char *program, char *const *arguments,
                          AivError *error) {
    int ends[2];
    server->device.memory = memfd_create("aivsim GM", MFD_CLOEXEC);
    if (server->device.memory < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_host(error, "cannot start the program: %s", strerror(errno));
    fflush(NULL);
    pid_t id = fork();
    if (id == 0)
        be_program(program, arguments, ends[1], server->device.memory);
    bool ok = id > 0 || error_host(error, "cannot start the program: %s", strerror(errno));
    close(ends[1]);
    server->device.socket = ends[0];
    server->program = ok ? id : 0;
    return ok;
}

static void collect(const Server *server, ProgramEnd *end) {
    int status = 0;
    kill(server->program, SIGKILL); /* one that has ended keeps its own status */
    TEMP_FAILURE_RETRY(waitpid(server->program, &status, 0));
    *end = (ProgramEnd){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)};
    if (server->timed_out)
        snprintf(end->failure, sizeof end->failure,
                 "made no progress for %g s; if its host code is only slow, raise --timeout",
                 server->session->request->timeout_seconds);
    else if (WIFSIGNALED(status))
        snprintf(end->failure, sizeof end->failure, "crashed in its host code with %s%s",
                 signal_meaning(WTERMSIG(status)),
                 WTERMSIG(status) == SIGSEGV
                     ? "; note that the host cannot follow a pointer from aclrtMalloc"
                 : WTERMSIG(status) == SIGABRT ? "; an exception that nothing catches ends so too"
                                               : "");
}

bool session_run(const Session *session, const char *program, char *const *arguments,
                 ProgramEnd *end, AivError *error) {
    Server server = {session, {-1, -1}};
    bool ok = open_server(&server, error) && start_program(&server, program, arguments, error) &&
              serve(&server, error);
    if (server.program)
        collect(&server, end);
    close_server(&server);
    return ok;
}

/* ---- A program that has started us ---- */

bool session_is_attached(void) {
    return getenv(AIVSIM_PROGRAM_VARIABLE) != NULL;
}

bool session_attach(const Session *session, AivError *error) {
    Server server = {session, {-1, -1}};
    ProgramDevice *device = &server.device;
    const char *given = getenv(AIVSIM_PROGRAM_VARIABLE);
    // NOLINTNEXTLINE(cert-err34-c): fcntl() checks them
    if (!given || sscanf(given, "%d,%d", &device->socket, &device->memory) != 2 ||
        fcntl(device->socket, F_SETFD, FD_CLOEXEC) != 0 ||
        fcntl(device->memory, F_SETFD, FD_CLOEXEC) != 0)
        return aiv_refuse(error, "%s is for a program that `aivsim cc` built to set; unset it",
                          AIVSIM_PROGRAM_VARIABLE);
    bool ok = open_server(&server, error) && serve(&server, error);
    close_server(&server);
    return ok;
}
