/* The words of a vector function, and its text put together again from them. */
#pragma once

#include "sim/base/array.h"

#include <aivsim/types.h>

typedef enum TokenKind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    int length;
    int line;    /* counted from 0 */
    bool spaced; /* white space or a comment comes before it */
    int indent;  /* set by the parser: 0, or one more than the depth of the line that it starts */
} Token;

typedef ARRAY(Token) Tokens;

/* The last token is TOKEN_END. On failure, *error_offset is the place. */
bool tokens_read(Tokens *tokens, const char *text, size_t *error_offset, AivError *error);

bool token_is(const Token *token, const char *text);

/* The tokens from `first` up to `past` on one line, with "..." for what does not fit. */
void tokens_excerpt(const Token *first, const Token *past, char *text, size_t size);

/* All of them, in lines. The caller frees it. NULL without memory. */
char *tokens_lay_out(const Tokens *tokens);
