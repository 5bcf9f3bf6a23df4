#include "sim/data/tensor_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/data/dtype.h"
#include "sim/data/npy.h"
#include "sim/data/shape.h"

static bool map_descriptor(TensorFile *file, int descriptor, const char *path, AivError *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return error_file(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return aiv_refuse(error, "cannot read %s: a tensor must be in a regular file", path);
    if (status.st_size == 0)
        return true;
    void *mapping = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (mapping == MAP_FAILED)
        return error_file(error, "map", path);
    file->mapping = mapping;
    file->mapped_bytes = (size_t)status.st_size;
    return true;
}

static bool map_file(TensorFile *file, const char *path, AivError *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not block us */
    if (descriptor < 0)
        return error_file(error, "read", path);
    bool mapped = map_descriptor(file, descriptor, path, error);
    close(descriptor);
    return mapped;
}

/* Whether a file of integers, or of opaque bytes, may carry the bits of a type that NumPy lacks. */
static bool carries(AivDtype stored, AivDtype wanted) {
    return dtype_is_beyond_numpy(wanted) &&
           (dtype_is_integer(stored) || stored == AIV_FLOAT8_E4M3FN) &&
           aiv_dtype_bytes(stored) == aiv_dtype_bytes(wanted);
}

static bool describe_npy(TensorFile *file, const AivDtype *dtype, const AivShape *shape,
                         AivError *error) {
    if (!npy_parse(file, file->mapping, file->mapped_bytes, error))
        return false;
    AivTensorType *type = &file->type;
    if (dtype && carries(type->dtype, *dtype) && !file->big_endian)
        type->dtype = *dtype;
    if (dtype && *dtype != type->dtype)
        return aiv_refuse(error, "it holds %s, but %s was asked for", aiv_dtype_name(type->dtype),
                          aiv_dtype_name(*dtype));
    if (shape && !shape_equal(shape, &type->shape))
        return aiv_refuse(error, "its shape is %s, but %s was asked for",
                          shape_text(&type->shape).text, shape_text(shape).text);
    return true;
}

static bool describe_raw(TensorFile *file, const AivDtype *dtype, const AivShape *shape,
                         AivError *error) {
    if (!shape)
        return aiv_refuse(error, "it is not a .npy file, so give its --shape and --dtype");
    file->type = (AivTensorType){dtype ? *dtype : AIV_FLOAT32, *shape};
    file->data = file->mapping;
    file->bytes = shape_bytes(shape, file->type.dtype);
    if (file->bytes < 0)
        return aiv_refuse(error, "shape %s has too many elements", shape_text(shape).text);
    if ((size_t)file->bytes != file->mapped_bytes)
        return aiv_refuse(error, "it has %zu bytes, but %s %s takes %" PRId64, file->mapped_bytes,
                          shape_text(shape).text, aiv_dtype_name(file->type.dtype), file->bytes);
    return true;
}

bool tensor_file_open(TensorFile *file, const char *path, const AivDtype *dtype,
                      const AivShape *shape, AivError *error) {
    *file = (TensorFile){0};
    if (text_has_suffix(path, ".npz"))
        return aiv_refuse(error, "%s: it is an archive; save one array with numpy.save()", path);
    if (!map_file(file, path, error))
        return false;
    bool npy = text_has_suffix(path, ".npy") || npy_has_magic(file->mapping, file->mapped_bytes);
    if ((npy ? describe_npy : describe_raw)(file, dtype, shape, error))
        return true;
    tensor_file_close(file);
    return error_prefix(error, "%s: ", path);
}

void tensor_file_close(TensorFile *file) {
    if (file->mapping)
        munmap(file->mapping, file->mapped_bytes);
    *file = (TensorFile){0};
}

/* Where the element of a row-major index lies in a file in Fortran order. */
static int64_t fortran_index(const AivShape *shape, int64_t index) {
    int64_t stored = 0;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        stored = stored * shape->dims[axis] + index % shape->dims[axis];
        index /= shape->dims[axis];
    }
    return stored;
}

/* Copies from `offset` to the end of its row at most, and returns how many bytes that was. */
static int64_t read_row(const TensorFile *file, int64_t offset, int64_t bytes, uint8_t *to) {
    const AivShape *shape = &file->type.shape;
    int64_t size = aiv_dtype_bytes(file->type.dtype), index = offset / size, stride = size;
    if (file->fortran_order && shape->rank > 1) {
        int64_t columns = shape->dims[shape->rank - 1];
        bytes = aiv_min(bytes, columns * size - offset % (columns * size));
        stride = file->bytes / columns;
        index = fortran_index(shape, index);
    }
    int64_t reverse = file->big_endian ? aiv_dtype_bytes(dtype_part(file->type.dtype)) - 1 : 0;
    int64_t element = index * size, byte = offset % size;
    for (int64_t i = 0; i < bytes; i++) {
        to[i] = file->data[element + (byte ^ reverse)];
        if (++byte == size) {
            byte = 0;
            element += stride;
        }
    }
    return bytes;
}

void tensor_file_read(const TensorFile *file, int64_t offset, int64_t bytes, void *to) {
    if (bytes > 0 && !file->fortran_order && !file->big_endian) {
        memcpy(to, file->data + offset, (size_t)bytes);
        return;
    }
    for (int64_t done = 0; done < bytes;)
        done += read_row(file, offset + done, bytes - done, (uint8_t *)to + done);
}

uint64_t tensor_file_hash(const TensorFile *file) {
    uint64_t hash = hash_mix(file->type.dtype * 4U + file->fortran_order * 2U + file->big_endian);
    for (int i = 0; i < file->type.shape.rank; i++)
        hash = hash_mix(hash + (uint64_t)file->type.shape.dims[i] + 1);
    return hash_bytes(hash, file->data, file->bytes);
}

bool tensor_file_begin(OutputFile *output, const AivTensorType *type, AivError *error) {
    char header[NPY_HEADER_BYTES];
    size_t bytes = text_has_suffix(output->name, ".npy") ? npy_header(type, header) : 0;
    return output_file_write(output, header, bytes, error);
}
