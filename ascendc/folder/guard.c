#include "ascendc/folder/guard.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "sim/base/text.h"
#include "toolchain/programs.h"

/* A backtrace from the handler has the handler itself, the return from the signal, and then the
 * instruction that was interrupted. The rest are return addresses. */
enum {
    MAX_FRAMES = 32,
    INTERRUPTED_FRAME = 2,
    HANDLER_STACK_BYTES = 1 << 16,
    MAX_LOG_BYTES = 1 << 20
};

/* The watchdog cannot say where the code was, so the timer must come first. */
#define SHARE_OF_TIMEOUT 0.9

static const struct {
    int number;
    const char *what;
} ends[] = {
    {SIGSEGV, "crashed with SIGSEGV (a bad pointer, or a stack overflow)"},
    {SIGBUS, "crashed with SIGBUS (a bad pointer)"},
    {SIGFPE, "crashed with SIGFPE (an integer division by zero, or one that overflows)"},
    {SIGILL, "crashed with SIGILL (a trap)"},
    {SIGABRT, "crashed with SIGABRT (abort(), a failed assertion, or an exception not caught)"},
    {SIGPROF, "did not end within --timeout"},
};

/* A signal's handler can be given nothing else. */
static struct {
    sigjmp_buf back;
    void *frames[MAX_FRAMES];
    int frame_count;
    _Alignas(max_align_t) char stack[HANDLER_STACK_BYTES];
} caught;

static void leave_user_code(int number) {
    // NOLINTNEXTLINE(bugprone-signal-handler): its first call, which may allocate, has been made
    caught.frame_count = backtrace(caught.frames, MAX_FRAMES);
    siglongjmp(caught.back, number);
}

/* ---- The place ---- */

/* What addr2line, which comes with the linker, says of the frames that are in the library. */
static char *describe_frames(const char *library) {
    Words command = {0};
    WORDS_ADD(&command, "addr2line", "-i", "-e", library);
    size_t words_before = command.count, bytes = 0;
    for (int i = INTERRUPTED_FRAME; i < caught.frame_count; i++) {
        Dl_info found;
        if (dladdr(caught.frames[i], &found) && strcmp(found.dli_fname, library) == 0)
            words_add(&command, "%tx",
                      (char *)caught.frames[i] - (char *)found.dli_fbase - (i > INTERRUPTED_FRAME));
    }
    AivError ignored;
    bool succeeded = false;
    int log = memfd_create("lines", MFD_CLOEXEC);
    ShortText name = text_short("/proc/%d/fd/%d", (int)getpid(), log);
    if (command.count > words_before)
        programs_run(&command, 1, name.text, &succeeded, &ignored);
    char *lines = succeeded ? text_read_bytes(name.text, MAX_LOG_BYTES, &bytes, &ignored) : NULL;
    close(log);
    words_free(&command);
    return lines;
}

/* " at FILE:LINE" for the innermost frame of the user's own; or "". */
static Path find_place(const Guarded *guarded) {
    Path place = {""};
    char here[PATH_MAX] = "", *rest = NULL;
    char *lines = describe_frames(guarded->host->library.path.text);
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    for (char *line = lines ? strtok_r(lines, "\n", &rest) : NULL; line && !*place.text;
         line = strtok_r(NULL, "\n", &rest)) {
        char *number = strrchr(line, ':');
        if (!number || number[1] < '1' || number[1] > '9' || strstr(line, "/include/c++/") ||
            text_after_prefix(line, guarded->clang->host_headers.folder.text))
            continue;
        number[strcspn(number, " ")] = '\0';
        bool below = strncmp(line, here, length) == 0 && line[length] == '/';
        snprintf(place.text, sizeof place.text, " at %s", below ? line + length + 1 : line);
    }
    free(lines);
    return place;
}

/* ---- Running ---- */

static void set_timer(double seconds) {
    int64_t microseconds = (int64_t)(seconds * 1e6);
    struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

/* The signal that ended it, or 0. */
static int run_to_signal(const Guarded *guarded) {
    const HostActivity *activity = guarded->job->activity;
    struct sigaction action = {.sa_handler = leave_user_code, .sa_flags = SA_ONSTACK};
    struct sigaction before[COUNT_OF(ends)];
    stack_t stack = {caught.stack, 0, sizeof caught.stack}, stack_before;
    backtrace(caught.frames, 1);
    sigaltstack(&stack, &stack_before);
    for (int i = 0; i < COUNT_OF(ends); i++)
        sigaction(ends[i].number, &action, &before[i]);
    int number = sigsetjmp(caught.back, true);
    if (number == 0) {
        set_timer(activity ? activity->timeout_seconds * SHARE_OF_TIMEOUT : 0);
        guarded->run(guarded->context);
    }
    set_timer(0);
    for (int i = 0; i < COUNT_OF(ends); i++)
        sigaction(ends[i].number, &before[i], NULL);
    sigaltstack(&stack_before, NULL);
    return number;
}

bool guard_run(const Guarded *guarded, AivError *error) {
    job_now_running(guarded->job, guarded->name);
    int number = run_to_signal(guarded), end = 0;
    if (number == 0)
        return true;
    if (guarded->job->activity)
        guarded->job->activity->crashed = true;
    job_now_compiling(guarded->job);
    while (ends[end].number != number)
        end++;
    Path place = find_place(guarded);
    return aiv_refuse(error, "the %s of %s %s%s%s", guarded->name, guarded->job->op->name,
                      ends[end].what, number == SIGPROF && *place.text ? "; it was" : "",
                      place.text);
}
