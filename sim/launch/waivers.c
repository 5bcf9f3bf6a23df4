#include "sim/launch/waivers.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"

/* ---- Reading ---- */

/* In any letter case, with - or a space for _, and with -ized for -ised. */
static bool read_kind(const char *text, FaultKind *kind, AivError *error) {
    ShortText word = text_short("%s", text);
    for (char *at = word.text; *at; at++)
        *at = (char)(*at == '-' || *at == ' '   ? '_'
                     : *at == 'z' || *at == 'Z' ? 's'
                                                : tolower((unsigned char)*at));
    Nearest nearest = {.word = word.text};
    TextList kinds = {""};
    for (*kind = 0; *kind < FAULT_KIND_COUNT; ++*kind) {
        if (strcmp(word.text, fault_kind_name(*kind)) == 0)
            return true;
        nearest_consider(&nearest, fault_kind_name(*kind));
        text_list_add(&kinds, ", ", fault_kind_name(*kind));
    }
    return *nearest.name ? aiv_refuse(error, "'%.64s' is no kind of fault%s", text,
                                      nearest_hint(&nearest).text)
                         : aiv_refuse(error,
                                      "'%.64s' is no kind of fault; a waiver is "
                                      "KIND[@FILE[:LINE]], and the kinds are %s",
                                      text, kinds.text);
}

/* Leaves the file in `text`. */
static bool read_place(char **text, int *line, AivError *error) {
    char *colon = strchr(*text, ':');
    int64_t number = 0;
    if (strstr(*text, "\xef\xbc\x9a"))
        return aiv_refuse(error, "'%.200s' has a full-width colon; type ':'", *text);
    if (colon) {
        *colon = '\0';
        if (!text_integer_within("the line", text_trim(colon + 1), 1, INT_MAX, &number, error))
            return false;
    }
    *line = (int)number;
    for (char *at = *text; (at = strchr(at, '\\'));)
        *at = '/';
    for (*text = text_trim(*text); strncmp(*text, "./", 2) == 0;)
        *text += 2;
    return **text || aiv_refuse(error, "a file's name must follow the @");
}

static char *without_quotes(char *text) {
    size_t length = strlen(text = text_trim(text));
    if (length < 2 || !strchr("'\"", *text) || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text_trim(text + 1);
}

static bool add(Waivers *waivers, const char *text, size_t length, AivError *error) {
    char room[MAX_WAIVER_BYTES + 1];
    if (length > MAX_WAIVER_BYTES)
        return aiv_refuse(error, "a waiver may have up to %d bytes", MAX_WAIVER_BYTES);
    snprintf(room, sizeof room, "%.*s", (int)length, text);
    char *kind = text_trim(room);
    if (!*kind)
        return true;
    if (text_after_prefix(kind, "--waive=") || text_after_prefix(kind, "--waive "))
        kind += strlen("--waive=");
    char *file = strchr(kind = without_quotes(kind), '@');
    if (file)
        *file++ = '\0';
    Waiver waiver = {0};
    if (!read_kind(text_trim(kind), &waiver.kind, error) ||
        (file && !read_place(&file, &waiver.line, error)))
        return false;
    if (waivers->count == MAX_WAIVERS)
        return aiv_refuse(error, "there may be up to %d waivers", MAX_WAIVERS);
    if ((!file || (waiver.file = strdup(file))) && ARRAY_PUSH(waivers, waiver))
        return true;
    free(waiver.file);
    return error_memory(error);
}

bool waivers_add(Waivers *waivers, const char *text, AivError *error) {
    size_t before = waivers->count;
    return add(waivers, text, strlen(text), error) &&
           (waivers->count > before || aiv_refuse(error, "a waiver is KIND[@FILE[:LINE]]"));
}

bool waivers_add_lines(Waivers *waivers, const char *path, const char *text, AivError *error) {
    for (int line = 1; *text; line++) {
        if (!add(waivers, text, strcspn(text, "#\r\n"), error))
            return error_prefix(error, "%s:%d: ", path, line);
        text += strcspn(text, "\r\n");
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    return true;
}

/* ---- Matching ---- */

static bool path_ends_with(const char *path, const char *end) {
    size_t whole = strlen(path), length = strlen(end);
    return length <= whole && strcmp(path + whole - length, end) == 0 &&
           (length == whole || path[whole - length - 1] == '/');
}

/* A site's file is named from the current folder, so a waiver may name more of its path. */
static bool names_file(const char *waived, const char *file) {
    char real[PATH_MAX];
    return path_ends_with(file, waived) || (strcmp(basename(file), basename(waived)) == 0 &&
                                            realpath(file, real) && path_ends_with(real, waived));
}

static bool names_call(const Waiver *waiver, const AivSite *site) {
    for (; site; site = aiv_site_caller(site))
        if ((waiver->line == 0 || waiver->line == site->line) &&
            names_file(waiver->file, site->file))
            return true;
    return false;
}

bool waivers_match(const Waivers *waivers, FaultKind kind, const AivSite *site,
                   const AivSite *related) {
    for (size_t i = 0; waivers && i < waivers->count; i++) {
        const Waiver *waiver = &waivers->items[i];
        if (waiver->kind == kind &&
            (!waiver->file || names_call(waiver, site) || names_call(waiver, related)))
            return true;
    }
    return false;
}

uint64_t waivers_hash(const Waivers *waivers) {
    uint64_t hash = 0;
    for (size_t i = 0; i < waivers->count; i++) {
        const Waiver *waiver = &waivers->items[i];
        const char *file = waiver->file ? waiver->file : "";
        hash += hash_bytes((uint64_t)waiver->line * FAULT_KIND_COUNT + waiver->kind + 1, file,
                           strlen(file));
    }
    return hash;
}

void waivers_free(Waivers *waivers) {
    for (size_t i = 0; i < waivers->count; i++)
        free(waivers->items[i].file);
    free(waivers->items);
    *waivers = (Waivers){0};
}
