/* A tape: the register operations of one call, in order, with repeated passes folded into loops.
 * From one pass of a loop to the next, an operation's address and value each move by a fixed step.
 * Any of a tape's numbers may be a parameter. docs/register-functions.md has its text:
 *
 *     simd twice(p0) registers {
 *         loop 2 {
 *             mask_first float32 dst=r2 value=100:-64
 *             load float32 dst=r3 at=p0:256
 *             add float32 dst=r3 a=r3 b=r3 mask=r2
 *             store float32 a=r3 mask=r2 at=1024:256
 *         }
 *     }
 */
#pragma once

#include "sim/simd/unit.h"

enum {
    TAPE_DEPTH = 4, /* as many loops as the device nests */
    TAPE_MAX_ENTRIES = 1 << 17,
    TAPE_MAX_REGISTERS = 4096
};

typedef enum TapeNumber { TAPE_ADDRESS, TAPE_VALUE, TAPE_PASSES = TAPE_ADDRESS } TapeNumber;

/* For the address and the value: the first, then its step in each loop from the innermost out. */
typedef struct TapeNumbers {
    uint64_t of[2][1 + TAPE_DEPTH];
} TapeNumbers;

/* An operation, or the head of a loop. */
typedef struct TapeEntry {
    SimdOp op;
    uint32_t body;       /* the entries that follow and are the loop's; 0 for an operation */
    uint32_t depth;      /* the loops around it */
    uint16_t used_under; /* of a load: see tape_find_uses() */
    TapeNumbers numbers;
} TapeEntry;

/* A number that a call's argument replaces. */
typedef struct TapeBinding {
    uint32_t entry;
    uint8_t number, level; /* the indices into TapeNumbers */
    uint16_t parameter;
} TapeBinding;

typedef struct SimdTape {
    char name[MAX_NAME_BYTES];
    int register_count, parameter_count;
    char parameters[MAX_CALL_ARGUMENTS][MAX_NAME_BYTES];
    ARRAY(TapeEntry) entries;
    ARRAY(TapeBinding) bindings; /* in the order of their numbers */
    AivSite *sites;              /* of a tape that was read from text: one for each line */
} SimdTape;

void tape_free(SimdTape *tape);

/* Whether two entries differ only in their numbers and their depths. */
bool tape_alike(const TapeEntry *a, const TapeEntry *b);

/* A load has no mask. This finds, for each, the one mask under which all that follows uses it. */
void tape_find_uses(SimdTape *tape);

/* ---- Playing ---- */

typedef struct TapePlayer {
    const SimdTape *tape;
    ARRAY(TapeNumbers) numbers; /* with the call's arguments in place */
    uint32_t next;
    int depth;
    struct {
        uint32_t head;
        uint64_t pass;
    } loops[TAPE_DEPTH]; /* the outermost first */
} TapePlayer;

/* `player` starts as zeros. False without memory. */
bool tape_start(TapePlayer *player, const SimdTape *tape, const CallArgument *arguments);

/* Plays until *executed, which counts the entries, reaches `limit`. True at the tape's end. */
bool tape_play(TapePlayer *player, SimdUnit *unit, int64_t *executed, int64_t limit);

/* ---- Text ---- */

/* For the caller to free; NULL without memory. */
char *tape_print(const SimdTape *tape);

/* Whether a function's text starts as a tape's does. */
bool tape_is_text(const char *text);

/* `site` is where the text starts, and its file name must outlive the tape. On failure returns
 * NULL, with the place of the mistake in *error_offset. */
SimdTape *tape_parse(const char *text, const AivSite *site, size_t *error_offset, AivError *error);
