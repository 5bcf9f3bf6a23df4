/* Outputs whose shapes depend on values. The caller allocates the most that each can need, and the
 * kernel writes the shapes into one more tensor: for each a slot of a rank and 8 dimensions. */
#pragma once

#include "sim/host/job.h"

/* Adds that tensor, if any output has a shape_slot. Its index, or else -1, goes to `tensor`. */
bool computed_shapes_add(Job *job, int *tensor, AivError *error);

/* `job` may be NULL. */
bool computed_shapes_exist(const Job *job);

/* After a run that has values, gives those outputs their shapes in the launch. Refuses one that was
 * not written, or that does not fit in its tensor. */
bool computed_shapes_take(Job *job, const Outcome *outcome, AivError *error);
