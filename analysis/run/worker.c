#include "analysis/run/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/run/clock.h"
#include "sim/base/error.h"

enum { READ_BYTES = 65536, LAST_WORDS_MS = 1000 };

static Watch *own_watch; /* in a worker, for its signal handler */

static void copy_last_call(void) {
    LastCall *last = &own_watch->last_call;
    const AivSite *site = own_watch->progress.in_kernel ? own_watch->progress.site : NULL;
    for (; site && last->depth < MAX_LAST_CALLS; site = aiv_site_caller(site)) {
        memcpy(last->files[last->depth], site->file, strnlen(site->file, PATH_MAX - 1));
        last->lines[last->depth++] = site->line;
    }
}

static void on_crash(int number) {
    copy_last_call();
    raise(number);
}

/* This also drops any handler of the parent's, such as a sanitizer's, which would hide how a kernel
 * crashed. */
static void catch_crashes(Watch *watch) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM};
    static char stack[65536]; /* the kernel's own may have overflowed */
    own_watch = watch;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (int i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &action, NULL);
}

/* If a kernel calls exit(), the handlers that the parent registered must not run here too. */
static void exit_at_once(int status, void *unused) {
    (void)unused;
    copy_last_call();
    _exit(status);
}

_Noreturn static void be_worker(pid_t parent, int pipe, Work *work, void *context, Watch *watch) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    catch_crashes(watch);
    FILE *to_parent = fdopen(pipe, "w");
    if (getppid() != parent || !to_parent || on_exit(exit_at_once, NULL) != 0)
        _exit(AIV_HOST_FAILED);
    /* Standard output is the parent's. Unbuffered, a kernel's last words survive its crash. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    work(context, watch, to_parent);
    watch->complete = fflush(to_parent) == 0 && !ferror(to_parent);
    close(pipe);
    _exit(AIV_OK);
}

void interrupts_block(sigset_t *before) {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    sigprocmask(SIG_BLOCK, &interrupts, before);
}

bool worker_start(Worker *worker, Work *work, void *context, double timeout_seconds,
                  AivError *error) {
    *worker = (Worker){.timeout_seconds = timeout_seconds, .checked_at = clock_seconds()};
    int ends[2];
    Watch *watch =
        mmap(NULL, sizeof *watch, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (watch == MAP_FAILED)
        return error_memory(error);
    worker->watch = watch;
    worker->pipe = -1;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_host(error, "cannot start a worker: %s", strerror(errno));

    fflush(NULL); /* or a kernel that calls exit() would write our buffers again */
    sigset_t before;
    interrupts_block(&before); /* for good in the worker: it is for the parent to act on them */
    pid_t parent = getpid(), id = fork();
    if (id == 0)
        be_worker(parent, ends[1], work, context, watch);
    int cause = errno;
    sigprocmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    worker->pipe = ends[0];
    worker->id = id > 0 ? id : 0;
    return id > 0 || error_host(error, "cannot start a worker: %s", strerror(cause));
}

/* A process that is already on its way out keeps its own status. */
static void collect(Worker *worker) {
    kill(worker->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->id, &worker->wait_status, 0));
    worker->id = 0;
    worker->ended = true;
}

bool worker_receive(Worker *worker, AivError *error) {
    if (!ARRAY_RESERVE(&worker->received, worker->received.count + READ_BYTES))
        return error_memory(error);
    char *end = worker->received.items + worker->received.count;
    ssize_t count = TEMP_FAILURE_RETRY(read(worker->pipe, end, READ_BYTES));
    if (count < 0)
        return error_host(error, "cannot hear from a worker: %s", strerror(errno));
    worker->received.count += count;
    worker->ended = count == 0;
    if (worker->ended && !worker->watch->complete)
        collect(worker);
    return true;
}

bool process_is_asleep(pid_t id) {
    char path[64], line[128] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", (int)id);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const char *name_end = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    fclose(file);
    return name_end && (strncmp(name_end, ") S", 3) == 0 || strncmp(name_end, ") Z", 3) == 0);
}

void worker_watch(Worker *worker) {
    const double interval = WATCH_INTERVAL_MS / 1000.0;
    double now = clock_seconds(), elapsed = now - worker->checked_at;
    clockid_t cpu_clock;
    if (worker->ended || elapsed < interval || clock_getcpuclockid(worker->id, &cpu_clock) != 0)
        return;
    const Watch *watch = worker->watch;
    double cpu_seconds = seconds_on(cpu_clock);
    Stage stage = watch->stage;
    int64_t beats = watch->progress.beats;
    bool foreign = stage == STAGE_KERNEL ? watch->progress.in_kernel
                                         : stage != STAGE_OWN && !watch->host.compiling;
    if (!foreign || beats != worker->beats || stage != worker->stage)
        worker->stalled_seconds = 0;
    else if (process_is_asleep(worker->id)) /* a long gap means that we were stopped too */
        worker->stalled_seconds += elapsed < 4 * interval ? elapsed : interval;
    else
        worker->stalled_seconds += cpu_seconds - worker->cpu_seconds;
    worker->checked_at = now;
    worker->cpu_seconds = cpu_seconds;
    worker->beats = beats;
    worker->stage = stage;
    if (worker->stalled_seconds >= worker->timeout_seconds) {
        worker->timed_out = true;
        kill(worker->id, SIGALRM); /* for its last call; the pipe hangs up as it dies */
        poll(&(struct pollfd){worker->pipe}, 1, LAST_WORDS_MS);
        collect(worker);
    }
}

bool worker_wait(Worker *worker, AivError *error) {
    while (!worker->ended) {
        struct pollfd pipe = {worker->pipe, POLLIN};
        if (poll(&pipe, 1, WATCH_INTERVAL_MS) > 0 && !worker_receive(worker, error))
            return false;
        worker_watch(worker);
    }
    return true;
}

const char *signal_meaning(int number) {
    switch (number) {
    case SIGSEGV: return "SIGSEGV (a bad pointer, or a stack overflow)";
    case SIGFPE: return "SIGFPE (an integer division by zero, or one that overflows)";
    case SIGABRT: return "SIGABRT (abort(), or a failed assertion)";
    case SIGBUS: return "SIGBUS (a bad pointer, or an input file that was cut short meanwhile)";
    default: return strsignal(number);
    }
}

bool worker_describe_end(const Worker *worker, char *text, size_t size, AivError *error) {
    int status = worker->wait_status;
    if (worker->timed_out)
        snprintf(text, size, "made no progress for %g s (--timeout)", worker->timeout_seconds);
    else if (WIFEXITED(status))
        snprintf(text, size, "called exit(%d)", WEXITSTATUS(status));
    else if (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXCPU)
        return error_host(error, "the host killed the simulation, as it does when memory or "
                                 "processor time runs out");
    else
        snprintf(text, size, "crashed with %s", signal_meaning(WTERMSIG(status)));
    return true;
}

void worker_free(Worker *worker) {
    if (worker->id)
        collect(worker);
    if (worker->watch) {
        munmap(worker->watch, sizeof *worker->watch);
        if (worker->pipe >= 0)
            close(worker->pipe);
    }
    free(worker->received.items);
    *worker = (Worker){0};
}
