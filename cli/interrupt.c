#include "cli/interrupt.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/progress.h"
#include "sim/base/error.h"

static volatile sig_atomic_t deferring, deferred_signal;

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

/* Dying at once skips output_file_discard(), so this finds its temporary files among those that are
 * open, with only the calls that a signal handler may make. */
static void remove_unfinished_files(void) {
    for (int descriptor = STDERR_FILENO + 1; descriptor < 100; descriptor++) {
        char link[32] = "/proc/self/fd/", path[PATH_MAX] = "", *digit = strchr(link, '\0');
        if (descriptor >= 10)
            *digit++ = (char)('0' + descriptor / 10);
        *digit = (char)('0' + descriptor % 10);
        const char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
        if (name && strstr(name, "/.aivsim-") && strstr(name, ".tmp"))
            unlink(path);
    }
}

static void on_interrupt(int number) {
    static const char line[] = "aivsim: interrupted\n";
    if (deferring && !deferred_signal) {
        deferred_signal = number;
        return;
    }
    progress_clear(); // NOLINT(bugprone-signal-handler): it calls only write()
    (void)!write(STDERR_FILENO, line, sizeof line - 1);
    remove_unfinished_files();
    die_of(number);
}

void interrupt_install(void) {
    /* With these ignored, a closed pipe and a file at its size limit are ordinary write errors. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (int i = 0; i < COUNT_OF(stops); i++)
        if (signal(stops[i], on_interrupt) == SIG_IGN)
            signal(stops[i], SIG_IGN);
}

void interrupt_defer(void) {
    deferring = true;
}

bool interrupt_pending(void) {
    return deferred_signal != 0;
}

bool interrupt_check(AivError *error) {
    return !interrupt_pending() || error_host(error, "interrupted");
}

void interrupt_deliver(void) {
    if (deferred_signal)
        die_of(deferred_signal);
}
