/* The input tensors of a request: which there are, their types and shapes, and their contents. What
 * this takes lasts until the worker ends. */
#pragma once

#include "analysis/run/request.h"

typedef struct Inputs {
    JobInput *items; /* at least one, even if `count` is 0: see JobRequest */
    int count;
} Inputs;

/* For an operator. */
bool inputs_make(const Request *request, AivArch arch, Inputs *inputs, AivError *error);

/* Gives a stream the files that the request names. */
bool inputs_give_to_stream(const Request *request, const Launch *launch, AivError *error);
