#include "toolchain/rewrites.h"

#include <ctype.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

enum { MAX_SOURCE_BYTES = 64 << 20 };

/* ---- Tokens ---- */

typedef struct Token {
    const char *start, *end;
} Token;

static bool is_word_part(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Past spaces, comments and continued lines, but not past the end of a line. */
static const char *skip_blanks(const char *at) {
    for (;;) {
        const char *close;
        if (*at == ' ' || *at == '\t' || *at == '\r')
            at++;
        else if (*at == '\\' && at[1 + (at[1] == '\r')] == '\n')
            at = strchr(at, '\n') + 1;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            at = (close = strstr(at + 2, "*/")) ? close + 2 : at + strlen(at);
        else
            return at;
    }
}

/* A word, a number, a quoted text or one other character; empty at the end. */
static Token token_at(const char *at) {
    const char *start = skip_blanks(at), *end = start;
    if (is_word_part(*start)) {
        while (is_word_part(*end) || (*end == '\'' && isdigit((unsigned char)*start)))
            end++;
        return (Token){start, end};
    }
    if (*start == '"' || *start == '\'')
        for (end++; *end && *end != *start && *end != '\n'; end++)
            end += *end == '\\' && end[1];
    return (Token){start, end + (*end != '\0')};
}

static Token token_across_lines(const char *at) {
    Token token = token_at(at);
    while (*token.start == '\n')
        token = token_at(token.end);
    return token;
}

static bool token_is(Token token, const char *word) {
    return (size_t)(token.end - token.start) == strlen(word) &&
           strncmp(token.start, word, strlen(word)) == 0;
}

/* ---- Definitions ---- */

/* The value of a macro whose name ends here. One that takes arguments has none. */
static bool find_macro_value(const char *at, Token *value) {
    *value = (Token){at, at};
    for (Token token; *(token = token_at(value->end)).start && *token.start != '\n';)
        value->end = token.end;
    return *at != '(';
}

/* The initialiser of a variable whose name ends here: `= value` or `{value}`. */
static bool find_initialiser(const char *at, Token *value) {
    Token opening = token_across_lines(at);
    if ((*opening.start != '=' || *opening.end == '=') && *opening.start != '{')
        return false;
    *value = (Token){opening.end, opening.end};
    int depth = 0, angles = 0;
    for (Token token; *(token = token_across_lines(value->end)).start; value->end = token.end) {
        char c = *token.start;
        depth += (strchr("([{", c) != NULL) - (strchr(")]}", c) != NULL);
        /* A comma between template arguments does not end it. */
        angles += (c == '<' && is_word_part(token.start[-1]) && *token.end != '<') -
                  (c == '>' && angles > 0);
        if (depth < 0)
            return *opening.start == '{'; /* and not a parameter's default */
        if (depth == 0 && (c == ';' || (c == ',' && angles == 0)))
            return true;
    }
    return false;
}

char *rewrites_replace(const char *text, const char *name, const char *value, int *count) {
    char *result = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&result, &bytes);
    if (!out)
        return NULL;
    const char *copied = text;
    bool constant = false; /* the declaration at hand is one */
    Token before = {text, text};
    for (Token token = token_at(text); *token.start; token = token_at(token.end)) {
        Token old = {token.end, token.end};
        if (token_is(token, name) &&
            (token_is(before, "define") ? find_macro_value(token.end, &old)
                                        : constant && find_initialiser(token.end, &old))) {
            fprintf(out, "%.*s %s", (int)(old.start - copied), copied, value);
            for (const char *at = old.start; at < old.end; at++)
                fputs(*at == '\n' ? " \\\n" : "", out);
            copied = old.end;
            ++*count;
        }
        token.end = old.end; /* nothing is read twice, so the time is linear */
        constant = token_is(token, "constexpr") || token_is(token, "const") ||
                   (constant && !strchr(";{}()", *token.start));
        before = token;
    }
    fputs(copied, out);
    if (fclose(out) == 0)
        return result;
    free(result);
    return NULL;
}

/* ---- Files ---- */

static bool is_source(const char *name) {
    static const char *const suffixes[] = {".h", ".hpp", ".c", ".cc", ".cpp", ".asc", ".inc"};
    for (int i = 0; i < COUNT_OF(suffixes); i++)
        if (text_has_suffix(name, suffixes[i]))
            return true;
    return false;
}

static ShortText name_of(const char *assignment) {
    return text_short("%.*s", (int)strcspn(assignment, "="), assignment);
}

static bool rewrite_file(Rewrites *rewrites, const BuildWords *constants, const char *path,
                         int *counts, AivError *error) {
    size_t bytes = 0;
    char *text = text_read_bytes(path, MAX_SOURCE_BYTES, &bytes, error);
    if (!text)
        return false;
    bool changed = false;
    for (int i = 0; text && i < constants->count; i++) {
        const char *assignment = constants->items[i];
        int before = counts[i];
        char *next = rewrites_replace(text, name_of(assignment).text, strchr(assignment, '=') + 1,
                                      &counts[i]);
        changed |= counts[i] > before;
        free(text);
        text = next;
    }
    if (text && changed) {
        words_add(&rewrites->paths, "%s", path);
        words_add(&rewrites->texts, "%s", text);
    }
    bool ok = text && !rewrites->paths.failed && !rewrites->texts.failed;
    free(text);
    return ok || error_memory(error);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool rewrites_find(Rewrites *rewrites, const BuildOptions *options, const Words *folders,
                   AivError *error) {
    const BuildWords *constants = &options->constants;
    for (int i = 0; i < constants->count; i++)
        if (!strchr(constants->items[i], '=') || strchr(constants->items[i], '\n'))
            return aiv_refuse(error, "--const takes NAME=VALUE, not '%s'", constants->items[i]);
    if (constants->count == 0)
        return true;
    int counts[MAX_BUILD_WORDS] = {0};
    FTS *walk = fts_open(folders->items, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool ok = walk || error_memory(error);
    for (const FTSENT *found; ok && (found = fts_read(walk));)
        if (found->fts_info == FTS_F && is_source(found->fts_name) &&
            !words_contain(&rewrites->paths, found->fts_path))
            ok = rewrite_file(rewrites, constants, found->fts_path, counts, error);
    if (walk)
        fts_close(walk);
    for (int i = 0; ok && i < constants->count; i++)
        if (counts[i] == 0)
            return aiv_refuse(error,
                              "--const: the source has no constexpr, const or #define named %s",
                              name_of(constants->items[i]).text);
    return ok;
}

void rewrites_free(Rewrites *rewrites) {
    words_free(&rewrites->paths);
    words_free(&rewrites->texts);
}
