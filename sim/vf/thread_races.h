/* Races between the threads of one SIMT call: two of them touch the same bytes, at least one
 * writes, and no barrier lies between. The order in which the interpreter ran them makes no
 * difference, and neither does sharing a warp, until any group within a warp synchronises. Atomics
 * do not race one another. */
#pragma once

#include "sim/check/race.h"
#include "sim/vf/call.h"

/* Single elements of GM at even steps, touched by one thread after another. */
typedef struct Comb {
    int64_t start, stride;
    const AivSite *site;
    int32_t tensor, statement;
    uint16_t first_thread, count;
    uint8_t kind, element_bytes; /* TouchKind */
    bool changes;
} Comb;

typedef struct ThreadRaces {
    Ledger ledger; /* since the last barrier, with runs stamped by thread */
    /* Scattered accesses that met none before them. They enter the ledger only once another might
     * meet them, which in a transpose is never. */
    ARRAY(Comb) pending;
    int64_t access_count;
    bool sees_reads;  /* set by the caller: the call may read what it writes */
    bool warps_meet;  /* set by the caller: a group within a warp has synchronised */
    bool reported[2]; /* by Severity */
} ThreadRaces;

/* Compares an access with the earlier ones, and records it. Its elements belong to the threads from
 * `first_thread` up. Call it before memory changes. */
void thread_races_check(ThreadRaces *races, Exec *exec, const Culprit *culprit, const Touch *touch,
                        int first_thread, int element_bytes);

/* Orders all accesses so far before all later ones, and frees what it kept of them. */
void thread_races_forget(ThreadRaces *races);
