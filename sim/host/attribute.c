#include "sim/host/attribute.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/base/literal.h"
#include "sim/base/text.h"

const AivAttribute *attribute_find(const AivOperator *op, const char *name) {
    const AivAttribute *found = NULL;
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++)
        if (strcmp(at->name, name) == 0 || (!found && strcasecmp(at->name, name) == 0))
            found = at;
    return found;
}

bool attribute_is_valid(const AivAttribute *attribute) {
    return (unsigned)attribute->kind <= AIV_STRING && attribute->depth >= 0 &&
           attribute->depth <= MAX_ATTRIBUTE_DEPTH;
}

const char *attribute_type_name(const AivAttribute *attribute) {
#define TYPE_NAMES(word) \
    { word, "list of " word "s", "list of lists of " word "s" }
    static const char *const names[][MAX_ATTRIBUTE_DEPTH + 1] = {
        TYPE_NAMES("integer"), TYPE_NAMES("real"), TYPE_NAMES("boolean"), TYPE_NAMES("string")};
    return attribute_is_valid(attribute) ? names[attribute->kind][attribute->depth] : "no type";
}

static bool read_string(const char *text, AivValue *value, AivError *error) {
    value->string = strdup(text);
    return value->string || error_memory(error);
}

static bool read_scalar(AivValueKind kind, const Literal *literal, AivValue *value,
                        AivError *error) {
    if (kind == AIV_STRING)
        return literal->kind < LITERAL_LIST ? read_string(literal->text, value, error)
                                            : literal_refuse(literal, "a string", error);
    value->real = literal->number;
    if (kind == AIV_REAL)
        return literal->kind == LITERAL_NUMBER || literal_refuse(literal, "a number", error);
    bool whole = literal_integer(literal, &value->integer);
    if (kind == AIV_INTEGER)
        return whole || literal_refuse(literal, "a whole number", error);
    return (whole && (value->integer == 0 || value->integer == 1)) ||
           literal_refuse(literal, "true or false", error);
}

static bool read_value(AivValueKind kind, int depth, const Literal *literal, AivValue *value,
                       AivError *error) {
    if (depth == 0) {
        bool wrapped = literal->kind == LITERAL_LIST && literal->count == 1;
        return read_scalar(kind, wrapped ? literal->first : literal, value, error);
    }
    AivValue *items = calloc((size_t)literal_count(literal) + 1, sizeof *items);
    value->items = items;
    if (!items)
        return error_memory(error);
    LITERAL_EACH(item, literal) {
        if (depth > 1 && item->kind != LITERAL_LIST)
            return literal_refuse(item, "a list within the list", error);
        if (!read_value(kind, depth - 1, item, &items[value->count++], error))
            return false;
    }
    return true;
}

static bool is_quoted(const char *text) {
    return *text == '\'' || *text == '"';
}

static bool read_text(const AivAttribute *attribute, const char *text, AivValue *value,
                      AivError *error) {
    if (attribute->kind == AIV_STRING && attribute->depth == 0 && !is_quoted(text))
        return read_string(text, value, error);
    Literal *literal = literal_parse(text, error);
    bool ok = literal && read_value(attribute->kind, attribute->depth, literal, value, error);
    free(literal);
    return ok;
}

AivValue *attribute_parse(const AivAttribute *attribute, const char *text, AivError *error) {
    AivValue *value = calloc(1, sizeof *value);
    if (value ? read_text(attribute, text, value, error) : error_memory(error))
        return value;
    error_prefix(error, "attribute %s (%s): ", attribute->name, attribute_type_name(attribute));
    attribute_free(value);
    return NULL;
}

static void print_string(FILE *out, const char *text) {
    fputc('\'', out);
    for (; *text; text++)
        fprintf(out, "%s%c", *text == '\'' || *text == '\\' ? "\\" : "", *text);
    fputc('\'', out);
}

/* The fewest digits that read back as the same number. */
static void print_real(FILE *out, double real) {
    int digits = 15;
    while (digits < 17 && strtod(text_short("%.*g", digits, real).text, NULL) != real)
        digits++;
    fprintf(out, "%.*g", digits, real);
}

static void print_value(FILE *out, AivValueKind kind, int depth, const AivValue *value) {
    if (depth > 0) {
        fputc('[', out);
        for (int i = 0; i < value->count; i++) {
            fputs(i ? "," : "", out);
            print_value(out, kind, depth - 1, &value->items[i]);
        }
        fputc(']', out);
        return;
    }
    switch (kind) {
    case AIV_INTEGER: fprintf(out, "%" PRId64, value->integer); break;
    case AIV_REAL: print_real(out, value->real); break;
    case AIV_BOOLEAN: fputs(value->integer ? "true" : "false", out); break;
    case AIV_STRING: print_string(out, value->string); break;
    }
}

char *attribute_text(const AivAttribute *attribute, const AivValue *value) {
    if (attribute->kind == AIV_STRING && attribute->depth == 0 && !is_quoted(value->string))
        return strdup(value->string);
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    print_value(out, attribute->kind, attribute->depth, value);
    fclose(out);
    return text;
}

static void free_parts(const AivValue *value) {
    for (int i = 0; i < value->count; i++)
        free_parts(&value->items[i]);
    free((AivValue *)value->items);
    free((char *)value->string);
}

void attribute_free(AivValue *value) {
    if (value)
        free_parts(value);
    free(value);
}
