#include "analysis/cases/case_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/literal.h"
#include "sim/data/dtype.h"

/* The first of a column's names that the file has is taken. Each list ends with NULL. */
static const char *const column_names[CASE_COLUMN_COUNT][4] = {
    [CASE_NAME] = {"testcase_name"},
    [CASE_OP] = {"op_name", "api_name", "op_type"},
    [CASE_ENABLED] = {"is_enabled"},
    [CASE_SHAPES] = {"input_shapes", "tensor_view_shapes", "input_ori_shapes"},
    [CASE_DTYPES] = {"input_dtypes", "tensor_dtypes"},
    [CASE_ATTRIBUTES] = {"attributes"},
    [CASE_RANGES] = {"input_data_ranges"},
    [CASE_OUTPUT_SHAPES] = {"output_shapes", "output_ori_shapes"},
    [CASE_OUTPUT_DTYPES] = {"output_dtypes"},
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

/* ---- Cells ---- */

static bool is_empty(const Literal *cell) {
    return cell->kind == LITERAL_NONE || (cell->kind == LITERAL_LIST && cell->count == 0);
}

/* The items of a list; or a lone value, which has no `next`. */
static const Literal *first_item(const Literal *cell) {
    return is_empty(cell) ? NULL : cell->kind == LITERAL_LIST ? cell->first : cell;
}

/* Shapes and ranges are a list for each tensor, but a lone one may lack the outer brackets. */
static const Literal *first_list(const Literal *cell) {
    for (const Literal *item = first_item(cell); item; item = item->next)
        if (item->kind == LITERAL_LIST)
            return cell->first;
    return is_empty(cell) ? NULL : cell;
}

static bool refuse_value(const Literal *value, const char *wanted, AivError *error) {
    if (value->kind == LITERAL_LIST || value->kind == LITERAL_DICT)
        return aiv_refuse(error, "expected %s, not brackets", wanted);
    return aiv_refuse(error, "expected %s, not '%s'", wanted, value->text);
}

static bool read_shape(const Literal *list, AivShape *shape, AivError *error) {
    if (list->kind == LITERAL_NONE)
        return refuse_value(list, "a shape", error);
    *shape = (AivShape){0};
    for (const Literal *item = first_item(list); item; item = item == list ? NULL : item->next) {
        if (shape->rank == AIV_MAX_RANK)
            return aiv_refuse(error, "a shape has more than %d dimensions", AIV_MAX_RANK);
        int64_t *dim = &shape->dims[shape->rank++];
        if (!literal_integer(item, dim) || *dim < 0)
            return refuse_value(item, "a dimension from 0 up", error);
    }
    return aiv_shape_elements(shape) >= 0 || aiv_refuse(error, "a shape has too many elements");
}

static bool read_shapes(const Literal *cell, CaseTensors *tensors, AivError *error) {
    for (const Literal *list = first_list(cell); list; list = list->next) {
        if (tensors->count == AIV_MAX_TENSORS)
            return aiv_refuse(error, "more than %d tensors", AIV_MAX_TENSORS);
        InputRequest *tensor = &tensors->items[tensors->count];
        if (!read_shape(list, &tensor->type.shape, error))
            return false;
        tensor->has_shape = true;
        tensors->count++;
    }
    return tensors->count > 0 || aiv_refuse(error, "no shape is given");
}

/* A lone type is every tensor's. */
static bool read_dtypes(const Literal *cell, CaseTensors *tensors, AivError *error) {
    int count = is_empty(cell) ? 0 : cell->kind == LITERAL_LIST ? cell->count : 1;
    if (count != 1 && count != tensors->count)
        return aiv_refuse(error, "%d types for %d shape%s", count, tensors->count,
                          tensors->count == 1 ? "" : "s");
    const Literal *item = first_item(cell);
    for (int i = 0; i < tensors->count; i++, item = item->next ? item->next : item) {
        if (item->kind != LITERAL_STRING)
            return refuse_value(item, "a type", error);
        if (!dtype_parse(item->text, &tensors->items[i].type.dtype, error))
            return false;
        tensors->items[i].has_dtype = true;
    }
    return true;
}

/* (low, high, values to mix in ...), where None is the type's limit. */
static bool read_range(const Literal *list, ValueRange *range, AivError *error) {
    double ends[2] = {-INFINITY, INFINITY};
    int count = 0;
    *range = (ValueRange){.given = !is_empty(list)};
    for (const Literal *item = first_item(list); item; item = item == list ? NULL : item->next) {
        bool is_end = count++ < 2;
        if (is_end && item->kind == LITERAL_NONE)
            continue;
        if (item->kind != LITERAL_NUMBER)
            return refuse_value(item, "a number", error);
        if (is_end && !isnan(item->number))
            ends[count - 1] = item->number;
        if (is_end && isfinite(item->number))
            continue;
        if (range->special_count == MAX_SPECIAL_VALUES)
            return aiv_refuse(error, "more than %d values to mix in", MAX_SPECIAL_VALUES);
        range->specials[range->special_count++] = item->number;
    }
    if (count == 1)
        ends[1] = ends[0];
    range->low = fmin(ends[0], ends[1]);
    range->high = fmax(ends[0], ends[1]);
    return true;
}

/* The last range serves the tensors that have none. */
static bool read_ranges(const Literal *cell, CaseTensors *tensors, AivError *error) {
    const Literal *list = first_list(cell);
    for (int i = 0; list && i < tensors->count; i++, list = list->next ? list->next : list)
        if (!read_range(list, &tensors->items[i].range, error))
            return false;
    return true;
}

static bool read_attributes(const Literal *cell, Case *found, AivError *error) {
    if (is_empty(cell))
        return true;
    if (cell->kind != LITERAL_DICT)
        return aiv_refuse(error, "expected a dictionary, such as {'diagonal': 1}");
    for (const Literal *key = cell->first; key; key = key->next->next) {
        if (key->kind != LITERAL_STRING || strlen(key->text) >= MAX_NAME_BYTES)
            return refuse_value(key, "an attribute's name", error);
        if (key->next->kind == LITERAL_NONE)
            continue;
        if (found->attribute_count == MAX_SETTINGS)
            return aiv_refuse(error, "more than %d attributes", MAX_SETTINGS);
        SettingValue *attribute = &found->attributes[found->attribute_count++];
        snprintf(attribute->name, sizeof attribute->name, "%s", key->text);
        if (!literal_integer(key->next, &attribute->value))
            return refuse_value(key->next,
                                text_short("a whole number for %s", attribute->name).text, error);
    }
    return true;
}

/* At the API level, what was read as inputs includes the outputs: by default, the last. */
static bool move_outputs(const Literal *cell, Case *found, AivError *error) {
    const CaseTensors all = found->inputs;
    bool is_output[AIV_MAX_TENSORS] = {0};
    is_output[all.count - 1] = is_empty(cell);
    for (const Literal *item = first_item(cell); item; item = item->next) {
        int64_t index;
        if (!literal_integer(item, &index) || index < -all.count || index >= all.count)
            return refuse_value(item, "the index of a tensor", error);
        is_output[(index + all.count) % all.count] = true;
    }
    found->inputs.count = 0;
    for (int i = 0; i < all.count; i++) {
        CaseTensors *side = is_output[i] ? &found->outputs : &found->inputs;
        side->items[side->count++] = all.items[i];
    }
    return found->inputs.count > 0 || aiv_refuse(error, "no tensor is left to be an input");
}

/* ---- Rows ---- */

static bool read_value(CaseColumn column, const Literal *cell, Case *found, AivError *error) {
    switch (column) {
    case CASE_SHAPES: return read_shapes(cell, &found->inputs, error);
    case CASE_DTYPES: return read_dtypes(cell, &found->inputs, error);
    case CASE_RANGES: return read_ranges(cell, &found->inputs, error);
    case CASE_ATTRIBUTES: return read_attributes(cell, found, error);
    case CASE_OUTPUT_SHAPES: return read_shapes(cell, &found->outputs, error);
    case CASE_OUTPUT_DTYPES: return read_dtypes(cell, &found->outputs, error);
    default: return move_outputs(cell, found, error);
    }
}

static bool read_cell(const CaseFile *file, const CsvRow *row, CaseColumn column, Case *found,
                      AivError *error) {
    Literal *cell = literal_parse(case_cell(file, row, column), error);
    bool ok = cell && read_value(column, cell, found, error);
    free(cell);
    return ok || error_prefix(error, "%s: ", case_cell(file, &file->csv.header, column));
}

bool case_read(const CaseFile *file, const CsvRow *row, Case *found, AivError *error) {
    AivError ignored;
    *found = (Case){0};
    if (!*case_cell(file, row, CASE_NAME))
        return aiv_refuse(error, "the row has no testcase_name");
    /* An attribute that was cut off must not pass for its default. */
    if (file->columns[CASE_ATTRIBUTES] >= row->cell_count)
        return aiv_refuse(error, "the row ends before its attributes");
    for (CaseColumn column = CASE_SHAPES; column <= CASE_RANGES; column++)
        if (!read_cell(file, row, column, found, error))
            return false;
    if (file->columns[CASE_SHAPES] == csv_file_column(&file->csv, "tensor_view_shapes"))
        return read_cell(file, row, CASE_OUTPUT_INDEXES, found, error);
    /* Outputs serve only for a warning, so one that is missing or dynamic does no harm. */
    if (read_cell(file, row, CASE_OUTPUT_SHAPES, found, &ignored))
        read_cell(file, row, CASE_OUTPUT_DTYPES, found, &ignored);
    return true;
}
