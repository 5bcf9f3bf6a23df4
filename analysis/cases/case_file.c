#include "analysis/cases/case_file.h"

#include <strings.h>

#include "sim/base/text.h"

/* The first of a column's names that the file has is taken. Each list ends with NULL. */
static const char *const column_names[CASE_COLUMN_COUNT][5] = {
    [CASE_NAME] = {"testcase_name"},
    [CASE_OP] = {"op_name", "api_name", "op_type"},
    [CASE_ENABLED] = {"is_enabled"},
    [CASE_SHAPES] = {"input_shapes", "tensor_view_shapes", "input_ori_shapes", "stc_inputs"},
    [CASE_DTYPES] = {"input_dtypes", "tensor_dtypes", "stc_input_dtypes"},
    [CASE_ATTRIBUTES] = {"attributes", "other_runtime_params"},
    [CASE_FORMATS] = {"input_formats", "input_ori_formats"},
    [CASE_RANGES] = {"input_data_ranges"},
    [CASE_TOLERANCES] = {"precision_tolerances"},
    [CASE_ABSOLUTE_TOLERANCE] = {"absolute_precision"},
    [CASE_OUTPUT_SHAPES] = {"output_shapes", "output_ori_shapes", "stc_outputs"},
    [CASE_OUTPUT_DTYPES] = {"output_dtypes"},
    [CASE_OUTPUT_FORMATS] = {"output_formats"},
    [CASE_OUTPUT_INDEXES] = {"output_tensor_indexes"},
    [CASE_INPUT_FILES] = {"manual_input_binaries"},
};

bool case_file_open(CaseFile *file, const char *path, AivError *error) {
    static const char *const keys[] = {"testcase_name", "input_shapes", NULL};
    static const CaseColumn needed[] = {CASE_NAME, CASE_SHAPES, CASE_DTYPES};
    file->path = path;
    if (!csv_file_read(&file->csv, path, keys, error))
        return false;
    for (int column = 0; column < CASE_COLUMN_COUNT; column++) {
        file->columns[column] = NO_COLUMN;
        for (const char *const *name = column_names[column];
             *name && file->columns[column] == NO_COLUMN; name++)
            file->columns[column] = csv_file_column(&file->csv, *name);
        if (!csv_file_check_encoding(&file->csv, path, file->columns[column], error))
            return false;
    }
    for (int i = 0; i < COUNT_OF(needed); i++)
        if (file->columns[needed[i]] == NO_COLUMN)
            return aiv_refuse(error, "%s:%d: the header has no column %s", path,
                              file->csv.header.line, column_names[needed[i]][0]);
    return file->csv.rows.count > 0 || aiv_refuse(error, "%s has a header, but no case", path);
}

void case_file_free(CaseFile *file) {
    csv_file_free(&file->csv);
}

const char *case_cell(const CaseFile *file, const CsvRow *row, CaseColumn column) {
    return csv_file_cell(&file->csv, row, file->columns[column]);
}

bool case_names_operator(const CaseFile *file, const CsvRow *row, const char *name) {
    const char *cell = case_cell(file, row, CASE_OP), *api = text_after_prefix(cell, "aclnn");
    return csv_same_name(api ? api : cell, name);
}

bool case_is_enabled(const CaseFile *file, const CsvRow *row, bool *enabled, AivError *error) {
    static const char *const words[][2] = {
        {"false", "true"}, {"0", "1"}, {"0.0", "1.0"}, {"no", "yes"}, {"n", "y"}};
    const char *cell = case_cell(file, row, CASE_ENABLED);
    *enabled = true;
    if (row->damage)
        return aiv_refuse(error, "%s", row->damage);
    for (int i = 0; i < COUNT_OF(words); i++)
        for (int truth = 0; truth < 2; truth++)
            if (strcasecmp(cell, words[i][truth]) == 0) {
                *enabled = truth;
                return true;
            }
    return !*cell || aiv_refuse(error, "is_enabled must be True or False, not '%.64s'", cell);
}

bool case_file_is_for_api(const CaseFile *file) {
    return file->columns[CASE_SHAPES] == csv_file_column(&file->csv, "tensor_view_shapes");
}
