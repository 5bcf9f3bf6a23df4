#include "analysis/hunt/round.h"

#include <stdlib.h>

#include "analysis/hunt/journal.h"
#include "analysis/hunt/mutate.h"
#include "analysis/hunt/shrink.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"

enum {
    CANDIDATES = 64,
    MOST_RUNS = 40,
    MOST_NEW_KERNELS = 2,        /* as each has to be compiled */
    SMALL_ELEMENTS = 1 << 15,    /* a larger problem runs only if its tiling is new */
    LARGE_INSTRUCTIONS = 200000, /* in a round, on average; they take as long as the small ones */
};

/* Salts that make further traits of a kernel's or a symptom's. */
enum { KERNEL_BROKEN = 1, SYMPTOM_KNOWN = 0x5eed };

typedef struct Finding {
    uint64_t symptom;
    Trials smallest; /* none, unless it is the first to fail so */
} Finding;

typedef struct Round {
    Hunt *hunt;
    Dice dice;
    Trials candidates, chosen;
    Traits *traits;              /* of each candidate's tiling */
    size_t from[MOST_RUNS];      /* the candidate that each chosen one is */
    TraitSet promised;           /* by those chosen so far */
    Finding findings[MOST_RUNS]; /* of each chosen one */
} Round;

static bool note(Hunt *hunt, uint64_t trait, bool *is_new, AivError *error) {
    if (trait_set_has(&hunt->seen, trait))
        return true;
    *is_new = true;
    return (trait_set_add(&hunt->seen, trait) && ARRAY_PUSH(&hunt->unsaved, trait)) ||
           error_memory(error);
}

static bool note_all(Hunt *hunt, const Traits *traits, bool *is_new, AivError *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < traits->count; i++)
        ok = note(hunt, traits->items[i], is_new, error);
    return ok;
}

/* ---- Candidates ---- */

/* Recent parents are preferred, since they lie at the edge of what is known. */
static Problem pick_parent(Round *round) {
    const Hunt *hunt = round->hunt;
    int64_t count = (int64_t)hunt->parents.count;
    if (count == 0 || dice_roll(&round->dice, 4) == 0)
        return hunt->starts.items[dice_roll(&round->dice, (int64_t)hunt->starts.count)].problem;
    int64_t among = dice_roll(&round->dice, 2) ? count : aiv_min(count, 32);
    return hunt->parents.items[count - 1 - dice_roll(&round->dice, among)];
}

static bool make_candidates(Round *round, AivError *error) {
    Hunt *hunt = round->hunt;
    TraitSet made = {0};
    bool ok = true;
    size_t count = hunt->rounds == 0 ? hunt->starts.count : CANDIDATES;
    for (size_t i = 0; ok && i < count; i++) {
        Problem problem = hunt->rounds == 0 ? hunt->starts.items[i].problem : pick_parent(round);
        /* A case that the first round had no room for comes up again unchanged. */
        if (hunt->rounds > 0 &&
            (trait_set_has(&hunt->seen, traits_problem(&problem)) || dice_roll(&round->dice, 2)))
            mutate_problem(&hunt->starts.items[problem.start].genes, &hunt->bounds, &problem,
                           &round->dice);
        uint64_t identity = traits_problem(&problem);
        if (!trait_set_has(&hunt->seen, identity) && !trait_set_has(&made, identity))
            ok = (trait_set_add(&made, identity) || error_memory(error)) &&
                 trials_add(hunt, &round->candidates, &problem, error);
    }
    trait_set_free(&made);
    hunt->tilings += (int64_t)round->candidates.count;
    return ok;
}

static bool tile_candidates(Round *round, AivError *error) {
    Trials *candidates = &round->candidates;
    if (!trials_run(round->hunt, candidates, EFFORT_TILE, error))
        return false;
    if (!(round->traits = calloc(candidates->count + 1, sizeof *round->traits)))
        return error_memory(error);
    for (size_t i = 0; i < candidates->count; i++) {
        Trial *at = &candidates->items[i];
        const Genes *genes = &round->hunt->starts.items[at->problem.start].genes;
        at->done = at->result.error.status != AIV_OK ||
                   traits_elements(&at->result.setup) > round->hunt->bounds.max_elements ||
                   trait_set_has(&round->hunt->seen,
                                 hash_mix(traits_kernel(&at->result.setup) + KERNEL_BROKEN));
        mutate_take_hints(&at->problem, &at->result, &round->dice);
        if (!at->done &&
            !traits_of_tiling(&at->result, traits_choices(genes, &at->problem), &round->traits[i]))
            return error_memory(error);
    }
    return true;
}

/* ---- Choosing ---- */

static bool is_known(const Round *round, uint64_t trait) {
    return trait_set_has(&round->hunt->seen, trait) || trait_set_has(&round->promised, trait);
}

/* Below 0 if it is not to run. Of two that promise as much, the smaller is worth more. */
static double worth_of(const Round *round, size_t index, int new_kernels, int64_t room) {
    const Trial *candidate = &round->candidates.items[index];
    if (candidate->done)
        return -1;
    const Traits *traits = &round->traits[index];
    int64_t elements = traits_elements(&candidate->result.setup);
    bool new_kernel = !is_known(round, traits_kernel(&candidate->result.setup));
    int news = 0;
    for (size_t i = 0; i < traits->count; i++)
        news += !is_known(round, traits->items[i]);
    if ((new_kernel && new_kernels >= MOST_NEW_KERNELS && round->hunt->base.target->source) ||
        (elements > SMALL_ELEMENTS && (news == 0 || elements > room)))
        return -1;
    return news + new_kernel + 1.0 / (double)(2 + elements);
}

static bool promise(Round *round, size_t index, AivError *error) {
    Trial *candidate = &round->candidates.items[index];
    bool ok = trait_set_add(&round->promised, traits_kernel(&candidate->result.setup));
    for (size_t i = 0; ok && i < round->traits[index].count; i++)
        ok = trait_set_add(&round->promised, round->traits[index].items[i]);
    candidate->done = true;
    round->from[round->chosen.count] = index;
    return (ok || error_memory(error)) &&
           trials_add(round->hunt, &round->chosen, &candidate->problem, error);
}

/* The large problems of a round have about as many elements, together, as the largest may. Those
 * with short rows cost far more than their elements tell, and then later rounds go without. */
static bool choose(Round *round, AivError *error) {
    const Hunt *hunt = round->hunt;
    int64_t room = hunt->debt > 0 ? 0 : hunt->bounds.max_elements;
    int new_kernels = 0;
    while ((int64_t)round->chosen.count < aiv_min(MOST_RUNS, hunt->max_runs - hunt->runs)) {
        size_t best = 0;
        double most = -1;
        for (size_t i = 0; i < round->candidates.count; i++) {
            double worth = worth_of(round, i, new_kernels, room);
            best = worth > most ? i : best;
            most = worth > most ? worth : most;
        }
        if (most < 0)
            break;
        const Setup *setup = &round->candidates.items[best].result.setup;
        new_kernels += !is_known(round, traits_kernel(setup));
        room -= traits_elements(setup) > SMALL_ELEMENTS ? traits_elements(setup) : 0;
        if (!promise(round, best, error))
            return false;
    }
    return true;
}

/* ---- What came of them ---- */

/* Shrinks a failure that is new, and runs the smallest again with a trace. One run may be a storm
 * of faults that its first sets off, so any other that it shows waits for another run. */
static bool pursue(Round *round, size_t index, AivError *error) {
    Hunt *hunt = round->hunt;
    const Trial *trial = &round->chosen.items[index];
    Finding *finding = &round->findings[index];
    Symptom symptom;
    bool is_new = false;
    for (size_t cursor = 0; !is_new && trial_next_symptom(hunt, trial, &cursor, &symptom);)
        if (!note(hunt, hash_mix(symptom.identity + SYMPTOM_KNOWN), &is_new, error))
            return false;
    if (!is_new)
        return true;
    Problem smallest;
    finding->symptom = symptom.identity;
    return shrink_finding(hunt, trial, symptom.identity, &smallest, error) &&
           trials_add(hunt, &finding->smallest, &smallest, error) &&
           trials_run(hunt, &finding->smallest, EFFORT_TRACE, error);
}

static bool pursue_failures(Round *round, AivError *error) {
    for (size_t i = 0; i < round->chosen.count; i++) {
        const Trial *trial = &round->chosen.items[i];
        if (trial->done && trial_status(round->hunt, trial) == TRIAL_FAILED &&
            !pursue(round, i, error))
            return false;
    }
    return true;
}

static bool keep_finding(Round *round, size_t index, AivError *error) {
    const Finding *finding = &round->findings[index];
    const Trial *shown = finding->smallest.items;
    Symptom symptom;
    if (!shown)
        return true;
    /* The smallest may not fail again, as with a golden that draws its own inputs. */
    if (!trial_shows(round->hunt, shown, finding->symptom, &symptom))
        trial_shows(round->hunt, shown = &round->chosen.items[index], finding->symptom, &symptom);
    return journal_add_finding(round->hunt, shown, &symptom, error);
}

static bool learn_from(Round *round, size_t index, AivError *error) {
    Hunt *hunt = round->hunt;
    Trial *trial = &round->chosen.items[index];
    const Setup *tiled = &round->candidates.items[round->from[index]].result.setup;
    TrialStatus status = trial_status(hunt, trial);
    bool valid = status < TRIAL_INVALID, new_tiling = false, new_code = false, other = false;
    bool broken = status == TRIAL_REFUSED && trial->result.refusal == REFUSED_KERNEL_BUILD;
    uint64_t kernel = traits_kernel(tiled);
    Traits covered = {0};
    trial->result.setup.key = tiled->key;
    hunt->runs++;
    if (traits_elements(tiled) > SMALL_ELEMENTS)
        hunt->debt += trial->result.outcome.totals.instructions;
    bool ok = note(hunt, traits_problem(&trial->problem), &other, error) &&
              note(hunt, broken ? hash_mix(kernel + KERNEL_BROKEN) : kernel, &other, error) &&
              (!valid || ((traits_of_coverage(&trial->result, &covered) || error_memory(error)) &&
                          note_all(hunt, &covered, &new_code, error) &&
                          note_all(hunt, &round->traits[round->from[index]], &new_tiling, error)));
    free(covered.items);
    bool is_parent = new_code || new_tiling;
    return ok &&
           (!is_parent || ARRAY_PUSH(&hunt->parents, trial->problem) || error_memory(error)) &&
           journal_add_trial(hunt, trial, is_parent, error) &&
           (!new_code || journal_add_lines(hunt, trial, error)) &&
           keep_finding(round, index, error);
}

static bool learn(Round *round, AivError *error) {
    for (size_t i = 0; i < round->candidates.count; i++) {
        const Trial *candidate = &round->candidates.items[i];
        round->hunt->refusals += candidate->result.error.status != AIV_OK;
        if (candidate->result.host_crashed && !journal_add_crash(round->hunt, candidate, error))
            return false;
    }
    for (size_t i = 0; i < round->chosen.count; i++)
        if (round->chosen.items[i].done && !learn_from(round, i, error))
            return false;
    round->hunt->rounds++;
    round->hunt->debt = aiv_max(round->hunt->debt - LARGE_INSTRUCTIONS, 0);
    return journal_end_round(round->hunt, error);
}

bool round_run(Hunt *hunt, AivError *error) {
    Round round = {hunt, {hash_mix(hash_mix(hunt->base.seed) + (uint64_t)hunt->rounds)}};
    bool ok = make_candidates(&round, error) && tile_candidates(&round, error) &&
              choose(&round, error) && trials_run(hunt, &round.chosen, EFFORT_SEARCH, error) &&
              pursue_failures(&round, error) && store_begin(hunt->store, error) &&
              store_end(hunt->store, learn(&round, error), error);
    for (size_t i = 0; round.traits && i < round.candidates.count; i++)
        free(round.traits[i].items);
    free(round.traits);
    for (size_t i = 0; i < round.chosen.count; i++)
        trials_free(&round.findings[i].smallest);
    trials_free(&round.candidates);
    trials_free(&round.chosen);
    trait_set_free(&round.promised);
    return ok;
}
