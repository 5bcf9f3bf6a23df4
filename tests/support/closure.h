/* A slow second opinion on races, which shares no logic with sim/check. It lists every pair of
 * instructions that touch the same byte, draws the graph of what waits for what, and searches it.
 *
 * A vector function is taken to write through its first UB pointer and to read through the others,
 * one element each. That is enough where tiles are of one length and start where their slots do. */
#pragma once

#include "sim/base/array.h"
#include "sim/isa/instruction.h"
#include "sim/launch/launch.h"

typedef struct Extent {
    int tensor; /* or -1 for UB */
    int64_t start, end;
    bool write;
} Extent;

typedef struct Listed {
    Instruction in; /* its pointers may not be followed */
    int line;
    int64_t block;
    bool dropped;
    ARRAY(Extent) extents;
} Listed;

typedef struct Conflict {
    int first, second; /* places in the listing */
    bool ordered;
} Conflict;

typedef struct Listing {
    ARRAY(Listed) lines;
    ARRAY(Conflict) conflicts;
} Listing;

/* Runs a stream's launch to list its instructions, by line, and finds their conflicts. */
void listing_make(Listing *listing, const Launch *launch);
void listing_free(Listing *listing);

/* Decides each conflict's `ordered`, without the lines that are dropped. */
void listing_order(Listing *listing);
