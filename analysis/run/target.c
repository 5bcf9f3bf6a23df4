#include "analysis/run/target.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/run/folder_target.h"
#include "analysis/run/library.h"
#include "ascendc/folder/folder.h"
#include "ascendc/program/build.h"
#include "ops/ops.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"
#include "sim/data/tensor_file.h"
#include "traces/source_files.h"

extern const Resource fault_examples[];

/* The first object is the program, and its notes hold the linker's build id. */
static int hash_notes(struct dl_phdr_info *program, size_t size, void *identity) {
    (void)size;
    uint64_t *hash = identity;
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers
        const void *start = (const void *)(program->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            *hash = hash_bytes(*hash, start, segment->p_memsz);
    }
    return 1;
}

static void start(Target *target) {
    *target = (Target){0};
    dl_iterate_phdr(hash_notes, &target->identity);
    clock_gettime(CLOCK_REALTIME, &target->built_at);
}

static bool describe_operator(Target *target, AivError *error) {
    const AivOperator *op = target->op;
    const char *missing = !op->name || !*op->name ? "name" : !op->tiling ? "tiling" : NULL;
    if (missing)
        return aiv_refuse(error, "the operator has no .%s, which every operator needs", missing);
    snprintf(target->name, sizeof target->name, "%s", op->name);
    for (Side side = SIDE_INPUT; side <= SIDE_OUTPUT; side++)
        for (int i = 0, count = signature_count(op, side); i < count; i++)
            if (!ARRAY_PUSH(&target->operands[side], signature_operand(op, side, i)))
                return error_memory(error);
    target->identity = hash_bytes(target->identity, op->name, strlen(op->name));
    return signature_check(op, error) && chip_load(&target->chip, NULL, error);
}

bool target_from_operator(Target *target, const AivOperator *op, AivError *error) {
    return target_from_built_operator(target, op, sizeof *op, error);
}

bool target_adopt_operator(Target *target, const AivOperator *op, size_t bytes, AivError *error) {
    target->op = op;
    if (bytes >= sizeof *op)
        return true;
    target->op = target->widened = calloc(1, sizeof *op);
    return target->widened ? memcpy(target->widened, op, bytes) != NULL : error_memory(error);
}

bool target_from_built_operator(Target *target, const AivOperator *op, size_t bytes,
                                AivError *error) {
    start(target);
    return target_adopt_operator(target, op, bytes, error) && describe_operator(target, error);
}

static bool describe_tensors(Target *target, const Launch *launch, AivError *error) {
    for (int i = 0; i < launch->tensor_count; i++) {
        const LaunchTensor *tensor = &launch->tensors[i];
        Side side = tensor->role == TENSOR_INPUT ? SIDE_INPUT : SIDE_OUTPUT;
        if ((tensor->role == TENSOR_INPUT || tensor->role == TENSOR_OUTPUT) &&
            !ARRAY_PUSH(&target->operands[side], (AivOperand){tensor->name}))
            return error_memory(error);
        if (tensor->contents.kind == CONTENTS_FILE)
            target->identity = hash_mix(target->identity ^ tensor_file_hash(tensor->contents.file));
    }
    return true;
}

/* `explain` names the examples of faults, so they run even where there is no such folder. */
static char *read_stream(const char *path, size_t *bytes, AivError *error) {
    const Resource *example = resource_find(fault_examples, basename(path));
    if (!example || strcmp(example->path, path) != 0 || access(path, F_OK) == 0)
        return text_read_bytes(path, MAX_STREAM_BYTES, bytes, error);
    *bytes = strlen(example->text);
    char *text = strdup(example->text);
    if (!text)
        error_memory(error);
    return text;
}

/* A text that is short enough to be stored with a run is kept. */
static Stream *load_stream(Target *target, const char *path, const char *name, AivError *error) {
    struct stat file;
    if (strcmp(path, "-") != 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode) &&
        file.st_size > MAX_SOURCE_FILE_BYTES)
        return stream_parse_file(path, (size_t)file.st_size, error);
    size_t bytes = 0;
    char *text = read_stream(path, &bytes, error);
    Stream *stream = text ? stream_parse(name, text, bytes, error) : NULL;
    if (bytes <= MAX_SOURCE_FILE_BYTES)
        target->stream_text = text;
    else
        free(text);
    return stream;
}

static bool open_stream(Target *target, const char *path, AivError *error) {
    const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
    target->stream = load_stream(target, path, name, error);
    if (!target->stream || !stream_load_chip(target->stream, &target->chip, error))
        return false;
    snprintf(target->name, sizeof target->name, "%s", basename(name));
    /* The name is stored with each run, and with each line of its trace. */
    target->identity = hash_bytes(hash_mix(target->identity ^ stream_hash(target->stream)),
                                  target->name, strlen(target->name));
    return describe_tensors(target, stream_launch(target->stream, &target->chip), error);
}

static bool open_library(Target *target, const char *path, AivError *error) {
    struct stat status;
    if (stat(path, &status) == 0)
        target->built_at = status.st_mtim;
    return library_load(target, path, error) && describe_operator(target, error);
}

static bool refuse_name(const char *name, AivError *error) {
    Nearest nearest = {.word = name};
    for (const AivOperator *const *op = builtin_operators; *op; op++)
        nearest_consider(&nearest, (*op)->name);
    if (*nearest.name)
        return aiv_refuse(error, "there is no operator '%s'%s", name, nearest_hint(&nearest).text);
    return aiv_refuse(error,
                      "'%s' is neither an operator that `aivsim ops` lists, nor a FILE.aiv, "
                      "FILE.c or FILE.so, nor a folder",
                      name);
}

/* For a target that is no folder. */
static bool check_build(const BuildOptions *build, const char *name, AivError *error) {
    const char *for_folders = build->trees.count       ? "--with"
                              : build->constants.count ? "--const"
                              : build->tile_loop       ? "--tile-loop"
                                                       : NULL;
    if (for_folders)
        return aiv_refuse(error, "%s is for a folder of Ascend C, which %s is not", for_folders,
                          name);
    return text_has_suffix(name, ".c") || build->includes.count + build->defines.count == 0 ||
           aiv_refuse(error, "%s is for source that is compiled, which %s is not",
                      build->includes.count ? "-I" : "-D", name);
}

uint64_t target_build_hash(const BuildOptions *build) {
    const BuildWords *lists[] = {&build->includes, &build->defines, &build->trees,
                                 &build->constants};
    uint64_t hash =
        build->tile_loop ? hash_bytes(0, build->tile_loop, strlen(build->tile_loop)) : 0;
    for (int list = 0; list < COUNT_OF(lists); list++)
        for (int i = 0; i < lists[list]->count; i++)
            hash = hash_bytes(hash + list, lists[list]->items[i], strlen(lists[list]->items[i]));
    return hash;
}

uint64_t target_surroundings(const Target *target) {
    Folder *source = (target->original ? target->original : target)->source;
    return source ? folder_surroundings(source) : 0;
}

static bool has_file_suffix(const char *name) {
    return text_has_suffix(name, ".aiv") || text_has_suffix(name, ".c") ||
           text_has_suffix(name, ".so");
}

bool target_open(Target *target, const char *name, const BuildOptions *build, AivError *error) {
    start(target);
    target->path = name;
    if (build)
        target->build = *build;
    /* A built-in operator's name means that operator, even beside a folder of the same name. */
    if (!builtin_operator(name) && !has_file_suffix(name) && folder_is_named(name))
        return folder_target_open(target, name, error) && describe_operator(target, error);
    if (program_is_cpp(name))
        return aiv_refuse(error, "%s is a program, which only `aivsim run` and `aivsim cc` take",
                          name);
    if (!check_build(&target->build, name, error))
        return false;
    if (text_has_suffix(name, ".aiv") || strcmp(name, "-") == 0)
        return open_stream(target, name, error);
    if (text_has_suffix(name, ".c"))
        return library_compile(target, name, error) && describe_operator(target, error);
    if (text_has_suffix(name, ".so"))
        return open_library(target, name, error);
    target->op = builtin_operator(name);
    return target->op ? describe_operator(target, error) : refuse_name(name, error);
}

void target_close(Target *target) {
    if (target->stream)
        stream_free(target->stream);
    if (target->library)
        dlclose(target->library);
    free(target->operands[SIDE_INPUT].items);
    free(target->operands[SIDE_OUTPUT].items);
    folder_close(target->source);
    free(target->widened);
    free(target->stream_text);
    free(target->compiler_output);
    *target = (Target){0};
}
