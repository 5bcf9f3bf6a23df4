/* A row of the table of vector instructions, which says all there is to say of one: its operands
 * and how each is accessed, its types on each chip, its cost, and the function that computes it.
 * The checks, auto-sync, the stream parser and printer, the kernel API and the reference page know
 * instructions only through their rows, which are in vector/.
 *
 * Types and rules are those of the vendor's API reference, and none was checked on a board. */
#pragma once

#include "sim/arithmetic/arithmetic.h"

enum { MAX_VECTOR_OPERANDS = 5 };

/* A bit for each AivDtype. */
typedef uint32_t TypeSet;

static inline bool type_set_has(TypeSet set, AivDtype dtype) {
    return set >> dtype & 1;
}

/* Where an operand's elements lie. sim/vector/layout.h has the addresses. */
typedef enum OperandLayout {
    LAYOUT_ABSENT,
    LAYOUT_LANES,      /* an element for each lane */
    LAYOUT_BITS,       /* a bit for each lane */
    LAYOUT_PER_PAIR,   /* an element for two lanes, */
    LAYOUT_PER_BLOCK,  /* for those of a 32-byte block, */
    LAYOUT_PER_REPEAT, /* or for all of a repeat */
    LAYOUT_FOUND       /* wherever the data says */
} OperandLayout;

typedef enum OperandType {
    TYPE_OWN,    /* Instruction.dtype */
    TYPE_FROM,   /* VectorOperands.from */
    TYPE_PAIR,   /* an element of the instruction's type, and an index as wide */
    TYPE_INDEX,  /* uint32 */
    TYPE_RECORD, /* 8 bytes: an element of the instruction's type, and in the last 4 an index */
    TYPE_ANY     /* bytes, whatever the tensor calls them */
} OperandType;

/* What an address in UB must be a multiple of. */
typedef enum Alignment {
    ALIGN_NONE,
    ALIGN_ELEMENT,
    ALIGN_HALF_BLOCK,
    ALIGN_BLOCK,
    ALIGN_RESULTS /* the bytes of one repeat's results, up to a block */
} Alignment;

typedef enum OperandAccess { OPERAND_READS = 1, OPERAND_WRITES = 2 } OperandAccess;

typedef struct OperandRow {
    const char *name, *block_stride_name, *repeat_stride_name;
    uint8_t access;    /* of OperandAccess */
    uint8_t layout;    /* OperandLayout */
    uint8_t type;      /* OperandType */
    uint8_t alignment; /* Alignment */
    /* The most that the fields hold, in their units; 0 where there is no such stride. */
    int32_t most_block_stride, most_repeat_stride;
    bool still;  /* every repeat has the same place */
    bool steers; /* it says where other data goes, and is not data itself */
    bool list;   /* it is found, and its repeat stride is its length, which by default is 0 */
} OperandRow;

/* One of a few ways in which an instruction can work. */
typedef struct ModeRow {
    const char *name;
    const char *const *words; /* by value; ends with NULL */
    bool required;            /* else the first is the default */
    const char *meaning;
} ModeRow;

/* Types that differ between the sources and the result. A list ends with a row that has no modes.
 */
typedef struct TypePair {
    AivDtype from;
    TypeSet to_on_910b, to_on_950;
    uint8_t modes; /* a bit for each that the pair has */
} TypePair;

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
    COST_GATHER,
    COST_SORT,
    COST_CLASS_COUNT
} CostClass;

/* How garbage in the sources reaches the results. */
typedef enum GarbageSpread {
    SPREAD_BY_LANE, /* from every element that serves a lane to every result that serves it */
    SPREAD_BY_BYTE, /* the same for each byte, unless the other source's bits decide the result */
    SPREAD_BY_SHIFT,
    SPREAD_BY_MOVE,   /* with the bytes themselves */
    SPREAD_BY_CHOICE, /* the same, where values say which go where */
    SPREAD_NEVER
} GarbageSpread;

typedef enum VectorRule {
    RULE_HAS_VALUE = 1 << 0,      /* a scalar operand, of the sources' type */
    RULE_VALUE_SHIFTS = 1 << 1,   /* which is a number of bits */
    RULE_VALUE_IS_SCALE = 1 << 2, /* which the kernel API takes from the scale register; float16 */
    RULE_CONVERTS = 1 << 3,       /* `from` must be given, and any two types have a meaning */
    RULE_HAS_ROWS = 1 << 4,       /* a count may be done several times over */
    RULE_COUNT_ONLY = 1 << 5,     /* it has no mask */
    RULE_APART = 1 << 6,          /* a result may not lie even exactly on a source */
    RULE_RUNNING_TOTAL = 1 << 7,  /* the second source may be the result of the repeat before */
    RULE_ANY_SIZE_MASKS = 1 << 8, /* 950: types of 1 and 8 bytes need no count */
    RULE_FILLS_ON_950 = 1 << 9,   /* under a mask, results that have no active lane are written */
    RULE_EMPTY_ON_950 = 1 << 10,  /* with nothing to do, it is known to go wrong there */
    RULE_EMPTY_ON_910B = 1 << 11,
    RULE_WHOLE_ON_910B = 1 << 12,   /* it does whole repeats only, and has no mask */
    RULE_HALVES_ON_910B = 1 << 13,  /* a count of a 32-bit type counts 16-bit lanes */
    RULE_SCRATCH_ON_910B = 1 << 14, /* it keeps data in the last 8 KiB of UB */
    RULE_THEN_RELU = 1 << 15,       /* a negative result becomes 0 */
    RULE_VALUE_IS_WORD = 1 << 16,   /* the scalar operand is a uint64 */
    RULE_VALUE_QUANTISES = 1 << 17, /* the kernel API takes that word from the scale register */
    RULE_VALUE_DIVIDES = 1 << 18,   /* the count is a multiple of the scalar operand */
} VectorRule;

/* The row of a vector instruction is what the kernel API knows as an AivOperation. */
typedef struct AivOperation {
    uint8_t opcode;
    CostClass cost;
    OperandRow operands[MAX_VECTOR_OPERANDS]; /* results first */
    TypeSet on_910b, on_950;
    TypeSet also; /* the simulator has a meaning for these too, though neither chip has */
    const TypePair *pairs;
    Arithmetic arithmetic; /* for its function */
    const ModeRow *mode;
    unsigned rules;     /* of VectorRule */
    int count_multiple; /* if not 0 */
    int most_repeats;   /* or of rows; 0 for the usual 255 */
    GarbageSpread spread;
    TypeSet first_mode_on_910b; /* types that 910B has in the first mode only */
} VectorRow;

/* Whether its results can leave their type's range, so that CTRL has a say in them. */
static inline bool vector_row_overflows(const VectorRow *row) {
    return row->cost >= COST_ADD && row->cost <= COST_REDUCE && row->operands[0].type == TYPE_OWN &&
           row->operands[0].layout != LAYOUT_FOUND && !row->operands[0].still;
}

enum { COMPARE_MASK_BYTES = 16, RECORD_BYTES = 8 };

/* What a core's vector unit keeps from one instruction to the next. */
typedef struct VectorRegisters {
    uint8_t compare_mask[COMPARE_MASK_BYTES];
    uint64_t results[AIV_RESULT_COUNT]; /* for the scalar unit, by AivResult */
} VectorRegisters;
