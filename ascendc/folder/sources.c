#include "ascendc/folder/sources.h"

#include <ctype.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/base/text.h"

enum { MAX_SOURCE_BYTES = 64 << 20 };

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static bool wants_folder(const char *name, SourceKinds kinds, const Family *family) {
    static const char *const never[] = {"tests", "test", "examples", "build", "build_out", NULL};
    static const char *const not_host[] = {"op_api", "op_kernel", "op_kernel_aicpu", NULL};
    if (*name == '.' || is_among(name, never) ||
        (kinds == SOURCES_HOST && is_among(name, not_host)))
        return false;
    return !family || !family_names_folder(name) || family_has_folder(family, name);
}

static bool wants_file(const char *name, SourceKinds kinds) {
    static const char *const units[] = {".cpp", ".cc", ".cxx", ".asc", NULL};
    static const char *const headers[] = {".h", ".hpp", ".inc", NULL};
    const char *suffix = strrchr(name, '.');
    return suffix && *name != '.' &&
           (is_among(suffix, units) || (kinds == SOURCES_AND_HEADERS && is_among(suffix, headers)));
}

static int files_first(const FTSENT **a, const FTSENT **b) {
    int order = ((*a)->fts_info == FTS_D) - ((*b)->fts_info == FTS_D);
    return order ? order : strcmp((*a)->fts_name, (*b)->fts_name);
}

void sources_list(const char *folder, SourceKinds kinds, const Family *family, Words *paths) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, files_first);
    paths->failed |= !walk;
    for (FTSENT *found; walk && (found = fts_read(walk));) {
        if (found->fts_info == FTS_D && found->fts_level > 0 &&
            !wants_folder(found->fts_name, kinds, family))
            fts_set(walk, found, FTS_SKIP);
        if (found->fts_info == FTS_F && wants_file(found->fts_name, kinds))
            words_add(paths, "%s", found->fts_path);
    }
    if (walk)
        fts_close(walk);
}

bool sources_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* ---- Text ---- */

/* What follows a quoted literal, which ends with its line at the latest. */
static char *after_literal(char *at) {
    char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        at += *at == '\\' && at[1];
    return at + (*at == quote);
}

static char *blank_comment(char *at) {
    const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    const char *end = close ? close + 2 : strchrnul(at, '\n');
    for (; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
    return at;
}

char *sources_read(const char *path) {
    AivError ignored;
    size_t bytes = 0;
    char *text = text_read_bytes(path, MAX_SOURCE_BYTES, &bytes, &ignored);
    for (char *at = text; at && (at = strpbrk(at, "\"'/"));)
        at = *at != '/'                     ? after_literal(at)
             : at[1] == '/' || at[1] == '*' ? blank_comment(at)
                                            : at + 1;
    return text;
}

static bool is_word_part(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

const char *sources_find_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_word_part(at[-1])) && !is_word_part(at[strlen(word)]))
            return at;
    return NULL;
}

size_t sources_word_length(const char *text) {
    size_t length = 0;
    while (is_word_part(text[length]))
        length++;
    return length;
}

bool sources_same_name(const char *a, size_t a_length, const char *b) {
    for (const char *end = a + a_length;; a++, b++) {
        while (a < end && *a == '_')
            a++;
        b += strspn(b, "_");
        if (a == end || !*b)
            return a == end && !*b;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
    }
}
