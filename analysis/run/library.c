#include "analysis/run/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <link.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/run/request.h"
#include "analysis/run/worker.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/output_file.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"

#define OPERATOR_SYMBOL "aiv_operator_v1"

enum { MAX_LIBRARY_BYTES = 1 << 30, MAX_MESSAGE_BYTES = 64 << 20, MAX_COMPILER_WORDS = 64 };

extern const Resource public_headers[];

typedef struct Path {
    char text[PATH_MAX + 256];
} Path;

static Path path_in(const char *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%.*s/%s", PATH_MAX, folder, name);
    return path;
}

/* ---- Loading ---- */

/* Loading runs the library's constructors, a file that was cut short crashes the loader, and a list
 * of settings with no end crashes whoever reads it. */
static void try_loading(void *path, Watch *watch, FILE *to_parent) {
    watch->stage = STAGE_LOADING;
    void *library = dlopen(path, RTLD_NOW);
    const AivOperator *op = library ? dlsym(library, OPERATOR_SYMBOL) : NULL;
    watch->stage = STAGE_SETTINGS;
    for (const AivSetting *setting = op ? op->settings : NULL; setting && setting->name; setting++)
        fprintf(to_parent, "%s %s\n", setting->name, setting->help ? setting->help : "");
}

static bool survives_loading(Path *path, const char *name, AivError *error) {
    char end[128];
    Worker worker;
    bool ok = worker_start(&worker, try_loading, path->text, DEFAULT_TIMEOUT_SECONDS, error) &&
              worker_wait(&worker, error);
    if (ok && !worker.watch->complete)
        ok = worker_describe_end(&worker, end, sizeof end, error) &&
             aiv_refuse(error,
                        worker.watch->stage == STAGE_LOADING
                            ? "%s is damaged, or its start-up code is: loading it %s"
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
    if (!survives_loading(&path, name, error))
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
    /* The symbol's size tells which members the header had that it was built with. */
    const ElfW(Sym) *symbol = NULL;
    dladdr1(op, &(Dl_info){0}, (void **)&symbol, RTLD_DL_SYMENT);
    size_t bytes_built = symbol && symbol->st_size ? symbol->st_size : FIRST_OPERATOR_BYTES;
    return target_adopt_operator(target, op, bytes_built, error);
}

bool library_load(Target *target, const char *path, AivError *error) {
    return load(target, path, path, error);
}

/* ---- Compiling ---- */

static bool write_headers(const char *folder, AivError *error) {
    Path headers = path_in(folder, "aivsim");
    if (mkdir(headers.text, 0700) != 0)
        return error_file(error, "make", headers.text);
    for (const Resource *header = public_headers; header->name; header++)
        if (!output_file_save(path_in(headers.text, header->name).text, header->text,
                              strlen(header->text), error))
            return false;
    return true;
}

/* Runs a command to its end, with all that it prints going to the file `log`. */
static bool spawn(const char *const *words, const char *log, int *status, AivError *error) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t id = 0;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_init(&actions);
    int cause =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    if (!cause)
        cause = posix_spawnp(&id, words[0], &actions, &attributes, (char **)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (!cause && TEMP_FAILURE_RETRY(waitpid(id, status, 0)) < 0)
        cause = errno;
    return !cause || error_host(error,
                                "cannot run the C compiler '%s': %s; install one, or name "
                                "it in CC",
                                words[0], strerror(cause));
}

static bool compile(Target *target, const char *source, const char *folder, AivError *error) {
    Path library = path_in(folder, "operator.so"), log = path_in(folder, "messages");
    Path shielded = path_in(".", source); /* from being read as an option */
    Path unnamed; /* so that the same source gives the same identity, with -g too */
    snprintf(unnamed.text, sizeof unnamed.text, "-ffile-prefix-map=%.*s=.", PATH_MAX, folder);
    /* Hidden names cannot clash with ours or the C library's, and with stack probes, a large frame
     * cannot jump over the guard page of a kernel's stack. */
    const char *const flags[] = {"-shared",
                                 "-fPIC",
                                 "-O2",
                                 "-ffp-contract=off",
                                 "-fvisibility=hidden",
                                 "-fstack-clash-protection",
                                 "-Wall",
                                 "-Werror=implicit-function-declaration",
                                 "-Werror=int-conversion",
                                 "-Werror=incompatible-pointer-types",
                                 "-Werror=return-type",
                                 unnamed.text,
                                 "-I",
                                 folder,
                                 "-o",
                                 library.text,
                                 "-x",
                                 "c",
                                 *source == '-' || *source == '@' ? shielded.text : source,
                                 "-lm",
                                 NULL};
    const char *words[MAX_COMPILER_WORDS + COUNT_OF(flags)], *named = getenv("CC");
    char compiler[PATH_MAX], *rest = NULL;
    int count = 0, status = 0;
    snprintf(compiler, sizeof compiler, "%s", named ? named : "");
    for (char *word = strtok_r(compiler, " \t", &rest); word && count < MAX_COMPILER_WORDS;
         word = strtok_r(NULL, " \t", &rest))
        words[count++] = word;
    if (count == 0)
        words[count++] = "cc";
    memcpy(words + count, flags, sizeof flags);
    size_t bytes = 0;
    if (!spawn(words, log.text, &status, error) ||
        !(target->compiler_output = text_read_bytes(log.text, MAX_MESSAGE_BYTES, &bytes, error)))
        return false;
    if (WIFSIGNALED(status) || (status != 0 && strstr(target->compiler_output, strerror(ENOSPC))))
        return error_host(
            error, "the compiler ran out of memory or disk, or was killed, while compiling %s",
            source);
    if (status != 0)
        return aiv_refuse(error, "%s does not compile", source);
    return load(target, library.text, source, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool library_compile(Target *target, const char *path, AivError *error) {
    if (access(path, R_OK) != 0)
        return error_file(error, "read", path);
    const char *temporary = getenv("TMPDIR");
    temporary = temporary && *temporary ? temporary : "/tmp";
    Path folder = path_in(temporary, "aivsim-XXXXXX");
    sigset_t before;
    interrupts_block(&before); /* until the folder is gone again */
    bool ok =
        mkdtemp(folder.text) || error_host(error, "cannot make a folder in %s, to compile in: %s",
                                           temporary, strerror(errno));
    if (ok) {
        ok = write_headers(folder.text, error) && compile(target, path, folder.text, error);
        nftw(folder.text, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return ok;
}
