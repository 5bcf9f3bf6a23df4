#include "traces/spool_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "traces/bulk.h"

enum { CHUNK_BYTES = 4096, MAX_NUMBER_BYTES = 10 };

typedef struct TableLayout {
    BulkTable sql;
    TraceLevel level;      /* the lowest that keeps it */
    unsigned text_columns; /* a bit for each; the others are integers */
} TableLayout;

static const char add_to_tile[] =
    "ON CONFLICT DO UPDATE SET start_cycle = min(start_cycle, excluded.start_cycle),"
    " end_cycle = max(end_cycle, excluded.end_cycle),"
    " scalar_cycles = scalar_cycles + excluded.scalar_cycles,"
    " vector_cycles = vector_cycles + excluded.vector_cycles,"
    " mte2_cycles = mte2_cycles + excluded.mte2_cycles,"
    " mte3_cycles = mte3_cycles + excluded.mte3_cycles,"
    " bytes_in = bytes_in + excluded.bytes_in, bytes_out = bytes_out + excluded.bytes_out";

static const char add_to_time[] =
    "ON CONFLICT DO UPDATE SET operations = operations + excluded.operations,"
    " threads = threads + excluded.threads, cycles = cycles + excluded.cycles,"
    " conflict_cycles = conflict_cycles + excluded.conflict_cycles";

static const TableLayout layouts[SPOOL_TABLE_COUNT] = {
    [SPOOL_BUFFERS] = {{"buffers", 6}, TRACE_NONE, 1U << 1 | 1U << 5},
    [SPOOL_BLOCKS] = {{"blocks", 7}, TRACE_TILES},
    [SPOOL_TILES] = {{"tiles", 11, add_to_tile}, TRACE_TILES},
    [SPOOL_SITES] = {{"site_rows", 5}, TRACE_INSTRUCTIONS, 1U << 1 | 1U << 2 | 1U << 4},
    [SPOOL_INSTRUCTIONS] = {{"instruction_rows", 10}, TRACE_INSTRUCTIONS},
    [SPOOL_WAITS] = {{"wait_rows", 12}, TRACE_INSTRUCTIONS},
    [SPOOL_RELEASES] = {{"release_rows", 9}, TRACE_INSTRUCTIONS},
    [SPOOL_STATEMENTS] = {{"function_statement_rows", 6}, TRACE_INSTRUCTIONS, 1U << 1 | 1U << 2},
    [SPOOL_STATEMENT_TIMES] = {{"function_time_rows", 6, add_to_time}, TRACE_INSTRUCTIONS},
};

/* At the start of the file, and all zero until it is sealed. Chunks follow, each after a Place. */
typedef struct Seal {
    int64_t level, end_offset;
} Seal;

typedef struct Place {
    int32_t table, lane;
    int64_t offset, bytes; /* of the rows */
} Place;

typedef ARRAY(uint8_t) Chunk;

struct SpoolFile {
    int descriptor;
    char *database;
    int64_t end_offset;
    int failure; /* an errno */
    ARRAY(Chunk) lanes[SPOOL_TABLE_COUNT];
};

/* Beside the database, since /tmp is often memory. */
SpoolFile *spool_file_new(const char *database, AivError *error) {
    SpoolFile *file = calloc(1, sizeof *file);
    if (!file || !(file->database = strdup(database))) {
        free(file);
        error_memory(error);
        return NULL;
    }
    char folder[PATH_MAX], path[PATH_MAX + 32];
    snprintf(folder, sizeof folder, "%s", database);
    snprintf(path, sizeof path, "%s/.aivsim-trace-XXXXXX", dirname(folder));
    file->end_offset = sizeof(Seal);
    file->descriptor = mkostemp(path, O_CLOEXEC);
    if (file->descriptor >= 0 && unlink(path) == 0)
        return file;
    error_file(error, "write beside", database);
    spool_file_free(file);
    return NULL;
}

static void free_lanes(SpoolFile *file) {
    for (int table = 0; table < SPOOL_TABLE_COUNT; table++) {
        for (size_t lane = 0; lane < file->lanes[table].count; lane++)
            free(file->lanes[table].items[lane].items);
        free(file->lanes[table].items);
    }
    memset(file->lanes, 0, sizeof file->lanes);
}

void spool_file_free(SpoolFile *file) {
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    free_lanes(file);
    free(file->database);
    free(file);
}

void spool_file_clear(SpoolFile *file) {
    free_lanes(file);
    file->end_offset = sizeof(Seal);
    file->failure = ftruncate(file->descriptor, 0) == 0 ? 0 : errno;
}

static void write_at(SpoolFile *file, const void *bytes, int64_t count, int64_t offset) {
    for (int64_t done = 0; done < count && !file->failure;) {
        ssize_t written =
            pwrite(file->descriptor, (const char *)bytes + done, count - done, offset + done);
        if (written < 0)
            file->failure = errno;
        done += written;
    }
}

static void flush(SpoolFile *file, SpoolTable table, int lane) {
    Chunk *chunk = &file->lanes[table].items[lane];
    if (chunk->count == 0)
        return;
    Place place = {table, lane, file->end_offset + (int64_t)sizeof place, (int64_t)chunk->count};
    write_at(file, &place, sizeof place, file->end_offset);
    write_at(file, chunk->items, place.bytes, place.offset);
    file->end_offset = place.offset + place.bytes;
    chunk->count = 0;
}

/* Seven bits a byte, lowest first. One is added so that -1, for none, takes a single byte. */
static uint8_t *put_number(uint8_t *at, int64_t number) {
    uint64_t bits = (uint64_t)number + 1;
    for (; bits >= 0x80; bits >>= 7)
        *at++ = (uint8_t)(bits | 0x80);
    *at++ = (uint8_t)bits;
    return at;
}

static const uint8_t *take_integer(const uint8_t *at, SqlValue *value) {
    uint64_t bits = *at++;
    for (int shift = 7; at[-1] & 0x80; shift += 7)
        bits += ((uint64_t)*at++ - 1) << shift; /* the 1 cancels the top bit of the byte before */
    *value = sql_int((int64_t)(bits - 1));
    return at;
}

/* Text is its size with the NUL, or 0 for NULL, and then those bytes. */
static int64_t size_of_text(const SqlValue *value) {
    return value->type == SQL_TEXT ? (int64_t)strlen(value->text) + 1 : 0;
}

static uint8_t *put_text(uint8_t *at, const SqlValue *value) {
    int64_t size = size_of_text(value);
    at = put_number(at, size);
    return size > 0 ? mempcpy(at, value->text, size) : at;
}

static const uint8_t *take_text(const uint8_t *at, SqlValue *value) {
    SqlValue size;
    at = take_integer(at, &size);
    *value = sql_text(size.integer > 0 ? (const char *)at : NULL);
    return at + size.integer;
}

static Chunk *chunk_with_room(SpoolFile *file, SpoolTable table, int lane, const SqlValue *row) {
    const TableLayout *layout = &layouts[table];
    while (file->lanes[table].count <= (size_t)lane)
        if (!ARRAY_PUSH(&file->lanes[table], (Chunk){0}))
            return NULL;
    Chunk *chunk = &file->lanes[table].items[lane];
    size_t wanted = chunk->count + (size_t)layout->sql.columns * MAX_NUMBER_BYTES;
    for (int i = 0; layout->text_columns >> i; i++)
        wanted += size_of_text(&row[i]);
    return ARRAY_RESERVE(chunk, wanted) ? chunk : NULL;
}

void spool_file_put(SpoolFile *file, SpoolTable table, int lane, const SqlValue *row) {
    Chunk *chunk = chunk_with_room(file, table, lane, row);
    if (!chunk) {
        file->failure = ENOMEM;
        return;
    }
    uint8_t *at = chunk->items + chunk->count;
    for (const SqlValue *end = row + layouts[table].sql.columns; row < end; row++)
        at = __builtin_expect(row->type == SQL_INT, 1) ? put_number(at, row->integer)
                                                       : put_text(at, row);
    chunk->count = at - chunk->items;
    if (chunk->count > CHUNK_BYTES - MAX_BULK_COLUMNS * MAX_NUMBER_BYTES)
        flush(file, table, lane);
}

bool spool_file_seal(SpoolFile *file, TraceLevel level, AivError *error) {
    for (SpoolTable table = 0; table < SPOOL_TABLE_COUNT; table++)
        for (size_t lane = 0; lane < file->lanes[table].count; lane++)
            flush(file, table, (int)lane);
    free_lanes(file);
    write_at(file, &(Seal){level, file->end_offset}, sizeof(Seal), 0);
    return !file->failure ||
           error_host(error, "cannot write the trace beside %s: %s; --trace none needs less room",
                      file->database, strerror(file->failure));
}

static Seal read_seal(const SpoolFile *file) {
    Seal seal;
    return pread(file->descriptor, &seal, sizeof seal, 0) == sizeof seal ? seal : (Seal){0};
}

TraceLevel spool_file_level(const SpoolFile *file) {
    return (TraceLevel)read_seal(file).level;
}

typedef struct Reader {
    const SpoolFile *file;
    ARRAY(Place) places; /* by table, lane and offset */
    size_t next_place;
    int32_t table; /* being read */
    Chunk chunk;
    size_t used_bytes;
} Reader;

static bool read_at(const SpoolFile *file, void *bytes, int64_t count, int64_t offset,
                    AivError *error) {
    return pread(file->descriptor, bytes, count, offset) == count ||
           error_host(error, "cannot read back the trace beside %s", file->database);
}

static int compare_places(const void *left, const void *right) {
    const Place *a = left, *b = right;
    if (a->table != b->table)
        return a->table - b->table;
    return a->lane != b->lane ? a->lane - b->lane : a->offset < b->offset ? -1 : 1;
}

static bool find_places(Reader *reader, AivError *error) {
    Seal seal = read_seal(reader->file);
    Place place;
    for (int64_t offset = sizeof seal; offset < seal.end_offset;
         offset = place.offset + place.bytes) {
        if (!read_at(reader->file, &place, sizeof place, offset, error))
            return false;
        if (layouts[place.table].level <= seal.level && !ARRAY_PUSH(&reader->places, place))
            return error_memory(error);
    }
    if (reader->places.count > 0)
        qsort(reader->places.items, reader->places.count, sizeof place, compare_places);
    return true;
}

static RowStatus next_chunk(Reader *reader, AivError *error) {
    const Place *place = reader->places.items + reader->next_place;
    if (reader->next_place == reader->places.count || place->table != reader->table)
        return ROW_END;
    bool ok = (ARRAY_RESERVE(&reader->chunk, (size_t)place->bytes) || error_memory(error)) &&
              read_at(reader->file, reader->chunk.items, place->bytes, place->offset, error);
    reader->next_place++;
    reader->chunk.count = place->bytes;
    reader->used_bytes = 0;
    return ok ? ROW_READY : ROW_FAILED;
}

static RowStatus next_row(void *context, SqlValue *row, AivError *error) {
    Reader *reader = context;
    RowStatus status =
        reader->used_bytes < reader->chunk.count ? ROW_READY : next_chunk(reader, error);
    if (status != ROW_READY)
        return status;
    const TableLayout layout = layouts[reader->table];
    const uint8_t *at = reader->chunk.items + reader->used_bytes;
    int i = 0;
    for (; layout.text_columns >> i; i++)
        at = layout.text_columns >> i & 1 ? take_text(at, &row[i]) : take_integer(at, &row[i]);
    for (; i < layout.sql.columns; i++)
        at = take_integer(at, &row[i]);
    reader->used_bytes = at - reader->chunk.items;
    return ROW_READY;
}

bool spool_file_load(const SpoolFile *file, Store *store, int64_t run_id, AivError *error) {
    Reader reader = {file};
    bool ok = find_places(&reader, error);
    while (ok && reader.next_place < reader.places.count) {
        reader.table = reader.places.items[reader.next_place].table;
        ok = bulk_insert(store, &layouts[reader.table].sql, run_id, next_row, &reader, error);
    }
    free(reader.places.items);
    free(reader.chunk.items);
    return ok;
}
