/* The routines: Ascend C's high-level calls, each of which is one instruction here.
 *
 * A routine's row gives its parameters, types, temporary space and function. Its checks, stream
 * form, automatic synchronisation and passing of garbage follow from the row. Values are the
 * documented formula's, worked out in double and rounded once. The time is that of a count of basic
 * instructions: the library's own sequences and approximations are not modelled. */
#pragma once

#include <aivsim/routine.h>

#include "sim/exec/exec.h"

typedef enum ParameterKind {
    /* Tensors, by the elements that they have. */
    PARAMETER_MATRIX,     /* rows of `columns`, a pitch apart */
    PARAMETER_PER_ROW,    /* one for each row, as many times over as fill the width */
    PARAMETER_PER_COLUMN, /* one for each column */
    PARAMETER_SHAPED,     /* as the routine's `measure` says */
    /* Sizes, in elements. */
    PARAMETER_ROWS, /* 1 if there is none */
    PARAMETER_COLUMNS,
    PARAMETER_PITCH, /* `columns` if there is none */
    /* The rest are 0 if left out. */
    PARAMETER_LENGTH, /* any other size */
    PARAMETER_WIDTH,  /* in bytes; 0 for one element */
    PARAMETER_INTEGER,
    PARAMETER_REAL,
    PARAMETER_ELEMENT, /* of the first type. It stands in for a tensor before it that is left out */
    PARAMETER_ALGORITHM /* not 0 for the more precise one */
} ParameterKind;

/* A tensor's type is one of the instruction's three, or else an AivDtype. */
enum { FIRST_TYPE = AIV_DTYPE_COUNT, SECOND_TYPE, THIRD_TYPE };

typedef struct Parameter {
    const char *name;
    ParameterKind kind;
    uint8_t type;
    bool writes, optional;
} Parameter;

static inline bool parameter_is_tensor(const Parameter *parameter) {
    return parameter->kind <= PARAMETER_SHAPED;
}

/* The basic instructions that are taken to pass over the data. `plain` ones cost as a multiply, and
 * stand for the library's bank conflicts and stalls too. The reductions take one repeat for each
 * row. */
typedef struct Steps {
    int plain, plain_on_950; /* 0 if it is the same */
    int divides, exps, lns, roots, reductions;
} Steps;

/* Temporary space as a multiple of the data that is worked on at once, which is at least a repeat.
 */
typedef struct Factors {
    uint8_t narrow, wide; /* for types of up to 2 bytes, and for the others */
} Factors;

typedef struct Extent {
    int64_t rows, columns, pitch; /* in elements */
} Extent;

/* A routine's instruction, with the sizes that follow from its arguments. */
typedef struct Layout {
    const struct Routine *routine;
    const Instruction *in;
    Extent data; /* what the steps pass over */
    int64_t passes;
    int64_t links; /* on 910B, the further instructions that each wait for the one before */
    int64_t total_bytes;
    bool precise;
    AivSortSize sort;
    Extent tensors[MAX_ROUTINE_ARGUMENTS]; /* with no rows for what is not a tensor that is given */
    int count;                             /* of parameters */
} Layout;

typedef enum RoutineRule {
    ROUTINE_IN_PLACE = 1 << 0,     /* a result may lie exactly on a source, on 910B too */
    ROUTINE_NARROW = 1 << 1,       /* floats of 16 bits are not widened first */
    ROUTINE_SPOILS = 1 << 2,       /* with `reuse`, its first source becomes garbage */
    ROUTINE_WHOLE_BLOCKS = 1 << 3, /* the pitch is a multiple of 32 bytes */
    ROUTINE_NO_SPACE_ON_950 = 1 << 4,
    ROUTINE_SPACE_ON_950 = 1 << 5 /* there too, it cannot do without */
} RoutineRule;

typedef struct Run Run;

typedef struct Routine {
    const char *name;
    const Parameter *parameters; /* ends with one that has no name */
    TypeSet on_910b, on_950;     /* of the first type */
    Steps steps;
    Factors factors;
    void (*compute)(Run *run);
    union { /* for a `compute` that serves several */
        double (*unary)(double);
        double (*binary)(double, double);
        int variant;
    };
    unsigned rules; /* of RoutineRule */
    TypeSet second, third;
    int precise_steps; /* the plain ones that its other algorithm adds */
    double limit;      /* if not 0, of its first algorithm's domain */
    AivRoutineSpace (*space)(AivRoutineSize size); /* in place of `factors` */
    const char *(*measure)(Layout *layout);        /* returns what is wrong, or NULL */
} Routine;

/* Each family ends with a row that has no name, and the list with NULL. */
extern const Routine *const routine_families[];

/* NULL if there is none. */
const Routine *routine_named(const char *name);

bool routine_has_type(const Routine *routine, int type); /* such as SECOND_TYPE */
AivDtype routine_dtype(const Instruction *in, int parameter);

/* Returns what is wrong with the sizes, or NULL. */
const char *routine_lay_out(const Instruction *in, Layout *layout);
UbSpan routine_span(const Layout *layout, int parameter);
AivRoutineSpace routine_space(const Layout *layout, AivArch arch);
UbSpan routine_tmp_span(const Layout *layout, AivArch arch); /* the part that it uses */

/* Gives the span of each tensor and of the temporary space, and returns how many there are. */
int routine_footprint(const Instruction *in, AivArch arch, UbSpan spans[MAX_ROUTINE_ARGUMENTS + 1]);

/* False if the instruction does not run. */
bool routine_check(Exec *exec, Layout *layout);
int64_t routine_cycles(const Chip *chip, const Layout *layout);

/* Checks and executes exec->instruction, and returns its cycles. */
int64_t routine_execute(Exec *exec);
