/* Reads a listing, a line at a time. What is wrong with the program, and not with its spelling, is
 * left to the builder and the verifier. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/vf/text.h"

enum { MAX_WORD_BYTES = 4096 };

typedef struct Parser {
    VfBuilder *builder;
    const char *at, *word_start;
    char word[MAX_WORD_BYTES]; /* the one taken last; empty at the end of a line */
    AivSite site;              /* of this line */
    bool has_statements;
    ARRAY(const char *) op_starts;
    /* By the number in the text. A label is one more than the builder's, so 0 is none yet. */
    uint16_t registers[VF_MAX_DRAFT_NAMES], labels[VF_MAX_DRAFT_NAMES];
} Parser;

/* ---- Words ---- */

static bool expected(Parser *p, const char *what) {
    return *p->word ? vf_builder_refuse(p->builder, "expected %s, not '%.40s'", what, p->word)
                    : vf_builder_refuse(p->builder, "expected %s, but the line ends here", what);
}

static bool at_line_end(Parser *p) {
    p->at += strspn(p->at, " \t");
    if (*p->at == '#' || strncmp(p->at, "//", 2) == 0)
        p->at += strcspn(p->at, "\r\n");
    return !*p->at || *p->at == '\r' || *p->at == '\n';
}

/* A word is a name, a number or a single mark. One that is too long comes in pieces. */
static const char *take_word(Parser *p) {
    size_t length = 0;
    bool ended = at_line_end(p);
    while (!ended && length + 1 < sizeof p->word && p->at[length] &&
           (isalnum((unsigned char)p->at[length]) || strchr("_.-", p->at[length])))
        length++;
    length += !ended && length == 0;
    memcpy(p->word, p->word_start = p->at, length);
    p->word[length] = '\0';
    p->at += length;
    return p->word;
}

static bool word_is(const Parser *p, const char *word) {
    return strcmp(p->word, word) == 0;
}

static bool expect(Parser *p, const char *word) {
    take_word(p);
    return word_is(p, word) || expected(p, text_short("'%s'", word).text);
}

static bool take_string(Parser *p) {
    if (!expect(p, "\""))
        return false;
    size_t length = 0;
    for (; *p->at != '"'; p->at++) {
        p->at += *p->at == '\\';
        if (!*p->at || *p->at == '\r' || *p->at == '\n' || length + 1 == sizeof p->word)
            return vf_builder_refuse(p->builder, "this text must end on its line, within %d bytes",
                                     MAX_WORD_BYTES - 1);
        p->word[length++] = *p->at;
    }
    p->at++;
    p->word[length] = '\0';
    return true;
}

static bool take_count(Parser *p, int *count) {
    int64_t value = 0;
    bool parsed = text_parse_integer(take_word(p), &value) && value >= 0 && value <= INT32_MAX;
    *count = (int)value;
    return parsed || expected(p, "a number that is not negative");
}

/* The index of the word among the choices; or -1. */
static int choice_of(const Parser *p, const char *const *choices) {
    for (int i = 0; choices[i]; i++)
        if (word_is(p, choices[i]))
            return i;
    return -1;
}

static bool read_type(Parser *p, uint8_t *type) {
    for (int i = 0; i < VF_TYPE_COUNT; i++)
        if (word_is(p, vf_type_name(i))) {
            *type = (uint8_t)i;
            return true;
        }
    return expected(p, "a type such as u32 or f32");
}

/* The place in `names` of a word such as r12 or L3; or NULL. */
static uint16_t *numbered(const Parser *p, char letter, uint16_t *names) {
    uint64_t number;
    return p->word[0] == letter && text_parse_unsigned(p->word + 1, &number) &&
                   number < VF_MAX_DRAFT_NAMES
               ? &names[number]
               : NULL;
}

static bool take_operand(Parser *p, uint16_t *reg) {
    const VfProgram *program = p->builder->program;
    take_word(p);
    const uint16_t *named = numbered(p, 'r', p->registers);
    uint64_t bits;
    int64_t negative;
    if (named && *named == NO_REGISTER)
        return vf_builder_refuse(p->builder, "nothing above this line writes %s", p->word);
    if (named)
        *reg = *named;
    else if (word_is(p, "tid"))
        *reg = program->tid_register;
    else if (word_is(p, program->signature.simt ? "threads" : "lanes"))
        *reg = program->width_register;
    else if (text_parse_unsigned(p->word, &bits))
        *reg = vf_constant(p->builder, bits);
    else if (text_parse_integer(p->word, &negative))
        *reg = vf_constant(p->builder, (uint64_t)negative);
    else
        return expected(p, "a register such as r1, or a whole number");
    return !p->builder->failed;
}

static bool take_label(Parser *p, uint16_t *label) {
    take_word(p);
    uint16_t *named = numbered(p, 'L', p->labels);
    if (!named)
        return expected(p, "a label such as L1");
    if (!*named)
        *named = vf_new_label(p->builder) + 1;
    *label = *named - 1;
    return true;
}

/* ---- Lines ---- */

static bool parse_attribute(Parser *p, VfOp *op) {
    if (word_is(p, "from"))
        return expect(p, "=") && take_word(p) && read_type(p, &op->from);
    if (word_is(p, "mask") && !p->builder->program->signature.simt)
        return expect(p, "=") && take_operand(p, &op->mask);
    const VfAttribute *attribute = vf_attributes;
    while (attribute->name && !word_is(p, attribute->name))
        attribute++;
    if (!attribute->name)
        return expected(p, "an attribute such as merges, or the end of the line");
    int value = 1;
    if (attribute->choices) {
        if (!expect(p, "="))
            return false;
        take_word(p);
        if ((value = choice_of(p, attribute->choices)) < 0)
            return expected(
                p, text_short("a %s such as %s", attribute->name, *attribute->choices).text);
    }
    ((uint8_t *)op)[attribute->offset] = (uint8_t)value;
    return true;
}

/* `result` is NULL if the line names none. */
static bool parse_op(Parser *p, const char *line, uint16_t *result) {
    VfOp op = {0};
    if (!vf_find_operation(p->word, &op))
        return expected(p, "an operation");
    if (vf_operation(&op)->types != NO_TYPE && !(take_word(p) && read_type(p, &op.type)))
        return false;
    uint16_t *operands[] = {&op.a, &op.b, &op.c, &op.d};
    for (int i = 0; i < COUNT_OF(operands); i++)
        if (vf_takes(&op, (char)('a' + i)) && !take_operand(p, operands[i]))
            return false;
    if (vf_takes(&op, 'L') && !take_label(p, &op.target))
        return false;
    bool lacks_from = op.code == VF_CAST || op.code == VF_CONVERT;
    while (*take_word(p)) {
        lacks_from &= !word_is(p, "from");
        if (!parse_attribute(p, &op))
            return false;
    }
    if (lacks_from)
        return expected(p, "from=, the type of the operand");
    if (result)
        op.dst = *result = *result ? *result : vf_new_register(p->builder);
    if (!p->has_statements)
        vf_begin_statement(p->builder, text_short("%.*s", (int)strcspn(line, "\r\n"), line).text,
                           &p->site);
    vf_emit(p->builder, op);
    return ARRAY_PUSH(&p->op_starts, line) || vf_builder_out_of_memory(p->builder);
}

static bool parse_parameter(Parser *p, uint16_t *result) {
    if (!result || *result)
        return vf_builder_refuse(p->builder, "a parameter needs a register of its own");
    ShortText name = text_short("%.90s", take_word(p));
    take_word(p);
    int pointer = choice_of(p, vf_pointer_words);
    uint8_t type = VF_U64;
    if (pointer < 0 && !read_type(p, &type))
        return false;
    VfParameterKind kind = pointer >= 0        ? (VfParameterKind)(VF_UB_POINTER + pointer)
                           : vf_is_float(type) ? VF_REAL
                                               : VF_INTEGER;
    *result = vf_add_parameter(p->builder, name.text, kind, type);
    return true;
}

static bool parse_private(Parser *p) {
    int bytes;
    return take_count(p, &bytes) && vf_add_private(p->builder, (uint64_t)bytes, 1);
}

static bool parse_table(Parser *p) {
    const char *digits = take_word(p);
    if (!*digits || strlen(digits) % 2 || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return expected(p, "pairs of hexadecimal digits");
    for (; *digits; digits += 2) {
        uint8_t byte = (uint8_t)strtoul((char[]){digits[0], digits[1], '\0'}, NULL, 16);
        vf_add_table(p->builder, &byte, 1, 1);
    }
    return true;
}

static bool take_site(Parser *p, AivSite *site) {
    if (!take_string(p))
        return false;
    *site = (AivSite){strdup(p->word), 0, AIV_SITE_CALLED};
    return site->file ? expect(p, ":") && take_count(p, &site->line)
                      : vf_builder_out_of_memory(p->builder);
}

static bool parse_statement(Parser *p) {
    if (!take_string(p))
        return false;
    ShortText text = text_short("%.90s", p->word);
    AivSite chain[VF_MAX_SITE_DEPTH + 1] = {0};
    int depth = 0;
    while (!at_line_end(p) && depth < VF_MAX_SITE_DEPTH && take_site(p, &chain[depth]))
        depth++;
    vf_begin_statement(p->builder, text.text, chain);
    for (int i = 0; i <= depth; i++)
        free((char *)chain[i].file);
    return p->has_statements = true;
}

static bool parse_line(Parser *p) {
    const char *line = p->word_start;
    uint16_t *result = numbered(p, 'r', p->registers);
    if (result && !(expect(p, "=") && take_word(p)))
        return false;
    if (word_is(p, "parameter"))
        return parse_parameter(p, result);
    if (!result && word_is(p, "private"))
        return parse_private(p);
    if (!result && word_is(p, "table"))
        return parse_table(p);
    return !result && word_is(p, "at") ? parse_statement(p) : parse_op(p, line, result);
}

/* Takes the first word of the next line that has one. */
static bool next_line(Parser *p) {
    if (p->builder->failed || (*take_word(p) && !expected(p, "the end of the line")))
        return false;
    while (*p->at && at_line_end(p) && *p->at) {
        p->at += 1 + (strncmp(p->at, "\r\n", 2) == 0);
        p->site.line++;
    }
    return *take_word(p) || vf_builder_refuse(p->builder, "the function has no closing }");
}

static bool parse_listing(Parser *p) {
    VfProgram *program = p->builder->program;
    bool simt = program->signature.simt = strcmp(take_word(p), "simt") == 0;
    if (!simt && !word_is(p, "simd"))
        return expected(p, "simt or simd");
    if (!expect(p, "(") || !take_count(p, simt ? &program->launch_bound : &program->lanes) ||
        !expect(p, ")"))
        return false;
    vf_set_name(p->builder, take_word(p));
    if (p->builder->failed || !expect(p, "ops") || !expect(p, "{"))
        return false;
    while (next_line(p) && !word_is(p, "}"))
        if (!parse_line(p))
            return false;
    if (p->builder->failed)
        return false;
    p->at += strspn(p->at, " \t\r\n");
    return !*take_word(p) || expected(p, "nothing after the function's last '}'");
}

bool vf_text_is_listing(const char *text) {
    int end = 0;
    sscanf(text, " sim%*1[td] (%*[^)]) %*[A-Za-z0-9_] ops {%n", &end);
    return end > 0;
}

bool vf_text_parse(VfBuilder *builder, const char *text, const AivSite *site,
                   size_t *error_offset) {
    Parser *p = calloc(1, sizeof *p);
    *error_offset = 0;
    if (!p)
        return vf_builder_out_of_memory(builder);
    p->builder = builder;
    p->at = text;
    p->site = (AivSite){site->file, site->line};
    if (!parse_listing(p))
        *error_offset = (size_t)(p->word_start - text);
    else if (!vf_verify(builder) && builder->failed_op >= 0 && p->op_starts.items)
        *error_offset = (size_t)(p->op_starts.items[builder->failed_op] - text);
    free(p->op_starts.items);
    free(p);
    return !builder->failed;
}

VfProgram *vf_text_compile(const char *text, const AivSite *site, size_t *error_offset,
                           AivError *error) {
    VfBuilder builder;
    VfProgram *program = NULL;
    *error_offset = 0;
    if (vf_builder_start(&builder, error) && vf_text_parse(&builder, text, site, error_offset))
        program = vf_builder_finish(&builder);
    vf_builder_free(&builder);
    return program;
}
