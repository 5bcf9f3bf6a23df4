/* Runs a kernel ahead of its core, and passes its instructions on. */
#include "sim/kernel/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/host_cache.h"
#include "sim/kernel/fetch.h"
#include "sim/vf/vf.h"

static void run_blocks(Coroutine *coroutine) {
    AivKernel *k = (AivKernel *)coroutine;
    for (;;) {
        k->launch->kernel(k);
        tpipe_end_block(k);
        k->block.returned = true;
        kernel_pause(k);
    }
}

AivKernel *kernel_new(Exec *scalar, StaticsBank *statics, VectorShared *vector) {
    AivKernel *k = ARENA_NEW(scalar->attempt->arena, AivKernel, 1);
    if (!k)
        return NULL;
    k->exec = scalar;
    k->statics = statics;
    k->vector = vector;
    k->launch = scalar->launch;
    k->progress = scalar->attempt->progress;
    if (coroutine_init(&k->coroutine, run_blocks))
        return k;
    kernel_free(k);
    return NULL;
}

void *kernel_kept(AivKernel *k, Kept *kept, int index, size_t bytes) {
    if ((size_t)index == kept->count) {
        void *item = arena_take(k->exec->attempt->arena, bytes);
        if (!item || !ARRAY_PUSH(kept, item)) {
            attempt_out_of_memory(k->exec->attempt);
            kernel_fail(k);
        }
    }
    return kept->items[index];
}

void kernel_free(AivKernel *k) {
    if (!k)
        return;
    coroutine_free(&k->coroutine);
    free(k->queues.items);
    free(k->buffers.items);
}

void kernel_begin_block(AivKernel *k, int64_t block) {
    k->block = (BlockState){block, AIV_NO_TILE};
    statics_reset(k->statics, k->exec->core_index);
    k->count = 0;
    k->awaits_value = false;
}

static void refill(AivKernel *k) {
    Progress *progress = k->progress;
    progress->beats++;
    progress->instructions = k->exec->attempt->outcome->totals.instructions;
    progress->core = k->exec->core_index;
    progress->block = k->block.index;
    progress->tile = k->block.tile;
    progress->site = k->count > 0 ? k->batch[k->count - 1].site : NULL;
    k->count = k->argument_count = 0;
    statics_select(k->statics, k->exec->core_index);
    progress->in_kernel = true;
    coroutine_resume(&k->coroutine);
    progress->in_kernel = false;
}

Fetched kernel_fetch(AivKernel *k) {
    do {
        if (k->block.returned)
            return (Fetched){0};
        refill(k);
    } while (k->count == 0);
    return (Fetched){k->batch, k->batch + k->count};
}

void kernel_prefetch(const AivKernel *k) {
    host_prefetch(k->coroutine.paused, 8 * HOST_LINE_BYTES);
}

bool kernel_awaits_value(const AivKernel *k) {
    return k->awaits_value;
}

void kernel_give_value(AivKernel *k, uint64_t bits) {
    k->value = bits;
    k->awaits_value = false;
}

void kernel_pause(AivKernel *k) {
    coroutine_pause(&k->coroutine);
}

void kernel_fail(AivKernel *k) {
    attempt_end(k->exec->attempt, ENDING_FAILED);
    k->block.returned = true;
    for (;;)
        kernel_pause(k);
}

AivError *kernel_error(const AivKernel *k) {
    return k->exec->attempt->error;
}

void kernel_emit(AivKernel *k, const Instruction *in) {
    int arguments = in->opcode == OP_CALL ? vf_signature(in->call.program)->parameter_count : 0;
    if (k->argument_count + arguments > COUNT_OF(k->arguments))
        kernel_pause(k);
    Instruction *copy = kernel_append((AivCall){k, in->site}, in->opcode);
    *copy = *in;
    if (in->opcode == OP_CALL)
        copy->call.arguments = k->arguments + k->argument_count;
    for (int i = 0; i < arguments; i++)
        k->arguments[k->argument_count++] = in->call.arguments[i];
}

void kernel_issue(AivCall at, Instruction *in) {
    in->site = at.site;
    in->tile = at.kernel->block.tile;
    if (at.kernel->launch->auto_sync)
        auto_sync_before(at, in);
    kernel_emit(at.kernel, in);
}

void kernel_misuse(AivCall at, FaultKind kind, const char *format, ...) {
    AivKernel *k = at.kernel;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(k->misuse_message, sizeof k->misuse_message, format, arguments);
    va_end(arguments);
    kernel_append(at, OP_MISUSE)->misuse = (MisuseOperands){kind, true, k->misuse_message};
    for (;;)
        kernel_pause(k);
}

const void *kernel_program(const AivKernel *k) {
    return k->launch->program;
}
