#include "ascendc/program/build.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ascendc/kernel/diagnosis.h"
#include "ascendc/program/sources.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "toolchain/programs.h"

enum { MAX_MESSAGE_BYTES = 64 << 20, MAX_OBJECT_BYTES = 1 << 30 };

bool program_is_cpp(const char *path) {
    return text_has_suffix(path, ".asc") || text_has_suffix(path, ".cpp") ||
           text_has_suffix(path, ".cc") || text_has_suffix(path, ".cxx");
}

static Path own_file(const ProgramBuild *build, const char *name) {
    return path_in(build->clang.device_headers.folder.text, name);
}

static bool find_sources(const ProgramBuild *build, const char *path, ProgramSources *sources,
                         AivError *error) {
    Words folders = {0};
    for (int i = 0; i < build->options.includes.count; i++)
        words_add(&folders, "%s", build->options.includes.items[i]);
    words_add_all(&folders, &build->folders);
    bool ok = folders.failed ? error_memory(error)
                             : program_sources_find(sources, path, &build->forced, &folders,
                                                    &build->options.constants, error);
    words_free(&folders);
    return ok;
}

bool program_build_open(ProgramBuild *build, const char *const *paths, int count, AivError *error) {
    const BuildWords *constants = &build->options.constants;
    bool ok = true, defined[MAX_BUILD_WORDS] = {0};
    for (int i = 0; ok && i < count; i++) {
        ProgramSources sources = {0};
        ok = find_sources(build, paths[i], &sources, error);
        build->is_unit_test |= sources.is_unit_test;
        for (int j = 0; j < constants->count; j++)
            defined[j] |= sources.has_constant[j];
        program_sources_free(&sources);
    }
    for (int i = 0; ok && i < constants->count; i++)
        if (!defined[i])
            return aiv_refuse(error, "--const %s: the program defines no such constant",
                              constants->items[i]);
    return ok && clang_open(&build->clang, error);
}

/* ---- Compiling ---- */

/* Keeps it until the end. NULL if it cannot be built. */
static const Library *add_piece(ProgramBuild *build, LibrarySpec spec, AivError *error) {
    if (!ARRAY_PUSH(&build->pieces, (Library){0}))
        return error_memory(error), NULL;
    Library *piece = &build->pieces.items[build->pieces.count - 1];
    spec.compiler = &build->clang.compiler;
    spec.unlinked = true;
    if (library_build(&spec, piece, error))
        return piece;
    if (error->status == AIV_REFUSED && piece->messages)
        diagnosis_give(piece->messages, build->clang.device_headers.folder.text,
                       &(KernelSource){spec.subject, ""}, error);
    free(build->messages);
    build->messages = piece->messages;
    piece->messages = NULL;
    return NULL;
}

static void add_own_folders(const ProgramBuild *build, Words *includes) {
    words_add(includes, "%s", own_file(build, "runtime").text);
    clang_add_includes(&build->clang, "device", includes);
    words_add(includes, "%s", path_in(build->clang.host_headers.folder.text, "host").text);
}

/* Parsing our headers and the C++ library's would be most of a program's compile. */
static bool add_prelude(ProgramBuild *build, Words *flags, AivError *error) {
    kernel_add_language_flags(flags, &build->family);
    WORDS_ADD(flags, "-fpch-instantiate-templates");
    words_add_all(flags, &build->language_flags);
    Words includes = {0};
    add_own_folders(build, &includes);
    Path header = own_file(build, "runtime/aivsim_runtime/prelude.h");
    const Library *prelude = add_piece(build,
                                       (LibrarySpec){.kind = "prelude",
                                                     .subject = "the prelude of programs",
                                                     .language = "c++-header",
                                                     .units = &(SourceUnit){header.text},
                                                     .unit_count = 1,
                                                     .includes = &includes,
                                                     .flags = flags},
                                       error);
    words_free(&includes);
    /* The cache has checked the content of what it was made from, whatever the files' times are. */
    if (prelude)
        WORDS_ADD(flags, "-Xclang", "-fno-validate-pch", "-include-pch",
                  library_object(prelude, 0).text);
    return prelude != NULL;
}

static void add_lowering(const ProgramBuild *build, Words *command) {
    WORDS_ADD(command, build->clang.lowering.text, build->clang.device_headers.folder.text,
              build->options.tile_loop ?: "", build->optimises ? "default<O2>" : "");
}

bool program_compile(ProgramBuild *build, const char *path, Path *object, AivError *error) {
    ProgramSources sources = {0};
    Words flags = {0}, includes = {0}, lowering = {0};
    bool is_cpp = program_is_cpp(path), ok = find_sources(build, path, &sources, error);
    bool for_device = is_cpp && sources.has_device_code;
    bool lowers = for_device && !build->defers_kernels;
    WORDS_ADD(&flags, "-DAIVSIM_PROGRAM");
    if (for_device) {
        ok = ok && add_prelude(build, &flags, error);
        add_lowering(build, &lowering);
    } else {
        WORDS_ADD(&flags, "-w", "-gline-tables-only", build->optimises ? "-O2" : "-O0");
        if (is_cpp)
            WORDS_ADD(&flags, "-std=c++17");
        for (size_t i = 0; i < build->language_flags.count; i++)
            if (is_cpp || !strstr(build->language_flags.items[i], "++"))
                WORDS_ADD(&flags, build->language_flags.items[i]);
    }
    if (build->is_unit_test || sources.is_unit_test)
        WORDS_ADD(&flags, "-D__CCE_KT_TEST__=1");
    if (for_device && !text_has_suffix(path, ".asc")) /* as for an operator's kernel */
        WORDS_ADD(&flags, "-include", own_file(build, "common/kernel_type.h").text);
    if (for_device && build->pure_simt)
        WORDS_ADD(&flags, "-include", own_file(build, "runtime/aivsim_runtime/pure_simt.h").text);
    words_add_all(&flags, &build->flags);
    for (size_t i = 0; i < build->forced.count; i++)
        WORDS_ADD(&flags, "-include", build->forced.items[i]);
    words_add_all(&includes, &build->folders);
    add_own_folders(build, &includes);
    const Library *piece = !ok ? NULL
                               : add_piece(build,
                                           (LibrarySpec){.kind = "unit",
                                                         .subject = path,
                                                         .language = is_cpp ? "c++" : "c",
                                                         .units = &(SourceUnit){path},
                                                         .unit_count = 1,
                                                         .options = &build->options,
                                                         .rewrites = &sources.rewrites,
                                                         .includes = &includes,
                                                         .flags = &flags,
                                                         .lowering = lowers ? &lowering : NULL},
                                           error);
    if (piece)
        *object = library_object(piece, 0);
    words_free(&build->read);
    words_add_all(&build->read, &sources.paths);
    program_sources_free(&sources);
    words_free(&flags);
    words_free(&includes);
    words_free(&lowering);
    return piece != NULL;
}

/* ---- Linking ---- */

static void put_string(FILE *out, const char *text) {
    fputc('"', out);
    for (; *text; text++)
        fprintf(out, "\\%03o", (unsigned char)*text);
    fputs("\", ", out);
}

/* The source of aivsim_device_command, for the caller to free; or NULL. */
static char *device_command(const ProgramBuild *build) {
    char *text = NULL, own[PATH_MAX], chip[PATH_MAX];
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    fputs("const char *const aivsim_device_command[] = {", out);
    put_string(out, realpath("/proc/self/exe", own) ?: "aivsim");
    put_string(out, "run");
    if (build->chip) {
        put_string(out, "--chip");
        put_string(out, text_has_suffix(build->chip, ".ini") && realpath(build->chip, chip)
                            ? chip
                            : build->chip);
    }
    fputs("0};\n", out);
    fclose(out);
    return text;
}

static bool add_runtime(ProgramBuild *build, Words *command, AivError *error) {
    char *text = device_command(build);
    if (!text)
        return error_memory(error);
    Path files[] = {
        own_file(build, "runtime/library/connection.c"),
        own_file(build, "runtime/library/device.c"), own_file(build, "runtime/library/graphs.c"),
        own_file(build, "runtime/library/memory.c"), own_file(build, "runtime/library/streams.c")};
    SourceUnit units[] = {{files[0].text}, {files[1].text}, {files[2].text},
                          {files[3].text}, {files[4].text}, {"device", text}};
    Words flags = {0};
    WORDS_ADD(&flags, "-D_GNU_SOURCE", "-I", build->clang.device_headers.folder.text);
    const Library *runtime = add_piece(build,
                                       (LibrarySpec){.kind = "runtime",
                                                     .subject = "the runtime",
                                                     .language = "c",
                                                     .units = units,
                                                     .unit_count = COUNT_OF(units),
                                                     .flags = &flags},
                                       error);
    for (int i = 0; runtime && i < COUNT_OF(units); i++)
        WORDS_ADD(command, library_object(runtime, i).text);
    words_free(&flags);
    free(text);
    return runtime != NULL;
}

/* Adds to *hash if the file is an object whose kernels were deferred, which is LLVM's bitcode. */
static bool is_deferred(const char *path, uint64_t *hash) {
    AivError ignored; /* the linker will say */
    size_t bytes = 0;
    char *content = text_has_suffix(path, ".o")
                        ? text_read_bytes(path, MAX_OBJECT_BYTES, &bytes, &ignored)
                        : NULL;
    bool deferred = content && text_after_prefix(content, "BC\xC0\xDE");
    if (deferred)
        *hash = hash_bytes(*hash, content, bytes);
    free(content);
    return deferred;
}

/* All deferred objects become one, as parts of a file that is empty but for the prelude. */
static bool add_link_words(ProgramBuild *build, Words *command, AivError *error) {
    Words lowering = {0}, others = {0}, flags = {0}, includes = {0};
    uint64_t hash = 0;
    add_lowering(build, &lowering);
    for (size_t i = 0; i < build->link_words.count; i++) {
        const char *word = build->link_words.items[i];
        WORDS_ADD(is_deferred(word, &hash) ? &lowering : &others, word);
    }
    bool ok = others.count == build->link_words.count;
    WORDS_ADD(&flags, "-DAIVSIM_PROGRAM");
    add_own_folders(build, &includes);
    if (!ok && add_prelude(build, &flags, error)) {
        ShortText text = text_short("/* %" PRIx64 " */\n", hash);
        const Library *joined = add_piece(build,
                                          (LibrarySpec){.kind = "unit",
                                                        .subject = "the files of -dc",
                                                        .language = "c++",
                                                        .units = &(SourceUnit){"joined", text.text},
                                                        .unit_count = 1,
                                                        .includes = &includes,
                                                        .flags = &flags,
                                                        .lowering = &lowering},
                                          error);
        if ((ok = joined != NULL))
            WORDS_ADD(command, library_object(joined, 0).text);
    }
    words_add_all(command, &others);
    Words *lists[] = {&lowering, &others, &flags, &includes};
    for (int i = 0; i < COUNT_OF(lists); i++)
        words_free(lists[i]);
    return ok;
}

static bool refuse_link(const char *messages, AivError *error) {
    const char *missing = strstr(messages, "undefined reference to `");
    if (strstr(messages, "undefined reference to `main'"))
        return aiv_refuse(error, "the program has no main(); a kernel alone is run through its "
                                 "operator's folder");
    if (strstr(messages, strerror(ENOSPC)))
        return error_host(error, "the linker ran out of disk");
    const char *cause = missing ?: messages;
    return aiv_refuse(error, "the program does not link: %.*s%s", (int)strcspn(cause, "\n"), cause,
                      !missing ? ""
                      : strstr(cause, "`acl") == strchr(cause, '`')
                          ? ", a call of the runtime that is not modelled"
                          : "; `aivsim cc` takes several files, and libraries");
}

typedef struct Link {
    ProgramBuild *build;
    Words command;
} Link;

static bool link_to(Link *link, const char *output, AivError *error) {
    int log = memfd_create("messages", MFD_CLOEXEC);
    ShortText log_path = text_short("/proc/self/fd/%d", log);
    WORDS_ADD(&link->command, "-o", output);
    bool linked = false, ok = programs_run(&link->command, 1, log_path.text, &linked, error);
    if (ok && !linked) {
        size_t bytes = 0;
        char *messages = text_read_bytes(log_path.text, MAX_MESSAGE_BYTES, &bytes, error);
        link->build->messages = messages;
        ok = messages && refuse_link(messages, error);
    }
    close(log);
    return ok;
}

static bool make_program(Workshop *workshop, const void *link, AivError *error) {
    return link_to((Link *)link, path_in(workshop->folder.text, "program").text, error);
}

bool program_link(ProgramBuild *build, const char *output, Path *program, AivError *error) {
    Link link = {build};
    words_add_all(&link.command, &build->clang.compiler);
    if (build->is_shared)
        WORDS_ADD(&link.command, "-shared");
    bool ok = (build->is_shared || add_runtime(build, &link.command, error)) &&
              add_link_words(build, &link.command, error);
    WORDS_ADD(&link.command, "-pthread");
    /* An object's name in the cache changes with its content. */
    Recipe recipe = {"program", words_hash(0, &link.command), make_program, &link};
    ok =
        ok && (output ? link_to(&link, output, error) : cache_get(&recipe, &build->program, error));
    *program = path_in(build->program.folder.text, "program");
    words_free(&link.command);
    return ok;
}

void program_build_free(ProgramBuild *build) {
    Words *lists[] = {&build->language_flags, &build->flags,      &build->folders,
                      &build->forced,         &build->link_words, &build->read};
    for (int i = 0; i < COUNT_OF(lists); i++)
        words_free(lists[i]);
    for (size_t i = 0; i < build->pieces.count; i++)
        library_free(&build->pieces.items[i]);
    free(build->pieces.items);
    free(build->messages);
    cache_release(&build->program);
    clang_close(&build->clang);
}
