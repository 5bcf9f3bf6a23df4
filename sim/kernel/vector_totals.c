/* ReduceSum, ReduceMax and ReduceMin, which each chip's library makes of other instructions. The
 * order of the sums and the use of the work buffer are those that the API reference gives. */
#include <aivsim/vector.h>

#include "sim/kernel/state.h"

enum { MOST_REPEATS = 255, MOST_LEVELS = 8 };

static void issue_row(AivCall at, Opcode opcode, AivTensor dst, AivStrided src, AivIssue issue) {
    aiv_issue(at, vector_rows[opcode], (AivStrided[]){aiv_packed(dst), src}, &issue);
}

static int64_t lanes_of(AivTensor tensor) {
    return REPEAT_BYTES / aiv_dtype_bytes(tensor.dtype);
}

/* Reduces each repeat to `width` elements of dst, in as many instructions as that takes. */
static void reduce_repeats(AivCall at, Opcode opcode, int width, AivTensor dst, AivStrided src,
                           AivIssue issue) {
    int64_t blocks =
        src.repeat_stride == AIV_UNSET ? REPEAT_BYTES / UB_BLOCK_BYTES : src.repeat_stride;
    int64_t left = issue.extent == AIV_BY_COUNT ? 0 : issue.repeats;
    do {
        issue.repeats = aiv_min(left, MOST_REPEATS);
        issue_row(at, opcode, dst, src, issue);
        dst = aiv_at(dst, issue.repeats * width);
        src.tensor.offset_bytes += issue.repeats * (uint16_t)blocks * UB_BLOCK_BYTES;
        left -= issue.repeats;
    } while (left > 0);
}

static int64_t repeats_of(const AivIssue *issue, AivTensor src) {
    return issue->extent == AIV_BY_COUNT ? aiv_ceil_div(aiv_max(issue->count, 0), lanes_of(src))
                                         : issue->repeats;
}

/* Sums the repeats into `work`, and those sums again, until one repeat is left. */
static void sum_as_tree(AivCall at, AivTensor dst, AivStrided src, AivTensor work, AivIssue issue) {
    for (;;) {
        int64_t results = repeats_of(&issue, src.tensor);
        reduce_repeats(at, OP_REDUCE_SUM, 1, results > 1 ? work : dst, src, issue);
        if (results <= 1)
            return;
        (aiv_pipe_barrier)(at, AIV_V);
        src = aiv_packed(work);
        issue = (AivIssue){.count = results};
    }
}

static void sum(AivCall at, AivTensor dst, AivStrided src, AivTensor work, AivIssue issue) {
    int size = aiv_dtype_bytes(src.tensor.dtype);
    bool on_950 = at.kernel->launch->chip->arch == AIV_ARCH_950,
         counted = issue.extent == AIV_BY_COUNT;
    bool by_lanes = size == 8 || (counted && issue.count > REPEAT_BYTES / size &&
                                  issue.count <= 4 * REPEAT_BYTES / size);
    if (on_950 ? by_lanes : counted) {
        issue.mode = on_950;
        issue_row(at, OP_TOTAL_SUM, dst, src, issue);
    } else {
        sum_as_tree(at, dst, src, work, issue);
    }
}

/* Reduces the values among `pairs` pairs of a value and an index. */
static void reduce_pairs(AivCall at, Opcode opcode, AivTensor dst, AivTensor src, int64_t pairs) {
    const uint64_t values = UINT64_C(0x5555555555555555);
    int64_t lanes = lanes_of(src), whole = 2 * pairs / lanes, rest = 2 * pairs % lanes;
    AivIssue issue = {AIV_BY_MASK, .repeats = whole, .mask = {values, values}};
    if (whole > 0)
        reduce_repeats(at, opcode, 2, dst, aiv_packed(src), issue);
    if (rest == 0)
        return;
    if (whole > 0 && dst.offset_bytes == src.offset_bytes)
        (aiv_pipe_barrier)(at, AIV_V);
    unsigned __int128 tail = ((unsigned __int128)1 << rest) - 1;
    issue = (AivIssue){AIV_BY_MASK, .repeats = 1,
                       .mask = {values & (uint64_t)tail, values & (uint64_t)(tail >> 64)}};
    issue_row(at, opcode, aiv_at(dst, 2 * whole), aiv_packed(aiv_at(src, whole * lanes)), issue);
}

/* The scalar unit follows the indices back from the last level to the first. */
static void trace_index(AivCall at, AivTensor dst, const AivTensor *levels, int count) {
    (aiv_sync_pipes)(at, AIV_V, AIV_S);
    uint64_t value = (aiv_get_bits)(at, levels[count - 1], 0);
    int64_t index = 0;
    for (int level = count - 1; level >= 0; level--)
        index = index / 2 * lanes_of(dst) + (int64_t)(aiv_get_bits)(at, levels[level], index + 1);
    (aiv_set_bits)(at, dst, 0, value);
    (aiv_set_bits)(at, dst, 1, (uint64_t)index);
    (aiv_sync_pipes)(at, AIV_S, AIV_V);
    (aiv_sync_pipes)(at, AIV_S, AIV_MTE3);
}

/* Each level holds a value and an index for each repeat of the one before. They share the start of
 * `work`, unless the index is wanted. */
static void extreme_on_910b(AivCall at, bool greatest, bool indexed, AivTensor dst, AivStrided src,
                            AivTensor work, AivIssue issue) {
    Opcode with_index = greatest ? OP_REDUCE_MAX_INDEXED : OP_REDUCE_MIN_INDEXED;
    Opcode last = indexed ? with_index : greatest ? OP_REDUCE_MAX : OP_REDUCE_MIN;
    int64_t pairs = repeats_of(&issue, src.tensor), lanes = lanes_of(work);
    reduce_repeats(at, pairs > 1 ? with_index : last, 2, pairs > 1 ? work : dst, src, issue);
    AivTensor levels[MOST_LEVELS] = {work};
    int count = 1;
    for (; pairs > 1 && count < MOST_LEVELS; count++) {
        AivTensor from = levels[count - 1];
        levels[count] = aiv_at(from, indexed ? aiv_align_up(2 * pairs, lanes / 8) : 0);
        bool to_dst = !indexed && 2 * pairs <= lanes;
        (aiv_pipe_barrier)(at, AIV_V);
        reduce_pairs(at, to_dst ? last : with_index, to_dst ? dst : levels[count], from, pairs);
        pairs = aiv_ceil_div(2 * pairs, lanes);
    }
    aiv_set_mask(at, UINT64_MAX, UINT64_MAX);
    if (indexed && count > 1)
        trace_index(at, dst, levels, count);
}

/* In counter mode, a mask is a count. */
static AivIssue without_counter(AivCall at, AivIssue issue) {
    const Modes *modes = &at.kernel->block.modes;
    if (!modes->counts || issue.extent == AIV_BY_COUNT)
        return issue;
    return (AivIssue){.count = issue.extent == AIV_BY_LANES  ? issue.count
                               : issue.extent == AIV_BY_MASK ? (int64_t)issue.mask[0]
                                                             : (int64_t)~modes->masked_off[0]};
}

void aiv_total(AivCall at, AivTotal total, bool indexed, AivTensor dst, const AivStrided *src,
               AivTensor work, const AivIssue *issue) {
    bool greatest = total == AIV_TOTAL_MAX, counts = at.kernel->block.modes.counts;
    AivIssue plain = without_counter(at, *issue);
    work.dtype = dst.dtype;
    if (total == AIV_TOTAL_SUM)
        sum(at, dst, *src, work, plain);
    else if (at.kernel->launch->chip->arch == AIV_ARCH_910B)
        extreme_on_910b(at, greatest, indexed, dst, *src, work, plain);
    else if (indexed)
        issue_row(at, greatest ? OP_TOTAL_MAX_INDEXED : OP_TOTAL_MIN_INDEXED, dst, *src, plain);
    else
        issue_row(at, greatest ? OP_TOTAL_MAX : OP_TOTAL_MIN, dst, *src, plain);
    if (issue->extent != AIV_BY_COUNT)
        aiv_set_mask_counts(at, counts);
}
