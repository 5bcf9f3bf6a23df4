/* Generated tensors. Each element is a function of the seed and its index, so any piece can be made
 * alone, and is the same on every host.
 *
 * Without a range, floats and the parts of complex numbers are spread evenly from -10 to 10, and
 * integers over their whole type. A range is cut to what the type can hold, so an infinite end
 * means the type's limit. With special values, one element in 16 is one of them, each in turn. */
#pragma once

#include "sim/data/contents.h"

void seeded_read(const Contents *contents, int64_t offset, int64_t bytes, void *to);
