#include "analysis/hunt/journal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ascendc/folder/folder.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"

enum { GENES_TEXT_BYTES = 21 * (1 + MAX_HINTS + MAX_GENES) + 1 };

/* ---- Taking a hunt up ---- */

static bool find_identity(const Hunt *hunt, uint64_t *identity, AivError *error) {
    const int64_t choices[] = {hunt->fail_on, hunt->bounds.max_elements, hunt->golden_works};
    if (!request_identity(&hunt->base, identity, error))
        return false;
    *identity = hash_bytes(*identity, choices, sizeof choices);
    *identity = hash_bytes(*identity, hunt->run_command, strlen(hunt->run_command));
    Words options = {0};
    for (size_t i = 0; i < hunt->starts.count; i++)
        start_spell(&hunt->starts.items[i], &hunt->starts.items[i].problem, &options);
    *identity = words_hash(*identity, &options);
    bool ok = !options.failed || error_memory(error);
    words_free(&options);
    return ok;
}

static bool take_progress(void *context, sqlite3_stmt *row, AivError *error) {
    (void)error;
    Hunt *hunt = context;
    hunt->id = sqlite3_column_int64(row, 0);
    hunt->rounds = sqlite3_column_int64(row, 1);
    hunt->tilings = sqlite3_column_int64(row, 2);
    hunt->refusals = sqlite3_column_int64(row, 3);
    hunt->debt = sqlite3_column_int64(row, 4);
    hunt->runs = hunt->resumed_runs = sqlite3_column_int64(row, 5);
    return true;
}

static bool take_trait(void *context, sqlite3_stmt *row, AivError *error) {
    return trait_set_add(&((Hunt *)context)->seen, (uint64_t)sqlite3_column_int64(row, 0)) ||
           error_memory(error);
}

static bool is_sound(const Start *start, const Problem *problem) {
    for (int i = 0; i < start->genes.count; i++) {
        const Gene *gene = &start->genes.items[i];
        int64_t value = problem->genes[i];
        if ((gene_is_size(gene) && value < 1) ||
            (gene->kind == GENE_MEMBERS && value > MAX_OPERAND_TENSORS) ||
            (gene->choices && (value < 0 || value >= gene->choices)))
            return false;
    }
    return true;
}

static bool take_parent(void *context, sqlite3_stmt *row, AivError *error) {
    Hunt *hunt = context;
    char *at;
    Problem problem = {(int)strtol(sql_column_text(row, 0), &at, 10)};
    for (int i = 0; i < MAX_HINTS + MAX_GENES; i++)
        *(i < MAX_HINTS ? &problem.hints[i] : &problem.genes[i - MAX_HINTS]) = strtoll(at, &at, 10);
    if ((size_t)problem.start >= hunt->starts.count ||
        !is_sound(&hunt->starts.items[problem.start], &problem))
        return aiv_refuse(error, "the stored hunt %" PRId64 " is damaged; --fresh starts it again",
                          hunt->id);
    return ARRAY_PUSH(&hunt->parents, problem) || error_memory(error);
}

bool journal_open(Hunt *hunt, AivError *error) {
    Store *store = hunt->store;
    uint64_t identity;
    if (!find_identity(hunt, &identity, error))
        return false;
    SqlValues values = SQL_VALUES(sql_int((int64_t)identity), sql_text(hunt->base.target->name),
                                  sql_text(hunt->command), sql_int(hunt->fresh));
    return sql_run(store, "UPDATE hunts SET identity = random() WHERE identity = ?1 AND ?4", values,
                   error) &&
           sql_run(store, "INSERT OR IGNORE INTO hunts (identity, op, command) VALUES (?1, ?2, ?3)",
                   values, error) &&
           sql_each(store,
                    "SELECT id, rounds, tilings, refusals, debt, (SELECT count(*) FROM hunt_trials"
                    " WHERE hunt_id = id) FROM hunts WHERE identity = ?1",
                    values, take_progress, hunt, error) &&
           sql_each(store, "SELECT trait FROM hunt_trait_rows WHERE hunt_id = ?",
                    SQL_VALUES(sql_int(hunt->id)), take_trait, hunt, error) &&
           sql_each(store,
                    "SELECT genes FROM hunt_trials WHERE hunt_id = ? AND genes NOTNULL"
                    " ORDER BY trial",
                    SQL_VALUES(sql_int(hunt->id)), take_parent, hunt, error);
}

/* ---- Adding to it ---- */

static void write_genes(const Hunt *hunt, const Problem *problem, char *text) {
    text += sprintf(text, "%d", problem->start);
    for (int i = 0; i < MAX_HINTS + hunt->starts.items[problem->start].genes.count; i++)
        text += sprintf(text, " %" PRId64,
                        i < MAX_HINTS ? problem->hints[i] : problem->genes[i - MAX_HINTS]);
}

static const char *reason_of(const Hunt *hunt, const Result *result) {
    const Fault *fault = outcome_failure(&result->outcome, hunt->fail_on);
    return result->error.status != AIV_OK ? result->error.message
           : fault                        ? fault->message
           : *result->verdict_reason      ? result->verdict_reason
                                          : NULL;
}

bool journal_add_trial(Hunt *hunt, const Trial *trial, bool is_parent, AivError *error) {
    static const char *const statuses[] = {"verified", "clean",   "imprecise",
                                           "failed",   "invalid", "refused"};
    const Result *result = &trial->result;
    char genes[GENES_TEXT_BYTES], *options = trial_options_text(trial);
    write_genes(hunt, &trial->problem, genes);
    bool finished = result->outcome.totals.finished;
    bool ok =
        (options || error_memory(error)) &&
        sql_run(hunt->store, "INSERT OR REPLACE INTO hunt_trials VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                SQL_VALUES(sql_int(hunt->id), sql_int(hunt->runs), sql_text(options),
                           sql_int(result->setup.key),
                           sql_text(statuses[trial_status(hunt, trial)]),
                           sql_text(reason_of(hunt, result)),
                           finished ? sql_real(result_microseconds(result)) : sql_null(),
                           sql_text(is_parent ? genes : NULL)),
                error);
    free(options);
    return ok;
}

/* Steps a statement whose first value is the hunt's id, and makes it ready again. */
static bool insert(Store *store, sqlite3_stmt *statement, SqlValues values, AivError *error) {
    for (int i = 0; i < values.count; i++)
        sql_bind(statement, 2 + i, values.items[i]);
    int status = sqlite3_step(statement);
    sqlite3_reset(statement);
    return status == SQLITE_DONE ||
           error_host(error, "cannot store the hunt: %s", sqlite3_errmsg(store->db));
}

bool journal_add_lines(Hunt *hunt, const Trial *trial, AivError *error) {
    const Result *result = &trial->result;
    const Folder *folder = hunt->base.target->source;
    sqlite3_stmt *statement = sql_prepare(
        hunt->store,
        "INSERT INTO hunt_lines VALUES (?1, ?2, ?3, ?4) ON CONFLICT (hunt_id, file, line)"
        " DO UPDATE SET reached = 1 WHERE ?4 AND NOT reached",
        SQL_VALUES(sql_int(hunt->id)), error);
    bool ok = statement != NULL;
    const AivSite *site;
    size_t mark;
    for (size_t i = 0;
         ok && folder && (site = folder_kept_call(folder, result->setup.kernel, i, &mark)); i++)
        for (; ok && site && mark < result->marks.count; site = aiv_site_caller(site))
            ok = insert(hunt->store, statement,
                        SQL_VALUES(sql_text(site->file), sql_int(site->line),
                                   sql_int(result->marks.items[mark])),
                        error);
    sqlite3_finalize(statement);
    return ok;
}

/* To be freed; NULL if memory runs out. */
static char *command_of(const Hunt *hunt, const Trial *trial) {
    char *options = trial_options_text(trial), *command = NULL;
    if (options && asprintf(&command, "%s %s%s", hunt->run_command, options, hunt->run_options) < 0)
        command = NULL;
    free(options);
    return command;
}

/* No line is to blame for a wrong output, but a note may name one, as that of a rounded DataCopy
 * does. To be freed; NULL if memory runs out. */
static char *wrong_output_message(const Result *result) {
    char *message = NULL;
    size_t length;
    FILE *out = open_memstream(&message, &length);
    if (!out)
        return NULL;
    fputs(result->verdict_reason, out);
    for (size_t i = 0; i < result->outcome.notes.count; i++)
        fprintf(out, "\nnote: %s", result->outcome.notes.items[i]);
    if (fclose(out) == 0)
        return message;
    free(message);
    return NULL;
}

bool journal_add_finding(Hunt *hunt, const Trial *traced, const Symptom *symptom, AivError *error) {
    const Result *result = &traced->result;
    const Fault *fault = symptom->fault;
    const AivSite *site = fault ? fault->site : NULL, *other = fault ? fault->related : NULL;
    char *command = command_of(hunt, traced);
    char *message = fault ? strdup(fault->message) : wrong_output_message(result);
    int64_t run_id = 0;
    bool ok = ((command && message) || error_memory(error)) &&
              result_store(result, hunt->store, command, 0, &run_id, error) &&
              sql_run(hunt->store,
                      "INSERT OR IGNORE INTO hunt_findings VALUES (?, ?, ?, ?, ?, ? || ':' || ?,"
                      " ? || ':' || ?, ?, ?, ?, ?)",
                      SQL_VALUES(sql_int(hunt->id), sql_int((int64_t)symptom->identity),
                                 sql_int(hunt->runs),
                                 sql_text(severity_name(fault ? fault->severity : SEVERITY_ERROR)),
                                 sql_text(fault ? fault_kind_name(fault->kind) : "wrong_output"),
                                 sql_text(site ? site->file : NULL), sql_int(site ? site->line : 0),
                                 sql_text(other ? other->file : NULL),
                                 sql_int(other ? other->line : 0), sql_text(message),
                                 sql_text(command), sql_int(result->setup.key), sql_int(run_id)),
                      error);
    free(message);
    free(command);
    return ok;
}

bool journal_add_crash(Hunt *hunt, const Trial *tiled, AivError *error) {
    char *command = command_of(hunt, tiled);
    bool ok = (command || error_memory(error)) &&
              sql_run(hunt->store, "INSERT OR IGNORE INTO hunt_host_crashes VALUES (?, ?, ?)",
                      SQL_VALUES(sql_int(hunt->id), sql_text(tiled->result.error.message),
                                 sql_text(command)),
                      error);
    free(command);
    return ok;
}

bool journal_end_round(Hunt *hunt, AivError *error) {
    sqlite3_stmt *statement =
        sql_prepare(hunt->store, "INSERT OR IGNORE INTO hunt_trait_rows VALUES (?, ?)",
                    SQL_VALUES(sql_int(hunt->id)), error);
    bool ok = statement != NULL;
    for (size_t i = 0; ok && i < hunt->unsaved.count; i++)
        ok = insert(hunt->store, statement, SQL_VALUES(sql_int((int64_t)hunt->unsaved.items[i])),
                    error);
    sqlite3_finalize(statement);
    hunt->unsaved.count = 0;
    return ok &&
           sql_run(hunt->store,
                   "UPDATE hunts SET rounds = ?, tilings = ?, refusals = ?, debt = ? WHERE id = ?",
                   SQL_VALUES(sql_int(hunt->rounds), sql_int(hunt->tilings),
                              sql_int(hunt->refusals), sql_int(hunt->debt), sql_int(hunt->id)),
                   error);
}
