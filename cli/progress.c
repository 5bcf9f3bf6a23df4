#include "cli/progress.h"

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <unistd.h>

#include "analysis/run/clock.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"
#include "sim/base/text.h"

#define WIPE_LINE "\r\033[K"

enum { BAR_COLUMNS = 24 };
static const double QUIET_SECONDS = 0.5, REDRAW_SECONDS = 0.1, LOG_SECONDS = 15;

static volatile sig_atomic_t progress_shown;

void progress_clear(void) {
    if (progress_shown)
        (void)!write(STDERR_FILENO, WIPE_LINE, sizeof WIPE_LINE - 1);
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
        fprintf(stderr, WIPE_LINE "%.*s", terminal_columns(STDERR_FILENO) - 1, line);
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
