/* The header of NumPy's .npy format. tensor_file.h says how the types that NumPy lacks are kept. */
#pragma once

#include "sim/data/tensor_file.h"

enum { NPY_HEADER_BYTES = 320 };

bool npy_has_magic(const uint8_t *data, size_t bytes);

/* Describes a .npy file that lies in memory. On success all its elements are within `data`. */
bool npy_parse(TensorFile *file, const uint8_t *data, size_t bytes, AivError *error);

/* Writes what goes before the elements, and returns its length. */
size_t npy_header(const AivTensorType *type, char header[NPY_HEADER_BYTES]);
