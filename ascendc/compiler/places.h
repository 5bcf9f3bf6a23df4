/* Where an instruction comes from in the user's source. Our headers and the system's are never a
 * place: what they do stands at the line that called them. */
#pragma once

#include "ascendc/compiler/unit.h"

enum { MAX_FRAMES = 32 };

typedef struct Frame {
    const char *file; /* equal names are the same pointer */
    int line, column;
} Frame;

/* The line, and then the lines that called it. */
typedef struct Place {
    Frame frames[MAX_FRAMES];
    int depth; /* 0 if it has none */
} Place;

Place place_at(const Unit *unit, LLVMMetadataRef location);

/* One that has lost its line in optimisation takes that of a neighbour. */
Place place_of(const Unit *unit, LLVMValueRef instruction);

/* True if the location is in our own headers. A function there that does the user's arithmetic, as
 * min() does, is marked `nodebug`, and so has its caller's location. */
bool place_is_ours(const Unit *unit, LLVMMetadataRef location);

/* A constant `const AivSite *` for the place, with its callers. */
LLVMValueRef place_site(const Unit *unit, const Place *place);
