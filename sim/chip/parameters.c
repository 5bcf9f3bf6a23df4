#include "sim/chip/parameters.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "sim/base/text.h"

static const ChipParameter parameters[CHIP_PARAMETER_COUNT] = {
#define INTEGER(name, unit, least, most, meaning) \
    {#name, unit, meaning, true, least, most, offsetof(Chip, name)},
#define REAL(name, unit, least, most, meaning) \
    {#name, unit, meaning, false, least, most, offsetof(Chip, name)},
#include "sim/chip/parameters/all.def"
#undef INTEGER
#undef REAL
};

const ChipParameter *chip_parameter(int index) {
    return &parameters[index];
}

int chip_find_parameter(const char *name) {
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (strcasecmp(name, parameters[i].name) == 0)
            return i;
    return -1;
}

const char *parameter_status_name(ParameterStatus status) {
    static const char *const names[] = {
        [PARAMETER_ABSENT] = "absent",     [PARAMETER_DOCUMENTED] = "documented",
        [PARAMETER_MEASURED] = "measured", [PARAMETER_FITTED] = "fitted",
        [PARAMETER_ASSUMED] = "assumed",   [PARAMETER_FILE] = "file",
        [PARAMETER_SET] = "set",
    };
    return names[status];
}

double chip_value(const Chip *chip, int index) {
    const void *member = (const char *)chip + parameters[index].offset;
    return parameters[index].integer ? (double)*(const int64_t *)member : *(const double *)member;
}

void chip_set_value(Chip *chip, int index, double value) {
    const ChipParameter *parameter = &parameters[index];
    void *member = (char *)chip + parameter->offset;
    value = fmin(fmax(value, parameter->least), parameter->most);
    if (parameter->integer)
        *(int64_t *)member = llround(value);
    else
        *(double *)member = value;
}

void chip_remove(Chip *chip, int index) {
    memset((char *)chip + parameters[index].offset, 0, sizeof(int64_t));
    chip->origins[index] = (ParameterOrigin){PARAMETER_ABSENT};
}

static bool refuse_key(const Chip *chip, const char *key, AivError *error) {
    Nearest nearest = {.word = key};
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (chip_has(chip, i))
            nearest_consider(&nearest, parameters[i].name);
    return aiv_refuse(error, "unknown chip parameter '%s' (`aivsim chips NAME` lists them)%s", key,
                      nearest_hint(&nearest).text);
}

static bool parse_value(const ChipParameter *parameter, const char *text, double *value,
                        AivError *error) {
    if (!parameter->integer)
        return text_real_within(parameter->name, text, parameter->least, parameter->most, value,
                                error);
    int64_t whole = 0;
    bool ok = text_integer_within(parameter->name, text, (int64_t)parameter->least,
                                  (int64_t)parameter->most, &whole, error);
    *value = (double)whole;
    return ok;
}

bool chip_define(Chip *chip, const char *key, const char *text, const ParameterOrigin *origin,
                 AivError *error) {
    int index = chip_find_parameter(key);
    if (index < 0)
        return refuse_key(chip, key, error);
    ShortText product;
    double value;
    if (text[0] == 'x' && text_parse_real(text + 1, &value)) {
        value *= chip_value(chip, index);
        product = text_short("%.15g", parameters[index].integer ? round(value) : value);
        text = product.text;
    }
    if (!parse_value(&parameters[index], text, &value, error))
        return false;
    chip_set_value(chip, index, value);
    chip->origins[index] = *origin;
    return true;
}

bool chip_override(Chip *chip, const char *key, const char *text, const ParameterOrigin *origin,
                   AivError *error) {
    int index = chip_find_parameter(key);
    if (index >= 0 && !chip_has(chip, index))
        return aiv_refuse(error, "%s has no parameter %s: architecture %d lacks that unit",
                          chip->name, key, chip_own_arch(chip));
    return chip_define(chip, key, text, origin, error);
}

bool chip_set(Chip *chip, const char *key, const char *value, AivError *error) {
    return chip_override(chip, key, value, &(ParameterOrigin){.status = PARAMETER_SET}, error);
}

bool chip_check(const Chip *chip, AivError *error) {
    if (chip->ub_bytes % UB_BLOCK_BYTES || chip->ub_reserve_bytes % UB_BLOCK_BYTES)
        return aiv_refuse(error,
                          "ub_bytes (%" PRId64 ") and ub_reserve_bytes (%" PRId64
                          ") must be multiples of %d",
                          chip->ub_bytes, chip->ub_reserve_bytes, UB_BLOCK_BYTES);
    if (chip->ub_reserve_bytes + chip->simt_dcache_min_bytes >= chip->ub_bytes)
        return aiv_refuse(error,
                          "ub_reserve_bytes (%" PRId64 ") and simt_dcache_min_bytes (%" PRId64
                          ") leave nothing of ub_bytes (%" PRId64 ")",
                          chip->ub_reserve_bytes, chip->simt_dcache_min_bytes, chip->ub_bytes);
    if (chip->simt_dcache_min_bytes > chip->simt_dcache_max_bytes)
        return aiv_refuse(error,
                          "simt_dcache_min_bytes (%" PRId64
                          ") is above simt_dcache_max_bytes (%" PRId64 ")",
                          chip->simt_dcache_min_bytes, chip->simt_dcache_max_bytes);
    return true;
}
