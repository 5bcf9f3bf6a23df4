/* The values of operands: numbers, elements, masks and addresses. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/stream/parser.h"

int parser_find_buffer(const Parser *parser, const char *name, size_t length) {
    const BufferName *names = parser->stream->buffer_names.items;
    for (int i = 0; i < (int)parser->stream->buffer_names.count; i++)
        if (strncmp(names[i].text, name, length) == 0 && !names[i].text[length])
            return i;
    return -1;
}

/* The first buffer name that starts as `name` does, up to its [; or -1. */
static int find_stem(const Parser *parser, const char *name) {
    const BufferName *names = parser->stream->buffer_names.items;
    for (int i = 0; i < (int)parser->stream->buffer_names.count; i++)
        if (strncmp(names[i].text, name, reader_identifier_length(name) + 1) == 0)
            return i;
    return -1;
}

bool parse_buffer_name(Parser *parser, const char *text, int32_t *index) {
    Stream *stream = parser->stream;
    if (!parser_check_name(parser, text))
        return false;
    size_t length = strlen(text), stem_length = reader_identifier_length(text);
    if (scope_find(&parser->scope, text, length) >= FIRST_LOOP_VARIABLE)
        return reader_fail(&parser->reader, text, "'%s' is a loop variable", text);
    *index = parser_find_buffer(parser, text, length);
    if (*index >= 0)
        return true;
    if (stream->buffer_names.count == MAX_BUFFER_NAMES)
        return reader_fail(&parser->reader, text, "a stream may have at most %d buffer names",
                           MAX_BUFFER_NAMES);
    *index = (int32_t)stream->buffer_names.count;
    int stem = find_stem(parser, text);
    BufferName name = {.stem = stem < 0 ? *index : stem,
                       .index = text[stem_length] ? strtoll(text + stem_length + 1, NULL, 10) : -1};
    memcpy(name.text, text, length + 1);
    return ARRAY_PUSH(&stream->buffer_names, name) || error_memory(parser->error);
}

static bool parse_expression(Parser *parser, const char *text, Expression *expression) {
    return expression_parse(&parser->reader, &parser->scope, text, &parser->stream->terms,
                            expression);
}

/* ---- Addresses ---- */

static bool refuse_region(const Parser *parser, const char *text, size_t length, bool in_gm) {
    const Stream *stream = parser->stream;
    ShortText name = text_short("%.*s", (int)length, text);
    if (length == 0)
        return reader_fail(&parser->reader, text, "a GM address starts with a tensor, as in x+512");
    if ((in_gm ? parser_find_buffer : parser_find_tensor)(parser, text, length) >= 0)
        return reader_fail(&parser->reader, text, "'%s' is in %s, but this operand is in %s",
                           name.text, in_gm ? "UB" : "GM", in_gm ? "GM" : "UB");
    Nearest nearest = {.word = name.text};
    size_t count = in_gm ? (size_t)stream->launch.tensor_count : stream->buffer_names.count;
    for (size_t i = 0; i < count; i++)
        nearest_consider(&nearest, in_gm ? parser->tensor_names.items[i].text
                                         : stream->buffer_names.items[i].text);
    return reader_fail(&parser->reader, text, "no `%s` line above declares '%s'%s",
                       in_gm ? "gm" : "buffer", name.text, nearest_hint(&nearest).text);
}

static bool parse_offset(Parser *parser, const char *text, Patch *patch) {
    text = reader_skip_spaces(text);
    if (*text && *text != '+' && *text != '-')
        return reader_fail(&parser->reader, text, "expected + or - and an offset in bytes");
    return !*text || parse_expression(parser, text + (*text == '+'), &patch->value);
}

/* An address such as out[i % 2] + 64. */
static bool parse_indexed(Parser *parser, const char *text, Patch *patch) {
    const char *open = text + reader_identifier_length(text);
    char *close = strchr(open, ']');
    if (!close)
        return reader_fail(&parser->reader, open, "this [ has no ]");
    *close = '\0';
    if (!parse_expression(parser, open + 1, &patch->index))
        return false;
    *close = ']';
    patch->region = find_stem(parser, text);
    if (patch->region < 0 || patch->index.term_count == 0)
        return refuse_region(parser, text, (size_t)(close + 1 - text), false);
    return parse_offset(parser, close + 1, patch);
}

static bool parse_ub_address(Parser *parser, const char *text, Patch *patch) {
    size_t length = reader_name_length(text);
    patch->region = parser_find_buffer(parser, text, length);
    if (patch->region >= 0)
        return parse_offset(parser, text + length, patch);
    if (length > 0 && text[length] == '[')
        return parse_indexed(parser, text, patch);
    if (length > 0 && text[length] != '(' && scope_find(&parser->scope, text, length) < 0)
        return refuse_region(parser, text, length, false);
    return parse_expression(parser, text, &patch->value);
}

static bool parse_gm_address(Parser *parser, const char *text, Patch *patch) {
    size_t length = reader_name_length(text);
    patch->region = parser_find_tensor(parser, text, length);
    return patch->region >= 0 ? parse_offset(parser, text + length, patch)
                              : refuse_region(parser, text, length, true);
}

/* ---- Elements and masks ---- */

/* Whether the text is one number in any notation, and not an expression. C's suffix in 0.5f is cut
 * off. */
static bool take_literal(const Parser *parser, const char *text) {
    char *end;
    (void)strtod(text, &end);
    if (end > text && !isalpha((unsigned char)*text) && tolower((unsigned char)*end) == 'f' &&
        !end[1])
        *end = '\0';
    return end > text && !*end && scope_find(&parser->scope, text, strlen(text)) < 0;
}

static bool parse_mask_bits(const Reader *reader, const char *text, uint64_t mask[2]) {
    const char *digits = text_after_prefix(text, "0x"), *at = digits;
    mask[0] = mask[1] = 0;
    for (; at && isxdigit((unsigned char)*at) && at - digits < 32; at++) {
        mask[1] = mask[1] << 4 | mask[0] >> 60;
        mask[0] = mask[0] << 4 | strtoul((char[]){*at, 0}, NULL, 16);
    }
    return (at != digits && strcmp(at, ")") == 0) ||
           reader_fail(reader, at ?: text, "expected 0x, up to 32 hex digits, and )");
}

bool parse_value(Parser *parser, const Operand *operand, const char *text, Statement *statement) {
    OperandKind kind = operand->kind;
    void *field = operand_field(statement, operand->offset);
    const char *bits = text_after_prefix(text, "bits(");
    if (kind == KIND_MASK && bits)
        return parse_mask_bits(&parser->reader, bits, field);
    if ((kind == KIND_ELEMENT || kind == KIND_REAL) && take_literal(parser, text))
        return dtype_bits_parse(operand_value_dtype(kind, &statement->in), text, field,
                                parser->error) ||
               parser_locate(parser, text);

    Patch patch = {.region = NO_BUFFER, .offset = operand->offset, .kind = kind};
    bool in_ub = kind == KIND_UB || kind == KIND_UB_POINTER;
    bool in_gm = kind == KIND_GM || kind == KIND_GM_POINTER;
    if (!(in_ub   ? parse_ub_address(parser, text, &patch)
          : in_gm ? parse_gm_address(parser, text, &patch)
                  : parse_expression(parser, text, &patch.value)))
        return false;
    operand_store(statement, kind, patch.offset, patch.value.constant, patch.region);
    bool known = patch.value.term_count == 0 && !(in_ub && patch.region != NO_BUFFER);
    return known || parser_push(parser, PATCHES, &patch);
}
