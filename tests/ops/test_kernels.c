/* The kernels of the diag and elementwise operators: right on any request, and faulty only where
 * upstream's are. */
#include <string.h>

#include "ops/ops.h"
#include "tests/support/request.h"

#define BIT(kind) (1U << FAULT_##kind)

enum { ROUNDS = 24 };

static uint64_t seed;

static int between(int low, int high) {
    return (int)random_between(&seed, low, high);
}

static const char *any_dtype(const char *op) {
    for (;;) {
        AivDtype dtype = between(0, AIV_DTYPE_COUNT - 1);
        if (builtin_operator(op)->dtypes & AIV_DTYPE_BIT(dtype))
            return aiv_dtype_name(dtype);
    }
}

static void sometimes_set(Trial *trial, const char *name, int64_t value) {
    if (between(0, 2) == 0)
        trial_set(trial, name, value);
}

/* Runs with any form of the tiling-data load, and frees the trial. */
static void run_right(Trial *trial, unsigned tolerated_warnings) {
    assert_true(trial_plan(trial));
    Launch *launch = &trial->job->launch;
    launch->tiling_load = between(TILING_LOAD_UB, TILING_LOAD_DIRECT);
    if (launch->tiling_load == TILING_LOAD_TAIL && trial->chip.arch != AIV_ARCH_950)
        launch->tiling_load = TILING_LOAD_UB;
    launch->masked_simt_stores = !aiv_variant_is(launch->problem, "scatter");
    trial_run(trial, launch);
    assert_only_warnings(trial, tolerated_warnings);
    assert_verified(trial);
    trial_free(trial);
}

/* Cores write equal bytes to one place, and key 101 reads whole blocks of the input. */
static unsigned build_warnings_910b(int count) {
    return BIT(RACE) | (count <= 64 ? BIT(GM_OUT_OF_RANGE) : 0);
}

static void upstreams_cases_are_right(void **state) {
    (void)state;
    static const char *const builds[] = {"int8 254 diagonal=-2",
                                         "int16 254 diagonal=-2",
                                         "int32 254 diagonal=-2",
                                         "int64 256 diagonal=-2",
                                         "int64 259 diagonal=-2",
                                         "int8 259",
                                         "int16 259",
                                         "int64 259",
                                         "int16 59 diagonal=-2"};
    for (int i = 0; i < 2 * COUNT_OF(builds); i++) {
        Trial *trial = trial_from("diag_flat %s %s", i % 2 ? "910b" : "950", builds[i / 2]);
        JobInput *x = &trial->request.inputs[0];
        int64_t counting[259];
        for (int j = 0; j < COUNT_OF(counting); j++)
            memcpy((char *)counting + j * aiv_dtype_bytes(x->type.dtype), &(int64_t){j + 1},
                   (size_t)aiv_dtype_bytes(x->type.dtype));
        x->contents = (Contents){CONTENTS_BYTES, .bytes = (const uint8_t *)counting};
        run_right(trial, i % 2 ? build_warnings_910b((int)x->type.shape.dims[0]) : 0);
    }
    for (int i = 0; i < 4; i++)
        run_right(trial_from("diag_v2 %s %s", i % 2 ? "910b" : "950",
                             i < 2 ? "int8 326x326" : "float16 8x8"),
                  0);
}

static void builds_on_950_are_right(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const char *op = round % 2 ? "diag_flat" : "diag_v2", *dtype = any_dtype(op);
        int count = between(1, 150), diagonal = between(-20, 20);
        Trial *trial = trial_from("%s 950 %s %d diagonal=%d variant=%s", op, dtype, count, diagonal,
                                  builtin_operator(op)->variants[round % 3]);
        sometimes_set(trial, "cores", between(2, 70));
        sometimes_set(trial, round % 5 ? "tile" : "tile_bytes", between(64, 3000));
        sometimes_set(trial, "buffers", between(1, 2));
        sometimes_set(trial, "threads", between(1, 1024));
        sometimes_set(trial, "min_work_per_core", between(1, 1000));
        sometimes_set(trial, "core_align_bytes", between(0, 600));
        sometimes_set(trial, "dcache_bytes", between(32768, 50000));
        run_right(trial, 0);
    }
}

static void builds_on_910b_are_right(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const char *op = round % 2 ? "diag_flat" : "diag_v2", *dtype = any_dtype(op);
        int count = between(1, 200), diagonal = between(-40, 40);
        Trial *trial = trial_from("%s 910b %s %d diagonal=%d", op, dtype, count, diagonal);
        if (round % 4)
            trial_set(trial, "cores", between(2, 8));
        sometimes_set(trial, "buffers", between(1, 3));
        run_right(trial, build_warnings_910b(count));
    }
}

static void extractions_are_right(void **state) {
    (void)state;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const char *dtype = any_dtype("diag_v2");
        int height = between(1, 700), width = round % 3 ? between(1, 700) : 32 * between(1, 20);
        Trial *trial = trial_from("diag_v2 %s %s %dx%d diagonal=%d", round % 2 ? "910b" : "950",
                                  dtype, height, width, between(-height, width));
        sometimes_set(trial, "cores", between(1, 4));
        sometimes_set(trial, "buffers", between(1, 2));
        if (round % 2 == 0) {
            sometimes_set(trial, "tile", between(1, 300));
            sometimes_set(trial, "threads", between(1, 1024));
            sometimes_set(trial, "min_work_per_core", between(1, 300));
            sometimes_set(trial, "core_align_bytes", between(0, 100));
        }
        run_right(trial, 0);
    }
}

static void empty_results_are_right(void **state) {
    (void)state;
    static const char *const requests[] = {
        "diag_flat 950 int8 0",
        "diag_flat 910b int8 3x0",
        "diag_flat 910b float32 0 diagonal=3",
        "diag_flat 950 int8 0 diagonal=3 variant=fill",
        "diag_flat 950 int64 0 diagonal=-70 variant=fill",
        "diag_v2 950 int8 0x5",
        "diag_v2 950 int8 5x9 diagonal=9223372036854775807",
        "diag_v2 950 int8 5x9 diagonal=-9223372036854775808",
        "diag_v2 910b int8 5x9 diagonal=9",
        "diag_v2 910b int8 0x0",
    };
    for (int i = 0; i < COUNT_OF(requests); i++)
        run_right(trial_from("%s", requests[i]), BIT(RACE));
}

static void elementwise_operators_are_right(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        const char *op = round % 4 ? "abs" : "atan", *dtype = any_dtype(op);
        Trial *trial = trial_from("%s 950 %s %d", op, dtype, between(1, round % 3 ? 9000 : 70000));
        sometimes_set(trial, "cores", between(1, 3));
        sometimes_set(trial, "tile", 32 * between(1, 40));
        sometimes_set(trial, "buffers", between(1, 4));
        sometimes_set(trial, "reserve", between(0, 200000));
        run_right(trial, 0);
    }
}

/* Seeded inputs are tame. Only complex32 reaches the second half of these. */
static void every_value_of_16_bits_is_right(void **state) {
    (void)state;
    static uint16_t values[2 << 16];
    for (int i = 0; i < 1 << 16; i++) {
        values[i] = (uint16_t)i;
        values[i + (1 << 16)] = i % 14 == 0 ? 0x7C00 : (uint16_t)random_bits(&seed);
    }
    static const char *const requests[] = {"abs 950 int16",    "abs 950 float16",
                                           "abs 950 bfloat16", "abs 950 complex32",
                                           "atan 950 float16", "atan 950 bfloat16"};
    for (int i = 0; i < COUNT_OF(requests); i++) {
        Trial *trial = trial_from("%s 65536 cores=2", requests[i]);
        trial->request.inputs[0].contents =
            (Contents){CONTENTS_BYTES, .bytes = (const uint8_t *)values};
        run_right(trial, 0);
    }
}

/* A pass of 23 operations is one long chain, but no pass depends on another. */
static void atans_passes_overlap(void **state) {
    (void)state;
    Trial *trial = trial_from("atan 950 float32 8192 cores=1");
    trial->chip.simd_window = 112;
    trial_run_operator(trial);
    const Chip *chip = &trial->chip;
    int64_t chain = chip->simd_divide_latency + 9 * chip->simd_multiply_add_latency;
    assert_in_range(trial->outcome.cores.items[0].pipes[AIV_V].busy_cycles / (8192 / 64),
                    23 / chip->simd_ports, chain);
    trial_free(trial);
}

/* ---- Upstream's defects, found by the general checks ---- */

static void each_defect_is_reported(void **state) {
    (void)state;
    static const struct {
        const char *request;
        FaultKind kind;
        Severity severity;
        const char *part;
    } defects[] = {
        {"diag_flat 950 int64 152 cores=1", FAULT_UB_OVERCOMMIT, SEVERITY_WARNING, "188416"},
        {"diag_flat 950 float32 0 diagonal=3", FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR, "x"},
        {"diag_v2 950 int8 1025x1025 cores=1", FAULT_BAD_PARAMETER, SEVERITY_WARNING, "1024"},
        {"diag_flat 950 float32 4096 tile=60000 cores=1", FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR,
         "out[1] 241664"},
        {"diag_flat 910b int8 1", FAULT_GM_OUT_OF_RANGE, SEVERITY_WARNING, "y - 1"},
        {"diag_flat 910b float32 5", FAULT_GM_OUT_OF_RANGE, SEVERITY_WARNING, "x + 0"},
        {"diag_flat 910b float32 104 cores=1", FAULT_GM_OUT_OF_RANGE, SEVERITY_ERROR, "x - 96"},
        {"diag_flat 910b float32 100 cores=49", FAULT_DEADLOCK, SEVERITY_ERROR, "sync_all"},
    };
    for (int i = 0; i < COUNT_OF(defects); i++) {
        Trial *trial = trial_from("%s", defects[i].request);
        trial_run_operator(trial);
        assert_fault(trial, defects[i].kind, defects[i].severity);
        bool told = false;
        for (size_t f = 0; f < trial->outcome.faults.count; f++) {
            const Fault *fault = &trial->outcome.faults.items[f];
            told |= fault->kind == defects[i].kind && strstr(fault->message, defects[i].part);
        }
        if (!told)
            fail_msg("%s: %s", defects[i].request,
                     trial_find_fault(trial, defects[i].kind)->message);
        if (defects[i].severity == SEVERITY_WARNING) {
            assert_only_warnings(trial, 1U << defects[i].kind |
                                            (trial->chip.arch == AIV_ARCH_910B ? BIT(RACE) : 0));
            assert_verified(trial);
        }
        trial_free(trial);
    }
    run_right(trial_from("diag_flat 950 int64 151 cores=1"), 0);
    run_right(trial_from("diag_v2 950 int8 1024x1024 cores=1"), 0);
}

static void fields_of_16_bits_wrap_with_a_warning(void **state) {
    (void)state;
    Trial *trial = trial_from("diag_flat 910b int64 2 diagonal=8192");
    trial->options.timing_only = true; /* the output has 512 MiB */
    trial_run_operator(trial);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_WARNING)->message,
                    "dst_stride does not fit");
    trial_free(trial);

    trial = trial_from("diag_v2 950 int64 8193x8193 cores=1 tile=8193 threads=1024");
    trial_run_operator(trial);
    assert_contains(assert_fault(trial, FAULT_BAD_PARAMETER, SEVERITY_WARNING)->message,
                    "block_len does not fit");
    assert_int_equal(trial_verify(trial), AIV_WRONG);
    assert_contains(trial->error.message, "8192 of 8193 elements differ");
    trial_free(trial);
}

static void scatter_stops_with_340_at_its_second_element(void **state) {
    (void)state;
    Trial *trial = trial_from("diag_flat 950 float32 100 variant=scatter");
    trial_run_operator(trial);
    const Fault *fault = assert_fault(trial, FAULT_UB_MISALIGNED, SEVERITY_ERROR);
    assert_string_equal(fault->code, "340");
    assert_int_equal(fault->core, 0);
    assert_int_equal(fault->address, 404);
    trial_free(trial);

    trial = trial_from("diag_flat 950 float32 15 variant=scatter");
    trial_run_operator(trial);
    assert_no_fault(trial);
    assert_verified(trial);
    trial_free(trial);
}

/* 39 shares of 288 cover 10044 outputs with 35. */
static void rounded_shares_leave_blocks_idle(void **state) {
    (void)state;
    Trial *trial = trial_from("diag_v2 950 int8 10044x10044");
    trial_run_operator(trial);
    int64_t idle = 0;
    for (size_t i = 0; i < trial->outcome.cores.count; i++)
        idle += trial->outcome.cores.items[i].idle_blocks;
    assert_int_equal(idle, 4);
    trial_free(trial);
}

/* ---- Records that are wrong ---- */

static void spoil_field(const AivPlan *plan, uint8_t *record) {
    int count = 0;
    while (plan->fields[count].name)
        count++;
    const AivField *field = &plan->fields[between(0, aiv_max(count, 1) - 1)];
    size_t size = (size_t)aiv_dtype_bytes(field->dtype);
    uint64_t value = 0, top = UINT64_C(1) << (8 * size - 1);
    memcpy(&value, record + field->offset, size);
    const uint64_t values[] = {0,      1,         -1,     value + 1, value - 1,
                               -value, 2 * value, 100000, top,       top - 1};
    memcpy(record + field->offset, &values[between(0, COUNT_OF(values) - 1)], size);
}

/* There is no worker here to catch a crash. A record that asks for endless work meets the limit. */
static void a_wrong_record_ends_in_a_verdict(void **state) {
    (void)state;
    static const char *const requests[] = {"diag_flat 950 float32 40",
                                           "diag_flat 950 int8 70 variant=fill cores=2",
                                           "diag_v2 950 int16 40x50",
                                           "diag_v2 950 int64 30",
                                           "diag_v2 910b int8 200x200 cores=2",
                                           "diag_flat 910b int16 100 cores=3",
                                           "diag_flat 910b int8 20 cores=2",
                                           "abs 950 bfloat16 3000",
                                           "jacobi 910b float32 5x9 iterations=1"};
    int caught = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        Trial *trial = trial_from("%s", requests[round % COUNT_OF(requests)]);
        assert_true(trial_plan(trial));
        uint8_t record[256];
        trial->request.record = record;
        trial->request.record_bytes = trial->job->plan.record_bytes;
        memcpy(record, trial->job->plan.record, trial->request.record_bytes);
        for (int n = between(1, 3); n > 0; n--)
            spoil_field(&trial->job->plan, record);
        trial->options.max_instructions = 10000;
        if (trial_plan(trial)) {
            trial_run(trial, &trial->job->launch);
            caught += outcome_fault_count(&trial->outcome, SEVERITY_ERROR) > 0 ||
                      trial_verify(trial) == AIV_WRONG;
        }
        trial_free(trial);
    }
    assert_true(caught > 2 * ROUNDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(upstreams_cases_are_right),
        cmocka_unit_test(builds_on_950_are_right),
        cmocka_unit_test(builds_on_910b_are_right),
        cmocka_unit_test(extractions_are_right),
        cmocka_unit_test(empty_results_are_right),
        cmocka_unit_test(elementwise_operators_are_right),
        cmocka_unit_test(every_value_of_16_bits_is_right),
        cmocka_unit_test(atans_passes_overlap),
        cmocka_unit_test(each_defect_is_reported),
        cmocka_unit_test(fields_of_16_bits_wrap_with_a_warning),
        cmocka_unit_test(scatter_stops_with_340_at_its_second_element),
        cmocka_unit_test(rounded_shares_leave_blocks_idle),
        cmocka_unit_test(a_wrong_record_ends_in_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
