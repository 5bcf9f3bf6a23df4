/* Cuts a stream's text into lines of words, and words its mistakes.
 *
 * A word is a value or `key=value`. Spaces or a comma end it, except inside brackets or quotes and
 * beside an operator, so `ub = a + 32` is one word and `buffer a 0 -32` is four. */
#pragma once

#include "sim/base/text.h"

enum { MAX_LINE_BYTES = 1 << 20, MAX_LINE_WORDS = 160 };

typedef struct Word {
    char *key; /* or NULL */
    char *value;
} Word;

typedef struct StreamText {
    const char *start;
    size_t bytes;
    bool mapped; /* from a file, so that the memory of what has been read can be given back */
} StreamText;

typedef struct Reader {
    const char *path;
    StreamText whole;
    uint64_t hash; /* of that */
    size_t pieces_passed;
    const char *text, *end;
    const char *line, *next_line; /* in `text` */
    int line_number;
    char *copy; /* of the line, without its comment; the words lie in it, at their own columns */
    char *keyword;
    Word words[MAX_LINE_WORDS]; /* those after the keyword */
    int word_count;
    AivError *error;
} Reader;

/* The text is borrowed. Close the reader even if this fails. */
bool reader_open(Reader *reader, const char *path, StreamText text, AivError *error);
void reader_close(Reader *reader);

/* Moves to the next line that is not blank, and finds its keyword, which is NULL at the end. */
bool reader_next_line(Reader *reader);

/* Cuts the rest of the line into words. */
bool reader_split(Reader *reader);

/* Moves on to a later place in the text, and takes the rest of that line as the current one. */
bool reader_resume_at(Reader *reader, const char *place);

/* Where a place in the line's copy lies in the text. */
const char *reader_place(const Reader *reader, const char *at);

/* These refuse the stream with a caret at a place in the line's copy, or anywhere in the text.
 * reader_locate() keeps the message that a call of another module has just left. */
AIV_PRINTF(3, 4) bool reader_fail(const Reader *reader, const char *at, const char *format, ...);
bool reader_locate(const Reader *reader, const char *place);

/* Refuses a line that has keys, or too few or too many words. `usage` shows a right one. */
bool reader_expect_words(const Reader *reader, int least, int most, const char *usage);

static inline const char *word_start(const Word *word) {
    return word->key ? word->key : word->value;
}

/* The index of `text` in a list that ends with NULL, in any letter case. */
bool reader_choose(const Reader *reader, const char *text, const char *const *choices, int *index);

/* The length of the identifier that starts the text, and of that with an index, as in out[0]. */
size_t reader_identifier_length(const char *text);
size_t reader_name_length(const char *text);

const char *reader_skip_spaces(const char *text);

/* For a line that has been refused. If it has a character such as a full-width comma, which looks
 * right and is the likelier cause, the error names that. Returns false. */
bool reader_blame_punctuation(Reader *reader);
