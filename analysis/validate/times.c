#include "analysis/validate/times.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "sim/base/text.h"

const char *time_name(TimeKind kind) {
    static const char *const names[] = {"task", "aiv", "vec", "scalar", "mte2", "mte3"};
    return names[kind];
}

Times times_none(void) {
    return (Times){{NAN, NAN, NAN, NAN, NAN, NAN}};
}

Times times_of(const Result *result, bool per_block) {
    const Outcome *outcome = &result->outcome;
    int64_t cycles[TIME_COUNT] = {0};
    for (size_t i = 0; i < outcome->cores.count; i++) {
        const CoreTotals *core = &outcome->cores.items[i];
        cycles[TIME_AIV] += core->active_cycles;
        cycles[TIME_VEC] += core->pipes[AIV_V].busy_cycles;
        cycles[TIME_SCALAR] += core->pipes[AIV_S].busy_cycles;
        cycles[TIME_MTE2] += core->pipes[AIV_MTE2].busy_cycles;
        cycles[TIME_MTE3] += core->pipes[AIV_MTE3].busy_cycles;
    }
    int64_t count = aiv_max(1, per_block ? result->setup.blocks : (int64_t)outcome->cores.count);
    Times times = {{[TIME_TASK] = result_microseconds(result)}};
    for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++)
        times.us[kind] = chip_microseconds(&result->setup.chip, cycles[kind]) / (double)count;
    return times;
}

Times times_scaled(Times times, double scale) {
    times.us[TIME_TASK] += times.us[TIME_AIV] * (scale - 1);
    for (TimeKind kind = TIME_AIV; kind < TIME_COUNT; kind++)
        times.us[kind] *= scale;
    return times;
}

bool time_parse(const char *column, const char *text, double *us, AivError *error) {
    *us = NAN;
    if (!*text || strcasecmp(text, "NA") == 0 || strcasecmp(text, "N/A") == 0 ||
        strcasecmp(text, "NaN") == 0)
        return true;
    return (text_parse_real(text, us) && isfinite(*us) && *us >= 0) ||
           aiv_refuse(error, "%s must be a number, at least 0, not '%s'%s", column, text,
                      strchr(text, ',') ? "; write a decimal point, and no thousands separator"
                                        : "");
}

double times_error_pct(const Times *measured, const Times *predicted, TimeKind kind) {
    return measured->us[kind] > 0 ? 100 * (predicted->us[kind] / measured->us[kind] - 1) : NAN;
}
