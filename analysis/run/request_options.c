/* The options of a request, and how each is read from text. */
#include <ctype.h>
#include <string.h>

#include "analysis/run/request.h"
#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

#define SETTER(function) \
    static bool function(Request *request, const char *name, const char *text, AivError *error)

enum { MAX_LIST_BYTES = 1024 };

#define L2_CHOICES "cold|warm"
#define STORE_CHOICES "lane|masked"
#define LOAD_CHOICES "ub|tail|direct"
#define SYNC_CHOICES "on|off"
#define TRACE_CHOICES "none|tiles|instructions"

static ShortText dashed(const char *name) {
    return text_short("--%s", name);
}

bool option_choose(const char *name, const char *choices, const char *text, int *position,
                   AivError *error) {
    Nearest nearest = {.word = text};
    const char *rest = choices;
    for (int i = 0; *rest; i++) {
        int length = strcspn(rest, "|");
        ShortText choice = text_short("%.*s", length, rest);
        if (strcasecmp(choice.text, text) == 0) {
            *position = i;
            return true;
        }
        nearest_consider(&nearest, choice.text);
        rest += length + (rest[length] == '|');
    }
    return aiv_refuse(error, "--%s takes %s, not '%s'%s", name, choices, text,
                      nearest_hint(&nearest).text);
}

/* Adds to a list of names that are separated by `separator`. */
static void list_name(char list[MAX_LIST_BYTES], const char *separator, const char *name) {
    size_t used = strlen(list);
    snprintf(list + used, MAX_LIST_BYTES - used, "%s%s", used ? separator : "", name);
}

static bool needs_operator(const Request *request, const char *name, AivError *error) {
    return request->target->op ||
           aiv_refuse(error, "--%s does not apply to %s: a stream runs exactly as written", name,
                      request->target->name);
}

/* Splits NAME=VALUE, and returns VALUE; or NULL. */
static const char *split_pair(const char *name, const char *text, char key[MAX_NAME_BYTES],
                              AivError *error) {
    size_t length = strcspn(text, "=");
    if (length == 0 || length >= MAX_NAME_BYTES || !text[length]) {
        aiv_refuse(error, "--%s takes NAME=VALUE, not '%s'", name, text);
        return NULL;
    }
    snprintf(key, MAX_NAME_BYTES, "%.*s", (int)length, text);
    return text + length + 1;
}

/* ---- Inputs and outputs ---- */

SETTER(set_shape) {
    AivShape shape;
    if (!needs_operator(request, name, error))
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
    if (!needs_operator(request, name, error))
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
    if (!needs_operator(request, name, error))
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
    char list[MAX_LIST_BYTES] = "";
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
        list_name(list, ", ", names[i]);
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

/* ---- The operator's own choices ---- */

SETTER(set_variant) {
    char choices[MAX_LIST_BYTES] = "";
    int position = 0;
    if (!needs_operator(request, name, error))
        return false;
    const AivOperator *op = request->target->op;
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        list_name(choices, "|", op->variants[i]);
    if (!*choices)
        return aiv_refuse(error, "--%s: %s has no variants", name, op->name);
    if (!option_choose(name, choices, text, &position, error))
        return false;
    request->variant = op->variants[position];
    return true;
}

/* Whether the operator declares the setting, and takes the value, is for its job to say. */
bool request_set_setting(Request *request, const char *name, int64_t value, AivError *error) {
    if (!request->target->op)
        return aiv_refuse(error,
                          "the setting '%s' does not apply to %s: a stream runs exactly as "
                          "written",
                          name, request->target->name);
    int index = 0;
    while (index < request->setting_count && strcmp(request->settings[index].name, name) != 0)
        index++;
    if (index == MAX_SETTINGS)
        return aiv_refuse(error, "a run takes at most %d settings", MAX_SETTINGS);
    request->setting_count += index == request->setting_count;
    request->settings[index].value = value;
    snprintf(request->settings[index].name, MAX_NAME_BYTES, "%s", name);
    return true;
}

static bool read_setting(const char *what, const char *text, int64_t *value, AivError *error) {
    return text_parse_integer(text, value) ||
           aiv_refuse(error, "%s must be a whole number, not '%s'%s", what, text,
                      strpbrk(text, ",:") ? "; `aivsim sweep` takes lists and ranges" : "");
}

SETTER(set_named_setting) {
    int64_t value = 0;
    return needs_operator(request, name, error) &&
           read_setting(dashed(name).text, text, &value, error) &&
           request_set_setting(request, name, value, error);
}

SETTER(set_any_setting) {
    char key[MAX_NAME_BYTES];
    int64_t value = 0;
    const char *digits = split_pair(name, text, key, error);
    return digits && read_setting(text_short("--%s %s", name, key).text, digits, &value, error) &&
           request_set_setting(request, key, value, error);
}

SETTER(set_tiling) {
    request->tiling_path = text;
    return needs_operator(request, name, error);
}

/* ---- The chip, and how it is simulated ---- */

SETTER(set_chip) {
    (void)name;
    return chip_load(&request->chip, text, error);
}

/* The change is made later, as the chip may be named after it. */
SETTER(set_chip_change) {
    ChipChange change;
    const char *value = split_pair(name, text, change.key, error);
    if (!value)
        return false;
    if (snprintf(change.value, sizeof change.value, "%s", value) >= (int)sizeof change.value)
        return aiv_refuse(error, "--%s %s: the value is too long", name, change.key);
    int index = 0;
    while (index < request->chip_change_count &&
           strcmp(request->chip_changes[index].key, change.key) != 0)
        index++;
    if (index == MAX_CHIP_CHANGES)
        return aiv_refuse(error, "--%s may be given %d times; for more, write a chip file", name,
                          MAX_CHIP_CHANGES);
    request->chip_change_count += index == request->chip_change_count;
    request->chip_changes[index] = change;
    return true;
}

static bool choose_switch(const char *name, const char *choices, int on, const char *text,
                          Switch *choice, AivError *error) {
    int position = 0;
    if (!option_choose(name, choices, text, &position, error))
        return false;
    *choice = position == on ? SWITCH_ON : SWITCH_OFF;
    return true;
}

SETTER(set_l2) {
    return choose_switch(name, L2_CHOICES, 1, text, &request->warm_l2, error);
}

SETTER(set_simt_stores) {
    return choose_switch(name, STORE_CHOICES, 1, text, &request->masked_simt_stores, error);
}

SETTER(set_auto_sync) {
    return needs_operator(request, name, error) &&
           choose_switch(name, SYNC_CHOICES, 0, text, &request->auto_sync, error);
}

SETTER(set_tiling_load) {
    int position = request->tiling_load;
    bool ok = needs_operator(request, name, error) &&
              option_choose(name, LOAD_CHOICES, text, &position, error);
    request->tiling_load = position;
    return ok;
}

SETTER(set_trace) {
    int position = request->trace;
    bool ok = option_choose(name, TRACE_CHOICES, text, &position, error);
    request->trace = position;
    return ok;
}

SETTER(set_max_trace_rows) {
    return text_integer_within(dashed(name).text, text, 1, INT64_MAX, &request->max_trace_rows,
                               error);
}

SETTER(set_max_instructions) {
    return text_integer_within(dashed(name).text, text, 1, INT64_MAX, &request->max_instructions,
                               error);
}

SETTER(set_timeout) {
    return text_real_within(dashed(name).text, text, 0.01, 1e9, &request->timeout_seconds, error);
}

SETTER(set_first_launch) {
    (void)name, (void)text, (void)error;
    request->first_launch = SWITCH_ON;
    return true;
}

SETTER(set_release_reserves) {
    (void)name, (void)text, (void)error;
    request->release_reserves = SWITCH_ON;
    return true;
}

SETTER(set_keep_going) {
    (void)name, (void)text, (void)error;
    return request->keep_going = true;
}

SETTER(set_timing_only) {
    (void)name, (void)text, (void)error;
    return request->timing_only = true;
}

const Option problem_options[] = {
    {"shape", "326x326", "Shape of the inputs; commas work too", set_shape},
    {"dtype", "NAME",
     "Element type, such as int8, fp16 or bfloat16. Default float32, or the input file's",
     set_dtype},
    {"diagonal", "K", "Which diagonal; above 0 is above the main one", set_named_setting},
    {"iterations", "N", "How many iterations, for an operator that has them", set_named_setting},
    {"input", "[NAME=]FILE", "An input: .npy, or raw bytes with --shape and --dtype", set_input},
    {"seed", "N", "Seed of the inputs that have no file", set_seed},
    {"range", "LOW,HIGH[,...]", "Range of their values, and any to mix in, such as nan", set_range},
    {0},
};

const Option tiling_options[] = {
    {"variant", "NAME", "Another kernel for the same operator", set_variant},
    {"cores", "N", "Override the tiling: blocks launched", set_named_setting},
    {"tile", "N", "Override the tiling: elements a tile", set_named_setting},
    {"buffers", "N", "Override the tiling: buffers a queue", set_named_setting},
    {"threads", "N", "Override the tiling: SIMT threads", set_named_setting},
    {"set", "NAME=VALUE", "Any setting that `aivsim ops TARGET` lists", set_any_setting},
    {"tiling", "FILE.bin", "Use a ready tiling record", set_tiling},
    {0},
};

const Option chip_options[] = {
    {"chip", "NAME|FILE.ini",
     "A part that `aivsim chips` lists, 950, 910b, a chip file or a CANN platform file", set_chip},
    {"chip-set", "KEY=VALUE", "Change one parameter of the chip", set_chip_change},
    {0},
};

const Option simulation_options[] = {
    {"l2", L2_CHOICES, "Whether the inputs start in L2. Default cold", set_l2},
    {"first-launch", NULL, "Time a process's first launch of the kernel, not a repeat",
     set_first_launch},
    {"simt-stores", STORE_CHOICES,
     "How a conditional SIMT store to UB is compiled; masked needs 32-byte alignment",
     set_simt_stores},
    {"tiling-load", LOAD_CHOICES, "How the kernel fetches its tiling record. Default ub",
     set_tiling_load},
    {"auto-sync", SYNC_CHOICES, "The compiler's automatic synchronisation", set_auto_sync},
    {"release-reserves", NULL, "950: give the kernel the UB of the VF stack and the library",
     set_release_reserves},
    {"keep-going", NULL, "Record a fault and carry on", set_keep_going},
    {"max-instructions", "N", "Past this many, the kernel is taken to spin. Default 2 billion",
     set_max_instructions},
    {"timeout", "SECONDS", "The same for an operator's C that makes no call. Default 10",
     set_timeout},
    {0},
};

const Option timing_only_options[] = {
    {"timing-only", NULL, "The same cycles, no values", set_timing_only},
    {0},
};

const Option output_options[] = {
    {"output", "[NAME=]FILE", "Write an output: .npy, or else raw bytes", set_output},
    {0},
};

const Option trace_options[] = {
    {"trace", TRACE_CHOICES, "How much to store besides the run and its faults", set_trace},
    {"max-trace-rows", "N", "Past this many, a trace keeps less detail. Default 20 million",
     set_max_trace_rows},
    {0},
};
