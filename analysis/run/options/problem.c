/* The options that say what is computed, and where its tensors come from and go. */
#include <ctype.h>
#include <string.h>

#include "analysis/run/options/option.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

SETTER(set_shape) {
    AivShape shape;
    if (!option_needs_operator(request, name, error))
        return false;
    if (!shape_parse(text, &shape, error))
        return error_prefix(error, "--%s: ", name);
    for (int i = 0; i < AIV_MAX_TENSORS; i++) {
        request->inputs[i].has_shape = true;
        request->inputs[i].type.shape = shape;
    }
    return true;
}

SETTER(set_dtype) {
    AivDtype dtype;
    if (!option_needs_operator(request, name, error))
        return false;
    if (!dtype_parse(text, &dtype, error))
        return error_prefix(error, "--%s: ", name);
    for (int i = 0; i < AIV_MAX_TENSORS; i++) {
        request->inputs[i].has_dtype = true;
        request->inputs[i].type.dtype = dtype;
    }
    return true;
}

SETTER(set_seed) {
    request->has_seed = true;
    return text_parse_unsigned(text, &request->seed) ||
           aiv_refuse(error, "--%s must be a whole number from 0 up, not '%s'", name, text);
}

SETTER(set_range) {
    double values[2 + MAX_SPECIAL_VALUES];
    int count = 0;
    bool ok = true;
    if (!option_needs_operator(request, name, error))
        return false;
    for (const char *rest = text; ok; rest++) {
        int length = strcspn(rest, ",");
        ShortText word = text_short("%.*s", length, rest);
        ok = count < COUNT_OF(values) && text_parse_real(text_trim(word.text), &values[count++]);
        rest += length;
        if (!*rest)
            break;
    }
    if (!ok || count < 2 || !(values[0] <= values[1]))
        return aiv_refuse(error, "--%s takes LOW,HIGH and up to %d values to mix in, not '%s'",
                          name, MAX_SPECIAL_VALUES, text);
    ValueRange range = {true, values[0], values[1], .special_count = count - 2};
    memcpy(range.specials, values + 2, range.special_count * sizeof *values);
    for (int i = 0; i < AIV_MAX_TENSORS; i++)
        request->inputs[i].range = range;
    return true;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Reads [NAME=]FILE into `paths`. With no name, it is for the first tensor that has no file yet. */
static bool assign_file(const Target *target, const char *role, const char *const *names,
                        const char **paths, const char *text, AivError *error) {
    char list[MAX_NAME_LIST_BYTES] = "";
    size_t length = name_length(text);
    bool named = length > 0 && text[length] == '=';
    const char *path = named ? text + length + 1 : text;
    if (!*path || strcmp(path, "-") == 0)
        return aiv_refuse(error, "--%s needs the name of a file, not '%s'", role, text);
    for (int i = 0; i < AIV_MAX_TENSORS && names[i]; i++) {
        if (named ? strlen(names[i]) == length && strncmp(names[i], text, length) == 0
                  : !paths[i]) {
            paths[i] = path;
            return true;
        }
        option_list_name(list, ", ", names[i]);
    }
    if (!*list)
        return aiv_refuse(error, "--%s: %s has no %s", role, target->name, role);
    if (!named)
        return aiv_refuse(error, "--%s %s is one too many: %s has only %s", role, text,
                          target->name, list);
    return aiv_refuse(error, "%s has no %s '%.*s', only %s; for a file of this name, write ./%s",
                      target->name, role, (int)length, text, list, text);
}

SETTER(set_input) {
    const char *paths[AIV_MAX_TENSORS];
    for (int i = 0; i < AIV_MAX_TENSORS; i++)
        paths[i] = request->inputs[i].path;
    if (!assign_file(request->target, name, request->target->inputs, paths, text, error))
        return false;
    for (int i = 0; i < AIV_MAX_TENSORS; i++)
        request->inputs[i].path = paths[i];
    return true;
}

SETTER(set_output) {
    const char **paths = request->output_paths;
    if (!assign_file(request->target, name, request->target->outputs, paths, text, error))
        return false;
    for (int i = 0; i < AIV_MAX_TENSORS; i++)
        for (int j = 0; j < i; j++)
            if (paths[i] && paths[j] && strcmp(paths[i], paths[j]) == 0)
                return aiv_refuse(error, "--%s: two outputs cannot both go to %s", name, paths[i]);
    return true;
}

const Option problem_options[] = {
    {"shape", "326x326", "Shape of the inputs; commas work too", set_shape},
    {"dtype", "NAME",
     "Element type, such as int8, fp16 or bfloat16. Default float32, or the input file's",
     set_dtype},
    {"diagonal", "K", "Which diagonal; above 0 is above the main one", option_set_setting},
    {"iterations", "N", "How many iterations, for an operator that has them", option_set_setting},
    {"input", "[NAME=]FILE", "An input: .npy, or raw bytes with --shape and --dtype", set_input},
    {"seed", "N", "Seed of the inputs that have no file", set_seed},
    {"range", "LOW,HIGH[,...]", "Range of their values, and any to mix in, such as nan", set_range},
    {0},
};

const Option output_options[] = {
    {"output", "[NAME=]FILE", "Write an output: .npy, or else raw bytes", set_output},
    {0},
};
