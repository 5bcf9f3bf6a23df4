/* What an operator declares, read alike whether it lists plain names or has a signature; and the
 * choice of the types that a request leaves open. */
#pragma once

#include <aivsim/operator.h>

#include "sim/base/text.h"

typedef enum Side { SIDE_INPUT, SIDE_OUTPUT } Side;

/* Of one side of a problem, lists included. */
enum { MAX_OPERAND_TENSORS = 4096 };

/* How much of an AivOperator the first release had. */
#define FIRST_OPERATOR_BYTES offsetof(AivOperator, signature)

/* "input" or "output" */
const char *side_name(Side side);

int signature_count(const AivOperator *op, Side side);
AivOperand signature_operand(const AivOperator *op, Side side, int index);

/* An operand's index; or -1. */
int signature_find(const AivOperator *op, Side side, const char *name);

/* "x", or "x[2]" if it is a list. */
ShortText signature_tensor_name(const AivOperand *operand, int member);

/* Refuses declarations that contradict themselves. */
bool signature_check(const AivOperator *op, AivError *error);

/* Refuses a type that the operand does not take. */
bool signature_check_type(const AivOperator *op, Side side, int index, AivDtype dtype,
                          AivError *error);

typedef struct TypeChoice {
    bool stated; /* if not, `dtype` is to be chosen */
    bool absent;
    AivDtype dtype;
} TypeChoice;

/* `choices` has the inputs and then the outputs. Each open one becomes `wanted` if it can, and else
 * the first type that it can be. With `insist`, refuses if no open input can be `wanted`. Sets
 * `combination` to the one taken, or to NULL if the operator declares none. */
bool signature_choose_types(const AivOperator *op, AivArch arch, AivDtype wanted, bool insist,
                            TypeChoice *choices, const AivCombination **combination,
                            AivError *error);
