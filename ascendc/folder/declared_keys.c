#include "ascendc/folder/declared_keys.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/key.h"
#include "sim/base/text.h"

#define BLANKS " \t\r\n"

/* Takes 12, 0xC and 12UL, but nothing that goes on as an expression. */
static bool read_number(const char *at, uint64_t *value) {
    char *end;
    at += strspn(at, " \t=({");
    *value = strtoull(at, &end, 0);
    end += strspn(end, "uUlL");
    return isdigit((unsigned char)*at) && strchr(");,}\r\n", end[strspn(end, " \t")]);
}

static bool find_value(const Words *texts, const char *name, uint64_t *value) {
    for (size_t i = 0; i < texts->count; i++)
        for (const char *at = texts->items[i]; (at = sources_find_word(at, name));)
            if (read_number(at += strlen(name), value))
                return true;
    return false;
}

static void add_tested(const Words *texts, const char *argument, const uint64_t *reached,
                       size_t count, Words *missed) {
    uint64_t key;
    ShortText name = text_short("%.*s", (int)sources_word_length(argument), argument);
    if (!read_number(argument, &key) && !(*name.text && find_value(texts, name.text, &key)))
        return;
    for (size_t i = 0; i < count; i++)
        if (reached[i] == key)
            return;
    ShortText text = text_short("%" PRIu64, key);
    if (!words_contain(missed, text.text))
        words_add(missed, "%s", text.text);
}

void declared_keys_missed(const Tree *tree, const Family *family, const char *entry,
                          const HostLibrary *host, const uint64_t *reached, size_t count,
                          Words *missed) {
    static const char test[] = "TILING_KEY_IS";
    Words paths = {0}, texts = {0};
    sources_list(path_in(tree->path.text, "op_kernel").text, SOURCES_AND_HEADERS, family, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        bool is_other_entry = text_has_suffix(paths.items[i], ".cpp") &&
                              strcmp(basename(paths.items[i]), basename(entry)) != 0;
        char *text = is_other_entry ? NULL : sources_read(paths.items[i]);
        words_add(&texts, "%s", text ? text : "");
        free(text);
    }
    for (size_t i = 0; i < texts.count; i++)
        for (const char *at = texts.items[i]; (at = sources_find_word(at, test));) {
            at += strlen(test);
            add_tested(&texts, at + strspn(at, "(" BLANKS), reached, count, missed);
        }
    for (const AivHostKeyForm *form = host->registry->key_forms; form; form = form->next)
        if (strcmp(form->type, tree->type) == 0 || !host->registry->key_forms->next)
            key_list_missed_values(form, reached, count, missed);
    missed->failed |= paths.failed || texts.failed;
    words_free(&paths);
    words_free(&texts);
}
