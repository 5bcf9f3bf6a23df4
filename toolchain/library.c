#include "toolchain/library.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"
#include "sim/base/text.h"
#include "toolchain/messages.h"
#include "toolchain/programs.h"

#define LIBRARY_NAME "library.so"
#define MESSAGES_NAME "messages"

enum { MAX_MESSAGE_BYTES = 64 << 20 };

typedef struct Order {
    const LibrarySpec *spec;
    Words search_path; /* for headers */
    Words command;     /* the words that all units share */
    char **messages;
} Order;

static Path unit_file(const Workshop *workshop, int unit, const char *suffix) {
    return path_in(workshop->folder.text, text_short("%d.%s", unit, suffix).text);
}

static void make_command(Order *order) {
    const LibrarySpec *spec = order->spec;
    const BuildOptions *options = spec->options;
    for (int i = 0; i < spec->unit_count; i++) {
        Path folder = path_folder(spec->units[i].path);
        if (!spec->units[i].text && !words_contain(&order->search_path, folder.text))
            words_add(&order->search_path, "%s", folder.text);
    }
    size_t first_include = order->search_path.count;
    for (int i = 0; options && i < options->includes.count; i++)
        words_add(&order->search_path, "%s", options->includes.items[i]);
    words_add_all(&order->search_path, spec->includes);

    Words *command = &order->command;
    words_add_all(command, spec->compiler);
    WORDS_ADD(command, "-c", "-fPIC", "-MD", "-MT", "object");
    words_add_all(command, spec->flags);
    for (size_t i = first_include; i < order->search_path.count; i++)
        WORDS_ADD(command, "-I", order->search_path.items[i]);
    for (int i = 0; options && i < options->defines.count; i++)
        WORDS_ADD(command, "-D", options->defines.items[i]);
    command->failed |= order->search_path.failed;
}

static uint64_t order_key(const Order *order) {
    const LibrarySpec *spec = order->spec;
    uint64_t key =
        words_hash(program_hash(spec->unlinked, spec->compiler->items[0]), &order->command);
    key = words_hash(words_hash(key, spec->link_flags), spec->lowering);
    if (spec->lowering)
        key = program_hash(key, spec->lowering->items[0]);
    if (spec->rewrites)
        key = words_hash(words_hash(key, &spec->rewrites->paths), &spec->rewrites->texts);
    for (const SourceUnit *unit = spec->units; unit < spec->units + spec->unit_count; unit++) {
        key = hash_bytes(key, unit->path, strlen(unit->path));
        if (unit->text)
            key = hash_bytes(key, unit->text, strlen(unit->text));
    }
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        key = value ? hash_bytes(key + i, value, strlen(value)) : key;
    }
    return key;
}

/* ---- The steps ---- */

static bool refuse_source(const LibrarySpec *spec, const char *messages, AivError *error) {
    if (strstr(messages, strerror(ENOSPC)))
        return error_host(error, "the compiler ran out of disk while compiling %s", spec->subject);
    const char *cause = strstr(messages, "error: ");
    if (!cause)
        return aiv_refuse(error, "%s does not compile", spec->subject);
    while (cause > messages && cause[-1] != '\n')
        cause--;
    return aiv_refuse(error, "%s does not compile: %.*s", spec->subject, (int)strcspn(cause, "\n"),
                      cause);
}

/* `folder` is an entry of the cache, or a workshop. */
static char *read_messages(const char *folder, AivError *error) {
    size_t bytes = 0;
    char *messages =
        text_read_bytes(path_in(folder, MESSAGES_NAME).text, MAX_MESSAGE_BYTES, &bytes, error);
    if (messages)
        messages_tidy(messages, path_folder(folder).text);
    return messages;
}

/* Runs the commands, and frees them. */
static bool run_step(const Order *order, const Workshop *workshop, Words *commands, int count,
                     AivError *error) {
    Path log = path_in(workshop->folder.text, MESSAGES_NAME);
    bool succeeded = false, ok = programs_run(commands, count, log.text, &succeeded, error);
    for (int i = 0; i < count; i++)
        words_free(&commands[i]);
    if (!ok || succeeded)
        return ok;
    *order->messages = read_messages(workshop->folder.text, error);
    return *order->messages && refuse_source(order->spec, *order->messages, error);
}

static bool add_source(const Workshop *workshop, const SourceUnit *unit, int index, Words *command,
                       AivError *error) {
    if (!unit->text) { /* a name must not be read as an option */
        words_add(command, "%s%s", strchr("-@", *unit->path) ? "./" : "", unit->path);
        return true;
    }
    Path path = unit_file(workshop, index, "source");
    WORDS_ADD(command, "-iquote", ".", path.text);
    OutputFile file;
    if (!output_file_open(&file, path.text, error))
        return false;
    fprintf(file.stream, "#line 1 \"<%s>\"\n%s", unit->path, unit->text);
    return output_file_commit(&file, error);
}

static bool add_rewrites(const Workshop *workshop, const Rewrites *rewrites, Words *command,
                         AivError *error) {
    for (size_t i = 0; rewrites && i < rewrites->paths.count; i++) {
        Path path = unit_file(workshop, (int)i, "rewritten");
        const char *text = rewrites->texts.items[i];
        if (!output_file_save(path.text, text, strlen(text), error))
            return false;
        WORDS_ADD(command, "-Xclang", "-remap-file", "-Xclang");
        words_add(command, "%s;%s", rewrites->paths.items[i], path.text);
    }
    return true;
}

static bool compile(const Order *order, Workshop *workshop, Words *commands, AivError *error) {
    const LibrarySpec *spec = order->spec;
    bool ok = true;
    for (int i = 0; ok && i < spec->unit_count; i++) {
        words_add_all(&commands[i], &order->command);
        WORDS_ADD(&commands[i], "-MF", unit_file(workshop, i, "d").text, "-o",
                  unit_file(workshop, i, spec->lowering ? "bc" : "o").text, "-x", spec->language);
        ok = add_rewrites(workshop, spec->rewrites, &commands[i], error) &&
             add_source(workshop, &spec->units[i], i, &commands[i], error);
    }
    ok = ok && run_step(order, workshop, commands, spec->unit_count, error);
    for (int i = 0; ok && i < spec->unit_count; i++)
        ok = manifest_add_rule(&workshop->manifest, unit_file(workshop, i, "d").text,
                               workshop->folder.text, &order->search_path, error);
    return ok;
}

static bool lower(const Order *order, const Workshop *workshop, Words *commands, AivError *error) {
    const LibrarySpec *spec = order->spec;
    for (int i = 0; i < spec->unit_count; i++) {
        words_add_all(&commands[i], spec->lowering);
        WORDS_ADD(&commands[i], unit_file(workshop, i, "bc").text,
                  unit_file(workshop, i, "o").text);
    }
    return run_step(order, workshop, commands, spec->unit_count, error);
}

static bool link_objects(const Order *order, const Workshop *workshop, AivError *error) {
    const LibrarySpec *spec = order->spec;
    Words command = {0};
    words_add_all(&command, spec->compiler);
    WORDS_ADD(&command, "-shared", "-o", path_in(workshop->folder.text, LIBRARY_NAME).text);
    for (int i = 0; i < spec->unit_count; i++)
        WORDS_ADD(&command, unit_file(workshop, i, "o").text);
    words_add_all(&command, spec->link_flags);
    return run_step(order, workshop, &command, 1, error);
}

static bool make_library(Workshop *workshop, const void *context, AivError *error) {
    const Order *order = context;
    const LibrarySpec *spec = order->spec;
    Words *commands = calloc((size_t)spec->unit_count, sizeof *commands);
    if (!commands)
        return error_memory(error);
    bool ok = compile(order, workshop, commands, error) &&
              (!spec->lowering || lower(order, workshop, commands, error)) &&
              (spec->unlinked || link_objects(order, workshop, error));
    static const char *const leftovers[] = {"o", "d", "bc", "source"};
    for (int i = 0; i < spec->unit_count; i++) {
        words_free(&commands[i]);
        for (int j = spec->unlinked; j < COUNT_OF(leftovers); j++)
            unlink(unit_file(workshop, i, leftovers[j]).text);
    }
    free(commands);
    return ok;
}

bool library_build(const LibrarySpec *spec, Library *library, AivError *error) {
    Order order = {spec, .messages = &library->messages};
    make_command(&order);
    bool ok = order.command.failed
                  ? error_memory(error)
                  : cache_get(&(Recipe){spec->kind, order_key(&order), make_library, &order},
                              &library->entry, error);
    words_free(&order.search_path);
    words_free(&order.command);
    if (!ok)
        return false;
    const char *folder = library->entry.folder.text;
    library->path = path_in(folder, LIBRARY_NAME);
    library->messages = read_messages(folder, error);
    return library->messages != NULL;
}

Path library_object(const Library *library, int unit) {
    return path_in(library->entry.folder.text, text_short("%d.o", unit).text);
}

void library_free(Library *library) {
    cache_release(&library->entry);
    free(library->messages);
    library->messages = NULL;
}
