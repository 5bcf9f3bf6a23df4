/* What the error codes of both chips and of the host runtime mean.
 *
 * A code is text, as it is printed: "340" on 950, one bit of the triple such as "(0, 0x800, 0)" on
 * 910B, and "507035" or an identifier such as "EI0002" from the host. The numbers and symbols are
 * those of hicann/runtime at 681ef761. The cube unit's codes are left out. */
#pragma once

#include "sim/isa/fault.h"

#define NO_FAULT_KIND FAULT_KIND_COUNT

/* One thing that goes wrong, and each way in which it is reported. */
typedef struct KnownError {
    FaultKind kind; /* what the simulator calls it, or NO_FAULT_KIND */
    const char *meaning;
    struct {
        const char *code, *symbol;
    } names[3];
    const char *causes[6]; /* ends with NULL */
    const char *example;   /* the stream to prefer, or NULL */
} KnownError;

/* NULL for a code that is not known. */
const KnownError *catalog_find(const char *code);

/* The usual causes of a code, less those of the other chip, counted from 0. NULL past the last. */
const char *catalog_cause(const char *code, int index);

/* Says what it can of any code. */
const char *catalog_meaning(const char *code);

/* The runtime's name for a code, and the reverse. NULL if there is none. */
const char *catalog_symbol(const char *code);
const char *catalog_code_of_symbol(const char *symbol);

/* The host code that goes with a retCode of the task scheduler, or 0. */
uint64_t catalog_host_code(uint64_t scheduler_code);

/* Who prints the code: "950", "910B" or "host"; NULL for 0, which both chips print. */
const char *catalog_reporter(const char *code);

bool catalog_is_host_code(const char *code);

/* An identifier is E, a letter for its component, and four digits. */
enum { IDENTIFIER_BYTES = 6 };
bool catalog_is_identifier(const char *code);

/* An identifier such as EZ9999, which heads any inner error and says nothing of it. */
bool catalog_is_heading(const char *code);

/* An error of the library for communication between ranks. */
bool catalog_is_collective(const char *code);

/* A time-out that does not say what was waited for: a kernel, or a collective. */
bool catalog_is_mere_wait(const char *code);
