/* Each core's own copy of a compiled kernel's static variables. The kernel's code knows only one
 * address for them, so the copy of the core that is about to run is moved there. */
#pragma once

#include "sim/launch/launch.h"

typedef struct StaticsBank {
    Statics live;
    uint8_t *copies; /* the initial contents, then each core's; NULL if there are no statics */
    int32_t holder;  /* the core whose copy is live; -1 at first */
} StaticsBank;

/* False without memory. */
bool statics_init(StaticsBank *bank, Statics live, int cores);

/* Puts the initial contents back. */
void statics_free(StaticsBank *bank);

/* Gives a core the initial contents. */
void statics_reset(StaticsBank *bank, int32_t core);

/* Makes a core's copy the live one. */
void statics_select(StaticsBank *bank, int32_t core);
