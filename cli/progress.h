/* The progress line of long work. */
#pragma once

#include "analysis/run/pool.h"

/* Says on standard error how far work has got, once it has taken a while. A terminal gets one line
 * that is redrawn, and anything else gets a line now and then. Call it as often as you like. */
AIV_PRINTF(2, 3) void progress_show(double seconds, const char *format, ...);

/* Shows the progress of requests, and wipes it when the last result is in. It also stops the work
 * after Ctrl-C. */
extern const Monitor terminal_monitor;

/* Wipes the progress line, to print something while work goes on. A signal handler may call it. */
void progress_clear(void);
