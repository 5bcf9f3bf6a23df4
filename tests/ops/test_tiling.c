/* Host tilings: what upstream's unit tests expect, worked examples, overrides and refusals. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/csv.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"
#include "tests/support/request.h"

/* The record as its fields, or as 64-bit words. */
static const char *record_text(const AivPlan *plan, bool words) {
    static char text[1024];
    size_t length = 0;
    for (size_t i = 0; words ? 8 * i < plan->record_bytes : plan->fields[i].name != NULL; i++) {
        AivField field = words ? (AivField){"", 8 * i, AIV_INT64} : plan->fields[i];
        uint64_t bits = 0;
        memcpy(&bits, plan->record + field.offset, (size_t)aiv_dtype_bytes(field.dtype));
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%" PRId64, i ? " " : "",
                                   dtype_bits_to_int64(field.dtype, bits));
    }
    return text;
}

static void check_vector(const CsvFile *file, const CsvRow *row) {
#define CELL(name) csv_file_cell(file, row, csv_file_column(file, name))
    Trial *trial =
        trial_from("%s %s %s %s %s", CELL("op"), strcmp(CELL("arch"), "arch22") ? "950" : "910b",
                   CELL("in_dtype"), CELL("in_shape"), CELL("attrs"));
    trial->chip.cores = atoll(CELL("cores"));
    trial->chip.reported_ub_size = atoll(CELL("ub_bytes"));
    /* We work out the output, so where upstream refuses a wrong one, ours must be another. */
    const AivPlan *plan = trial_plan(trial) ? &trial->job->plan : NULL;
    AivShape shape;
    assert_true(shape_parse(CELL("out_shape"), &shape, &trial->error));
    bool accepted = plan &&
                    strcmp(aiv_dtype_name(plan->outputs[0].dtype), CELL("out_dtype")) == 0 &&
                    aiv_shape_elements(&plan->outputs[0].shape) == aiv_shape_elements(&shape);
    assert_string_equal(accepted ? "ok" : "reject", CELL("status"));
    if (accepted) {
        AivPlan shown = *plan;
        if (strcmp(CELL("layout"), "ele16_words") == 0)
            shown.record_bytes = 16;
        assert_string_equal(record_text(&shown, strstr(CELL("layout"), "words")),
                            CELL("tiling_data"));
        assert_int_equal(plan->key, atoll(CELL("key")));
        assert_int_equal(plan->workspace_bytes, atoll(CELL("workspace")));
    }
    trial_free(trial);
#undef CELL
}

static void upstreams_unit_tests_pass(void **state) {
    (void)state;
    CsvFile file;
    assert_true(csv_file_read(&file, SOURCE_DIR "/tests/ops/tiling-vectors.csv",
                              (const char *[]){"op", NULL}, &(AivError){0}));
    assert_int_equal(file.rows.count, 32);
    for (size_t i = 0; i < file.rows.count; i++)
        check_vector(&file, &file.rows.items[i]);
    csv_file_free(&file);
}

typedef struct Example {
    const char *request;
    int64_t key, blocks, workspace_bytes;
    const char *record;
} Example;

enum { SYSTEM = 16777216 };

static void check_examples(const Example *examples, int count) {
    for (const Example *example = examples; example < examples + count; example++) {
        Trial *trial = trial_from("%s", example->request);
        if (!trial_plan(trial))
            fail_msg("%s: %s", example->request, trial->error.message);
        const AivPlan *plan = &trial->job->plan;
        assert_string_equal(record_text(plan, false), example->record);
        assert_int_equal(plan->key, example->key);
        assert_int_equal(plan->blocks, example->blocks);
        assert_int_equal(plan->workspace_bytes, example->workspace_bytes);
        trial_free(trial);
    }
}

/* Worked out from upstream's formulas, apart from our code. */
static void worked_examples_come_out(void **state) {
    (void)state;
    // clang-format off
    static const Example examples[] = {
        {"diag_flat 950 float32 4096", 3501, 64, 0, "4096 0 4096 16777216 262144 23552 64"},
        {"diag_flat 950 float32 100", 3501, 19, 0, "100 0 100 10000 527 527 19"},
        {"diag_flat 950 int8 254 diagonal=-2", 3501, 64, 0, "254 -2 256 65536 1024 1024 64"},
        {"diag_v2 950 int8 326x326", 0, 1, 0, "0 1 352 326 326 0 326 352 326 352 0 0 0 0"},
        {"diag_v2 950 int8 10044x10044", 0, 39, 0, "0 39 288 10044 10044 0 10044 288 -900 288 0 0 0 0"},
        {"diag_v2 950 bool 4096", 1, 64, 0, "0 64 23552 0 0 0 0 0 0 0 4096 4096 16777216 262144"},
        {"diag_v2 910b int8 326x326", 2101, 11, SYSTEM, "326 326 0 326 11 32 6 2101 128 0 0 0 0 0 0 0 0 0"},
        {"diag_v2 910b float32 10044x10044 diagonal=-5", 2103, 47, SYSTEM,
         "10044 10044 50220 10039 47 216 103 2103 64 0 0 0 0 0 0 0 0 0"},
        {"diag_v2 910b int64 5x9 diagonal=9", 2104, 0, SYSTEM, "9 5 9 0 0 0 0 2104 64 0 0 0 0 0 0 0 0 0"},
        {"diag_flat 910b int16 259 diagonal=-2", 103, 48, 16778752,
         "0 0 0 0 0 0 0 103 0 259 48 5 64 3 163584 16384 -2 16778752"},
        {"diag_v2 910b float32 5000 diagonal=3", 103, 48, 16778752,
         "0 0 0 0 0 0 0 103 0 5000 48 40 128 8 163584 16384 3 16778752"},
        {"abs 950 float32 1000000", 102, 64, SYSTEM, "1000000 64 15872 15872 64 1 1 15872 64 15872 1"},
        {"abs 950 float32 65537", 102, 43, SYSTEM, "65537 64 15872 1536 43 1 1 1536 1025 15872 1"},
        {"atan 950 float16 1183704", 203, 63, SYSTEM, "1183704 64 5376 18944 63 4 2 2816 3800 5376 1"},
        {"jacobi 910b float32 16x16", 0, 8, 16793728,
         "10 4 1 16 16 64 8 4 2 1 16 0 16 196352 32 8 8 64 256 0 0 64 1 16 16 16 64 16 16 64 16 1 16 32 128 16 64"},
        {"jacobi 910b float32 7x100", 0, 4, 16788024,
         "10 3 1 7 100 128 3 2 2 1 6 1 5 196352 32 8 8 400 512 0 0 64 2 36 7 7 64 7 100 128 7 1 7 107 192 100 128"},
        {"jacobi 910b float32 48x168x512", 0, 32, 62258176,
         "10 6 48 168 512 512 32 16 3 2 64 40 24 196352 32 8 8 2048 2048 0 0 64 8 0 168 168 192 168 512 512 168 3 40 680 704 512 512"},
        {"jacobi 950 float32 7x168x2048", 0, 32, 37860544,
         "10 6 7 168 2048 2048 32 16 3 2 64 40 24 253952 32 8 5 8192 8192 0 0 64 32 0 168 168 192 168 2048 2048 168 3 40 2216 2240 2048 2048"},
    };
    // clang-format on
    check_examples(examples, COUNT_OF(examples));
}

static void what_depends_on_an_override_follows_it(void **state) {
    (void)state;
    // clang-format off
    static const Example examples[] = {
        {"diag_flat 950 float32 4096 cores=100", 3501, 100, 0, "4096 0 4096 16777216 167773 23552 100"},
        {"diag_flat 950 float32 4096 buffers=1", 3501, 64, 0, "4096 0 4096 16777216 262144 47104 64"},
        {"diag_flat 950 float32 100 tile=60000", 3501, 19, 0, "100 0 100 10000 527 60000 19"},
        {"diag_flat 950 float32 4096 dcache_bytes=32768", 3501, 64, 0, "4096 0 4096 16777216 262144 27648 64"},
        {"diag_flat 950 int16 4096 tile_bytes=8192", 3501, 64, 0, "4096 0 4096 16777216 262144 4096 64"},
        {"diag_flat 950 float32 100 tile_bytes=8192", 3501, 19, 0, "100 0 100 10000 527 527 19"},
        {"diag_flat 950 float32 100 core_align_bytes=512", 3501, 19, 0, "100 0 100 10000 640 640 19"},
        {"diag_flat 950 float32 100 min_work_per_core=1000", 3501, 5, 0, "100 0 100 10000 2000 2000 5"},
        {"diag_v2 950 int8 326x326 min_work_per_core=100 core_align_bytes=0 threads=64", 0, 3, 0,
         "0 3 109 326 326 0 326 109 108 64 0 0 0 0"},
        {"diag_v2 910b int8 326x326 cores=3", 2101, 3, SYSTEM, "326 326 0 326 3 128 70 2101 128 0 0 0 0 0 0 0 0 0"},
        {"atan 950 float32 65537 reserve=0", 207, 43, SYSTEM, "65537 64 15872 1536 43 1 1 1536 1025 15872 1"},
        {"abs 950 float32 10000 cores=2 tile=1024", 102, 2, SYSTEM, "10000 2 1024 5120 2 5 5 1024 784 1024 1"},
        {"jacobi 910b float32 16x16 cores=3 bucket=2 iterations=7", 0, 3, 16793728,
         "7 3 1 16 16 64 3 2 3 2 6 4 2 196352 32 8 2 64 256 0 0 64 1 16 16 16 64 16 16 64 16 1 16 32 128 16 64"},
    };
    // clang-format on
    check_examples(examples, COUNT_OF(examples));
}

static void tiles_fill_the_usable_ub(void **state) {
    (void)state;
    static const char *const tiles[][2] = {
        {"abs 950 int8", "63488"},      {"abs 950 int16", "31744"},
        {"abs 950 float16", "31744"},   {"abs 950 int32", "15872"},
        {"abs 950 int64", "7936"},      {"abs 950 bfloat16", "10496"},
        {"abs 950 complex32", "15872"}, {"abs 950 complex64", "7936"},
        {"atan 950 bfloat16", "5376"},  {"atan 950 float32", "8192"},
    };
    for (int i = 0; i < COUNT_OF(tiles); i++) {
        Trial *trial = trial_from("%s 1", tiles[i][0]);
        char record[64];
        snprintf(record, sizeof record, "1 1 %s 512 1 1 1 512 1 %s 1", tiles[i][1], tiles[i][1]);
        assert_true(trial_plan(trial));
        assert_string_equal(record_text(&trial->job->plan, false), record);
        trial_free(trial);
    }
}

static void refusals_name_the_cause_and_start_past_the_limit(void **state) {
    (void)state;
    static const char *const requests[][2] = {
        {"diag_flat 950 complex128 259 diagonal=100", "complex128"},
        {"diag_flat 910b complex128 59", "complex128"},
        {"diag_flat 950 bool 8", "bool"},
        {"diag_flat 950 int8 3037000500", "3037000499"},
        {"diag_flat 950 int8 1 diagonal=-9223372036854775808", "3037000499"},
        {"diag_flat 950 int8 8 tile=8 tile_bytes=8", "keep one"},
        {"diag_flat 950 int64 8 tile_bytes=7", "too small"},
        {"diag_flat 950 int8 8 dcache_bytes=253952", "dcache_bytes"},
        {"diag_flat 910b int8 8 tile=8", "tile applies"},
        {"diag_flat 910b int8 8 threads=8", "threads applies"},
        {"diag_flat 910b int8 8 variant=fill", "variant fill"},
        {"diag_v2 950 int8 2x2x2", "rank 3"},
        {"diag_v2 950 int8 8x8 variant=scatter", "variant scatter"},
        {"diag_v2 910b int8 5x9 diagonal=10", "from -5 to 9"},
        {"diag_v2 910b int8 5x9 diagonal=-5", NULL},
        {"diag_v2 910b int8 5x9 diagonal=-6", "from -5 to 9"},
        {"abs 910b float32 8", "950 only"},
        {"abs 950 float32 8 threads=8", "threads"},
        {"atan 950 float32 8 reserve=253952", "no room"},
        {"jacobi 950 float16 8x8", "float16"},
        {"jacobi 950 float32 8", "rank 1"},
        {"jacobi 950 float32 1x8", "at least 2 rows"},
        {"jacobi 950 float32 9x8", "no more rows than columns"},
        {"jacobi 950 float32 8x8 tile=8", "tile"},
        {"jacobi 950 float32 8x8 buffers=2", "buffers"},
        {"jacobi 950 float32 8x8 iterations=0", "iterations"},
        {"jacobi 910b float32 64x9664", NULL},
        {"jacobi 910b float32 64x9665", "bucket is below 1"},
        {"jacobi 910b float32 6080x6080", NULL},
        {"jacobi 910b float32 6081x6081", "bucket is below 1"},
        {"jacobi 950 float32 64x12544", NULL},
        {"jacobi 950 float32 64x12545", "bucket is below 1"},
        {"jacobi 950 float32 7872x7872", NULL},
        {"jacobi 950 float32 7873x7873", "bucket is below 1"},
        {"jacobi 950 float32 4515x168x512", NULL},
        {"jacobi 950 float32 4516x168x512", "at most 4515 matrices"},
    };
    for (int i = 0; i < COUNT_OF(requests); i++) {
        Trial *trial = trial_from("%s", requests[i][0]);
        if (trial_plan(trial) != !requests[i][1])
            fail_msg("%s: %s", requests[i][0], trial->job ? "accepted" : trial->error.message);
        if (requests[i][1])
            assert_contains(trial->error.message, requests[i][1]);
        trial_free(trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(upstreams_unit_tests_pass),
        cmocka_unit_test(worked_examples_come_out),
        cmocka_unit_test(what_depends_on_an_override_follows_it),
        cmocka_unit_test(tiles_fill_the_usable_ub),
        cmocka_unit_test(refusals_name_the_cause_and_start_past_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
