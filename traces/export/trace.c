/* Viewers need the slices of one track to be disjoint, so a pipe whose DMAs overlap is spread over
 * several tracks. The SQL files make the events, and call track() and track_of() to place them. */
#include "traces/export/export.h"

#include <stdlib.h>

#include "sim/base/error.h"
#include "sim/base/output_file.h"

/* A track's id is core * TRACKS_A_CORE + pipe * TRACKS_A_PIPE + its lane + 1. */
enum { TRACKS_A_PIPE = 10000, TRACKS_A_CORE = 100000 };

typedef struct Tracks {
    ARRAY(int64_t) end_cycles[PIPE_COUNT]; /* of the latest slice in each lane */
    ARRAY(uint16_t) lanes; /* by instruction number: its lane + 1, or 0 if it is not shown */
} Tracks;

typedef struct TraceWriter {
    Store *store;
    const Selection *selection;
    bool everything;
    OutputFile file;
    bool started;
    int64_t core;
    Tracks tracks; /* of that core */
} TraceWriter;

static int64_t track_id(const TraceWriter *writer, int64_t pipe, int64_t lane) {
    return writer->core * TRACKS_A_CORE + pipe * TRACKS_A_PIPE + lane + 1;
}

/* The lowest lane that is free; -1 if memory runs out. */
static int take_lane(Tracks *tracks, AivPipe pipe, int64_t start_cycle, int64_t end_cycle) {
    size_t lane = 0, count = tracks->end_cycles[pipe].count;
    while (lane < count && lane < TRACKS_A_PIPE - 2 &&
           tracks->end_cycles[pipe].items[lane] > start_cycle)
        lane++;
    if (lane == count && !ARRAY_PUSH(&tracks->end_cycles[pipe], 0))
        return -1;
    tracks->end_cycles[pipe].items[lane] = end_cycle;
    return (int)lane;
}

static bool remember_lane(Tracks *tracks, int64_t number, int lane) {
    while ((int64_t)tracks->lanes.count <= number)
        if (!ARRAY_PUSH(&tracks->lanes, 0))
            return false;
    if (number >= 0)
        tracks->lanes.items[number] = (uint16_t)(lane + 1);
    return true;
}

/* track(pipe, number, start_cycle, end_cycle), for each slice of a pipe in order of its start. */
static void track(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    TraceWriter *writer = sqlite3_user_data(call);
    AivPipe pipe = (unsigned)sqlite3_value_int(arguments[0]) % PIPE_COUNT;
    int lane = take_lane(&writer->tracks, pipe, sqlite3_value_int64(arguments[2]),
                         sqlite3_value_int64(arguments[3]));
    if (lane >= 0 && remember_lane(&writer->tracks, sqlite3_value_int64(arguments[1]), lane))
        sqlite3_result_int64(call, track_id(writer, pipe, lane));
    else
        sqlite3_result_error_nomem(call);
}

/* track_of(pipe, number): where an instruction was put; NULL if it is not shown. */
static void track_of(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    const TraceWriter *writer = sqlite3_user_data(call);
    uint64_t number = sqlite3_value_int64(arguments[1]);
    int ordinal = number < writer->tracks.lanes.count ? writer->tracks.lanes.items[number] : 0;
    if (ordinal > 0)
        sqlite3_result_int64(call, track_id(writer, sqlite3_value_int(arguments[0]), ordinal - 1));
}

static bool write_events(void *context, sqlite3_stmt *row, AivError *error) {
    TraceWriter *writer = context;
    bool ok = true;
    for (int i = 0; ok && i < sqlite3_column_count(row); i++) {
        const char *event = sql_column_text(row, i);
        fputs(writer->started ? ",\n" : "\n", writer->file.stream);
        writer->started = true;
        ok = output_file_write(&writer->file, event, sqlite3_column_bytes(row, i), error);
    }
    return ok;
}

static sqlite3_stmt *prepare(TraceWriter *writer, const char *name, int pipe, AivError *error) {
    sqlite3_stmt *statement = selection_prepare(writer->store, writer->selection,
                                                resource_find(export_files, name)->text, error);
    sql_bind_name(statement, ":core", writer->core);
    sql_bind_name(statement, ":pipe", pipe);
    sql_bind_name(statement, ":everything", writer->everything);
    return statement;
}

static bool write_all(TraceWriter *writer, sqlite3_stmt *events, AivError *error) {
    return sql_visit(writer->store, events, write_events, writer, error);
}

static bool write_pipe(TraceWriter *writer, int pipe, AivError *error) {
    if (!write_all(writer, prepare(writer, "slices.sql", pipe, error), error))
        return false;
    sqlite3_stmt *names = prepare(writer, "tracks.sql", pipe, error);
    sql_bind_name(names, ":first_track", track_id(writer, pipe, 0));
    sql_bind_name(names, ":lanes", (int64_t)writer->tracks.end_cycles[pipe].count);
    return write_all(writer, names, error);
}

static bool write_core(void *context, sqlite3_stmt *row, AivError *error) {
    TraceWriter *writer = context;
    writer->core = sqlite3_column_int64(row, 0);
    bool ok = write_all(writer, prepare(writer, "process.sql", 0, error), error);
    for (int pipe = writer->everything ? AIV_S : AIV_V; ok && pipe < PIPE_COUNT; pipe++)
        ok = write_pipe(writer, pipe, error);
    ok = ok && write_all(writer, prepare(writer, "flows.sql", 0, error), error);
    for (int pipe = 0; pipe < PIPE_COUNT; pipe++)
        free(writer->tracks.end_cycles[pipe].items);
    free(writer->tracks.lanes.items);
    writer->tracks = (Tracks){0};
    return ok;
}

/* With a NULL writer, removes them. */
static bool define_functions(Store *store, TraceWriter *writer) {
    return sqlite3_create_function(store->db, "track", 4, SQLITE_UTF8, writer,
                                   writer ? track : NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_create_function(store->db, "track_of", 2, SQLITE_UTF8, writer,
                                   writer ? track_of : NULL, NULL, NULL) == SQLITE_OK;
}

static bool write_trace(TraceWriter *writer, AivError *error) {
    /* Insight reads an operator's trace as one only if profilingType comes before the first '['. */
    fputs("{\"displayTimeUnit\":\"ns\",\"profilingType\":\"op\",\"schemaVersion\":2,"
          "\"traceEvents\":[",
          writer->file.stream);
    if (!sql_each(writer->store, "SELECT value FROM json_each(?)",
                  SQL_VALUES(sql_text(writer->selection->cores)), write_core, writer, error))
        return false;
    fputs("\n]}\n", writer->file.stream);
    return output_file_commit(&writer->file, error);
}

bool export_trace(Store *store, const Selection *selection, bool everything, const char *path,
                  AivError *error) {
    TraceWriter writer = {store, selection, everything};
    bool ok = lookup_trace(store, selection->run_id, TRACE_INSTRUCTIONS, "--format trace", error) &&
              store_check_output(store, path, error) &&
              (define_functions(store, &writer) || store_fail(store, error)) &&
              output_file_open(&writer.file, path, error) && write_trace(&writer, error);
    output_file_discard(&writer.file);
    define_functions(store, NULL);
    return ok;
}
