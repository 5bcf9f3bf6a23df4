/* Outputs against files and goldens. With one tensor and no weight, the example is a copy. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

#define COPY "run examples/weighted_sum.c --json --trace none "
#define FLOATS(...) (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__})

static void python(const char *code) {
    write_file("make.py", code);
    assert_int_equal(system("$PYTHON make.py"), 0);
}

static void a_file_is_met_within_the_tolerances(void **state) {
    (void)state;
    write_bytes("y.bin", FLOATS(1024.0625F, 0, -4));
    const Output *out = aivsim(COPY "--value x=1024,0,-4 --expect y.bin --require-verified");
    assert_status(out, 0);
    assert_true(json_number_at(out, "$.max_abs_error") == 0.0625);
    assert_float_equal(json_number_at(out, "$.max_rel_error"), 0.0625 / 1024.0625, 1e-10);
    assert_true(db_number("aivsim.db", "SELECT max_abs_error FROM runs WHERE verified") == 0.0625);
    assert_status(aivsim(COPY "--value x=1024,0,-4 --expect y.bin --rtol 0 --atol 0.0625"), 0);
    out = aivsim(COPY "--value x=1024,0,-4 --expect y=y.bin --rtol 0 --atol 0.0624");
    assert_status(out, 1);
    assert_contains(json_text_at(out, "$.why_not_verified"), "y[0] is 1024, and should be 1024.06");
    /* The median magnitude is 4. */
    assert_status(aivsim(COPY "--value x=1024,0.000039,-4 --expect y.bin"), 0);
    assert_status(aivsim(COPY "--value x=1024,0.000041,-4 --expect y.bin"), 1);
    assert_status(aivsim(COPY "--value x=1024,0.000011,-4 --expect y.bin --atol 1e-5"), 1);

    out = aivsim(COPY "--value x=1");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.max_abs_error"), "null");
    assert_status(aivsim(COPY "--value x=1 --require-verified"), 1);
    assert_status(aivsim("run abs --shape 8 --require-verified --timing-only"), 1);
    assert_status(aivsim("sweep examples/weighted_sum.c --shape 8 --require-verified"), 1);
    assert_status(aivsim("sweep abs --shape 8 --cores 1,2 --require-verified"), 0);
}

static void nans_and_infinities_match_only_themselves(void **state) {
    (void)state;
    static const char *const wrong[] = {"1,inf,3", "nan,-inf,3", "nan,1e38,3", "nan,inf,nan"};
    write_bytes("y.bin", FLOATS(-NAN, INFINITY, 3));
    const Output *out = aivsim(COPY "--value x=nan,inf,3 --expect y.bin");
    assert_status(out, 0);
    assert_true(json_number_at(out, "$.max_abs_error") == 0);
    for (int i = 0; i < COUNT_OF(wrong); i++)
        assert_status(aivsim(COPY "--value x=%s --expect y.bin --rtol 1e9 --atol 1e99", wrong[i]),
                      1);
}

static void a_npy_file_may_have_another_type_but_not_another_shape(void **state) {
    (void)state;
    python("import numpy as np\n"
           "np.save('wide.npy', np.asfortranarray([[0.1, 2, 3], [4, 5, 6]], '>f8'))\n"
           "np.save('turned.npy', np.zeros((3, 2), 'f4'))\n"
           "np.save('large.npy', np.array([2**62 + 1]))\n"
           "np.save('long.npy', np.array([2**32 + 5]))\n");
    assert_status(aivsim(COPY "--value x=[[0.1,2,3],[4,5,6]] --expect wide.npy --rtol 0 --atol 0"),
                  0);
    const Output *out = aivsim(COPY "--shape 2x3 --expect turned.npy");
    assert_status(out, 2);
    assert_contains(out->err, "turned.npy holds float32 3x2, but the output y is float32 2x3");
    assert_status(aivsim("run abs --dtype int32 --shape 2x3 --expect wide.npy"), 2);
    assert_status(aivsim(COPY "--shape 2x3 --expect missing.npy"), 2);
    assert_status(aivsim("run abs --dtype int64 --value x=4611686018427387905 --expect large.npy"),
                  0);
    assert_status(aivsim("run abs --dtype int64 --value x=4611686018427387904 --expect large.npy"),
                  1);
    assert_status(aivsim("run abs --dtype int32 --value x=5 --expect long.npy"), 1);
}

static void a_golden_gets_lists_attributes_and_absent_inputs(void **state) {
    (void)state;
    const char *run = COPY "--shape x[2]=5000 --golden examples/weighted_sum.py --require-verified";
    assert_status(aivsim("%s --attr weights=0.5,2,-1", run), 0);
    assert_status(aivsim("%s --shape bias=5000", run), 0);
    write_file("g.py",
               "class Spec:\n"
               "    def golden(x, bias, *, weights, **kw):\n"
               "        print('chatter')\n"
               "        assert bias is None and weights == [2.0, -0.0]\n"
               "        assert kw['input_dtypes'] == [['float32'] * 2, None], kw\n"
               "        assert kw['output_shapes'] == [(1, 3)]\n"
               "        assert kw['short_soc_version'] == 'Ascend910B'\n"
               "        return [x[0].ravel() * 2 + [0, 0, 1]]\n"
               "__spec__ = {'aclnnX': 'None', 'other': 'Nothing', 'WeightedSum': 'Spec'}\n");
    const Output *out =
        aivsim(COPY "--shape x[1]=1x3 --attr weights=2,-0.0 --golden g.py --chip 910b --range 1,1");
    assert_status(out, 1);
    assert_contains(json_text_at(out, "$.why_not_verified"),
                    "y[0, 2] is 2, and should be 3; 1 of 3");
    assert_contains(out->err, "chatter");
    assert_false(file_exists("__pycache__"));

    write_file("g.py", "def golden(x, diagonal=None):\n"
                       "    return [1 if diagonal is None else 2]\n");
    assert_status(aivsim("run diag_flat --value x=1 --golden g.py --require-verified"), 0);
    assert_status(aivsim("run diag_flat --value x=2 --diagonal 0 --golden g.py"), 0);
}

static void types_that_numpy_lacks_pass_through_a_golden(void **state) {
    (void)state;
    write_file("g.py", "import numpy as np\n"
                       "@register_golden(['diag_flat'])\n"
                       "def any_name(x, **kwargs):\n"
                       "    return np.diagflat(x, kwargs['diagonal'])\n");
    static const char *const types[] = {"bfloat16", "complex64", "int64"};
    for (int i = 0; i < COUNT_OF(types); i++)
        assert_status(aivsim("run diag_flat --shape 3x5 --diagonal -2 --dtype %s --golden g.py "
                             "--rtol 0 --atol 0 --require-verified",
                             types[i]),
                      0);
    write_file("g.py", "def golden(x): assert x.dtype == 'complex64'; return abs(x)\n");
    assert_status(aivsim("run abs --dtype complex32 --shape 9 --golden g.py --require-verified"),
                  0);
    write_file("g.py",
               "def golden(x): return ((x / 16) ** 2).sum(-1, 'f4') ** 0.5 * 16 # complex32\n");
    assert_status(
        aivsim("run abs --dtype complex32 --value x=3,-5 --golden g.py --require-verified"), 0);
    /* Where there is a module ml_dtypes, here a stand-in, the bits go to its type and come back. */
    write_file("ml_dtypes.py", "bfloat16 = 'V2'\n");
    write_file("g.py", "def golden(x): return (x.view('u2') & 0x7FFF).view(x.dtype)\n");
    assert_status(aivsim("run abs --dtype bf16 --shape 9 --golden g.py --require-verified"), 0);
    write_file("ml_dtypes.py", "raise ImportError\n");
    /* 1 + 2^-8 lies half way between two bfloat16s, and so does 1 + 3 * 2^-8: ties go to even. */
    write_file("g.py", "def golden(x): return [1 + 2**-8, 1 + 3 * 2**-8]\n");
    assert_status(aivsim("run abs --dtype bf16 --value x=1,1.015625 --golden g.py --rtol 0 "
                         "--atol 0 --require-verified"),
                  0);
}

static void a_golden_may_make_the_inputs(void **state) {
    (void)state;
    write_file("g.py", "__input__ = {'kernel': {'weighted_sum': 'make'}}\n"
                       "def make(x, bias, input_ranges, **kwargs):\n"
                       "    return [[x[0] * 0 + input_ranges[0][0][1]], bias * 0]\n"
                       "def golden(x, bias): return [107, 107]\n");
    assert_status(aivsim(COPY "--shape 2 --range 0,7 --value bias=100,100 --golden g.py "
                              "--require-verified"),
                  0);
}

static void a_golden_that_fails_is_reported_by_cause(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"def golden(x, b):\n  return 1 // 0", "g.py: line 2: ZeroDivisionError"},
        {"import no_such_thing", "has no module no_such_thing; install it, or set PYTHON"},
        {"def golden(:", "SyntaxError"},
        {"x = 1", "it has no golden for weighted_sum"},
        {"__golden__ = {'kernel': {'a': 'b'}}", "names the function b, and does not define it"},
        {"def golden(x, b): pass", "it returns nothing"},
        {"def golden(x, b): return 'text'", "no array of numbers for y"},
        {"import sys; sys.exit(3)", "it calls exit(3)"},
        {"import os; os._exit(0)", "ended with status 0, and no result"},
        {"import os; os.abort()", "crashed: Aborted"},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        write_file("g.py", rows[i][0]);
        const Output *out = aivsim(COPY "--shape 4 --golden g.py");
        assert_status(out, 2);
        assert_contains(out->err, rows[i][1]);
    }
    write_file("g.py", "while True: pass");
    assert_contains(aivsim(COPY "--shape 4 --golden g.py --timeout 0.3")->err, "did not finish in");
    assert_contains(aivsim(COPY "--shape 4 --golden none.py")->err,
                    "--golden: cannot read none.py");
    assert_false(file_exists("aivsim.db"));

    write_file("g.py", "def golden(x, b): return x[0].T");
    const Output *out = aivsim(COPY "--shape 2x3 --golden g.py");
    assert_status(out, 1);
    assert_contains(out->out, "y has the shape 2x3, and the golden's has 3x2");
}

static void lose_python(void) {
    setenv("PYTHON", "/no/python", true);
}

static void a_missing_python_is_named(void **state) {
    (void)state;
    const Output *out =
        aivsim_wait(aivsim_start(lose_python, COPY "--shape 4 --golden examples/weighted_sum.py"));
    assert_status(out, 2);
    assert_contains(out->err, "cannot run /no/python");
}

static void a_case_brings_its_own_tolerances(void **state) {
    (void)state;
    /* Of 100 elements that are 1, it wants two to be 1.25; and for one case, a NaN. */
    write_file("g.py", "def golden(x, bias, testcase_name):\n"
                       "    x[0][:2] = 1.25\n"
                       "    x[0][0] = float('nan') if testcase_name == 'nan' else 1.25\n"
                       "    return x[0]\n");
    write_file("cases.csv", "testcase_name;input_shapes;input_dtypes;input_data_ranges;"
                            "precision_tolerances;absolute_precision\n"
                            "relative;[[100]];float32;(1,1);((0.21,0),);0\n"
                            "absolute;[[100]];float32;(1,1);((0,0),);0.25\n"
                            "share;[[100]];float32;(1,1);((0,0.02),);1e-8\n"
                            "tight;[[100]];float32;(1,1);((0.19,0.01),);1e-8\n"
                            "nan;[[100]];float32;(1,1);((0,0.5),);\n");
    const Output *out =
        aivsim("cases cases.csv --target examples/weighted_sum.c --golden g.py --json");
    assert_string_equal(db_text("aivsim.db", "SELECT name FROM cases JOIN runs ON id = run_id"
                                             " WHERE verified ORDER BY name"),
                        "absolute\nrelative\nshare");
    assert_contains(out->err, "share: 2 elements are beyond its tolerance");
    assert_true(json_number_at(out, "$.cases[0].max_abs_error") == 0.25);
    out = aivsim("cases cases.csv --target examples/weighted_sum.c --require-verified");
    assert_status(out, 1);
    assert_contains(out->err, "relative: not verified: weighted_sum has no reference");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_file_is_met_within_the_tolerances),
        program_test(nans_and_infinities_match_only_themselves),
        program_test(a_npy_file_may_have_another_type_but_not_another_shape),
        program_test(a_golden_gets_lists_attributes_and_absent_inputs),
        program_test(types_that_numpy_lacks_pass_through_a_golden),
        program_test(a_golden_may_make_the_inputs),
        program_test(a_golden_that_fails_is_reported_by_cause),
        program_test(a_missing_python_is_named),
        program_test(a_case_brings_its_own_tolerances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
