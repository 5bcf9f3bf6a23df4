/* Shapes as users write them. */
#pragma once

#include <aivsim/types.h>

typedef struct ShapeText {
    char text[AIV_MAX_RANK * 21];
} ShapeText;

/* Reads "326x326", "326,326", "(326, 326)" or "[8]"; a scalar is "scalar" or "()". A dimension may
 * be 0, so "0x8" is a shape and not hex. Refuses a shape whose element count overflows. */
bool shape_parse(const char *text, AivShape *shape, AivError *error);

/* "326x326", or "scalar". */
ShapeText shape_text(const AivShape *shape);

bool shape_equal(const AivShape *a, const AivShape *b);

/* The size of a tensor, or -1 if it overflows. */
int64_t shape_bytes(const AivShape *shape, AivDtype dtype);
