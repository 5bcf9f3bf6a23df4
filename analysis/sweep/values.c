#include "analysis/sweep/values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/text.h"

/* Lets 0.1:0.3:0.1 reach its end, though no double is 0.1. */
static const double ROUNDING_SLACK = 1e-12;

typedef struct Range {
    double first, last, step;
    bool multiplies;
    bool whole; /* all three are integers, and so is every value */
} Range;

static bool read_number(char *text, double *value, bool *whole) {
    if (!text || !text_parse_real(text_trim(text), value) || !(fabs(*value) < 0x1p53))
        return false;
    *whole &= *value == trunc(*value);
    return true;
}

static bool read_range(const char *text, Range *range, AivError *error) {
    ShortText copy = text_short("%s", text);
    char *rest = copy.text, *first = strsep(&rest, ":"), *last = strsep(&rest, ":");
    *range = (Range){.step = 1, .whole = true};
    range->multiplies = rest && text_after_prefix(rest = text_trim(rest), "x");
    if (strlen(copy.text) + 1 == sizeof copy.text ||
        !read_number(first, &range->first, &range->whole) ||
        !read_number(last, &range->last, &range->whole) ||
        (rest && !read_number(rest + range->multiplies, &range->step, &range->whole)))
        return aiv_refuse(error, "'%s' is not a range; write one as 1024:8192:512 or 256:16384:x2",
                          text);
    if (range->last < range->first)
        return aiv_refuse(error, "the range %s ends below its start", text);
    if (range->multiplies && (range->step <= 1 || range->first <= 0))
        return aiv_refuse(error, "the range %s needs a start above 0 and a factor above 1", text);
    return range->step > 0 || aiv_refuse(error, "the range %s needs a step above 0", text);
}

static bool expand_range(const char *text, int64_t limit, TakeValue *take, void *context,
                         AivError *error) {
    Range range;
    if (!read_range(text, &range, error))
        return false;
    double steps = range.multiplies ? log(range.last / range.first) / log(range.step)
                                    : (range.last - range.first) / range.step;
    if (steps >= (double)limit)
        return aiv_refuse(error, "the range %s has %.0f values, and the limit is %" PRId64, text,
                          floor(steps) + 1, limit);
    double end = range.last + (range.whole ? 0 : fabs(range.last) * ROUNDING_SLACK);
    double value = range.first;
    for (int64_t index = 1; value <= end && index <= limit; index++) {
        if (!take(context, text_short("%.*g", range.whole ? 16 : 12, value).text, error))
            return false;
        value = range.multiplies ? value * range.step : range.first + (double)index * range.step;
    }
    return true;
}

static size_t item_length(const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth > 0 || text[length] != ','); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return length;
}

bool values_expand(const char *text, bool ranges, int64_t limit, TakeValue *take, void *context,
                   AivError *error) {
    for (const char *rest = text;; rest++) {
        size_t length = item_length(rest);
        char *copy = strndup(rest, length);
        if (!copy)
            return error_memory(error);
        const char *item = text_trim(copy);
        bool ok = !*item ? aiv_refuse(error, "the list '%s' has an empty item", text)
                  : ranges && strchr(item, ':') ? expand_range(item, limit, take, context, error)
                                                : take(context, item, error);
        free(copy);
        rest += length;
        if (!ok || !*rest)
            return ok;
    }
}
