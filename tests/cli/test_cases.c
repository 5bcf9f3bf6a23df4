/* cases, and the readers under it. The files are our own, in the layouts of TTK's. */
#include <math.h>
#include <string.h>

#include "analysis/cases/case.h"
#include "tests/support/program.h"

#define HEADER "testcase_name,op_name,input_shapes,input_dtypes,attributes,is_enabled\n"
#define CASES "cases cases.csv --chip 910b"

static bool read_first_case(const char *text, Case *found, AivError *error) {
    CaseFile file = {0};
    bool enabled;
    write_file("cases.csv", text);
    bool ok = case_file_open(&file, "cases.csv", error) &&
              case_is_enabled(&file, file.csv.rows.items, &enabled, error) &&
              case_read(&file, file.csv.rows.items, found, error) && enabled &&
              case_names_operator(&file, file.csv.rows.items, "diag_flat");
    case_file_free(&file);
    return ok;
}

static void every_layout_and_spelling_gives_the_same_case(void **state) {
    static const char *const files[] = {
        "testcase_name,op_name,input_dtypes,input_ori_shapes,attributes,input_shapes,"
        "input_data_ranges,is_enabled\n"
        "a,diag_flat,\"('int8',)\",\"((9,),)\",{'diagonal': -2},\"((2, 3),)\",\"((1, "
        "None),)\",True",

        "testcase_name,op_name,input_shapes,attributes,input_data_ranges,input_dtypes,one_core\r\n"
        "a,diag_flat,\"[[2, 3]]\",{'diagonal': -2},\"(1, None)\",['int8'],FALSE\r\n",

        "testcase_name,op_type,input_shapes,input_dtypes,attributes,input_data_ranges,is_enabled\n"
        "a,DiagFlat,\"((2,3,),)\",\"(\"\"int8\"\",)\",\"{\"\"diagonal\"\": -2,}\","
        "\"((1, float(\"\"2\"\")),)\",1\n",

        "testcase_name,api_name,tensor_view_shapes,tensor_dtypes,attributes,output_tensor_indexes,"
        "input_data_ranges\n"
        "a,aclnnDiagFlat,\"((2,3),(8,8))\",\"('int8','int8')\",{'diagonal':-2},\"(-1,)\","
        "\"((1,None),)\"\n",

        "\xEF\xBB\xBFOur cases\n\nTestcase Name;OP_NAME;Input Shapes;Input Dtypes;Attributes;"
        "Input Data Ranges\n;;;\n a ; diag_flat ;((2, 3),);('INT8',);{'diagonal': -2.0};((1, "
        "None),)",
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(files); i++) {
        Case found = {0};
        AivError error = {0};
        if (!read_first_case(files[i], &found, &error) || !found.inputs.items) {
            fail_msg("file %d: %s", i, error.message);
            return;
        }
        const TensorRequest *input = &found.inputs.items[0].said;
        assert_int_equal(found.inputs.count, 1);
        assert_int_equal(input->type.dtype, AIV_INT8);
        assert_int_equal(input->type.shape.rank, 2);
        assert_memory_equal(input->type.shape.dims, ((int64_t[]){2, 3}), 2 * sizeof(int64_t));
        assert_true(input->range.low == 1 && input->range.high == 2);
        assert_string_equal(found.attributes.items[0].name, "diagonal");
        assert_string_equal(found.attributes.items[0].text, "-2");
        case_free(&found);
    }
}

static void a_row_that_could_be_misread_is_refused_with_the_cause(void **state) {
    static const char *const rows[][2] = {
        {"a,diag_flat,((2, 3),),int8,{},True", "more cells"},
        {"a,diag_flat,\"((2, 3),int8,{},True", "double quote"},
        {"a,diag_flat,[[2.5]],int8,{},True", "not '2.5'"},
        {"a,diag_flat,[[-1]],int8,{},True", "not '-1'"},
        {"a,diag_flat,[[2],int8,{},True", "input_shapes: expected"},
        {"a,diag_flat,[None],int8,{},True", "not 'None'"},
        {"a,diag_flat,[[2]],['int9'],{},True", "int9"},
        {"a,diag_flat,[[2]],,{},True", "0 types for 1 shape"},
        {"a,diag_flat,[[2]],int8,{'diagonal'},True", "expected ':'"},
        {"a,diag_flat,[[2]],int8", "ends before its attributes"},
        {"a,diag_flat,[[2]],int8,{},maybe", "is_enabled"},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(rows); i++) {
        Case found = {0};
        AivError error = {0};
        char text[256];
        snprintf(text, sizeof text, HEADER "%s\n", rows[i][0]);
        assert_false(read_first_case(text, &found, &error));
        assert_contains(error.message, rows[i][1]);
        case_free(&found);
    }
}

static void a_damaged_file_is_read_or_refused_with_a_message(void **state) {
    static const char marks[] = "\"',()[]{}:\n -9";
    uint64_t seed = 1;
    (void)state;
    for (int round = 0; round < 500; round++) {
        char text[] = HEADER "a,diag_flat,\"((2, 3),)\",\"('int8',)\",{'diagonal': 1},\n";
        for (int change = 0; change < 3; change++)
            text[random_between(&seed, sizeof HEADER + 11, sizeof text - 2)] =
                marks[random_between(&seed, 0, sizeof marks - 2)];
        Case found = {0};
        AivError error = {0};
        if (read_first_case(text, &found, &error))
            assert_true(found.inputs.count == 0 ||
                        aiv_shape_elements(&found.inputs.items[0].said.type.shape) >= 0);
        else
            assert_true(error.status == AIV_REFUSED && *error.message);
        case_free(&found);
    }
}

static void a_bad_row_is_reported_with_its_line_and_the_others_run(void **state) {
    (void)state;
    write_file("cases.csv", "testcase_name,op_name,input_shapes,input_dtypes,attributes,is_enabled,"
                            "output_shapes\n"
                            "good,diag_flat,[[6]],int8,{'diagonal': 20},True,\"[[6, 6]]\"\n"
                            "open_quote,diag_flat,\"[[6]],int8,{},True\n"
                            "off,diag_flat,nonsense,int8,{},False\n"
                            "no_op,matmul,[[6]],int8,{},True\n"
                            "no_attribute,diag_flat,[[6]],int8,{'axis': 1},True\n"
                            "last,diag_v2,\"[[9, 9]]\",int32,{},,[[9]]\n"
                            "word,diag_flat,[[2]],int8,{'diagonal': 'x'},True\n");
    const Output *out = aivsim(CASES " --json");
    assert_status(out, 1);
    assert_contains(out->err, "cases.csv:2: warning: good: the output shape is 26x26, and not 6x6");
    assert_contains(out->err, "cases.csv:3: error: open_quote");
    assert_contains(out->err, "cases.csv:5: error: no_op: there is no operator 'matmul'");
    assert_contains(out->err, "cases.csv:6: error: no_attribute: diag_flat has no setting 'axis'");
    assert_null(strstr(out->err, "cases.csv:7"));
    assert_contains(out->err,
                    "word: attribute diagonal (integer): expected a whole number, not 'x'");
    assert_int_equal(json_length_at(out, "$.cases"), 6);
    assert_string_equal(json_text_at(out, "$.cases[1].status"), "unreadable");
    assert_string_equal(json_text_at(out, "$.disabled"), "[\"off\"]");
    assert_string_equal(db_text("aivsim.db", "SELECT name, verified, timing_only FROM cases"
                                             " JOIN runs ON id = run_id ORDER BY name"),
                        "good|1|0\nlast|1|0");
}

static void a_bad_file_or_option_is_refused_whole(void **state) {
    (void)state;
    write_file("cases.csv", HEADER "a,diag_flat,[[6]],int8,{},True\n");
    write_file("other.csv", "name,size\na,6\n");
    assert_status(aivsim("cases other.csv"), 2);
    assert_status(aivsim(CASES " --cores 0"), 2);
    assert_status(aivsim(CASES " --max-slowdown 5"), 2);
    assert_status(aivsim(CASES " --baseline missing.db"), 2);
    assert_status(aivsim(CASES " --target examples/add.aiv"), 2);
    assert_false(file_exists("aivsim.db"));
}

static void the_gate_fails_a_slowdown_past_the_limit(void **state) {
    (void)state;
    write_file("cases.csv", HEADER "a,diag_flat,[[640]],int32,{},\nb,diag_flat,[[8]],int8,{},\n");
    double before = json_number_at(aivsim(CASES " --db old.db --json"), "$.cases[0].time_us");
    assert_status(aivsim(CASES " --baseline old.db --max-slowdown 0"), 0);

    write_file("cases.csv", HEADER "new,diag_flat,[[8]],int8,{},\nb,diag_flat,[[64]],int8,{},\n"
                                   "a,diag_flat,[[640]],int32,{},\n");
    const Output *out = aivsim(CASES " --cores 1 --baseline old.db --json");
    assert_status(out, 0);
    assert_contains(out->err, "new: the baseline has no clean run");
    assert_contains(out->err, "b: not compared");
    double pct = 100 * (json_number_at(out, "$.cases[2].time_us") / before - 1);
    assert_float_equal(json_number_at(out, "$.cases[2].slowdown_pct"), pct, 1e-3);
    assert_status(aivsim(CASES " --cores 1 --baseline old.db --max-slowdown %f", pct + 0.1), 0);
    assert_status(aivsim(CASES " --cores 1 --baseline old.db --max-slowdown %f", pct - 0.1), 1);
    out = aivsim("cases cases.csv --baseline old.db --fail-on warning");
    assert_status(out, 1);
    assert_contains(out->err, "error: new: it has no baseline");
    assert_contains(out->err, "error: b: it has no baseline");
    assert_contains(out->out, "1 passed, 2 failed");
}

static void names_that_are_not_utf8_are_refused_and_remarks_pass(void **state) {
    (void)state;
    write_file("cases.csv", HEADER "\xD3\xC3\xC0\xFD,abs,[[6]],int8,{},\n");
    const Output *out = aivsim(CASES);
    assert_status(out, 2);
    assert_contains(out->err,
                    "cases.csv:2: testcase_name is not UTF-8 text, and may be in the encoding GBK");
    write_file("cases.csv", HEADER "caf\xE9,abs,[[6]],int8,{},\n");
    assert_contains(aivsim(CASES)->err, "is not UTF-8 text, but in another encoding");
    write_file("cases.csv", "remark," HEADER "\xD3\xC3,\xE7\x94\xA8,abs,[[6]],int8,{},\n");
    assert_string_equal(json_text_at(aivsim(CASES " --json"), "$.cases[0].name"), "\xE7\x94\xA8");
}

static void the_gate_fails_faults_and_on_request_warnings(void **state) {
    (void)state;
    write_file("cases.csv", HEADER "a,diag_flat,[[256]],float32,{},\n");
    assert_status(aivsim("cases cases.csv --cores 1 --tile 23600"), 0);
    assert_status(aivsim("cases cases.csv --cores 1 --tile 23600 --fail-on warning"), 1);
    const Output *out = aivsim("cases cases.csv --variant scatter --json");
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.cases[0].faults[0].code"), "340");
    const Output *run = aivsim("run diag_flat --shape 256 --diagonal 0 --variant scatter --json");
    assert_string_equal(json_text_at(out, "$.cases[0].faults"), json_text_at(run, "$.faults"));
}

static void a_target_takes_the_rows_of_its_name(void **state) {
    (void)state;
    write_file("cases.csv", HEADER "a,Add,\"[[99], [99]]\",\"['float16', 'float16']\",{},\n"
                                   "b,diag_flat,[[8]],int8,{},\n");
    assert_status(aivsim(CASES " --target examples/add.c"), 0);
    write_file("cases.csv", HEADER "c,abs,[[99]],float32,{},\n");
    assert_status(aivsim(CASES " --target examples/add.c"), 0);
    assert_string_equal(db_text("aivsim.db", "SELECT name, op, verified FROM cases"
                                             " JOIN runs ON id = run_id ORDER BY name"),
                        "a|add|1\nb|diag_flat|1\nc|add|1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(every_layout_and_spelling_gives_the_same_case),
        program_test(a_row_that_could_be_misread_is_refused_with_the_cause),
        program_test(a_damaged_file_is_read_or_refused_with_a_message),
        program_test(a_bad_row_is_reported_with_its_line_and_the_others_run),
        program_test(a_bad_file_or_option_is_refused_whole),
        program_test(the_gate_fails_a_slowdown_past_the_limit),
        program_test(names_that_are_not_utf8_are_refused_and_remarks_pass),
        program_test(the_gate_fails_faults_and_on_request_warnings),
        program_test(a_target_takes_the_rows_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
