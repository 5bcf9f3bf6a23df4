/* The words that kernels, operators and the simulator share: element types, shapes and errors. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define AIV_API extern "C" __attribute__((visibility("default")))
#else
#define AIV_API __attribute__((visibility("default")))
#endif
#define AIV_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef enum AivDtype {
    AIV_INT8,
    AIV_UINT8,
    AIV_INT16,
    AIV_UINT16,
    AIV_INT32,
    AIV_UINT32,
    AIV_INT64,
    AIV_UINT64,
    AIV_FLOAT16,
    AIV_BFLOAT16,
    AIV_FLOAT32,
    AIV_FLOAT64,
    AIV_COMPLEX32,
    AIV_COMPLEX64,
    AIV_COMPLEX128,
    AIV_BOOL,
    AIV_FLOAT8_E4M3FN,
    AIV_FLOAT8_E5M2,
    AIV_FLOAT8_E8M0,
    AIV_HIFLOAT8,
    /* An element of these is a byte that holds two values, the first in its low half. */
    AIV_FLOAT4_E2M1X2,
    AIV_FLOAT4_E1M2X2,
    AIV_INT4X2,
    AIV_DTYPE_COUNT
} AivDtype;

AIV_API int aiv_dtype_bytes(AivDtype dtype);
AIV_API const char *aiv_dtype_name(AivDtype dtype);

/* Element `index` of an array of a real type, as a double; and the reverse, which rounds to the
 * nearest float, ties to even, or cuts off and saturates for an integer. For references. */
AIV_API double aiv_element(AivDtype dtype, const void *elements, int64_t index);
AIV_API void aiv_set_element(AivDtype dtype, void *elements, int64_t index, double value);

enum { AIV_MAX_RANK = 8 };

typedef struct AivShape {
    int rank; /* 0 for a scalar */
    int64_t dims[AIV_MAX_RANK];
} AivShape;

/* The product of the dimensions, or -1 if it overflows or one is negative. */
AIV_API int64_t aiv_shape_elements(const AivShape *shape);

/* The vendor's architecture numbers. */
typedef enum AivArch { AIV_ARCH_910B = 2201, AIV_ARCH_950 = 3510 } AivArch;

typedef enum AivPipe { AIV_S, AIV_V, AIV_MTE2, AIV_MTE3, AIV_ALL } AivPipe;

/* The values are the program's exit statuses. */
typedef enum AivStatus { AIV_OK, AIV_KERNEL_FAILED, AIV_REFUSED, AIV_HOST_FAILED } AivStatus;

typedef struct AivError {
    AivStatus status;
    char message[2048];
} AivError;

/* Refuses a request and returns false: `return aiv_refuse(error, "rank %d is above 2", rank);` */
AIV_API AIV_PRINTF(2, 3) bool aiv_refuse(AivError *error, const char *format, ...);

/* A line of a kernel or of a stream. */
typedef struct AivSite {
    const char *file;
    int line;
    int group; /* stream lines that were recorded from one kernel line share a number above 0 */
} AivSite;

/* As a site's group: the site is one of an array, and the next is the line that called it. */
enum { AIV_SITE_CALLED = -1 };

static inline const AivSite *aiv_site_caller(const AivSite *site) {
    return site->group == AIV_SITE_CALLED ? site + 1 : NULL;
}

static inline int64_t aiv_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t aiv_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* a / b rounded up, for a >= 0. As in CANN, it is a when b is 0. */
static inline int64_t aiv_ceil_div(int64_t a, int64_t b) {
    return b == 0 ? a : a / b + (a % b > 0);
}

/* a rounded up to a multiple of m. */
static inline int64_t aiv_align_up(int64_t a, int64_t m) {
    return (int64_t)((uint64_t)aiv_ceil_div(a, m) * (uint64_t)m);
}
