#include "ascendc/folder/folder.h"

#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/declared_keys.h"
#include "ascendc/folder/entry.h"
#include "ascendc/folder/folder_job.h"
#include "ascendc/folder/guard.h"
#include "ascendc/folder/surroundings.h"
#include "ascendc/include/device/aivsim_device/boundary.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"

struct Folder {
    Clang clang;
    Tree tree;
    HostLibrary declaration; /* of the OpDef alone */
    Definition definition;
    AivOperator op;
    uint64_t surroundings; /* 0 until it is asked for */

    /* The host code for the last job's chip. */
    Family family;
    HostLibrary host;
    const AivHostOperator *loaded;
    KeptKernels kept;
};

static const AivSetting settings[] = {
    {"cores", "The count of vector cores that the tiling is told; by default the chip's", 1,
     MAX_CORES},
    {0},
};

/* ---- Jobs ---- */

typedef struct Loading {
    Folder *folder;
    AivError *error;
} Loading;

static void load(void *context) {
    const Loading *loading = context;
    Folder *folder = loading->folder;
    folder->loaded = host_library_load(&folder->host, &folder->tree, loading->error);
}

static bool build_host(Folder *folder, const Family *family, AivError *error) {
    host_library_free(&folder->host);
    folder->family = *family;
    folder->loaded = NULL;
    Words files = {0};
    tree_host_files(&folder->tree, family, &files);
    bool built =
        host_library_build(&folder->host, &folder->clang, &folder->tree, family, &files, error);
    words_free(&files);
    return built;
}

static bool load_for_chip(Folder *folder, Job *job, AivError *error) {
    const Family *family = &job->launch.chip->family;
    if (folder->loaded && strcmp(folder->family.name, family->name) == 0)
        return true;
    job_now_compiling(job);
    bool built = build_host(folder, family, error);
    job_add_diagnostics(job, folder->host.library.messages);
    Guarded guarded = {
        job, &folder->host, &folder->clang, "start-up code", load, &(Loading){folder, error}};
    return built && guard_run(&guarded, error) && folder->loaded;
}

static void free_work(void *own) {
    FolderJob *work = own;
    for (size_t i = 0; i < work->memory.count; i++)
        free(work->memory.items[i]);
    free(work->memory.items);
    record_free(&work->record);
    compiled_kernel_free(&work->kernel);
    cache_release(&work->neighbours);
    free(work);
}

static bool tile(const AivProblem *problem, AivPlan *plan, AivError *error) {
    (void)plan;
    Folder *folder = aiv_context(problem);
    Job *job = problem->job;
    const AivHostConfig *config = definition_config(&folder->definition, job->launch.chip, error);
    if (!config || !load_for_chip(folder, job, error))
        return false;
    FolderJob *work = malloc(sizeof *work);
    if (!work)
        return error_memory(error);
    *work = (FolderJob){.job = job,
                        .clang = &folder->clang,
                        .tree = &folder->tree,
                        .definition = &folder->definition,
                        .config = config,
                        .host = &folder->host,
                        .kept = &folder->kept,
                        .own_functions = &folder->loaded->functions};
    job->own = work;
    job->free_own = free_work;
    return folder_job_plan(work, error);
}

static bool build(const AivProblem *problem, AivPlan *plan, AivError *error) {
    (void)plan;
    return folder_job_launch(problem->job->own, error);
}

/* ---- What is kept ---- */

const CompiledKernel *kept_kernel(const KeptKernels *kept, uint64_t identity) {
    for (size_t i = 0; i < kept->count; i++)
        if (kept->items[i].identity == identity)
            return &kept->items[i].kernel;
    return NULL;
}

void folder_keep(Folder *folder, const Chip *chip, uint64_t kernel, const char *library) {
    AivError ignored;
    if (!*folder->family.name && build_host(folder, &chip->family, &ignored))
        load(&(Loading){folder, &ignored});
    KeptKernel added = {kernel};
    if (library && !kept_kernel(&folder->kept, kernel) &&
        !(compiled_kernel_open(library, &added.kernel) && ARRAY_PUSH(&folder->kept, added)))
        compiled_kernel_free(&added.kernel);
}

const AivSite *folder_kept_call(const Folder *folder, uint64_t kernel, size_t index, size_t *mark) {
    const CompiledKernel *kept = kept_kernel(&folder->kept, kernel);
    const AivcCoverage *coverage = kept ? &kept->image->findings->coverage : NULL;
    if (!coverage || index >= (size_t)coverage->call_count)
        return NULL;
    *mark = (size_t)coverage->calls[index].mark;
    return coverage->calls[index].site;
}

void folder_missed_keys(const Folder *folder, const Chip *chip, const uint64_t *reached,
                        size_t count, Words *missed) {
    AivError ignored;
    Entry entry;
    const AivHostConfig *config = definition_config(&folder->definition, chip, &ignored);
    if (folder->loaded && config &&
        entry_find(&entry, &folder->tree, config, &folder->family, &ignored))
        declared_keys_missed(&folder->tree, &folder->family, entry.file.text, &folder->host,
                             reached, count, missed);
}

/* ---- The folder ---- */

bool folder_is_named(const char *name) {
    Path path;
    const char *colon = strrchr(name, ':');
    snprintf(path.text, sizeof path.text, "%.*s", colon ? (int)(colon - name) : 0, name);
    return sources_is_folder(name) || sources_is_folder(path.text);
}

Folder *folder_open(const char *name, const BuildOptions *options, char **messages,
                    AivError *error) {
    Folder *folder = calloc(1, sizeof *folder);
    if (!folder) {
        error_memory(error);
        return NULL;
    }
    Family any;
    chip_family(0, &any);
    if (tree_open(&folder->tree, name, options, error) && clang_open(&folder->clang, error) &&
        host_library_build(&folder->declaration, &folder->clang, &folder->tree, &any, &(Words){0},
                           error))
        return folder;
    *messages = folder->declaration.library.messages;
    folder->declaration.library.messages = NULL;
    folder_close(folder);
    return NULL;
}

const AivOperator *folder_operator(Folder *folder, AivError *error) {
    const AivHostOperator *source = host_library_load(&folder->declaration, &folder->tree, error);
    if (!source || !definition_read(&folder->definition, source, error))
        return NULL;
    folder->op = (AivOperator){.name = folder->tree.type,
                               .settings = settings,
                               .tiling = tile,
                               .signature = folder->definition.signature,
                               .settable_fields = true,
                               .context = folder,
                               .build = build};
    return &folder->op;
}

const char *folder_path(const Folder *folder) {
    return folder->tree.path.text;
}

const char *folder_definition_file(const Folder *folder) {
    return folder->tree.definition.text;
}

uint64_t folder_identity(const Folder *folder) {
    return hash_mix(folder->tree.identity ^ folder->declaration.library.entry.identity);
}

uint64_t folder_surroundings(Folder *folder) {
    if (!folder->surroundings)
        folder->surroundings = surroundings_hash(&folder->tree) | 1;
    return folder->surroundings;
}

bool folder_find_knob(const Folder *folder, const Chip *chip, KnobKind kind, const char *name,
                      KnobVisit *visit, void *context, AivError *error) {
    return knobs_find(&folder->tree, &chip->family, kind, name, visit, context, error);
}

void folder_close(Folder *folder) {
    if (!folder)
        return;
    for (size_t i = 0; i < folder->kept.count; i++)
        compiled_kernel_free(&folder->kept.items[i].kernel);
    free(folder->kept.items);
    definition_free(&folder->definition);
    host_library_free(&folder->host);
    host_library_free(&folder->declaration);
    tree_close(&folder->tree);
    clang_close(&folder->clang);
    free(folder);
}
