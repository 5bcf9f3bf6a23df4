#include "analysis/cases/literal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

typedef struct Parser {
    LiteralPool *pool;
    const char *next;
    AivError *error;
} Parser;

static Literal *parse_value(Parser *parser, int depth);

static char peek(Parser *parser) {
    parser->next += strspn(parser->next, SPACES);
    return *parser->next;
}

static bool take(Parser *parser, char c) {
    if (peek(parser) != c)
        return false;
    parser->next++;
    return true;
}

static bool expected(Parser *parser, const char *what) {
    if (!peek(parser))
        return aiv_refuse(parser->error, "expected %s, but the cell ends", what);
    return aiv_refuse(parser->error, "expected %s at '%.24s'", what, parser->next);
}

static Literal *new_literal(Parser *parser) {
    LiteralPool *pool = parser->pool;
    if (pool->count == MAX_LITERAL_VALUES) {
        aiv_refuse(parser->error, "more than %d values", MAX_LITERAL_VALUES);
        return NULL;
    }
    pool->values[pool->count] = (Literal){0};
    return &pool->values[pool->count++];
}

/* Reads up to one of the characters `stops`. */
static bool read_text(Parser *parser, Literal *literal, const char *stops) {
    size_t length = strcspn(parser->next, stops);
    if (length >= MAX_LITERAL_TEXT)
        return aiv_refuse(parser->error, "a value is longer than %d bytes", MAX_LITERAL_TEXT - 1);
    memcpy(literal->text, parser->next, length);
    literal->text[length] = '\0';
    literal->kind = LITERAL_STRING;
    parser->next += length;
    return true;
}

static bool make_number(Literal *literal) {
    char *end;
    literal->number = strtod(literal->text, &end);
    if (*end || end == literal->text)
        return false;
    literal->kind = LITERAL_NUMBER;
    return true;
}

static bool parse_float_call(Parser *parser, Literal *literal, int depth) {
    const Literal *argument = parse_value(parser, depth + 1);
    if (!argument)
        return false;
    bool negated = literal->text[0] == '-';
    memcpy(literal->text, argument->text, sizeof literal->text);
    if (!make_number(literal))
        return aiv_refuse(parser->error, "float('%s') is not a number", argument->text);
    if (negated)
        literal->number = -literal->number;
    return take(parser, ')') || expected(parser, "')'");
}

static bool parse_word(Parser *parser, Literal *literal, int depth) {
    if (!read_text(parser, literal, SPACES ",:()[]{}'\""))
        return false;
    const char *word = literal->text;
    if (!*word)
        return expected(parser, "a value");
    if (strcmp(word + (*word == '-'), "float") == 0 && take(parser, '('))
        return parse_float_call(parser, literal, depth);
    if (strcasecmp(word, "none") == 0) {
        literal->kind = LITERAL_NONE;
    } else if (strcasecmp(word, "true") == 0 || strcasecmp(word, "false") == 0) {
        literal->kind = LITERAL_NUMBER;
        literal->number = strcasecmp(word, "true") == 0;
    } else {
        make_number(literal);
    }
    return true;
}

/* Reads the items of a list or a dictionary, and stops at the character that closes it. */
static bool parse_items(Parser *parser, Literal *parent, char close, int depth) {
    for (Literal **last = &parent->first;; last = &(*last)->next) {
        bool is_key = parent->kind == LITERAL_DICT && parent->count % 2 == 0;
        if (peek(parser) == close && (is_key || parent->kind == LITERAL_LIST))
            return true;
        *last = parse_value(parser, depth + 1);
        if (!*last)
            return false;
        parent->count++;
        if (!take(parser, is_key ? ':' : ',') && (is_key || peek(parser) != close))
            return expected(parser, is_key ? "':'" : close ? "',' or a closing bracket" : "','");
    }
}

static bool parse_into(Parser *parser, Literal *literal, int depth) {
    char open = peek(parser);
    if (open == '\'' || open == '"') {
        parser->next++;
        return read_text(parser, literal, (char[]){open, '\0'}) &&
               (take(parser, open) || expected(parser, "a closing quote"));
    }
    char close = open == '(' ? ')' : open == '[' ? ']' : open == '{' ? '}' : '\0';
    if (!close)
        return parse_word(parser, literal, depth);
    parser->next++;
    literal->kind = open == '{' ? LITERAL_DICT : LITERAL_LIST;
    return parse_items(parser, literal, close, depth) && take(parser, close);
}

static Literal *parse_value(Parser *parser, int depth) {
    if (depth > MAX_LITERAL_DEPTH) {
        aiv_refuse(parser->error, "brackets are nested more than %d deep", MAX_LITERAL_DEPTH);
        return NULL;
    }
    Literal *literal = new_literal(parser);
    return literal && parse_into(parser, literal, depth) ? literal : NULL;
}

const Literal *literal_parse(LiteralPool *pool, const char *text, AivError *error) {
    Parser parser = {pool, text, error};
    Literal *cell = &pool->values[0];
    *cell = (Literal){.kind = LITERAL_LIST};
    pool->count = 1;
    if (!parse_items(&parser, cell, '\0', -1))
        return NULL;
    if (cell->count == 0)
        cell->kind = LITERAL_NONE;
    return cell->count == 1 ? cell->first : cell;
}

bool literal_integer(const Literal *literal, int64_t *value) {
    if (literal->kind != LITERAL_NUMBER || literal->number != trunc(literal->number) ||
        fabs(literal->number) >= 0x1p53)
        return false;
    *value = (int64_t)literal->number;
    return true;
}
