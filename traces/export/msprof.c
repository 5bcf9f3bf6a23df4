/* The headers are those of Ascend/msopprof's metric_csv_header.h. A column takes the value of the
 * same name in the SQL file's row. As there, each line ends in a comma, and has no quotes. */
#include "traces/export/export.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/output_file.h"

static const char basic_header[] = "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,"
                                   "Device Id,Pid,Current Freq,Rated Freq,";

static const char pipe_header_910b[] =
    "block_id,sub_block_id,aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,"
    "aic_mte1_time(us),aic_mte1_ratio,aic_mte2_time(us),aic_mte2_ratio,aic_mte3_time(us),"
    "aic_mte3_ratio,aic_mte3_active_bw(GB/s),aic_fixpipe_time(us),aic_fixpipe_ratio,"
    "aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aic_scalar_time(us),aic_scalar_ratio,"
    "aic_scalar_single_time(us),aic_scalar_dual_time(us),aic_scalar_mte1_stall_time(us),"
    "aic_scalar_mte2_stall_time(us),aic_scalar_mte3_stall_time(us),aic_scalar_cube_stall_time(us),"
    "aic_scalar_wait_ib_time(us),aic_scalar_wait_time(us),aiv_time(us),aiv_total_cycles,"
    "aiv_vec_time(us),aiv_vec_ratio,aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte2_active_bw(GB/s),"
    "aiv_mte3_time(us),aiv_mte3_ratio,aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate,"
    "aiv_scalar_time(us),aiv_scalar_ratio,aiv_scalar_single_time(us),aiv_scalar_dual_time(us),"
    "aiv_scalar_mte2_stall_time(us),aiv_scalar_mte3_stall_time(us),aiv_scalar_stall_by_ub_time(us),"
    "aiv_scalar_vector_stall_time(us),aiv_scalar_wait_ib_time(us),aiv_scalar_wait_time(us),";

static const char pipe_header_950[] =
    "block_id,sub_block_id,aic_time(us),aic_total_cycles,aic_cube_time(us),aic_cube_ratio,"
    "aic_scalar_time(us),aic_scalar_ratio,aic_mte1_time(us),aic_mte1_ratio,"
    "aic_mte1_active_bw(GB/s),aic_mte2_time(us),aic_mte2_ratio,aic_mte2_active_bw(GB/s),"
    "aic_mte3_time(us),aic_mte3_ratio,aic_mte3_active_bw(GB/s),aic_fixpipe_time(us),"
    "aic_fixpipe_ratio,aic_fixpipe_active_bw(GB/s),aic_icache_miss_rate,aiv_time(us),"
    "aiv_total_cycles,aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_scalar_ratio,"
    "aiv_mte2_time(us),aiv_mte2_ratio,aiv_mte2_active_bw(GB/s),aiv_mte3_time(us),aiv_mte3_ratio,"
    "aiv_mte3_active_bw(GB/s),aiv_icache_miss_rate,";

typedef struct Sheet {
    const char *name, *sql_name, *header;
    OutputFile file;
} Sheet;

/* With no quotes to shelter it, a user's file name is cut down to what a kernel's name can hold. */
static void write_name(FILE *stream, const char *path) {
    const char *slash = strrchr(path, '/');
    for (const char *c = slash ? slash + 1 : path; *c; c++)
        fputc(isalnum((unsigned char)*c) || *c == '.' || *c & 0x80 ? *c : '_', stream);
}

static void write_value(FILE *stream, sqlite3_stmt *row, int column) {
    switch (column < 0 ? SQLITE_NULL : sqlite3_column_type(row, column)) {
    case SQLITE_NULL: fputs("NA", stream); break;
    case SQLITE_FLOAT: fprintf(stream, "%.6f", sqlite3_column_double(row, column)); break;
    case SQLITE_TEXT: write_name(stream, sql_column_text(row, column)); break;
    default: fputs(sql_column_text(row, column), stream);
    }
}

/* The column named by the heading at the start of `header`; or -1. */
static int find_column(sqlite3_stmt *row, const char *header) {
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        if (name && strncmp(header, name, strlen(name)) == 0 && header[strlen(name)] == ',')
            return column;
    }
    return -1;
}

static bool write_row(void *context, sqlite3_stmt *row, AivError *error) {
    Sheet *sheet = context;
    for (const char *heading = sheet->header; *heading; heading += strcspn(heading, ",") + 1) {
        write_value(sheet->file.stream, row, find_column(row, heading));
        fputc(',', sheet->file.stream);
    }
    return output_file_write(&sheet->file, "\n", 1, error);
}

static bool write_sheet(Store *store, const Selection *selection, const char *folder, Sheet *sheet,
                        AivError *error) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/%s", folder, sheet->name);
    if (!store_check_output(store, path, error) || !output_file_open(&sheet->file, path, error))
        return false;
    fprintf(sheet->file.stream, "%s\n", sheet->header);
    const char *sql = resource_find(export_files, sheet->sql_name)->text;
    sqlite3_stmt *rows = selection_prepare(store, selection, sql, error);
    sql_bind_name(rows, ":whole_time", selection->whole_time);
    return sql_visit(store, rows, write_row, sheet, error) &&
           (fflush(sheet->file.stream) == 0 || error_file(error, "write", path));
}

bool export_msprof(Store *store, const Selection *selection, const char *folder, AivError *error) {
    int64_t arch = 0;
    if (!sql_get_int(store, "SELECT arch FROM runs WHERE id = ?",
                     SQL_VALUES(sql_int(selection->run_id)), &arch, error) ||
        !lookup_trace(store, selection->run_id,
                      selection->whole_time ? TRACE_NONE : TRACE_INSTRUCTIONS, "a time filter",
                      error))
        return false;
    bool made = mkdir(folder, 0777) == 0;
    if (!made && errno != EEXIST)
        return error_file(error, "make the folder", folder);
    Sheet basic = {"OpBasicInfo.csv", "basic-info.sql", basic_header};
    Sheet pipes = {"PipeUtilization.csv", "pipe-utilization.sql",
                   arch == AIV_ARCH_950 ? pipe_header_950 : pipe_header_910b};
    bool ok = write_sheet(store, selection, folder, &basic, error) &&
              write_sheet(store, selection, folder, &pipes, error) &&
              output_file_commit(&basic.file, error) && output_file_commit(&pipes.file, error);
    output_file_discard(&basic.file);
    output_file_discard(&pipes.file);
    if (made && !ok)
        rmdir(folder);
    return ok;
}
