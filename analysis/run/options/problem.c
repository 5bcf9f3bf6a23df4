/* The options that say what is computed, and where its tensors come from and go. */
#include <stdlib.h>
#include <string.h>

#include "analysis/run/options/option.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "sim/host/attribute.h"

/* The tensor that the text names, with *text moved past the name; or else every input. */
static TensorRequest *described(Request *request, const char *name, unsigned sides,
                                const char **text, AivError *error) {
    if (!option_needs_operator(request, name, error))
        return NULL;
    if (!option_names_tensor(*text))
        return &request->every_input;
    TensorRequest *said = option_take_tensor(request, sides, text, error);
    if (!said)
        error_prefix(error, "--%s: ", name);
    return said;
}

SETTER(set_shape) {
    TensorRequest *said = described(request, name, INPUTS | OUTPUTS, &text, error);
    return said && (said->has_shape = shape_parse(text, &said->type.shape, error) ||
                                      error_prefix(error, "--%s: ", name));
}

SETTER(set_dtype) {
    TensorRequest *said = described(request, name, INPUTS | OUTPUTS, &text, error);
    return said && (said->has_dtype = dtype_parse(text, &said->type.dtype, error) ||
                                      error_prefix(error, "--%s: ", name));
}

SETTER(set_format) {
    TensorRequest *said = described(request, name, INPUTS, &text, error);
    return said &&
           (format_parse(text, &said->format, error) || error_prefix(error, "--%s: ", name));
}

SETTER(set_value) {
    if (!option_names_tensor(text))
        return aiv_refuse(error, "--%s takes NAME=VALUES, such as perm=1,0,2, not '%s'", name,
                          text);
    TensorRequest *said = described(request, name, INPUTS, &text, error);
    if (said)
        said->values = text;
    return said != NULL;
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
    TensorRequest *said = described(request, name, INPUTS, &text, error);
    if (!said)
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
    said->range = (ValueRange){true, values[0], values[1], .special_count = count - 2};
    memcpy(said->range.specials, values + 2, (count - 2) * sizeof *values);
    return true;
}

/* ---- Attributes ---- */

static bool refuse_attribute(const AivOperator *op, const char *name, AivError *error) {
    TextList list = {""};
    for (const AivAttribute *at = op->signature.attributes; at && at->name; at++)
        text_list_add(&list, ", ", at->name);
    for (const AivSetting *at = op->settings; at && at->name; at++)
        if (at->attribute)
            text_list_add(&list, ", ", at->name);
    return aiv_refuse(error, "%s has no attribute '%s'; it has %s", op->name, name,
                      *list.text ? list.text : "none");
}

static bool set_integer_attribute(Request *request, const char *name, const char *text,
                                  AivError *error) {
    AivValue *value = attribute_parse(&(AivAttribute){name, AIV_INTEGER}, text, error);
    bool ok = value && request_set_setting(request, name, value->integer, error);
    attribute_free(value);
    return ok;
}

bool request_set_attribute(Request *request, const char *name, const char *text, AivError *error) {
    const AivOperator *op = request->target->op;
    const AivAttribute *attribute = attribute_find(op, name);
    const AivSetting *setting = operator_find_setting(op, name);
    if (!attribute)
        return setting ? set_integer_attribute(request, setting->name, text, error)
                       : refuse_attribute(op, name, error);
    AivValue *value = attribute_parse(attribute, text, error);
    if (!value)
        return false;
    attribute_free(value);
    int index = 0;
    while (index < request->attribute_count &&
           strcmp(request->attributes[index].name, attribute->name) != 0)
        index++;
    if (index == MAX_GIVEN_ATTRIBUTES)
        return aiv_refuse(error, "a run takes at most %d attributes", MAX_GIVEN_ATTRIBUTES);
    request->attribute_count += index == request->attribute_count;
    request->attributes[index] = (GivenAttribute){attribute->name, text};
    return true;
}

SETTER(set_attribute) {
    char key[MAX_NAME_BYTES];
    const char *value = option_split_pair(name, text, key, error);
    return value && option_needs_operator(request, name, error) &&
           request_set_attribute(request, key, value, error);
}

/* ---- Files ---- */

static const char *file_of(const TensorRequest *said, bool expected) {
    return !said ? NULL : expected ? said->expected_path : said->path;
}

/* A list takes all the files that come its way. */
static TensorRequest *next_without_file(Request *request, const char *name, Side side,
                                        bool expected, const char *path, AivError *error) {
    const Target *target = request->target;
    for (size_t i = 0; i < target->operands[side].count; i++) {
        TensorPlace place = {side, (int)i};
        bool taken;
        while ((taken = file_of(request_find_tensor(request, place), expected)) &&
               target->operands[side].items[i].presence == AIV_LIST)
            place.member++;
        if (!taken)
            return request_tensor(request, place, error);
    }
    if (target->operands[side].count == 0)
        aiv_refuse(error, "--%s: %s has no %s", name, target->name, side_name(side));
    else
        aiv_refuse(error, "--%s %s is one too many: %s has only %s", name, path, target->name,
                   option_operand_names(target, 1U << side).text);
    return NULL;
}

TensorRequest *option_take_file(Request *request, const char *name, Side side, bool expected,
                                const char *text, AivError *error) {
    const char *path = text;
    bool named = option_names_tensor(text);
    TensorRequest *said = named ? option_take_tensor(request, 1U << side, &path, error)
                                : next_without_file(request, name, side, expected, path, error);
    if (!said) {
        size_t used = strlen(error->message);
        if (named)
            snprintf(error->message + used, sizeof error->message - used,
                     "; for a file of this name, write ./%s", text);
    } else if (!*path || strcmp(path, "-") == 0) {
        aiv_refuse(error, "--%s needs the name of a file, not '%s'", name, text);
    } else if (said->place.member == EVERY_MEMBER) {
        const char *list = target_operand(request->target, said->place)->name;
        aiv_refuse(error, "--%s: %s is a list, so name a member, as in %s[0]=%s", name, list, list,
                   path);
    } else {
        *(expected ? &said->expected_path : &said->path) = path;
        return said;
    }
    return NULL;
}

SETTER(set_input) {
    return option_take_file(request, name, SIDE_INPUT, false, text, error) != NULL;
}

SETTER(set_output) {
    const TensorRequest *said = option_take_file(request, name, SIDE_OUTPUT, false, text, error);
    for (const TensorRequest *at = request->tensors;
         said && at < request->tensors + request->tensor_count; at++)
        if (at != said && tensor_is_written(at) && strcmp(at->path, said->path) == 0)
            return aiv_refuse(error, "--%s: two outputs cannot both go to %s", name, said->path);
    return said != NULL;
}

const Option problem_options[] = {
    {"shape", "[NAME=]326x326",
     "Shape of the inputs, or of one, such as x or x[2]; commas work too", set_shape},
    {"dtype", "[NAME=]TYPE",
     "Element type, such as int8, fp16 or bfloat16. Default float32, or the input file's",
     set_dtype},
    {"layout", "[NAME=]FORMAT", "The format that a folder's host code is told, such as NCHW",
     set_format},
    {"value", "NAME=1,0,2", "The contents of a small input", set_value},
    {"attr", "NAME=VALUE", "An attribute: an integer, real, boolean, string, or a list as [1,0,2]",
     set_attribute},
    {"diagonal", "K", "Which diagonal; above 0 is above the main one", option_set_setting},
    {"iterations", "N", "How many iterations, for an operator that has them", option_set_setting},
    {"input", "[NAME=]FILE", "An input: .npy, or raw bytes with --shape and --dtype", set_input},
    {"seed", "N", "Seed of the inputs that have no file", set_seed},
    {"range", "[NAME=]LOW,HIGH[,...]", "Range of their values, and any to mix in, such as nan",
     set_range},
    {0},
};

const Option output_options[] = {
    {"output", "[NAME=]FILE", "Write an output: .npy, or else raw bytes", set_output},
    {0},
};
