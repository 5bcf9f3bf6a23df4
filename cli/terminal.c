#include "cli/terminal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/run/clock.h"
#include "sim/base/error.h"

#define WIPE_LINE "\r\033[K"

enum { MAX_TEXT_COLUMNS = 100, MIN_TEXT_COLUMNS = 40, BAR_COLUMNS = 24 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1;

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

static void draw_progress(const Tick *tick) {
    char line[160], bar[BAR_COLUMNS + 1] = "";
    bool alone = tick->count == 1 && tick->current && tick->blocks > 0;
    int64_t done = alone ? tick->current->blocks_done : tick->done;
    int64_t count = alone ? tick->blocks : tick->count;
    for (int i = 0; i < BAR_COLUMNS; i++)
        bar[i] = (i + 1) * count <= done * BAR_COLUMNS ? '#' : '.';
    int used = snprintf(line, sizeof line, "[%s] %" PRId64 "/%" PRId64 " %s, %.0f s", bar, done,
                        count, alone ? "blocks" : "runs", tick->seconds);
    if (alone)
        snprintf(line + used, sizeof line - used, ", %.1f million instructions",
                 (double)tick->current->instructions / 1e6);
    else if (done > 0)
        snprintf(line + used, sizeof line - used, ", about %.0f s to go",
                 tick->seconds * (double)(count - done) / (double)done);
    fprintf(stderr, WIPE_LINE "%.*s", columns_of(STDERR_FILENO) - 1, line);
    progress_shown = true;
}

static bool show_tick(void *context, const Tick *tick, AivError *error) {
    static double drawn_at;
    (void)context;
    if (tick->done == tick->count) {
        progress_clear();
    } else if (tick->seconds > QUIET_SECONDS && clock_seconds() > drawn_at + REDRAW_SECONDS) {
        drawn_at = clock_seconds();
        if (is_terminal(STDERR_FILENO))
            draw_progress(tick);
    }
    return interrupt_check(error);
}

const Monitor terminal_monitor = {.tick = show_tick};

/* ---- Ctrl-C ---- */

static void die_of(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void on_interrupt(int number) {
    static const char line[] = WIPE_LINE "aivsim: interrupted\n";
    if (deferring && !deferred_signal) {
        deferred_signal = number;
        return;
    }
    size_t skipped = progress_shown ? 0 : sizeof WIPE_LINE - 1;
    (void)!write(STDERR_FILENO, line + skipped, sizeof line - 1 - skipped);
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
