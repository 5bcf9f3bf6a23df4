/* The error codes that were found in a log or typed, and where each was raised. */
#pragma once

#include "sim/base/array.h"
#include "sim/isa/fault.h"

enum { CODE_WORDS = 3, MAX_FINDINGS = 1 << 18, MAX_NOTES = 8 };

typedef struct Code {
    char text[32]; /* as in catalog.h */
} Code;

/* Each number is NOWHERE unless a log gives it. */
typedef struct Place {
    int64_t chip_id, die_id, core, block;
    int64_t kernel_offset; /* of the instruction that was running, in the kernel's binary */
    bool cube_core;
} Place;

#define NO_PLACE ((Place){NOWHERE, NOWHERE, NOWHERE, NOWHERE, NOWHERE, false})

/* How much a finding says of the cause, most first. */
typedef enum Standing { STANDING_CORE, STANDING_HOST, STANDING_CONSEQUENCE } Standing;

typedef struct Finding {
    Code code;
    Place place;
    size_t order; /* of its code's first appearance */
    /* Unless NULL, all that can be said, where the rest of the log rules out the usual reading. */
    const char *instead;
    Standing standing; /* set by diagnosis_finish() */
} Finding;

/* Starts zeroed. */
typedef struct Diagnosis {
    ARRAY(Finding) findings;
    char kernel[256]; /* the name of the first kernel that failed, or "" */
    char notes[MAX_NOTES][256];
    int note_count;
    bool out_of_memory, too_many;
} Diagnosis;

Code code_of_number(uint64_t number);
Code code_of_text(const char *text);

/* The 910B's triple with `bits` in one of its words. */
Code code_of_bits(int word, uint64_t bits);

/* A failure is remembered, and reported by diagnosis_finish(). */
void diagnosis_add(Diagnosis *diagnosis, Code code, Place place);

/* For a record that breaks off before its whole code. It is dropped if anything else is found. */
void diagnosis_add_half(Diagnosis *diagnosis, Code code, Place place);

/* Adds a code for each bit that is set. */
void diagnosis_add_word(Diagnosis *diagnosis, int word, uint64_t bits, Place place);

/* A repeat is dropped. */
AIV_PRINTF(2, 3) void diagnosis_note(Diagnosis *diagnosis, const char *format, ...);

/* Leaves one finding for each code on each core. Those of one code are together, by core; the
 * codes are in order of standing, and then of appearance. */
bool diagnosis_finish(Diagnosis *diagnosis, AivError *error);

/* Whether others of a finished diagnosis say more, so that this one only goes with them. */
static inline bool diagnosis_is_background(const Diagnosis *diagnosis, const Finding *finding) {
    return finding->standing > diagnosis->findings.items[0].standing;
}

void diagnosis_free(Diagnosis *diagnosis);
