#include "sim/stream/reader.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"

const char *reader_skip_spaces(const char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

size_t reader_identifier_length(const char *text) {
    size_t length = 0;
    if (isdigit((unsigned char)text[0]))
        return 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

size_t reader_name_length(const char *text) {
    size_t length = reader_identifier_length(text);
    if (length == 0 || text[length] != '[')
        return length;
    size_t digits = strspn(text + length + 1, "0123456789");
    return digits > 0 && text[length + 1 + digits] == ']' ? length + digits + 2 : length;
}

/* ---- Mistakes ---- */

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

/* CRLF is one break, and counts at its LF. */
static int count_breaks(const Reader *reader, const char *from, const char *to) {
    int breaks = 0;
    for (const char *at = from; at < to; at++)
        breaks += *at == '\n' || (*at == '\r' && (at + 1 == reader->end || at[1] != '\n'));
    return breaks;
}

static bool continues_character(char c) {
    return (c & 0xC0) == 0x80;
}

bool reader_locate(const Reader *reader, const char *place) {
    enum { CONTEXT_BYTES = 100 };
    if (reader->error->status != AIV_REFUSED)
        return false;
    const char *start = place, *end = place;
    while (start > reader->text && !is_line_end(start[-1]) && place - start < CONTEXT_BYTES)
        start--;
    while (end < reader->end && !is_line_end(*end) && end - place < CONTEXT_BYTES)
        end++;
    while (start < place && continues_character(*start))
        start++;
    while (end > place && end < reader->end && continues_character(*end))
        end--;

    char shown[2 * CONTEXT_BYTES + 1] = "";
    int column = 0;
    for (const char *at = start; at < end; at++) {
        shown[at - start] = iscntrl((unsigned char)*at) ? ' ' : *at;
        column += at < place && !continues_character(*at);
    }
    AivError cause = *reader->error;
    return aiv_refuse(reader->error, "%s:%d: %.1000s\n    %s\n    %*s^", reader->path,
                      1 + count_breaks(reader, reader->text, place), cause.message, shown, column,
                      "");
}

const char *reader_place(const Reader *reader, const char *at) {
    return reader->line + (at - reader->copy);
}

bool reader_fail(const Reader *reader, const char *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, sizeof reader->error->message, format, arguments);
    va_end(arguments);
    reader->error->status = AIV_REFUSED;
    return reader_locate(reader, reader_place(reader, at));
}

bool reader_expect_words(const Reader *reader, int least, int most, const char *usage) {
    for (int i = 0; i < reader->word_count; i++)
        if (i >= most || reader->words[i].key)
            return reader_fail(reader, word_start(&reader->words[i]),
                               "unexpected '%.40s'; the line is written `%s`",
                               word_start(&reader->words[i]), usage);
    return reader->word_count >= least ||
           reader_fail(reader, reader->keyword, "something is missing; the line is written `%s`",
                       usage);
}

bool reader_choose(const Reader *reader, const char *text, const char *const *choices, int *index) {
    for (*index = 0; choices[*index]; ++*index)
        if (strcasecmp(text, choices[*index]) == 0)
            return true;
    char list[512] = "";
    for (int i = 0; choices[i]; i++) {
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", choices[i]);
    }
    return reader_fail(reader, text, "'%.40s' is not one of %s", text, list);
}

/* ---- Lines ---- */

enum { PIECE_BYTES = 256 << 10 };

/* What is given back can still be read, as by a line that repeats a recent one. */
static void give_back(const StreamText *text, size_t first_piece, size_t pieces) {
    size_t start = first_piece * PIECE_BYTES;
    if (text->mapped)
        madvise((char *)text->start + start,
                (size_t)aiv_min((int64_t)(pieces * PIECE_BYTES), (int64_t)(text->bytes - start)),
                MADV_DONTNEED);
}

static bool look_through(Reader *reader) {
    const StreamText *text = &reader->whole;
    for (size_t at = 0; at < text->bytes; at += PIECE_BYTES) {
        size_t bytes = (size_t)aiv_min(PIECE_BYTES, (int64_t)(text->bytes - at));
        if (memchr(text->start + at, '\0', bytes))
            return aiv_refuse(reader->error,
                              "%s holds NUL bytes; a stream is UTF-8 text, not UTF-16 or binary",
                              reader->path);
        reader->hash = hash_bytes(reader->hash, text->start + at, bytes);
        give_back(text, at / PIECE_BYTES, 1);
    }
    return true;
}

bool reader_open(Reader *reader, const char *path, StreamText text, AivError *error) {
    size_t mark = text.bytes >= 3 && memcmp(text.start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *reader = (Reader){path,
                       text,
                       .text = text.start + mark,
                       .end = text.start + text.bytes,
                       .line_number = 1,
                       .error = error};
    reader->line = reader->next_line = reader->text;
    if (!look_through(reader))
        return false;
    reader->copy = malloc(MAX_LINE_BYTES + 1);
    return reader->copy || error_memory(error);
}

void reader_close(Reader *reader) {
    free(reader->copy);
}

static bool copy_line(Reader *reader) {
    reader->line_number += count_breaks(reader, reader->line, reader->next_line);
    reader->line = reader->next_line;
    while (reader->pieces_passed + 1 < (size_t)(reader->line - reader->whole.start) / PIECE_BYTES)
        give_back(&reader->whole, reader->pieces_passed++, 2);
    size_t length = 0, room = (size_t)(reader->end - reader->line);
    while (length < room && length <= MAX_LINE_BYTES && !is_line_end(reader->line[length]))
        length++;
    if (length > MAX_LINE_BYTES)
        return reader_fail(reader, reader->copy, "the line is longer than the limit of %d bytes",
                           MAX_LINE_BYTES);
    memcpy(reader->copy, reader->line, length);
    reader->copy[length] = '\0';
    reader->next_line = reader->line + length + (length < room);
    return true;
}

/* Cuts off a comment and a last semicolon. Text from a web page has no-break spaces; each becomes
 * two spaces, so that places in the copy stay those of the text. */
static void tidy_line(char *line) {
    bool quoted = false;
    char *at = line;
    for (; *at && (quoted || (*at != '#' && (at[0] != '/' || at[1] != '/'))); at++) {
        if (quoted && at[0] == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
        else if (!quoted && at[0] == '\xC2' && at[1] == '\xA0')
            at[0] = at[1] = ' ';
    }
    while (!quoted && at > line && strchr(" \t;", at[-1]))
        at--;
    *at = '\0';
}

bool reader_resume_at(Reader *reader, const char *place) {
    reader->next_line = place;
    if (!copy_line(reader))
        return false;
    tidy_line(reader->copy);
    return true;
}

bool reader_next_line(Reader *reader) {
    reader->keyword = NULL;
    while (!reader->keyword && reader->next_line < reader->end) {
        if (!reader_resume_at(reader, reader->next_line))
            return false;
        char *start = (char *)reader_skip_spaces(reader->copy);
        reader->keyword = *start ? start : NULL;
    }
    return true;
}

/* The code of a character of three bytes that is a space, a sign or a mark; or 0. */
static unsigned foreign_punctuation(const char *at) {
    if ((at[0] & 0xF0) != 0xE0 || !continues_character(at[1]) || !continues_character(at[2]))
        return 0;
    unsigned code = (at[0] & 0x0FU) << 12 | (at[1] & 0x3FU) << 6 | (at[2] & 0x3FU);
    return code >> 8 == 0x20 || code >> 8 == 0x22 || code >> 6 == 0x3000 >> 6 || code >> 8 == 0xFF
               ? code
               : 0;
}

bool reader_blame_punctuation(Reader *reader) {
    if (reader->error->status != AIV_REFUSED || !reader_resume_at(reader, reader->line))
        return false;
    bool quoted = false;
    for (const char *at = reader->copy; *at; at++) {
        quoted ^= *at == '"';
        unsigned code = quoted ? 0 : foreign_punctuation(at);
        if (code)
            return reader_fail(
                reader, at,
                "unexpected '%.3s' (U+%04X); a stream's digits and punctuation are ASCII", at,
                code);
    }
    return false;
}

/* ---- Words ---- */

/* Replaces the quoted text at *at by what it stands for, and moves past it. */
static bool unquote(const Reader *reader, char **at) {
    char *start = *at, *from = start + 1, *to = start, quote = *start;
    for (; *from && *from != quote; from++) {
        bool escaped = from[0] == '\\' && from[1] && strchr("\"\\nr", from[1]);
        from += escaped;
        *to++ = !escaped ? *from : *from == 'n' ? '\n' : *from == 'r' ? '\r' : *from;
    }
    if (!*from)
        return reader_fail(reader, start, "the quotation has no end");
    *to = '\0';
    *at = from + 1;
    return true;
}

static bool is_operator(char c) {
    return c && strchr("+-*/%:", c);
}

/* Whether the spaces from `gap` up to `next` lie inside a value. */
static bool value_goes_on(const char *gap, const char *next) {
    bool is_sign = *next == '-' && next == reader_skip_spaces(next + 1) - 1;
    return *next && (is_operator(gap[-1]) || (is_operator(*next) && !is_sign));
}

/* After a key, a comma just before a number goes on with a list, as in shape=2,3. */
static bool comma_ends_value(const char *comma, bool has_key) {
    return *comma == ',' &&
           !(has_key && (isdigit((unsigned char)comma[1]) || comma[1] == '-' || comma[1] == '.'));
}

static char *value_end(char *at, bool has_key) {
    for (int depth = 0; *at;) {
        char *next = (char *)reader_skip_spaces(at);
        bool parted = next > at ? !value_goes_on(at, next) : comma_ends_value(at, has_key);
        if (!*next || (depth <= 0 && parted))
            break;
        depth += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        at = next + 1;
    }
    return at;
}

static bool read_word(const Reader *reader, char **at, Word *word) {
    char *key_end = *at + reader_identifier_length(*at);
    const char *after_key = reader_skip_spaces(key_end);
    *word = (Word){.value = *at};
    if (key_end > *at && *after_key == '=') {
        *word = (Word){*at, (char *)reader_skip_spaces(after_key + 1)};
        *key_end = '\0';
        bool next_is_key =
            word->value > after_key + 1 &&
            *reader_skip_spaces(word->value + reader_identifier_length(word->value)) == '=';
        if (!*word->value || *word->value == ',' || next_is_key)
            return reader_fail(reader, after_key, "%.40s= needs a value", word->key);
    }
    *at = word->value;
    if (**at == '"' || **at == '\'')
        return unquote(reader, at);
    char *end = value_end(*at, word->key);
    *at = end + (*end != '\0');
    *end = '\0';
    return true;
}

bool reader_split(Reader *reader) {
    char *at = reader->keyword + strcspn(reader->keyword, " \t");
    if (*at)
        *at++ = '\0';
    for (reader->word_count = 0; *(at += strspn(at, " \t,")); reader->word_count++) {
        if (reader->word_count == MAX_LINE_WORDS)
            return reader_fail(reader, at, "the line has more than %d operands", MAX_LINE_WORDS);
        if (!read_word(reader, &at, &reader->words[reader->word_count]))
            return false;
    }
    return true;
}
