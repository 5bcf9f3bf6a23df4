/* The options that overrule the operator's own choices. */
#include <string.h>

#include "analysis/run/options/option.h"
#include "sim/host/attribute.h"

SETTER(set_variant) {
    TextList choices = {""};
    int position = 0;
    if (!option_needs_operator(request, name, error))
        return false;
    const AivOperator *op = request->target->op;
    for (int i = 0; i < COUNT_OF(op->variants) && op->variants[i]; i++)
        text_list_add(&choices, "|", op->variants[i]);
    if (!*choices.text)
        return aiv_refuse(error, "--%s: %s has no variants", name, op->name);
    if (!option_choose(name, choices.text, text, &position, error))
        return false;
    request->variant = op->variants[position];
    return true;
}

/* Whether the operator declares the setting, and takes the value, is for its job to say. */
static bool put_setting(Request *request, const char *name, SettingValue setting, AivError *error) {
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
    snprintf(setting.name, sizeof setting.name, "%s", name);
    request->settings[index] = setting;
    return true;
}

bool request_set_setting(Request *request, const char *name, int64_t value, AivError *error) {
    return put_setting(request, name, (SettingValue){.value = value, .given = true}, error);
}

/* What the operator does not declare as a setting may be an attribute, or a field. */
static bool take_setting(Request *request, const char *what, const char *name, const char *text,
                         AivError *error) {
    const AivOperator *op = request->target->op;
    bool undeclared = op && !operator_find_setting(op, name);
    if (undeclared && attribute_find(op, name))
        return request_set_attribute(request, name, text, error);
    SettingValue setting = {.given = true};
    bool whole = text_parse_integer(text, &setting.value),
         field = undeclared && op->settable_fields;
    setting.is_real = !whole && field && text_parse_real(text, &setting.real);
    return whole || setting.is_real
               ? put_setting(request, name, setting, error)
               : aiv_refuse(error, "%s must be a %snumber, not '%s'%s", what, field ? "" : "whole ",
                            text,
                            strpbrk(text, ",:") ? "; `aivsim sweep` takes lists and ranges" : "");
}

bool option_set_setting(Request *request, const char *name, const char *text, AivError *error) {
    return option_needs_operator(request, name, error) &&
           take_setting(request, option_dashed(name).text, name, text, error);
}

SETTER(set_any_setting) {
    char key[MAX_NAME_BYTES];
    const char *value = option_split_pair(name, text, key, error);
    return value && take_setting(request, text_short("--%s %s", name, key).text, key, value, error);
}

SETTER(set_tiling) {
    request->tiling_path = text;
    return option_needs_operator(request, name, error);
}

const Option tiling_options[] = {
    {"variant", "NAME", "Another kernel for the same operator", set_variant},
    {"cores", "N",
     "Override the tiling: blocks launched. For a folder: the cores that its tiling is told",
     option_set_setting},
    {"tile", "N", "Override the tiling: elements a tile", option_set_setting},
    {"buffers", "N", "Override the tiling: buffers a queue", option_set_setting},
    {"threads", "N", "Override the tiling: SIMT threads", option_set_setting},
    {"set", "NAME=VALUE",
     "Any setting that `aivsim ops TARGET` lists. For a folder: a field of its record, replaced "
     "after the tiling",
     set_any_setting},
    {"tiling", "FILE.bin", "Use a ready tiling record", set_tiling},
    {0},
};
