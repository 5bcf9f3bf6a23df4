/* An OpDef, read as the simulator's signature. */
#pragma once

#include "ascendc/folder/chips.h"
#include "sim/base/array.h"

/* Starts as {0}. It borrows the OpDef's text. */
typedef struct Definition {
    const AivHostOperator *source;
    size_t input_count, operand_count; /* the operands are the inputs, then the outputs */
    AivSignature signature;

    ARRAY(AivOperand) operands;
    ARRAY(AivAttribute) attributes;
    ARRAY(AivCombination) combinations;
    ARRAY(AivDtype) dtypes; /* a row of operand_count for each combination */
    ARRAY(int32_t) formats; /* likewise */
} Definition;

/* Free it in either case. */
bool definition_read(Definition *definition, const AivHostOperator *source, AivError *error);

/* The configuration for a chip. Refuses a chip that the operator does not declare. */
const AivHostConfig *definition_config(const Definition *definition, const Chip *chip,
                                       AivError *error);

/* An operand as a configuration has it, which may be NULL. */
const AivHostParameter *definition_operand(const Definition *definition,
                                           const AivHostConfig *config, size_t operand);

int32_t definition_format(const Definition *definition, const AivCombination *combination,
                          size_t operand);

void definition_free(Definition *definition);
