/* The accuracy against boards, the kernels that it is measured with, and the arithmetic of the fit.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/validate/families.h"
#include "analysis/validate/fit/save.h"
#include "analysis/validate/score.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

static void the_published_runs_are_matched(void **state) {
    BoardRuns runs;
    AivError error;
    assert_true(board_runs_read(&runs, NULL, &error));
    int dropped = (int)row_targets_drop_uncompilable(&runs, &error);
    assert_true(predict_rows(runs.items, runs.count, &(Predictor){0}, &error));
    for (size_t i = 0; i < runs.count; i++)
        assert_string_equal(runs.items[i].problem, "");

    Score task = score_of(&runs, NULL, TIME_TASK);
    Ranking ranking = score_ranking(&runs);
    assert_int_equal(task.rows + dropped, 158);
    assert_true(task.mean_pct <= 5);
    assert_true(task.worst_pct <= 30);
    for (size_t i = 0; i < runs.count; i++)
        assert_false(score_of(&runs, runs.items[i].family, TIME_TASK).mean_pct > 20);
    for (TimeKind pipe = TIME_VEC; pipe <= TIME_MTE3; pipe++)
        assert_true(score_of(&runs, NULL, pipe).mean_pct <= 15);
    assert_true(ranking.misranked <= ranking.pairs / 20);
    board_runs_free(&runs);
}

static void scores_are_of_rows_with_both_times(void **state) {
    const double times[][2] = {{100, 110}, {200, 104}, {105, 84}, {NAN, 7}};
    BoardRun rows[COUNT_OF(times)];
    for (int i = 0; i < COUNT_OF(times); i++)
        rows[i] = (BoardRun){.family = "f",
                             "chip",
                             "type",
                             "shape",
                             .measured = {{times[i][0]}},
                             .predicted = {{times[i][1]}}};
    BoardRuns runs = {.items = rows, .count = COUNT_OF(rows)};
    Score score = score_of(&runs, NULL, TIME_TASK);
    assert_int_equal(score.rows, 3);
    assert_float_equal(score.mean_pct, (10 + 48 + 20) / 3.0, 1e-4);
    assert_ptr_equal(score.worst, &rows[1]);

    Ranking ranking = score_ranking(&runs);
    assert_int_equal(ranking.pairs, 2);
    assert_int_equal(ranking.misranked, 1);
    assert_ptr_equal(ranking.faster, &rows[0]);
    rows[1].shape = "other";
    assert_int_equal(score_ranking(&runs).pairs, 0);
}

/* ---- A kernel that did less than its original would be timed too short ---- */

enum { SIDE = 128, COUNT = SIDE * SIDE };

static double x[COUNT], y[COUNT];

static double same(int i) {
    return x[i];
}

static double sum(int i) {
    return x[i] + y[i];
}

static double transposed(int i) {
    return x[i % SIDE * SIDE + i / SIDE];
}

static double in_nz_order(int i) {
    enum { BLOCK = 16 };
    return x[i / BLOCK % SIDE * SIDE + i / (BLOCK * SIDE) * BLOCK + i % BLOCK];
}

static double seventh(int i) {
    return floor(x[i] / 7);
}

static double gathered(int i) {
    return y[(int)x[i]];
}

static double sigmoid(int i) {
    return 1 / (1 + exp(-x[i]));
}

static double gelu(int i) {
    return x[i] / 2 * (1 + tanh(sqrt(2 / M_PI) * (x[i] + 0.044715 * pow(x[i], 3))));
}

static double after_gelu(int i) {
    return exp(0.25 - pow(gelu(i) + 0.5, 2) / 2);
}

static double softmax(int i) {
    double total = 0;
    for (int j = 0; j < SIDE; j++)
        total += exp(x[i - i % SIDE + j]);
    return exp(x[i]) / total;
}

static void read_input(const Result *result, int index, double *to) {
    const Request *request = &result->request;
    AivDtype dtype = result->setup.tensors.items[index].type.dtype;
    ValueRange range = request_tensor_said(request, (TensorPlace){SIDE_INPUT, index}).range;
    Contents contents = {CONTENTS_SEEDED, dtype, request->seed + index,
                         range.given ? range : request->every_input.range};
    uint32_t elements[COUNT];
    contents_read(&contents, 0, COUNT * aiv_dtype_bytes(dtype), elements);
    for (int i = 0; i < COUNT; i++)
        to[i] = aiv_element(dtype, elements, i);
}

static void check_kernel(Families *families, const BoardRun *run, double (*expected)(int)) {
    Request request;
    Result result;
    AivError error = {0};
    bool ok = family_request(families, run, &request, &error);
    request.timing_only = false;
    if (expected == seventh) /* a multiply and a shift divide only 31 bits */
        request.every_input.range = (ValueRange){true, 0, INT32_MAX};
    if (!ok || !request_set(&request, "output", "out.bin", &error) ||
        !run_request(&request, NULL, &result, &error)) {
        fail_msg("%s: %s", run->family, error.message);
        return;
    }
    if (result.outcome.faults.count > 0)
        fail_msg("%s %s: %s", run->family, run->settings, result.outcome.faults.items[0].message);
    int inputs = (int)request.target->operands[SIDE_INPUT].count;
    for (int i = 0; i < inputs; i++)
        read_input(&result, i, i ? y : x);
    AivDtype dtype = result.setup.tensors.items[inputs].type.dtype;
    double tolerance = dtype == AIV_FLOAT16 ? 1e-3 : dtype == AIV_FLOAT32 ? 1e-4 : 0;
    const char *output = read_file("out.bin", NULL);
    for (int i = 0; i < COUNT; i++)
        if (!(fabs(aiv_element(dtype, output, i) - expected(i)) <=
              tolerance * fabs(expected(i)) + 1e-7))
            fail_msg("%s %s: element %d is %g, not %g", run->family, run->settings, i,
                     aiv_element(dtype, output, i), expected(i));
    result_free(&result);
}

static void the_kernels_compute_what_their_originals_do(void **state) {
    static const struct {
        const char *family, *chip, *dtype, *settings;
        double (*expected)(int);
    } cases[] = {
        {"add", "950", "fp16", "cores=3;tile_bytes=2048", sum},
        {"add", "910b", "fp16", "cores=3;tile_bytes=2048;buffers=2;layout=conflict_free", sum},
        {"add_unaligned_vf", "950", "fp16", "cores=3;tile_bytes=2048;buffers=2", sum},
        {"gelu", "950", "fp32", "cores=4;tile_bytes=2048;buffers=2", gelu},
        {"gelu", "910b", "fp32", "cores=4;tile_bytes=2048;variant=8_separate_ops", gelu},
        {"gelu_eltwise", "950", "fp32", "cores=4;tile_bytes=2048;lanes=32", after_gelu},
        {"gelu_eltwise", "950", "fp32", "cores=4;tile_bytes=2048;loops=2", after_gelu},
        {"nd2nz", "950", "fp16", "cores=16;tile_bytes=6144;buffers=2;store_block_stride=25",
         in_nz_order},
        {"nd2nz", "910b", "fp16", "cores=16;tile_bytes=6144;buffers=2", in_nz_order},
        {"softmax_rows", "950", "fp32", "cores=5;tile_bytes=2048;buffers=2;rows_per_vf=2", softmax},
        {"sigmoid_builtin", "950", "fp16", "cores=3;tile_bytes=2048", sigmoid},
        {"simt_udiv", "950", "uint32", "blocks=8;threads=2048", seventh},
        {"simt_udiv", "950", "uint32", "blocks=8;threads=2048;variant=mulhi_shift", seventh},
        {"simt_add", "950", "fp16", "blocks=2;bytes_per_lane=4", sum},
        {"simt_copy", "950", "fp32", "blocks=3", same},
        {"simt_gather_random", "950", "fp32", "blocks=3;table_elems=16384", gathered},
        {"simt_transpose", "950", "fp32", "blocks=3;variant=gm_direct", transposed},
        {"simt_transpose", "950", "fp32", "blocks=2;threads=2048", transposed},
        {"simt_transpose", "950", "fp32", "blocks=2;buffers=2;ub_pitch=34", transposed},
        {"hybrid_transpose", "950", "fp32", "blocks=2;threads=2048", transposed},
        {"hybrid_transpose", "950", "fp32", "blocks=2;threads=2048;buffers=2;ub_pitch=40",
         transposed},
    };
    Families *families = calloc(1, sizeof *families);
    for (int i = 0; i < COUNT_OF(cases); i++)
        check_kernel(families,
                     &(BoardRun){.family = cases[i].family,
                                 cases[i].chip,
                                 cases[i].dtype,
                                 "128x128",
                                 "",
                                 "",
                                 "",
                                 cases[i].settings},
                     cases[i].expected);
    for (int word = 1; word <= 8; word *= 2)
        check_kernel(families,
                     &(BoardRun){.family = "simt_struct_copy",
                                 "950",
                                 "struct8B",
                                 "2048",
                                 "1",
                                 "",
                                 "",
                                 text_short("alignof=%d", word).text},
                     same);
    families_free(families);
}

/* ---- The fit ---- */

static void a_step_finds_the_values_within_their_bounds(void **state) {
    /* The times are a, a * b and c, and were measured as 30, 150 and 100. */
    Unknown unknowns[] = {{10, 1, 1000}, {2, 1, 25, true}, {10, 1, 50}};
    double residuals[] = {log(10 / 30.0), log(20 / 150.0), log(10 / 100.0), 5};
    double weights[] = {1, 1, 1, 0}, slopes[] = {1, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    linear_solve(&(Linear){3, 4, unknowns, residuals, weights, slopes}, INFINITY);
    assert_float_equal(unknowns[0].value, 30, 0.05);
    assert_true(unknowns[1].value == 5 && unknowns[2].value == 50);
}

static double fitted_value(const Fit *fit, AivArch arch, int index) {
    for (size_t i = 0; i < fit->model.unknown_count; i++)
        if (fit->fitted[i].arch == arch && fit->fitted[i].index == index)
            return fit->unknowns[i].value;
    return NAN;
}

static void the_fit_recovers_a_bandwidth_and_saves_it(void **state) {
    /* Reads at 1250 GB/s, after 1.7 us of launch. The last row is wrong, and is left out. */
    write_file("runs.csv", "id,chip,family,dtype,shape,settings,task_us\n"
                           "a,910b,read_only,int8,48x131072,burst_bytes=65536,6.733\n"
                           "b,910b,read_only,int8,48x1048576,burst_bytes=65536,41.965\n"
                           "c,910b,read_only,int8,48x131072,burst_bytes=65536,100\n");
    write_file("chip.ini",
               "[arch 3510]\nhbm_gbps = 1 | documented | x\n\n"
               "[arch 2201]\nhbm_gbps = 1 | fitted 1..2 | y\n[part]\nhbm_gbps = 1 | z\n");
    BoardRuns runs;
    Fit fit;
    AivError error;
    assert_true(board_runs_read(&runs, "runs.csv", &error));
    assert_true(fit_open(&fit, &runs, "c", false, 1, &error) && fit_improve(&fit, &error));
    double gbps = fitted_value(&fit, AIV_ARCH_910B, CHIP_INDEX_hbm_gbps);
    assert_float_equal(gbps, 1250, 40);
    assert_true(fit_save(&fit, "chip.ini", &error));
    assert_contains(read_file("chip.ini", NULL), "[arch 3510]\nhbm_gbps = 1 | documented | x\n\n");
    assert_contains(read_file("chip.ini", NULL),
                    text_short("= %g | fitted 1..2 | y\n[part]\nhbm_gbps = 1 | z\n", gbps).text);
    fit_close(&fit);
    board_runs_free(&runs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_published_runs_are_matched),
        cmocka_unit_test(scores_are_of_rows_with_both_times),
        program_test(the_kernels_compute_what_their_originals_do),
        cmocka_unit_test(a_step_finds_the_values_within_their_bounds),
        program_test(the_fit_recovers_a_bandwidth_and_saves_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
