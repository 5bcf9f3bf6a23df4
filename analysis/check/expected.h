/* A file that says what an output should be. */
#pragma once

#include "sim/data/tensor_file.h"
#include "sim/launch/launch.h"

/* A raw file has the output's type and shape. A .npy file may have another real type, and a shape
 * that is flat or differs only in dimensions of 1. */
bool expected_open(TensorFile *file, const char *path, const LaunchTensor *output, AivError *error);

/* Its elements, rounded to the output's type. */
void expected_read(const TensorFile *file, AivDtype dtype, int64_t first, int64_t count,
                   void *elements);
