#include "analysis/cases/survey.h"

#include <fts.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/run/clock.h"
#include "analysis/run/wire.h"
#include "ascendc/folder/sources.h"
#include "sim/base/error.h"

/* ---- Finding ---- */

bool survey_is_operator(const char *folder) {
    return sources_is_folder(path_in(folder, "op_host").text) &&
           sources_is_folder(path_in(folder, "op_kernel").text);
}

static Surveyed *add_entry(Survey *survey, const char *folder, AivError *error) {
    Surveyed entry = {folder ? strdup(folder) : NULL, .cases = {survey->rules}};
    snprintf(entry.name, sizeof entry.name, "%s", folder ? basename(folder) : "");
    if ((!folder || entry.path) && ARRAY_PUSH(&survey->operators, entry))
        return &survey->operators.items[survey->operators.count - 1];
    free(entry.path);
    error_memory(error);
    return NULL;
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool survey_find(Survey *survey, const char *folder, AivError *error) {
    FTS *walk =
        fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return error_file(error, "read", folder);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_D)
            continue;
        bool hidden = entry->fts_level > 0 && *entry->fts_name == '.';
        bool found = !hidden && survey_is_operator(entry->fts_path);
        if (hidden || found)
            fts_set(walk, entry, FTS_SKIP);
        ok = !found || add_entry(survey, entry->fts_path, error);
    }
    fts_close(walk);
    return ok && (survey->operators.count > 0 ||
                  aiv_refuse(error,
                             "there is no operator under %s: no folder there has op_host and "
                             "op_kernel",
                             folder));
}

/* ---- One operator ---- */

static bool stop_at(Surveyed *entry, Reach reach, const char *reason, AivError *error) {
    entry->reach = reach;
    free(entry->reason);
    entry->reason = reason ? strdup(reason) : NULL;
    return !reason || entry->reason || error_memory(error);
}

/* The first of the cases that got least far speaks for the operator. */
static bool sum_up(Surveyed *entry, AivError *error) {
    const CaseOutcome *worst = NULL;
    EACH_OUTCOME (at, &entry->cases) {
        if (case_was_tried(at) && (!worst || at->reach < worst->reach))
            worst = at;
    }
    if (worst)
        return stop_at(entry, worst->reach, worst->reason ? worst->reason : worst->why_not_verified,
                       error);
    return stop_at(entry, REACH_DEFINED,
                   cases_tally(&entry->cases).skipped ? "all of its cases were skipped"
                                                      : "all of its cases are disabled",
                   error);
}

static bool run_entry(const Survey *survey, Surveyed *entry, const Target *target, const char *file,
                      int jobs, const Monitor *monitor, AivError *error) {
    Cases *cases = &entry->cases;
    cases->substitute = target;
    if (target) {
        snprintf(entry->name, sizeof entry->name, "%s", target->name);
        entry->reach = REACH_DEFINED;
    }
    bool ok = (file ? cases_load(cases, file, error) : cases_load_folder(cases, error)) &&
              (!survey->baseline || cases_load_baseline(cases, survey->baseline, error));
    Store *store = ok ? store_open(survey->database, STORE_WRITE, error) : NULL;
    ok = store && cases_run(cases, store, survey->command, jobs, monitor, error);
    store_close(store);
    return ok && sum_up(entry, error);
}

bool survey_run_one(Survey *survey, const Target *target, const char *file, const Monitor *monitor,
                    AivError *error) {
    Surveyed *entry = add_entry(survey, file ? NULL : target->folder, error);
    return entry && run_entry(survey, entry, target, file, survey->jobs, monitor, error);
}

/* ---- Many, each in a worker ---- */

static void carry_case(Wire *wire, CaseOutcome *outcome) {
    CARRY(wire, outcome->state);
    CARRY(wire, outcome->reach);
    CARRY(wire, outcome->line);
    CARRY(wire, outcome->run);
    CARRY(wire, outcome->baseline_us);
    char **texts[] = {&outcome->path, &outcome->name, &outcome->problem, &outcome->reason,
                      &outcome->why_not_verified};
    for (int i = 0; i < COUNT_OF(texts); i++)
        wire_carry_text(wire, texts[i]);
    CARRY_ROOM(wire, outcome->warnings);
    for (size_t i = 0; i < outcome->warnings.count; i++)
        wire_carry_text(wire, &outcome->warnings.items[i]);
}

static void carry_entry(Wire *wire, Surveyed *entry) {
    Cases *cases = &entry->cases;
    CARRY(wire, entry->name);
    CARRY(wire, entry->reach);
    wire_carry_text(wire, &entry->reason);
    wire_carry_text(wire, &cases->diagnostics);
    cases->count = wire_carry_room(wire, &cases->outcomes, cases->count, sizeof *cases->outcomes);
    for (size_t i = 0; i < cases->count; i++)
        carry_case(wire, &cases->outcomes[i]);
}

typedef struct Errand {
    const Survey *survey;
    Surveyed *entry; /* NULL while there is no worker */
    int jobs;
    Worker worker;
} Errand;

static void run_errand(void *context, Watch *watch, FILE *to_parent) {
    (void)watch;
    const Errand *errand = context;
    Surveyed *entry = errand->entry;
    AivError why = {0};
    Target target = {0};
    Words files = {0};
    bool ok = cases_find_files(entry->path, &files, &why);
    entry->reach = ok ? REACH_CASES : REACH_FOUND;
    ok = ok && target_open(&target, entry->path, &errand->survey->build, &why) &&
         run_entry(errand->survey, entry, &target, NULL, errand->jobs, NULL, &why);
    if (!ok) {
        entry->reason = why.message;
        entry->cases = (Cases){.diagnostics = target.compiler_output};
    }
    carry_entry(&(Wire){.to = to_parent}, entry);
}

static bool end_errand(Survey *survey, Errand *errand, AivError *error) {
    const Worker *worker = &errand->worker;
    Surveyed *entry = errand->entry;
    bool ok;
    if (worker->watch->complete) {
        Wire wire = wire_from(worker->received.items, worker->received.count);
        carry_entry(&wire, entry);
        ok = !wire.out_of_memory || error_memory(error);
    } else {
        char end[128];
        AivError why;
        if (worker_describe_end(worker, end, sizeof end, &why))
            aiv_refuse(&why, "the process that ran its cases %s", end);
        ok = stop_at(entry, REACH_CASES, why.message, error);
    }
    worker_free(&errand->worker);
    errand->entry = NULL;
    survey->done++;
    if (ok && survey->announce)
        survey->announce(survey, entry);
    return ok;
}

bool survey_run(Survey *survey, const Monitor *monitor, AivError *error) {
    int64_t count = (int64_t)survey->operators.count, started = 0;
    int jobs = pool_jobs(survey->jobs), width = (int)aiv_min(jobs, count);
    Errand *errands = calloc((size_t)width, sizeof *errands);
    struct pollfd *pipes = calloc((size_t)width, sizeof *pipes);
    double started_at = clock_seconds();
    bool ok = errands && pipes;
    if (!ok)
        error_memory(error);
    while (ok && survey->done < count) {
        for (int i = 0; ok && i < width; i++) {
            Errand *errand = &errands[i];
            if (!errand->entry && started < count) {
                *errand = (Errand){survey, &survey->operators.items[started++], jobs / width};
                ok = worker_start(&errand->worker, run_errand, errand, 0, error);
            }
            pipes[i] = (struct pollfd){errand->entry ? errand->worker.pipe : -1, POLLIN};
        }
        poll(pipes, (nfds_t)width, WATCH_INTERVAL_MS);
        for (int i = 0; ok && i < width; i++)
            ok = !pipes[i].revents ||
                 (worker_receive(&errands[i].worker, error) &&
                  (!errands[i].worker.ended || end_errand(survey, &errands[i], error)));
        ok = ok && monitor->tick(monitor->context,
                                 &(Tick){survey->done, count, clock_seconds() - started_at}, error);
    }
    for (int i = 0; errands && i < width; i++)
        worker_free(&errands[i].worker);
    free(errands);
    free(pipes);
    return ok;
}

/* ---- Afterwards ---- */

bool survey_fails_whole(const Survey *survey, const Surveyed *entry) {
    CaseTally tally = cases_tally(&entry->cases);
    bool broken = entry->cases.count == 0 && entry->reach > REACH_FOUND;
    return tally.passed + tally.failed == 0 && (broken || survey->require_verified);
}

bool survey_failed(const Survey *survey) {
    for (size_t i = 0; i < survey->operators.count; i++) {
        const Surveyed *entry = &survey->operators.items[i];
        if (cases_tally(&entry->cases).failed > 0 || survey_fails_whole(survey, entry))
            return true;
    }
    return false;
}

void survey_free(Survey *survey) {
    for (size_t i = 0; i < survey->operators.count; i++) {
        free(survey->operators.items[i].path);
        free(survey->operators.items[i].reason);
        cases_free(&survey->operators.items[i].cases);
    }
    free(survey->operators.items);
}
