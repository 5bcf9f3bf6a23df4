/* A compiled kernel as a launch runs it: its arguments, its scalar time and its tiles. */
#include <aivsim/simd.h>
#include <stdio.h>
#include <string.h>

#include "ascendc/include/device/aivsim_device/boundary.h"
#include "ascendc/kernel/kernel.h"
#include "sim/base/error.h"
#include "sim/base/text.h"
#include "sim/kernel/emit.h"

enum { MAX_PARAMETERS = 512 };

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

static void run_block(AivKernel *k) {
    const CompiledKernel *kernel = kernel_program(k);
    AivcState *state = kernel->image->state;
    uint64_t arguments[MAX_PARAMETERS];
    for (size_t i = 0; i < kernel->arguments.count; i++)
        arguments[i] = kernel->arguments.items[i];
    *state = (AivcState){.at = {k},
                         .workspace = kernel->workspace,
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

bool compiled_kernel_bind(CompiledKernel *kernel, const uint64_t *arguments, size_t count,
                          Launch *launch, AivError *error) {
    const AivcImage *image = kernel->image;
    if (count > MAX_PARAMETERS || (int64_t)count != image->parameter_count)
        return aiv_refuse(error,
                          "the kernel function has %d parameters, and is given %zu: one for each "
                          "input and output, the workspace and the tiling record",
                          (int)image->parameter_count, count);
    int workspace = launch_find_tensor(launch, "workspace");
    kernel->workspace = workspace < 0 ? 0 : aiv_flat_gm(workspace);
    kernel->arguments.count = 0;
    kernel->has_null_argument = false;
    for (size_t i = 0; i < count; i++) {
        bool reserves = workspace >= 0 && arguments[i] == kernel->workspace;
        kernel->has_null_argument |= arguments[i] == 0;
        if (!ARRAY_PUSH(&kernel->arguments,
                        arguments[i] + (reserves ? AIVC_RESERVED_WORKSPACE_BYTES : 0)))
            return error_memory(error);
    }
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
