/* Makes a tape of operations as they come, and folds each pass that repeats the one before it, so
 * that a loop takes the room of one pass. Played, the tape gives exactly what was recorded. */
#pragma once

#include "sim/simd/tape.h"

enum { RECORDER_NAMES = 2 * TAPE_MAX_REGISTERS, RECORDER_SIGHTINGS = 1024 };

/* An operation or a loop that no loop holds yet. */
typedef struct TapeItem {
    uint32_t entry;
    uint32_t hash; /* equal for those that can be passes of one loop */
} TapeItem;

typedef struct TapeRecorder {
    SimdTape tape;
    ARRAY(TapeItem) items;
    ARRAY(uint32_t) loops;                  /* those of the items that are loops */
    uint32_t sightings[RECORDER_SIGHTINGS]; /* by hash, the latest item; it may be out of date */
    uint64_t take;                          /* counts the tapes */
    struct {
        uintptr_t key;
        uint64_t take;
        uint16_t number;
    } names[RECORDER_NAMES];
} TapeRecorder;

/* `recorder` starts as zeros. */
void recorder_start(TapeRecorder *recorder);

/* Empties the tape. The registers keep their numbers. */
void recorder_continue(TapeRecorder *recorder);
void recorder_free(TapeRecorder *recorder);

/* The number of the register that a byte stands for; SIMD_NONE if there are too many. */
uint16_t recorder_register(TapeRecorder *recorder, const void *name);

/* False without memory. */
bool recorder_add(TapeRecorder *recorder, const SimdOp *op, int64_t address, uint64_t value);
