#include "analysis/validate/families.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/validate/kernels/kernels.h"
#include "sim/base/text.h"

typedef enum L2Start { COLD, WARM } L2Start;

static const struct Family {
    const AivOperator *op;
    L2Start l2;
} family_list[FAMILY_COUNT] = {
#define KERNEL(name, l2) {&name##_benchmark, l2},
#include "analysis/validate/kernels/kernels.def"
#undef KERNEL
};

static const char per_block[] = "pipe_times_per_block";

/* Settings that give a default, repeat what another column says, or describe the measuring. */
static const char *const remarks[] = {
    "l2=normal",      "order=whole", "order=same",         "style=hybrid", "style=pure_simt",
    "rows_unaligned", "vendor_op",   "harness_flushes_l2", "mean_of_3",    per_block,
};

bool board_run_is_per_block(const BoardRun *run) {
    return strcasestr(run->settings, per_block) != NULL;
}

static bool set_number(Request *request, const char *name, const char *text, AivError *error) {
    int64_t value = 0;
    if (text_has_suffix(text, ".0")) /* as pandas saves a column that has empty cells */
        return set_number(request, name, text_short("%.*s", (int)strlen(text) - 2, text).text,
                          error);
    return !*text || (text_integer_within(name, text, INT64_MIN, INT64_MAX, &value, error) &&
                      request_set_setting(request, name, value, error));
}

/* `name=number` sets the number. `word` and `name=word` switch on the setting of that word. */
static bool take_setting(Request *request, char *text, AivError *error) {
    for (int i = 0; i < COUNT_OF(remarks); i++)
        if (strcasecmp(text, remarks[i]) == 0)
            return true;
    /* That tool times the application as it runs, and so a launch that nothing has warmed up. */
    if (strcasecmp(text, "tool=msprof_application") == 0)
        return request_set(request, "first-launch", NULL, error);
    char *rest = text, *name = text_trim(strsep(&rest, "="));
    const char *value = rest ? text_trim(rest) : name;
    if (strcasecmp(name, "variant") == 0)
        return request_set(request, "variant", value, error);
    if (rest && operator_find_setting(request->target->op, name))
        return set_number(request, name, value, error);
    if (operator_find_setting(request->target->op, value))
        return request_set_setting(request, value, 1, error);
    return aiv_refuse(error, "the kernel of %s has no setting '%s%s%s'", request->target->name,
                      name, rest ? "=" : "", rest ? value : "");
}

static bool take_settings(Request *request, const char *settings, AivError *error) {
    char copy[1024], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", settings) >= (int)sizeof copy)
        return aiv_refuse(error, "the settings are longer than %zu characters", sizeof copy - 1);
    while (rest) {
        char *text = text_trim(strsep(&rest, ";"));
        if (*text && !take_setting(request, text, error))
            return false;
    }
    return true;
}

/* A type such as struct16B becomes bytes, with a last dimension of 16. */
static bool take_type(Request *request, const BoardRun *run, AivError *error) {
    const char *size = text_after_prefix(run->dtype, "struct");
    if (size)
        return request_set(request, "dtype", "uint8", error) &&
               request_set(request, "shape",
                           text_short("%sx%.*s", run->shape, (int)strcspn(size, "Bb"), size).text,
                           error);
    return (!*run->dtype || request_set(request, "dtype", run->dtype, error)) &&
           (!*run->shape || request_set(request, "shape", run->shape, error));
}

/* The row's shape is that of the indices, and its type that of the table. */
static bool describe_gather(Request *request, AivError *error) {
    TensorRequest *index = request_tensor(request, (TensorPlace){SIDE_INPUT, 0}, error);
    TensorRequest *table = request_tensor(request, (TensorPlace){SIDE_INPUT, 1}, error);
    if (!index || !table)
        return false;
    for (int i = 0; i < request->setting_count; i++)
        if (strcasecmp(request->settings[i].name, "table_elems") == 0) {
            int64_t entries = request->settings[i].value;
            table->has_shape = index->has_dtype = true;
            table->type.shape = (AivShape){1, {entries}};
            index->type.dtype = AIV_UINT32;
            index->range = (ValueRange){true, 0, (double)entries - 1};
            return true;
        }
    return aiv_refuse(error, "the settings lack table_elems");
}

static int find_family(const char *name, AivError *error) {
    Nearest nearest = {.word = name};
    for (int i = 0; i < FAMILY_COUNT; i++) {
        if (strcasecmp(name, family_list[i].op->name) == 0)
            return i;
        nearest_consider(&nearest, family_list[i].op->name);
    }
    aiv_refuse(error, "the row has no target, and there is no kernel for the family '%s'%s", name,
               nearest_hint(&nearest).text);
    return -1;
}

bool family_request(Families *families, const BoardRun *run, Request *request, AivError *error) {
    if (run->target && *run->target)
        return row_target_request(&families->named, run, request, error);
    int family = find_family(run->family, error);
    if (family < 0)
        return false;
    Target *target = &families->targets[family];
    if (!target->op && !target_from_operator(target, family_list[family].op, error))
        return false;
    *request = request_for(target);
    request->timing_only = true;
    request->warm_l2 = family_list[family].l2 == WARM ? SWITCH_ON : SWITCH_OFF;
    return request_set(request, "chip", run->chip, error) && take_type(request, run, error) &&
           set_number(request, "cores", run->cores, error) &&
           set_number(request, "tile_bytes", run->tile_bytes, error) &&
           set_number(request, "buffers", run->buffers, error) &&
           take_settings(request, run->settings, error) &&
           (family != FAMILY_simt_gather_random || describe_gather(request, error)) &&
           row_options_apply(&families->named, run, request, error);
}

void families_free(Families *families) {
    if (!families)
        return;
    for (int i = 0; i < COUNT_OF(families->targets); i++)
        target_close(&families->targets[i]);
    row_targets_close(&families->named);
    free(families);
}
