/* The user's terminal: colour, wrapping and warnings. */
#pragma once

#include <limits.h>

#include <aivsim/types.h>

enum { MAX_TEXT_COLUMNS = 100 };

/* Whether it is a terminal that takes escape sequences. */
bool is_terminal(int descriptor);

/* The width to which text is wrapped. */
int terminal_columns(int descriptor);

typedef enum Style { PLAIN, BOLD, DIM, RED, YELLOW, GREEN, CYAN } Style;

/* The escape sequence for standard output; "" unless that is a terminal and NO_COLOR is not set. */
const char *style(Style style);

typedef struct PlainText {
    char text[PATH_MAX];
} PlainText;

/* A name from a file must not steer the terminal, or start a line of a log. So its control
 * characters become spaces: in place, or in a copy for use within one expression. */
void make_plain(char *text);
PlainText plain(const char *text);
/* The same for a message, which keeps its line breaks. */
PlainText plain_lines(const char *text);

/* Prints "aivsim: warning: ..." and a newline on standard error. */
AIV_PRINTF(1, 2) void print_warning(const char *format, ...);

/* Prints plain text and a newline, broken between words to fit the terminal. The cursor is taken to
 * be at column `indent`, where later lines start too. */
void print_wrapped(int indent, const char *text);
