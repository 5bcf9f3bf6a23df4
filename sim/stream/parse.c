/* The lines of a stream that give it its shape: settings, sections, tiles and loops. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/stream/parser.h"

void *parser_keep(Parser *parser, void *memory) {
    if (memory && ARRAY_PUSH(&parser->stream->memory, memory))
        return memory;
    free(memory);
    error_memory(parser->error);
    return NULL;
}

const char *parser_path(Parser *parser, const char *path) {
    const char *stream = parser->stream->path, *slash = strrchr(stream, '/');
    int folder_length = slash && path[0] != '/' ? (int)(slash + 1 - stream) : 0;
    char *joined;
    bool made = asprintf(&joined, "%.*s%s", folder_length, stream, path) >= 0;
    return parser_keep(parser, made ? joined : NULL);
}

bool parser_check_name(const Parser *parser, const char *name) {
    size_t length = reader_name_length(name);
    if (length == 0 || name[length])
        return reader_fail(&parser->reader, name + length,
                           "a name is letters, digits and _, and starts with a letter");
    return length < MAX_NAME_BYTES ||
           reader_fail(&parser->reader, name, "the name is longer than the limit of %d bytes",
                       MAX_NAME_BYTES - 1);
}

/* Its site is the current line. */
static bool add_step(Parser *parser, StepKind kind, size_t index, int group) {
    AivSite site = {parser->stream->path, parser->reader.line_number, group};
    return parser_push(parser, STEPS, &(Step){site, kind, (uint32_t)index});
}

static const char *first_value(const Parser *parser) {
    return parser->reader.words[0].value;
}

/* ---- Settings ---- */

static bool parse_chip(Parser *parser) {
    const Reader *reader = &parser->reader;
    const Word *label = &reader->words[1];
    if (reader->word_count == 2 && label->key && strcasecmp(label->key, "label") == 0)
        snprintf(parser->stream->chip_label, MAX_NAME_BYTES, "%s", label->value);
    else if (!reader_expect_words(reader, 1, 1, "chip NAME"))
        return false;
    const char *name = first_value(parser);
    bool is_file = strchr(name, '/') || text_has_suffix(name, ".ini");
    name = is_file ? parser_path(parser, name) : parser_keep(parser, strdup(name));
    parser->stream->chip = (ChipLine){NULL, name, parser->reader.line_number};
    return name != NULL;
}

static bool parse_chip_set(Parser *parser) {
    const Reader *reader = &parser->reader;
    for (int i = 0; i < reader->word_count; i++) {
        const Word *word = &reader->words[i];
        if (!word->key)
            return reader_fail(reader, word->value, "expected KEY=VALUE");
        ChipLine change = {parser_keep(parser, strdup(word->key)),
                           parser_keep(parser, strdup(word->value)), reader->line_number};
        if (!change.key || !change.value || !ARRAY_PUSH(&parser->stream->chip_changes, change))
            return error_memory(parser->error);
    }
    return true;
}

static bool parse_blocks(Parser *parser) {
    parser->blocks_given = true;
    return expression_parse_constant(&parser->reader, "blocks", first_value(parser), 0, MAX_BLOCKS,
                                     &parser->stream->launch.blocks);
}

static bool parse_local_memory(Parser *parser) {
    return expression_parse_constant(&parser->reader, "local_memory", first_value(parser),
                                     INT64_MIN, INT64_MAX,
                                     &parser->stream->launch.local_memory_bytes);
}

static bool parse_first_launch(Parser *parser) {
    parser->stream->launch.first_launch = true;
    return true;
}

static bool parse_release_reserves(Parser *parser) {
    parser->stream->launch.release_reserves = true;
    return true;
}

static bool parse_from_source(Parser *parser) {
    parser->stream->launch.from_source = true;
    return true;
}

static bool parse_either(Parser *parser, const char *off, const char *on, bool *setting) {
    int index;
    bool chosen = reader_choose(&parser->reader, first_value(parser),
                                (const char *[]){off, on, NULL}, &index);
    *setting = index == 1;
    return chosen;
}

static bool parse_simt_stores(Parser *parser) {
    return parse_either(parser, "lane", "masked", &parser->stream->launch.masked_simt_stores);
}

static bool parse_l2(Parser *parser) {
    return parse_either(parser, "cold", "warm", &parser->stream->launch.warm_l2);
}

/* ---- Sections ---- */

static bool close_section(Parser *parser) {
    Stream *stream = parser->stream;
    Section *section = &parser->section;
    Sections *list = section->first_block == section->last_block ? &stream->own : &stream->shared;
    section->end_step = parser_count(parser, STEPS);
    return section->first_step == section->end_step || ARRAY_PUSH(list, *section) ||
           error_memory(parser->error);
}

static bool parse_block_range(Parser *parser, char *text, Section *section) {
    const Reader *reader = &parser->reader;
    char *mark = strpbrk(text + (*text != '\0'), ":-");
    if (mark)
        *mark = '\0';
    if (!expression_parse_constant(reader, "a block", text, 0, MAX_BLOCKS - 1,
                                   &section->first_block) ||
        !expression_parse_constant(reader, "the last block", mark ? mark + 1 : text,
                                   section->first_block, MAX_BLOCKS - 1, &section->last_block))
        return false;
    if (mark && ++parser->block_ranges > MAX_BLOCK_RANGES)
        return reader_fail(reader, text, "a stream may have at most %d ranges of blocks",
                           MAX_BLOCK_RANGES);
    if (section->last_block >= parser->highest_block) {
        parser->highest_block = section->last_block;
        parser->highest_block_place = reader_place(reader, text);
    }
    return true;
}

static bool parse_block(Parser *parser) {
    char *text = parser->reader.words[0].value;
    if (!close_section(parser))
        return false;
    parser->section = (Section){0, MAX_BLOCKS, parser_count(parser, STEPS)};
    return strcasecmp(text, "all") == 0 || parse_block_range(parser, text, &parser->section);
}

static int compare_sections(const void *left, const void *right) {
    const Section *a = left, *b = right;
    if (a->first_block != b->first_block)
        return a->first_block < b->first_block ? -1 : 1;
    return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

static bool finish_sections(Parser *parser) {
    Stream *stream = parser->stream;
    if (!close_section(parser))
        return false;
    if (stream->own.count > 0)
        qsort(stream->own.items, stream->own.count, sizeof(Section), compare_sections);
    if (!parser->blocks_given)
        stream->launch.blocks = parser->highest_block + 1;
    if (!parser->highest_block_place || parser->highest_block < stream->launch.blocks)
        return true;
    aiv_refuse(parser->error, "there is no block %" PRId64 " in a launch of %" PRId64,
               parser->highest_block, stream->launch.blocks);
    return reader_locate(&parser->reader, parser->highest_block_place);
}

/* ---- Tiles and loops ---- */

static bool add_control(Parser *parser, StepKind kind, Control control) {
    return add_step(parser, kind, parser_count(parser, CONTROLS), 0) &&
           parser_push(parser, CONTROLS, &control);
}

static bool parse_control(Parser *parser, StepKind kind) {
    Control control = {0};
    return expression_parse(&parser->reader, &parser->scope, first_value(parser),
                            &parser->stream->terms, &control.number) &&
           add_control(parser, kind, control);
}

static bool parse_tile(Parser *parser) {
    if (strcasecmp(first_value(parser), "none") == 0)
        return add_control(parser, STEP_TILE, (Control){{.constant = AIV_NO_TILE}});
    return parse_control(parser, STEP_TILE);
}

static bool parse_loop_variable(Parser *parser, char variable[MAX_NAME_BYTES]) {
    const Reader *reader = &parser->reader;
    if (reader->word_count != 3 || strcasecmp(reader->words[1].value, "as") != 0)
        return reader_fail(reader, reader->words[1].value, "expected `as NAME`");
    const char *name = reader->words[2].value;
    size_t length = reader_identifier_length(name);
    if (!parser_check_name(parser, name))
        return false;
    if (name[length])
        return reader_fail(reader, name + length, "a loop variable has no index");
    if (scope_find(&parser->scope, name, length) >= 0 ||
        parser_find_buffer(parser, name, length) >= 0)
        return reader_fail(reader, name, "the name '%s' is in use", name);
    memcpy(variable, name, length + 1);
    return true;
}

static bool parse_repeat(Parser *parser) {
    const Reader *reader = &parser->reader;
    int variable = parser->scope.count;
    if (variable == MAX_VARIABLES)
        return reader_fail(reader, reader->keyword, "loops nest deeper than the limit of %d",
                           MAX_LOOP_DEPTH);
    parser->loops[variable] =
        (OpenLoop){reader_place(reader, reader->keyword), parser_count(parser, STEPS),
                   parser_count(parser, CONTROLS)};
    parser->scope.names[variable][0] = '\0';
    if (!parse_control(parser, STEP_REPEAT) ||
        (reader->word_count > 1 && !parse_loop_variable(parser, parser->scope.names[variable])))
        return false;
    parser->scope.count++;
    return true;
}

static bool in_loop(const Parser *parser) {
    return parser->scope.count > FIRST_LOOP_VARIABLE;
}

static bool parse_end(Parser *parser) {
    if (!in_loop(parser))
        return reader_fail(&parser->reader, parser->reader.keyword, "no `repeat` is open");
    const OpenLoop *loop = &parser->loops[--parser->scope.count];
    Control *repeat = paged_change(parser->stream->parts[CONTROLS], loop->control, parser->error);
    if (!repeat)
        return false;
    repeat->partner = parser_count(parser, STEPS);
    return add_control(parser, STEP_END, (Control){.partner = loop->step});
}

/* ---- Lines ---- */

typedef enum Placing { ANYWHERE, OUTSIDE_LOOPS, ONCE } Placing;

typedef struct Directive {
    const char *keyword;
    bool (*parse)(Parser *parser);
    Placing placing;
    const char *usage; /* NULL if it checks its own words */
    int least_words, most_words;
} Directive;

static const Directive directives[] = {
    {"chip", parse_chip, ONCE},
    {"chip_set", parse_chip_set, OUTSIDE_LOOPS},
    {"blocks", parse_blocks, ONCE, "blocks COUNT", 1, 1},
    {"local_memory", parse_local_memory, ONCE, "local_memory BYTES", 1, 1},
    {"first_launch", parse_first_launch, ONCE, "first_launch", 0, 0},
    {"release_reserves", parse_release_reserves, ONCE, "release_reserves", 0, 0},
    {"from_source", parse_from_source, ONCE, "from_source", 0, 0},
    {"simt_stores", parse_simt_stores, ONCE, "simt_stores lane|masked", 1, 1},
    {"l2", parse_l2, ONCE, "l2 cold|warm", 1, 1},
    {"gm", parse_tensor, OUTSIDE_LOOPS},
    {"data", parse_data, OUTSIDE_LOOPS, "data HEX ...", 1, MAX_LINE_WORDS},
    {"block", parse_block, OUTSIDE_LOOPS, "block all|N|FIRST:LAST", 1, 1},
    {"tile", parse_tile, ANYWHERE, "tile N|none", 1, 1},
    {"repeat", parse_repeat, ANYWHERE, "repeat COUNT [as NAME]", 1, 3},
    {"end", parse_end, ANYWHERE, "end", 0, 0},
};

static bool parse_directive(Parser *parser, int row) {
    const Directive *directive = &directives[row];
    const Reader *reader = &parser->reader;
    if (directive->placing != ANYWHERE && in_loop(parser))
        return reader_fail(reader, reader->keyword,
                           "`%s` cannot stand in a loop; is `end` missing?", directive->keyword);
    if (directive->placing == ONCE && parser->settings_given >> row & 1)
        return reader_fail(reader, reader->keyword, "`%s` is given twice", directive->keyword);
    parser->settings_given |= 1U << row;
    return (!directive->usage || reader_expect_words(reader, directive->least_words,
                                                     directive->most_words, directive->usage)) &&
           directive->parse(parser);
}

static bool refuse_keyword(const Reader *reader) {
    ShortText typed =
        text_short("%.*s", (int)reader_identifier_length(reader->keyword), reader->keyword);
    Nearest nearest = {.word = typed.text};
    for (int i = 0; i < OPCODE_COUNT; i++)
        nearest_consider(&nearest, instruction_table[i].name);
    for (int i = 0; i < COUNT_OF(directives); i++)
        nearest_consider(&nearest, directives[i].keyword);
    return reader_fail(reader, reader->keyword, "unknown instruction '%.40s'%s", reader->keyword,
                       nearest_hint(&nearest).text);
}

static bool starts_with_word(const char *text, const char *word) {
    return text_after_prefix(text, word) == text + reader_identifier_length(text);
}

static bool means_the_same(const KnownLine *a, const KnownLine *b) {
    return a->length == b->length && a->buffer_names == b->buffer_names &&
           memcmp(a->place, b->place, a->length) == 0;
}

static bool parse_line(Parser *parser) {
    Reader *reader = &parser->reader;
    char *joint = reader->keyword + reader_identifier_length(reader->keyword);
    if (*joint == '-') /* as the option --simt-stores is spelled */
        *joint = '_';
    if (!starts_with_word(reader->keyword, "data") && !parser_finish_data(parser))
        return false;
    if (starts_with_word(reader->keyword, "simt") || starts_with_word(reader->keyword, "simd"))
        return parse_function(parser);

    KnownLine line = {reader_place(reader, reader->keyword), strlen(reader->keyword),
                      parser_count(parser, PATTERNS),
                      .buffer_names = parser->stream->buffer_names.count};
    KnownLine *known = &parser->known_lines[hash_bytes(0, line.place, line.length) % KNOWN_LINES];
    if (!in_loop(parser) && means_the_same(known, &line))
        return add_step(parser, STEP_INSTRUCTION, known->pattern, known->group);
    if (!reader_split(reader))
        return false;
    for (int i = 0; i < OPCODE_COUNT; i++)
        if (strcasecmp(reader->keyword, instruction_table[i].name) == 0) {
            if (!parse_instruction(parser, i, &line.group))
                return false;
            if (!in_loop(parser))
                *known = line;
            return add_step(parser, STEP_INSTRUCTION, line.pattern, line.group);
        }
    for (int i = 0; i < COUNT_OF(directives); i++)
        if (strcasecmp(reader->keyword, directives[i].keyword) == 0)
            return parse_directive(parser, i);
    return refuse_keyword(reader);
}

static bool parse_lines(Parser *parser) {
    Reader *reader = &parser->reader;
    if (!reader_next_line(reader))
        return false;
    if (!reader->keyword)
        return aiv_refuse(parser->error, "%s has no lines but blanks and comments", reader->path);
    while (reader->keyword) {
        if (!parse_line(parser))
            return reader_blame_punctuation(reader);
        if (!reader_next_line(reader))
            return false;
    }
    if (in_loop(parser)) {
        aiv_refuse(parser->error, "this loop has no `end`");
        return reader_locate(reader, parser->loops[parser->scope.count - 1].place);
    }
    return parser_finish_data(parser) && finish_sections(parser) && parser_check_functions(parser);
}

bool parse_stream(Stream *stream, StreamText text, AivError *error) {
    Parser parser = {
        .stream = stream,
        .error = error,
        .scope = {{[BLOCK_VARIABLE] = "block", [BLOCKS_VARIABLE] = "blocks"}, FIRST_LOOP_VARIABLE},
        .section = {0, MAX_BLOCKS}};
    bool parsed = reader_open(&parser.reader, stream->path, text, error) && parse_lines(&parser);
    stream->hash = parser.reader.hash;
    reader_close(&parser.reader);
    free(parser.tensor_names.items);
    free(parser.data.items);
    free(parser.functions.items);
    return parsed;
}
