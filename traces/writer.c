#include "traces/writer.h"

#include <string.h>

#include "traces/bulk.h"
#include "traces/fault_row.h"
#include "traces/spool_file.h"

#define SET_ROW(row, ...) memcpy(row, (SqlValue[]){__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}))

/* Fills in row `index` of a table; false if there is no such row to store. */
typedef bool FillRow(const StoredRun *run, int index, SqlValue *row, SourceText *room);

static bool setting_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    const NamedValue *setting = &run->settings[index];
    SET_ROW(row, sql_text(setting->name), setting->value, sql_int(setting->given), sql_int(index));
    return true;
}

static bool tiling_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    SET_ROW(row, sql_text(run->tiling[index].name), run->tiling[index].value, sql_int(index));
    return true;
}

static bool parameter_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    if (!chip_has(run->chip, index))
        return false;
    SET_ROW(row, sql_text(chip_parameter(index)->name), sql_real(chip_value(run->chip, index)),
            sql_text(parameter_status_name(run->chip->origins[index].status)));
    return true;
}

static bool note_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    SET_ROW(row, sql_int(index), sql_text(run->outcome->notes.items[index]));
    return true;
}

static bool fault_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    fault_row_fill(&run->outcome->faults.items[index], index, row, room);
    return true;
}

static bool memory_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)index, (void)room;
    const MemoryTotals *memory = &run->outcome->totals.memory;
    SET_ROW(row, sql_int(memory->read_bytes), sql_int(memory->write_bytes),
            sql_int(memory->l2_hit_bytes), sql_int(memory->hbm_read_bytes),
            sql_int(memory->hbm_write_bytes), sql_int(memory->l2_busy_cycles),
            sql_int(memory->hbm_busy_cycles));
    return true;
}

static bool core_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    const CoreTotals *core = &run->outcome->cores.items[index];
    SET_ROW(row, sql_int(index), sql_int(core->blocks), sql_int(core->idle_blocks),
            sql_int(core->active_cycles));
    return true;
}

static bool pipe_row(const StoredRun *run, int index, SqlValue *row, SourceText *room) {
    (void)room;
    int core = index / PIPE_COUNT, pipe = index % PIPE_COUNT;
    const PipeTotals *totals = &run->outcome->cores.items[core].pipes[pipe];
    SET_ROW(row, sql_int(core), sql_int(pipe), sql_int(totals->busy_cycles),
            sql_int(totals->wait_cycles), sql_int(totals->bytes), sql_int(totals->conflict_cycles));
    return true;
}

typedef struct TableRows {
    BulkTable table;
    FillRow *fill;
    size_t count;
} TableRows;

typedef struct Filler {
    const StoredRun *run;
    const TableRows *rows;
    size_t next;
    SourceText room[FAULT_TEXTS];
} Filler;

static RowStatus next_row(void *context, SqlValue *row, AivError *error) {
    (void)error;
    Filler *filler = context;
    while (filler->next < filler->rows->count)
        if (filler->rows->fill(filler->run, (int)filler->next++, row, filler->room))
            return ROW_READY;
    return ROW_END;
}

static bool add_tables(Store *store, const StoredRun *run, int64_t run_id, AivError *error) {
    const Outcome *outcome = run->outcome;
    const TableRows tables[] = {
        {{"settings", 4}, setting_row, run->setting_count},
        {{"tiling", 3}, tiling_row, run->tiling_count},
        {{"chip_parameters", 3}, parameter_row, CHIP_PARAMETER_COUNT},
        {{"notes", 2}, note_row, outcome->notes.count},
        {{"faults", FAULT_COLUMNS}, fault_row, outcome->faults.count},
        {{"memory", 7}, memory_row, 1},
        {{"cores", 4}, core_row, outcome->cores.count},
        {{"pipe_rows", 6}, pipe_row, outcome->cores.count * PIPE_COUNT},
    };
    for (const TableRows *rows = tables; rows < tables + COUNT_OF(tables); rows++) {
        Filler filler = {run, rows};
        if (rows->count && !bulk_insert(store, &rows->table, run_id, next_row, &filler, error))
            return false;
    }
    return true;
}

static bool add_run_row(Store *store, const StoredRun *run, AivError *error) {
    const Totals *totals = &run->outcome->totals;
    TraceLevel level = run->spool ? spool_file_level(spool_file(run->spool)) : TRACE_NONE;
    double time_us = chip_microseconds(run->chip, totals->cycles);
    SqlValues values = SQL_VALUES(
        sql_int_if(run->sweep_id != 0, run->sweep_id), sql_text(run->op), sql_text(run->variant),
        sql_text(run->chip->name), sql_text(run->dtype), sql_text(run->shape),
        sql_text(run->status), sql_int_if(totals->finished, totals->cycles),
        totals->finished ? sql_real(time_us) : sql_null(), sql_text(run->command),
        sql_text(run->mismatch), sql_text(run->bottleneck), sql_text(run->advice),
        sql_int(run->verified), sql_int(totals->finished), sql_int(totals->cycles),
        sql_int(totals->sampled), sql_int(!totals->has_values), sql_text(trace_level_name(level)),
        sql_int(chip_own_arch(run->chip)), sql_int(run->chip->clock_mhz), sql_int(run->blocks),
        sql_int(totals->tiles), sql_int(totals->instructions), sql_int(run->tiling_key),
        sql_int(run->workspace_bytes), sql_int(totals->ub_touched_bytes),
        sql_int(totals->ub_allocated_bytes), sql_int(totals->ub_available_bytes),
        sql_text(AIVSIM_VERSION), sql_text(run->compiler), run->max_abs_error, run->max_rel_error);
    return sql_run(store,
                   "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
                   " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                   values, error);
}

/* Most points of a sweep name no line. */
static bool add_sources(Store *store, const StoredRun *run, int64_t run_id, AivError *error) {
    bool traced = run->spool && spool_file_level(spool_file(run->spool)) == TRACE_INSTRUCTIONS;
    return !run->read_source || (!traced && run->outcome->faults.count == 0) ||
           source_files_add(store, run_id, run->read_source, run->source_context, error);
}

static bool add_run(Store *store, const StoredRun *run, int64_t *run_id, AivError *error) {
    if (!add_run_row(store, run, error))
        return false;
    *run_id = sqlite3_last_insert_rowid(store->db);
    return add_tables(store, run, *run_id, error) &&
           (!run->spool || spool_file_load(spool_file(run->spool), store, *run_id, error)) &&
           add_sources(store, run, *run_id, error);
}

bool store_add_run(Store *store, const StoredRun *run, int64_t *run_id, AivError *error) {
    if (!sqlite3_get_autocommit(store->db))
        return add_run(store, run, run_id, error);
    return store_begin(store, error) && store_end(store, add_run(store, run, run_id, error), error);
}
