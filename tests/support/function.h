/* Calls one vector function from a stream, on data that the test chooses.
 *
 * The function is named f, and has the pointers y and x among its parameters. For a SIMT function
 * those are the GM tensors of the same names. For a SIMD function they are buffers in UB: x is
 * copied in before the call, and y is cleared before it and copied out after. A parameter `ub ...
 * *t` gets a buffer of its own, which nothing has written. Each has FUNCTION_BYTES. */
#pragma once

#include "tests/support/machine.h"

enum { FUNCTION_BYTES = 16384 };

typedef union FunctionData {
    uint8_t u8[FUNCTION_BYTES];
    uint16_t u16[FUNCTION_BYTES / 2];
    uint32_t u32[FUNCTION_BYTES / 4];
    int32_t i32[FUNCTION_BYTES / 4];
    float f32[FUNCTION_BYTES / 4];
    uint64_t u64[FUNCTION_BYTES / 8];
    double f64[FUNCTION_BYTES / 8];
} FunctionData;

typedef struct Bench {
    Trial *trial;
    FunctionData x, y; /* y is filled in by a run that has values */
} Bench;

/* As a cmocka setup and teardown. x starts as the u32s 0, 1, 2 and so on. */
int bench_new(void **state);
int bench_free(void **state);
#define BENCH_TEST(test) cmocka_unit_test_setup_teardown(test, bench_new, bench_free)

/* The function starts on line 1. `operands` are the call's, other than the pointers. */
void bench_run(Bench *bench, const char *function, const char *operands);

/* The same, and asserts that the run has no fault. Returns the call's record. */
InstructionRecord bench_run_clean(Bench *bench, const char *function, const char *operands);

/* The same, and asserts that it has this fault, with these words in its message. */
const Fault *bench_run_faulty(Bench *bench, const char *function, const char *operands,
                              FaultKind kind, Severity severity, const char *words);

/* The cycles of a clean call. Asserts that a timing-only run takes the same. */
int64_t bench_cycles(Bench *bench, const char *function, const char *operands);
