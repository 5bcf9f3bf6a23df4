#include "ascendc/kernel/diagnosis.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/text.h"

/* One of Clang's lines: "PLACE: error: TEXT", or "In file included from PLACE:". */
typedef struct Remark {
    const char *place, *text;
    int place_length, text_length;
    bool is_error;
} Remark;

static Remark read_remark(const char *line) {
    static const char *const kinds[] = {"fatal error: ", "error: ", "note: "};
    int length = (int)strcspn(line, "\n");
    const char *included = text_after_prefix(line, "In file included from ");
    if (included)
        return (Remark){included, "", length - (int)(included - line) - 1};
    for (int i = 0; !isspace((unsigned char)*line) && i < COUNT_OF(kinds); i++) {
        const char *kind = memmem(line, (size_t)length, kinds[i], strlen(kinds[i]));
        if (!kind)
            continue;
        const char *text = kind + strlen(kinds[i]),
                   *place = line + 2 * (strncmp(line, "./", 2) == 0);
        return (Remark){place, text, (int)aiv_max(kind - place - 2, 0), length - (int)(text - line),
                        i < 2};
    }
    return (Remark){0};
}

/* The names of our headers, and of what we generate, start with a bracket. */
static bool is_users(const Remark *remark) {
    return remark->place_length > 0 && *remark->place != '<' &&
           !memmem(remark->place, (size_t)remark->place_length, "/include/c++/", 13);
}

static bool says(const Remark *remark, const char *words) {
    return memmem(remark->text, (size_t)remark->text_length, words, strlen(words)) != NULL;
}

/* What our headers do not model, they do not declare. */
static ShortText advice(const Remark *cause) {
    if (says(cause, "file not found"))
        return text_short("; name its folder with -I, or its tree with --with");
    const char *name = memchr(cause->text, '\'', (size_t)cause->text_length);
    if (!name || !(says(cause, "undeclared identifier") || says(cause, "unknown type name") ||
                   says(cause, "no template named") || says(cause, "no type named") ||
                   (says(cause, "no member named") && says(cause, "AscendC"))))
        return (ShortText){""};
    bool after_question = cause->text[cause->text_length - 1] == '?';
    return text_short("%s %.*s is part of Ascend C, it is not modelled",
                      after_question ? " If" : "; if", (int)aiv_min(strcspn(name + 1, "'"), 48),
                      name + 1);
}

/* Why a call fits no function: the first reason that is not just a count of arguments. */
static Remark find_mismatch(const Remark *cause) {
    for (const char *line = cause->text;
         says(cause, "no matching") && (line = strchr(line, '\n'));) {
        Remark note = read_remark(++line);
        if (note.is_error)
            break;
        if (!note.text || !text_after_prefix(note.text, "candidate") || says(&note, ": requires "))
            continue;
        const char *reason = memmem(note.text, (size_t)note.text_length, ": ", 2);
        if (reason)
            return (Remark){.text = reason,
                            .text_length = note.text_length - (int)(reason - note.text)};
    }
    return (Remark){.text = ""};
}

/* A static_assert of ours gives its reason after "aivsim: ". What comes before adds nothing. */
static void trim_to_reason(Remark *cause) {
    const char *end = cause->text + cause->text_length, *reason = NULL;
    if (says(cause, "static assertion failed"))
        reason = memmem(cause->text, (size_t)cause->text_length, ": aivsim: ", 10);
    if (reason)
        *cause = (Remark){cause->place, reason + 10, cause->place_length, (int)(end - reason) - 10};
}

/* An operator reaches its neighbours through links in the cache, which mean nothing to the user. */
static Path shown_place(const Remark *remark, const char *own_headers) {
    Path place, file;
    char real[PATH_MAX];
    snprintf(place.text, sizeof place.text, "%.*s", remark->place_length, remark->place);
    const char *line = strchrnul(place.text, ':');
    snprintf(file.text, sizeof file.text, "%.*s", (int)(line - place.text), place.text);
    if (!text_after_prefix(file.text, path_folder(own_headers).text) || !realpath(file.text, real))
        return place;
    snprintf(file.text, sizeof file.text, "%s%.32s", real, line);
    return file;
}

void diagnosis_give(const char *messages, const char *own_headers, const KernelSource *source,
                    AivError *error) {
    Remark cause = {0}, place = {0}, includer = {0};
    for (const char *line = messages; line && !place.place; line = strchr(line, '\n')) {
        line += *line == '\n';
        Remark remark = read_remark(line);
        if (remark.is_error && cause.text)
            break;
        if (remark.is_error)
            cause = remark;
        if (is_users(&remark))
            *(cause.text ? &place : &includer) = remark;
    }
    if (!cause.text)
        return;
    if (!place.place && memmem(cause.place, (size_t)cause.place_length, "/entry.h:", 9)) {
        aiv_refuse(error, "%s has no kernel function %s that takes only GM_ADDR parameters: %.*s",
                   source->path, source->entry, cause.text_length, cause.text);
        return;
    }
    ShortText hint = advice(&cause);
    Remark mismatch = find_mismatch(&cause);
    trim_to_reason(&cause);
    if (!place.place)
        place = includer.place ? includer : (Remark){source->path, "", (int)strlen(source->path)};
    aiv_refuse(error, "%s: %.*s%.*s%s", shown_place(&place, own_headers).text, cause.text_length,
               cause.text, mismatch.text_length, mismatch.text, hint.text);
}
