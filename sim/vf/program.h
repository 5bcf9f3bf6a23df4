/* A compiled vector function: a flat list of operations on numbered registers.
 *
 * Every lane of every register is 64 bits. A signed integer is held with its sign extended, and any
 * other value as its bits with zeros above. A pointer is a byte offset; the parameter that it came
 * from, its root, is known when compiling and says which buffer or tensor it points into.
 *
 * All jumps go forward to a label, but for the one that closes a loop. */
#pragma once

#include "sim/base/array.h"
#include "sim/vf/vf.h"

enum {
    WARP_THREADS = 32,
    MAX_THREADS = 2048,
    MAX_WARPS = MAX_THREADS / WARP_THREADS,
    DEFAULT_LAUNCH_BOUND = 1024,
    SIMD_REGISTER_BYTES = 256,
    MAX_LANES = 256, /* of a SIMD register, and of the threads that are interpreted together */
    NO_REGISTER = 0  /* holds zero; as a mask, it stands for all lanes */
};

/* The first twelve are AivDtype's. */
typedef enum VfType {
    VF_I8,
    VF_U8,
    VF_I16,
    VF_U16,
    VF_I32,
    VF_U32,
    VF_I64,
    VF_U64,
    VF_F16,
    VF_BF16,
    VF_F32,
    VF_F64,
    VF_F16X2,
    VF_BOOL,
    VF_TYPE_COUNT
} VfType;

static inline int vf_size_shift(VfType type) {
    static const uint8_t shifts[VF_TYPE_COUNT] = {0, 0, 1, 1, 2, 2, 3, 3, 1, 1, 2, 3, 2, 0};
    return shifts[type];
}

static inline int vf_size(VfType type) {
    return 1 << vf_size_shift(type);
}

static inline bool vf_is_integer(VfType type) {
    return type <= VF_U64;
}

static inline bool vf_is_signed(VfType type) {
    return vf_is_integer(type) && type % 2 == 0;
}

static inline bool vf_is_float(VfType type) {
    return type >= VF_F16 && type <= VF_F16X2;
}

/* The integer type of the same size whose values a lane holds in the same way. */
static inline VfType vf_carrier(VfType type) {
    return (VfType)(2 * vf_size_shift(type) + !vf_is_signed(type));
}

typedef enum VfCode {
    /* dst = f(a, b, c), lane by lane. `type` is that of the operands. */
    VF_MOVE,
    VF_SELECT,  /* c ? a : b */
    VF_ADVANCE, /* the pointer a, moved on by b elements of `type` */
    VF_NEGATE,
    VF_ABS,
    VF_CAST, /* from the type `from` */
    VF_ADD,
    VF_SUBTRACT,
    VF_MULTIPLY,
    VF_DIVIDE,
    VF_REMAINDER,
    VF_MULHI,
    VF_MIN,
    VF_MAX,
    VF_AND,
    VF_OR,
    VF_XOR,
    VF_SHIFT_LEFT,
    VF_SHIFT_RIGHT,
    VF_EQUAL,
    VF_UNEQUAL,
    VF_LESS,
    VF_AT_MOST,
    VF_FMA,
    VF_SQRT,
    VF_EXP,
    VF_EXP_SUB,
    VF_LOG,
    VF_FLOOR,
    VF_CEIL,
    VF_TRUNC,
    VF_RINT,

    /* SIMD, across lanes. */
    VF_REDUCE_SUM,
    VF_REDUCE_MAX,
    VF_REDUCE_MIN,
    VF_BROADCAST,
    VF_ARANGE,
    VF_MASK_FIRST, /* dst = the first a lanes of `mask` */
    VF_MASK_WHERE, /* dst = the lanes of `mask` in which a equals `when` */

    /* Accesses through the pointer a. b is an index or a stride, and c is the value to store. */
    VF_LOAD,
    VF_STORE,
    VF_ATOMIC_ADD,
    VF_PRIME,
    VF_FLUSH,

    VF_BARRIER, /* between SIMT threads, or between a SIMD function's accesses */
    VF_BRANCH,  /* lanes in which a differs from `when` go to `target` */
    VF_JUMP,
    VF_LOOP, /* back to `target` */
    VF_RETURN,
    VF_LABEL, /* lanes that jumped here join in again; `target` is the label's number */
    VF_END,
    VF_NOTHING /* only while compiling */
} VfCode;

static inline bool vf_is_lanewise(VfCode code) {
    return code <= VF_RINT;
}

/* Of a lane-wise operation. */
static inline int vf_operand_count(VfCode code) {
    if (code == VF_SELECT || code == VF_FMA)
        return 3;
    return code == VF_ADVANCE || code == VF_EXP_SUB || (code >= VF_ADD && code <= VF_AT_MOST) ? 2
                                                                                              : 1;
}

static inline bool vf_is_comparison(VfCode code) {
    return code >= VF_EQUAL && code <= VF_AT_MOST;
}

static inline bool vf_is_access(VfCode code) {
    return code >= VF_LOAD && code <= VF_PRIME;
}

/* Where the lanes of an access lie. SIMT has only FORM_INDEXED. */
typedef enum VfForm {
    FORM_INDEXED,
    FORM_ALIGNED,
    FORM_UNALIGNED,
    FORM_STRIDED,
    FORM_ELEMENT, /* a broadcast load, or a store of the first lane */
    FORM_PAIRS, /* a load gives the even elements; a store takes them from c, and the odd from b */
    FORM_ODD    /* the second result of the load before it */
} VfForm;

typedef struct VfOp {
    uint8_t code, type, from; /* VfCode, VfType, VfType */
    uint8_t form, root;       /* of an access: VfForm, and the pointer's parameter */
    bool uncached;
    bool when;
    bool vec;       /* SIMD: works on registers, not scalars */
    bool merges;    /* an assignment: inactive lanes of dst keep their values */
    bool costless;  /* no instruction on a device */
    bool steers;    /* its result reaches an address or a branch */
    bool decides;   /* its result reaches a branch */
    bool reassigns; /* dst had a value before */
    bool uses_load; /* an operand comes straight from memory */
    bool ends_loop; /* a label: those who wait here have left a loop */
    uint16_t dst, a, b, c, mask;
    uint16_t target;
    uint16_t next_label; /* the index of the next label, or of the end */
    uint16_t statement;
} VfOp;

typedef struct VfStatement {
    AivSite site; /* without a file if the function's text is one line */
    char text[72];
} VfStatement;

typedef struct VfConstant {
    uint16_t reg;
    uint64_t bits;
} VfConstant;

/* A set of parameters, a bit for each. */
typedef uint32_t RootSet;

struct VfProgram {
    VfSignature signature;
    char names[1 + MAX_CALL_ARGUMENTS][MAX_NAME_BYTES]; /* the function's, then its parameters' */
    char *text;
    VfType parameter_types[MAX_CALL_ARGUMENTS];
    uint16_t parameter_registers[MAX_CALL_ARGUMENTS];
    uint16_t tid_register, width_register; /* the second holds `threads` or `lanes` */
    int launch_bound;                      /* SIMT */
    int lanes;                             /* SIMD */
    int register_count, label_count;
    bool has_conditions; /* it branches other than to leave a loop */
    RootSet loaded_roots, stored_roots;
    RootSet steering_roots; /* what is loaded from these reaches an address or a branch */
    ARRAY(VfOp) ops;
    ARRAY(VfConstant) constants;
    ARRAY(VfStatement) statements;
};

static inline bool vf_root_in_gm(const VfProgram *program, int root) {
    return program->signature.parameters[root].kind == VF_GM_POINTER;
}
