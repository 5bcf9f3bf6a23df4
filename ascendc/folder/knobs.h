/* Where a folder's source decides something that a sweep varies. It reads the text alone, so it
 * finds the usual spellings, and not a value that is passed on under another name. */
#pragma once

#include "ascendc/folder/tree.h"

typedef enum KnobKind {
    KNOB_CONSTANT, /* a constexpr, a const or a #define */
    KNOB_CORES,
    KNOB_UB,
    KNOB_FIELD /* of the tiling record */
} KnobKind;

typedef struct KnobLine {
    const char *file;
    int number;
    const char *text; /* trimmed */
    /* For a constant, the same with KNOB_VALUE in place of its value; else NULL. */
    const char *pattern;
} KnobLine;

#define KNOB_VALUE "\001"

typedef bool KnobVisit(void *context, const KnobLine *line, AivError *error);

/* `name` is that of a constant or a field. */
bool knobs_find(const Tree *tree, const Family *family, KnobKind kind, const char *name,
                KnobVisit *visit, void *context, AivError *error);
