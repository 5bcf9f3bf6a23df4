/* The user's terminal: colour, wrapping and warnings. */
#pragma once

#include <aivsim/types.h>

enum { MAX_TEXT_COLUMNS = 100 };

/* Whether it is a terminal that takes escape sequences. */
bool is_terminal(int descriptor);

/* The width to which text is wrapped. */
int terminal_columns(int descriptor);

typedef enum Style { PLAIN, BOLD, DIM, RED, YELLOW, GREEN, CYAN } Style;

/* The escape sequence for standard output; "" unless that is a terminal and NO_COLOR is not set. */
const char *style(Style style);

/* Prints "aivsim: warning: ..." and a newline on standard error. */
AIV_PRINTF(1, 2) void print_warning(const char *format, ...);

/* Prints text and a newline, broken between words to fit the terminal. The cursor is taken to be at
 * column `indent`, where later lines start too. */
void print_wrapped(int indent, const char *text);
