#include "sim/simd/summary.h"

#include "sim/simd/unit.h"

void simd_summary_add(SimdSummary *summary, Extent extent) {
    if (!summary->repeatable)
        return;
    for (Extent *known = summary->extents; known < summary->extents + summary->extent_count;
         known++)
        if (known->op == extent.op && known->buffer == extent.buffer &&
            extent.start <= known->end && extent.end >= known->start) {
            known->start = aiv_min(known->start, extent.start);
            known->end = aiv_max(known->end, extent.end);
            known->reach = aiv_max(known->reach, extent.reach);
            return;
        }
    if (summary->extent_count == SUMMARY_EXTENTS)
        summary->repeatable = false;
    else
        summary->extents[summary->extent_count++] = extent;
}

bool simd_summary_repeat(const SimdSummary *summary, Exec *exec, const char *name) {
    if (!summary->repeatable)
        return false;
    const Extent *first = summary->extents, *past = first + summary->extent_count;
    for (const Extent *extent = first; extent < past; extent++) {
        bool stores = simd_stores(extent->op);
        if (!ub_admit(exec, &(UbAccess){UNIT_VECTOR, stores, NULL, extent->start, 1, extent->buffer,
                                        extent->start, extent->end, extent->reach, true}))
            return false;
        if (!stores && ub_has_garbage(exec, ub_bounds(exec, extent->start, extent->buffer),
                                      extent->start, extent->reach - extent->start))
            return false;
    }
    SimdCulprit culprit = {name};
    simd_culprit_attach(&culprit, exec);
    for (const Extent *extent = first; extent < past; extent++) {
        simd_culprit_set(&culprit, exec, extent->op);
        if (simd_stores(extent->op))
            ub_write(exec, extent->start, extent->end - extent->start, NULL);
        else
            ub_read_own(exec, ALL_OF_UB, extent->start, extent->end - extent->start);
    }
    simd_culprit_release(exec);
    exec->conflict_cycles += summary->conflict_cycles;
    return true;
}
