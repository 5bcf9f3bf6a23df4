#include "sim/host/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/data/dtype.h"

enum { PIECE_BYTES = 32768, SCALE_SAMPLES = 1024 };

Tolerance tolerance_for(AivDtype dtype, Tolerance given) {
    /* One unit in the last place of a 16-bit type. The wider ones leave room for a long sum in
     * another order, whose error is as large where it comes to nearly 0 as anywhere else. */
    static const double usual[AIV_DTYPE_COUNT][2] = {[AIV_FLOAT16] = {1e-3, 1e-3},
                                                     [AIV_BFLOAT16] = {8e-3, 8e-3},
                                                     [AIV_FLOAT32] = {1e-4, 1e-5},
                                                     [AIV_FLOAT64] = {1e-10, 1e-12}};
    const double *own = usual[dtype_part(dtype)];
    return (Tolerance){true,
                       true,
                       given.has_relative ? given.relative : own[0],
                       given.has_absolute ? given.absolute : own[1],
                       given.share,
                       .scaled = !given.has_absolute && own[1] > 0 &&
                                 aiv_dtype_bytes(dtype_part(dtype)) > 2};
}

typedef struct Mismatch {
    int64_t count;
    int64_t element; /* the first */
    uint64_t actual, expected;
} Mismatch;

typedef struct Comparer {
    Tolerance tolerance;
    AivDtype part;
    int part_bytes, parts;
    uint64_t poison;
    Errors *errors;
    Mismatch all, unforgivable;
} Comparer;

static uint64_t bits_at(const Comparer *comparer, const uint8_t *values, int64_t index) {
    uint64_t bits = 0;
    memcpy(&bits, values + index * comparer->part_bytes, (size_t)comparer->part_bytes);
    return bits;
}

static double distance(AivDtype dtype, uint64_t a, uint64_t b) {
    if (dtype_is_float(dtype)) {
        double x = dtype_bits_to_double(dtype, a), y = dtype_bits_to_double(dtype, b);
        return x == y || (isnan(x) && isnan(y)) ? 0 : isnan(x - y) ? INFINITY : fabs(x - y);
    }
    if (!dtype_is_signed(dtype))
        return (double)(a > b ? a - b : b - a);
    int64_t x = dtype_bits_to_int64(dtype, a), y = dtype_bits_to_int64(dtype, b);
    return (double)((uint64_t)aiv_max(x, y) - (uint64_t)aiv_min(x, y));
}

/* Floats of one sign are in the order of their bits, so a difference of bits counts steps. */
static bool within_ulps(AivDtype dtype, uint64_t a, uint64_t b, int ulps) {
    if (ulps <= 0 || !dtype_is_float(dtype))
        return false;
    double x = dtype_bits_to_double(dtype, a), y = dtype_bits_to_double(dtype, b);
    if (isnan(x) || isnan(y))
        return isnan(x) && isnan(y);
    return !signbit(x) == !signbit(y) && (a > b ? a - b : b - a) <= (uint64_t)ulps;
}

static double magnitude(const Comparer *comparer, const uint8_t *element) {
    double size = 0;
    for (int part = 0; part < comparer->parts; part++) {
        double value = dtype_bits_to_double(comparer->part, bits_at(comparer, element, part));
        size = isfinite(value) ? hypot(size, value) : size;
    }
    return size;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_magnitude(const Comparer *comparer, const uint8_t *elements, int64_t count) {
    double sizes[SCALE_SAMPLES];
    count = aiv_min(count, SCALE_SAMPLES);
    for (int64_t i = 0; i < count; i++)
        sizes[i] = magnitude(comparer, elements + i * comparer->parts * comparer->part_bytes);
    qsort(sizes, (size_t)count, sizeof *sizes, compare_doubles);
    return sizes[(count - 1) / 2];
}

static void count_mismatch(Mismatch *mismatch, int64_t element, uint64_t a, uint64_t b) {
    if (mismatch->count++ == 0)
        *mismatch = (Mismatch){1, element, a, b};
}

static void compare_element(Comparer *comparer, int64_t element, const uint8_t *actual,
                            const uint8_t *expected) {
    const Tolerance *tolerance = &comparer->tolerance;
    Errors *errors = comparer->errors;
    bool counted = false;
    for (int part = 0; part < comparer->parts; part++) {
        uint64_t a = bits_at(comparer, actual, part), b = bits_at(comparer, expected, part);
        if (a == b)
            continue;
        double off = distance(comparer->part, a, b), size = magnitude(comparer, expected);
        errors->absolute = fmax(errors->absolute, off);
        errors->relative = fmax(errors->relative, size > 0 ? off / size : isinf(off) ? off : 0);
        if (tolerance->has_relative || tolerance->has_absolute
                ? isfinite(off) && off <= tolerance->absolute + tolerance->relative * size
                : within_ulps(comparer->part, a, b, tolerance->ulps))
            continue;
        if (!counted)
            count_mismatch(&comparer->all, element, a, b);
        counted = true;
        if (isinf(off) || a == comparer->poison)
            count_mismatch(&comparer->unforgivable, element, a, b);
    }
}

static void describe(const LaunchTensor *tensor, const Comparer *comparer, const Mismatch *first,
                     AivError *why) {
    const AivShape *shape = &tensor->type.shape;
    const Tolerance *tolerance = &comparer->tolerance;
    char index[AIV_MAX_RANK * 24] = "";
    int64_t stride = aiv_shape_elements(shape);
    for (int i = 0, used = 0; i < shape->rank; i++) {
        stride /= shape->dims[i];
        used += snprintf(index + used, sizeof index - (size_t)used, "%s%" PRId64, i ? ", " : "",
                         first->element / stride % shape->dims[i]);
    }
    ShortText beyond =
        text_short(" by more than rtol %g and atol %g", tolerance->relative, tolerance->absolute);
    aiv_refuse(
        why, "%s[%s] is %s%s, and should be %s; %" PRId64 " of %" PRId64 " elements differ%s",
        tensor->name, index, dtype_bits_text(comparer->part, first->actual).text,
        first->actual == comparer->poison ? " (the filling of memory that was never written)" : "",
        dtype_bits_text(comparer->part, first->expected).text, comparer->all.count,
        aiv_shape_elements(shape),
        tolerance->relative > 0 || tolerance->absolute > 0 ? beyond.text : "");
}

bool compare_output(const Comparison *comparison, Errors *errors, AivError *why) {
    const LaunchTensor *tensor = &comparison->launch->tensors[comparison->tensor];
    AivDtype part = dtype_part(tensor->type.dtype);
    int64_t size = aiv_dtype_bytes(tensor->type.dtype), total = tensor->bytes / size;
    Comparer comparer = {comparison->tolerance, part, aiv_dtype_bytes(part),
                         (int)size / aiv_dtype_bytes(part), .errors = errors};
    memset(&comparer.poison, POISON_BYTE, (size_t)comparer.part_bytes);
    errors->known = true;
    _Alignas(64) uint8_t actual[PIECE_BYTES], expected[PIECE_BYTES];
    for (int64_t first = 0; first < total; first += PIECE_BYTES / size) {
        int64_t count = aiv_min(PIECE_BYTES / size, total - first);
        if (comparison->progress)
            comparison->progress->beats++;
        comparison->read(comparison->source, first, count, expected);
        if (first == 0 && comparer.tolerance.scaled)
            comparer.tolerance.absolute *= fmax(1, median_magnitude(&comparer, expected, count));
        outcome_read(comparison->outcome, comparison->tensor, first * size, count * size, actual);
        if (memcmp(actual, expected, (size_t)(count * size)) == 0)
            continue;
        for (int64_t i = 0; i < count; i++)
            compare_element(&comparer, first + i, actual + i * size, expected + i * size);
    }
    bool few = (double)comparer.all.count <= comparison->tolerance.share * (double)total;
    if (few && comparer.unforgivable.count == 0) {
        errors->forgiven += comparer.all.count;
        return true;
    }
    describe(tensor, &comparer, few ? &comparer.unforgivable : &comparer.all, why);
    return false;
}
