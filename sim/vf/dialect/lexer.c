#include "sim/vf/dialect/lexer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"

enum { MAX_TOKENS = 32768, MAX_TOKEN_BYTES = 63, INDENT_COLUMNS = 4 };

static bool in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

/* Stops at a comment that has no end. */
static const char *skip_space(const char *at) {
    for (;;) {
        const char *end;
        if (isspace((unsigned char)*at))
            at++;
        else if (*at == '#' || strncmp(at, "//", 2) == 0)
            at += strcspn(at, "\n");
        else if (strncmp(at, "/*", 2) == 0 && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
    }
}

static size_t number_length(const char *at) {
    const char *exponents = at[0] == '0' && (at[1] == 'x' || at[1] == 'X') ? "pP" : "eE";
    size_t length = 1;
    while (in_name(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && strchr(exponents, at[length - 1])))
        length++;
    return length;
}

static size_t symbol_length(const char *at) {
    static const char *const long_symbols[] = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="};
    for (int i = 0; i < COUNT_OF(long_symbols); i++)
        if (strncmp(at, long_symbols[i], strlen(long_symbols[i])) == 0)
            return strlen(long_symbols[i]);
    return strchr("+-*/%&|^~!<>=?:;,()[]{}", *at) ? 1 : 0;
}

static bool read_token(Token *token, AivError *error) {
    const char *at = token->text;
    size_t length = 0;
    if (!*at)
        return true;
    if (strncmp(at, "/*", 2) == 0)
        return aiv_refuse(error, "this comment has no end");
    if (isdigit((unsigned char)at[at[0] == '.'])) {
        token->kind = TOKEN_NUMBER;
        length = number_length(at);
    } else if (in_name(*at)) {
        token->kind = TOKEN_NAME;
        while (in_name(at[length]))
            length++;
    } else {
        token->kind = TOKEN_SYMBOL;
        length = symbol_length(at);
    }
    if (length == 0 && *at == '.')
        return aiv_refuse(error,
                          "a vector function has no structures; threadIdx.x is `tid`, blockDim.x "
                          "is `threads`, and the block's number comes as an argument");
    if (length == 0)
        return isgraph((unsigned char)*at)
                   ? aiv_refuse(error, "'%c' has no meaning in a vector function", *at)
                   : aiv_refuse(error, "the byte 0x%02X has no meaning in a vector function",
                                (unsigned char)*at);
    if (length > MAX_TOKEN_BYTES)
        return aiv_refuse(error, "a name or a number may have at most %d characters",
                          MAX_TOKEN_BYTES);
    token->length = (int)length;
    return true;
}

bool tokens_read(Tokens *tokens, const char *text, size_t *error_offset, AivError *error) {
    Token token = {.text = text};
    do {
        const char *end = token.text + token.length, *start = skip_space(end);
        token = (Token){.text = start, .line = token.line, .spaced = start > end};
        for (; end < start; end++)
            token.line += *end == '\n';
        *error_offset = (size_t)(start - text);
        if (tokens->count > MAX_TOKENS)
            return aiv_refuse(error, "a vector function may have at most %d words and symbols",
                              MAX_TOKENS);
        if (!read_token(&token, error))
            return false;
        if (!ARRAY_PUSH(tokens, token))
            return error_memory(error);
    } while (token.kind != TOKEN_END);
    return true;
}

bool token_is(const Token *token, const char *text) {
    return strncmp(token->text, text, (size_t)token->length) == 0 && !text[token->length];
}

void tokens_excerpt(const Token *first, const Token *past, char *text, size_t size) {
    size_t used = 0;
    text[0] = '\0';
    for (const Token *token = first; token < past && used < size; token++)
        used +=
            (size_t)snprintf(text + used, size - used, "%s%.*s",
                             token > first && token->spaced ? " " : "", token->length, token->text);
    if (used >= size)
        memcpy(text + size - sizeof "...", "...", sizeof "...");
}

char *tokens_lay_out(const Tokens *tokens) {
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    for (const Token *token = tokens->items; token->kind != TOKEN_END; token++) {
        if (token->indent)
            fprintf(file, "\n%*s", (token->indent - 1) * INDENT_COLUMNS, "");
        else if (token > tokens->items && (token->spaced || token_is(token, "{")))
            fputc(' ', file);
        fprintf(file, "%.*s", token->length, token->text);
    }
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed)
        return text;
    free(text);
    return NULL;
}
