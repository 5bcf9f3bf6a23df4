/* Merging sorted lists. */
#include <aivsim/vector.h>

#include <inttypes.h>

#include "sim/kernel/state.h"

enum { GROUP = REPEAT_BYTES / RECORD_BYTES, MOST_GROUPS = 255 };

void aiv_merge(AivCall at, AivTensor dst, const AivMerge *merge) {
    AivStrided operands[1 + AIV_MERGE_LISTS] = {aiv_packed(dst)};
    AivIssue issue = {AIV_BY_ROWS, merge->until_any};
    bool repeatable = !merge->until_any;
    for (int i = 0; i < AIV_MERGE_LISTS; i++) {
        int64_t length = gm_clamp(merge->lengths[i]);
        operands[1 + i] = (AivStrided){length ? merge->lists[i] : dst, AIV_UNSET, length};
        issue.count = gm_clamp(issue.count + length);
        repeatable &= length == merge->lengths[0];
    }
    /* As documented, repeats count only for four lists of one length. */
    issue.repeats = repeatable ? merge->repeats : aiv_min(merge->repeats, 1);
    aiv_issue(at, vector_rows[OP_MERGE], operands, &issue);
}

static AivTensor record_at(AivTensor records, int64_t index) {
    return aiv_as(aiv_at(aiv_as(records, AIV_UINT64), index), records.dtype);
}

static void copy_records(AivCall at, AivTensor to, AivTensor from, int64_t count) {
    (aiv_data_copy)(at, aiv_as(to, AIV_UINT64), aiv_as(from, AIV_UINT64), &(AivCopy){count});
}

/* Makes one run of each four. */
static void merge_runs(AivCall at, AivTensor to, AivTensor from, int64_t count, int64_t run) {
    for (int64_t first = 0; first < count;) {
        AivMerge merge = {.repeats = aiv_max((count - first) / (AIV_MERGE_LISTS * run), 1)};
        for (int i = 0; i < AIV_MERGE_LISTS; i++) {
            merge.lists[i] = record_at(from, first + i * run);
            merge.lengths[i] = aiv_max(0, aiv_min(run, count - first - i * run));
        }
        if (merge.lengths[1])
            aiv_merge(at, record_at(to, first), &merge);
        else
            copy_records(at, record_at(to, first), merge.lists[0], merge.lengths[0]);
        first += merge.repeats * AIV_MERGE_LISTS * run;
    }
}

void aiv_merge_groups(AivCall at, AivTensor records, AivTensor work, int64_t groups) {
    if (groups < 0 || groups > MOST_GROUPS)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "Sort is given %" PRId64 " repeats\nit takes 0 to %d", groups, MOST_GROUPS);
    AivTensor places[] = {records, aiv_as(work, records.dtype)};
    bool in_work = false;
    for (int64_t run = GROUP; run < groups * GROUP; run *= AIV_MERGE_LISTS, in_work = !in_work) {
        (aiv_pipe_barrier)(at, AIV_V);
        merge_runs(at, places[!in_work], places[in_work], groups * GROUP, run);
    }
    if (in_work) {
        (aiv_pipe_barrier)(at, AIV_V);
        copy_records(at, records, work, groups * GROUP);
    }
}
