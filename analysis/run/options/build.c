/* The options that say how a user's source is compiled. They do not look at the target, since it
 * cannot be opened without them. */
#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/run/options/option.h"

/* Replaces the word that has the same first `key_bytes`, and then an equals sign or its end. */
static bool put_word(BuildWords *words, const char *name, const char *text, size_t key_bytes,
                     AivError *error) {
    int index = 0;
    while (index < words->count && (strncmp(words->items[index], text, key_bytes) != 0 ||
                                    !strchr("=", words->items[index][key_bytes])))
        index++;
    if (index == MAX_BUILD_WORDS)
        return aiv_refuse(error, "%s may be given %d times", option_dashed(name).text,
                          MAX_BUILD_WORDS);
    words->count += index == words->count;
    words->items[index] = text;
    return true;
}

static bool starts_with_identifier(const char *text, const char *followers) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length > 0 && !isdigit((unsigned char)*text) && strchr(followers, text[length]);
}

/* As for a compiler, the folder need not exist. */
SETTER(set_include) {
    return put_word(&request->build.includes, name, text, strlen(text), error);
}

SETTER(set_define) {
    return starts_with_identifier(text, "=(")
               ? put_word(&request->build.defines, name, text, strcspn(text, "="), error)
               : aiv_refuse(error, "-D takes NAME or NAME=VALUE, not '%s'", text);
}

SETTER(set_tree) {
    struct stat status;
    return stat(text, &status) == 0 && S_ISDIR(status.st_mode)
               ? put_word(&request->build.trees, name, text, strlen(text), error)
               : aiv_refuse(error, "--%s: there is no folder %s", name, text);
}

SETTER(set_constant) {
    const char *equals = strchr(text, '=');
    return starts_with_identifier(text, "=") && equals && equals[1]
               ? put_word(&request->build.constants, name, text, (size_t)(equals - text), error)
               : aiv_refuse(error, "--%s takes NAME=VALUE, not '%s'", name, text);
}

SETTER(set_tile_loop) {
    const char *colon = strrchr(text, ':');
    int64_t line = 0;
    request->build.tile_loop = text;
    return (text_parse_integer(colon ? colon + 1 : text, &line) && line > 0) ||
           aiv_refuse(error, "--%s takes FILE:LINE, not '%s'", name, text);
}

const Option build_options[] = {
    {"I", "DIR", "Look for headers there too", set_include},
    {"D", "NAME[=VALUE]", "Define a macro", set_define},
    {"with", "DIR", "A tree of source that the operator's folder builds on", set_tree},
    {"const", "NAME=VALUE", "Another value for a constexpr, const or #define of the folder",
     set_constant},
    {"tile-loop", "FILE:LINE", "The loop of the folder's kernel whose passes are its tiles",
     set_tile_loop},
    {0},
};

bool option_shapes_build(const char *name) {
    for (const Option *option = build_options; option->name; option++)
        if (strcmp(option->name, name) == 0)
            return true;
    return false;
}
