/* Where garbage came from. One source line and one buffer are one origin, which describes the first
 * such read. */
#pragma once

#include "sim/base/array.h"
#include "sim/exec/garbage.h"

/* Memory uses the marks above the origins' for itself. */
enum { MOST_ORIGINS = 4096 };

typedef struct Origin {
    FaultKind kind; /* of the report: uninitialised_read or buffer_overrun */
    const AivSite *site;
    int64_t key; /* tells apart those of one line */
    char *text;  /* a clause that follows "it comes from", and its lines of help */
} Origin;

typedef ARRAY(Origin) Origins;

/* The mark of the instruction's origin of this kind and key; or NO_GARBAGE, if it must be added. */
Garbage origins_find(const Exec *exec, FaultKind kind, int64_t key);

/* The format says what the instruction did, after its name and "which". */
AIV_PRINTF(4, 5)
Garbage origins_add(Exec *exec, FaultKind kind, int64_t key, const char *format, ...);

/* Reports garbage that matters. `place` gives the address, and `sentence` the first line. */
void origins_report(Exec *exec, Garbage garbage, FaultSpec place, const char *sentence);

void origins_free(Origins *origins);
