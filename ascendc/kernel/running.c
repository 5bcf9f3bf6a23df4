/* A compiled kernel as a launch runs it: its arguments, its scalar time and its tiles. */
#include <aivsim/debug.h>
#include <aivsim/simd.h>
#include <stdio.h>
#include <string.h>

#include "ascendc/include/device/aivsim_device/boundary.h"
#include "ascendc/kernel/kernel.h"
#include "sim/base/error.h"
#include "sim/base/text.h"
#include "sim/kernel/emit.h"

enum { MAX_PARAMETERS = 4096, LAUNCH_WORDS = 5 };

_Static_assert((int)AIVC_WORK_CLASSES == SCALAR_CLASSES, "the two lists are in the same order");

static void charge_work(AivcState *state) {
    if (!state->work_site || state->muted)
        return;
    Instruction in = {OP_SCALAR};
    memcpy(in.scalar.counts, state->work, sizeof state->work);
    kernel_issue((AivCall){state->at.kernel, state->work_site}, &in);
    memset(state->work, 0, sizeof state->work);
    state->work_site = NULL;
}

void aivc_mute_scalar(AivcState *state, bool muted) {
    charge_work(state);
    state->muted += muted ? 1 : -1;
    memset(state->work, 0, sizeof state->work);
    state->work_site = NULL;
}

void aivc_simd_enter(AivcState *state, const char *name) {
    aivc_mute_scalar(state, true);
    aiv_simd_enter(state->at, name);
}

void aivc_simd_leave(AivcState *state) {
    aivc_mute_scalar(state, false);
    aiv_simd_leave(state->at.kernel);
}

void aivc_arrive(AivcState *state, const AivSite *site, int role) {
    if (!(role & (AIVC_OPENS_TILE | AIVC_KEEPS_TILE)))
        state->tile_open = false;
    if (!state->tile_open) {
        state->tile_open = role & AIVC_OPENS_TILE;
        aiv_tile(state->at.kernel, state->tile_open ? state->tiles++ : AIV_NO_TILE);
    }
    state->at.site = site;
    charge_work(state);
}

void aivc_misuse_queue(AivcState *state) {
    kernel_misuse(state->at, FAULT_QUEUE_MISUSE,
                  "the queue has no buffers\nhelp: call InitBuffer on it first");
}

void aivc_fail(AivcState *state, const char *condition) {
    if (*condition)
        kernel_misuse(state->at, FAULT_KERNEL_CRASHED, "the assertion `%s` failed", condition);
    kernel_misuse(state->at, FAULT_KERNEL_CRASHED, "the kernel called Trap");
}

int64_t aivc_clock(AivcState *state) {
    return aiv_read_clock(state->at, 0);
}

void aivc_call_threads(AivcState *state, const char *flat, const char *shaped,
                       const uint64_t *arguments) {
    const uint64_t *shape = state->owner->threads;
    size_t count = state->owner->arguments.count;
    /* After the arguments, in the order of the compiler's LaunchWord. It has checked their count.
     */
    const uint64_t launch_words[LAUNCH_WORDS] = {(uint64_t)aiv_block_idx(state->at.kernel),
                                                 (uint64_t)aiv_block_num(state->at.kernel),
                                                 shape[0], shape[1], shape[2]};
    uint64_t words[MAX_CALL_ARGUMENTS];
    memcpy(words, arguments, count * sizeof *words);
    memcpy(words + count, launch_words, sizeof launch_words);
    int64_t threads = 1;
    for (int axis = 0; axis < COUNT_OF(state->owner->threads); axis++)
        threads = aiv_min(gm_clamp((__int128)threads * shape[axis]), INT32_MAX);
    aiv_call_listing(state->at, shape[1] == 1 && shape[2] == 1 ? flat : shaped, threads, words);
}

static void run_block(AivKernel *k) {
    const CompiledKernel *kernel = kernel_program(k);
    AivcState *state = kernel->image->state;
    uint64_t arguments[MAX_PARAMETERS];
    for (size_t i = 0; i < kernel->arguments.count; i++)
        arguments[i] = kernel->arguments.items[i];
    *state = (AivcState){.at = {k},
                         .workspace = kernel->workspace,
                         .key = (uint64_t)kernel->key,
                         .stack_top = (uintptr_t)__builtin_frame_address(0),
                         .owner = kernel};
    kernel->image->entry(arguments);
    aivc_arrive(state, NULL, AIVC_OTHER);
}

static bool add_constant(Launch *launch, const AivcConstant *constant, AivError *error) {
    ShortText name = text_short("%.48s", constant->name);
    for (int copy = 2; launch_find_tensor(launch, name.text) >= 0; copy++)
        name = text_short("%.48s_%d", constant->name, copy);
    AivTensorType type = {AIV_UINT8, {1, {constant->bytes}}};
    LaunchTensor *tensor = launch_add_tensor(launch, name.text, TENSOR_CONSTANT, &type, error);
    if (tensor)
        tensor->contents = (Contents){CONTENTS_BYTES, .bytes = constant->start};
    return tensor != NULL;
}

static bool bind(CompiledKernel *kernel, Launch *launch, AivError *error) {
    const AivcImage *image = kernel->image;
    kernel->key = launch->key;
    kernel->first_constant = launch->tensor_count;
    for (int64_t i = 0; i < image->findings->constant_count; i++)
        if (!add_constant(launch, &image->findings->constants[i], error))
            return false;
    launch->from_source = true;
    launch->kernel = run_block;
    launch->program = kernel;
    launch->statics = (Statics){image->statics, (size_t)(image->statics_end - image->statics)};
    return true;
}

bool compiled_kernel_bind(CompiledKernel *kernel, const uint64_t *arguments, size_t count,
                          Launch *launch, AivError *error) {
    if (count > MAX_PARAMETERS || (int64_t)count != *kernel->parameter_count)
        return aiv_refuse(error,
                          "the kernel function has %d parameters, and is given %zu: one for each "
                          "input and output, the workspace and the tiling record",
                          (int)*kernel->parameter_count, count);
    int workspace = launch_find_tensor(launch, "workspace");
    kernel->workspace = workspace < 0 ? 0 : aiv_flat_gm(workspace);
    kernel->arguments.count = 0;
    kernel->has_null_argument = false;
    for (size_t i = 0; i < count; i++) {
        bool reserves = workspace >= 0 && arguments[i] == kernel->workspace;
        kernel->has_null_argument |= arguments[i] == 0;
        if (!ARRAY_PUSH(
                &kernel->arguments,
                arguments[i] +
                    (reserves ? (uint64_t)launch->chip->family.workspace_reserved_bytes : 0)))
            return error_memory(error);
    }
    return bind(kernel, launch, error);
}

bool compiled_kernel_bind_words(CompiledKernel *kernel, const uint64_t *words, size_t count,
                                Launch *launch, AivError *error) {
    for (int i = 0; i < launch->tensor_count && !kernel->workspace; i++)
        if (launch->tensors[i].role == TENSOR_WORKSPACE)
            kernel->workspace = aiv_flat_gm(i);
    for (size_t i = 0; i < count; i++)
        if (!ARRAY_PUSH(&kernel->arguments, words[i]))
            return error_memory(error);
    return bind(kernel, launch, error);
}
