/* TransDataTo5HD, against the reference's rule: the same element of each of 16 blocks, in turn. */
#include <stdlib.h>
#include <string.h>

#include "sim/base/hash.h"
#include "tests/support/machine.h"

enum { REPEATS = 3, BLOCK = 32, BYTES = 16 * REPEATS * BLOCK };

typedef struct Case {
    AivDtype dtype;
    int from[16], to[16]; /* the first block of each entry */
    bool from_high, to_high;
    int repeats;
} Case;

static Case tried;

static void kernel(AivKernel *k) {
    AivTensor a = aiv_init_buffer(k, "a", AIV_UINT8, BYTES);
    AivTensor z = aiv_init_buffer(k, "z", AIV_UINT8, BYTES);
    aiv_data_copy(k, a, aiv_global(k, "x"), .count = BYTES);
    aiv_data_copy(k, z, aiv_global(k, "x"), .count = BYTES);
    aiv_pipe_barrier(k, AIV_ALL);
    AivBlocks to = {.repeat_stride = 16, tried.to_high},
              from = {.repeat_stride = 1, tried.from_high};
    for (int i = 0; i < 16; i++) {
        to.starts[i] = aiv_at(z, tried.to[i] * BLOCK);
        from.starts[i] = aiv_at(a, tried.from[i] * BLOCK);
        to.starts[i].dtype = from.starts[i].dtype = tried.dtype;
    }
    aiv_transpose_blocks(k, &to, &from, tried.repeats);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), z, .count = BYTES);
}

static void apply_rule(uint8_t *y, const uint8_t *x, int repeat) {
    int size = aiv_dtype_bytes(tried.dtype);
    for (int column = 0; column < (size == 4 ? 8 : 16); column++)
        for (int row = 0; row < 16; row++) {
            int entry = size == 4 ? 2 * column + row / 8 : column,
                place = size == 4 ? row % 8 : row;
            memcpy(y + (tried.to[entry] + 16 * repeat) * BLOCK + place * size +
                       (size == 1 && tried.to_high) * 16,
                   x + (tried.from[row] + repeat) * BLOCK + column * size +
                       (size == 1 && tried.from_high) * 16,
                   (size_t)size);
        }
}

static void blocks_may_lie_anywhere(void **state) {
    static const AivDtype dtypes[] = {AIV_INT8, AIV_FLOAT16, AIV_UINT32};
    uint8_t x[BYTES], y[BYTES], wanted[BYTES];
    for (int i = 0; i < BYTES; i++)
        x[i] = (uint8_t)hash_mix(i + 1);
    for (int seed = 0; seed < 48; seed++) {
        tried = (Case){dtypes[seed % 3], .from_high = seed & 4, seed & 8, seed / 3 % (REPEATS + 1)};
        for (int i = 0; i < 16; i++) {
            tried.from[i] = (int)(hash_mix(16 * seed + i + 1) % (15 * REPEATS));
            tried.to[i] = (i * (2 * seed + 1) + seed) % 16;
        }
        memcpy(wanted, x, BYTES);
        for (int repeat = 0; repeat < tried.repeats; repeat++)
            apply_rule(wanted, x, tried.repeats == 1 ? 1 : repeat);

        Trial *trial = trial_new(seed % 2 ? "950" : "910b");
        trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT8, BYTES, NULL);
        trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_UINT8, BYTES, x);
        trial_run_kernel(trial, kernel, 1);
        assert_no_fault(trial);
        outcome_read(&trial->outcome, 0, 0, BYTES, y);
        assert_memory_equal(y, wanted, BYTES);

        int64_t cycles = trial->outcome.totals.cycles;
        char *stream = trial_record(trial, &trial->launch, EVERY_BLOCK);
        trial_run_stream(trial, stream);
        assert_int_equal(trial->outcome.totals.cycles, cycles);
        free(stream);
        trial_free(trial);
    }
}

static void each_mistake_is_found(void **state) {
    static const struct {
        const char *lines;
        FaultKind kind;
    } mistakes[] = {
        {"transpose_blocks dst=520 a=0", FAULT_UB_MISALIGNED},
        {"transpose_blocks dst=512 a=0 a9=7000", FAULT_UB_OUT_OF_RANGE},
        {"transpose_blocks dst=512 a=0 repeats=256", FAULT_BAD_PARAMETER},
        {"transpose_blocks dst=512 a=0 a_repeat_stride=8", FAULT_BAD_PARAMETER},
        {"transpose_blocks dst=512 a=0 dtype=int64", FAULT_BAD_PARAMETER},
        {"gm x 32\ncopy_in gm=x ub=4096 bytes=32\ntranspose_blocks dst=512 a=0 a3=128", FAULT_RACE},
    };
    Trial *trial = trial_new("910b");
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        trial_run_stream(trial, mistakes[i].lines);
        assert_fault(trial, mistakes[i].kind, SEVERITY_ERROR);
    }
    trial_free(trial);
}

/* The last row was never written, and it is the last element of each column. */
static void garbage_moves_with_its_elements(void **state) {
    Trial *trial = trial_new("910b");
    for (int bytes = 30; bytes <= 32; bytes += 2) {
        char stream[256];
        snprintf(stream, sizeof stream,
                 "gm y %d out\nduplicate dst=0 value=1 count=120\nbarrier all\n"
                 "transpose_blocks dst=512 a=0 dtype=float16\nbarrier all\n"
                 "copy_out gm=y ub=544 bytes=%d\n",
                 bytes, bytes);
        trial_run_stream(trial, stream);
        assert_int_equal(trial_find_fault(trial, FAULT_UNINITIALISED_READ) != NULL, bytes == 32);
    }
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_may_lie_anywhere),
                                       cmocka_unit_test(each_mistake_is_found),
                                       cmocka_unit_test(garbage_moves_with_its_elements)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
