#include "ascendc/folder/host_library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ascendc/folder/symbols.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "toolchain/programs.h"

#define LIBRARY_NAME "host.so"
#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

enum { MAX_LOG_BYTES = 64 << 20 };

/* A tiling runs once, so compiling is what costs. Operators are written for GCC, and the last few
 * let pass what it does. */
static const char *const host_flags[] = {"-std=gnu++17",
                                         "-O0",
                                         "-gline-tables-only",
                                         "-gdwarf-4",
                                         "-fvisibility=hidden",
                                         "-ffp-contract=off",
                                         "-fno-strict-return",
                                         "-w",
                                         "-Wno-c++11-narrowing",
                                         "-Wno-enum-constexpr-conversion",
                                         "-Wno-missing-template-arg-list-after-template-kw",
                                         "-Wno-non-pod-varargs",
                                         "-Wno-reserved-user-defined-literal",
                                         NULL};

typedef struct Order {
    const Clang *clang;
    const Tree *tree;
    const Family *family;
    const Words *files;
    Words includes;
    char **messages;
} Order;

typedef struct Assembly {
    const Order *order;
    Workshop *workshop;
    Library standard; /* the precompiled header */
    Words flags;
    ARRAY(Library) pieces;
    Words sources, objects;
} Assembly;

/* ---- Compiling ---- */

static bool precompile(Assembly *assembly, AivError *error) {
    words_add_list(&assembly->flags, host_flags);
    return clang_precompile(assembly->order->clang, "host", "aivsim_host/precompiled.h",
                            &assembly->flags, &assembly->standard, error) &&
           manifest_add_entry(&assembly->workshop->manifest, assembly->standard.entry.folder.text,
                              error);
}

static bool compile(Assembly *assembly, const char *const *paths, size_t count, AivError *error) {
    const Order *order = assembly->order;
    if (count == 0)
        return true;
    SourceUnit *units = calloc(count, sizeof *units);
    if (!units || !ARRAY_PUSH(&assembly->pieces, (Library){0})) {
        free(units);
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++)
        words_add(&assembly->sources, "%s", units[i].path = paths[i]);
    ShortText subject = text_short("the host code of %s", order->tree->type);
    LibrarySpec spec = {"objects",
                        subject.text,
                        &order->clang->compiler,
                        "c++",
                        units,
                        (int)count,
                        order->tree->options,
                        &order->tree->rewrites,
                        &order->includes,
                        &assembly->flags,
                        .unlinked = true};
    Library *piece = &assembly->pieces.items[assembly->pieces.count - 1];
    bool ok = library_build(&spec, piece, error);
    free(units);
    if (!ok) {
        *order->messages = piece->messages;
        piece->messages = NULL;
        return false;
    }
    for (size_t i = 0; i < count; i++)
        words_add(&assembly->objects, "%s", library_object(piece, (int)i).text);
    return manifest_add_entry(&assembly->workshop->manifest, piece->entry.folder.text, error);
}

/* ---- Linking ---- */

/* Sets `messages` if the linker fails. They are read, so they must not be translated. */
static bool try_linking(const Assembly *assembly, char **messages, AivError *error) {
    const char *folder = assembly->workshop->folder.text;
    Path log = path_in(folder, "messages");
    Words command = {0};
    WORDS_ADD(&command, "env", "LC_ALL=C");
    words_add_all(&command, &assembly->order->clang->compiler);
    WORDS_ADD(&command, assembly->order->clang->linker, "-shared", "-Wl,--no-undefined", "-o",
              path_in(folder, LIBRARY_NAME).text);
    words_add_all(&command, &assembly->objects);
    size_t bytes = 0;
    bool linked = false;
    bool ok = programs_run(&command, 1, log.text, &linked, error) &&
              (linked || (*messages = text_read_bytes(log.text, MAX_LOG_BYTES, &bytes, error)));
    words_free(&command);
    unlink(log.text);
    return ok;
}

static bool refuse_link(const Order *order, const Words *missing, AivError *error) {
    const char *messages = *order->messages, *twice = strstr(messages, "multiple definition");
    if (missing->count == 0)
        return aiv_refuse(error, "the host code of %s does not link: %.*s", order->tree->type,
                          (int)strcspn(twice ? twice : messages, "\n"), twice ? twice : messages);
    return aiv_refuse(error,
                      "the host code of %s uses %s, which none of its files or its neighbours' "
                      "defines; --with DIR names a tree of source that does",
                      order->tree->type, missing->items[0]);
}

static bool compile_missing(Assembly *assembly, const Words *candidates, AivError *error) {
    const Order *order = assembly->order;
    Words missing = {0}, files = {0};
    symbols_missing(*order->messages, &missing);
    symbols_find_files(&missing, candidates, &assembly->sources, &files);
    if (files.count == 0)
        symbols_find_by_alias(&missing, candidates, &assembly->sources, &order->tree->includes,
                              &files);
    bool ok = files.count > 0 || refuse_link(order, &missing, error);
    if (ok) {
        free(*order->messages);
        *order->messages = NULL;
    }
    for (size_t i = 0; ok && i < files.count; i++)
        ok = compile(assembly, (const char *const *)files.items + i, 1, error);
    words_free(&missing);
    words_free(&files);
    return ok;
}

static bool link_all(Assembly *assembly, AivError *error) {
    const Order *order = assembly->order;
    Words candidates = {0};
    bool ok;
    while ((ok = try_linking(assembly, order->messages, error)) && *order->messages) {
        if (candidates.count == 0)
            tree_other_host_files(order->tree, order->family, &candidates);
        if (!(ok = compile_missing(assembly, &candidates, error)))
            break;
    }
    words_free(&candidates);
    return ok;
}

static bool make_library(Workshop *workshop, const void *context, AivError *error) {
    const Order *order = context;
    Assembly assembly = {order, workshop};
    bool ok =
        precompile(&assembly, error) &&
        compile(&assembly, (const char *[]){order->tree->definition.text}, 1, error) &&
        compile(&assembly, (const char *const *)order->files->items, order->files->count, error) &&
        link_all(&assembly, error);
    for (size_t i = 0; i < assembly.pieces.count; i++)
        library_free(&assembly.pieces.items[i]);
    free(assembly.pieces.items);
    library_free(&assembly.standard);
    words_free(&assembly.flags);
    words_free(&assembly.sources);
    words_free(&assembly.objects);
    return ok;
}

static uint64_t order_key(const Order *order) {
    const Tree *tree = order->tree;
    Words words = {0};
    WORDS_ADD(&words, tree->real.text, tree->definition.text, order->family->folders);
    words_add_list(&words, host_flags);
    for (int i = 0; i < tree->options->includes.count; i++)
        words_add(&words, "-I%s", tree->options->includes.items[i]);
    for (int i = 0; i < tree->options->defines.count; i++)
        words_add(&words, "-D%s", tree->options->defines.items[i]);
    uint64_t key = words_hash(program_hash(0, order->clang->compiler.items[0]), &words);
    words_free(&words);
    key = words_hash(words_hash(key, order->files), &order->includes);
    return words_hash(words_hash(key, &tree->rewrites.paths), &tree->rewrites.texts);
}

bool host_library_build(HostLibrary *host, const Clang *clang, const Tree *tree,
                        const Family *family, const Words *files, AivError *error) {
    Order order = {clang, tree, family, files, .messages = &host->library.messages};
    /* Ours come last, so that a --with tree's own helpers are used with the rest of it. */
    words_add_all(&order.includes, &tree->includes);
    clang_add_includes(clang, "host", &order.includes);
    bool ok = order.includes.failed || files->failed
                  ? error_memory(error)
                  : cache_get(&(Recipe){"host", order_key(&order), make_library, &order},
                              &host->library.entry, error);
    host->library.path = path_in(host->library.entry.folder.text, LIBRARY_NAME);
    words_free(&order.includes);
    return ok;
}

/* ---- Loading ---- */

const AivHostOperator *host_library_load(HostLibrary *host, const Tree *tree, AivError *error) {
    /* What its registrations allocate is never freed, so the library stays too. */
    host->handle = dlopen(host->library.path.text, RTLD_NOW | RTLD_NODELETE);
    if (!host->handle) {
        error_host(error, "cannot load the host code of %s: %s", tree->type, dlerror());
        return NULL;
    }
    host->registry = dlsym(host->handle, NAME_OF(AIV_HOST_LIBRARY));
    for (const AivHostDefinition *at = host->registry ? host->registry->definitions : NULL; at;
         at = at->next)
        if (strcmp(at->type, tree->type) == 0)
            return at->build(at->type);
    aiv_refuse(error, "%s: OP_ADD(%s) is not compiled, so it defines no operator",
               tree->definition.text, tree->type);
    return NULL;
}

void host_library_free(HostLibrary *host) {
    if (host->handle)
        dlclose(host->handle);
    library_free(&host->library);
    *host = (HostLibrary){0};
}
