/* A vector function, ready to run: a flat list of operations on numbered registers. builder.h makes
 * one, and what it makes has been verified.
 *
 * Every lane of every register is 64 bits. A signed integer is held with its sign extended, and any
 * other value as its bits with zeros above. A SIMT pointer is a flat address (<aivsim/address.h>),
 * and a SIMD pointer an offset in UB. Where the parameter that a pointer came from is known, that
 * is its root, and says which buffer or tensor it points into.
 *
 * All jumps go forward to a label, but for the one that closes a loop. Loops nest, and are entered
 * only at the top. */
#pragma once

#include <aivsim/address.h>

#include "sim/base/array.h"
#include "sim/simd/operation.h"
#include "sim/vf/vf.h"

enum {
    WARP_THREADS = 32,
    MAX_THREADS = 2048,
    MAX_WARPS = MAX_THREADS / WARP_THREADS,
    DEFAULT_LAUNCH_BOUND = 1024,
    MAX_LANES = 256, /* of a SIMD register, and of the threads that are interpreted together */
    VF_STATEMENT_BYTES = 72,
    NO_REGISTER = 0 /* holds zero; as a mask, it stands for all lanes */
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
#define OPERATION(code, ...) VF_##code,
#include "sim/vf/operations.def"
#undef OPERATION
    VF_CODE_COUNT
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
    uint8_t variant;          /* for an operation that has several */
    uint8_t form, root;       /* of an access: VfForm; and the pointer's parameter, or a VfRoot */
    bool uncached;
    bool when;
    bool vec;        /* SIMD: works on registers, not scalars */
    bool merges;     /* an assignment: inactive lanes of dst keep their values */
    bool costless;   /* no instruction on a device */
    bool steers;     /* its result reaches an address or a branch */
    bool decides;    /* its result reaches a branch */
    bool used;       /* some operation takes its result */
    bool reassigns;  /* dst had a value before */
    bool uses_load;  /* an operand comes straight from memory */
    bool polls;      /* a loop: it only waits for memory to change */
    bool ends_loop;  /* a label: those who wait here have left a loop */
    uint16_t spills; /* SIMT: words of 32 bits that go to the stack here, and come back */
    uint16_t dst, a, b, c;
    union {
        uint16_t mask; /* SIMD */
        uint16_t d;    /* SIMT */
    };
    uint16_t target;     /* a jump's operation; a label's own number */
    uint16_t next_label; /* the index of the next label, or of the end */
    uint16_t statement;
} VfOp;

typedef struct VfStatement {
    AivSite *site; /* with its callers; NULL if the call's own line stands for it */
    char text[VF_STATEMENT_BYTES];
} VfStatement;

typedef struct VfConstant {
    uint16_t reg;
    uint64_t bits;
} VfConstant;

/* The roots that are not parameters. A pointer from a later parameter than these has any root. */
typedef enum VfRoot {
    VF_ROOT_TABLE = 29,
    VF_ROOT_PRIVATE,
    VF_ROOT_ANY /* each thread's address says where it points, which may be one of those two */
} VfRoot;

/* A bit for each root. A program's sets leave out the tables and private memory. */
typedef uint32_t RootSet;

/* A SIMT function's constant tables lie above a thread's private memory, in the same window. */
#define VF_FLAT_TABLES (AIV_FLAT_PRIVATE + (UINT64_C(1) << 32))

struct VfProgram {
    VfSignature signature;
    char names[1 + MAX_CALL_ARGUMENTS][MAX_NAME_BYTES]; /* the function's, then its parameters' */
    char *text;
    VfType parameter_types[MAX_CALL_ARGUMENTS];
    uint16_t parameter_registers[MAX_CALL_ARGUMENTS];
    uint16_t tid_register, width_register; /* the second holds `threads` or `lanes` */
    int launch_bound;                      /* SIMT */
    int thread_words; /* SIMT: registers that a thread would need on a device */
    int lanes;        /* SIMD */
    int register_count, label_count;
    /* Each lane of the registers from this one on holds 8 bytes of a thread's private memory. */
    int private_register, private_bytes;
    RootSet loaded_roots, stored_roots;
    RootSet steering_roots; /* what is loaded from these reaches an address or a branch */
    bool polls;             /* SIMT: some loop only waits for memory to change */
    ARRAY(VfOp) ops;
    ARRAY(VfConstant) constants;
    ARRAY(VfStatement) statements;
    struct SimdLowered *lowered; /* SIMD: `ops`, as the register unit takes them */
    struct SimdTape *tape; /* SIMD: if there is one, it stands for all else but the signature */
    ARRAY(uint8_t) tables;
    ARRAY(char *) file_names; /* of the statements' sites */
};

static inline bool vf_root_in_gm(const VfProgram *program, int root) {
    return root < VF_ROOT_TABLE && program->signature.parameters[root].kind == VF_GM_POINTER;
}

/* The registers of 32 bits that a thread has: an equal share of 128 KiB, and at most 127. */
static inline int vf_thread_registers(int launch_bound) {
    return launch_bound > 1024 ? 16 : launch_bound > 512 ? 32 : launch_bound > 256 ? 64 : 127;
}

/* What a parameter's register holds when a call starts. */
uint64_t vf_argument_bits(const CallOperands *call, int parameter);

/* The roots whose memory a store of the call may reach. */
RootSet vf_contested_roots(const CallOperands *call);
