/* The rules and worked numbers of the vendor's API reference, for tensor operations and copies. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "tests/support/machine.h"

enum { RESULT = 4096, MOST_VALUES = 12 };

/* UB starts as `given` and then zeros. After `lines`, the elements at 4096 are `wanted`. */
typedef struct Worked {
    const char *chips, *lines;
    AivDtype from;
    double given[MOST_VALUES];
    AivDtype to;
    int count;
    double wanted[MOST_VALUES];
    const char *warning; /* a part of it; or NULL for none */
} Worked;

// clang-format off
#define ACROSS(address, select) \
    "move dst=" #address " a=0 count=8\nbarrier v\n" select " dst=512 choice=32 a=0 b=0 count=1\nmove dst=4096 a=" #address " count=8"

static const Worked worked[] = {
    /* ReduceDataBlock: a tree, whose partial sums are halves. */
    {"910b 950", "block_reduce_sum dtype=half dst=4096 a=0 repeats=1", AIV_FLOAT16, {2048, 1, 1}, AIV_FLOAT16, 1, {2048}},
    {"910b 950", "block_reduce_sum dtype=half dst=4096 a=0 repeats=1", AIV_FLOAT16, {60000, 60000, -30000, 100}, AIV_FLOAT16, 1, {INFINITY}},
    {"910b 950", "reduce_sum dtype=half dst=4096 a=0 count=4", AIV_FLOAT16, {2048, 0, 1, 1}, AIV_FLOAT16, 1, {2050}},
    /* Blocks with no active lane: kept on 910B, and filled on 950. */
    {"910b", "duplicate dst=4096 value=7 count=8\nbarrier v\nblock_reduce_max dst=4096 a=0 repeats=1 mask=8", AIV_FLOAT32, {3}, AIV_FLOAT32, 3, {3, 7, 7}},
    {"950", "duplicate dst=4096 value=7 count=8\nblock_reduce_max dst=4096 a=0 repeats=1 mask=8", AIV_FLOAT32, {3}, AIV_FLOAT32, 3, {3, -INFINITY, -INFINITY}},
    {"950", "duplicate dst=4096 value=7 count=8\nblock_reduce_sum dst=4096 a=0 repeats=1 mask=bits(0x100)", AIV_FLOAT32, {[8] = 3}, AIV_FLOAT32, 3, {0, 3, 0}},
    /* ReduceSum on 910B adds the repeats' sums in order. */
    {"910b", "total_sum dtype=half dst=4096 a=0 repeats=3 mask=1 a_repeat_stride=0", AIV_FLOAT16, {683}, AIV_FLOAT16, 1, {2048}},
    /* ReduceRepeat: the first of equal extremes, and wider integer sums of a whole repeat. */
    {"910b 950", "reduce_max_indexed dtype=half dst=4096 a=0 count=5", AIV_FLOAT16, {1, 0, 2, 2}, AIV_UINT16, 2, {0x4000, 2}},
    {"950", "duplicate dtype=int16 dst=0 value=30000 count=128\nreduce_sum dtype=int32 from=int16 dst=4096 a=0 repeats=1", AIV_INT16, {0}, AIV_INT32, 2, {3840000, 0}},
    /* Exp, Div and Sqrt: subnormals. */
    {"950", "exp dst=4096 a=0 count=1", AIV_FLOAT32, {-100}, AIV_FLOAT32, 1, {0}},
    {"910b 950", "exp dst=4096 a=0 count=1 subnormals=keep", AIV_FLOAT32, {-100}, AIV_FLOAT32, 1, {27 * 0x1p-149}},
    {"910b", "div dtype=half dst=4096 a=0 b=32 count=1 b_block_stride=0", AIV_FLOAT16, {0}, AIV_UINT16, 1, {0x7E00}},
    {"950", "sqrt dtype=half dst=4096 a=0 count=2", AIV_FLOAT16, {0x1p-16, 0x1p-14}, AIV_FLOAT16, 2, {0, 0x1p-7}},
    {"910b", "sqrt dtype=half dst=4096 a=0 count=2", AIV_FLOAT16, {0x1p-16, 0x1p-14}, AIV_FLOAT16, 2, {0x1p-8, 0x1p-7}},
    /* ShiftLeft and ShiftRight. */
    {"910b 950", "shift_left dtype=uint16 dst=4096 a=0 value=1 count=1", AIV_UINT16, {0xAAAA}, AIV_UINT16, 1, {0x5554}},
    {"910b 950", "shift_right dtype=int16 dst=4096 a=0 value=3 count=1", AIV_UINT16, {0xAAAA}, AIV_UINT16, 1, {0xF555}},
    {"950", "shift_right dtype=int16 dst=4096 a=0 value=99 count=2", AIV_INT16, {5, -5}, AIV_INT16, 2, {0, -1}},
    {"910b", "shift_right dtype=int16 dst=4096 a=0 value=17 count=1", AIV_INT16, {5}, AIV_INT16, 1, {0}, "at most 16"},
    {"910b", "shift_right_rounded dtype=int16 dst=4096 a=0 value=5 count=2", AIV_INT16, {17, 15}, AIV_INT16, 2, {1, 0}},
    /* And: a count of int32 is one of halves on 910B. */
    {"910b", "and dtype=int32 dst=4096 a=0 b=0 count=4", AIV_INT32, {5, 6, 7, 8}, AIV_INT32, 4, {5, 6, 0, 0}, "16-bit lanes"},
    {"950", "and dtype=int32 dst=4096 a=0 b=0 count=4", AIV_INT32, {5, 6, 7, 8}, AIV_INT32, 4, {5, 6, 7, 8}},
    /* Compare: whole repeats, and no mask, on 910B. */
    {"910b", "compare_scalar dst=4096 a=0 compare=lt value=1 count=96", AIV_FLOAT32, {0}, AIV_UINT32, 3, {UINT32_MAX, UINT32_MAX, 0}, "last 32 elements"},
    {"950", "compare_scalar dst=4096 a=0 compare=lt value=1 count=96", AIV_FLOAT32, {0}, AIV_UINT32, 3, {UINT32_MAX, UINT32_MAX, UINT32_MAX}},
    {"910b", "compare_scalar dst=4096 a=0 compare=lt value=1 repeats=1 mask=3", AIV_FLOAT32, {0}, AIV_UINT32, 1, {UINT32_MAX}},
    {"950", "compare_scalar dst=4096 a=0 compare=lt value=1 repeats=1 mask=3", AIV_FLOAT32, {0}, AIV_UINT32, 1, {7}},
    /* Axpy and MulAddDst from halves into floats. */
    {"910b 950", "axpy from=half dst=4096 a=0 value=2047 count=2", AIV_FLOAT16, {2047, -0.5}, AIV_FLOAT32, 2, {4190209, -1023.5}},
    {"910b 950", "mul_add_dst from=half dst=4096 a=0 b=0 count=1", AIV_FLOAT16, {1000}, AIV_FLOAT32, 1, {1e6}},
    /* Cast. */
    {"910b 950", "cast from=half dtype=int32 round=ceil dst=4096 a=0 count=6", AIV_FLOAT16, {37.4, 7.11, 53.5, 19.44, 22.66, 43}, AIV_INT32, 6, {38, 8, 54, 20, 23, 43}},
    {"950", "cast from=float64 dtype=int32 round=trunc dst=4096 a=0 count=2", AIV_FLOAT64, {-2.9, 1e30}, AIV_INT32, 2, {-2, INT32_MAX}},
    {"910b 950", "cast from=half dtype=float32 round=floor dst=4096 a=0 count=1", AIV_FLOAT16, {1.5}, AIV_FLOAT32, 1, {1.5}, "rounds by floor"},
    {"910b", "cast from=half dtype=float32 dst=4096 a=0 count=0", AIV_FLOAT16, {1}, AIV_FLOAT32, 1, {0}, "507035"},
    {"910b", "copy_ub dst=4096 a=0 count=0", AIV_FLOAT32, {1}, AIV_FLOAT32, 1, {0}, "507035"},
    {"950", "mul dtype=complex64 dst=4096 a=0 b=0 count=1", AIV_FLOAT32, {2, 3}, AIV_FLOAT32, 2, {-5, 12}},
    {"950", "add dtype=int64 dst=4096 a=0 b=0 repeats=1", AIV_INT64, {21}, AIV_INT64, 1, {42}, "only with a count"},
    /* Select keeps scratch data on 910B. */
    {"910b", ACROSS(188416, "select"), AIV_FLOAT32, {4}, AIV_FLOAT32, 0, {0}, "last 8 KiB"},
    {"910b", ACROSS(188384, "select"), AIV_FLOAT32, {4}, AIV_FLOAT32, 1, {4}},
    {"910b", ACROSS(188416, "select_same"), AIV_FLOAT32, {4}, AIV_FLOAT32, 1, {4}},
    {"950", ACROSS(188416, "select"), AIV_FLOAT32, {4}, AIV_FLOAT32, 1, {4}},
    /* DataCopyPad with a value and no padding length. */
    {"950", "copy_in ub=4096 gm=x bytes=8 dtype=int32 pad_value=-1", AIV_INT32, {7, 8}, AIV_INT32, 4, {7, 8, -1, -1}},
    {"950", "copy_in ub=4096 gm=x bytes=4 bursts=2 dtype=int32 pad_value=-1 compact", AIV_INT32, {7, 8}, AIV_INT32, 4, {7, 8, -1, -1}},
    {"910b", "copy_in ub=4096 gm=x bytes=8 dtype=int32 pad_value=-1", AIV_INT32, {7, 8}, AIV_INT32, 4, {7, 8, 7, 7}},
};
// clang-format on

static void check_worked(const Worked *example, const char *chip) {
    char text[1024];
    uint8_t given[8 * MOST_VALUES] = {0}, got[8 * MOST_VALUES];
    for (int i = 0; i < MOST_VALUES; i++)
        aiv_set_element(example->from, given, i, example->given[i]);
    int used = snprintf(text, sizeof text, "gm x %zu dtype=uint8 data=", sizeof given);
    for (size_t i = 0; i < sizeof given; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%02x", given[i]);
    snprintf(text + used, sizeof text - (size_t)used,
             "\ngm y %zu out\nduplicate dst=0 value=0 count=2048\nbarrier all\n"
             "copy_in ub=0 gm=x bytes=%zu\nbarrier all\n%s\nbarrier all\n"
             "copy_out gm=y ub=%d bytes=%zu\n",
             sizeof got, sizeof given, example->lines, RESULT, sizeof got);
    Trial *trial = trial_new(chip);
    trial_run_stream(trial, text);
    assert_no_error(trial);
    if (trial->outcome.faults.count != (example->warning != NULL))
        fail_msg("%s has %zu warnings on %s", example->lines, trial->outcome.faults.count, chip);
    if (example->warning)
        assert_contains(trial->outcome.faults.items[0].message, example->warning);
    outcome_read(&trial->outcome, 1, 0, sizeof got, got);
    for (int i = 0; i < example->count; i++)
        if (aiv_element(example->to, got, i) != example->wanted[i])
            fail_msg("%s on %s: element %d is %g", example->lines, chip, i,
                     aiv_element(example->to, got, i));
    trial_free(trial);
}

static void worked_examples_give_their_values_and_warnings(void **state) {
    for (const Worked *example = worked; example < worked + COUNT_OF(worked); example++) {
        if (strstr(example->chips, "910b"))
            check_worked(example, "910b");
        if (strstr(example->chips, "950"))
            check_worked(example, "950");
    }
}

/* Among the integers and the floats of up to 32 bits. */
static int casts_on(const char *chip, const char *settings, Severity severity) {
    Trial *trial = trial_new(chip);
    int count = 0;
    for (AivDtype from = 0; from <= AIV_FLOAT32; from++)
        for (AivDtype to = 0; to <= AIV_FLOAT32; to++) {
            char text[256];
            snprintf(text, sizeof text, "%scast from=%s dtype=%s dst=4096 a=0 count=8", settings,
                     aiv_dtype_name(from), aiv_dtype_name(to));
            trial_run_stream(trial, text);
            if (trial->outcome.faults.count == 0)
                count++;
            else
                assert_fault(trial, FAULT_BAD_PARAMETER, severity);
        }
    trial_free(trial);
    return count;
}

static void a_cast_that_a_chip_lacks_is_an_error_only_from_source(void **state) {
    assert_int_equal(casts_on("910b", "", SEVERITY_WARNING), 23);
    assert_int_equal(casts_on("950", "from_source\n", SEVERITY_ERROR), 39);
}

static void operands_are_refused_by_their_rows(void **state) {
    static const struct {
        const char *chip, *line;
        FaultKind kind;
        const char *part;
    } cases[] = {
        {"910b", "block_reduce_sum dst=4112 a=0 repeats=1", FAULT_UB_MISALIGNED, "multiple of 32"},
        {"950", "block_reduce_sum dtype=half dst=4104 a=0 repeats=1", FAULT_UB_MISALIGNED,
         "multiple of 16"},
        {"910b", "reduce_max_indexed dst=4100 a=0 repeats=1", FAULT_UB_MISALIGNED, "multiple of 8"},
        {"910b", "set_compare_mask a=8 count=4", FAULT_UB_MISALIGNED, "multiple of 16"},
        {"950", "interleave dst=512 dst2=768 a=0 b=256 count=3", FAULT_BAD_PARAMETER,
         "multiple of 2"},
        {"950", "interleave dst=512 dst2=0 a=0 b=256 count=4", FAULT_BAD_PARAMETER,
         "must lie apart"},
        {"950", "axpy from=int8 dst=512 a=0 value=1 count=4", FAULT_BAD_PARAMETER,
         "does not go from int8"},
        {"950",
         "duplicate dtype=uint32 dst=0 value=6 count=8\ngather dst=512 a=256 offsets=0 count=8",
         FAULT_UB_MISALIGNED, "multiple of 4"},
        {"950",
         "duplicate dtype=uint32 dst=0 value=0x100000 count=8\nscatter dst=512 a=0 offsets=0 "
         "count=8",
         FAULT_UB_OUT_OF_RANGE, "scatter (dst)"},
        {"950",
         "buffer b 512 32\nduplicate dst=0 value=0 count=64\ncompress_pattern dst=b a=0 "
         "pattern=even count=18",
         FAULT_BUFFER_OVERRUN, "4 past its end"},
        {"950",
         "gm x 32\ncopy_in ub=512 gm=x bytes=32\nbarrier mte2\nduplicate dtype=uint32 dst=0 "
         "value=28 count=8\ngather dst=256 a=512 offsets=0 count=1",
         FAULT_RACE, "gather"},
        {"910b", "gm x 64\ncopy_in ub=0 gm=x bytes=32 inner=2", FAULT_BAD_PARAMETER,
         "no loop mode"},
        {"950", "gm x 64\ncopy_in ub=0 gm=x bytes=32 inner=2 inner_ub_stride=40",
         FAULT_UB_MISALIGNED, "multiple of 32"},
        {"950", "gm x 64\ncopy_in ub=0 gm=x bytes=32 inner=2000000 outer=2000000",
         FAULT_BAD_PARAMETER, "simulator's limit"},
        {"950", "gm y 64 out dtype=int64\ncopy_out ub=0 gm=y bytes=32 atomic=add",
         FAULT_BAD_PARAMETER, "cannot be atomic"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Trial *trial = trial_new(cases[i].chip);
        trial_run_stream(trial, cases[i].line);
        assert_contains(assert_fault(trial, cases[i].kind, SEVERITY_ERROR)->message, cases[i].part);
        trial_free(trial);
    }
}

static void a_multiply_add_is_the_same_in_a_tensor_and_in_a_register(void **state) {
    Trial *trial = trial_new("950");
    /* The exact result lies just below a tie, which rounding to double first would land on. */
    trial_run_stream(trial, "gm y 64 out\n"
                            "simd f(ub f32 *y, ub f32 *a, ub f32 *b) { mask(8); store(y, "
                            "fma(load(a), load(b), load(y))); }\n"
                            "duplicate dst=0 value=0x1.000002p0 count=128\n"
                            "duplicate dst=512 value=0x1.fffffcp-25 count=64\n"
                            "mul_add_dst dst=0 a=256 b=512 count=8\ncall f y=32 a=256 b=512\n"
                            "barrier all\ncopy_out gm=y ub=0 bytes=64\n");
    assert_no_fault(trial);
    float y[16];
    outcome_read(&trial->outcome, 0, 0, sizeof y, y);
    for (int i = 0; i < COUNT_OF(y); i++)
        assert_true(y[i] == fmaf(0x1.000002p0F, 0x1.fffffcp-25F, 0x1.000002p0F));
    trial_free(trial);
}

/* ---- The library's totals ---- */

static AivReduce *total;
static int64_t work_bytes;

static void call_total(AivKernel *k) {
    AivTensor a = aiv_init_buffer(k, "a", AIV_FLOAT32, 4096);
    AivTensor out = aiv_init_buffer(k, "out", AIV_FLOAT32, 32);
    AivTensor work = aiv_init_buffer(k, "work", AIV_FLOAT32, work_bytes);
    AIV_VECTOR(all, .count = 1024)
    total(AIV_HERE(k), out, a, work, &all);
}

static void totals_need_the_work_space_that_the_reference_gives(void **state) {
    static const struct {
        const char *chip;
        AivReduce *total;
        int64_t needed_bytes;
    } cases[] = {{"910b", aiv_reduce_max, 128},
                 {"950", aiv_reduce_min, 0},
                 {"910b", aiv_reduce_sum, 0},
                 {"950", aiv_reduce_sum, 64}};
    for (int i = 0; i < COUNT_OF(cases); i++)
        for (work_bytes = 32; work_bytes <= 128; work_bytes += 32) {
            Trial *trial = trial_new(cases[i].chip);
            total = cases[i].total;
            trial_run_kernel(trial, call_total, 1);
            if (work_bytes < cases[i].needed_bytes)
                assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR);
            else
                assert_no_fault(trial);
            trial_free(trial);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worked_examples_give_their_values_and_warnings),
        cmocka_unit_test(a_cast_that_a_chip_lacks_is_an_error_only_from_source),
        cmocka_unit_test(operands_are_refused_by_their_rows),
        cmocka_unit_test(a_multiply_add_is_the_same_in_a_tensor_and_in_a_register),
        cmocka_unit_test(totals_need_the_work_space_that_the_reference_gives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
