/* A sweep over -D or --const has a target for each way of building the source. All are opened in
 * the parent, so that each is compiled once, and its workers are alike. */
#pragma once

#include "analysis/run/request.h"

typedef struct Rebuild {
    uint64_t hash; /* of its options */
    Target target;
    AivError refusal; /* unless its status is AIV_OK: why it does not open */
    struct Rebuild *next;
} Rebuild;

/* Whether such a value is swept as a range, as 1:8 is and std::min is not. */
bool rebuild_takes_ranges(const char *values);

/* Opens the target as the source has it, leaving out the options that have lists; or, if it does
 * not compile without them, with their first values. `kept` holds those, and must outlast it. */
bool rebuild_open_first(Target *target, const char *name, const BuildOptions *given, Words *kept,
                        AivError *error);

/* Points the request at the target for its build options, which is added to the list if it is new.
 * One that does not compile becomes the request's refusal. */
bool rebuild_for(Rebuild **list, Request *request, AivError *error);

void rebuild_free(Rebuild *list);
