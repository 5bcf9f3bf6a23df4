/* The `gm` line, and the `data` lines that may carry on from it. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/stream/parser.h"

enum { ROLE, LABEL, DTYPE, SHAPE, SEED, RANGE, SPECIALS, FILE_NAME, DATA, ATTRIBUTE_COUNT };

static const char *const keys[] = {"role",  "label",    "dtype", "shape", "seed",
                                   "range", "specials", "file",  "data",  NULL};

/* The value of each attribute on a line, or NULL. */
typedef char *Attributes[ATTRIBUTE_COUNT];

int parser_find_tensor(const Parser *parser, const char *name, size_t length) {
    for (size_t i = 0; i < parser->tensor_names.count; i++) {
        const char *known = parser->tensor_names.items[i].text;
        if (strncmp(known, name, length) == 0 && !known[length])
            return (int)i;
    }
    return -1;
}

/* A word without = is a type, a role, or a key whose value is the next word. */
static int sort_bare_word(const Word **word, const Word *end) {
    for (int i = 0; keys[i] && *word + 1 < end && !(*word)[1].key; i++)
        if (strcasecmp((*word)->value, keys[i]) == 0) {
            ++*word;
            return i;
        }
    return dtype_parse((*word)->value, &(AivDtype){0}, &(AivError){0}) ? DTYPE : ROLE;
}

static bool sort_attributes(const Reader *reader, Attributes given) {
    const Word *end = reader->words + reader->word_count;
    for (const Word *word = reader->words + 2; word < end; word++) {
        const char *start = word_start(word);
        int attribute = word->key ? ROLE : sort_bare_word(&word, end);
        if (word->key && !reader_choose(reader, word->key, keys, &attribute))
            return false;
        if (given[attribute])
            return reader_fail(reader, start,
                               word->key || attribute != ROLE ? "this is given twice"
                                                              : "expected KEY=VALUE");
        given[attribute] = word->value;
    }
    const char *seeded = given[SEED] ?: given[RANGE] ?: given[SPECIALS];
    if ((seeded != NULL) + (given[FILE_NAME] != NULL) + (given[DATA] != NULL) > 1)
        return reader_fail(reader, given[DATA] ?: given[FILE_NAME],
                           "a tensor's contents are seeded, or from a file, or data: give one");
    return true;
}

static AivTensorType flat_type(AivDtype dtype, int64_t bytes) {
    return (AivTensorType){dtype, {1, {bytes / aiv_dtype_bytes(dtype)}}};
}

static bool parse_type(Parser *parser, Attributes given, int64_t bytes, AivTensorType *type) {
    AivDtype dtype = bytes % 4 == 0 ? AIV_FLOAT32 : AIV_UINT8;
    if (given[DTYPE] && !dtype_parse(given[DTYPE], &dtype, parser->error))
        return parser_locate(parser, given[DTYPE]);
    *type = flat_type(dtype, bytes);
    return !given[SHAPE] || shape_parse(given[SHAPE], &type->shape, parser->error) ||
           parser_locate(parser, given[SHAPE]);
}

/* A .npy file knows its own type, so it is held only to what the line states. */
static bool open_file(Parser *parser, Attributes given, AivTensorType *type, Contents *contents) {
    TensorFile *file = calloc(1, sizeof *file);
    if (!file || !ARRAY_PUSH(&parser->stream->files, file)) {
        free(file);
        return error_memory(parser->error);
    }
    const char *path = parser_path(parser, given[FILE_NAME]);
    bool raw = path && !text_has_suffix(path, ".npy");
    if (!path || !tensor_file_open(file, path, raw || given[DTYPE] ? &type->dtype : NULL,
                                   raw || given[SHAPE] ? &type->shape : NULL, parser->error))
        return parser_locate(parser, given[FILE_NAME]);
    *type = file->type;
    *contents = (Contents){CONTENTS_FILE, .file = file};
    return true;
}

/* Reads numbers with `:`, `,` or `..` between them, and perhaps brackets around. */
static bool parse_reals(const Reader *reader, char *text, int most, double *values, int *count) {
    size_t length = strlen(text);
    if (length >= 2 && strchr("([", text[0]) && strchr(")]", text[length - 1]))
        text[0] = text[length - 1] = ' ';
    for (char *dots = text; (dots = strstr(dots, ".."));) {
        dots[0] = ':';
        dots[1] = ' ';
    }
    *count = 0;
    for (char *item; (item = strsep(&text, ":,")); ++*count) {
        if (*count == most)
            return reader_fail(reader, item, "expected at most %d numbers", most);
        if (!text_parse_real(text_trim(item), &values[*count]))
            return reader_fail(reader, item, "'%.40s' is not a number", item);
    }
    return true;
}

static bool parse_seeded(const Reader *reader, Attributes given, Contents *contents) {
    ValueRange *range = &contents->range;
    if (given[SEED] && !text_parse_unsigned(given[SEED], &contents->seed))
        return reader_fail(reader, given[SEED], "a seed is a whole number that is not negative");
    if (given[RANGE]) {
        double ends[2];
        int count;
        if (!parse_reals(reader, given[RANGE], 2, ends, &count))
            return false;
        if (count < 2 || !(ends[0] <= ends[1]))
            return reader_fail(reader, given[RANGE], "a range is LOW:HIGH, with LOW at most HIGH");
        *range = (ValueRange){true, ends[0], ends[1]};
    }
    return !given[SPECIALS] || parse_reals(reader, given[SPECIALS], MAX_SPECIAL_VALUES,
                                           range->specials, &range->special_count);
}

static bool parse_contents(Parser *parser, Attributes given, TensorRole role, AivTensorType *type,
                           Contents *contents) {
    if (given[FILE_NAME])
        return open_file(parser, given, type, contents);
    bool is_read = role == TENSOR_INPUT || role == TENSOR_CONSTANT;
    if (!is_read && !given[SEED] && !given[RANGE] && !given[SPECIALS])
        return true;
    *contents = (Contents){CONTENTS_SEEDED, given[DTYPE] ? type->dtype : AIV_FLOAT32,
                           FIRST_SEED + (uint64_t)parser->stream->launch.tensor_count};
    return parse_seeded(&parser->reader, given, contents);
}

static LaunchTensor *last_tensor(const Parser *parser) {
    return &parser->stream->launch.tensors[parser->stream->launch.tensor_count - 1];
}

static bool add_data(Parser *parser, const char *text) {
    const Reader *reader = &parser->reader;
    parser->data_place = parser->data_place ?: reader_place(reader, text);
    for (text = text_after_prefix(text, "0x") ?: text; *(text += strspn(text, " _")); text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]))
            return reader_fail(reader, text, "expected two hex digits for each byte");
        if ((int64_t)parser->data.count == last_tensor(parser)->bytes)
            return reader_fail(reader, text, "the data goes on past the tensor's %zu bytes",
                               parser->data.count);
        if (!ARRAY_PUSH(&parser->data, (uint8_t)strtol((char[]){text[0], text[1], 0}, NULL, 16)))
            return error_memory(parser->error);
    }
    return true;
}

bool parse_data(Parser *parser) {
    const Reader *reader = &parser->reader;
    if (!parser->data_place)
        return reader_fail(reader, reader->keyword, "`data` carries on from a `gm` line's data=");
    for (int i = 0; i < reader->word_count; i++)
        if (!add_data(parser, reader->words[i].value))
            return false;
    return true;
}

bool parser_finish_data(Parser *parser) {
    if (!parser->data_place)
        return true;
    LaunchTensor *tensor = last_tensor(parser);
    if ((int64_t)parser->data.count < tensor->bytes) {
        aiv_refuse(parser->error,
                   "the data gives %zu of the tensor's %" PRId64 " bytes; for one value all "
                   "through, write range=0:0 or the like",
                   parser->data.count, tensor->bytes);
        return reader_locate(&parser->reader, parser->data_place);
    }
    uint8_t *bytes = parser->data.items;
    memset(&parser->data, 0, sizeof parser->data);
    parser->data_place = NULL;
    if (bytes)
        tensor->contents = (Contents){CONTENTS_BYTES, .bytes = bytes};
    return !bytes || parser_keep(parser, bytes);
}

static bool parse_name_and_size(Parser *parser, int64_t *bytes) {
    const Reader *reader = &parser->reader;
    const Word *words = reader->words;
    if (reader->word_count < 2 || words[0].key ||
        (words[1].key && strcasecmp(words[1].key, "bytes") != 0))
        return reader_fail(reader, reader->keyword, "the line starts `gm NAME BYTES`");
    const char *name = words[0].value;
    if (!parser_check_name(parser, name))
        return false;
    if (parser_find_tensor(parser, name, strlen(name)) >= 0)
        return reader_fail(reader, name, "there is already a tensor named '%s'", name);
    if (parser->stream->launch.tensor_count == MAX_GM_TENSORS)
        return reader_fail(reader, name, "a launch may have at most %d tensors", MAX_GM_TENSORS);
    return expression_parse_constant(reader, "a tensor's bytes", words[1].value, 0,
                                     MAX_TENSOR_BYTES, bytes);
}

bool parse_tensor(Parser *parser) {
    const Reader *reader = &parser->reader;
    Launch *launch = &parser->stream->launch;
    Attributes given = {0};
    AivTensorType type = {0};
    Contents contents = {CONTENTS_POISON};
    int64_t bytes = 0;
    int role = TENSOR_INPUT;
    if (!parse_name_and_size(parser, &bytes) || !sort_attributes(reader, given) ||
        (given[ROLE] && !reader_choose(reader, given[ROLE], tensor_role_words, &role)) ||
        !parse_type(parser, given, bytes, &type) ||
        !parse_contents(parser, given, role, &type, &contents))
        return false;
    if (bytes % aiv_dtype_bytes(type.dtype) != 0)
        return reader_fail(reader, reader->words[1].value,
                           "%" PRId64 " bytes are not a whole number of %s elements", bytes,
                           aiv_dtype_name(type.dtype));
    if (shape_bytes(&type.shape, type.dtype) != bytes)
        return reader_fail(reader, reader->words[1].value,
                           "%" PRId64 " bytes are not the size of %s elements of %s", bytes,
                           shape_text(&type.shape).text, aiv_dtype_name(type.dtype));

    const char *name = reader->words[0].value, *label = given[LABEL] ?: name;
    LaunchTensor *tensor = launch_add_tensor(launch, label, role, &type, parser->error);
    if (!tensor)
        return parser_locate(parser, label);
    tensor->contents = contents;
    TensorName kept = {0};
    memcpy(kept.text, name, strlen(name));
    if (!ARRAY_PUSH(&parser->tensor_names, kept))
        return error_memory(parser->error);
    return !given[DATA] || add_data(parser, given[DATA]);
}
