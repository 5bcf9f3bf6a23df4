/* The words that a tape's printer and its parser share. */
#pragma once

#include "sim/simd/tape.h"

/* By AivSimdOperand; the letters are those of simd_operations.def. */
#define TAPE_OPERAND_LETTERS "deabcmu"
extern const char *const tape_operand_words[AIV_SIMD_OPERAND_COUNT];

/* By the bits of AivSimdForm.flags. */
enum { TAPE_FLAGS = 6 };
extern const char *const tape_flag_words[TAPE_FLAGS];

/* By TapeNumber. */
extern const char *const tape_number_words[2];

/* Whether the operation has an address, or a value. */
bool tape_has_number(const SimdOp *op, TapeNumber number);
