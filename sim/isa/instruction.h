/* The instruction set. Kernels and streams both come down to these, and the machine sees nothing
 * else. Addresses, lengths, gaps and strides are bytes. A field may hold a value that the hardware
 * would not take: the machine checks it, and reports a fault. */
#pragma once

#include <aivsim/vector.h>

#include "sim/isa/fault.h"

typedef enum Opcode {
#define INSTRUCTION(id, ...) OP_##id,
#include "sim/isa/instructions.def"
#undef INSTRUCTION
    OPCODE_COUNT
} Opcode;

enum { PIPE_COUNT = AIV_ALL, UB_BLOCK_BYTES = 32, REPEAT_BYTES = 256, NO_BUFFER = -1 };

typedef struct UbAddress {
    int32_t address;
    int32_t buffer; /* counts the block's `buffer` instructions from 0; or NO_BUFFER */
} UbAddress;

typedef struct GmAddress {
    int64_t offset;
    int32_t tensor; /* an index into the launch's tensors */
} GmAddress;

typedef struct CopyOperands {
    UbAddress ub;
    GmAddress gm;
    int64_t bytes; /* of one burst */
    int64_t bursts;
    int64_t gm_gap, ub_gap;
    int64_t pad_left, pad_right;
    uint64_t pad_value; /* an element's bits */
    bool pad;           /* the padding holds pad_value */
    bool compact;
    uint8_t atomic; /* AivAtomic: how a copy out combines its elements with those in GM */
    bool bypass_l2;
    bool tiling; /* part of the tiling-data load, which may use the reserve */
} CopyOperands;

typedef struct VectorOperand {
    UbAddress at;
    int32_t block_stride, repeat_stride; /* start to start; contiguous is 32 and 256 */
} VectorOperand;

typedef enum Comparison { CMP_EQ, CMP_NE, CMP_LT, CMP_LE, CMP_GT, CMP_GE } Comparison;

enum { BY_REPEATS = -1 };

typedef struct VectorOperands {
    VectorOperand dst, a, b;
    UbAddress choice; /* select's bits, one an element */
    int64_t count;    /* elements in all; or BY_REPEATS, and then the next two apply */
    int64_t repeats;
    uint64_t mask[2]; /* the active lanes of each repeat, lane 0 lowest */
    uint64_t value;   /* the scalar operand, as an element's bits */
    uint8_t from;     /* cast: the AivDtype of a */
    uint8_t round;    /* cast: AivRoundMode; 0 is to the nearest */
    uint8_t compare;  /* Comparison */
} VectorOperands;

/* An integer as int64 bits, a real as double bits, or an address. */
typedef struct CallArgument {
    uint64_t bits;  /* for a pointer: the UB address, or the offset in the GM tensor */
    int32_t region; /* for a pointer: the UB buffer or the GM tensor */
} CallArgument;

enum { MAX_CALL_ARGUMENTS = 128 };

typedef struct CallOperands {
    const struct VfProgram *program;
    int64_t threads;               /* SIMT only */
    const CallArgument *arguments; /* one for each of the program's parameters */
} CallOperands;

enum { FLAG_IDS = 8, FIRST_RESERVED_FLAG = 6, LOCK_IDS = 32, FIRST_RESERVED_LOCK = 28 };

typedef struct SyncOperands {
    uint8_t from, to; /* flags: AivPipe */
    uint8_t on;       /* locks and barriers: AivPipe */
    bool no_wait;     /* locks: mode 1, in which get_buf does not block */
    int64_t id;
} SyncOperands;

enum { SCALAR_LINE_BYTES = 64 };

/* A scalar load, store, preload or flush. */
typedef struct AccessOperands {
    bool in_gm; /* false for a flush of the whole cache */
    UbAddress ub;
    GmAddress gm;
    int64_t count;  /* loads: consecutive elements */
    uint64_t value; /* a store's bits; or, if `expected`, what a recorded kernel loaded here */
    bool expected;
    bool tiling; /* as for a copy */
} AccessOperands;

typedef struct BufferOperands {
    const char *name;
    int64_t start, bytes;
} BufferOperands;

/* A mistake that was found in a kernel's calls, before they became instructions. */
typedef struct MisuseOperands {
    uint8_t kind; /* FaultKind */
    bool stops;   /* the core goes no further */
    const char *message;
    bool warning; /* and not an error */
} MisuseOperands;

typedef struct Instruction {
    uint8_t opcode; /* Opcode */
    uint8_t dtype;  /* AivDtype, where the instruction has one; a call's T */
    int32_t tile;   /* or AIV_NO_TILE */
    const AivSite *site;
    union {
        CopyOperands copy;
        VectorOperands vector;
        CallOperands call;
        SyncOperands sync;
        AccessOperands access;
        AivScalarWork scalar;
        BufferOperands buffer;
        MisuseOperands misuse;
    };
} Instruction;

/* Which member of the union an instruction uses, and which of its fields. */
typedef enum Form {
    FORM_NONE,
    FORM_COPY,
    FORM_CALL,
    FORM_FLAG,
    FORM_LOCK,
    FORM_BARRIER,
    FORM_LOAD,
    FORM_STORE,
    FORM_LINE,
    FORM_WORK,
    FORM_BUFFER,
    FORM_MISUSE,
    /* The forms of `vector`, from here on. */
    FORM_FILL,           /* dst, value */
    FORM_UNARY,          /* dst, a */
    FORM_BINARY,         /* dst, a, b */
    FORM_WITH_SCALAR,    /* dst, a, value */
    FORM_CAST,           /* dst, a, from */
    FORM_COMPARE,        /* dst (bits), a, b, compare */
    FORM_COMPARE_SCALAR, /* dst (bits), a, value, compare */
    FORM_SELECT,         /* dst, choice, a, b */
    FORM_SELECT_SCALAR,  /* dst, choice, a, value */
    FORM_REDUCE,         /* dst (an element a repeat), a */
    FORM_BROADCAST,      /* dst, a (8 elements a repeat) */
    FORM_COUNT
} Form;

/* Which of the chip's rates and latencies a vector operation has. */
typedef enum CostClass {
    COST_NONE,
    COST_MOVE,
    COST_LOGIC,
    COST_ADD,
    COST_MULTIPLY,
    COST_MULTIPLY_ADD,
    COST_DIVIDE,
    COST_EXP,
    COST_LN,
    COST_SQRT,
    COST_CAST,
    COST_REDUCE,
    COST_CLASS_COUNT
} CostClass;

/* What an instruction's UB addresses must be a multiple of. */
typedef enum Alignment { ALIGN_NONE, ALIGN_ELEMENT, ALIGN_BLOCK } Alignment;

enum { PIPE_BY_OPERAND = AIV_ALL };

typedef struct InstructionInfo {
    const char *name;
    uint8_t pipe; /* AivPipe, or PIPE_BY_OPERAND */
    Form form;
    Alignment alignment;
    CostClass cost;
    const char *summary;
} InstructionInfo;

extern const InstructionInfo instruction_table[OPCODE_COUNT];

static inline const InstructionInfo *instruction_info(const Instruction *in) {
    return &instruction_table[in->opcode];
}

static inline bool instruction_is_vector(const Instruction *in) {
    return instruction_info(in)->form >= FORM_FILL;
}

/* True for the copies, loads and preloads that bring in the tiling record. */
static inline bool instruction_loads_tiling(const Instruction *in) {
    if (in->opcode == OP_COPY_IN)
        return in->copy.tiling;
    return (in->opcode == OP_SCALAR_LOAD || in->opcode == OP_PRELOAD) && in->access.tiling;
}

/* The pipe that executes it. A barrier on all pipes is the scalar pipe's. */
static inline AivPipe instruction_pipe(const Instruction *in) {
    switch (in->opcode) {
    case OP_SET_FLAG: return in->sync.from;
    case OP_WAIT_FLAG: return in->sync.to;
    case OP_GET_BUF:
    case OP_RLS_BUF:
    case OP_BARRIER: return in->sync.on == AIV_ALL ? AIV_S : in->sync.on;
    default: return instruction_info(in)->pipe;
    }
}

/* "S", "V", "MTE2", "MTE3" or "ALL". */
const char *pipe_name(AivPipe pipe);

/* An address far outside UB is cut to one that still is, and is as well aligned. */
UbAddress ub_address(int64_t address, int32_t buffer);

/* The UB bytes from `start` up to `end` hold all that an operand touches. */
typedef struct UbSpan {
    int64_t start, end;
    bool write;
} UbSpan;
