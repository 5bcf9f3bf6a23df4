#include "traces/selection.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/text.h"

typedef struct RunExtent {
    int64_t clock_mhz, end_cycle, cores;
} RunExtent;

static bool take_extent(void *context, sqlite3_stmt *row, AivError *error) {
    (void)error;
    *(RunExtent *)context = (RunExtent){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                        aiv_min(sqlite3_column_int64(row, 2), MAX_CORES)};
    return true;
}

/* "3", "0-3" or "0:3" */
static bool parse_core_range(char *text, int64_t *first, int64_t *last) {
    char *first_text = strsep(&text, "-:");
    return text_parse_integer(text_trim(first_text), first) &&
           text_parse_integer(text_trim(text ? text : first_text), last) && *first <= *last;
}

static bool choose_cores(Store *store, int64_t run_id, const char *list, bool *chosen,
                         AivError *error) {
    for (const char *at = list;; at++) {
        int length = (int)strcspn(at, ",");
        ShortText range = text_short("%.*s", length, at);
        int64_t first, last;
        if (!parse_core_range(range.text, &first, &last))
            return aiv_refuse(error, "--core must be like 3, 0-7 or 0,2,8-11, not '%s'", list);
        if (!lookup_core(store, run_id, last, error))
            return false;
        for (int64_t core = first; core <= last && core < MAX_CORES; core++)
            chosen[core] = true;
        at += length;
        if (!*at)
            return true;
    }
}

static bool select_cores(Store *store, const Filter *filter, const RunExtent *run,
                         Selection *selection, AivError *error) {
    bool chosen[MAX_CORES] = {0};
    if (filter->cores && !choose_cores(store, selection->run_id, filter->cores, chosen, error))
        return false;
    char *at = stpcpy(selection->cores, "[");
    for (int core = 0; core < run->cores; core++)
        if (!filter->cores || chosen[core])
            at += sprintf(at, "%s%d", at[-1] == '[' ? "" : ",", core);
    memcpy(at, "]", sizeof "]");
    return true;
}

static bool select_time(const Filter *filter, const RunExtent *run, Selection *selection,
                        AivError *error) {
    double mhz = (double)run->clock_mhz, end = (double)run->end_cycle;
    if (filter->from_us >= filter->to_us)
        return aiv_refuse(error, "--from %g is not before --to %g", filter->from_us, filter->to_us);
    if (filter->from_us > 0 && filter->from_us * mhz >= end)
        return aiv_refuse(error, "--from %g is past the end of run %" PRId64 ", at %.3f us",
                          filter->from_us, selection->run_id, end / mhz);
    selection->clock_mhz = run->clock_mhz;
    selection->from_cycle = (int64_t)(filter->from_us * mhz);
    selection->to_cycle = (int64_t)fmin(ceil(filter->to_us * mhz), end);
    selection->whole_time = selection->from_cycle == 0 && selection->to_cycle == run->end_cycle;
    return true;
}

bool selection_resolve(Store *store, const Filter *filter, Selection *selection, AivError *error) {
    RunExtent run = {0};
    selection->run_id = filter->run_id;
    return lookup_run(store, &selection->run_id, error) &&
           sql_each(store,
                    "SELECT clock_mhz, end_cycle, (SELECT count(*) FROM cores WHERE run_id = ?1) "
                    "FROM runs WHERE id = ?1",
                    SQL_VALUES(sql_int(selection->run_id)), take_extent, &run, error) &&
           select_cores(store, filter, &run, selection, error) &&
           select_time(filter, &run, selection, error);
}

sqlite3_stmt *selection_prepare(Store *store, const Selection *selection, const char *sql,
                                AivError *error) {
    sqlite3_stmt *statement = sql_prepare(store, sql, SQL_NO_VALUES, error);
    if (!statement)
        return NULL;
    sql_bind_name(statement, ":run", selection->run_id);
    sql_bind_name(statement, ":from", selection->from_cycle);
    sql_bind_name(statement, ":to", selection->to_cycle);
    sql_bind_name(statement, ":mhz", selection->clock_mhz);
    int cores = sqlite3_bind_parameter_index(statement, ":cores");
    if (cores > 0)
        sqlite3_bind_text(statement, cores, selection->cores, -1, SQLITE_STATIC);
    return statement;
}
