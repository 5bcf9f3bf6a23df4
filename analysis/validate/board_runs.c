#include "analysis/validate/board_runs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/resource.h"
#include "sim/base/text.h"

extern const Resource board_tables[];

enum { MAX_BOARD_RUNS = 10000 };

static const char *cell(const CsvFile *file, const CsvRow *row, const char *column) {
    return csv_file_cell(file, row, csv_file_column(file, column));
}

static bool read_run(const CsvFile *file, const CsvRow *row, BoardRun *run, AivError *error) {
    *run = (BoardRun){.line = row->line,
                      .id = cell(file, row, "id"),
                      .family = cell(file, row, "family"),
                      .chip = cell(file, row, "chip"),
                      .dtype = cell(file, row, "dtype"),
                      .shape = cell(file, row, "shape"),
                      .cores = cell(file, row, "cores"),
                      .tile_bytes = cell(file, row, "tile_bytes"),
                      .buffers = cell(file, row, "buffers"),
                      .settings = cell(file, row, "settings"),
                      .target = cell(file, row, "target"),
                      .options = cell(file, row, "options"),
                      .predicted = times_none()};
    if (row->damage)
        return aiv_refuse(error, "%s", row->damage);
    if (!*run->id || !*run->family || !*run->chip)
        return aiv_refuse(error, "the row has no %s",
                          !*run->id     ? "id"
                          : !*run->chip ? "chip"
                                        : "family");
    const char *scale = cell(file, row, "scale");
    if (*scale && !(text_parse_real(scale, &run->scale) && run->scale >= 1 && run->scale <= 1e9))
        return aiv_refuse(error, "scale must be a number from 1 to 1e9, not '%s'", scale);
    for (TimeKind kind = 0; kind < TIME_COUNT; kind++) {
        ShortText column = text_short("%s_us", time_name(kind));
        if (!time_parse(column.text, cell(file, row, column.text), &run->measured.us[kind], error))
            return false;
    }
    return true;
}

bool board_runs_read(BoardRuns *runs, const char *path, AivError *error) {
    static const char *const keys[] = {"family", NULL};
    const Resource *built_in = resource_find(board_tables, "silicon.csv");
    *runs = (BoardRuns){.path = path ? path : built_in->name};
    CsvFile *file = &runs->file;
    if (!(path ? csv_file_read(file, path, keys, error)
               : csv_file_parse(file, runs->path, built_in->text, keys, error)))
        return false;
    if (file->rows.count == 0 || file->rows.count > MAX_BOARD_RUNS)
        return aiv_refuse(error, "%s has %zu rows; it must have from 1 to %d", runs->path,
                          file->rows.count, MAX_BOARD_RUNS);
    if (!csv_file_check_encoding(file, runs->path, csv_file_column(file, "id"), error))
        return false;
    if (!ARRAY_RESERVE(runs, file->rows.count))
        return error_memory(error);
    for (; runs->count < file->rows.count; runs->count++) {
        const CsvRow *row = &file->rows.items[runs->count];
        if (!read_run(file, row, &runs->items[runs->count], error))
            return error_prefix(error, "%s:%d: ", runs->path, row->line);
    }
    return true;
}

/* Takes the next name off a list. False at its end. */
static bool next_name(const char **names, ShortText *name) {
    *names += strspn(*names, ",");
    size_t length = strcspn(*names, ",");
    *name = text_short("%.*s", (int)length, *names);
    *names += length;
    return length > 0;
}

bool board_run_is_named(const BoardRun *run, const char *names) {
    for (ShortText name; next_name(&names, &name);)
        if (fnmatch(name.text, run->id, FNM_CASEFOLD) == 0 ||
            fnmatch(name.text, run->family, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

bool board_runs_check_names(const BoardRuns *runs, const char *names, AivError *error) {
    for (ShortText name; next_name(&names, &name);) {
        Nearest nearest = {.word = name.text};
        size_t i = 0;
        for (; i < runs->count && !board_run_is_named(&runs->items[i], name.text); i++) {
            nearest_consider(&nearest, runs->items[i].id);
            nearest_consider(&nearest, runs->items[i].family);
        }
        if (i == runs->count)
            return aiv_refuse(error, "%s has no row or family '%s'%s", runs->path, name.text,
                              nearest_hint(&nearest).text);
    }
    return true;
}

bool board_runs_select(BoardRuns *runs, const char *names, AivError *error) {
    if (!board_runs_check_names(runs, names, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (board_run_is_named(&runs->items[i], names))
            runs->items[kept++] = runs->items[i];
    runs->count = kept;
    return kept > 0 || aiv_refuse(error, "the list of rows is empty");
}

void board_runs_free(BoardRuns *runs) {
    free(runs->items);
    csv_file_free(&runs->file);
    *runs = (BoardRuns){0};
}
