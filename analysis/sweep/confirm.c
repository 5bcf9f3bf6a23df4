#include "analysis/sweep/confirm.h"

#include <stdlib.h>

#include "analysis/run/storing.h"
#include "analysis/sweep/record.h"
#include "sim/base/error.h"

enum { TRIALS = 2 * CONDITION_COUNT };

typedef struct Candidate {
    Point point;
    bool checked; /* it has been run in full, and held */
} Candidate;

typedef struct Leader {
    size_t candidate;
    bool failed;
    /* Under each condition, the leader's and then the own tiling's; 0 unless the run was clean. */
    int64_t trial_cycles[TRIALS];
} Leader;

typedef struct Confirmer {
    const Sweep *sweep;
    ARRAY(Candidate) candidates; /* the clean points, by problem and rank */
    ARRAY(Leader) leaders;       /* those of this round */
    ARRAY(Point) defaults;       /* the own tilings that a verdict compares with */
} Confirmer;

static Point leader_point(const Confirmer *confirmer, int64_t index) {
    return confirmer->candidates.items[confirmer->leaders.items[index].candidate].point;
}

/* ---- Other conditions ---- */

static bool scale_assumed(Request *request, double factor, AivError *error) {
    Chip chip;
    if (!request_chip(request, &chip, error))
        return false;
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (chip.origins[i].status == PARAMETER_ASSUMED)
            chip_set_value(&chip, i, chip_value(&chip, i) * factor);
    request->chip = chip;
    request->chip_change_count = 0;
    return true;
}

static bool prepare_trial(void *context, int64_t index, Request *request, AivError *error) {
    Confirmer *confirmer = context;
    Point point = leader_point(confirmer, index / TRIALS);
    Condition condition = index % TRIALS / 2;
    if (index % 2)
        point.choice = OWN_CHOICE;
    if (!grid_request(confirmer->sweep->grid, point, request, error))
        return false;
    request->timing_only = true;
    request->trace = TRACE_NONE;
    if (condition == CONDITION_HALVED || condition == CONDITION_DOUBLED)
        return scale_assumed(request, condition == CONDITION_HALVED ? 0.5 : 2, error);
    request->warm_l2 = condition == CONDITION_WARM ? SWITCH_ON : SWITCH_OFF;
    return true;
}

static bool finish_trial(void *context, int64_t index, Result *result, AivError *error) {
    Leader *leader = &((Confirmer *)context)->leaders.items[index / TRIALS];
    const Totals *totals = &result->outcome.totals;
    if (result->error.status == AIV_OK && result->status == RUN_OK && totals->finished)
        leader->trial_cycles[index % TRIALS] = totals->cycles;
    return result_host_held(result, error);
}

static void find_speedups(const Leader *leader, double speedups[CONDITION_COUNT]) {
    for (int i = 0; i < CONDITION_COUNT; i++) {
        int64_t cycles = leader->trial_cycles[2 * i], own = leader->trial_cycles[2 * i + 1];
        speedups[i] = cycles > 0 ? (double)own / (double)cycles : 0;
    }
}

/* ---- The full run ---- */

static bool full_request(const Sweep *sweep, Point point, Request *request, AivError *error) {
    if (!grid_request(sweep->grid, point, request, error))
        return false;
    request->timing_only = false;
    request->every_warp = true;
    request->trace = TRACE_INSTRUCTIONS;
    return true;
}

static bool prepare_full(void *context, int64_t index, Request *request, AivError *error) {
    Confirmer *confirmer = context;
    return full_request(confirmer->sweep, leader_point(confirmer, index), request, error);
}

static bool finish_full(void *context, int64_t index, Result *result, AivError *error) {
    Confirmer *confirmer = context;
    const Sweep *sweep = confirmer->sweep;
    Leader *leader = &confirmer->leaders.items[index];
    Point point = leader_point(confirmer, index);
    double speedups[CONDITION_COUNT];
    find_speedups(leader, speedups);
    int64_t failed = 0;
    bool ok =
        record_check(sweep, point, result, speedups, error) &&
        sql_get_int(sweep->store,
                    "SELECT reason IS NOT NULL FROM sweep_outcomes"
                    " WHERE sweep_id = ? AND problem = ? AND choice = ?",
                    SQL_VALUES(sql_int(sweep->id), sql_int(point.problem), sql_int(point.choice)),
                    &failed, error);
    leader->failed = failed;
    return ok;
}

/* ---- Rounds ---- */

static bool take_candidate(void *context, sqlite3_stmt *row, AivError *error) {
    Confirmer *confirmer = context;
    Candidate candidate = {{sqlite3_column_int(row, 0), sqlite3_column_int(row, 1)},
                           sqlite3_column_int(row, 2)};
    bool leads = sqlite3_column_int(row, 3) == 1 && !candidate.checked;
    return ((!leads || ARRAY_PUSH(&confirmer->leaders, (Leader){confirmer->candidates.count})) &&
            ARRAY_PUSH(&confirmer->candidates, candidate)) ||
           error_memory(error);
}

/* Keeps, in place of each leader that failed, the next of its problem if that is yet to be run. */
static void promote_runners_up(Confirmer *confirmer) {
    size_t kept = 0;
    for (size_t i = 0; i < confirmer->leaders.count; i++) {
        size_t next = confirmer->leaders.items[i].candidate + 1;
        const Candidate *candidates = confirmer->candidates.items;
        if (confirmer->leaders.items[i].failed && next < confirmer->candidates.count &&
            candidates[next].point.problem == candidates[next - 1].point.problem &&
            !candidates[next].checked)
            confirmer->leaders.items[kept++] = (Leader){next};
    }
    confirmer->leaders.count = kept;
}

static bool run_round(Confirmer *confirmer, AivError *error) {
    const Workers *workers = &confirmer->sweep->workers;
    int64_t count = (int64_t)confirmer->leaders.count;
    return pool_run(&(Batch){count * TRIALS, workers->jobs, confirmer, prepare_trial, finish_trial,
                             workers->monitor},
                    error) &&
           pool_run_storing(&(Batch){count, workers->jobs, confirmer, prepare_full, finish_full,
                                     workers->monitor},
                            confirmer->sweep->store, error);
}

/* ---- The operator's own tilings ---- */

static bool take_default(void *context, sqlite3_stmt *row, AivError *error) {
    Confirmer *confirmer = context;
    return ARRAY_PUSH(&confirmer->defaults, (Point){sqlite3_column_int(row, 0), OWN_CHOICE}) ||
           error_memory(error);
}

static bool prepare_default(void *context, int64_t index, Request *request, AivError *error) {
    Confirmer *confirmer = context;
    return full_request(confirmer->sweep, confirmer->defaults.items[index], request, error);
}

static bool finish_default(void *context, int64_t index, Result *result, AivError *error) {
    Confirmer *confirmer = context;
    const double speedups[CONDITION_COUNT] = {0};
    return record_check(confirmer->sweep, confirmer->defaults.items[index], result, speedups,
                        error);
}

static bool confirm_defaults(Confirmer *confirmer, AivError *error) {
    static const char sql[] =
        "SELECT problem FROM sweep_problems q WHERE q.sweep_id = ? AND verdict <> 'default_fails'"
        " AND NOT EXISTS (SELECT 1 FROM sweep_check_rows k WHERE k.run_id = default_run_id"
        "                 AND k.sweep_id = q.sweep_id AND k.problem = q.problem)";
    const Sweep *sweep = confirmer->sweep;
    return sql_each(sweep->store, sql, SQL_VALUES(sql_int(sweep->id)), take_default, confirmer,
                    error) &&
           pool_run_storing(&(Batch){(int64_t)confirmer->defaults.count, sweep->workers.jobs,
                                     confirmer, prepare_default, finish_default,
                                     sweep->workers.monitor},
                            sweep->store, error);
}

bool confirm_leaders(const Sweep *sweep, AivError *error) {
    Confirmer confirmer = {sweep};
    bool ok = sql_each(sweep->store,
                       "SELECT problem, choice, checked AND check_refusal IS NULL, rank"
                       " FROM sweep_points WHERE sweep_id = ? AND rank IS NOT NULL"
                       " ORDER BY problem, rank",
                       SQL_VALUES(sql_int(sweep->id)), take_candidate, &confirmer, error);
    while (ok && confirmer.leaders.count > 0) {
        ok = run_round(&confirmer, error);
        promote_runners_up(&confirmer);
    }
    ok = ok && confirm_defaults(&confirmer, error);
    free(confirmer.defaults.items);
    free(confirmer.candidates.items);
    free(confirmer.leaders.items);
    return ok;
}
