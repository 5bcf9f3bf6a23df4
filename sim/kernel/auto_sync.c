/* The compiler's automatic synchronisation: barriers between dependent vector operations on 910B,
 * and flags between scalar accesses to UB and the other pipes. Like the compiler, it sees tensor
 * calls only, and not what a vector function does through its pointers. But such a function starts
 * after all earlier scalar stores: that is assumed, since the vendor's own code relies on it. */
#include "sim/kernel/state.h"

#include "sim/dma/dma.h"
#include "sim/routine/routine.h"
#include "sim/vector/block_transpose.h"
#include "sim/vector/vector.h"

static bool depends(const PendingSpans *pending, const UbSpan *spans, int count) {
    for (const UbSpan *old = pending->spans; old < pending->spans + pending->count; old++)
        for (const UbSpan *span = spans; span < spans + count; span++)
            if ((old->write || span->write) && old->start < span->end && span->start < old->end)
                return true;
    return false;
}

static void remember(PendingSpans *pending, const UbSpan *spans, int count) {
    for (const UbSpan *span = spans; span < spans + count; span++) {
        UbSpan *place = pending->spans, *end = place + pending->count;
        while (place < end && !(place->write == span->write && place->start <= span->end &&
                                span->start <= place->end))
            place++;
        if (place == end && pending->count < MAX_PENDING_SPANS) {
            pending->spans[pending->count++] = *span;
            continue;
        }
        place -= place == end;
        *place = (UbSpan){aiv_min(place->start, span->start), aiv_max(place->end, span->end),
                          place->write || span->write};
    }
}

static void remember_noted(AivKernel *k) {
    AutoSync *state = &k->block.auto_sync;
    for (const NotedSpan *at = k->noted; at < k->noted + state->noted_count; at++)
        remember(&state->before_scalar[AIV_V],
                 &(UbSpan){at->start, (int64_t)at->start + at->bytes, at->write}, 1);
    state->noted_count = 0;
}

static void note(AivKernel *k, const UbSpan *spans, int count) {
    AutoSync *state = &k->block.auto_sync;
    if (state->noted_count + count > MAX_NOTED_SPANS)
        remember_noted(k);
    NotedSpan *to = k->noted + state->noted_count;
    state->noted_count += count;
    for (const UbSpan *span = spans; span < spans + count; span++)
        *to++ = (NotedSpan){(int32_t)span->start, (uint32_t)(span->end - span->start) & INT32_MAX,
                            span->write};
}

static void before_scalar_access(AivCall at, const Instruction *in) {
    AutoSync *state = &at.kernel->block.auto_sync;
    int64_t address = in->access.ub.address;
    UbSpan span = {address, address + aiv_dtype_bytes(in->dtype), in->opcode == OP_SCALAR_STORE};
    remember_noted(at.kernel);
    for (AivPipe pipe = AIV_V; pipe < AIV_ALL; pipe++) {
        if (depends(&state->before_scalar[pipe], &span, 1))
            (aiv_sync_pipes)(at, pipe, AIV_S);
        if (span.write)
            remember(&state->scalar_stores[pipe], &span, 1);
    }
}

static void before_queued_access(AivCall at, AivPipe pipe, const UbSpan *spans, int count) {
    AutoSync *state = &at.kernel->block.auto_sync;
    if (depends(&state->scalar_stores[pipe], spans, count))
        (aiv_sync_pipes)(at, AIV_S, pipe);
    if (pipe == AIV_V && at.kernel->launch->chip->arch == AIV_ARCH_910B) {
        if (depends(&state->vector, spans, count))
            (aiv_pipe_barrier)(at, AIV_V);
        remember(&state->vector, spans, count);
    }
    if (pipe == AIV_V)
        note(at.kernel, spans, count);
    else
        remember(&state->before_scalar[pipe], spans, count);
    state->worked_since_set[pipe] = true;
}

void auto_sync_before(AivCall at, Instruction *in) {
    Form form = instruction_info(in)->form;
    if (instruction_loads_tiling(in))
        return;
    if (form == FORM_COPY || form == FORM_ND) {
        UbSpan span = dma_span(in);
        before_queued_access(at, instruction_pipe(in), &span, 1);
    } else if (instruction_is_vector(in)) {
        UbSpan spans[MAX_VECTOR_OPERANDS];
        before_queued_access(at, AIV_V, spans, vector_footprint(at.kernel->vector, in, spans));
    } else if (form == FORM_ROUTINE) {
        UbSpan spans[MAX_ROUTINE_ARGUMENTS + 1];
        before_queued_access(at, AIV_V, spans,
                             routine_footprint(in, at.kernel->launch->chip->arch, spans));
    } else if (form == FORM_LISTS) {
        UbSpan spans[2];
        before_queued_access(at, AIV_V, spans, block_transpose_footprint(in, spans));
    } else if ((form == FORM_LOAD || form == FORM_STORE) && !in->access.in_gm) {
        before_scalar_access(at, in);
    } else if (form == FORM_CALL && at.kernel->block.auto_sync.scalar_stores[AIV_V].count > 0) {
        (aiv_sync_pipes)(at, AIV_S, AIV_V);
    }
}

void auto_sync_saw_set(AutoSync *state, AivPipe from, AivPipe to) {
    if (from == AIV_S)
        state->scalar_stores[to].count = 0;
    if (to == AIV_S)
        state->worked_since_set[from] = false;
}

void auto_sync_saw_wait(AutoSync *state, AivPipe from, AivPipe to) {
    if (to != AIV_S || state->worked_since_set[from])
        return;
    state->before_scalar[from].count = 0;
    if (from == AIV_V)
        state->noted_count = 0;
}

void auto_sync_saw_barrier(AutoSync *state, AivPipe pipe) {
    if (pipe == AIV_V || pipe == AIV_ALL)
        state->vector.count = 0;
    if (pipe == AIV_ALL)
        state->noted_count = 0;
    for (int other = 0; pipe == AIV_ALL && other < PIPE_COUNT; other++)
        state->before_scalar[other].count = state->scalar_stores[other].count = 0;
}
