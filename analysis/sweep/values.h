/* The values of an option in a sweep: a list `1,2,4`, whose items may be ranges. A range
 * `1024:8192:512` adds its step, which is 1 if left out, and `256:16384:x2` multiplies. It starts
 * at its first number and stops at the last value that is not above its second. */
#pragma once

#include <aivsim/types.h>

typedef bool TakeValue(void *context, const char *value, AivError *error);

/* Calls `take` on each value in turn, until it fails. A comma in brackets separates nothing. With
 * `ranges` false, a colon is ordinary text. Refuses a range of more than `limit` values. */
bool values_expand(const char *text, bool ranges, int64_t limit, TakeValue *take, void *context,
                   AivError *error);
