#include "sim/data/shape.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int64_t aiv_shape_elements(const AivShape *shape) {
    int64_t product = 1;
    bool overflow = false, empty = false;
    for (int i = 0; i < shape->rank; i++) {
        if (shape->dims[i] < 0)
            return -1;
        empty |= shape->dims[i] == 0;
        overflow |= __builtin_mul_overflow(product, shape->dims[i], &product);
    }
    return overflow && !empty ? -1 : product;
}

int64_t shape_bytes(const AivShape *shape, AivDtype dtype) {
    int64_t elements = aiv_shape_elements(shape), bytes;
    if (elements < 0 || __builtin_mul_overflow(elements, aiv_dtype_bytes(dtype), &bytes))
        return -1;
    return bytes;
}

static const char *skip_spaces(const char *at) {
    return at + strspn(at, " \t\r\n");
}

/* Steps over the first of `marks` that is next, if one is. */
static bool take(const char **at, const char *marks) {
    if (!**at || !strchr(marks, **at))
        return false;
    *at = skip_spaces(*at + 1);
    return true;
}

bool shape_parse(const char *text, AivShape *shape, AivError *error) {
    *shape = (AivShape){0};
    if (strcasecmp(text, "scalar") == 0)
        return true;
    const char *at = skip_spaces(text);
    const char *closer = take(&at, "(") ? ")" : take(&at, "[") ? "]" : NULL;
    bool complete = closer, separated = true;
    while (separated && isdigit((unsigned char)*at)) {
        if (shape->rank == AIV_MAX_RANK)
            return aiv_refuse(error, "shape '%s' has more than %d dimensions", text, AIV_MAX_RANK);
        char *end;
        errno = 0;
        shape->dims[shape->rank++] = strtoll(at, &end, 10);
        if (errno == ERANGE)
            return aiv_refuse(error, "shape '%s' has too many elements", text);
        at = skip_spaces(end);
        complete = !take(&at, "xX*");
        separated = !complete || take(&at, ",");
    }
    if (*at == '-')
        return aiv_refuse(error, "shape '%s' has a negative dimension", text);
    if (!complete || (closer && !take(&at, closer)) || *at)
        return aiv_refuse(error, "'%s' is not a shape; write one as 4096 or 326x326", text);
    return aiv_shape_elements(shape) >= 0 ||
           aiv_refuse(error, "shape '%s' has too many elements", text);
}

ShapeText shape_text(const AivShape *shape) {
    ShapeText result = {"scalar"};
    size_t used = 0;
    for (int i = 0; i < shape->rank; i++)
        used += (size_t)snprintf(result.text + used, sizeof result.text - used, "%s%" PRId64,
                                 i ? "x" : "", shape->dims[i]);
    return result;
}

bool shape_equal(const AivShape *a, const AivShape *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, sizeof *a->dims * (size_t)a->rank) == 0;
}
