#include "analysis/run/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/run/request.h"
#include "analysis/run/worker.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "toolchain/headers.h"
#include "toolchain/library.h"
#include "toolchain/programs.h"

#define OPERATOR_SYMBOL "aiv_operator_v1"

enum { MAX_LIBRARY_BYTES = 1 << 30 };

extern const Resource public_headers[];

/* ---- Loading ---- */

/* The symbol's size tells which members the header had that the operator was built with. */
static size_t bytes_built(const AivOperator *op) {
    const ElfW(Sym) *symbol = NULL;
    dladdr1(op, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT);
    return symbol && symbol->st_size ? symbol->st_size : FIRST_OPERATOR_BYTES;
}

typedef struct Census {
    int known, seen; /* objects that were there before; and so far */
    uint64_t hash;   /* of the files of the others */
} Census;

static int take_census(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    Census *census = context;
    size_t bytes = 0;
    char *code =
        census->seen++ < census->known
            ? NULL
            : text_read_bytes(object->dlpi_name, MAX_LIBRARY_BYTES, &bytes, &(AivError){0});
    if (code)
        census->hash = hash_bytes(census->hash, code, bytes);
    free(code);
    return 0;
}

/* Loading runs the library's constructors, a file that was cut short crashes the loader, and a list
 * with no end crashes whoever reads it. Sends a hash of all that was loaded with the library, and
 * then the names that it declares. */
static void try_loading(void *path, Watch *watch, FILE *to_parent) {
    Census before = {INT_MAX};
    dl_iterate_phdr(take_census, &before);
    watch->stage = STAGE_LOADING;
    void *library = dlopen(path, RTLD_NOW);
    const AivOperator *found = library ? dlsym(library, OPERATOR_SYMBOL) : NULL;
    watch->stage = STAGE_OWN;
    Census after = {before.seen};
    dl_iterate_phdr(take_census, &after);
    fwrite(&after.hash, sizeof after.hash, 1, to_parent);
    AivOperator op = {0};
    if (found)
        memcpy(&op, found, (size_t)aiv_min(sizeof op, (int64_t)bytes_built(found)));
    watch->stage = STAGE_SETTINGS;
    for (const AivSetting *setting = op.settings; setting && setting->name; setting++)
        fprintf(to_parent, "%s %s\n", setting->name, setting->help ? setting->help : "");
    watch->stage = STAGE_SIGNATURE;
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (int i = 0, count = signature_count(&op, side); i < count; i++)
            fputs(signature_operand(&op, side, i).name, to_parent);
    for (const AivAttribute *at = op.signature.attributes; at && at->name; at++)
        fprintf(to_parent, "%s %s %s\n", at->name, at->fallback ? at->fallback : "",
                at->help ? at->help : "");
    for (const AivCombination *at = op.signature.combinations; at && at->dtypes; at++)
        fputc((int)*at->dtypes, to_parent);
}

static bool survives_loading(Path *path, const char *name, uint64_t *identity, AivError *error) {
    char end[128];
    Worker worker;
    bool ok = worker_start(&worker, try_loading, path->text, DEFAULT_TIMEOUT_SECONDS, error) &&
              worker_wait(&worker, error);
    if (ok && worker.watch->complete)
        *identity = hash_bytes(*identity, worker.received.items, sizeof(uint64_t));
    if (ok && !worker.watch->complete)
        ok = worker_describe_end(&worker, end, sizeof end, error) &&
             aiv_refuse(error,
                        worker.watch->stage == STAGE_LOADING
                            ? "%s is damaged, or its start-up code is: loading it %s"
                        : worker.watch->stage == STAGE_SIGNATURE
                            ? "each list in the signature of %s must end with {0}: reading them %s"
                            : "the settings of %s must end with {0}: reading them %s",
                        name, end);
    worker_free(&worker);
    return ok;
}

/* `name` is what the user called it. */
static bool load(Target *target, const char *file, const char *name, AivError *error) {
    size_t bytes = 0;
    char *code = text_read_bytes(file, MAX_LIBRARY_BYTES, &bytes, error);
    if (!code)
        return false;
    target->identity = hash_bytes(target->identity, code, bytes);
    free(code);
    Path path = path_in(*file == '/' ? "" : ".", file + (*file == '/')); /* never searched for */
    if (!survives_loading(&path, name, &target->identity, error))
        return false;
    target->library = dlopen(path.text, RTLD_NOW);
    if (!target->library) {
        const char *why = dlerror(), *cause = text_after_prefix(why, path.text);
        if (strstr(why, strerror(ENOMEM)))
            return error_memory(error);
        return aiv_refuse(error, "cannot load %s%s%s", name, cause ? "" : ": ",
                          cause ? cause : why);
    }
    const AivOperator *op = dlsym(target->library, OPERATOR_SYMBOL);
    if (!op)
        return aiv_refuse(error,
                          "%s defines no operator: it needs `AIV_OPERATOR = {...};`, "
                          "which exports " OPERATOR_SYMBOL,
                          name);
    return target_adopt_operator(target, op, bytes_built(op), error);
}

bool library_load(Target *target, const char *path, AivError *error) {
    return load(target, path, path, error);
}

/* ---- Compiling ---- */

/* $CC may have options, and may start with a wrapper such as ccache. */
static bool find_compiler(Words *compiler, AivError *error) {
    const char *named = getenv("CC");
    char text[PATH_MAX], *rest = NULL;
    snprintf(text, sizeof text, "%s", named ? named : "");
    for (char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
        WORDS_ADD(compiler, word);
    if (compiler->count == 0)
        WORDS_ADD(compiler, "cc");
    if (compiler->failed)
        return error_memory(error);
    Path path;
    return program_find(compiler->items[0], &path) ||
           error_host(error, "cannot run the C compiler '%s'; install one, or name it in CC",
                      compiler->items[0]);
}

static bool compile(const char *source, const BuildOptions *options, Library *library,
                    AivError *error) {
    Words compiler = {0}, flags = {0}, includes = {0}, link_flags = {0};
    CacheEntry headers = {0};
    bool ok = find_compiler(&compiler, error) && headers_get(public_headers, &headers, error);
    /* Hidden names cannot clash with ours or the C library's, and with stack probes, a large frame
     * cannot jump over the guard page of a kernel's stack. */
    WORDS_ADD(&flags, "-O2", "-ffp-contract=off", "-fvisibility=hidden", "-fstack-clash-protection",
              "-Wall", "-Werror=implicit-function-declaration", "-Werror=int-conversion",
              "-Werror=incompatible-pointer-types", "-Werror=return-type");
    /* So that the same source gives the same identity from any cache, with -g too. */
    words_add(&flags, "-ffile-prefix-map=%s=.", headers.folder.text);
    WORDS_ADD(&includes, headers.folder.text);
    WORDS_ADD(&link_flags, "-lm");
    LibrarySpec spec = {.kind = "c",
                        .subject = source,
                        .compiler = &compiler,
                        .language = "c",
                        .units = &(SourceUnit){source},
                        .unit_count = 1,
                        .options = options,
                        .includes = &includes,
                        .flags = &flags,
                        .link_flags = &link_flags};
    ok = ok && library_build(&spec, library, error);
    cache_release(&headers);
    words_free(&compiler);
    words_free(&flags);
    words_free(&includes);
    words_free(&link_flags);
    return ok;
}

bool library_compile(Target *target, const char *path, AivError *error) {
    if (access(path, R_OK) != 0)
        return error_file(error, "read", path);
    Library library = {0};
    bool ok = compile(path, &target->build, &library, error) &&
              load(target, library.path.text, path, error);
    target->compiler_output = library.messages;
    library.messages = NULL;
    library_free(&library);
    return ok;
}
