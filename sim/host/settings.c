/* An operator's settings and variants: what it declares, what the user gave, and what was used. */
#include "sim/host/settings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const AivSetting *operator_find_setting(const AivOperator *op, const char *name) {
    for (const AivSetting *setting = op->settings; setting && setting->name; setting++)
        if (strcasecmp(setting->name, name) == 0)
            return setting;
    return NULL;
}

static SettingValue *find_value(Job *job, const char *name) {
    for (int i = 0; i < job->setting_count; i++)
        if (strcmp(job->settings[i].name, name) == 0)
            return &job->settings[i];
    return NULL;
}

/* Keeps the values in the order of the declarations. */
static void store_value(Job *job, const AivSetting *setting, int64_t value, bool given) {
    SettingValue *place = find_value(job, setting->name);
    if (!place) {
        place = &job->settings[job->setting_count++];
        for (; place > job->settings && operator_find_setting(job->op, place[-1].name) > setting;
             place--)
            *place = place[-1];
    }
    *place = (SettingValue){.value = value, .given = given};
    snprintf(place->name, sizeof place->name, "%s", setting->name);
}

bool operator_check_setting(const AivOperator *op, const char *name, int64_t value,
                            AivError *error) {
    const AivSetting *setting = operator_find_setting(op, name);
    if (!setting && op->settable_fields)
        return true;
    if (!setting) {
        TextList list = {""};
        for (setting = op->settings; setting && setting->name; setting++)
            text_list_add(&list, ", ", setting->name);
        return aiv_refuse(error, "%s has no setting '%s'; it has %s", op->name, name,
                          list.text[0] ? list.text : "none");
    }
    if (setting->min != 0 || setting->max != 0) {
        bool low = value < setting->min;
        if (low || value > setting->max)
            return aiv_refuse(error, "%s must be at %s %" PRId64 " for %s, not %" PRId64,
                              setting->name, low ? "least" : "most",
                              low ? setting->min : setting->max, op->name, value);
    }
    return true;
}

static bool take_setting(Job *job, const SettingValue *given, AivError *error) {
    const AivSetting *setting = operator_find_setting(job->op, given->name);
    if (!operator_check_setting(job->op, given->name, given->value, error))
        return false;
    if (setting)
        store_value(job, setting, given->value, true);
    return true;
}

static bool take_variant(Job *job, const char *name, AivError *error) {
    const AivOperator *op = job->op;
    TextList list = {""};
    job->problem.variant = op->variants[0];
    for (int i = 0; name && i < COUNT_OF(op->variants) && op->variants[i]; i++) {
        if (strcasecmp(op->variants[i], name) == 0) {
            job->problem.variant = op->variants[i];
            return true;
        }
        text_list_add(&list, ", ", op->variants[i]);
    }
    return !name || aiv_refuse(error, "%s has no variant '%s'; it has %s", op->name, name,
                               list.text[0] ? list.text : "none");
}

bool settings_take(Job *job, const JobRequest *request, AivError *error) {
    for (int i = 0; job->op->settings && job->op->settings[i].name; i++)
        if (i == MAX_SETTINGS)
            return aiv_refuse(error, "%s declares more than %d settings", job->op->name,
                              MAX_SETTINGS);
    for (int i = 0; i < request->setting_count; i++)
        if (!take_setting(job, &request->settings[i], error))
            return false;
    return take_variant(job, request->variant, error);
}

int64_t aiv_setting(const AivProblem *problem, const char *name, int64_t fallback) {
    Job *job = problem->job;
    const SettingValue *known = find_value(job, name);
    if (known && known->given)
        return known->value;
    const AivSetting *setting = job->tiling_done ? NULL : operator_find_setting(job->op, name);
    if (setting)
        store_value(job, setting, fallback, false);
    return fallback;
}

bool aiv_setting_given(const AivProblem *problem, const char *name) {
    const SettingValue *known = find_value(problem->job, name);
    return known && known->given;
}

bool aiv_variant_is(const AivProblem *problem, const char *name) {
    return problem->variant && strcmp(problem->variant, name) == 0;
}
