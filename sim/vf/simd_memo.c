#include "sim/vf/simd_memo.h"

#include "sim/base/hash.h"
#include "sim/vf/call.h"

void simd_summary_add(SimdSummary *summary, Extent extent) {
    if (!summary->repeatable)
        return;
    for (Extent *known = summary->extents; known < summary->extents + summary->extent_count;
         known++)
        if (known->op == extent.op && extent.start <= known->end && extent.end >= known->start) {
            *known = (Extent){extent.op, aiv_min(known->start, extent.start),
                              aiv_max(known->end, extent.end), aiv_max(known->reach, extent.reach)};
            return;
        }
    if (summary->extent_count == SUMMARY_EXTENTS)
        summary->repeatable = false;
    else
        summary->extents[summary->extent_count++] = extent;
}

/* The same on every host, so it leaves out where the program lies in memory. */
static size_t place_of(const CallOperands *call) {
    uint64_t hash = call->program->ops.count;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        hash = hash * 0x100000001B3U + call->arguments[i].bits;
    return hash_mix(hash) % MEMO_PLACES;
}

const SimdSummary *simd_memo_find(const SimdMemo *memo, const CallOperands *call) {
    const MemoPlace *place = &memo->places[place_of(call)];
    if (place->program != call->program)
        return NULL;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        if (place->arguments[i] != call->arguments[i].bits)
            return NULL;
    return &place->summary;
}

void simd_memo_keep(SimdMemo *memo, const CallOperands *call, const SimdSummary *summary) {
    MemoPlace *place = &memo->places[place_of(call)];
    place->program = call->program;
    for (int i = 0; i < call->program->signature.parameter_count; i++)
        place->arguments[i] = call->arguments[i].bits;
    place->summary = *summary;
}

bool simd_summary_repeat(const SimdSummary *summary, Exec *exec) {
    if (!summary->repeatable)
        return false;
    const Extent *first = summary->extents, *past = first + summary->extent_count;
    for (const Extent *extent = first; extent < past; extent++) {
        int32_t buffer = exec->instruction->call.arguments[extent->op->root].region;
        if (!ub_admit(exec,
                      &(UbAccess){UNIT_VECTOR, extent->op->code == VF_STORE, NULL, extent->start, 1,
                                  buffer, extent->start, extent->end, extent->reach, true}))
            return false;
    }
    Culprit culprit;
    culprit_attach(&culprit, exec);
    for (const Extent *extent = first; extent < past; extent++) {
        culprit_set(&culprit, exec, extent->op);
        if (extent->op->code == VF_STORE)
            ub_write(exec, extent->start, extent->end - extent->start, NULL);
        else
            ub_read(exec, UNIT_VECTOR, extent->start, extent->end - extent->start);
    }
    culprit_release(exec);
    exec->conflict_cycles += summary->conflict_cycles;
    return true;
}
