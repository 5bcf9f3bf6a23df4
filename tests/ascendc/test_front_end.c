/* What the compiler makes of Ascend C: places, names, tiles, raw pointers and scalar time. */
#include <stdio.h>
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/program.h"
#include "tests/support/source.h"

enum {
    DOUBLER,
    RAW_POINTERS,
    CONSTANTS,
    STATICS,
    DIVISIONS,
    STRAY,
    WILD,
    EMPTY_QUEUE,
    NO_ROOM,
    SHAPES
};
enum { ELEMENTS = 256, TILE = 64 };

static int32_t choice[3], x[ELEMENTS], y[ELEMENTS];
static const char *text;
static CompiledKernel *kernel;

static Trial *begin(const char *chip, const BuildOptions *options) {
    Trial *trial = trial_new(chip);
    trial->keep_records = true;
    for (int i = 0; i < ELEMENTS; i++)
        x[i] = 0x10001 * (i + 3);
    trial_add_tensor(trial, "choice", TENSOR_INPUT, AIV_INT32, 3, choice);
    trial_add_tensor(trial, "x", TENSOR_INPUT, AIV_INT32, ELEMENTS, x);
    trial_add_tensor(trial, "y", TENSOR_OUTPUT, AIV_INT32, ELEMENTS, NULL);
    text = read_file(SOURCE_DIR "/tests/ascendc/kernels/front_end.cpp", NULL);
    kernel = options ? source_try(trial, text, options) : source_compile(trial, text);
    return trial;
}

static void run(Trial *trial, int which, int a, int b, int blocks) {
    memcpy(choice, (int32_t[]){which, a, b}, sizeof choice);
    source_run(trial, kernel, blocks);
    outcome_read(&trial->outcome, 2, 0, sizeof y, y);
}

static void end(Trial *trial) {
    trial_free(trial);
    if (kernel)
        source_free(kernel);
}

static void tiles_are_the_passes_that_make_data_and_the_tail(void **state) {
    static const char *const chips[] = {"950", "910b"};
    for (int chip = 0; chip < 2; chip++) {
        Trial *trial = begin(chips[chip], NULL);
        for (int count = 3 * TILE; count <= 3 * TILE + 16; count += 16) {
            run(trial, DOUBLER, count, 0, 1);
            assert_no_fault(trial);
            for (int i = 0; i < count; i++)
                assert_int_equal(y[i], 2 * x[i]);
            assert_int_equal(trial->tiles.count, (count + TILE - 1) / TILE);
            for (size_t i = 0; i < trial->tiles.count; i++) {
                const TileRecord *tile = &trial->tiles.items[i];
                assert_int_equal(tile->bytes_out, 4 * aiv_min(TILE, count - tile->tile * TILE));
                assert_int_equal(tile->bytes_in, tile->bytes_out);
            }
        }
        assert_contains(compiled_kernel_tiles(kernel),
                        text_short("kernel.cpp:%d", source_line_of(text, "// whole tiles")).text);
        end(trial);
    }
}

static void an_option_names_another_loop(void **state) {
    const char *file = read_file(SOURCE_DIR "/tests/ascendc/kernels/front_end.cpp", NULL);
    ShortText rows = text_short("kernel.cpp:%d", source_line_of(file, "// rows"));
    Trial *trial = begin("950", &(BuildOptions){.tile_loop = rows.text});
    assert_non_null(kernel);
    run(trial, DOUBLER, TILE + 16, 0, 1);
    assert_int_equal(trial->tiles.count, (TILE + 16) / 8);
    end(trial);

    trial = begin("950", &(BuildOptions){.tile_loop = "kernel.cpp:1"});
    assert_null(kernel);
    assert_contains(trial->error.message, "names no loop");
    assert_contains(trial->error.message, rows.text);
    end(trial);
}

static void a_fault_has_the_users_line_its_callers_and_the_buffers_name(void **state) {
    Trial *trial = begin("950", NULL);
    run(trial, DOUBLER, TILE + 8, 1, 1);
    const Fault *fault = assert_fault(trial, FAULT_UB_MISALIGNED, SEVERITY_ERROR);
    static const char *const lines[] = {"// doubles", "// the tail", "Doubler(x, y)"};
    const AivSite *site = fault->site;
    for (int i = 0; i < COUNT_OF(lines); i++, site = aiv_site_caller(site)) {
        assert_non_null(site);
        assert_string_equal(site->file, "kernel.cpp");
        assert_int_equal(site->line, source_line_of(text, lines[i]));
    }
    assert_null(site);
    assert_int_equal(fault->tile, 1);
    assert_contains(fault->message, "buffer outQueue[0] + 4");
    end(trial);
}

static void raw_pointers_reach_the_memory_that_they_name(void **state) {
    Trial *trial = begin("950", NULL);
    static const int32_t primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
    for (int index = 2; index <= 3; index++) {
        run(trial, RAW_POINTERS, index, 0, 1);
        assert_no_fault(trial);
        assert_int_equal(y[0], x[index] + 1);
        assert_int_equal(y[1], x[index] + 1);
        assert_int_equal(y[2], x[index & 1 ? 0 : 1] + 1);
        assert_int_equal(y[3], 256 + 4 * 4);
        assert_memory_equal((char *)(y + 4) + 6, (char *)x + 6, 6);
        assert_int_equal(y[8], primes[index]);
        /* A bfloat16 steps by 1/128 here, and 3/256 is a tie that goes to the even 2/128. */
        assert_true(aiv_element(AIV_FLOAT32, y, 9) == 1 + (index - 1) / 128.0 + index);
    }
    run(trial, CONSTANTS, 0, 0, 1);
    assert_no_fault(trial);
    assert_memory_equal(y, primes, sizeof primes);
    assert_int_equal(launch_find_tensor(&trial->launch, "primes"), 3);
    assert_int_equal(trial->launch.tensor_count, 4);
    end(trial);
}

static void a_pointer_that_strays_is_a_fault_at_its_line(void **state) {
    Trial *trial = begin("950", NULL);
    run(trial, STRAY, 1 << 28, 0, 1);
    const Fault *fault = assert_fault(trial, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, source_line_of(text, "// strays"));
    run(trial, WILD, 0x555555, 0, 1);
    fault = assert_fault(trial, FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, source_line_of(text, "// wild"));
    run(trial, EMPTY_QUEUE, 0, 0, 1);
    assert_contains(assert_fault(trial, FAULT_QUEUE_MISUSE, SEVERITY_ERROR)->message, "InitBuffer");
    end(trial);
}

static void a_buffer_without_room_is_a_fault_only_where_it_is_used(void **state) {
    Trial *trial = begin("950", NULL);
    run(trial, NO_ROOM, 0, 0, 1);
    assert_no_fault(trial);
    run(trial, NO_ROOM, 16, 0, 1);
    const Fault *fault = assert_fault(trial, FAULT_BUFFER_OVERRUN, SEVERITY_ERROR);
    assert_contains(fault->message, "TBuf_without_InitBuffer has 0 bytes");
    assert_int_equal(fault->site->line, source_line_of(text, "// has no room"));
    end(trial);
}

static void a_tensors_shape_is_its_own_or_a_fault(void **state) {
    Trial *trial = begin("950", NULL);
    run(trial, SHAPES, 1000, 5, 1);
    assert_no_fault(trial);
    assert_int_equal(y[0], 3 * 77);
    run(trial, SHAPES, 1000, 1000, 1);
    const Fault *fault = assert_fault(trial, FAULT_KERNEL_CRASHED, SEVERITY_ERROR);
    assert_int_equal(fault->site->line, source_line_of(text, "// reads the shape"));
    end(trial);
}

static void each_block_has_its_own_statics(void **state) {
    Trial *trial = begin("950", NULL);
    trial->chip.cores = 3;
    run(trial, STATICS, 0, 0, 8);
    assert_no_fault(trial);
    for (int block = 0; block < 8; block++)
        assert_int_equal(y[block * 32], 100 + 4 * (x[0] + block));
    end(trial);
}

static int64_t cycles_of_divisions(Trial *trial, int count) {
    run(trial, DIVISIONS, count, 3, 1);
    assert_no_fault(trial);
    return trial->outcome.totals.cycles;
}

static void scalar_code_takes_the_chips_time(void **state) {
    Trial *trial = begin("950", NULL);
    int64_t base = cycles_of_divisions(trial, 1000), divide = trial->chip.scalar_divide_cycles;
    /* A pass is a division, two additions, a comparison and a branch. */
    int64_t pass = (cycles_of_divisions(trial, 2000) - base) / 1000;
    assert_in_range(pass, divide + 3, divide + 8);
    trial->chip.scalar_divide_cycles += 10;
    assert_int_equal(cycles_of_divisions(trial, 1000) - base, 10 * 1000);

    int64_t charged = 0;
    for (size_t i = 0; i < trial->instructions.count; i++) {
        const InstructionRecord *record = &trial->instructions.items[i];
        if (record->site->line == source_line_of(text, "// divides"))
            charged += record->end_cycle - record->start_cycle;
    }
    assert_true(charged >= 1000 * (divide + 10));
    end(trial);
}

static void what_does_not_compile_is_refused_at_the_users_line(void **state) {
    static const char *const cases[][2] = {
        {"int x = ;", "expected expression"},
        {"AscendC::LocalTensor<float> a; AscendC::LocalTensor<half> b; AscendC::Add(a, a, b, 8);",
         "'Add': deduced conflicting types"},
        {"#include \"absent.h\"", "'absent.h' file not found"},
        {"AscendC::Frobnicate(y);", "Frobnicate is part of Ascend C, it is not modelled"},
        {"void elsewhere(int); elsewhere(1);", "calls elsewhere, which it does not define"},
        {"AscendC::TQue<AscendC::TPosition::A1, 1> left;", "vector cores only"},
        {"AscendC::Mmad(y, y, y, {16, 16, 16});", "vector cores only"},
        {"dcci(y, SINGLE_CACHE_LINE, CACHELINE_UB);", "a flush for UB is not modelled"},
        {"KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);", "vector cores only"},
    };
    Trial *trial = trial_new("910b");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char source[256];
        snprintf(source, sizeof source, "__global__ void kernel(GM_ADDR y) {\n%s\n}\n",
                 cases[i][0]);
        assert_null(source_try(trial, source, NULL));
        assert_int_equal(trial->error.status, AIV_REFUSED);
        assert_memory_equal(trial->error.message, "kernel.cpp:2:", strlen("kernel.cpp:2:"));
        assert_contains(trial->error.message, cases[i][1]);
    }
    assert_null(source_try(trial, "void other() {}", NULL));
    assert_contains(trial->error.message, "has no kernel function kernel");
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(tiles_are_the_passes_that_make_data_and_the_tail),
        program_test(an_option_names_another_loop),
        program_test(a_fault_has_the_users_line_its_callers_and_the_buffers_name),
        program_test(raw_pointers_reach_the_memory_that_they_name),
        program_test(a_pointer_that_strays_is_a_fault_at_its_line),
        program_test(a_buffer_without_room_is_a_fault_only_where_it_is_used),
        program_test(a_tensors_shape_is_its_own_or_a_fault),
        program_test(each_block_has_its_own_statics),
        program_test(scalar_code_takes_the_chips_time),
        program_test(what_does_not_compile_is_refused_at_the_users_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
