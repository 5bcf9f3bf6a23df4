/* An instruction's line: its words are matched to the operands of its form, and read by kind. */
#include <limits.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/routine/routine.h"
#include "sim/stream/parser.h"
#include "sim/vf/vf.h"

typedef struct Line {
    Parser *parser;
    const Reader *reader;
    const Word *words; /* those that give operands */
    int word_count;
    const char *name; /* of the function or the buffer that the line starts with */
    Statement statement;
    Operands operands;
    const char *values[MAX_OPERANDS]; /* of each operand, or NULL */
} Line;

static const char *mnemonic(const Line *line) {
    return instruction_info(&line->statement.in)->name;
}

/* A function's parameters may differ in letter case alone, so an exact match comes first. */
static int find_operand(const Line *line, const char *name) {
    int found = -1;
    for (int i = 0; i < line->operands.count; i++)
        if (found < 0 ? strcasecmp(name, line->operands.items[i].name) == 0
                      : strcmp(name, line->operands.items[i].name) == 0)
            found = i;
    return found;
}

static bool refuse_word(const Line *line, const Word *word) {
    Nearest nearest = {.word = word_start(word)};
    char names[1024] = "";
    for (int i = 0; i < line->operands.count; i++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "; it takes ",
                 line->operands.items[i].name);
        nearest_consider(&nearest, line->operands.items[i].name);
    }
    if (!word->key)
        return reader_fail(line->reader, word->value, "unexpected '%.40s' in %s%s%s", word->value,
                           mnemonic(line), names,
                           line->operands.count ? ", written NAME=VALUE" : "");
    return reader_fail(line->reader, word->key, "%s has no operand '%.40s'%s", mnemonic(line),
                       word->key, nearest.name[0] ? nearest_hint(&nearest).text : names);
}

/* A word without a key is a switch, or else the next positional operand. */
static int find_bare_operand(const Line *line, const char *value) {
    int named = find_operand(line, value);
    if (named >= 0 && line->operands.items[named].kind == KIND_SWITCH)
        return named;
    for (int i = 0; i < line->operands.count; i++)
        if (line->operands.items[i].need == NEED_POSITIONAL && !line->values[i])
            return i;
    return -1;
}

static bool match_words(Line *line) {
    for (int i = 0; i < line->word_count; i++) {
        const Word *word = &line->words[i];
        int index =
            word->key ? find_operand(line, word->key) : find_bare_operand(line, word->value);
        if (index < 0)
            return refuse_word(line, word);
        const Operand *operand = &line->operands.items[index];
        if (line->values[index])
            return reader_fail(line->reader, word_start(word), "%s is given twice", operand->name);
        if (word->key && operand->kind == KIND_SWITCH)
            return reader_fail(line->reader, word->value, "%s takes no value", operand->name);
        line->values[index] = word->value;
    }
    return true;
}

static int find_need(const Line *line, Need need) {
    for (int i = 0; i < line->operands.count; i++)
        if (line->operands.items[i].need == need)
            return i;
    return -1;
}

static bool check_needs(const Line *line) {
    const Operand *operands = line->operands.items;
    for (int i = 0; i < line->operands.count; i++)
        if (!line->values[i] &&
            (operands[i].need == NEED_REQUIRED || operands[i].need == NEED_POSITIONAL))
            return reader_fail(line->reader, line->reader->keyword,
                               operands[i].need == NEED_REQUIRED ? "%s needs %s="
                                                                 : "%s needs its operand '%s'",
                               mnemonic(line), operands[i].name);
    int first = find_need(line, NEED_FIRST_WAY), second = find_need(line, NEED_SECOND_WAY);
    int extra = find_need(line, NEED_WITH_SECOND_WAY);
    if (first >= 0 && !line->values[first] == !line->values[second])
        return reader_fail(line->reader, line->values[second] ?: line->reader->keyword,
                           "%s needs either %s= or %s=", mnemonic(line), operands[first].name,
                           operands[second].name);
    if (extra >= 0 && line->values[extra] && !line->values[second])
        return reader_fail(line->reader, line->values[extra],
                           "%s= goes with %s=, not with %s=", operands[extra].name,
                           operands[second].name, operands[first].name);
    return true;
}

static bool parse_dtype(Parser *parser, const char *text, uint8_t *field) {
    AivDtype dtype;
    if (!dtype_parse(text, &dtype, parser->error))
        return parser_locate(parser, text);
    *field = (uint8_t)dtype;
    return true;
}

static bool parse_choice(const Reader *reader, const char *text, const char *const *choices,
                         uint8_t *field) {
    const char *fault_kinds[FAULT_KIND_COUNT + 1] = {0};
    for (int i = 0; i < FAULT_KIND_COUNT && !choices; i++)
        fault_kinds[i] = fault_kind_name(i);
    int index;
    bool chosen = reader_choose(reader, text_after_prefix(text, "pipe_") ?: text,
                                choices ?: fault_kinds, &index);
    *field = (uint8_t)index;
    return chosen;
}

static bool parse_operand(Line *line, const Operand *operand, const char *text) {
    void *field = operand_field(&line->statement, operand->offset);
    if (operand->given_offset)
        *(bool *)operand_field(&line->statement, operand->given_offset) = true;
    switch (operand->kind) {
    case KIND_DTYPE: return true;
    case KIND_CHOICE:
    case KIND_FAULT: return parse_choice(line->reader, text, operand->choices, field);
    case KIND_SWITCH: *(bool *)field = true; return true;
    case KIND_TEXT:
        return (*(const char **)field = parser_keep(line->parser, strdup(text))) != NULL;
    default: return parse_value(line->parser, operand, text, &line->statement);
    }
}

static const char *value_of(const Line *line, const char *name) {
    int index = find_operand(line, name);
    return index < 0 ? NULL : line->values[index];
}

/* The types come first, since defaults and values depend on them. */
static bool parse_types(Line *line) {
    Instruction *in = &line->statement.in;
    const char *gm = in->opcode == OP_CALL ? NULL : value_of(line, "gm");
    int tensor = gm ? parser_find_tensor(line->parser, gm, reader_name_length(gm)) : -1;
    if (tensor >= 0)
        in->dtype = line->parser->stream->launch.tensors[tensor].type.dtype;
    for (int i = 0; i < line->operands.count; i++) {
        const Operand *operand = &line->operands.items[i];
        if (operand->kind == KIND_DTYPE && line->values[i] &&
            !parse_dtype(line->parser, line->values[i],
                         operand_field(&line->statement, operand->offset)))
            return false;
    }
    if (instruction_is_vector(in) && !value_of(line, "from"))
        in->vector.from = in->dtype;
    return true;
}

static bool parse_operands(Line *line) {
    operands_of(&line->statement.in, &line->operands);
    if (!match_words(line) || !check_needs(line) || !parse_types(line))
        return false;
    operands_set_defaults(&line->statement.in);
    for (int i = 0; i < line->operands.count; i++)
        if (line->values[i] && !parse_operand(line, &line->operands.items[i], line->values[i]))
            return false;
    return true;
}

static bool take_name(Line *line) {
    if (line->word_count == 0 || line->words[0].key)
        return reader_fail(line->reader, line->reader->keyword, "%s needs a name first",
                           mnemonic(line));
    line->name = line->words[0].value;
    line->words++;
    line->word_count--;
    return true;
}

static bool parse_buffer(Line *line, Pattern *pattern) {
    BufferOperands *buffer = &line->statement.in.buffer;
    if (!take_name(line) || !parse_operands(line) ||
        !parse_buffer_name(line->parser, line->name, &pattern->buffer_name))
        return false;
    buffer->name = buffer->name ?: parser_keep(line->parser, strdup(line->name));
    return buffer->name != NULL;
}

/* A call's other operands depend on its function, and that on its type. */
static bool parse_call(Line *line, Pattern *pattern) {
    Instruction *in = &line->statement.in;
    if (!take_name(line))
        return false;
    for (const Word *word = line->words; word < line->words + line->word_count; word++)
        if (word->key && strcasecmp(word->key, "dtype") == 0 &&
            !parse_dtype(line->parser, word->value, &in->dtype))
            return false;
    in->call.program = parser_find_program(line->parser, line->name, in->dtype);
    if (!in->call.program || !parse_operands(line))
        return false;
    const VfSignature *signature = vf_signature(in->call.program);
    if (signature->simt && !value_of(line, "threads"))
        return reader_fail(line->reader, line->name, "a SIMT function needs threads=");
    pattern->first_argument = (uint32_t)parser_count(line->parser, ARGUMENTS);
    for (int i = 0; i < signature->parameter_count; i++)
        if (!parser_push(line->parser, ARGUMENTS, &line->statement.arguments[i]))
            return false;
    return true;
}

static bool parse_routine(Line *line) {
    if (!take_name(line))
        return false;
    line->statement.in.routine = (RoutineOperands){routine_named(line->name)};
    if (line->statement.in.routine.routine)
        return parse_operands(line);
    Nearest nearest = {.word = line->name};
    for (const Routine *const *family = routine_families; *family; family++)
        for (const Routine *routine = *family; routine->name; routine++)
            nearest_consider(&nearest, routine->name);
    return reader_fail(line->reader, line->name, "there is no routine '%.40s'%s", line->name,
                       nearest_hint(&nearest).text);
}

/* A marker such as @3. */
static bool parse_group(const Parser *parser, const char *text, int *group) {
    int64_t number;
    bool parsed =
        expression_parse_constant(&parser->reader, "a marker", text + 1, 1, INT_MAX, &number);
    *group = (int)number;
    return parsed;
}

bool parse_instruction(Parser *parser, Opcode opcode, int *group) {
    const Reader *reader = &parser->reader;
    Line line = {parser, reader, reader->words, reader->word_count,
                 .statement.in = {opcode, AIV_FLOAT32}};
    *group = 0;
    const Word *last = line.word_count ? &line.words[line.word_count - 1] : NULL;
    if (last && !last->key && last->value[0] == '@') {
        line.word_count--;
        if (!parse_group(parser, last->value, group))
            return false;
    }
    Pattern pattern = {.first_patch = (uint32_t)parser_count(parser, PATCHES)};
    if (!(opcode == OP_BUFFER    ? parse_buffer(&line, &pattern)
          : opcode == OP_ROUTINE ? parse_routine(&line)
          : opcode == OP_CALL    ? parse_call(&line, &pattern)
                                 : parse_operands(&line)))
        return false;
    pattern.in = line.statement.in;
    pattern.patch_count = (uint8_t)(parser_count(parser, PATCHES) - pattern.first_patch);
    pattern.untyped = instruction_info(&pattern.in)->form == FORM_COPY &&
                      !value_of(&line, "dtype") && !pattern.in.copy.pad && !pattern.in.copy.atomic;
    return parser_push(parser, PATTERNS, &pattern);
}
