/* The 950's register operations, as compiled Ascend C gives them. A register function runs on the
 * host, since no register steers its control flow, and its operations become one instruction of the
 * vector pipe. docs/register-functions.md explains them. */
#pragma once

#include <aivsim/kernel.h>

typedef enum AivSimdCode {
#define SIMD_OP(id, ...) AIV_SIMD_##id,
#include <aivsim/simd_operations.def>
#undef SIMD_OP
    AIV_SIMD_CODE_COUNT
} AivSimdCode;

enum {
    AIV_SIMD_MERGES = 1,     /* inactive lanes of the result keep their values, and are not 0 */
    AIV_SIMD_SCALAR = 2,     /* every lane of b is `value` */
    AIV_SIMD_FREE = 4,       /* no instruction on a device, such as the copy of a variable */
    AIV_SIMD_SUBNORMALS = 8, /* they are kept, where the instruction alone would flush them */
    AIV_SIMD_WRAPS = 16,     /* a cast to an integer keeps the low bits, and does not saturate */
    AIV_SIMD_SATURATES = 32  /* a cast to a float stops at the largest finite one, and NaN is 0 */
};

typedef enum AivSimdOperand {
    AIV_SIMD_DST,
    AIV_SIMD_DST2,
    AIV_SIMD_A,
    AIV_SIMD_B,
    AIV_SIMD_C,
    AIV_SIMD_MASK,
    AIV_SIMD_CARRIER, /* an UnalignReg */
    AIV_SIMD_OPERAND_COUNT
} AivSimdOperand;

typedef struct AivSimdForm {
    uint8_t code;       /* AivSimdCode */
    uint8_t type, from; /* AivDtype. `from` is the sources', or `type` again */
    uint8_t mode;       /* as its row says */
    uint8_t part;       /* which narrow element of each wider lane it reads or writes */
    uint8_t flags;
    uint8_t pairs; /* a bit for each operand that is two registers: lower halves, then upper */
} AivSimdForm;

/* A register is known by the address of a byte that stands for it. A pair is two such bytes, the
 * first at an even address. An operand that is left out is NULL, and no mask means all lanes. */
typedef struct AivSimdOperands {
    const void *registers[AIV_SIMD_OPERAND_COUNT];
    uint64_t address; /* flat */
    uint64_t value;
} AivSimdOperands;

/* These may nest, and the outermost pair makes the instruction. `name` may be NULL. */
AIV_API void aiv_simd_enter(AivCall at, const char *name);
AIV_API void aiv_simd_leave(AivKernel *kernel);

/* The lower or the upper 64 bits of the tensor operations' mask register. */
AIV_API uint64_t aiv_simd_tensor_mask(const AivKernel *kernel, bool upper);

AIV_API void aiv_simd(AivCall at, AivSimdForm form, const AivSimdOperands *operands);
