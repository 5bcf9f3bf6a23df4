/* A register operation, and the table that says what each one is.
 *
 * A register is 256 bytes, which any operation may take as any type. A mask is 256 bits, and lane i
 * goes by bit i * step. An element that is narrower than the step is one part of its lane. */
#pragma once

#include <aivsim/simd.h>

#include "sim/arithmetic/arithmetic.h"
#include "sim/data/dtype.h"

enum {
    SIMD_REGISTER_BYTES = 256,
    SIMD_MAX_LANES = 256,
    SIMD_MAX_GROUP = 8, /* registers, in an operand of the dialect */
    SIMD_MAX_BYTES = SIMD_MAX_GROUP * SIMD_REGISTER_BYTES,
    SIMD_NONE = 0 /* as an operand */
};

typedef struct SimdOp {
    AivSimdForm form;
    uint8_t step;
    uint16_t lanes;
    uint16_t registers[AIV_SIMD_OPERAND_COUNT];
    const AivSite *site; /* or NULL, for that of the call */
    /* The dialect's statement, or NULL. The dialect's lanes lie end to end, over as many registers
     * as they need, and its masks have a step of 1. */
    const char *statement;
} SimdOp;

typedef enum SimdFlow {
    FLOW_BY_LANE, /* a lane is garbage if any of its sources has some */
    FLOW_MOVED,   /* the function only moves bytes, and does the same to their marks */
    FLOW_REDUCED, /* the function follows it itself */
    FLOW_UNMOVED, /* the result has none */
    FLOW_ACCESS
} SimdFlow;

typedef enum SimdClass {
    SIMD_MOVE,
    SIMD_LOGIC,
    SIMD_SIGN, /* as logic, but integers take as long as for an add */
    SIMD_ADD,
    SIMD_MULTIPLY,
    SIMD_MULTIPLY_ADD,
    SIMD_CAST,
    SIMD_REDUCE,
    SIMD_DIVIDE, /* these four flush subnormals, and take so many lanes a cycle whatever their size
                  */
    SIMD_EXP,
    SIMD_LN,
    SIMD_SQRT,
    SIMD_MASK,
    SIMD_BARRIER,
    SIMD_LOAD,
    SIMD_LOAD_ONE,
    SIMD_LOAD_APART,
    SIMD_PRIME,
    SIMD_STORE,
    SIMD_STORE_ONE,
    SIMD_STORE_APART,
    SIMD_FLUSH
} SimdClass;

struct SimdUnit;
typedef void SimdFunction(struct SimdUnit *unit, const SimdOp *op);

#define SIMD_OP(id, name, types, operands, function, ...) SimdFunction simd_##function;
#include <aivsim/simd_operations.def>
#undef SIMD_OP

typedef struct SimdInfo {
    const char *name;
    uint32_t types; /* a bit for each AivDtype */
    const char *operands;
    SimdFunction *function;
    Arithmetic arithmetic;
    SimdFlow flow;
    SimdClass cost;
    int weight;
    const char *summary;
} SimdInfo;

extern const SimdInfo simd_table[AIV_SIMD_CODE_COUNT];

static inline const SimdInfo *simd_info(const SimdOp *op) {
    return &simd_table[op->form.code];
}

static inline bool simd_is_iterative(SimdClass cost) {
    return cost >= SIMD_DIVIDE && cost <= SIMD_SQRT;
}

static inline bool simd_loads(const SimdOp *op) {
    return simd_info(op)->cost >= SIMD_LOAD && simd_info(op)->cost <= SIMD_PRIME;
}

static inline bool simd_stores(const SimdOp *op) {
    return simd_info(op)->cost >= SIMD_STORE;
}

static inline bool simd_is_pair(const SimdOp *op, AivSimdOperand operand) {
    return op->form.pairs >> operand & 1;
}

static inline int simd_size(AivDtype type) {
    static const uint8_t sizes[AIV_DTYPE_COUNT] = {1, 1, 2,  2, 4, 4, 8, 8, 2, 2, 4, 8,
                                                   4, 8, 16, 1, 1, 1, 1, 1, 1, 1, 1};
    return sizes[type];
}

/* A lane of a cast to or from a type of 4 bits has two values. */
static inline int simd_values_in_lane(AivSimdForm form) {
    return form.code == AIV_SIMD_CAST && (dtype_is_pair(form.type) || dtype_is_pair(form.from)) ? 2
                                                                                                : 1;
}

/* The bytes that a lane has of an operand, whose type is the form's `type` or its `from`. */
static inline int simd_size_in_lane(AivSimdForm form, AivDtype type) {
    return dtype_is_pair(type) ? 1 : simd_size(type) * simd_values_in_lane(form);
}

/* Sets the lanes and the step that the device has for the operation's form. */
void simd_op_shape(SimdOp *op);

/* Whether the device has the operation for its types. */
bool simd_op_exists(const SimdOp *op);

/* What is wrong with a form that the engine cannot run; or NULL. */
const char *simd_form_mistake(AivSimdForm form);
