/* What an operator takes and gives: optional tensors, lists of tensors, and typed attributes.
 * <aivsim/operator.h> includes this.
 *
 * The input tensors that a problem has are numbered from 0 in the order declared, a list's members
 * in turn, and so are its output tensors. A kernel finds a member as aiv_global(k, "x[2]"). */
#pragma once

#include <aivsim/types.h>

struct AivProblem;

typedef struct AivTensorType {
    AivDtype dtype;
    AivShape shape;
} AivTensorType;

#define AIV_DTYPE_BIT(dtype) (1U << (dtype))

typedef enum AivPresence { AIV_REQUIRED, AIV_OPTIONAL, AIV_LIST } AivPresence;

/* An input or an output. An output with an input's name is that input, changed in place. */
typedef struct AivOperand {
    const char *name;
    AivPresence presence;
    uint32_t dtypes;   /* AIV_DTYPE_BITs; 0 for any */
    bool tiling_reads; /* its values, so that random integers will not do */
} AivOperand;

/* Types that go together: one for each input, and then one for each output. */
typedef struct AivCombination {
    const AivDtype *dtypes;
    AivArch arch; /* 0 for any */
} AivCombination;

typedef enum AivValueKind { AIV_INTEGER, AIV_REAL, AIV_BOOLEAN, AIV_STRING } AivValueKind;

typedef struct AivAttribute {
    const char *name;
    AivValueKind kind;
    int depth;            /* 0 for one value, 1 for a list, 2 for a list of lists */
    const char *fallback; /* the default, written as for --attr: "1e-5", "[1,0]". Or NULL */
    bool optional;        /* it may be left out although it has no default */
    const char *help;     /* one line; or NULL */
} AivAttribute;

/* Each list ends with {0}, and may be NULL. */
typedef struct AivSignature {
    const AivOperand *inputs, *outputs; /* in place of the operator's lists of names */
    const AivCombination *combinations; /* if there are any, the types must be one of them */
    const AivAttribute *attributes;
} AivSignature;

typedef struct AivValue {
    int64_t integer; /* a boolean is 0 or 1 */
    double real;
    const char *string;
    int count; /* of a list's items */
    const struct AivValue *items;
} AivValue;

/* The value given, or else the default; NULL if there is neither. It lasts for the run. */
AIV_API const AivValue *aiv_attribute(const struct AivProblem *problem, const char *name);

/* How many tensors an operand has: 0 or 1 if it is optional, and a list's length. */
AIV_API int aiv_input_count(const struct AivProblem *problem, const char *name);
AIV_API int aiv_output_count(const struct AivProblem *problem, const char *name);

/* The number of one of those tensors; -1 if there is none. `member` is 0 unless it is a list. */
AIV_API int aiv_input(const struct AivProblem *problem, const char *name, int member);
AIV_API int aiv_output(const struct AivProblem *problem, const char *name, int member);

/* By number; NULL if there is none. The tiling sets an output's type through this pointer. It
 * starts with the first input's shape, and with that input's type unless another is declared. */
AIV_API const AivTensorType *aiv_input_type(const struct AivProblem *problem, int input);
AIV_API AivTensorType *aiv_output_type(const struct AivProblem *problem, int output);

/* The shape that --shape NAME=... or a case file gives an output; or NULL. */
AIV_API const AivShape *aiv_stated_output_shape(const struct AivProblem *problem, int output);

/* For the tiling: sets the length of a list of outputs, or with 0 drops an optional output. Later
 * outputs get new numbers. Until then a list is as long as the user says, or else as the first
 * list of inputs, or else 1. */
AIV_API bool aiv_set_output_count(const struct AivProblem *problem, const char *name, int count,
                                  AivError *error);
