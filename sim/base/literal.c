#include "sim/base/literal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

#define SPACES " \t\r\n"

typedef struct Parser {
    const char *next;
    Literal *unused; /* the room for values, and for their texts */
    char *unused_text;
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
        return aiv_refuse(parser->error, "expected %s, but the text ends", what);
    return aiv_refuse(parser->error, "expected %s at '%.24s'", what, parser->next);
}

/* A backslash shields a quote or a backslash. Any other stays, as in a path. */
static bool parse_string(Parser *parser, Literal *literal) {
    char quote = *parser->next++;
    literal->kind = LITERAL_STRING;
    literal->text = parser->unused_text;
    while (*parser->next && *parser->next != quote) {
        parser->next +=
            parser->next[0] == '\\' && parser->next[1] && strchr("\\'\"", parser->next[1]);
        *parser->unused_text++ = *parser->next++;
    }
    *parser->unused_text++ = '\0';
    return take(parser, quote) || expected(parser, "a closing quote");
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
    literal->text = argument->text;
    if (!make_number(literal))
        return aiv_refuse(parser->error, "float('%.64s') is not a number", argument->text);
    if (negated)
        literal->number = -literal->number;
    return take(parser, ')') || expected(parser, "')'");
}

static bool parse_word(Parser *parser, Literal *literal, int depth) {
    size_t length = strcspn(parser->next, SPACES ",:()[]{}'\"");
    if (length == 0)
        return expected(parser, "a value");
    char *word = memcpy(parser->unused_text, parser->next, length);
    word[length] = '\0';
    parser->unused_text += length + 1;
    parser->next += length;
    literal->text = word;
    literal->kind = LITERAL_STRING;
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
    if (open == '\'' || open == '"')
        return parse_string(parser, literal);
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
    peek(parser);
    Literal *literal = parser->unused++;
    *literal = (Literal){.text = "", .source = parser->next};
    if (!parse_into(parser, literal, depth))
        return NULL;
    literal->source_bytes = (size_t)(parser->next - literal->source);
    return literal;
}

/* Every value but the whole and the first follows a separator or an opening bracket. */
static size_t most_values(const char *text) {
    size_t count = 2;
    for (; (text = strpbrk(text, ",:([{")); text++)
        count++;
    return count;
}

Literal *literal_parse(const char *text, AivError *error) {
    size_t bytes = strnlen(text, MAX_LITERAL_BYTES + 1);
    if (bytes > MAX_LITERAL_BYTES) {
        aiv_refuse(error, "the text is longer than %s", text_bytes(MAX_LITERAL_BYTES).text);
        return NULL;
    }
    size_t values = most_values(text);
    Literal *whole = malloc(values * (sizeof *whole + 1) + bytes);
    if (!whole) {
        error_memory(error);
        return NULL;
    }
    *whole = (Literal){LITERAL_LIST, .text = "", .source = text, .source_bytes = bytes};
    if (!parse_items(&(Parser){text, whole + 1, (char *)(whole + values), error}, whole, '\0',
                     -1)) {
        free(whole);
        return NULL;
    }
    if (whole->count == 0)
        whole->kind = LITERAL_NONE;
    else if (whole->count == 1)
        *whole = *whole->first;
    return whole;
}

bool literal_integer(const Literal *literal, int64_t *value) {
    if (literal->kind != LITERAL_NUMBER)
        return false;
    if (text_parse_integer(literal->text, value) && (double)*value == literal->number)
        return true;
    if (literal->number != trunc(literal->number) || fabs(literal->number) >= 0x1p53)
        return false;
    *value = (int64_t)literal->number;
    return true;
}

const Literal *literal_first(const Literal *literal) {
    return literal->kind == LITERAL_LIST   ? literal->first
           : literal->kind == LITERAL_NONE ? NULL
                                           : literal;
}

int literal_count(const Literal *literal) {
    return literal->kind == LITERAL_LIST ? literal->count : literal->kind != LITERAL_NONE;
}

bool literal_refuse(const Literal *literal, const char *wanted, AivError *error) {
    if (literal->kind == LITERAL_LIST || literal->kind == LITERAL_DICT)
        return aiv_refuse(error, "expected %s, not brackets", wanted);
    return aiv_refuse(error, "expected %s, not '%.64s'", wanted, literal->text);
}
