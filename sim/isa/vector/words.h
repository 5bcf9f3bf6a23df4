/* The words that the rows in this folder are written with. Only vector_row.c includes this.
 *
 *     VECTOR(opcode, name, function, cost class, summary, members of VectorRow...)
 *
 * The function is in the file of sim/vector that has the same name as the row's. */
#pragma once

#include "sim/isa/instruction.h"
#include "sim/isa/type_sets.h"

// clang-format off
enum { READS = OPERAND_READS, WRITES = OPERAND_WRITES };

#define TYPES(of_910b, of_950, others) .on_910b = (of_910b), .on_950 = (of_950), .also = (others)

#define OPERAND(name, access, layout, type, alignment, ...) \
    {#name, #name "_block_stride", #name "_repeat_stride", access, LAYOUT_##layout, TYPE_##type, ALIGN_##alignment, __VA_ARGS__}

/* An element for each lane, by the widths of the fields for its block and repeat strides. */
#define LANES_8_8(name, access, type)   OPERAND(name, access, LANES, type, BLOCK, UINT8_MAX, UINT8_MAX)
#define LANES_16_8(name, access, type)  OPERAND(name, access, LANES, type, BLOCK, UINT16_MAX, UINT8_MAX)
#define LANES_16_16(name, access, type) OPERAND(name, access, LANES, type, BLOCK, UINT16_MAX, UINT16_MAX)
#define PACKED(name, access)            OPERAND(name, access, LANES, OWN, BLOCK)
#define BITS(name, access, ...)         OPERAND(name, access, BITS, ANY, BLOCK, __VA_ARGS__)
#define OFFSETS                         OPERAND(offsets, READS, LANES, INDEX, BLOCK, .steers = true)
#define ONE_ELEMENT(name)               OPERAND(name, READS, PER_REPEAT, OWN, ELEMENT, .still = true)
#define LIST(name)                      {#name, NULL, #name "_bytes", READS, LAYOUT_FOUND, TYPE_RECORD, ALIGN_ELEMENT, 0, 4095, .list = true}
#define HALF_BLOCKS                     OPERAND(dst, WRITES, FOUND, OWN, BLOCK, UINT16_MAX, UINT8_MAX)

#define OPERANDS(...) .operands = {__VA_ARGS__}
#define UNARY  OPERANDS(LANES_16_8(dst, WRITES, OWN), LANES_16_8(a, READS, OWN))
#define BINARY OPERANDS(LANES_8_8(dst, WRITES, OWN), LANES_8_8(a, READS, OWN), LANES_8_8(b, READS, OWN))
#define WITH_ELEMENT  OPERANDS(LANES_16_8(dst, WRITES, OWN), LANES_16_8(a, READS, OWN), ONE_ELEMENT(b))
#define INTO_DST      OPERANDS(LANES_8_8(dst, READS | WRITES, OWN), LANES_8_8(a, READS, OWN), LANES_8_8(b, READS, OWN))
#define NARROWING     OPERANDS(LANES_8_8(dst, WRITES, OWN), LANES_8_8(a, READS, FROM), LANES_8_8(b, READS, FROM))
#define PACKED_BINARY OPERANDS(PACKED(dst, WRITES), PACKED(a, READS), PACKED(b, READS))
#define REDUCTION(layout, type, alignment, source_type) \
    OPERANDS(OPERAND(dst, WRITES, layout, type, alignment, 0, UINT16_MAX), LANES_16_16(a, READS, source_type))
#define TOTAL(type) \
    OPERANDS(OPERAND(dst, WRITES, PER_REPEAT, type, ELEMENT, .still = true), LANES_16_16(a, READS, OWN)), .most_repeats = INT32_MAX

#define DOES(operation) .arithmetic = ARITHMETIC_##operation

#define MODE(variable, name, required, meaning, ...) \
    static const ModeRow variable = {name, (const char *const[]){__VA_ARGS__, NULL}, required, meaning}

MODE(rounding, "round", false, "Default `rint`, to the nearest with ties to even", "rint", "floor", "ceil", "round", "trunc", "odd", "hybrid");
MODE(to_whole, "round", false, "Default `rint`", "rint", "floor", "ceil", "round", "trunc");
MODE(scalar_place, "scalar", false, "Whether the scalar takes the place of the second source, as by default, or of the first", "second", "first");
MODE(comparison, "compare", true, "How `a` is compared", "eq", "ne", "lt", "le", "gt", "ge");
MODE(subnormals, "subnormals", false, "By default the 950 takes subnormal operands and results as 0, and the 910B keeps them", "default", "keep");
MODE(index_order, "order", false, "Which comes first in a result. Default the value", "value_index", "index_value");
MODE(summing, "across", false, "Whether the sums of the repeats are added in order, or the repeats lane by lane. Default in order", "in_order", "lanes");
MODE(merging, "until", false, "Whether it goes on until all lists are used up, as by default, or until any is", "all", "any");
MODE(block_half, "half", false, "Which 16 bytes of each block of `dst` are written. Default the low", "low", "high");
MODE(pattern, "pattern", true, "Which elements are kept", "even", "odd", "first_of_4", "second_of_4", "third_of_4", "fourth_of_4", "all");

enum { EXACT = 1 << AIV_CAST_RINT, TRUNCATED = 1 << AIV_CAST_TRUNC, ROUNDED = (1 << AIV_CAST_ODD) - 1, OR_TO_ODD = ROUNDED | 1 << AIV_CAST_ODD,
       AWAY_OR_HYBRID = 1 << AIV_CAST_ROUND | 1 << AIV_CAST_HYBRID };

static const TypePair casts[] = {
    {AIV_INT8,      F16,                          I16 | I32 | F16,                   EXACT},
    {AIV_UINT8,     F16,                          U16 | U32 | F16,                   EXACT},
    {AIV_INT16,     F32,                          U8 | B32 | F32,                    EXACT},
    {AIV_INT16,     F16,                          F16,                               ROUNDED},
    {AIV_UINT16,    0,                            U8 | U32,                          EXACT},
    {AIV_INT32,     I16 | I64,                    U8 | B16 | I64,                    EXACT},
    {AIV_INT32,     F32,                          F32,                               ROUNDED},
    {AIV_INT32,     F16,                          F16,                               OR_TO_ODD},
    {AIV_UINT32,    0,                            U8 | B16,                          EXACT},
    {AIV_INT64,     I32,                          I32,                               EXACT},
    {AIV_INT64,     F32,                          F32 | F64,                         ROUNDED},
    {AIV_FLOAT16,   F32,                          F32,                               EXACT},
    {AIV_FLOAT16,   B8 | I16 | I32,               B8 | I16 | I32 | BF16,             ROUNDED},
    {AIV_BFLOAT16,  F32,                          F32,                               EXACT},
    {AIV_BFLOAT16,  I32,                          I32 | F16,                         ROUNDED},
    {AIV_FLOAT32,   I16 | I32 | I64 | BF16 | F32, I16 | I32 | I64 | BF16 | F32,      ROUNDED},
    {AIV_FLOAT32,   F16,                          F16,                               OR_TO_ODD},
    {AIV_FLOAT64,   0,                            BF16 | F32,                        ROUNDED},
    {AIV_FLOAT64,   0,                            I32 | I64,                         TRUNCATED},
    {AIV_COMPLEX32, 0,                            C64,                               EXACT},
    {AIV_COMPLEX64, 0,                            C32,                               OR_TO_ODD},
    {AIV_COMPLEX64, 0,                            C64,                               ROUNDED},
    {AIV_INT4X2,    F16,                          I16 | F16 | BF16,                  EXACT},
    {AIV_INT16,     0,                            I4,                                EXACT},
    {AIV_FLOAT16,   I4,                           I4,                                ROUNDED},
    {AIV_FLOAT16,   0,                            HIF8,                              AWAY_OR_HYBRID},
    {AIV_FLOAT32,   0,                            HIF8,                              AWAY_OR_HYBRID},
    {AIV_FLOAT32,   0,                            E4M3 | E5M2,                       EXACT},
    {AIV_BFLOAT16,  0,                            F4,                                ROUNDED},
    {AIV_HIFLOAT8,  0,                            FLOATS,                            EXACT},
    {AIV_FLOAT8_E4M3FN, 0,                        F32,                               EXACT},
    {AIV_FLOAT8_E5M2,   0,                        F32,                               EXACT},
    {AIV_FLOAT4_E2M1X2, 0,                        BF16,                              EXACT},
    {AIV_FLOAT4_E1M2X2, 0,                        BF16,                              EXACT},
    {0}};
static const TypePair halves_into_floats[] = {{AIV_FLOAT16, F32, F32, 1}, {0}};
static const TypePair words_into_halves[] = {{AIV_INT32, F16, F16, 1}, {0}};
static const TypePair shorts_into_bytes[] = {{AIV_INT16, B8, B8, 3}, {0}};
static const TypePair floats_into_halves[] = {{AIV_FLOAT32, 0, F16, 1}, {0}};
static const TypePair narrower_sums[] = {{AIV_FLOAT32, F16, F16, 1}, {AIV_FLOAT16, I8, I8, 1}, {AIV_INT16, I8, I8, 1}, {AIV_INT64, 0, F32 | I32, 1}, {0}};
static const TypePair narrower_products[] = {{AIV_FLOAT16, B8, B8, 1}, {AIV_INT64, 0, F32 | I32, 1}, {0}};
static const TypePair complex_parts[] = {{AIV_COMPLEX32, 0, F16, 1}, {AIV_COMPLEX64, 0, F32, 1}, {0}};
static const TypePair wider_sums[] = {{AIV_INT16, 0, I32, 1}, {AIV_UINT16, 0, U32, 1}, {0}};
// clang-format on
