#include "cli/terminal.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "analysis/run/request.h"
#include "cli/progress.h"

enum { MIN_TEXT_COLUMNS = 40 };

bool is_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

int terminal_columns(int descriptor) {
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

void make_plain(char *text) {
    for (; *text; text++)
        if (iscntrl((unsigned char)*text))
            *text = ' ';
}

PlainText plain(const char *text) {
    PlainText copy;
    snprintf(copy.text, sizeof copy.text, "%s", text);
    make_plain(copy.text);
    return copy;
}

PlainText plain_lines(const char *text) {
    PlainText copy = plain(text);
    for (size_t i = 0; copy.text[i]; i++)
        if (text[i] == '\n')
            copy.text[i] = '\n';
    return copy;
}

void print_warning(const char *format, ...) {
    PlainText warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.text, sizeof warning.text, format, arguments);
    va_end(arguments);
    progress_clear();
    fprintf(stderr, "aivsim: warning: %s\n", plain(warning.text).text);
}

void print_wrapped(int indent, const char *text) {
    int limit = terminal_columns(STDOUT_FILENO), column = indent;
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
        for (int i = 0; i < gap + word; i++)
            putchar(iscntrl((unsigned char)text[i]) ? ' ' : text[i]);
        column += gap + word;
        text += gap + word;
    }
    putchar('\n');
}
