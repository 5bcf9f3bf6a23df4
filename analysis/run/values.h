/* A small tensor, written out as a literal: `1,0,2`, `[[0,1],[2,2]]`. */
#pragma once

#include <aivsim/operator.h>

enum { MAX_VALUE_ELEMENTS = 1 << 20 };

/* The elements, of type->dtype, for the caller to free; or NULL. With `has_shape` there must be as
 * many values as type->shape holds, or one for all. Without, the brackets give the shape. */
uint8_t *values_parse(const char *text, bool has_shape, AivTensorType *type, AivError *error);

/* That shape. Refuses what is no literal, or has rows of different lengths. */
bool values_shape(const char *text, AivShape *shape, AivError *error);
