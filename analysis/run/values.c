#include "analysis/run/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/base/literal.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

static bool is_even(const Literal *literal, const AivShape *shape, int depth, AivError *error) {
    if (depth == shape->rank)
        return literal->kind == LITERAL_NUMBER || literal_refuse(literal, "a number", error);
    if (literal_count(literal) != shape->dims[depth] || (depth && literal->kind != LITERAL_LIST))
        return aiv_refuse(error, "its rows differ in length");
    LITERAL_EACH(item, literal) {
        if (!is_even(item, shape, depth + 1, error))
            return false;
    }
    return true;
}

static bool measure(const Literal *literal, AivShape *shape, AivError *error) {
    *shape = (AivShape){1, {literal_count(literal)}};
    for (const Literal *at = literal->first;
         at && at->kind == LITERAL_LIST && shape->rank < AIV_MAX_RANK; at = at->first)
        shape->dims[shape->rank++] = at->count;
    return is_even(literal, shape, 0, error);
}

bool values_shape(const char *text, AivShape *shape, AivError *error) {
    Literal *literal = literal_parse(text, error);
    bool ok = literal && measure(literal, shape, error);
    free(literal);
    return ok;
}

static bool read_bits(const Literal *number, AivDtype dtype, uint64_t *bits, AivError *error) {
    int64_t integer;
    if (dtype_is_float(dtype))
        return dtype_bits_parse(dtype, text_short("%.17g", number->number).text, bits, error);
    /* As it was written, it may be bits in hex, or too large for a signed integer. */
    return dtype_bits_parse(dtype, number->text, bits, error) ||
           (literal_integer(number, &integer) &&
            dtype_bits_parse(dtype, text_short("%" PRId64, integer).text, bits, error));
}

/* A complex element gets its real part. */
static bool store(const Literal *literal, AivDtype dtype, uint8_t **next, AivError *error) {
    if (literal->kind != LITERAL_NUMBER) {
        LITERAL_EACH(item, literal) {
            if (!store(item, dtype, next, error))
                return false;
        }
        return true;
    }
    uint64_t bits = 0;
    if (!read_bits(literal, dtype_part(dtype), &bits, error))
        return false;
    memcpy(*next, &bits, (size_t)aiv_dtype_bytes(dtype_part(dtype)));
    *next += aiv_dtype_bytes(dtype);
    return true;
}

static uint8_t *convert(const Literal *literal, int64_t given, const AivTensorType *type,
                        AivError *error) {
    int64_t count = aiv_shape_elements(&type->shape), size = aiv_dtype_bytes(type->dtype);
    if (given != count && given != 1) {
        aiv_refuse(error, "%" PRId64 " values do not fill the shape %s", given,
                   shape_text(&type->shape).text);
        return NULL;
    }
    if (count > MAX_VALUE_ELEMENTS) {
        aiv_refuse(error, "more than %d elements; for one value in all, use --range V,V",
                   MAX_VALUE_ELEMENTS);
        return NULL;
    }
    uint8_t *bytes = calloc((size_t)count + 1, (size_t)size), *next = bytes;
    if (!bytes)
        error_memory(error);
    if (!bytes || !store(literal, type->dtype, &next, error)) {
        free(bytes);
        return NULL;
    }
    for (int64_t i = given; i < count; i++)
        memcpy(bytes + i * size, bytes, (size_t)size);
    return bytes;
}

uint8_t *values_parse(const char *text, bool has_shape, AivTensorType *type, AivError *error) {
    Literal *literal = literal_parse(text, error);
    AivShape written;
    uint8_t *bytes = NULL;
    if (literal && measure(literal, &written, error)) {
        type->shape = has_shape ? type->shape : written;
        bytes = convert(literal, aiv_shape_elements(&written), type, error);
    }
    free(literal);
    return bytes;
}
