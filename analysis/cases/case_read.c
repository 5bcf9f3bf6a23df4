/* From the cells of a row to a case. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/cases/case.h"
#include "sim/base/error.h"
#include "sim/base/literal.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

#define EACH_TENSOR(at, tensors) \
    for (CaseTensor *at = (tensors)->items; at && at < (tensors)->items + (tensors)->count; at++)

static bool holds_lists(const Literal *literal) {
    for (const Literal *item = literal->first; item; item = item->next)
        if (item->kind == LITERAL_LIST)
            return literal->kind == LITERAL_LIST;
    return false;
}

/* Shapes and ranges are a list for each tensor, but a lone one may lack the outer brackets. */
static const Literal *first_list(const Literal *cell) {
    return holds_lists(cell) ? cell->first : literal_count(cell) > 0 ? cell : NULL;
}

/* Past the end, the last item serves. */
static const Literal *item_or_last(const Literal *first, int index) {
    for (; index > 0 && first->next; index--)
        first = first->next;
    return first;
}

/* ---- Shapes and types ---- */

static bool read_shape(const Literal *list, AivShape *shape, AivError *error) {
    *shape = (AivShape){0};
    LITERAL_EACH(item, list) {
        if (shape->rank == AIV_MAX_RANK)
            return aiv_refuse(error, "a shape has more than %d dimensions", AIV_MAX_RANK);
        int64_t *dim = &shape->dims[shape->rank++];
        if (!literal_integer(item, dim) || *dim < 0)
            return literal_refuse(item, "a dimension from 0 up", error);
    }
    return aiv_shape_elements(shape) >= 0 || aiv_refuse(error, "a shape has too many elements");
}

static bool add_tensor(CaseTensors *tensors, const Literal *shape, int member, bool in_list,
                       AivError *error) {
    bool absent = shape->kind == LITERAL_NONE;
    CaseTensor tensor = {{{.operand = tensors->positions, member}, !absent, .absent = absent},
                         in_list};
    if (absent && in_list)
        return literal_refuse(shape, "a shape", error);
    if (tensors->count == MAX_TENSOR_REQUESTS)
        return aiv_refuse(error, "more than %d tensors", MAX_TENSOR_REQUESTS);
    return read_shape(shape, &tensor.said.type.shape, error) &&
           (ARRAY_PUSH(tensors, tensor) || error_memory(error));
}

static bool read_shapes(const Literal *cell, CaseTensors *tensors, AivError *error) {
    for (const Literal *at = first_list(cell); at; at = at->next, tensors->positions++) {
        if (!holds_lists(at) && !add_tensor(tensors, at, 0, false, error))
            return false;
        int member = 0;
        for (const Literal *shape = holds_lists(at) ? at->first : NULL; shape; shape = shape->next)
            if (!add_tensor(tensors, shape, member++, true, error))
                return false;
    }
    return cell->kind != LITERAL_NONE || aiv_refuse(error, "no shape is given");
}

/* There is a type for all, for each position, for each tensor, or for each that is present. With
 * fewer, case_apply() must find which positions have none. */
static bool read_dtypes(const Literal *cell, CaseTensors *tensors, AivError *error) {
    int count = literal_count(cell), present = 0, number = 0;
    EACH_TENSOR(at, tensors) {
        present += !at->said.absent;
    }
    if (count != 1 && count < present && present == tensors->positions)
        tensors->untyped = present - count;
    bool by_position = count == 1 || count == tensors->positions || tensors->untyped > 0;
    if (!by_position && count != (int)tensors->count && count != present)
        return aiv_refuse(error, "%d types for %d shape%s", count, present,
                          present == 1 ? "" : "s");
    EACH_TENSOR(at, tensors) {
        if (at->said.absent || count == 0) {
            number += count == (int)tensors->count;
            continue;
        }
        const Literal *item =
            item_or_last(literal_first(cell), by_position ? at->said.place.operand : number++);
        if (item->kind == LITERAL_LIST && item->first)
            item = item_or_last(item->first, at->said.place.member);
        if (item->kind != LITERAL_STRING)
            return literal_refuse(item, "a type", error);
        if (!dtype_parse(item->text, &at->said.type.dtype, error))
            return false;
        at->said.has_dtype = true;
    }
    return true;
}

/* ND is what an input has anyway, so a row that says so is the same problem as one that does not.
 * `usual` is the format that is not kept. */
static bool read_formats(const Literal *cell, const char *usual, CaseTensors *tensors,
                         AivError *error) {
    for (size_t i = 0; literal_count(cell) > 0 && i < tensors->count; i++) {
        TensorRequest *said = &tensors->items[i].said;
        const Literal *item = item_or_last(literal_first(cell), said->place.operand);
        if (item->kind == LITERAL_LIST && item->first)
            item = item_or_last(item->first, said->place.member);
        if (item->kind == LITERAL_STRING && *item->text && strcasecmp(item->text, usual) != 0 &&
            !format_parse(item->text, &said->format, error))
            return false;
    }
    return true;
}

/* ---- Ranges ---- */

/* (low, high, values to mix in ...), where None is what TTK takes it for. */
static bool read_range(const Literal *list, ValueRange *range, AivError *error) {
    double ends[2] = {-2, 2};
    int count = 0;
    *range = (ValueRange){.given = literal_count(list) > 0};
    LITERAL_EACH(item, list) {
        bool is_end = count++ < 2;
        if (is_end && item->kind == LITERAL_NONE)
            continue;
        if (item->kind != LITERAL_NUMBER)
            return literal_refuse(item, "a number", error);
        if (is_end)
            ends[count - 1] = isnan(item->number) ? ends[count - 1] * INFINITY : item->number;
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

static bool read_ranges(const Literal *cell, CaseTensors *tensors, AivError *error) {
    const Literal *first = first_list(cell);
    EACH_TENSOR(at, tensors) {
        const Literal *range = first ? item_or_last(first, at->said.place.operand) : cell;
        if (first && holds_lists(range))
            range = item_or_last(range->first, at->said.place.member);
        if (!read_range(range, &at->said.range, error))
            return false;
    }
    return true;
}

/* ---- Tolerances ---- */

static bool read_amount(const Literal *item, double *amount, bool *given, AivError *error) {
    if (!item || item->kind == LITERAL_NONE)
        return true;
    *amount = item->number;
    return (*given = item->kind == LITERAL_NUMBER && *amount >= 0) ||
           literal_refuse(item, "a number from 0 up", error);
}

/* For each output: (the relative error, the share of the elements that may have more). */
static bool read_tolerances(const Literal *cell, Case *found, AivError *error) {
    for (const Literal *pair = first_list(cell); pair; pair = pair->next) {
        Tolerance tolerance = {0};
        const Literal *first = literal_first(pair);
        if (!read_amount(first, &tolerance.relative, &tolerance.has_relative, error) ||
            !read_amount(first ? literal_next(pair, first) : NULL, &tolerance.share, &(bool){0},
                         error))
            return false;
        if (!ARRAY_PUSH(&found->tolerances, tolerance))
            return error_memory(error);
    }
    return true;
}

static bool read_absolute_tolerances(const Literal *cell, Case *found, AivError *error) {
    while (found->tolerances.count < (size_t)literal_count(cell)) {
        size_t count = found->tolerances.count;
        Tolerance last = count ? found->tolerances.items[count - 1] : (Tolerance){0};
        if (!ARRAY_PUSH(&found->tolerances, last))
            return error_memory(error);
    }
    const Literal *item = literal_first(cell);
    for (size_t i = 0; item && i < found->tolerances.count; i++, item = item_or_last(item, 1)) {
        Tolerance *tolerance = &found->tolerances.items[i];
        if (!read_amount(item, &tolerance->absolute, &tolerance->has_absolute, error))
            return false;
    }
    return true;
}

/* ---- Attributes ---- */

/* TTK adds this to a name that means something else in its Python, such as nan. */
#define ESCAPE "_in__"

/* A whole number has one spelling, so that it matches a baseline's. */
static char *attribute_source(const Literal *value) {
    int64_t integer;
    if (literal_integer(value, &integer) && (integer != 0 || !signbit(value->number)))
        return strdup(text_short("%" PRId64, integer).text);
    return strndup(value->source, value->source_bytes);
}

static int compare_attributes(const void *a, const void *b) {
    return strcmp(((const CaseAttribute *)a)->name, ((const CaseAttribute *)b)->name);
}

static bool read_attributes(const Literal *cell, Case *found, AivError *error) {
    if (literal_count(cell) == 0)
        return true;
    if (cell->kind != LITERAL_DICT)
        return aiv_refuse(error, "expected a dictionary, such as {'diagonal': 1}");
    for (const Literal *key = cell->first; key; key = key->next->next) {
        if (key->kind != LITERAL_STRING || strlen(key->text) >= MAX_NAME_BYTES)
            return literal_refuse(key, "an attribute's name", error);
        if (key->next->kind == LITERAL_NONE)
            continue;
        if (found->attributes.count == MAX_GIVEN_ATTRIBUTES)
            return aiv_refuse(error, "more than %d attributes", MAX_GIVEN_ATTRIBUTES);
        if (!ARRAY_PUSH(&found->attributes, (CaseAttribute){0}))
            return error_memory(error);
        CaseAttribute *added = &found->attributes.items[found->attributes.count - 1];
        size_t length =
            strlen(key->text) - (text_has_suffix(key->text, ESCAPE) ? strlen(ESCAPE) : 0);
        *added = (CaseAttribute){strndup(key->text, length), attribute_source(key->next)};
        if (!added->name || !added->text)
            return error_memory(error);
    }
    if (found->attributes.count > 1)
        qsort(found->attributes.items, found->attributes.count, sizeof(CaseAttribute),
              compare_attributes);
    return true;
}

/* ---- Rows ---- */

static bool move_position(CaseTensors *all, int position, CaseTensors *to, AivError *error) {
    EACH_TENSOR(at, all) {
        CaseTensor moved = *at;
        moved.said.place.operand = to->positions;
        if (at->said.place.operand == position && !ARRAY_PUSH(to, moved))
            return error_memory(error);
    }
    to->positions++;
    return true;
}

/* At the API level, what was read as inputs includes the outputs: by default, the last. */
static bool move_outputs(const Literal *cell, Case *found, AivError *error) {
    CaseTensors all = found->inputs;
    bool is_output[MAX_TENSOR_REQUESTS] = {0}, ok = true;
    is_output[aiv_max(all.positions - 1, 0)] = literal_count(cell) == 0;
    LITERAL_EACH(item, cell) {
        int64_t index;
        if (!literal_integer(item, &index) || index < -all.positions || index >= all.positions)
            return literal_refuse(item, "the index of a tensor", error);
        is_output[index < 0 ? index + all.positions : index] = true;
    }
    found->inputs = (CaseTensors){0};
    for (int i = 0; ok && i < all.positions; i++)
        ok = move_position(&all, i, is_output[i] ? &found->outputs : &found->inputs, error);
    free(all.items);
    return ok && (found->inputs.count > 0 || aiv_refuse(error, "no tensor is left to be an input"));
}

static bool read_value(CaseColumn column, const Literal *cell, Case *found, AivError *error) {
    switch (column) {
    case CASE_SHAPES: return read_shapes(cell, &found->inputs, error);
    case CASE_DTYPES: return read_dtypes(cell, &found->inputs, error);
    case CASE_FORMATS: return read_formats(cell, "ND", &found->inputs, error);
    case CASE_RANGES: return read_ranges(cell, &found->inputs, error);
    case CASE_TOLERANCES: return read_tolerances(cell, found, error);
    case CASE_ABSOLUTE_TOLERANCE: return read_absolute_tolerances(cell, found, error);
    case CASE_ATTRIBUTES: return read_attributes(cell, found, error);
    case CASE_OUTPUT_SHAPES: return read_shapes(cell, &found->outputs, error);
    case CASE_OUTPUT_DTYPES: return read_dtypes(cell, &found->outputs, error);
    case CASE_OUTPUT_FORMATS: return read_formats(cell, "", &found->outputs, error);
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
    *found = (Case){case_cell(file, row, CASE_NAME)};
    if (!*found->name)
        return aiv_refuse(error, "the row has no testcase_name");
    /* An attribute that was cut off must not pass for its default. */
    if (file->columns[CASE_ATTRIBUTES] >= row->cell_count)
        return aiv_refuse(error, "the row ends before its attributes");
    for (CaseColumn column = CASE_SHAPES; column <= CASE_RANGES; column++)
        if (!read_cell(file, row, column, found, error))
            return false;
    int untyped = found->inputs.untyped, shapes = found->inputs.positions;
    if (untyped > (int)found->attributes.count)
        return aiv_refuse(error, "the row has %d types for %d shape%s", shapes - untyped, shapes,
                          shapes == 1 ? "" : "s");
    EACH_TENSOR(at, &found->inputs) {
        if (at->in_list)
            snprintf(found->list_length, sizeof found->list_length, "%d",
                     at->said.place.member + 1);
    }
    found->bad_tolerances = !read_cell(file, row, CASE_TOLERANCES, found, &ignored) ||
                            !read_cell(file, row, CASE_ABSOLUTE_TOLERANCE, found, &ignored);
    if (found->bad_tolerances)
        found->tolerances.count = 0;
    if (case_file_is_for_api(file))
        return read_cell(file, row, CASE_OUTPUT_INDEXES, found, error);
    /* The operator works its outputs out, so one that is missing or dynamic does no harm. */
    if (read_cell(file, row, CASE_OUTPUT_SHAPES, found, &ignored) &&
        read_cell(file, row, CASE_OUTPUT_DTYPES, found, &ignored))
        read_cell(file, row, CASE_OUTPUT_FORMATS, found, &ignored);
    return true;
}

char *case_problem(const Case *found) {
    char *text = NULL;
    size_t bytes;
    FILE *to = open_memstream(&text, &bytes);
    if (!to)
        return NULL;
    EACH_TENSOR(at, &found->inputs) {
        fputs(at == found->inputs.items ? "" : at->said.place.member ? " + " : ", ", to);
        if (at->said.absent)
            fputs("none", to);
        else if (found->inputs.untyped)
            fputs(shape_text(&at->said.type.shape).text, to);
        else
            fprintf(to, "%s %s", aiv_dtype_name(at->said.type.dtype),
                    shape_text(&at->said.type.shape).text);
    }
    for (size_t i = 0; i < found->attributes.count; i++) {
        fprintf(to, "%s%s=", ftell(to) > 0 ? " " : "", found->attributes.items[i].name);
        const char *value = found->attributes.items[i].text;
        for (const char *next = value; *next; next++)
            if (*next != ' ' || strpbrk(value, "'\""))
                fputc(*next, to);
    }
    fclose(to);
    return text;
}

void case_free(Case *found) {
    for (size_t i = 0; i < found->attributes.count; i++) {
        free(found->attributes.items[i].name);
        free(found->attributes.items[i].text);
    }
    free(found->attributes.items);
    free(found->tolerances.items);
    free(found->inputs.items);
    free(found->outputs.items);
    *found = (Case){0};
}
