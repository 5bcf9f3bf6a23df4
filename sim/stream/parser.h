/* What the parts of the stream parser share. Each parse_ function takes the reader's current line.
 */
#pragma once

#include "sim/stream/script.h"

/* It is compiled for each type that a call gives it. */
typedef struct Function {
    char name[MAX_NAME_BYTES];
    const char *text;
    const char *place; /* of the text in the stream's */
    AivSite site;
    const struct VfProgram *programs[AIV_DTYPE_COUNT];
    bool called;
} Function;

/* Most lines of a recorded stream repeat a recent one, and need not be parsed or stored again. */
typedef struct KnownLine {
    const char *place;
    size_t length;
    size_t pattern;
    int group;
    size_t buffer_names; /* how many there were: a new one can change what the line means */
} KnownLine;

enum { KNOWN_LINES = 1024 };

typedef struct TensorName {
    char text[MAX_NAME_BYTES];
} TensorName;

typedef struct OpenLoop {
    const char *place;
    size_t step, control;
} OpenLoop;

typedef struct Parser {
    Reader reader;
    Stream *stream;
    AivError *error;

    Scope scope;
    OpenLoop loops[MAX_VARIABLES]; /* by their variables */
    Section section;               /* the one that is open */
    int block_ranges;
    int64_t highest_block;
    const char *highest_block_place; /* NULL while no line has named a block */

    uint32_t settings_given; /* a bit for each, by its row in the table of directives */
    bool blocks_given;
    ARRAY(TensorName) tensor_names;
    ARRAY(uint8_t) data;    /* of the last tensor, so far */
    const char *data_place; /* where that began; NULL if it has none */
    ARRAY(Function) functions;
    KnownLine known_lines[KNOWN_LINES]; /* by hash; only lines outside loops */
} Parser;

/* Fills in a stream that has only its path. */
bool parse_stream(Stream *stream, StreamText text, AivError *error);

/* Adds its pattern, and gives the group of its site. */
bool parse_instruction(Parser *parser, Opcode opcode, int *group);

bool parse_tensor(Parser *parser);
bool parse_data(Parser *parser);
bool parse_function(Parser *parser); /* the line is not split */

/* Refuses a tensor whose `data` has stopped short. */
bool parser_finish_data(Parser *parser);

/* Refuses a function that nothing calls, if it has a mistake or the name of another. */
bool parser_check_functions(Parser *parser);

/* The function that `name` names, for a T; or NULL, with the error set. */
const struct VfProgram *parser_find_program(Parser *parser, const char *name, AivDtype dtype);

/* Reads an operand of any kind from KIND_INTEGER on. What is not known yet becomes a patch. */
bool parse_value(Parser *parser, const Operand *operand, const char *text, Statement *statement);

/* Reads the name on a `buffer` line, and gives its index in the stream's. */
bool parse_buffer_name(Parser *parser, const char *text, int32_t *index);

/* The index of the buffer name or the tensor that `length` bytes name, or -1. */
int parser_find_buffer(const Parser *parser, const char *name, size_t length);
int parser_find_tensor(const Parser *parser, const char *name, size_t length);

/* Refuses a name that is not an identifier, with or without an index, or that is too long. */
bool parser_check_name(const Parser *parser, const char *name);

static inline size_t parser_count(const Parser *parser, Part part) {
    return parser->stream->parts[part]->count;
}

static inline bool parser_push(Parser *parser, Part part, const void *item) {
    return paged_push(parser->stream->parts[part], item, parser->error);
}

/* Gives the stream `memory`, which may be NULL, to free. Returns it; or NULL, with the error set.
 */
void *parser_keep(Parser *parser, void *memory);

/* A file's path as seen from the stream's folder, kept by the stream; or NULL, with the error set.
 */
const char *parser_path(Parser *parser, const char *path);

/* Puts the place of `at` on the error that another module has just left. */
static inline bool parser_locate(const Parser *parser, const char *at) {
    return reader_locate(&parser->reader, reader_place(&parser->reader, at));
}
