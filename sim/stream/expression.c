#include "sim/stream/expression.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"

/* The other kinds of term are the operators themselves. */
enum { TERM_NUMBER = '0', TERM_VARIABLE = 'v', TERM_MIN = '<', TERM_MAX = '>' };

/* At each depth a first argument, a sum, a product and a sign can be waiting. */
enum { MAX_WAITING_VALUES = 4 * (MAX_BRACKET_DEPTH + 1) + 1 };

static int64_t apply(char kind, int64_t a, int64_t b) {
    switch (kind) {
    case '+': return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-': return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*': return (int64_t)((uint64_t)a * (uint64_t)b);
    case '/': return b == -1 ? apply('-', 0, a) : a / b;
    case '%': return b == -1 ? 0 : a % b;
    case TERM_MIN: return aiv_min(a, b);
    default: return aiv_max(a, b);
    }
}

bool expression_evaluate(const Terms *terms, const Expression *expression, const int64_t *variables,
                         int64_t *value) {
    int64_t waiting[MAX_WAITING_VALUES];
    int count = 0;
    *value = expression->constant;
    for (uint32_t i = 0; i < expression->term_count; i++) {
        const Term *term = &terms->items[expression->first_term + i];
        if (term->kind == TERM_NUMBER || term->kind == TERM_VARIABLE) {
            waiting[count++] = *value;
            *value = term->kind == TERM_NUMBER ? term->value : variables[term->value];
        } else if (*value == 0 && (term->kind == '/' || term->kind == '%')) {
            return false;
        } else if (count > 0) {
            *value = apply(term->kind, waiting[--count], *value);
        }
    }
    return true;
}

int scope_find(const Scope *scope, const char *name, size_t length) {
    for (int i = 0; i < scope->count && length > 0; i++)
        if (strlen(scope->names[i]) == length && strncasecmp(scope->names[i], name, length) == 0)
            return i;
    return -1;
}

typedef struct Descent {
    const Reader *reader;
    const Scope *scope;
    Terms *terms;
    const char *at; /* never at a space */
    int depth;
    bool has_variable;
} Descent;

static bool read_sum(Descent *d);

static void advance(Descent *d, size_t bytes) {
    d->at = reader_skip_spaces(d->at + bytes);
}

static bool add_term(Descent *d, char kind, int64_t value) {
    return ARRAY_PUSH(d->terms, (Term){value, kind}) || error_memory(d->reader->error);
}

static bool expect(Descent *d, char c) {
    if (*d->at != c)
        return reader_fail(d->reader, d->at, "expected '%c'", c);
    advance(d, 1);
    return true;
}

static bool read_number(Descent *d) {
    char digits[32] = "";
    size_t length = 0;
    while (isalnum((unsigned char)d->at[length]) || d->at[length] == '.')
        length++;
    uint64_t value;
    memcpy(digits, d->at, length < sizeof digits ? length : 0);
    if (!text_parse_unsigned(digits, &value))
        return reader_fail(d->reader, d->at, "'%.*s' is not a whole number of at most 64 bits",
                           (int)aiv_min((int64_t)length, 40), d->at);
    advance(d, length);
    return add_term(d, TERM_NUMBER, (int64_t)value);
}

static bool read_variable(Descent *d, size_t length) {
    int index = scope_find(d->scope, d->at, length);
    if (index < 0) {
        ShortText name = text_short("%.*s", (int)length, d->at);
        Nearest nearest = {.word = name.text};
        for (int i = 0; i < d->scope->count; i++)
            nearest_consider(&nearest, d->scope->names[i]);
        return reader_fail(d->reader, d->at, "'%s' is not a number%s%s", name.text,
                           d->scope->count ? " or a loop variable" : "",
                           nearest_hint(&nearest).text);
    }
    d->has_variable = true;
    advance(d, length);
    return add_term(d, TERM_VARIABLE, index);
}

static bool read_value(Descent *d) {
    size_t length = reader_identifier_length(d->at);
    if (isdigit((unsigned char)*d->at))
        return read_number(d);
    if (*d->at == '(')
        return expect(d, '(') && read_sum(d) && expect(d, ')');
    bool is_min = text_after_prefix(d->at, "min(");
    if (is_min || text_after_prefix(d->at, "max(")) {
        advance(d, length + 1);
        return read_sum(d) && expect(d, ',') && read_sum(d) && expect(d, ')') &&
               add_term(d, is_min ? TERM_MIN : TERM_MAX, 0);
    }
    return length ? read_variable(d, length) : reader_fail(d->reader, d->at, "expected a number");
}

static bool read_signed(Descent *d) {
    char sign = *d->at;
    if (sign != '-' && sign != '+')
        return read_value(d);
    advance(d, 1);
    return add_term(d, TERM_NUMBER, 0) && read_value(d) && add_term(d, sign, 0);
}

static bool read_chain(Descent *d, const char *operators, bool (*read_operand)(Descent *)) {
    if (!read_operand(d))
        return false;
    while (*d->at && strchr(operators, *d->at)) {
        char kind = *d->at;
        advance(d, 1);
        if (!read_operand(d) || !add_term(d, kind, 0))
            return false;
    }
    return true;
}

static bool read_product(Descent *d) {
    return read_chain(d, "*/%", read_signed);
}

static bool read_sum(Descent *d) {
    if (d->depth++ > MAX_BRACKET_DEPTH)
        return reader_fail(d->reader, d->at, "brackets nest deeper than the limit of %d",
                           MAX_BRACKET_DEPTH);
    bool read = read_chain(d, "+-", read_product);
    d->depth--;
    return read;
}

bool expression_parse(const Reader *reader, const Scope *scope, const char *text, Terms *terms,
                      Expression *expression) {
    Descent d = {reader, scope, terms, reader_skip_spaces(text)};
    size_t first = terms->count;
    if (!read_sum(&d))
        return false;
    if (*d.at)
        return reader_fail(reader, d.at, "unexpected '%.40s' after a number", d.at);
    *expression = (Expression){0, (uint32_t)first, (uint32_t)(terms->count - first)};
    if (d.has_variable)
        return true;
    const int64_t no_variables[MAX_VARIABLES] = {0};
    int64_t value;
    if (!expression_evaluate(terms, expression, no_variables, &value))
        return reader_fail(reader, text, "this divides by zero");
    *expression = (Expression){.constant = value};
    terms->count = first;
    return true;
}

bool expression_parse_constant(const Reader *reader, const char *what, const char *text,
                               int64_t least, int64_t most, int64_t *value) {
    static const Scope nothing;
    Terms terms = {0};
    Expression expression = {0};
    bool parsed = expression_parse(reader, &nothing, text, &terms, &expression);
    free(terms.items);
    *value = expression.constant;
    return parsed && ((*value >= least && *value <= most) ||
                      reader_fail(reader, text, "%s must be from %" PRId64 " to %" PRId64, what,
                                  least, most));
}
