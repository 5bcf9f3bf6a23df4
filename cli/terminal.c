#include "cli/terminal.h"

#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/run/clock.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

#define WIPE_LINE "\r\033[K"

enum { MAX_TEXT_COLUMNS = 100, MIN_TEXT_COLUMNS = 40, BAR_COLUMNS = 24 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1, LOG_SECONDS = 15;

static volatile sig_atomic_t progress_shown, deferring, deferred_signal;

static bool is_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

static int columns_of(int descriptor) {
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return MAX_TEXT_COLUMNS;
    return aiv_min(aiv_max(size.ws_col, MIN_TEXT_COLUMNS), MAX_TEXT_COLUMNS);
}

const char *style(Style style) {
    static const char *const codes[] = {"\033[0m",    "\033[1m",    "\033[2m", "\033[1;31m",
                                        "\033[1;33m", "\033[1;32m", "\033[36m"};
    static Switch colour;
    if (colour == SWITCH_UNSET) {
        const char *unwanted = getenv("NO_COLOR");
        colour = is_terminal(STDOUT_FILENO) && !(unwanted && *unwanted) ? SWITCH_ON : SWITCH_OFF;
    }
    return colour == SWITCH_ON ? codes[style] : "";
}

void print_warning(const char *format, ...) {
    progress_clear();
    va_list arguments;
    va_start(arguments, format);
    fputs("aivsim: warning: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void print_wrapped(int indent, const char *text) {
    int limit = columns_of(STDOUT_FILENO), column = indent;
    while (*text) {
        if (*text == '\n') {
            text++;
            printf("\n%*s", *text == '\n' ? 0 : indent, "");
            column = indent;
            continue;
        }
        int gap = strspn(text, " "), word = strcspn(text + gap, " \n");
        if (column > indent && column + gap + word > limit) {
            printf("\n%*s", indent, "");
            column = indent;
            text += gap;
            gap = 0;
        }
        printf("%.*s", gap + word, text);
        column += gap + word;
        text += gap + word;
    }
    putchar('\n');
}

/* ---- The progress line ---- */

void progress_clear(void) {
    if (progress_shown)
        fputs(WIPE_LINE, stderr);
    progress_shown = false;
}

/* A log gets a line each time the work has taken half as long again. */
void progress_show(double seconds, const char *format, ...) {
    static double shown_at;
    bool terminal = is_terminal(STDERR_FILENO);
    double now = clock_seconds();
    if (seconds < (terminal ? QUIET_SECONDS : LOG_SECONDS) ||
        now < shown_at + (terminal ? REDRAW_SECONDS : seconds / 3))
        return;
    shown_at = now;
    char line[2 * MAX_TEXT_COLUMNS];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (terminal)
        fprintf(stderr, WIPE_LINE "%.*s", columns_of(STDERR_FILENO) - 1, line);
    else
        fprintf(stderr, "aivsim: %s\n", line);
    progress_shown = terminal;
}

/* Blocks run side by side and end together, so one run has no bar. */
static void show_run(const Watch *watch, double seconds) {
    const Progress *progress = &watch->progress;
    if (watch->stage == STAGE_KERNEL)
        progress_show(seconds,
                      "%.0f s: at cycle %" PRId64 ", %.1f million instructions, %" PRId64
                      " of %" PRId64 " blocks done",
                      seconds, progress->cycle, (double)progress->instructions / 1e6,
                      progress->blocks_done, watch->blocks);
    else
        progress_show(seconds, "%.0f s: %s", seconds,
                      watch->stage == STAGE_REFERENCE ? "verifying the output"
                      : watch->blocks > 0             ? "writing the output"
                                                      : "working out the tiling");
}

static void show_batch(const Tick *tick) {
    char bar[BAR_COLUMNS + 1] = "";
    for (int i = 0; i < BAR_COLUMNS; i++)
        bar[i] = (i + 1) * tick->count <= tick->done * BAR_COLUMNS ? '#' : '.';
    double left =
        tick->seconds * (double)(tick->count - tick->done) / (double)aiv_max(tick->done, 1);
    progress_show(tick->seconds, "[%s] %" PRId64 "/%" PRId64 " runs, %.0f s%s", bar, tick->done,
                  tick->count, tick->seconds,
                  tick->done > 0 ? text_short(", about %.0f s to go", left).text : "");
}

static bool show_tick(void *context, const Tick *tick, AivError *error) {
    (void)context;
    if (tick->done == tick->count)
        progress_clear();
    else if (tick->count == 1 && tick->current)
        show_run(tick->current, tick->seconds);
    else
        show_batch(tick);
    return interrupt_check(error);
}

const Monitor terminal_monitor = {.tick = show_tick};

/* ---- Ctrl-C ---- */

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
    static const char line[] = WIPE_LINE "aivsim: interrupted\n";
    if (deferring && !deferred_signal) {
        deferred_signal = number;
        return;
    }
    size_t skipped = progress_shown ? 0 : sizeof WIPE_LINE - 1;
    (void)!write(STDERR_FILENO, line + skipped, sizeof line - 1 - skipped);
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
