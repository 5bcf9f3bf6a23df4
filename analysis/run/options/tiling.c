/* The options that overrule the operator's own choices. */
#include <string.h>

#include "analysis/run/options/option.h"

SETTER(set_variant) {
    char choices[MAX_NAME_LIST_BYTES] = "";
    int position = 0;
    if (!option_needs_operator(request, name, error))
        return false;
    const AivOperator *op = request->target->op;
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        option_list_name(choices, "|", op->variants[i]);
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
    request->settings[index] = (SettingValue){.value = value, .given = true};
    snprintf(request->settings[index].name, MAX_NAME_BYTES, "%s", name);
    return true;
}

static bool read_setting(const char *what, const char *text, int64_t *value, AivError *error) {
    return text_parse_integer(text, value) ||
           aiv_refuse(error, "%s must be a whole number, not '%s'%s", what, text,
                      strpbrk(text, ",:") ? "; `aivsim sweep` takes lists and ranges" : "");
}

bool option_set_setting(Request *request, const char *name, const char *text, AivError *error) {
    int64_t value = 0;
    return option_needs_operator(request, name, error) &&
           read_setting(option_dashed(name).text, text, &value, error) &&
           request_set_setting(request, name, value, error);
}

SETTER(set_any_setting) {
    char key[MAX_NAME_BYTES];
    int64_t value = 0;
    const char *digits = option_split_pair(name, text, key, error);
    return digits && read_setting(text_short("--%s %s", name, key).text, digits, &value, error) &&
           request_set_setting(request, key, value, error);
}

SETTER(set_tiling) {
    request->tiling_path = text;
    return option_needs_operator(request, name, error);
}

const Option tiling_options[] = {
    {"variant", "NAME", "Another kernel for the same operator", set_variant},
    {"cores", "N", "Override the tiling: blocks launched", option_set_setting},
    {"tile", "N", "Override the tiling: elements a tile", option_set_setting},
    {"buffers", "N", "Override the tiling: buffers a queue", option_set_setting},
    {"threads", "N", "Override the tiling: SIMT threads", option_set_setting},
    {"set", "NAME=VALUE", "Any setting that `aivsim ops TARGET` lists", set_any_setting},
    {"tiling", "FILE.bin", "Use a ready tiling record", set_tiling},
    {0},
};
