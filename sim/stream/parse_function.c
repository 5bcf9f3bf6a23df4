/* Vector functions in a stream. Only their names and extents are found here; sim/vf reads them. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/stream/parser.h"
#include "sim/vf/vf.h"

static bool starts(const char *at, const char *end, const char *pair) {
    return end - at >= 2 && at[0] == pair[0] && at[1] == pair[1];
}

/* The place after the brace that closes the function; or NULL. */
static const char *function_end(const char *at, const char *end) {
    for (int64_t depth = 0; at < end; at++) {
        if (*at == '#' || starts(at, end, "//")) {
            while (at + 1 < end && at[1] != '\n' && at[1] != '\r')
                at++;
        } else if (starts(at, end, "/*")) {
            at = memmem(at + 2, (size_t)(end - at - 2), "*/", 2);
            if (!at)
                return NULL;
            at++;
        } else if (*at == '"') {
            for (at++; at < end && *at != '"' && *at != '\n' && *at != '\r'; at++)
                at += *at == '\\' && at + 1 < end;
        } else if (*at == '{') {
            depth++;
        } else if (*at == '}' && --depth <= 0) {
            return at + 1;
        }
    }
    return NULL;
}

static bool parse_name(const Reader *reader, Function *function) {
    const char *name =
        reader_skip_spaces(reader->keyword + reader_identifier_length(reader->keyword));
    if (*name == '(' && strchr(name, ')'))
        name = reader_skip_spaces(strchr(name, ')') + 1);
    size_t length = reader_identifier_length(name);
    if (length == 0 || length >= MAX_NAME_BYTES)
        return reader_fail(reader, name, "expected the function's name, of at most %d bytes",
                           MAX_NAME_BYTES - 1);
    memcpy(function->name, name, length);
    return true;
}

/* Only a comment may follow the closing brace. */
static bool parse_tail(Parser *parser, const char *end) {
    Reader *reader = &parser->reader;
    if (!reader_resume_at(reader, end))
        return false;
    const char *tail = text_trim(reader->copy);
    return !*tail || reader_fail(reader, tail, "unexpected '%.40s' after the function", tail);
}

bool parse_function(Parser *parser) {
    const Reader *reader = &parser->reader;
    Function function = {.place = reader_place(reader, reader->keyword),
                         .site = {reader->path, reader->line_number}};
    const char *end = function_end(function.place, reader->end);
    if (!parse_name(reader, &function))
        return false;
    if (!end)
        return reader_fail(reader, reader->keyword, "the function has no closing }");
    if (parser->functions.count == MAX_FUNCTIONS)
        return reader_fail(reader, reader->keyword, "a stream may have at most %d functions",
                           MAX_FUNCTIONS);
    char *text = parser_keep(parser, strndup(function.place, (size_t)(end - function.place)));
    if (!text)
        return false;
    for (size_t i = 0; i < reader_identifier_length(text); i++)
        text[i] |= 'a' - 'A';
    for (char *at = text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            *at = '\n';
    function.text = text;
    return parse_tail(parser, end) &&
           (ARRAY_PUSH(&parser->functions, function) || error_memory(parser->error));
}

static const VfProgram *compile(Parser *parser, Function *function, AivDtype dtype) {
    size_t offset = 0;
    if (function->programs[dtype])
        return function->programs[dtype];
    VfProgram *program = vf_compile(function->text, &function->site, dtype, &offset, parser->error);
    if (!program) {
        reader_locate(&parser->reader, function->place + offset);
    } else if (ARRAY_PUSH(&parser->stream->programs, program)) {
        function->programs[dtype] = program;
    } else {
        vf_free(program);
        error_memory(parser->error);
    }
    return function->programs[dtype];
}

const VfProgram *parser_find_program(Parser *parser, const char *name, AivDtype dtype) {
    if (!parser_check_name(parser, name))
        return NULL;
    size_t length = reader_identifier_length(name);
    long wanted = name[length] ? strtol(name + length + 1, NULL, 10) : 0, seen = 0;
    Function *found = NULL;
    for (size_t i = 0; i < parser->functions.count; i++) {
        Function *function = &parser->functions.items[i];
        if (strncmp(function->name, name, length) == 0 && !function->name[length] &&
            seen++ == wanted)
            found = function;
    }
    if (found) {
        found->called = true;
        return compile(parser, found, dtype);
    }
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < parser->functions.count; i++)
        nearest_consider(&nearest, parser->functions.items[i].name);
    reader_fail(&parser->reader, name, "no function above is named '%s'%s", name,
                nearest_hint(&nearest).text);
    return NULL;
}

bool parser_check_functions(Parser *parser) {
    for (size_t i = 0; i < parser->functions.count; i++) {
        Function *function = &parser->functions.items[i];
        int namesakes = 0;
        for (size_t j = 0; j < i; j++)
            namesakes += strcmp(parser->functions.items[j].name, function->name) == 0;
        if (namesakes && !function->called) {
            aiv_refuse(parser->error, "a function above has this name, and no call says %s[%d]",
                       function->name, namesakes);
            return reader_locate(&parser->reader, function->place);
        }
        /* Nothing says whether its T is an integer or a float. */
        if (!function->called && !compile(parser, function, AIV_UINT32) &&
            !compile(parser, function, AIV_FLOAT32))
            return false;
    }
    return true;
}
