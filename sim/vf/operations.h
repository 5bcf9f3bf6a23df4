/* What the verifier, the text form and the executors know of each operation. To add one, give it a
 * row in operations.def, and the row a function to run. */
#pragma once

#include <string.h>

#include "sim/vf/program.h"

enum { IN_SIMT = 1, IN_SIMD = 2, IN_BOTH = IN_SIMT | IN_SIMD };

/* Sets of types, with a bit for each VfType. */
enum {
    NO_TYPE = 0,
    INTEGERS = (1 << VF_F16) - 1,
    FLOATS = (1 << VF_F16X2) - (1 << VF_F16),
    BOOLEAN = 1 << VF_BOOL,
    NUMBERS = INTEGERS | FLOATS,
    STORED = NUMBERS | 1 << VF_F16X2,
    ANY_TYPE = STORED | BOOLEAN
};

/* One of the things that an operation can do, as VfOp.variant chooses. */
typedef struct VfVariant {
    const char *name; /* NULL ends a list */
    unsigned types;
    double instructions; /* of an operation that has `run`: the simple ones that it is worth */
    /* What `run` or the access makes of one lane's operands. A variant has at most one. */
    uint64_t (*bits)(VfType type, const uint64_t *operands);
    double (*unary)(double a);
    double (*binary)(double a, double b);
} VfVariant;

struct Registers;
struct Mask;

typedef struct VfOperation {
    const char *name;
    unsigned kinds;    /* IN_SIMT and IN_SIMD */
    const char *shape; /* "r=" if it has a result, its operands of a to d, and L for a label */
    unsigned types;
    const VfVariant *variants; /* or NULL */
    /* Computes dst in a SIMT function; NULL for those that the executors know by their codes. */
    void (*run)(struct Registers *registers, const VfOp *op, const struct Mask *active);
} VfOperation;

extern const VfOperation vf_operations[VF_CODE_COUNT];

/* The value that an atomic leaves is `bits` of the old value, c and d. The first one adds. */
extern const VfVariant vf_atomic_variants[];

static inline const VfOperation *vf_operation(const VfOp *op) {
    return &vf_operations[op->code];
}

static inline const VfVariant *vf_variant(const VfOp *op) {
    return &vf_operation(op)->variants[op->variant];
}

/* The library's long reduction of a very large angle. */
static inline bool vf_is_far_angle(const VfOp *op) {
    return op->code == VF_MATH && strcmp(vf_variant(op)->name, "far_angle") == 0;
}

/* Whether an operation's shape has the letter. */
bool vf_takes(const VfOp *op, char letter);

/* Sets the code and the variant from a name such as "add" or "atomic.max"; false for no such. */
bool vf_find_operation(const char *name, VfOp *op);

const char *vf_type_name(VfType type);
