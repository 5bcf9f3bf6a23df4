#include "analysis/validate/profile_files.h"

#include <fts.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "analysis/csv.h"
#include "sim/base/error.h"
#include "sim/base/text.h"

enum { DEEPEST_FOLDER = 5, MOST_MHZ = 100000 };

static const char basic_info[] = "OpBasicInfo", pipe_utilization[] = "PipeUtilization";

typedef struct Row {
    const CsvFile *file;
    const CsvRow *row;
} Row;

/* The cell in the first of two columns that the file has. */
static const char *cell(Row at, const char *name, const char *other_name) {
    int column = csv_file_column(at.file, name);
    if (column == NO_COLUMN && other_name)
        column = csv_file_column(at.file, other_name);
    return csv_file_cell(at.file, at.row, column);
}

static bool number(Row at, const char *name, const char *other_name, double *value,
                   AivError *error) {
    return time_parse(name, cell(at, name, other_name), value, error);
}

/* 0 for a number that is missing or absurd. */
static int64_t whole(double value, int64_t most) {
    return value <= (double)most ? llround(value) : 0;
}

static bool read_core_times(Row at, Times *times, AivError *error) {
    if (at.row->damage)
        return aiv_refuse(error, "%s", at.row->damage);
    for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++) {
        ShortText column = kind == TIME_AIV ? text_short("aiv_time(us)")
                                            : text_short("aiv_%s_time(us)", time_name(kind));
        if (!number(at, column.text, NULL, &times->us[kind], error))
            return false;
    }
    return true;
}

/* From "8,2048;8,2048", with its quotes, to 8x2048. */
static void read_shape(Row at, Profile *launch) {
    const char *text = cell(at, "Input Shapes", NULL);
    text += strspn(text, "\"");
    if (*text >= '0' && *text <= '9')
        snprintf(launch->shape, sizeof launch->shape, "%.*s", (int)strcspn(text, ";\""), text);
    for (char *comma; (comma = strchr(launch->shape, ','));)
        *comma = 'x';
}

/* A row of OpBasicInfo.csv or of a summary. Only the latter has cycles, added over the blocks. */
static bool read_launch(Row at, Profile *launch, AivError *error) {
    double blocks, mhz, cycles;
    *launch = (Profile){.per_block = csv_file_column(at.file, "aiv_time(us)") == NO_COLUMN};
    snprintf(launch->name, sizeof launch->name, "%s", cell(at, "Op Name", "Name"));
    read_shape(at, launch);
    if (!read_core_times(at, &launch->times, error) ||
        !number(at, "Task Duration(us)", "Duration(us)", &launch->times.us[TIME_TASK], error) ||
        !number(at, "Block Dim", "Block Num", &blocks, error) ||
        !number(at, "Current Freq", "Rated Freq", &mhz, error) ||
        !number(at, "aiv_total_cycles", NULL, &cycles, error))
        return false;
    launch->blocks = whole(blocks, MAX_BLOCKS);
    launch->clock_mhz =
        whole(isnan(mhz) ? cycles / blocks / launch->times.us[TIME_AIV] : mhz, MOST_MHZ);
    return true;
}

/* PipeUtilization.csv has a row for each block, and more for cube cores. */
static bool read_pipes(const CsvFile *file, const char *path, Profile *launch, AivError *error) {
    double sums[TIME_COUNT] = {0};
    int counts[TIME_COUNT] = {0};
    for (size_t i = 0; i < file->rows.count; i++) {
        Row at = {file, &file->rows.items[i]};
        Times times;
        if (!read_core_times(at, &times, error))
            return error_prefix(error, "%s:%d: ", path, at.row->line);
        if (text_after_prefix(cell(at, "sub_block_id", NULL), "cube"))
            continue;
        for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++)
            if (!isnan(times.us[kind])) {
                sums[kind] += times.us[kind];
                counts[kind]++;
            }
    }
    for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++)
        launch->times.us[kind] = counts[kind] ? sums[kind] / counts[kind] : NAN;
    launch->blocks = launch->blocks ? launch->blocks : counts[TIME_AIV];
    return true;
}

/* Pipe times join the launch that was read last, if `joins`. */
static bool read_table(Launches *launches, const CsvFile *file, const char *path, bool joins,
                       AivError *error) {
    if (file->rows.count == 0)
        return aiv_refuse(error, "%s has no rows", path);
    if (csv_file_column(file, "block_id") != NO_COLUMN) {
        if (!joins && !ARRAY_PUSH(launches, (Profile){.times = times_none(), .per_block = true}))
            return error_memory(error);
        return read_pipes(file, path, &launches->items[launches->count - 1], error);
    }
    for (size_t i = 0; i < file->rows.count; i++) {
        Profile launch;
        if (!read_launch((Row){file, &file->rows.items[i]}, &launch, error))
            return error_prefix(error, "%s:%d: ", path, file->rows.items[i].line);
        if (!ARRAY_PUSH(launches, launch))
            return error_memory(error);
    }
    return true;
}

static bool read_file(Launches *launches, const char *path, bool joins, AivError *error) {
    static const char *const keys[] = {"Task Duration(us)", "Duration(us)", "aiv_time(us)", NULL};
    CsvFile file;
    bool ok =
        csv_file_read(&file, path, keys, error) && read_table(launches, &file, path, joins, error);
    csv_file_free(&file);
    return ok;
}

/* Finds the file whose name starts with `other` where that of `path` starts with `own`. */
static bool find_partner(const char *path, const char *own, const char *other,
                         char partner[PATH_MAX]) {
    const char *name = basename(path), *ending = text_after_prefix(name, own);
    return ending &&
           snprintf(partner, PATH_MAX, "%.*s%s%s", (int)(name - path), path, other, ending) <
               PATH_MAX &&
           access(partner, F_OK) == 0;
}

static bool read_with_partner(Launches *launches, const char *path, AivError *error) {
    char partner[PATH_MAX];
    if (find_partner(path, pipe_utilization, basic_info, partner))
        return read_file(launches, partner, false, error) && read_file(launches, path, true, error);
    return read_file(launches, path, false, error) &&
           (!find_partner(path, basic_info, pipe_utilization, partner) ||
            read_file(launches, partner, true, error));
}

/* A PipeUtilization.csv that has a partner is read with it. */
static bool is_wanted(const FTSENT *entry) {
    const char *name = entry->fts_name;
    char partner[PATH_MAX];
    return entry->fts_info == FTS_F && text_has_suffix(name, ".csv") &&
           (text_after_prefix(name, basic_info) || text_after_prefix(name, "op_summary") ||
            text_after_prefix(name, "kernel_details") ||
            (text_after_prefix(name, pipe_utilization) &&
             !find_partner(entry->fts_path, pipe_utilization, basic_info, partner)));
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool profile_files_read(Launches *launches, const char *path, AivError *error) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return error_file(error, "read", path);
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        bool folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DP;
        if (entry->fts_level == DEEPEST_FOLDER)
            fts_set(walk, entry, FTS_SKIP);
        if (entry->fts_level == FTS_ROOTLEVEL ? !folder : is_wanted(entry))
            ok = read_with_partner(launches, entry->fts_path, error);
    }
    fts_close(walk);
    return ok && (launches->count > 0 ||
                  aiv_refuse(error,
                             "found no OpBasicInfo, PipeUtilization, op_summary or kernel_details "
                             "CSV file under %s",
                             path));
}
