/* How garbage (sim/exec/garbage.h) passes through a vector instruction, by its row's GarbageSpread.
 *
 * The marks of each source are laid out as an image of UB, a byte for a byte. An instruction that
 * only moves data then runs again on those images, and the others have a rule for each lane.
 *
 * A mark covers a byte, so a byte of comparison results is garbage only if all its active lanes
 * are. The compare mask and the results for the scalar unit carry no marks. */
#pragma once

#include "sim/exec/garbage.h"
#include "sim/vector/work.h"

typedef struct Spreader {
    uint8_t *sources[MAX_VECTOR_OPERANDS], *results; /* each as large as UB */
    /* The images hold indices into this. When it is full, the last stands for all further ones. */
    Garbage origins[UINT8_MAX + 1];
    int origin_count;
} Spreader;

enum { SPREADER_IMAGES = MAX_VECTOR_OPERANDS + 1 };

/* `images` has room for SPREADER_IMAGES of UB. */
void spreader_init(Spreader *spreader, uint8_t *images, int64_t ub_bytes);

/* Begins an instruction. Then takes the marks of each range that it reads, before it writes. */
void spreader_begin(Spreader *spreader);
void spreader_take(Spreader *spreader, Exec *exec, uint8_t *image, UbBounds own, int64_t address,
                   int64_t bytes);

/* Works out the marks of the results, and reports garbage that steers an access. `work` is as it
 * was for the values, and `function` is the row's. False if no result is marked. */
bool spreader_run(Spreader *spreader, Exec *exec, const Work *work, VectorFunction *function);

/* Marks a range that has just been written. */
void spreader_put(const Spreader *spreader, Exec *exec, int64_t address, int64_t bytes);
