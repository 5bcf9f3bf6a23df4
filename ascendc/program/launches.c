#include "ascendc/program/launches.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

enum { MAX_DELIMITER = 16 };

/* ---- Tokens, as far as they matter here ---- */

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* The length of a backslash and its line break; or 0. */
static size_t splice_at(const char *at) {
    if (*at != '\\')
        return 0;
    size_t blanks = strspn(at + 1, " \t\r");
    return at[1 + blanks] == '\n' ? blanks + 2 : 0;
}

/* Past a comment, a splice or a character of white space; `at` if there is none. */
static const char *after_blank(const char *at) {
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : strchr(at, '\0');
    }
    if (at[0] != '/' || at[1] != '/')
        return at + (splice_at(at) ?: isspace((unsigned char)*at) != 0);
    while (*at && *at != '\n')
        at += splice_at(at) ?: 1;
    return at;
}

static const char *after_blanks(const char *at) {
    for (const char *next; (next = after_blank(at)) != at;)
        at = next;
    return at;
}

/* One that is not closed ends with its line, as an apostrophe in `#if 0` does. */
static const char *after_quoted(const char *at) {
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += splice_at(at) ?: 1U + (at[0] == '\\' && at[1]);
    return at + (*at == quote);
}

static const char *after_raw_string(const char *quote) {
    size_t length = 0;
    while (length < MAX_DELIMITER && isgraph((unsigned char)quote[1 + length]) &&
           quote[1 + length] != '(')
        length++;
    if (quote[1 + length] != '(')
        return quote;
    char closing[MAX_DELIMITER + 3];
    snprintf(closing, sizeof closing, ")%.*s\"", (int)length, quote + 1);
    const char *end = strstr(quote + 2 + length, closing);
    return end ? end + length + 2 : strchr(quote, '\0');
}

/* Past a blank, a literal, a word or any one other character. */
static const char *after_token(const char *at) {
    const char *end = after_blank(at);
    if (end != at)
        return end;
    if (*at == '"' || *at == '\'')
        return after_quoted(at);
    if (!is_word(*at))
        return at + 1;
    bool number = isdigit((unsigned char)*at);
    while (is_word(*end) || (number && *end == '\'' && is_word(end[1])))
        end++;
    return *end == '"' && end[-1] == 'R' && end - at <= 3 ? after_raw_string(end) : end;
}

/* ---- A launch ---- */

static int nesting(char c) {
    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

/* The last three of the first run of > that is outside all brackets; or NULL. */
static const char *find_closing(const char *at) {
    for (int depth = 0; *at && depth >= 0 && (depth > 0 || *at != ';'); at = after_token(at)) {
        if (depth == 0 && strncmp(at, ">>>", 3) == 0)
            return at + strspn(at, ">") - 3;
        depth += nesting(*at);
    }
    return NULL;
}

/* Past the bracket that closes the one at `at`; or NULL. */
static const char *after_arguments(const char *at) {
    for (int depth = 0; *at; at = after_token(at))
        if ((depth += nesting(*at)) == 0)
            return at + 1;
    return NULL;
}

/* As splices, which serve in a macro's definition too. */
static void put_line_breaks(FILE *out, const char *at, const char *end) {
    for (; at < end; at++)
        if (*at == '\n')
            fputs("\\\n", out);
}

/* False if they cannot stand on one line. */
static bool put_settings(FILE *out, const char *at, const char *end) {
    bool starts_line = false;
    for (const char *next; at < end; at = next) {
        next = after_token(at);
        bool blank = after_blank(at) != at;
        if (!blank && (memchr(at, '\n', (size_t)(next - at)) || (starts_line && *at == '#')))
            return false;
        starts_line = blank && (starts_line || *at == '\n');
        fwrite(blank ? " " : at, 1, blank ? 1 : (size_t)(next - at), out);
    }
    return true;
}

/* Returns where the text goes on; or NULL, with the reason. */
static const char *put_launch(FILE *out, const char *opening, const char **reason) {
    const char *settings = opening + 3, *closing = find_closing(settings);
    *reason = "<<< has no >>>";
    if (!closing)
        return NULL;
    const char *arguments = after_blanks(closing + 3);
    const char *end = *arguments == '(' ? after_arguments(arguments) : NULL;
    *reason = "the kernel's arguments must follow >>>, in the same file and the same macro";
    if (!end)
        return NULL;
    put_line_breaks(out, opening, closing);
    fwrite(closing + 3, 1, (size_t)(end - closing - 3), out);
    fputs(", ::aivsim::launch(", out);
    *reason = "a directive, or a literal of several lines, cannot stand between <<< and >>>";
    if (!put_settings(out, settings, closing))
        return NULL;
    fputc(')', out);
    return end;
}

static void refuse_at(const char *text, const char *at, const char *reason, AivError *error) {
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    aiv_refuse(error, "%d: %s", line, reason);
}

char *launches_rewrite(const char *text, int *count, AivError *error) {
    char *result = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&result, &bytes);
    if (!out)
        return error_memory(error), NULL;
    const char *at = text, *written = text, *reason = NULL;
    for (bool after_operator = false; at && *at;) { /* as in `operator<<<T>` */
        const char *next = after_token(at);
        if (strncmp(at, "<<<", 3) == 0 && at[3] != '<' && !after_operator &&
            (at == text || at[-1] != '<')) {
            fwrite(written, 1, (size_t)(at - written), out);
            written = next = put_launch(out, at, &reason);
            ++*count;
        }
        if (!next)
            refuse_at(text, at, reason, error);
        else if (after_blank(at) == at)
            after_operator = next - at == 8 && strncmp(at, "operator", 8) == 0;
        at = next;
    }
    if (at)
        fputs(written, out);
    if ((fclose(out) == 0 && result ? true : error_memory(error)) && at)
        return result;
    free(result);
    return NULL;
}
