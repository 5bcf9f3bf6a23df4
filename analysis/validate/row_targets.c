#include "analysis/validate/row_targets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ascendc/clang.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"

extern const Resource board_kernel_files[];

/* The name of the folder of Ascend C that is built in. */
static const char board_kernels[] = "@board";

typedef struct RowTarget {
    const char *name;
    uint64_t build_hash;
    Target target;
    AivError refusal; /* if it could not be opened */
} RowTarget;

/* ---- Options ---- */

/* Takes the next word off a text, in place. Quotes hold spaces; nothing is expanded. */
static char *next_word(char **rest) {
    char *from = *rest + strspn(*rest, " \t\r\n"), *word = from, *to = from, quote = 0;
    if (!*from)
        return NULL;
    for (; *from && (quote || !strchr(" \t\r\n", *from)); from++)
        if (quote ? *from == quote : *from == '"' || *from == '\'')
            quote = quote ? '\0' : *from;
        else
            *to++ = *from;
    *rest = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

/* `word` is --name, --name=value, -D or -DVALUE. */
static const Option *find_option(char *word, const char **value) {
    if (word[0] != '-' || !word[1])
        return NULL;
    if (word[1] != '-') {
        *value = word[2] ? word + 2 : NULL;
        return request_find_option((char[]){word[1], '\0'});
    }
    char *rest = word + 2, *name = strsep(&rest, "=");
    *value = rest;
    return request_find_option(name);
}

/* Options that write a file, or ask for a check of values, have no place in a table of times. */
static bool describes_a_run(const Option *option) {
    const Option *const tables[] = {problem_options, tiling_options, chip_options,
                                    simulation_options, build_options};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Option *listed = tables[i]; listed->name; listed++)
            if (listed == option)
                return true;
    return false;
}

static bool take_options(RowTargets *targets, const BoardRun *run, bool for_build, Request *request,
                         AivError *error) {
    if (!run->options || !*run->options)
        return true;
    char *rest = strdup(run->options);
    if (!rest || !ARRAY_PUSH(&targets->texts, rest)) {
        free(rest);
        return error_memory(error);
    }
    for (char *word; (word = next_word(&rest));) {
        const char *value = NULL;
        const Option *option = find_option(word, &value);
        if (!option || !describes_a_run(option))
            return aiv_refuse(error, "'%s' is not an option that describes a run", word);
        if (option->value && !value && !(value = next_word(&rest)))
            return aiv_refuse(error, "%s needs a value", word);
        if (!option->value && value)
            return aiv_refuse(error, "%s takes no value", word);
        bool shapes_build = option_shapes_build(option->name);
        if (shapes_build && !(run->target && *run->target))
            return aiv_refuse(error, "%s needs the row to have a target", word);
        if (shapes_build == for_build && !request_set(request, option->name, value, error))
            return false;
    }
    return true;
}

bool row_options_apply(RowTargets *targets, const BoardRun *run, Request *request,
                       AivError *error) {
    return take_options(targets, run, false, request, error);
}

/* ---- The built-in folder ---- */

static bool write_board_kernels(Workshop *workshop, const void *context, AivError *error) {
    (void)context;
    for (const Resource *file = board_kernel_files; file->name; file++) {
        Path folder = path_in(workshop->folder.text, basename(path_folder(file->path).text));
        if (mkdir(folder.text, 0777) != 0 && errno != EEXIST)
            return error_file(error, "make", folder.text);
        if (!output_file_save(path_in(folder.text, file->name).text, file->text, strlen(file->text),
                              error))
            return false;
    }
    return true;
}

static bool unpack_board_kernels(CacheEntry *entry, AivError *error) {
    Recipe recipe = {"board", 0, write_board_kernels};
    for (const Resource *file = board_kernel_files; file->name; file++)
        recipe.key = hash_bytes(recipe.key, file->text, strlen(file->text));
    return *entry->folder.text || cache_get(&recipe, entry, error);
}

static bool needs_clang(const BoardRun *run) {
    return strcmp(run->target, board_kernels) == 0;
}

size_t row_targets_drop_uncompilable(BoardRuns *runs, AivError *why) {
    size_t kept = 0, count = runs->count;
    while (kept < count && !needs_clang(&runs->items[kept]))
        kept++;
    Clang clang = {0};
    bool all_run = kept == count || clang_open(&clang, why) || why->status == AIV_HOST_FAILED;
    clang_close(&clang);
    if (all_run)
        return 0;
    for (size_t i = kept; i < count; i++)
        if (!needs_clang(&runs->items[i]))
            runs->items[kept++] = runs->items[i];
    runs->count = kept;
    return count - kept;
}

/* ---- Targets ---- */

static const RowTarget *find_target(RowTargets *targets, const char *name,
                                    const BuildOptions *build, AivError *error) {
    uint64_t build_hash = target_build_hash(build);
    for (size_t i = 0; i < targets->targets.count; i++) {
        const RowTarget *known = targets->targets.items[i];
        if (known->build_hash == build_hash && strcmp(known->name, name) == 0)
            return known;
    }
    RowTarget *added = calloc(1, sizeof *added);
    if (!added || !ARRAY_PUSH(&targets->targets, added)) {
        free(added);
        error_memory(error);
        return NULL;
    }
    added->name = name;
    added->build_hash = build_hash;
    bool built_in = strcmp(name, board_kernels) == 0;
    AivError refusal;
    if ((built_in && !unpack_board_kernels(&targets->board_kernels, &refusal)) ||
        !target_open(&added->target, built_in ? targets->board_kernels.folder.text : name, build,
                     &refusal))
        added->refusal = refusal;
    return added;
}

bool row_target_request(RowTargets *targets, const BoardRun *run, Request *request,
                        AivError *error) {
    if (strcmp(run->target, "-") == 0)
        return aiv_refuse(error, "a row's target cannot be standard input");
    *request = (Request){0};
    if (!take_options(targets, run, true, request, error))
        return false;
    const RowTarget *found = find_target(targets, run->target, &request->build, error);
    if (!found)
        return false;
    if (found->refusal.status != AIV_OK) {
        *error = found->refusal;
        return false;
    }
    *request = request_for(&found->target);
    request->timing_only = true;
    return request_set(request, "chip", run->chip, error) &&
           row_options_apply(targets, run, request, error);
}

void row_targets_close(RowTargets *targets) {
    for (size_t i = 0; i < targets->targets.count; i++) {
        target_close(&targets->targets.items[i]->target);
        free(targets->targets.items[i]);
    }
    for (size_t i = 0; i < targets->texts.count; i++)
        free(targets->texts.items[i]);
    free(targets->targets.items);
    free(targets->texts.items);
    cache_release(&targets->board_kernels);
}
