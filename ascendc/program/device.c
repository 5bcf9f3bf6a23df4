#include "ascendc/program/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "ascendc/folder/chips.h"
#include "ascendc/include/device/aivsim_device/boundary.h"
#include "ascendc/include/runtime/acl/acl.h"
#include "ascendc/include/runtime/aivsim_runtime/calls.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"
#include "sim/memory/gm.h"
#include "sim/memory/l2_tags.h"

enum { MAX_PART_BYTES = 1 << 30, UB_BLOCK = 32 };

/* Where L2 sees the shared file: above a kernel's constants, which lie from 0 on. */
#define FILE_ADDRESS (INT64_C(1) << 47)

bool program_device_open(ProgramDevice *device, const Chip *chip, AivError *error) {
    device->chip = *chip;
    device->aftermath_bytes = sizeof(Aftermath) + l2_contents_bytes(chip);
    void *shared = mmap(NULL, device->aftermath_bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared == MAP_FAILED)
        return error_memory(error);
    device->aftermath = shared;
    return clang_open(&device->clang, error);
}

static bool refuse_version(AivError *error) {
    return aiv_refuse(error, "the program was built by another version of aivsim; build it again");
}

bool program_device_greet(const ProgramDevice *device, int64_t version, AivError *error) {
    AivsimChip chip = {family_platform(&device->chip, device->chip.cores)};
    snprintf(chip.name, sizeof chip.name, "%.63s", chip.platform.name);
    snprintf(chip.family, sizeof chip.family, "%s", chip.platform.family);
    if (version != AIVSIM_MESSAGES_VERSION)
        return refuse_version(error);
    aivsim_send(device->socket, &chip, sizeof chip);
    return true;
}

void program_device_tell_space(const ProgramDevice *device) {
    AivsimRoutine routine;
    if (!aivsim_receive(device->socket, &routine, sizeof routine))
        return;
    routine.name[sizeof routine.name - 1] = '\0';
    AivRoutineSpace space = aiv_routine_space(routine.name, routine.size);
    aivsim_send(device->socket, &space, sizeof space);
}

/* ---- Hearing ---- */

static bool refuse_message(AivError *error) {
    return aiv_refuse(error, "the program's launch makes no sense: it may have written over the "
                             "runtime's memory, or ended meanwhile");
}

/* Replaces *part. A NUL follows it. */
static bool hear_part(const ProgramDevice *device, void *part, int64_t count, int64_t most,
                      size_t item_bytes, AivError *error) {
    if (count < 0 || count > most)
        return refuse_message(error);
    void *old = NULL, *room = calloc((size_t)count + 1, item_bytes);
    memcpy(&old, part, sizeof old);
    memcpy(part, &room, sizeof room);
    free(old);
    if (!room)
        return error_memory(error);
    return aivsim_receive(device->socket, room, (size_t)count * item_bytes) ||
           refuse_message(error);
}

static bool load_kernel(ProgramDevice *device, const void *object, AivError *error) {
    size_t bytes = (size_t)device->asked.object_bytes;
    uint64_t hash = hash_bytes(0, object, bytes);
    for (size_t i = 0; i < device->kernels.count; i++)
        if (device->kernels.items[i].hash == hash) {
            device->kernel = &device->kernels.items[i].compiled;
            return true;
        }
    if (!ARRAY_PUSH(&device->kernels, (LoadedKernel){hash}))
        return error_memory(error);
    device->kernel = &device->kernels.items[device->kernels.count - 1].compiled;
    if (!compiled_kernel_link(&device->clang, device->asked.name, object, bytes, device->kernel,
                              error))
        return false;
    return device->kernel->image->arch == chip_own_arch(&device->chip) ||
           aiv_refuse(error,
                      "%s was compiled for architecture %d, and %s is of %d; give each `aivsim cc` "
                      "the same --chip",
                      device->asked.name, (int)device->kernel->image->arch, device->chip.name,
                      (int)chip_own_arch(&device->chip));
}

bool program_device_hear_launch(ProgramDevice *device, AivError *error) {
    AivsimLaunch *asked = &device->asked;
    if (!aivsim_receive(device->socket, asked, sizeof *asked))
        return refuse_message(error);
    asked->name[sizeof asked->name - 1] = asked->build[sizeof asked->build - 1] = '\0';
    if (strcmp(asked->build, basename(device->clang.device_headers.folder.text)) != 0)
        return refuse_version(error);
    char *object = NULL;
    bool ok =
        hear_part(device, &device->words, asked->words, AIVSIM_MOST_WORDS, sizeof(uint64_t),
                  error) &&
        hear_part(device, &device->allocations, asked->allocation_count, AIVSIM_MOST_ALLOCATIONS,
                  sizeof(AivsimAllocation), error) &&
        hear_part(device, &device->parameters, asked->parameters_bytes, MAX_PART_BYTES, 1, error) &&
        hear_part(device, &object, asked->object_bytes, MAX_PART_BYTES, 1, error) && object &&
        load_kernel(device, object, error);
    free(object);
    if (ok)
        memset(device->aftermath->uses, 0, (size_t)asked->allocation_count * sizeof(AllocationUse));
    device->aftermath->printed_bytes = 0;
    return ok;
}

/* ---- The launch ---- */

/* The first parameter that points into it; or else its number. */
static ShortText tensor_name(const ProgramDevice *device, int tensor) {
    const char *name = device->parameters;
    for (int64_t i = 0; i < device->asked.words && strchr(name, ','); i++) {
        int length = (int)strcspn(name, ",");
        ShortText own = text_short("%.*s", (int)aiv_min(length, MAX_NAME_BYTES - 16), name);
        name += length + 1;
        if (length == 0 || aiv_flat_tensor(device->words[i]) != tensor)
            continue;
        device->aftermath->uses[tensor].is_argument = true;
        bool taken = launch_find_tensor(&device->launch, own.text) >= 0;
        return device->allocations[tensor].freed ? text_short("%s (freed)", own.text)
               : taken                           ? text_short("%s_%d", own.text, tensor)
                                                 : own;
    }
    return text_short(device->allocations[tensor].freed ? "freed_%d" : "allocation_%d", tensor);
}

/* An input that turns out to be written makes the run start again, but is quicker otherwise. */
static TensorRole likely_role(const LaunchTensor *tensor, const uint8_t *bytes) {
    bool fresh = tensor->bytes > 0;
    for (int64_t i = 0; fresh && i < aiv_min(tensor->bytes, UB_BLOCK); i++)
        fresh = bytes[i] == POISON_BYTE;
    return strcasestr(tensor->name, "workspace") ? TENSOR_WORKSPACE
           : fresh                               ? TENSOR_OUTPUT
                                                 : TENSOR_INPUT;
}

static bool add_tensors(ProgramDevice *device, int64_t file_bytes, AivError *error) {
    for (int i = 0; i < device->asked.allocation_count; i++) {
        const AivsimAllocation *at = &device->allocations[i];
        if (at->offset < 0 || at->bytes < 0 || at->bytes > file_bytes - at->offset)
            return refuse_message(error);
        AivTensorType type = {AIV_UINT8, {1, {at->bytes}}};
        LaunchTensor *tensor = launch_add_tensor(&device->launch, tensor_name(device, i).text,
                                                 TENSOR_INPUT, &type, error);
        if (!tensor)
            return false;
        tensor->contents = (Contents){CONTENTS_BYTES, .bytes = device->gm + at->offset};
        tensor->role = likely_role(tensor, tensor->contents.bytes);
        tensor->address = FILE_ADDRESS + at->offset;
    }
    return true;
}

/* A pure SIMT kernel has only what it declares and asks for, and the rest of UB is its cache. */
static int64_t local_memory_bytes(const ProgramDevice *device) {
    const AivsimLaunch *asked = &device->asked;
    if (device->chip.arch != AIV_ARCH_950 || (!asked->dynamic_ub_bytes && !*asked->threads))
        return 0;
    int64_t declared = aiv_flat_offset((uintptr_t)device->kernel->image->rest_of_ub);
    return aiv_max(declared + gm_clamp(asked->dynamic_ub_bytes), UB_BLOCK);
}

Launch *program_device_make_launch(ProgramDevice *device, AivError *error) {
    const AivsimLaunch *asked = &device->asked;
    CompiledKernel *kernel = device->kernel;
    struct stat file = {0};
    fstat(device->memory, &file);
    device->gm =
        mmap(NULL, (size_t)file.st_size + 1, PROT_READ | PROT_WRITE, MAP_SHARED, device->memory, 0);
    if (device->gm == MAP_FAILED)
        return error_memory(error), NULL;
    device->launch = (Launch){.chip = &device->chip,
                              .blocks = gm_clamp(asked->blocks),
                              .local_memory_bytes = local_memory_bytes(device),
                              .auto_sync = true,
                              .l2_contents = (L2Contents *)device->aftermath->l2_contents,
                              .key = (int64_t)asked->key};
    if (asked->blocks == 0)
        return aiv_refuse(error, "the launch of %s has no blocks", asked->name), NULL;

    for (int i = 0; i < asked->allocation_count; i++) {
        const AivsimAllocation *at = &device->allocations[i];
        if (at->host_address &&
            !ARRAY_PUSH(&kernel->aliases, (HostAlias){at->host_address, (uint64_t)at->bytes, i}))
            return error_memory(error), NULL;
    }
    const char *name = device->parameters;
    for (int64_t i = 0; i < asked->words && strchr(name, ','); i++, name = strchr(name, ',') + 1) {
        if (*name != ',')
            device->words[i] = compiled_kernel_unalias(kernel, device->words[i]);
        kernel->has_null_argument |= *name != ',' && !device->words[i];
    }
    for (int axis = 0; axis < COUNT_OF(kernel->threads); axis++)
        kernel->threads[axis] = asked->threads[axis];
    bool ok = add_tensors(device, file.st_size, error) &&
              compiled_kernel_bind_words(kernel, device->words, (size_t)asked->words,
                                         &device->launch, error);
    return ok ? &device->launch : NULL;
}

void program_device_keep(ProgramDevice *device, const Outcome *outcome) {
    Aftermath *aftermath = device->aftermath;
    for (int i = 0; outcome->gm && i < device->asked.allocation_count; i++) {
        const GmTensor *tensor = &outcome->gm->tensors[i];
        int64_t offset = device->allocations[i].offset;
        AllocationUse *use = &aftermath->uses[i];
        use->written = gm_copy_written(tensor, device->gm + offset);
        use->garbage_start = offset + tensor->garbage_start;
        use->garbage_end = offset + tensor->garbage_end;
    }
    aftermath->printed_bytes = (int64_t)outcome->printed.count;
    if (aftermath->printed_bytes > 0)
        memcpy(aftermath->printed, outcome->printed.items, (size_t)aftermath->printed_bytes);
}

void program_device_answer(const ProgramDevice *device, const Fault *fault, double microseconds) {
    AivsimEnd end = {ACL_SUCCESS, microseconds, device->aftermath->printed_bytes};
    if (fault) {
        bool hangs = fault->kind == FAULT_DEADLOCK;
        end.error = hangs ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
        snprintf(end.message, sizeof end.message, "%.200s: %.300s:%d: %.400s", device->asked.name,
                 fault->site ? fault->site->file : "<kernel>", fault->site ? fault->site->line : 0,
                 fault->message);
    }
    if (aivsim_send(device->socket, &end, sizeof end))
        aivsim_send(device->socket, device->aftermath->printed, (size_t)end.printed_bytes);
}

void program_device_close(ProgramDevice *device) {
    for (size_t i = 0; i < device->kernels.count; i++)
        compiled_kernel_free(&device->kernels.items[i].compiled);
    free(device->kernels.items);
    free(device->words);
    free(device->allocations);
    free(device->parameters);
    if (device->aftermath)
        munmap(device->aftermath, device->aftermath_bytes);
    clang_close(&device->clang);
}
