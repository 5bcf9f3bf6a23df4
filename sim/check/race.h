/* Finds races: conflicting accesses that no flag, lock or barrier orders, whether or not this run's
 * timing let them do harm. Races between the threads of one SIMT function are that unit's to find.
 */
#pragma once

#include "sim/check/ledger.h"
#include "sim/exec/exec.h"

typedef struct Touch {
    TouchKind kind;
    int32_t tensor; /* or IN_UB */
    int64_t start, bytes;
    const uint8_t *data; /* that is about to be written; NULL for a read, or without values */
    bool signals;        /* the instruction says that these are words by which cores signal */
    bool echoes;         /* of a scalar store: GM, or another core's cache, has its bytes already */
} Touch;

/* Compares an access with earlier ones, and records it. Call it before memory changes. */
void race_check(Exec *exec, const Touch *touch);

/* False if the present instruction has recorded no access to these bytes of GM. */
bool race_may_have_touched(const Exec *exec, const Touch *touch);

/* True if memory already holds what a touch is about to write from `start` up to `end`. */
bool touch_changes_nothing(const Exec *exec, const Touch *touch, int64_t start, int64_t end);

/* "reads", and "GM x + 404" */
const char *touch_verb(TouchKind kind);
Phrase touch_phrase(const Exec *exec, const Touch *touch, int64_t address);

/* The earlier side of a race. */
typedef struct Rival {
    const Column *column;
    const Run *run;
    int64_t address; /* the first that both touch */
    bool harmless;
} Rival;

void race_report(Exec *exec, const Touch *touch, const Rival *rival);

/* The line that ends the message of a harmless race, with its line break; else "". */
const char *race_harmless_note(const Exec *exec, bool harmless);
