#include "analysis/validate/score.h"

#include <math.h>
#include <strings.h>

#include "sim/data/shape.h"

static const double clear_ratio = 1.1;

static bool same(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

Score score_of(const BoardRuns *runs, const char *family, TimeKind kind) {
    Score score = {.worst_pct = NAN};
    double sum = 0;
    for (const BoardRun *run = runs->items; run < runs->items + runs->count; run++) {
        double error = fabs(times_error_pct(&run->measured, &run->predicted, kind));
        if (isnan(error) || (family && !same(run->family, family)))
            continue;
        sum += error;
        if (score.rows++ == 0 || error > score.worst_pct) {
            score.worst_pct = error;
            score.worst = run;
        }
    }
    score.mean_pct = score.rows ? sum / score.rows : NAN;
    return score;
}

bool score_starts_family(const BoardRuns *runs, size_t index) {
    for (size_t i = index; i-- > 0;)
        if (same(runs->items[i].family, runs->items[index].family))
            return false;
    return true;
}

/* A row that states neither a type nor a shape has those of its first input. */
static bool same_problem(const BoardRun *a, const BoardRun *b) {
    if (*a->dtype || *a->shape || *b->dtype || *b->shape)
        return same(a->dtype, b->dtype) && same(a->shape, b->shape);
    return a->input.dtype == b->input.dtype && shape_equal(&a->input.shape, &b->input.shape);
}

static bool clearly_faster(const BoardRun *a, const BoardRun *b) {
    return a->measured.us[TIME_TASK] * clear_ratio < b->measured.us[TIME_TASK] && !*a->problem &&
           !*b->problem && same(a->family, b->family) && same(a->chip, b->chip) &&
           same_problem(a, b);
}

Ranking score_ranking(const BoardRuns *runs) {
    Ranking ranking = {0};
    const BoardRun *end = runs->items + runs->count;
    for (const BoardRun *a = runs->items; a < end; a++)
        for (const BoardRun *b = runs->items; b < end; b++) {
            if (!clearly_faster(a, b))
                continue;
            ranking.pairs++;
            if (a->predicted.us[TIME_TASK] >= b->predicted.us[TIME_TASK] &&
                ranking.misranked++ == 0) {
                ranking.faster = a;
                ranking.slower = b;
            }
        }
    return ranking;
}
