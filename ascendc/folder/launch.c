/* Compiles the kernel as the vendor's build would for this problem, and lays out its arguments. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <aivsim/address.h>

#include "ascendc/folder/entry.h"
#include "ascendc/folder/folder_job.h"
#include "ascendc/folder/key.h"
#include "ascendc/folder/launchers.h"
#include "ascendc/include/device/aivsim_device/boundary.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/host/computed_shapes.h"

static const AivHostSide *side_of(const FolderJob *work, size_t operand) {
    return operand < work->definition->input_count ? &work->call.inputs : &work->call.outputs;
}

static AivHostSlot slot_of(const FolderJob *work, size_t operand) {
    size_t inputs = work->definition->input_count;
    return side_of(work, operand)->slots[operand < inputs ? operand : operand - inputs];
}

/* ---- The source ---- */

/* A kernel is built only for formats that are declared, and the one for ND serves any other. */
static int32_t kernel_format(const FolderJob *work, size_t operand) {
    const AivHostVector *formats =
        &definition_operand(work->definition, work->config, operand)->formats;
    AivHostSlot slot = slot_of(work, operand);
    for (size_t i = 0; slot.count > 0 && i < formats->size; i++)
        if (((const int32_t *)formats->data)[i] ==
            side_of(work, operand)->tensors[slot.first].format)
            return ((const int32_t *)formats->data)[i];
    return definition_format(work->definition, work->job->combination, operand);
}

/* An absent operand has the type that is declared beside the others'. */
static void add_defines(const FolderJob *work, Words *defines) {
    const Definition *definition = work->definition;
    const AivCombination *combination = work->job->combination;
    for (size_t i = 0; i < definition->operand_count; i++) {
        const char *declared = definition_operand(definition, work->config, i)->name;
        bool in_place = i >= definition->input_count &&
                        signature_find(work->job->op, SIDE_INPUT, declared) >= 0;
        ShortText name = text_short("%s%s", declared, in_place ? "_ref" : "");
        for (char *at = name.text; *at; at++)
            *at = (char)toupper((unsigned char)*at);
        int32_t type = element_number(combination->dtypes[i]);
        const char *format = format_macro_name(kernel_format(work, i));
        if (!element_kernel_name(type))
            continue;
        words_add(defines, "DTYPE_%s=%s", name.text, element_kernel_name(type));
        words_add(defines, "ORIG_DTYPE_%s=DT_%s", name.text, element_macro_name(type));
        words_add(defines, "FORMAT_%s=FORMAT_%s", name.text, format ? format : "ND");
    }
}

/* A tiling may set a template's key by number, and then the operator's own declaration holds. */
static const AivHostKeyForm *key_form(const FolderJob *work) {
    const AivHostKeyForm *form = work->key_form;
    for (const AivHostKeyForm *at = work->host->registry->key_forms; !work->key_form && at;
         at = at->next)
        if (!form || strcmp(at->type, work->tree->type) == 0)
            form = at;
    return form;
}

static bool write_texts(const FolderJob *work, const Entry *entry, FILE *call, FILE *prelude,
                        AivError *error) {
    const AivHostKeyForm *form = entry->is_template ? key_form(work) : NULL;
    fputs(entry->name, call);
    if (entry->is_mixed)
        fputs("#include \"aivsim_device/mixed.h\"\n", prelude);
    return (!form || key_write_arguments(form, work->call.key, call, prelude, error)) &&
           (record_declare(work->host->registry, work->tree->type, work->call.key, prelude) ||
            error_memory(error));
}

static bool compile(FolderJob *work, const Entry *entry, AivError *error) {
    char *texts[2] = {NULL};
    size_t sizes[2];
    FILE *call = open_memstream(&texts[0], &sizes[0]);
    FILE *prelude = open_memstream(&texts[1], &sizes[1]);
    bool ok =
        call && prelude ? write_texts(work, entry, call, prelude, error) : error_memory(error);
    if (call && fclose(call) != 0)
        ok = error_memory(error);
    if (prelude && fclose(prelude) != 0)
        ok = error_memory(error);
    Words defines = {0}, includes = {0};
    Rewrites rewrites = {0};
    add_defines(work, &defines);
    KernelSource source = {.path = entry->file.text,
                           .entry = texts[0],
                           .family = &work->job->launch.chip->family,
                           .key = work->call.key,
                           .prelude = texts[1],
                           .defines = &defines,
                           .includes = &includes,
                           .options = work->tree->options,
                           .rewrites = &rewrites};
    ok = ok && launchers_rewrite(source.path, &work->tree->rewrites, &rewrites, error) &&
         tree_kernel_includes(work->tree, &work->neighbours, &includes, error) &&
         compiled_kernel_build(work->clang, &source, &work->kernel, error);
    if (!ok)
        job_add_diagnostics(work->job, work->kernel.library.messages);
    words_free(&defines);
    words_free(&includes);
    rewrites_free(&rewrites);
    free(texts[0]);
    free(texts[1]);
    return ok;
}

/* ---- The arguments ---- */

static int launch_index(const FolderJob *work, size_t operand, size_t member) {
    size_t number = slot_of(work, operand).first + member;
    return operand < work->definition->input_count ? (int)number
                                                   : work->job->outputs.items[number].tensor;
}

/* A list is passed as words in GM: the offset in bytes of its addresses; for each member its rank,
 * with above it the list's length for the first and its index for the others, then its dimensions
 * or for a scalar one filler; and then the addresses. */
static bool describe_list(FolderJob *work, size_t operand, uint64_t *address, AivError *error) {
    Launch *launch = &work->job->launch;
    size_t count = slot_of(work, operand).count, head = 1;
    for (size_t i = 0; i < count; i++)
        head +=
            1 + (size_t)aiv_max(launch->tensors[launch_index(work, operand, i)].type.shape.rank, 1);
    ShortText name = text_short("%s_%s", definition_operand(work->definition, NULL, operand)->name,
                                operand < work->definition->input_count ? "list" : "out_list");
    *address = aiv_flat_gm(launch->tensor_count);
    uint64_t *words = aiv_add_constant(&work->job->problem, name.text, AIV_UINT64,
                                       (int64_t)(head + count), error);
    if (!words)
        return false;
    uint64_t *next = words;
    *next++ = head * sizeof *words;
    for (size_t i = 0; i < count; i++) {
        const AivShape *shape = &launch->tensors[launch_index(work, operand, i)].type.shape;
        *next++ = (uint64_t)shape->rank | (uint64_t)(i == 0 ? count : i) << 32;
        for (int dim = 0; dim < shape->rank || dim == 0; dim++)
            *next++ = shape->rank > 0 ? (uint64_t)shape->dims[dim] : UINT32_MAX;
        words[head + i] = aiv_flat_gm(launch_index(work, operand, i));
    }
    return true;
}

/* The framework fills an output that has an InitValue before the launch. */
static void fill_output(FolderJob *work, size_t operand, double value) {
    for (size_t i = 0; i < slot_of(work, operand).count; i++) {
        LaunchTensor *tensor = &work->job->launch.tensors[launch_index(work, operand, i)];
        if (tensor->role == TENSOR_OUTPUT)
            tensor->contents =
                (Contents){CONTENTS_SEEDED, tensor->type.dtype, .range = {true, value, value}};
    }
}

static uint64_t address_of(const Launch *launch, const char *name) {
    int index = launch_find_tensor(launch, name);
    return index >= 0 ? aiv_flat_gm(index) : 0;
}

static bool bind(FolderJob *work, AivError *error) {
    const Definition *definition = work->definition;
    Launch *launch = &work->job->launch;
    uint64_t *arguments =
        folder_job_allocate(work, definition->operand_count + 3, sizeof *arguments);
    if (!arguments)
        return error_memory(error);
    size_t count = 0;
    int computed = 0, shapes;
    for (size_t i = 0; i < definition->operand_count; i++) {
        const AivHostParameter *operand = definition_operand(definition, work->config, i);
        if (operand->presence == AIV_HOST_VIRTUAL)
            continue;
        if (operand->presence != AIV_HOST_DYNAMIC)
            arguments[count] = slot_of(work, i).count ? aiv_flat_gm(launch_index(work, i, 0)) : 0;
        else if (!describe_list(work, i, &arguments[count], error))
            return false;
        if (operand->cleared || (work->call.clear_outputs && i >= definition->input_count))
            fill_output(work, i, operand->initial_value);
        if (operand->shape_computed && i >= definition->input_count) {
            computed++;
            if (slot_of(work, i).count > 0)
                work->job->outputs.items[slot_of(work, i).first].shape_slot = computed;
        }
        count++;
    }
    if (!computed_shapes_add(work->job, &shapes, error))
        return false;
    if (shapes >= 0)
        arguments[count++] = aiv_flat_gm(shapes);
    arguments[count++] = address_of(launch, "workspace");
    arguments[count++] = address_of(launch, "tiling");
    return compiled_kernel_bind(&work->kernel, arguments, count, launch, error);
}

/* Of all that the source is compiled with, for one opening of the folder. */
static uint64_t kernel_identity(const FolderJob *work) {
    const uint64_t parts[] = {(uintptr_t)work->config, (uintptr_t)work->job->combination,
                              work->call.key};
    const char *form = work->key_form ? work->key_form->type : "";
    return hash_bytes(hash_bytes(0, form, strlen(form)), parts, sizeof parts);
}

static bool find_kernel(FolderJob *work, uint64_t identity, AivError *error) {
    const CompiledKernel *kept = kept_kernel(work->kept, identity);
    Entry entry;
    if (kept)
        work->kernel =
            (CompiledKernel){.image = kept->image, .parameter_count = kept->parameter_count};
    return kept ||
           (entry_find(&entry, work->tree, work->config, &work->job->launch.chip->family, error) &&
            compile(work, &entry, error));
}

static void launch_vector_cores(Job *job, int64_t ratio) {
    job->plan.blocks *= ratio;
    if (ratio > 1)
        aiv_note(&job->problem,
                 "each block of the tiling is a cube core and two vector cores; only "
                 "the vector cores run, and each counts as a block here");
}

bool folder_job_launch(FolderJob *work, AivError *error) {
    Job *job = work->job;
    uint64_t identity = kernel_identity(work);
    job_now_compiling(job);
    if (!find_kernel(work, identity, error) || !bind(work, error))
        return false;
    job_now_running(job, "kernel");
    job->plan.kernel = job->launch.kernel;
    launch_vector_cores(job, work->kernel.image->task_ratio);
    const AivcCoverage *coverage = &work->kernel.image->findings->coverage;
    job->compiled = (JobCompiled){compiled_kernel_compiler(&work->kernel), identity,
                                  work->kernel.handle ? work->kernel.library.path.text : NULL,
                                  coverage->marks, (size_t)coverage->mark_count};
    aiv_note(&job->problem, "%s", compiled_kernel_tiles(&work->kernel));
    return true;
}
