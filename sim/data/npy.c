#include "sim/data/npy.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/base/array.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

static const char magic[] = "\x93NUMPY";

enum { MAGIC_BYTES = sizeof magic - 1, LENGTH_OFFSET = MAGIC_BYTES + 2, MAX_DICT_BYTES = 10000 };

bool npy_has_magic(const uint8_t *data, size_t bytes) {
    return bytes >= MAGIC_BYTES && memcmp(data, magic, MAGIC_BYTES) == 0;
}

/* "f4" */
static ShortText type_code(AivDtype dtype) {
    bool opaque = dtype_is_beyond_numpy(dtype);
    return text_short("%c%d", opaque ? 'V' : (char)dtype_kind(dtype), aiv_dtype_bytes(dtype));
}

static bool refuse_type(const char *code, AivError *error) {
    static const struct {
        const char *prefix, *holds;
    } kinds[] = {{"O", "Python objects"},  {"U", "strings"},        {"S", "strings"},
                 {"M8", "dates or times"}, {"V", "opaque records"}, {"f16", "long doubles"},
                 {"c32", "long doubles"}};
    const char *holds = "elements of an unsupported type";
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (text_after_prefix(code, kinds[i].prefix))
            holds = kinds[i].holds;
    return aiv_refuse(error, "it holds %s ('%s'); convert them to a number type with astype()",
                      holds, code);
}

/* The text after `'key':` in the header's dictionary, or "". */
static const char *find_value(const char *dict, const char *key) {
    const char *at = strstr(dict, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(TensorFile *file, const char *value, AivError *error) {
    if (*value == '[')
        return aiv_refuse(error, "it holds a structured array; save one field of it");
    bool swapped = *value == '>';
    value += strspn(value, "<>|=");
    ShortText code = text_short("%.*s", (int)strcspn(value, "'\""), value);
    for (AivDtype dtype = 0; dtype < AIV_DTYPE_COUNT; dtype++)
        if (strcmp(code.text, type_code(dtype).text) == 0) {
            file->type.dtype = dtype;
            file->big_endian = swapped && aiv_dtype_bytes(dtype) > 1;
            return true;
        }
    file->type.dtype = AIV_FLOAT8_E5M2; /* as ml_dtypes writes it */
    return strcmp(code.text, "f1") == 0 || refuse_type(code.text, error);
}

static bool parse_dict(TensorFile *file, char *dict, AivError *error) {
    const char *type = find_value(dict, "descr"), *order = find_value(dict, "fortran_order");
    const char *shape = find_value(dict, "shape");
    char *shape_end = strchr(shape, ')');
    file->fortran_order = *order == 'T';
    if (*type && !parse_type(file, type, error))
        return false;
    if (!*type || !shape_end || (*order != 'T' && *order != 'F'))
        return aiv_refuse(error, "its header is damaged: it needs descr, fortran_order and shape");
    shape_end[1] = '\0';
    return shape_parse(shape, &file->type.shape, error);
}

bool npy_parse(TensorFile *file, const uint8_t *data, size_t bytes, AivError *error) {
    if (!npy_has_magic(data, bytes))
        return aiv_refuse(error, "it is not a .npy file: it does not start with NumPy's mark");
    if (bytes < LENGTH_OFFSET + sizeof(uint32_t))
        return aiv_refuse(error, "it is truncated within its header");
    int version = data[MAGIC_BYTES];
    if (version < 1 || version > 3)
        return aiv_refuse(error, "it has .npy version %d; only 1 to 3 are known", version);

    size_t length_bytes = version == 1 ? 2 : 4, dict_bytes = 0;
    memcpy(&dict_bytes, data + LENGTH_OFFSET, length_bytes);
    size_t header_bytes = LENGTH_OFFSET + length_bytes + dict_bytes;
    if (header_bytes > bytes)
        return aiv_refuse(error, "it is truncated within its header");
    char dict[MAX_DICT_BYTES + 1] = "";
    memcpy(dict, data + LENGTH_OFFSET + length_bytes, (size_t)aiv_min(dict_bytes, MAX_DICT_BYTES));
    if (!parse_dict(file, dict, error))
        return false;

    file->data = data + header_bytes;
    file->bytes = shape_bytes(&file->type.shape, file->type.dtype);
    if (file->bytes < 0 || (size_t)file->bytes > bytes - header_bytes)
        return aiv_refuse(error, "it is truncated: %zu bytes of data are too few for %s %s",
                          bytes - header_bytes, shape_text(&file->type.shape).text,
                          aiv_dtype_name(file->type.dtype));
    return true;
}

size_t npy_header(const AivTensorType *type, char header[NPY_HEADER_BYTES]) {
    enum { DICT_OFFSET = LENGTH_OFFSET + 2, ALIGNMENT = 64 };
    const AivShape *shape = &type->shape;
    ShortText code = type_code(type->dtype);
    bool unordered = aiv_dtype_bytes(type->dtype) == 1 || code.text[0] == 'V';
    char *at = header + DICT_OFFSET;
    at += sprintf(at, "{'descr': '%c%s', 'fortran_order': False, 'shape': (", unordered ? '|' : '<',
                  code.text);
    for (int i = 0; i < shape->rank; i++)
        at += sprintf(at, "%s%" PRId64, i ? ", " : "", shape->dims[i]);
    at += sprintf(at, "%s), }", shape->rank == 1 ? "," : "");

    size_t bytes = (size_t)aiv_align_up(at + 1 - header, ALIGNMENT);
    memset(at, ' ', (size_t)(header + bytes - at));
    header[bytes - 1] = '\n';
    const uint16_t version_and_length[] = {1, (uint16_t)(bytes - DICT_OFFSET)};
    memcpy(mempcpy(header, magic, MAGIC_BYTES), version_and_length, sizeof version_and_length);
    return bytes;
}
