/* Garbage through tensor operations: which bytes of a result it reaches, and which it does not. */
#include <stdio.h>

#include "tests/support/machine.h"

/* `good` is all written, `part` has its first 40 bytes written, and `bad` has none. */
static const char prelude[] = "gm x 256\ngm y 256 out\n"
                              "buffer good 0 256\nbuffer part 256 256\nbuffer bad 512 256\n"
                              "buffer bits 768 256\nbuffer r 1024 512\n"
                              "duplicate dst=good value=1 count=64\n"
                              "duplicate dst=part value=2 count=10\n"
                              "duplicate dst=r value=0 count=128\nbarrier all\n";

/* After `lines`, the bytes of r from `first` up to `end` are garbage, and its others are not. */
static const struct {
    const char *lines;
    int first, end;
    bool needs_values;
} cases[] = {
    {"adds dst=r a=bad value=1 count=64", 0, 256},
    {"add dst=r a=good b=part count=16", 40, 64},
    {"add dst=r a=good b=part repeats=1 mask=10", 0, 0},
    {"add dst=r a=good b=part repeats=1 mask=bits(0x1003)", 48, 52},
    {"add dst=r a=good b=part count=64 b_block_stride=0", 0, 0},
    {"add dst=r a=part b=r repeats=2 mask=12 dst_repeat_stride=0 a_repeat_stride=0 "
     "b_repeat_stride=0",
     40, 48},
    {"adds dst=r a=bad value=1 count=64\nduplicate dst=r value=0 count=60", 240, 256},
    {"axpy dst=r a=part value=0 count=12", 40, 48},
    {"muls dst=r a=bad value=0 count=8", 0, 32},
    {"muls dtype=int32 dst=r a=bad value=0 count=8", 0, 0},
    {"mul dtype=int32 dst=r a=bad b=r+256 count=8", 0, 0},
    {"mul dtype=int32 dst=r a=bad b=good count=8", 0, 32, true},
    {"cast dtype=half from=float32 dst=r a=part count=16", 20, 32},
    {"cast dtype=float32 from=half dst=r a=part count=24", 80, 96},
    {"move dst=r a=part count=14", 40, 56},
    {"copy_ub dst=r a=part count=8 rows=2 a_repeat_stride=32 dst_repeat_stride=64", 72, 96},
    {"broadcast dst=r a=part+32 repeats=1", 64, 256},
    {"interleave dst=r dst2=r+256 a=part b=part count=24", 80, 96},
    {"reduce_sum dst=r a=part count=10", 0, 0},
    {"reduce_sum dst=r a=part count=11", 0, 4},
    {"block_reduce_max dst=r a=part repeats=1 mask=24", 4, 12},
    {"reduce_max_indexed dst=r+8 a=part count=64", 8, 16},
    {"total_sum dst=r+4 a=part count=10", 0, 0},
    {"total_max dst=r+4 a=part count=64", 4, 8},
    {"compare dst=r a=part b=good compare=lt count=64", 2, 8},
    {"duplicate dtype=uint32 dst=bits value=0x0f0003ff count=8\n"
     "select dst=r a=part b=good choice=bits count=32",
     96, 112, true},
    {"compare dst=bits a=part b=good compare=lt count=64\n"
     "select_scalar dst=r a=good value=0 choice=bits count=20",
     64, 80, true},
    {"duplicate dtype=uint32 dst=bits value=0xff00 count=8\n"
     "and dtype=uint32 dst=r a=bad b=bits count=1",
     1, 2, true},
    {"duplicate dtype=uint32 dst=bits value=0x00ffffff count=8\n"
     "or dtype=uint32 dst=r a=bits b=bad count=1",
     3, 4, true},
    {"not dtype=uint64 dst=r a=part count=6", 40, 48},
    {"shift_left dtype=uint32 dst=r a=bad value=16 count=1", 2, 4},
    {"shift_right dtype=uint32 dst=r a=bad value=24 count=1", 0, 1},
    {"shift_right dtype=int32 dst=r a=bad value=24 count=1", 0, 4},
    {"count_up dtype=int32 dst=bits value=8 count=4\nmuls dtype=int32 dst=bits a=bits value=4 "
     "count=4\n"
     "gather dst=r a=part offsets=bits count=4",
     8, 16, true},
    {"compress_pattern dst=r a=part pattern=odd count=16", 20, 32, true},
};

/* Copies r out, but for the bytes from `first` up to `end`; or only those. */
static bool is_reported(int index, int first, int end, bool only, bool timing_only) {
    char text[2048];
    int used = snprintf(text, sizeof text,
                        "%s%s\nbarrier all\ncopy_out gm=y ub=r bytes=256\nbarrier all\n", prelude,
                        cases[index].lines);
    const int edges[][2] = {{0, only ? first : 0}, {only ? end : first, only ? 256 : end}};
    for (int i = 0; i < 2; i++)
        used += snprintf(text + used, sizeof text - (size_t)used,
                         "copy_out gm=y+%d ub=good bytes=%d\nbarrier all\n", edges[i][0],
                         edges[i][1] - edges[i][0]);
    Trial *trial = trial_new("950");
    trial->options.timing_only = timing_only;
    trial_run_stream(trial, text);
    bool reported = trial_find_fault(trial, FAULT_UNINITIALISED_READ);
    if (!reported)
        assert_no_fault(trial);
    trial_free(trial);
    return reported;
}

static void garbage_reaches_exactly_the_bytes_that_depend_on_it(void **state) {
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        int index = i / 2, first = cases[index].first, end = cases[index].end;
        bool timing_only = i % 2;
        if (is_reported(index, first, end, false, timing_only))
            fail_msg("garbage outside bytes %d to %d after %s", first, end, cases[index].lines);
        if (first == end || (timing_only && cases[index].needs_values))
            continue;
        if (!is_reported(index, first, first + 1, true, timing_only) ||
            !is_reported(index, end - 1, end, true, timing_only))
            fail_msg("no garbage at an end of bytes %d to %d after %s", first, end,
                     cases[index].lines);
    }
}

static void a_read_past_a_buffer_is_a_fault_once_it_reaches_an_output(void **state) {
    for (int bytes = 32; bytes <= 36; bytes += 4) {
        Trial *trial = trial_new("910b");
        char text[512];
        snprintf(text, sizeof text,
                 "gm y 64 out\nbuffer a 0 32\nbuffer b 32 64\n"
                 "duplicate dst=a value=1 count=8\nbarrier v\n"
                 "abs dst=256 a=a count=16\nbarrier all\n"
                 "copy_out gm=y ub=256 bytes=%d\n",
                 bytes);
        trial_run_stream(trial, text);
        if (bytes == 32)
            assert_no_fault(trial);
        else
            assert_contains(assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR)->message,
                            "runs into b");
        trial_free(trial);
    }
}

static void garbage_offsets_are_reported_at_once(void **state) {
    Trial *trial = trial_new("950");
    trial_run_stream(trial, "gather dst=1024 a=0 offsets=512 count=8\n");
    assert_non_null(trial_find_fault(trial, FAULT_UNINITIALISED_READ));
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(garbage_reaches_exactly_the_bytes_that_depend_on_it),
        cmocka_unit_test(a_read_past_a_buffer_is_a_fault_once_it_reaches_an_output),
        cmocka_unit_test(garbage_offsets_are_reported_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
