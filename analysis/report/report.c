#include "analysis/report/report.h"

#include <inttypes.h>
#include <string.h>

#include "analysis/query/query.h"
#include "analysis/report/data_block.h"
#include "sim/base/output_file.h"

extern const Resource report_files[];

typedef enum BlockForm {
    NAMED_QUERY, /* in analysis/queries/, as JSON */
    ROWS,        /* in sql/, as JSON */
    PACKED       /* in sql/, packed */
} BlockForm;

typedef struct Block {
    const char *name; /* of its SQL file too */
    BlockForm form;
    TraceLevel needs;
} Block;

static const Block run_blocks[] = {
    {"run", ROWS},
    {"details", ROWS},
    {"summary", NAMED_QUERY},
    {"faults", NAMED_QUERY},
    {"pipes", NAMED_QUERY},
    {"bandwidth", NAMED_QUERY},
    {"ub-map", NAMED_QUERY},
    {"slowest-tiles", NAMED_QUERY, TRACE_TILES},
    {"critical-path", NAMED_QUERY, TRACE_INSTRUCTIONS},
    {"stalls", NAMED_QUERY, TRACE_INSTRUCTIONS},
    {"hot-lines", NAMED_QUERY, TRACE_INSTRUCTIONS},
    {"functions", NAMED_QUERY, TRACE_INSTRUCTIONS},
    {"files", ROWS},
    {"sites", ROWS, TRACE_INSTRUCTIONS},
    {"site-times", ROWS, TRACE_INSTRUCTIONS},
    {"function-times", ROWS, TRACE_INSTRUCTIONS},
    {"blocks", PACKED, TRACE_TILES},
    {"tiles", PACKED, TRACE_TILES},
    {"work", PACKED, TRACE_INSTRUCTIONS},
    {"waits", PACKED, TRACE_INSTRUCTIONS},
    {0},
};

static const Block sweep_blocks[] = {
    {"sweep", ROWS},          {"axes", ROWS},          {"problems", ROWS},
    {"points", ROWS},         {"contenders", ROWS},    {"rules", ROWS},
    {"verdict", NAMED_QUERY}, {"credit", NAMED_QUERY}, {0},
};

typedef struct Report {
    Store *store;
    const Block *blocks;
    const Selection *selection;
    int64_t sweep_id;
    TraceLevel kept, drawn; /* by the run; and of that, what fits in the page */
    OutputFile file;
} Report;

static sqlite3_stmt *prepare(const Report *report, const Block *block, AivError *error) {
    if (block->form == NAMED_QUERY && report->sweep_id)
        return query_of_sweep(report->store, block->name, report->sweep_id, error);
    if (block->form == NAMED_QUERY)
        return query_start(report->store,
                           &(QueryRequest){block->name, report->selection->run_id, ALL_CORES},
                           error);
    const Resource *file = resource_find(report_files, text_short("%s.sql", block->name).text);
    sqlite3_stmt *rows = selection_prepare(report->store, report->selection, file->text, error);
    sql_bind_name(rows, ":sweep", report->sweep_id);
    return rows;
}

static bool write_block(Report *report, const Block *block, AivError *error) {
    if (block->needs > (block->form == PACKED ? report->drawn : report->kept))
        return true;
    return (block->form == PACKED ? data_block_packed : data_block_json)(
        report->file.stream, block->name, report->store, prepare(report, block, error), error);
}

/* Copies a line of a page, with what it refers to in place of the reference. */
static bool write_line(Report *report, const char *line, size_t length, AivError *error) {
    FILE *page = report->file.stream;
    ShortText start = text_short("%.*s", (int)length, line);
    char name[32];
    bool ok = true;
    if (sscanf(start.text, "<link rel=\"stylesheet\" href=\"%31[^\"]", name) == 1)
        fprintf(page, "<style>\n%s</style>\n", resource_find(report_files, name)->text);
    else if (sscanf(start.text, "<script src=\"%31[^\"]", name) == 1)
        fprintf(page, "<script>\n%s</script>\n", resource_find(report_files, name)->text);
    else if (strcmp(start.text, "<!-- data -->") == 0)
        for (const Block *block = report->blocks; ok && block->name; block++)
            ok = write_block(report, block, error);
    else
        fprintf(page, "%.*s\n", (int)length, line);
    return ok;
}

static bool write_page(Report *report, const char *name, const char *path, AivError *error) {
    bool ok = store_check_output(report->store, path, error) &&
              output_file_open(&report->file, path, error);
    const char *line = resource_find(report_files, name)->text;
    for (const char *end; ok && (end = strchr(line, '\n')); line = end + 1)
        ok = write_line(report, line, end - line, error);
    ok = ok && output_file_commit(&report->file, error);
    output_file_discard(&report->file);
    return ok;
}

/* Adds a block's rows to *count, but stops once that is past `max_rows`. */
static bool count_rows(const Report *report, const Block *block, int64_t max_rows, int64_t *count,
                       AivError *error) {
    sqlite3_stmt *rows = prepare(report, block, error);
    bool ok = rows != NULL, has_row = true;
    while (ok && has_row && *count <= max_rows) {
        ok = query_step(report->store, rows, &has_row, error);
        *count += has_row;
    }
    sqlite3_finalize(rows);
    return ok;
}

static bool choose_what_to_draw(Report *report, int64_t max_rows, AivError *error) {
    for (report->drawn = TRACE_NONE; report->drawn < report->kept; report->drawn++) {
        int64_t count = 0;
        for (const Block *block = report->blocks; block->name; block++)
            if (block->form == PACKED && block->needs == report->drawn + 1 &&
                !count_rows(report, block, max_rows, &count, error))
                return false;
        if (count > max_rows)
            break;
    }
    return true;
}

bool report_run(Store *store, const Selection *selection, int64_t max_rows, const char *path,
                AivError *error) {
    Report report = {store, run_blocks, selection};
    return lookup_trace_level(store, selection->run_id, &report.kept, error) &&
           choose_what_to_draw(&report, max_rows, error) &&
           write_page(&report, "run.html", path, error);
}

bool report_sweep(Store *store, int64_t sweep_id, const char *path, AivError *error) {
    static const Selection no_run;
    Report report = {store, sweep_blocks, &no_run, sweep_id};
    int64_t begun = 0;
    return sql_get_int(store, "SELECT 1 FROM sweep_point_rows WHERE sweep_id = ? AND choice > 0",
                       SQL_VALUES(sql_int(sweep_id)), &begun, error) &&
           (begun || aiv_refuse(error, "sweep %" PRId64 " has no point yet; run it again to resume",
                                sweep_id)) &&
           write_page(&report, "sweep.html", path, error);
}
