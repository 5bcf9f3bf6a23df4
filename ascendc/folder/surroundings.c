#include "ascendc/folder/surroundings.h"

#include <dirent.h>
#include <stdlib.h>

#include "sim/base/hash.h"

static void add_siblings(const Tree *tree, Words *folders) {
    Path parent = path_folder(tree->real.text);
    struct dirent **names = NULL;
    int count = scandir(parent.text, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        Path sibling = path_in(parent.text, names[i]->d_name);
        if (*names[i]->d_name != '.' && sources_is_folder(path_in(sibling.text, "op_host").text))
            WORDS_ADD(folders, sibling.text);
        free(names[i]);
    }
    free(names);
}

uint64_t surroundings_hash(const Tree *tree) {
    Words folders = {0}, files = {0};
    const BuildOptions *options = tree->options;
    for (int i = 0; i < options->includes.count; i++)
        WORDS_ADD(&folders, options->includes.items[i]);
    for (int i = 0; i < options->trees.count; i++)
        WORDS_ADD(&folders, options->trees.items[i]);
    if (*tree->repository.text)
        WORDS_ADD(&folders, tree->repository.text);
    else
        add_siblings(tree, &folders);
    for (size_t i = 0; i < folders.count; i++)
        sources_list(folders.items[i], SOURCES_AND_HEADERS, NULL, &files);
    uint64_t hash = 0;
    for (size_t i = 0; i < files.count; i++)
        hash = hash_mix(hash ^ manifest_hash_file(files.items[i]));
    words_free(&folders);
    words_free(&files);
    return hash;
}
