/* Sorting and merging, against the C library's sort. */
#include <aivsim/vector.h>

#include <stdlib.h>

#include "sim/data/dtype.h"
#include "tests/support/machine.h"

AIV_DECLARE_OPERATION(sort);

enum { MOST = 32 * 70 };

typedef struct Record {
    uint32_t score, index;
} Record;

static int groups;
static AivDtype dtype;

static void sort_all(AivKernel *k) {
    int count = 32 * groups;
    AivTensor scores = aiv_init_buffer(k, "scores", dtype, 4 * count);
    AivTensor indices = aiv_init_buffer(k, "indices", AIV_UINT32, 4 * count);
    AivTensor records = aiv_init_buffer(k, "records", dtype, 8 * count);
    AivTensor work = aiv_init_buffer(k, "work", dtype, 8 * count);
    aiv_data_copy(k, scores, aiv_global(k, "scores"), .count = count);
    aiv_data_copy(k, indices, aiv_global(k, "indices"), .count = count);
    aiv_pipe_barrier(k, AIV_ALL);
    AivStrided operands[] = {aiv_packed(records), aiv_packed(scores), aiv_packed(indices)};
    aiv_issue(AIV_HERE(k), &aiv_operation_sort, operands, &(AivIssue){.count = count});
    aiv_merge_groups(AIV_HERE(k), records, work, groups);
    aiv_pipe_barrier(k, AIV_ALL);
    aiv_data_copy(k, aiv_global(k, "y"), aiv_as(records, AIV_UINT64), .count = count);
}

static int descending_then_stable(const void *a, const void *b) {
    const Record *x = a, *y = b;
    double more = dtype_bits_to_double(dtype, y->score) - dtype_bits_to_double(dtype, x->score);
    return more != 0 ? (more > 0) - (more < 0) : (int)x->index - (int)y->index;
}

static void a_full_sort_is_descending_and_stable(void **state) {
    static uint32_t scores[MOST], indices[MOST];
    static Record wanted[MOST], got[MOST];
    uint64_t seed = 7;
    for (groups = 1; groups <= MOST / 32; groups += 1 + groups / 3) {
        dtype = groups % 2 ? AIV_FLOAT32 : AIV_FLOAT16;
        int count = 32 * groups;
        for (int i = 0; i < count; i++) {
            double score = (double)random_between(&seed, -99, 99);
            aiv_set_element(dtype, scores, i, score);
            wanted[i] = (Record){dtype_bits_from_double(dtype, score), indices[i] = i};
        }
        qsort(wanted, count, sizeof *wanted, descending_then_stable);
        Trial *trial = trial_new(groups % 3 ? "910b" : "950");
        trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_UINT64, count, NULL);
        trial_add_tensor(trial, "scores", TENSOR_INPUT, dtype, count, scores);
        trial_add_tensor(trial, "indices", TENSOR_INPUT, AIV_UINT32, count, indices);
        trial_run_kernel(trial, sort_all, 1);
        assert_no_fault(trial);
        outcome_read(&trial->outcome, 0, 0, 8 * count, got);
        assert_memory_equal(got, wanted, 8 * count);
        trial_free(trial);
    }
}

static void a_merge_takes_a_cycle_for_two_records_and_keeps_to_its_buffers(void **state) {
    Trial *trial = trial_new("910b");
    trial->keep_records = true;
    trial_run_stream(trial,
                     "buffer in 0 2048\nbuffer out 2048 1024\n"
                     "duplicate dst=in value=1 count=512\nbarrier v\n"
                     "merge dst=out a=in b=in+512 c=in d=in a_bytes=512 b_bytes=512 count=128\n");
    assert_no_fault(trial);
    const InstructionRecord *merge = trial_instruction(trial, OP_MERGE, 0);
    assert_int_equal(merge->end_cycle - merge->start_cycle, 64);
    trial_run_stream(trial,
                     "buffer in 0 2048\nbuffer out 2048 512\nbuffer next 2560 512\n"
                     "merge dst=out a=in b=in+512 c=in d=in a_bytes=512 b_bytes=512 count=128\n");
    assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR);
    trial_free(trial);
}

static void garbage_goes_where_its_record_does(void **state) {
    Trial *trial = trial_new("950");
    static const char lines[] =
        "gm y 256 out\nduplicate dst=0 value=1 count=32\nduplicate dst=128 value=1 count=16\n"
        "sort dst=256 a=0 b=128 count=32\nbarrier all\ncopy_out gm=y ub=256 bytes=%d\n";
    char stream[512];
    snprintf(stream, sizeof stream, lines, 132);
    trial_run_stream(trial, stream);
    assert_null(trial_find_fault(trial, FAULT_UNINITIALISED_READ));
    snprintf(stream, sizeof stream, lines, 136);
    trial_run_stream(trial, stream);
    assert_non_null(trial_find_fault(trial, FAULT_UNINITIALISED_READ));
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_sort_is_descending_and_stable),
        cmocka_unit_test(a_merge_takes_a_cycle_for_two_records_and_keeps_to_its_buffers),
        cmocka_unit_test(garbage_goes_where_its_record_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
