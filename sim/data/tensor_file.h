/* Tensors in files: NumPy's .npy, versions 1 to 3, or raw little-endian elements in row-major
 * order.
 *
 * A file is mapped and never copied. One in Fortran order or big-endian is converted piece by piece
 * as it is read.
 *
 * NumPy has no bfloat16 and no complex32. They are written as opaque elements of 2 and 4 bytes (V2
 * and V4), which is how numpy.save() stores the bfloat16 of ml_dtypes, and such files are read as
 * those types. So is a file of 2- or 4-byte integers, if the caller asks for that type.
 * The types of 8 and 4 bits are all V1, which is float8_e4m3fn unless the caller asks for another.
 */
#pragma once

#include <aivsim/operator.h>

#include "sim/base/output_file.h"

typedef struct TensorFile {
    AivTensorType type;
    int64_t bytes;       /* of the elements */
    const uint8_t *data; /* the first of them */
    bool fortran_order, big_endian;
    void *mapping;
    size_t mapped_bytes;
} TensorFile;

/* `dtype` and `shape` are what the user stated, or NULL. A .npy file must agree with them. A raw
 * file needs the shape, and is float32 unless stated. */
bool tensor_file_open(TensorFile *file, const char *path, const AivDtype *dtype,
                      const AivShape *shape, AivError *error);

/* Does nothing to a file that is zeroed or failed to open. */
void tensor_file_close(TensorFile *file);

/* Copies bytes, in row-major and little-endian order. They need not be whole elements. */
void tensor_file_read(const TensorFile *file, int64_t offset, int64_t bytes, void *to);

/* Changes when the type, the shape or any element does. Reads the whole file. */
uint64_t tensor_file_hash(const TensorFile *file);

/* Starts an output that is open: .npy if its name ends so, else raw. The caller then writes the
 * elements with output_file_write(), in pieces of any size, and commits or discards it. */
bool tensor_file_begin(OutputFile *output, const AivTensorType *type, AivError *error);
