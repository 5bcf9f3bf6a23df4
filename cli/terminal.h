/* The user's terminal: colour, warnings, the progress line and Ctrl-C. */
#pragma once

#include "analysis/run/pool.h"

typedef enum Style { PLAIN, BOLD, DIM, RED, YELLOW, GREEN, CYAN } Style;

/* The escape sequence for standard output; "" unless that is a terminal and NO_COLOR is not set. */
const char *style(Style style);

/* Prints "aivsim: warning: ..." and a newline on standard error. */
AIV_PRINTF(1, 2) void print_warning(const char *format, ...);

/* Prints text and a newline, broken between words to fit the terminal. The cursor is taken to be at
 * column `indent`, where later lines start too. */
void print_wrapped(int indent, const char *text);

/* Says on standard error how far work has got, once it has taken a while. A terminal gets one line
 * that is redrawn, and anything else gets a line now and then. Call it as often as you like. */
AIV_PRINTF(2, 3) void progress_show(double seconds, const char *format, ...);

/* Shows the progress of requests, and wipes it when the last result is in. It also stops the work
 * after Ctrl-C. */
extern const Monitor terminal_monitor;

/* Wipes the progress line, to print something while work goes on. */
void progress_clear(void);

/* Ctrl-C ends the program at once, unless this has been called: then the first one only makes
 * terminal_monitor stop the work, so that the command can keep what is done and return false. */
void interrupt_defer(void);
bool interrupt_pending(void);
/* False, with the error set, if one is pending. */
bool interrupt_check(AivError *error);

/* For main(): takes over the signals, and at the end, if one was deferred, dies of it. */
void interrupt_install(void);
void interrupt_deliver(void);
