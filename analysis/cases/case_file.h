/* The case files of TTK, the test kit of Huawei's operator libraries: CSV with a Python literal in
 * each cell. Columns are found by name, so every kernel-level layout reads alike, as does the API
 * level's, whose inputs and outputs share one list.
 *
 * Coverage labels and outputs' formats are not read. */
#pragma once

#include "analysis/csv.h"

typedef enum CaseColumn {
    CASE_NAME,
    CASE_OP,
    CASE_ENABLED,
    CASE_SHAPES,
    CASE_DTYPES,
    CASE_ATTRIBUTES,
    CASE_FORMATS,
    CASE_RANGES,
    CASE_TOLERANCES,
    CASE_ABSOLUTE_TOLERANCE,
    CASE_OUTPUT_SHAPES,
    CASE_OUTPUT_DTYPES,
    CASE_OUTPUT_FORMATS,
    CASE_OUTPUT_INDEXES,
    CASE_INPUT_FILES,
    CASE_COLUMN_COUNT
} CaseColumn;

typedef struct CaseFile {
    const char *path;
    CsvFile csv;
    int columns[CASE_COLUMN_COUNT]; /* NO_COLUMN for one that it lacks */
} CaseFile;

/* Refuses a file with no row, or without a column that every case needs. Free it either way. */
bool case_file_open(CaseFile *file, const char *path, AivError *error);
void case_file_free(CaseFile *file);

/* "" if the file has no such column. */
const char *case_cell(const CaseFile *file, const CsvRow *row, CaseColumn column);

/* Refuses a row that is damaged. */
bool case_is_enabled(const CaseFile *file, const CsvRow *row, bool *enabled, AivError *error);

/* Whether its rows are calls of the aclnn API, and not of the kernel. */
bool case_file_is_for_api(const CaseFile *file);

/* Whether the row names this operator, as `diag_flat`, `DiagFlat` or `aclnnDiagFlat`. */
bool case_names_operator(const CaseFile *file, const CsvRow *row, const char *name);
