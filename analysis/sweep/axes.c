/* From options, as the user gave them, to the axes of a grid. */
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/run/describe.h"
#include "analysis/sweep/grid.h"
#include "analysis/sweep/values.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

enum { MAX_SHAPES_FILE_BYTES = 16 << 20 };

typedef enum Kind {
    WORD,
    FILE_OR_WORD,
    SHAPE,
    DTYPE,
    NUMBER,
    SETTING,
    ATTRIBUTE,
    MACRO,
    NEVER_A_LIST
} Kind;

typedef struct Sweepable {
    const char *option;
    Kind kind;
    Role role; /* for a setting, the operator decides */
} Sweepable;

static const Sweepable sweepables[] = {
    {"shape", SHAPE, ROLE_PROBLEM},
    {"dtype", DTYPE, ROLE_PROBLEM},
    {"input", NEVER_A_LIST, ROLE_PROBLEM},
    {"layout", NEVER_A_LIST, ROLE_PROBLEM},
    {"range", NEVER_A_LIST, ROLE_PROBLEM},
    {"value", NEVER_A_LIST, ROLE_PROBLEM},
    {"attr", ATTRIBUTE, ROLE_PROBLEM},
    {"D", MACRO, ROLE_PROBLEM}, /* a choice, once it has a list */
    {"const", MACRO, ROLE_PROBLEM},
    {"seed", NUMBER, ROLE_PROBLEM},
    {"chip", FILE_OR_WORD, ROLE_PROBLEM},
    {"chip-set", NUMBER, ROLE_PROBLEM},
    {"l2", WORD, ROLE_PROBLEM},
    {"simt-stores", WORD, ROLE_PROBLEM},
    {"variant", WORD, ROLE_CHOICE},
    {"tiling", FILE_OR_WORD, ROLE_CHOICE},
    {"tiling-load", WORD, ROLE_CHOICE},
    {"auto-sync", WORD, ROLE_CHOICE},
    {"diagonal", SETTING},
    {"iterations", SETTING},
    {"cores", SETTING},
    {"tile", SETTING},
    {"buffers", SETTING},
    {"threads", SETTING},
    {"set", SETTING},
};

typedef struct Filler {
    const Grid *grid;
    Axis *axis;
    Kind kind;
    int values_taken;
} Filler;

static const Sweepable *find_sweepable(const char *name) {
    for (int i = 0; i < COUNT_OF(sweepables); i++)
        if (strcmp(sweepables[i].option, name) == 0)
            return &sweepables[i];
    return NULL;
}

/* ---- Values ---- */

/* Gives one spelling to each value, so that `fp16,half` is one type. Leaves what it cannot read for
 * the option itself to refuse. */
static const char *usual_spelling(Kind kind, const char *value, ShapeText *room) {
    AivError ignored;
    AivShape shape;
    AivDtype dtype;
    int64_t integer;
    if (kind == DTYPE && dtype_parse(value, &dtype, &ignored))
        return aiv_dtype_name(dtype);
    if (kind == SHAPE && shape_parse(value, &shape, &ignored))
        *room = shape_text(&shape);
    else if ((kind == NUMBER || kind == SETTING || kind == ATTRIBUTE) &&
             text_parse_integer(value, &integer))
        snprintf(room->text, sizeof room->text, "%" PRId64, integer);
    else
        return value;
    return room->text;
}

static bool check_last_value(const Filler *filler, AivError *error) {
    const Axis *axis = filler->axis;
    Request trial = filler->grid->base;
    if (!axis_apply(axis, (int64_t)axis->arguments.count - 1, &trial, error))
        return false;
    const SettingValue *given = &trial.settings[0];
    return trial.setting_count == 0 ||
           operator_check_setting(trial.target->op, given->name, given->value, error);
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(a, b);
}

static bool take_value(void *context, const char *value, AivError *error) {
    Filler *filler = context;
    Axis *axis = filler->axis;
    ShapeText room;
    char *argument;
    filler->values_taken++;
    if (asprintf(&argument, "%s%s", axis->key, usual_spelling(filler->kind, value, &room)) < 0)
        return error_memory(error);
    char **kept = tsearch(argument, &axis->argument_tree, compare_texts);
    if (!kept || *kept != argument) {
        free(argument);
        return kept || error_memory(error);
    }
    if (axis->arguments.count == MAX_SWEEP_POINTS)
        return aiv_refuse(error, "more than %d values, the limit of a sweep", MAX_SWEEP_POINTS);
    return (ARRAY_PUSH(&axis->arguments, argument) || error_memory(error)) &&
           check_last_value(filler, error);
}

/* ---- Axes ---- */

static Axis *axis_like(Grid *grid, const Axis *wanted, AivError *error) {
    Axis *axis = (Axis *)grid_find_axis(grid, wanted->name);
    if (axis && axis->option != wanted->option)
        aiv_refuse(error, "a sweep cannot have both --%s and a setting of that name", axis->name);
    else if (axis)
        return axis;
    else if (grid->axis_count == MAX_AXES)
        aiv_refuse(error, "a sweep takes at most %d options", MAX_AXES);
    else
        return memcpy(&grid->axes[grid->axis_count++], wanted, sizeof *wanted);
    return NULL;
}

/* `--set tile=...` and `--tile` are one axis. */
static void describe_setting(const AivOperator *op, Axis *axis) {
    const AivSetting *setting = op ? operator_find_setting(op, axis->name) : NULL;
    axis->role = setting && setting->attribute ? ROLE_PROBLEM : ROLE_CHOICE;
    if (!setting)
        return;
    const Sweepable *own = find_sweepable(setting->name);
    snprintf(axis->name, sizeof axis->name, "%s", setting->name);
    if (own && own->kind == SETTING && strcmp(own->option, "set") != 0) {
        axis->option = request_find_option(own->option);
        axis->key[0] = '\0';
    }
}

static void describe_attribute(const AivAttribute *attribute, const char *text, Filler *filler,
                               Axis *axis) {
    *axis = (Axis){.option = request_find_option("attr"),
                   .role = ROLE_PROBLEM,
                   .numeric = attribute->depth == 0 && attribute->kind <= AIV_REAL};
    snprintf(axis->name, sizeof axis->name, "%.*s", (int)sizeof axis->name - 1,
             describe_attribute_name(attribute->name).text);
    snprintf(axis->key, sizeof axis->key, "%s=", attribute->name);
    /* Without brackets, the commas of a list are its own. */
    bool one_list = attribute->depth > 0 && !strchr("([", *text);
    filler->kind = axis->numeric ? ATTRIBUTE : one_list ? NEVER_A_LIST : WORD;
}

/* An attribute is one axis whether it comes with --attr, --set or an option of its own. */
static void describe_named(const char *text, Filler *filler, Axis *axis) {
    const AivOperator *op = filler->grid->base.target->op;
    const AivAttribute *attribute = op ? attribute_find(op, axis->name) : NULL;
    bool is_setting = op && operator_find_setting(op, axis->name);
    if (attribute && (filler->kind == ATTRIBUTE || !is_setting)) {
        describe_attribute(attribute, text, filler, axis);
    } else if (filler->kind == SETTING || is_setting) {
        if (filler->kind == ATTRIBUTE)
            axis->option = request_find_option("set");
        filler->kind = SETTING;
        axis->numeric = true;
        describe_setting(op, axis);
    }
}

/* Moves the NAME= of a text to the axis, whose name gets the prefix. */
static bool take_key(Axis *axis, const char *prefix, const char **text, AivError *error) {
    int length = (int)strcspn(*text, "=");
    if (length == 0 || length >= MAX_NAME_BYTES || !(*text)[length])
        return aiv_refuse(error, "%s takes NAME=VALUES, not '%s'",
                          option_dashed(axis->option->name).text, *text);
    snprintf(axis->key, sizeof axis->key, "%.*s=", length, *text);
    snprintf(axis->name, sizeof axis->name, "%.6s%s%.*s", prefix, *prefix ? "." : "", length,
             *text);
    *text += length + 1;
    return true;
}

/* NULL if the option takes no NAME=, as it is written. */
static const char *key_prefix(const Sweepable *sweepable, const char *text) {
    const char *name = sweepable->option;
    if (strcmp(name, "chip-set") == 0)
        return "chip";
    if (strcmp(name, "set") == 0 || sweepable->kind == ATTRIBUTE)
        return "";
    bool of_tensor = sweepable->kind == SHAPE || sweepable->kind == DTYPE;
    return sweepable->kind == MACRO || (of_tensor && option_names_tensor(text)) ? name : NULL;
}

/* Moves *text past its NAME=, if it has one. */
static bool describe_axis(Filler *filler, const Sweepable *sweepable, const char **text, Axis *axis,
                          AivError *error) {
    const char *name = sweepable->option, *prefix = key_prefix(sweepable, *text);
    Kind kind = sweepable->kind;
    *axis = (Axis){.option = request_find_option(name), .role = sweepable->role};
    snprintf(axis->name, sizeof axis->name, "%s", name);
    if (prefix && !take_key(axis, prefix, text, error))
        return false;
    axis->numeric = kind == NUMBER || (kind == MACRO && rebuild_takes_ranges(*text));
    if (kind == SETTING || kind == ATTRIBUTE)
        describe_named(*text, filler, axis);
    /* A second --input is another tensor, and not another value. */
    for (int n = 2; kind == NEVER_A_LIST && grid_find_axis(filler->grid, axis->name); n++)
        snprintf(axis->name, sizeof axis->name, "%s%d", name, n);
    return true;
}

static bool has_value(const char *text) {
    const char *equals = strchr(text, '=');
    return equals && equals[1];
}

bool grid_makes_axis(const Option *option, const char *text) {
    const Sweepable *sweepable = find_sweepable(option->name);
    return sweepable && (sweepable->kind != MACRO || has_value(text));
}

/* The UB that a folder's tiling believes in changes nothing of the chip that it runs on. */
static bool is_told_to_tiling(const Grid *grid, const Axis *axis) {
    return grid->base.target->source && strcmp(axis->name, "chip.reported_ub_size") == 0;
}

bool grid_add(Grid *grid, const Option *option, const char *text, AivError *error) {
    if (!grid_makes_axis(option, text))
        return option->set(&grid->base, option->name, text, error);
    const Sweepable *sweepable = find_sweepable(option->name);
    Axis wanted;
    Filler filler = {grid, .kind = sweepable->kind};
    if (!describe_axis(&filler, sweepable, &text, &wanted, error))
        return false;
    Axis *axis = filler.axis = axis_like(grid, &wanted, error);
    if (!axis)
        return false;
    Kind kind = filler.kind;
    bool ranges = wanted.numeric || kind == SHAPE;
    bool single = kind == NEVER_A_LIST || (kind == FILE_OR_WORD && access(text, F_OK) == 0);
    if (single ? take_value(&filler, text, error)
               : values_expand(text, ranges, MAX_SWEEP_POINTS, take_value, &filler, error)) {
        axis->listed |=
            filler.values_taken > 1 || axis->arguments.count > 1 || (ranges && strchr(text, ':'));
        if (axis->listed && (kind == MACRO || is_told_to_tiling(grid, axis)))
            axis->role = ROLE_CHOICE;
        return true;
    }
    /* Most refusals name the option already. */
    return !text_after_prefix(error->message, "-") &&
           error_prefix(error, "%s: ", option_dashed(option->name).text);
}

/* ---- A file of shapes ---- */

/* Drops a remark, and what a spreadsheet puts round a lone cell. */
static char *bare_shape(char *line) {
    line[strcspn(line, "#")] = '\0';
    line += strspn(line, " \t\"");
    size_t length = strlen(line);
    while (length > 0 && strchr(" \t\r\",;", line[length - 1]))
        line[--length] = '\0';
    return line;
}

static bool take_shapes(Filler *filler, const char *path, char *text, AivError *error) {
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    for (int number = 1; text; number++) {
        const char *shape = bare_shape(strsep(&text, line_end));
        bool heading = filler->values_taken == 0 && strcasecmp(shape, "shape") == 0;
        if (*shape && !heading && !take_value(filler, shape, error))
            return error_prefix(error, "%s:%d: ", path, number);
    }
    filler->axis->listed = true;
    return filler->values_taken > 0 || aiv_refuse(error, "--shapes: %s holds no shape", path);
}

bool grid_add_shapes(Grid *grid, const char *path, AivError *error) {
    Axis wanted = {"shape", request_find_option("shape"), .role = ROLE_PROBLEM};
    Filler filler = {grid, axis_like(grid, &wanted, error), SHAPE};
    char *text = filler.axis ? text_read_file(path, MAX_SHAPES_FILE_BYTES, error) : NULL;
    bool ok = text && take_shapes(&filler, path, text, error);
    free(text);
    return ok;
}

/* ---- Cases ---- */

bool grid_add_cases(Grid *grid, const CaseList *list, AivError *error) {
    Axis wanted = {"case", &case_options[0], .role = ROLE_PROBLEM, .listed = true, .cases = list};
    Axis *axis = axis_like(grid, &wanted, error);
    if (!axis)
        return false;
    for (size_t i = 0; i < list->rows.count; i++) {
        const CaseOutcome *row = list->rows.items[i];
        char *label = case_list_label(row, tfind(row->name, &axis->argument_tree, compare_texts));
        bool ok = (label || error_memory(error)) &&
                  take_value(&(Filler){grid, axis, WORD}, label, error) &&
                  (axis->arguments.count > i || aiv_refuse(error, "another row has this name"));
        free(label);
        if (!ok)
            return error_prefix(error, "%s:%d: ", row->path, row->line);
    }
    return true;
}
