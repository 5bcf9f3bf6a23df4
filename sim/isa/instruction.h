/* The instruction set. Kernels and streams both come down to these, and the machine sees nothing
 * else. Addresses, lengths, gaps and strides are bytes. A field may hold a value that the hardware
 * would not take: the machine checks it, and reports a fault. */
#pragma once

#include <aivsim/vector.h>

#include "sim/isa/fault.h"
#include "sim/isa/vector_row.h"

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

/* 950's loop mode: all the bursts are copied again, so many bytes further on. */
typedef struct CopyLoop {
    int32_t passes; /* 1 without loop mode */
    int32_t ub_stride;
    int64_t gm_stride;
} CopyLoop;

typedef struct CopyOperands {
    UbAddress ub;
    GmAddress gm;
    int64_t bytes; /* of one burst */
    int64_t bursts;
    int64_t gm_gap, ub_gap;
    int64_t pad_left, pad_right;
    CopyLoop inner, outer;
    uint64_t pad_value; /* an element's bits */
    bool pad;           /* the padding holds pad_value */
    bool compact;
    uint8_t atomic; /* AivAtomic: how a copy out combines its elements with those in GM */
    bool bypass_l2;
    bool tiling;  /* part of the tiling-data load, which may use the reserve */
    bool signals; /* its bytes in GM are words by which cores signal, and do not race */
} CopyOperands;

enum { COPY_AXES = AIV_COPY_AXES };

/* Axis 0 is the innermost. Sizes and padding count elements. */
typedef struct NdOperands {
    UbAddress ub; /* of the first element, padding included */
    GmAddress gm;
    uint64_t pad_value;
    int64_t gm_strides[COPY_AXES];
    int32_t ub_strides[COPY_AXES], sizes[COPY_AXES];
    int16_t pad_before[COPY_AXES], pad_after[COPY_AXES];
    bool nearest; /* the padding repeats the elements at the edge */
    bool bypass_l2;
} NdOperands;

typedef struct VectorOperand {
    UbAddress at;
    int32_t block_stride, repeat_stride; /* start to start; contiguous is 32 and 256 */
} VectorOperand;

enum { BY_REPEATS = -1 };

typedef struct VectorOperands {
    VectorOperand operands[MAX_VECTOR_OPERANDS]; /* as in the instruction's row */
    int64_t count; /* elements in all; or BY_REPEATS, and then the next two apply */
    int64_t repeats;
    uint64_t mask[2]; /* the active lanes of each repeat, lane 0 lowest */
    int64_t rows;     /* if not 0, the count is done so many times, a repeat stride apart */
    uint64_t value;   /* the scalar operand, as an element's bits */
    uint8_t from;     /* AivDtype: of the sources, which in most instructions is `dtype` */
    uint8_t mode;     /* the index of one of the words of the row's mode */
    uint8_t overflow; /* Overflow */
    uint32_t plan;    /* if not 0, a hint that saves the vector unit a search */
} VectorOperands;

enum { LISTED_BLOCKS = AIV_LISTED_BLOCKS };

/* Blocks that may lie anywhere in UB. */
typedef struct BlockList {
    UbAddress at;
    int32_t repeat_stride;
    int16_t blocks[LISTED_BLOCKS]; /* how many blocks past `at` each is, in the first repeat */
    bool high;                     /* which half of a block a one-byte type has */
} BlockList;

typedef struct ListOperands {
    BlockList dst, a;
    int32_t repeats;
} ListOperands;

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

enum { MAX_ROUTINE_ARGUMENTS = 13 };

typedef struct RoutineOperands {
    const struct Routine *routine;
    union {
        UbAddress ub;
        int64_t integer; /* or an element's bits */
        double real;
    } arguments[MAX_ROUTINE_ARGUMENTS]; /* one for each of the routine's parameters */
    UbAddress tmp;
    int32_t tmp_bytes;
    bool given[MAX_ROUTINE_ARGUMENTS]; /* it is a tensor, and is not left out */
    bool has_tmp, reuse;
    uint8_t second, third; /* AivDtype */
} RoutineOperands;

enum { FLAG_IDS = 8, FIRST_RESERVED_FLAG = 6, LOCK_IDS = 32, FIRST_RESERVED_LOCK = 28 };

enum { CROSS_FLAG_IDS = 16 };

typedef struct SyncOperands {
    uint8_t from, to; /* flags: AivPipe */
    uint8_t on;       /* locks, barriers and cross-core flags: AivPipe */
    bool no_wait;     /* locks: mode 1, in which get_buf does not block */
    bool managed;     /* flags: the TPipe gave out the id, so it may be a reserved one */
    bool pair;        /* cross-core flags: mode 1, between the two vector cores of an AI core */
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
    bool tiling;    /* as for a copy */
    uint8_t result; /* read_result: AivResult */
    bool uncached;
    uint8_t update; /* scalar_update: AivUpdate, and its operands */
    uint64_t given, compared;
} AccessOperands;

/* Scalar instructions that touch neither UB nor GM, by the chip's rates for them. */
typedef enum ScalarClass {
    SCALAR_SIMPLE,
    SCALAR_DIVIDE,
    SCALAR_MULTIPLY,
    SCALAR_FLOAT,
    SCALAR_STACK_LOAD,
    SCALAR_STACK_STORE,
    SCALAR_BRANCH,
    SCALAR_QUEUE_CALL,
    SCALAR_CLASSES
} ScalarClass;

typedef struct ScalarOperands {
    int64_t counts[SCALAR_CLASSES];
} ScalarOperands;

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
        NdOperands nd;
        VectorOperands vector;
        ListOperands lists;
        CallOperands call;
        RoutineOperands routine;
        SyncOperands sync;
        AccessOperands access;
        ScalarOperands scalar;
        BufferOperands buffer;
        MisuseOperands misuse;
        const char *text;
    };
} Instruction;

/* Which member of the union an instruction uses, and which of its fields. */
typedef enum Form {
    FORM_NONE,
    FORM_COPY,
    FORM_ND,
    FORM_LISTS,
    FORM_CALL,
    FORM_ROUTINE,
    FORM_FLAG,
    FORM_LOCK,
    FORM_BARRIER,
    FORM_CORES,
    FORM_LOAD,
    FORM_STORE,
    FORM_UPDATE,
    FORM_LINE,
    FORM_WORK,
    FORM_BUFFER,
    FORM_MISUSE,
    FORM_RESULT,
    FORM_TEXT,
    FORM_VECTOR, /* the rest is in its VectorRow */
    FORM_COUNT
} Form;

enum { PIPE_BY_OPERAND = AIV_ALL };

typedef struct InstructionInfo {
    const char *name;
    uint8_t pipe; /* AivPipe, or PIPE_BY_OPERAND */
    Form form;
    Alignment alignment;
    const char *summary;
} InstructionInfo;

extern const InstructionInfo instruction_table[OPCODE_COUNT];

static inline const InstructionInfo *instruction_info(const Instruction *in) {
    return &instruction_table[in->opcode];
}

static inline bool instruction_is_vector(const Instruction *in) {
    return instruction_info(in)->form == FORM_VECTOR;
}

/* NULL for all but the vector instructions. */
extern const VectorRow *const vector_rows[OPCODE_COUNT];

static inline const VectorRow *vector_row(const Instruction *in) {
    return vector_rows[in->opcode];
}

/* For an access that is not a reduction's. `size` is that of its elements. */
static inline int alignment_bytes(Alignment alignment, int size) {
    return alignment == ALIGN_NONE         ? 1
           : alignment == ALIGN_ELEMENT    ? size
           : alignment == ALIGN_HALF_BLOCK ? UB_BLOCK_BYTES / 2
                                           : UB_BLOCK_BYTES;
}

/* True for the copies, loads and preloads that bring in the tiling record. */
static inline bool instruction_loads_tiling(const Instruction *in) {
    if (in->opcode == OP_COPY_IN)
        return in->copy.tiling;
    return (in->opcode == OP_SCALAR_LOAD || in->opcode == OP_PRELOAD) && in->access.tiling;
}

/* The pipe that executes it. A barrier on all pipes is the scalar pipe's. */
static inline AivPipe instruction_pipe(const Instruction *in) {
    AivPipe pipe = instruction_info(in)->pipe;
    if (pipe != (AivPipe)PIPE_BY_OPERAND)
        return pipe;
    if (instruction_info(in)->form == FORM_FLAG)
        return in->opcode == OP_SET_FLAG ? in->sync.from : in->sync.to;
    return in->sync.on == AIV_ALL ? AIV_S : in->sync.on;
}

/* "S", "V", "MTE2", "MTE3" or "ALL". */
const char *pipe_name(AivPipe pipe);

/* An address far outside UB is cut to one that still is, and is as well aligned. */
static inline UbAddress ub_address(int64_t address, int32_t buffer) {
    const int64_t far = INT32_MAX / UB_BLOCK_BYTES * UB_BLOCK_BYTES;
    if (address > far || address < -far)
        address = (address > 0 ? far : -far) + address % UB_BLOCK_BYTES;
    return (UbAddress){(int32_t)address, buffer};
}

/* The UB bytes from `start` up to `end` hold all that an operand touches. */
typedef struct UbSpan {
    int64_t start, end;
    bool write;
} UbSpan;
