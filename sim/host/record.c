/* The tiling record, and what the user changes in it. */
#include "sim/host/record.h"

#include <inttypes.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"

void aiv_set_record(AivPlan *plan, const void *record, size_t bytes, const AivField *fields) {
    plan->fields = fields;
    plan->record_bytes = bytes;
    if (bytes <= sizeof plan->record)
        memmove(plan->record, record, bytes);
}

static bool check_record(const Job *job, AivError *error) {
    const AivPlan *plan = &job->plan;
    if (plan->record_bytes > sizeof plan->record)
        return aiv_refuse(error, "the tiling record of %s has %zu bytes; the limit is %zu",
                          job->op->name, plan->record_bytes, sizeof plan->record);
    for (const AivField *field = plan->fields; field && field->name; field++)
        if (field->dtype >= AIV_DTYPE_COUNT ||
            field->offset + (size_t)aiv_dtype_bytes(field->dtype) > plan->record_bytes)
            return aiv_refuse(error, "field %s lies outside the tiling record of %s", field->name,
                              job->op->name);
    return true;
}

static bool replace_record(Job *job, const JobRequest *request, AivError *error) {
    AivPlan *plan = &job->plan;
    /* The framework may pad a record to whole words. */
    size_t padded = (size_t)aiv_align_up((int64_t)plan->record_bytes, sizeof(int64_t));
    if (request->record_bytes != plan->record_bytes && request->record_bytes != padded)
        return aiv_refuse(error, "the tiling record has %zu bytes, but that of %s on %s has %zu",
                          request->record_bytes, job->op->name, request->chip->name,
                          plan->record_bytes);
    memcpy(plan->record, request->record, plan->record_bytes);
    return true;
}

static bool refuse_field(const Job *job, const char *name, AivError *error) {
    Nearest nearest = {.word = name};
    for (const AivField *field = job->plan.fields; field && field->name; field++)
        nearest_consider(&nearest, field->name);
    return aiv_refuse(error, "%s has no setting '%s', and its tiling record no such field%s",
                      job->op->name, name,
                      *nearest.name ? nearest_hint(&nearest).text : "; `aivsim tiling` lists them");
}

/* A nested field may be named without what holds it, if that leaves no doubt. */
static const AivField *find_field(const Job *job, const char *name, AivError *error) {
    const AivField *found = NULL, *other = NULL;
    for (const AivField *field = job->plan.fields; field && field->name; field++) {
        if (strcmp(field->name, name) == 0)
            return field;
        if (text_has_suffix(field->name, text_short(".%s", name).text) ||
            strcasecmp(field->name, name) == 0)
            *(found ? &other : &found) = field;
    }
    if (other)
        aiv_refuse(error, "--set %s could mean %s or %s", name, found->name, other->name);
    else if (!found)
        refuse_field(job, name, error);
    return other ? NULL : found;
}

static bool replace_field(Job *job, const SettingValue *given, AivError *error) {
    const AivField *field = find_field(job, given->name, error);
    if (!field)
        return false;
    AivDtype dtype = dtype_part(field->dtype);
    ShortText text =
        given->is_real ? text_short("%.17g", given->real) : text_short("%" PRId64, given->value);
    uint64_t bits = 0;
    if (!dtype_bits_parse(dtype, text.text, &bits, error))
        return error_prefix(error, "--set %s: ", given->name);
    memcpy(job->plan.record + field->offset, &bits, (size_t)aiv_dtype_bytes(dtype));
    if (job->setting_count == MAX_SETTINGS)
        return aiv_refuse(error, "a run takes at most %d settings", MAX_SETTINGS);
    job->settings[job->setting_count++] = *given;
    return true;
}

bool record_settle(Job *job, const JobRequest *request, bool *changed, AivError *error) {
    *changed = request->record != NULL;
    if (!check_record(job, error) || (request->record && !replace_record(job, request, error)))
        return false;
    for (const SettingValue *at = request->settings;
         at < request->settings + request->setting_count; at++) {
        if (operator_find_setting(job->op, at->name))
            continue;
        if (!replace_field(job, at, error))
            return false;
        *changed = true;
    }
    return true;
}
