#include "ascendc/folder/tree.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "toolchain/headers.h"

/* Empty folders beside the neighbours, from which one, two or three "../" lead to them. */
#define INNERMOST "-/-/-"

/* Adds the folders that match a pattern under a folder, whose own name is taken literally. */
static void add_matches(Words *folders, const char *under, const char *pattern) {
    char literal[2 * sizeof(Path)], *to = literal;
    for (const char *from = under; *from; *to++ = *from++)
        if (strchr("*?[{\\", *from))
            *to++ = '\\';
    *to = '\0';
    glob_t found;
    if (glob(path_in(literal, pattern).text, GLOB_BRACE, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (sources_is_folder(found.gl_pathv[i]))
            words_add(folders, "%s", found.gl_pathv[i]);
    globfree(&found);
}

/* The folders that match in each place where operators lie, those beside this one first. */
static void add_operators_matches(const Tree *tree, const char *pattern, Words *folders) {
    add_matches(folders, path_folder(tree->real.text).text, pattern);
    if (*tree->repository.text)
        add_matches(folders, tree->repository.text, path_in("*", pattern).text);
}

/* ---- The definition ---- */

typedef struct Choice {
    const char *wanted;
    int count;
    TextList types;
    bool matched;
} Choice;

static void consider_definitions(Tree *tree, const char *path, Choice *choice) {
    char *text = sources_read(path);
    for (const char *at = text; at && (at = sources_find_word(at, "OP_ADD"));) {
        at += strlen("OP_ADD");
        at += strspn(at, "( \t\r\n");
        int length = (int)sources_word_length(at);
        bool matches = sources_same_name(at, (size_t)length, choice->wanted);
        text_list_add(&choice->types, ", ", text_short("%.*s", length, at).text);
        if (choice->count++ == 0 || (matches && !choice->matched)) {
            snprintf(tree->type, sizeof tree->type, "%.*s", length, at);
            snprintf(tree->definition.text, sizeof tree->definition.text, "%s", path);
        }
        choice->matched |= matches;
    }
    free(text);
}

static bool find_definition(Tree *tree, const char *named, AivError *error) {
    Choice choice = {named ? named : basename(tree->real.text)};
    Words paths = {0};
    sources_list(path_in(tree->path.text, "op_host").text, SOURCES_HOST, NULL, &paths);
    for (size_t i = 0; i < paths.count; i++)
        consider_definitions(tree, paths.items[i], &choice);
    bool failed = paths.failed;
    words_free(&paths);
    if (failed)
        return error_memory(error);
    if (choice.count == 0)
        return aiv_refuse(error, "%s defines no operator: no .cpp file in its op_host has OP_ADD",
                          tree->path.text);
    return choice.matched || (choice.count == 1 && !named) ||
           aiv_refuse(error, "%s defines %s; name one, as in %s:%s", tree->path.text,
                      choice.types.text, tree->path.text, tree->type);
}

/* ---- Neighbours ---- */

static void add_neighbour(Tree *tree, const char *name, Words *files) {
    Words places = {0};
    for (size_t i = 0; i < tree->neighbours.count; i += 2)
        if (strcmp(tree->neighbours.items[i], name) == 0)
            return;
    add_operators_matches(tree, path_in(name, "op_kernel").text, &places);
    if (*tree->repository.text && strcmp(name, "inc") == 0)
        add_matches(&places, tree->repository.text, "common/inc/op_kernel");
    if (places.count > 0) {
        WORDS_ADD(&tree->neighbours, name, places.items[0]);
        sources_list(places.items[0], SOURCES_AND_HEADERS, NULL, files);
    }
    words_free(&places);
}

/* Reads the files, and those of each neighbour that they name as "../NAME/...". */
static void read_files(Tree *tree, Words *files, bool find_neighbours) {
    for (size_t i = 0; i < files->count; i++) {
        char *text = sources_read(files->items[i]);
        if (text)
            tree->identity = hash_bytes(tree->identity, text, strlen(text));
        for (const char *at = text; at && find_neighbours && (at = strstr(at, "\"../"));) {
            for (at++; strncmp(at, "../", 3) == 0;)
                at += 3;
            int length = (int)sources_word_length(at);
            if (length > 0 && at[length] == '/')
                add_neighbour(tree, text_short("%.*s", length, at).text, files);
        }
        free(text);
    }
    tree->neighbours.failed |= files->failed;
    words_free(files);
}

/* Headers that only include the real ones, so that messages and faults name those. */
static bool lay_out_neighbours(const Words *neighbours, CacheEntry *entry, AivError *error) {
    Words words = {0}; /* in pairs: a path, and its text */
    WORDS_ADD(&words, "include/" INNERMOST "/empty.h", "");
    for (size_t i = 0; i < neighbours->count; i += 2) {
        const char *name = neighbours->items[i], *folder = neighbours->items[i + 1];
        Words files = {0};
        sources_list(folder, SOURCES_AND_HEADERS, NULL, &files);
        for (size_t j = 0; j < files.count; j++) {
            words_add(&words, "include/%s%s", name, files.items[j] + strlen(folder));
            words_add(&words, "#include \"%s\"\n", files.items[j]);
        }
        words.failed |= files.failed;
        words_free(&files);
    }
    Resource *headers = words.failed ? NULL : calloc(words.count / 2 + 1, sizeof *headers);
    for (size_t i = 0; headers && i < words.count; i += 2)
        headers[i / 2] = (Resource){basename(words.items[i]), words.items[i], words.items[i + 1]};
    bool ok = headers ? headers_get(headers, entry, error) : error_memory(error);
    free(headers);
    words_free(&words);
    return ok;
}

bool tree_kernel_includes(const Tree *tree, CacheEntry *layout, Words *includes, AivError *error) {
    words_add(includes, "%s/op_kernel", tree->path.text);
    if (tree->neighbours.count > 0) {
        if (!lay_out_neighbours(&tree->neighbours, layout, error))
            return false;
        for (int length = 1; length <= (int)strlen(INNERMOST); length += 2)
            words_add(includes, "%s/%.*s", layout->folder.text, length, INNERMOST);
    }
    words_add_all(includes, &tree->includes);
    return true;
}

/* ---- Host files ---- */

static bool registers_something(const char *path) {
    char *text = sources_read(path);
    bool registers = text && strstr(text, "IMPL_OP");
    for (const char *line = text; line && !registers; line = strchr(line, '\n')) {
        line += strspn(line, " \t\r\n");
        registers = text_after_prefix(line, "REGISTER_") != NULL;
    }
    free(text);
    return registers;
}

/* A record's class is often registered in a header, which a file of the same name includes. */
static bool unit_registers(const char *path) {
    Path header;
    snprintf(header.text, sizeof header.text, "%.*s.h", (int)(strrchr(path, '.') - path), path);
    return registers_something(path) || registers_something(header.text);
}

static bool has_either(const char *path, const char *one, const char *other) {
    char *text = sources_read(path);
    bool has = text && (strstr(text, one) || strstr(text, other));
    free(text);
    return has;
}

/* A repository is linked as a whole, so another folder may register this operator's functions. */
static void add_foreign_files(const Tree *tree, const Family *family, Words *paths) {
    ShortText tiling = text_short("IMPL_OP_OPTILING(%s)", tree->type);
    ShortText shape = text_short("IMPL_OP_INFERSHAPE(%s)", tree->type);
    Words folders = {0}, files = {0};
    add_operators_matches(tree, "*/op_host", &folders);
    for (size_t i = 0; i < folders.count; i++)
        if (strcmp(folders.items[i], path_in(tree->real.text, "op_host").text) != 0)
            sources_list(folders.items[i], SOURCES_HOST, family, &files);
    for (size_t i = 0; i < files.count; i++)
        if (!words_contain(paths, files.items[i]) &&
            has_either(files.items[i], tiling.text, shape.text))
            words_add(paths, "%s", files.items[i]);
    paths->failed |= folders.failed || files.failed;
    words_free(&folders);
    words_free(&files);
}

/* In a project of several operators, each may have a subfolder of op_host/. */
static Path own_host_folder(const Tree *tree) {
    Path folder = path_folder(tree->definition.text);
    return family_names_folder(basename(folder.text)) ? path_folder(folder.text) : folder;
}

/* A tiling may give a template's key as a number, and never see what declares its arguments. That
 * header is then compiled on its own. */
static void add_key_declaration(const Tree *tree, const Family *family, Words *paths) {
    Words hosts = {0}, kernels = {0};
    sources_list(own_host_folder(tree).text, SOURCES_AND_HEADERS, family, &hosts);
    bool sets_number = false, packs = false;
    for (size_t i = 0; i < hosts.count && !packs; i++) {
        sets_number = sets_number || has_either(hosts.items[i], "SetTilingKey", "GetTilingKey");
        packs = has_either(hosts.items[i], "_TPL_", "_TILING_KEY(");
    }
    if (sets_number && !packs)
        sources_list(path_in(tree->path.text, "op_kernel").text, SOURCES_AND_HEADERS, family,
                     &kernels);
    for (size_t i = 0; i < kernels.count; i++)
        if (has_either(kernels.items[i], "TPL_ARGS_DECL(", "TPL_ARGS_DECL (") &&
            !has_either(kernels.items[i], "kernel_operator", "__aicore__"))
            words_add(paths, "%s", kernels.items[i]);
    paths->failed |= hosts.failed || kernels.failed;
    words_free(&hosts);
    words_free(&kernels);
}

void tree_host_files(const Tree *tree, const Family *family, Words *paths) {
    Words all = {0};
    sources_list(own_host_folder(tree).text, SOURCES_HOST, family, &all);
    bool tiled = false;
    for (size_t i = 0; i < all.count; i++) {
        tiled = tiled || has_either(all.items[i], "Tiling(", "IMPL_OP_OPTILING");
        if (strcmp(all.items[i], tree->definition.text) != 0 && unit_registers(all.items[i]))
            words_add(paths, "%s", all.items[i]);
    }
    if (!tiled && *tree->repository.text)
        add_foreign_files(tree, family, paths);
    add_key_declaration(tree, family, paths);
    paths->failed |= all.failed;
    words_free(&all);
}

void tree_other_host_files(const Tree *tree, const Family *family, Words *paths) {
    Words folders = {0};
    words_add(&folders, "%s/op_host", tree->path.text);
    for (int i = 0; i < tree->options->trees.count; i++)
        words_add(&folders, "%s", tree->options->trees.items[i]);
    if (*tree->repository.text)
        words_add(&folders, "%s/common", tree->repository.text);
    Words others = {0};
    add_operators_matches(tree, "*/op_host", &others);
    for (size_t i = 0; i < others.count; i++)
        if (strcmp(others.items[i], path_in(tree->real.text, "op_host").text) != 0 &&
            !words_contain(&folders, others.items[i]))
            words_add(&folders, "%s", others.items[i]);
    for (size_t i = 0; i < folders.count; i++)
        sources_list(folders.items[i], SOURCES_HOST, family, paths);
    paths->failed |= folders.failed || others.failed;
    words_free(&folders);
    words_free(&others);
}

/* ---- Opening ---- */

#define TREE_HEADERS "{include,inc,pkg_inc,common/inc}{,/*,/*/op_host}"

static void add_tree(Tree *tree, const char *root, const char *headers) {
    words_add(&tree->includes, "%s", root);
    add_matches(&tree->includes, root, headers);
}

static bool find_includes(Tree *tree, AivError *error) {
    Path above = tree->real;
    while (strlen(above.text) > 1 && !sources_is_folder(path_in(above.text, "common/inc").text))
        above = path_folder(above.text);
    if (strlen(above.text) > 1)
        tree->repository = above;
    /* As in a repository's own build, what it builds on comes before it. */
    bool named = false;
    for (int i = 0; i < tree->options->trees.count; i++) {
        const char *with = tree->options->trees.items[i];
        if (!sources_is_folder(with))
            return aiv_refuse(error, "--with %s is not a folder", with);
        Path real;
        if (realpath(with, real.text) && strcmp(real.text, tree->repository.text) == 0)
            named = true;
        else
            add_tree(tree, with, TREE_HEADERS);
    }
    if (*tree->repository.text)
        add_tree(tree, above.text, named ? TREE_HEADERS : "common/inc{,/op_api,/common}");
    return true;
}

static bool find_folder(Tree *tree, const char *name, const char **named, AivError *error) {
    const char *colon = sources_is_folder(name) ? NULL : strrchr(name, ':');
    size_t length = colon ? (size_t)(colon - name) : strlen(name);
    while (length > 1 && name[length - 1] == '/')
        length--;
    snprintf(tree->path.text, PATH_MAX, "%.*s", (int)length, name);
    *named = colon ? colon + 1 : NULL;
    if (!realpath(tree->path.text, tree->real.text))
        return error_file(error, "read", tree->path.text);
    static const char *const parts[] = {"op_host", "op_kernel"};
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (!sources_is_folder(path_in(tree->path.text, parts[i]).text))
            return aiv_refuse(error, "%s has no %s; an operator's folder has op_host and op_kernel",
                              tree->path.text, parts[i]);
    return true;
}

bool tree_open(Tree *tree, const char *name, const BuildOptions *options, AivError *error) {
    const char *named = NULL;
    tree->options = options;
    if (!find_folder(tree, name, &named, error) || !find_definition(tree, named, error) ||
        !find_includes(tree, error))
        return false;
    Words folders = {0}, files = {0};
    Path host = path_in(tree->path.text, "op_host"), kernel = path_in(tree->path.text, "op_kernel");
    sources_list(host.text, SOURCES_AND_HEADERS, NULL, &files);
    read_files(tree, &files, false);
    sources_list(kernel.text, SOURCES_AND_HEADERS, NULL, &files);
    read_files(tree, &files, true);
    WORDS_ADD(&folders, host.text, kernel.text);
    bool ok = tree->neighbours.failed || tree->includes.failed
                  ? error_memory(error)
                  : rewrites_find(&tree->rewrites, options, &folders, error);
    words_free(&folders);
    return ok;
}

void tree_close(Tree *tree) {
    rewrites_free(&tree->rewrites);
    words_free(&tree->includes);
    words_free(&tree->neighbours);
}
