#include "analysis/check/expected.h"

#include <string.h>

#include "sim/base/error.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

static AivShape squeezed(const AivShape *shape) {
    AivShape kept = {0};
    for (int i = 0; i < shape->rank; i++)
        if (shape->dims[i] != 1)
            kept.dims[kept.rank++] = shape->dims[i];
    return kept;
}

static bool shapes_agree(const AivShape *file, const AivShape *output) {
    AivShape a = squeezed(file), b = squeezed(output);
    return shape_equal(&a, &b) ||
           (file->rank == 1 && aiv_shape_elements(file) == aiv_shape_elements(output));
}

/* Integers would hide what a file of floats has beyond their range or after the point. */
static bool converts(AivDtype from, AivDtype to) {
    return dtype_is_complex(from) == dtype_is_complex(to) &&
           (dtype_is_float(dtype_part(to)) || !dtype_is_float(from));
}

bool expected_open(TensorFile *file, const char *path, const LaunchTensor *output,
                   AivError *error) {
    const AivTensorType *type = &output->type;
    bool raw = !text_has_suffix(path, ".npy");
    /* Asked for, a type that NumPy lacks is found in a file of integers too. */
    if (!tensor_file_open(file, path, &type->dtype, raw ? &type->shape : NULL, error) &&
        (raw || !tensor_file_open(file, path, NULL, NULL, error)))
        return error_prefix(error, "--expect: ");
    return (shapes_agree(&file->type.shape, &type->shape) &&
            converts(file->type.dtype, type->dtype)) ||
           aiv_refuse(error, "--expect: %s holds %s %s, but the output %s is %s %s", path,
                      aiv_dtype_name(file->type.dtype), shape_text(&file->type.shape).text,
                      output->name, aiv_dtype_name(type->dtype), shape_text(&type->shape).text);
}

/* An integer that the output cannot hold becomes the nearest that it can, and does not wrap. */
static uint64_t convert(AivDtype from, AivDtype to, uint64_t bits) {
    double value = dtype_bits_to_double(from, bits);
    uint64_t exact = dtype_bits_from_int64(to, dtype_bits_to_int64(from, bits));
    return !dtype_is_float(to) && dtype_bits_to_double(to, exact) == value
               ? exact
               : dtype_bits_from_double(to, value);
}

void expected_read(const TensorFile *file, AivDtype dtype, int64_t first, int64_t count,
                   void *elements) {
    int64_t size = aiv_dtype_bytes(file->type.dtype);
    if (file->type.dtype == dtype) {
        tensor_file_read(file, first * size, count * size, elements);
        return;
    }
    AivDtype from = dtype_part(file->type.dtype), to = dtype_part(dtype);
    int64_t from_size = aiv_dtype_bytes(from), to_size = aiv_dtype_bytes(to);
    for (int64_t i = 0; i < count * (size / from_size); i++) {
        uint64_t bits = 0;
        tensor_file_read(file, first * size + i * from_size, from_size, &bits);
        bits = convert(from, to, bits);
        memcpy((uint8_t *)elements + i * to_size, &bits, (size_t)to_size);
    }
}
