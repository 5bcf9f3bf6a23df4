/* The operands of instructions as a stream writes them. One table gives each its name, its place in
 * an Instruction and the forms that have it. It drives the parser, the printer and the reference
 * page, so they cannot disagree. */
#pragma once

#include "sim/isa/instruction.h"

/* An instruction with room for a call's arguments, so that every operand is an offset into it. */
typedef struct Statement {
    Instruction in;
    CallArgument arguments[MAX_CALL_ARGUMENTS];
} Statement;

typedef enum OperandKind {
    KIND_DTYPE,      /* uint8_t */
    KIND_CHOICE,     /* uint8_t: the index of one of `choices` */
    KIND_FAULT,      /* uint8_t: a FaultKind */
    KIND_SWITCH,     /* bool: the name stands alone */
    KIND_TEXT,       /* const char * */
    KIND_INTEGER,    /* int64_t */
    KIND_STRIDE,     /* int32_t */
    KIND_SHORT,      /* int16_t */
    KIND_ELEMENT,    /* uint64_t: the bits of a value of the instruction's type */
    KIND_REAL,       /* uint64_t: the bits of a double */
    KIND_MASK,       /* uint64_t[2] */
    KIND_UB,         /* UbAddress */
    KIND_GM,         /* GmAddress */
    KIND_UB_POINTER, /* CallArgument */
    KIND_GM_POINTER  /* CallArgument */
} OperandKind;

/* A form can come in two ways, such as by count or by repeats. A line gives one or the other. */
typedef enum Need {
    NEED_OPTIONAL,
    NEED_REQUIRED,
    NEED_POSITIONAL, /* required, and written without its name, in the table's order */
    NEED_FIRST_WAY,
    NEED_SECOND_WAY,
    NEED_WITH_SECOND_WAY /* optional there */
} Need;

typedef struct Operand {
    const char *name;
    uint32_t forms; /* a bit for each Form */
    OperandKind kind;
    Need need;
    uint16_t offset;       /* in a Statement */
    const char *meaning;   /* NULL if another operand's covers it */
    uint16_t given_offset; /* of a bool that says whether it is given; or 0 */
    const char *const *choices;
} Operand;

/* Ends with one whose name is NULL. */
extern const Operand operand_table[];

enum { MAX_OPERANDS = 24 + MAX_CALL_ARGUMENTS };

typedef struct Operands {
    Operand items[MAX_OPERANDS];
    int count;
} Operands;

/* Those of the instruction's form or its VectorRow and, for a call that has a program, its
 * parameters. */
void operands_of(const Instruction *in, Operands *operands);

static inline void *operand_field(const Statement *statement, size_t offset) {
    return (char *)statement + offset;
}

/* Gives optional operands the values that they have when left out. These depend on the types. */
void operands_set_defaults(Instruction *in);

/* Whether a line must name the operand to give this statement. `defaults` has the same opcode and
 * types, and all else left out. */
bool operand_is_written(const Operand *operand, const Statement *statement,
                        const Statement *defaults);

/* Sets an operand of any kind from KIND_INTEGER on. An address lies in `region`, a buffer or a
 * tensor; a mask takes a number of lanes. */
void operand_store(Statement *statement, OperandKind kind, size_t offset, int64_t value,
                   int32_t region);

/* The type that the text of a KIND_ELEMENT or a KIND_REAL is read in. */
AivDtype operand_value_dtype(OperandKind kind, const Instruction *in);
