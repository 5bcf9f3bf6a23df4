#include "sim/check/consequences.h"

#include "sim/base/site.h"

#define KIND(name) (1U << FAULT_##name)
#define STRAY_ACCESS (KIND(BUFFER_OVERRUN) | KIND(UB_OUT_OF_RANGE) | KIND(GM_OUT_OF_RANGE))

/* The kinds that can bring about each. They form no cycle, though an overrun has another for its
 * cause where the first left garbage. */
static const unsigned causes[FAULT_KIND_COUNT] = {
    [FAULT_RACE] = STRAY_ACCESS | KIND(FLAG_MISUSE) | KIND(QUEUE_MISUSE),
    [FAULT_UNINITIALISED_READ] =
        STRAY_ACCESS | KIND(RACE) | KIND(UB_MISALIGNED) | KIND(BAD_PARAMETER),
    [FAULT_BUFFER_OVERRUN] = KIND(BUFFER_OVERRUN) | KIND(UB_OUT_OF_RANGE),
    [FAULT_UB_OVERCOMMIT] = KIND(BUFFER_OVERRUN) | KIND(UB_OUT_OF_RANGE),
    [FAULT_DEADLOCK] = KIND(FLAG_MISUSE) | KIND(QUEUE_MISUSE),
};

/* Each fault is held against those before it, so their number is bounded. */
enum { MOST_CONSIDERED = 4096 };

static bool involves(const Fault *fault, const AivSite *site) {
    return site && (site_same_line(fault->site, site) || site_same_line(fault->related, site));
}

static bool follows(const Fault *fault, const Fault *cause) {
    if (!(causes[fault->kind] & 1U << cause->kind) || cause->core != fault->core ||
        cause->severity > fault->severity || (cause->waived && !fault->waived) ||
        (fault->cycle != NOWHERE && cause->cycle > fault->cycle))
        return false;
    if (fault->kind == cause->kind)
        return fault->related && !cause->related && involves(cause, fault->related);
    return fault->kind == FAULT_DEADLOCK || involves(cause, fault->site) ||
           involves(cause, fault->related);
}

void consequences_link(Outcome *outcome) {
    Fault *faults = outcome->faults.items;
    int count = (int)aiv_min((int64_t)outcome->faults.count, MOST_CONSIDERED);
    for (int i = 0; i < count; i++)
        for (int cause = 0; causes[faults[i].kind] && !faults[i].follows && cause < count; cause++)
            if (follows(&faults[i], &faults[cause]))
                faults[i].follows = cause + 1;
    for (int i = 0; i < count; i++)
        while (faults[i].follows && faults[faults[i].follows - 1].follows)
            faults[i].follows = faults[faults[i].follows - 1].follows;
}
