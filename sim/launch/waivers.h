/* Faults that the user has accepted. One that a waiver matches is still found and listed, but it
 * neither stops its core nor fails the run.
 *
 * A waiver is KIND, KIND@FILE or KIND@FILE:LINE. FILE is any last part of a path. It matches if it
 * names the fault's line, the line that the fault relates to, or a caller of either. */
#pragma once

#include "sim/base/array.h"
#include "sim/isa/fault.h"

enum { MAX_WAIVERS = 1024, MAX_WAIVER_BYTES = 4096, MAX_WAIVER_FILE_BYTES = 1 << 20 };

typedef struct Waiver {
    FaultKind kind;
    char *file; /* NULL for any */
    int line;   /* 0 for any */
} Waiver;

typedef ARRAY(Waiver) Waivers;

bool waivers_add(Waivers *waivers, const char *text, AivError *error);

/* The text of a file: one on each line, with remarks after a #. `path` is for messages. */
bool waivers_add_lines(Waivers *waivers, const char *path, const char *text, AivError *error);

/* Any of the pointers may be NULL. */
bool waivers_match(const Waivers *waivers, FaultKind kind, const AivSite *site,
                   const AivSite *related);

/* The same in any order. */
uint64_t waivers_hash(const Waivers *waivers);

void waivers_free(Waivers *waivers);
