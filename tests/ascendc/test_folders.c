/* Operator folders through the program: what is found, what host code is told, what the kernel is
 * given, and each way to fail. The operator is repository/near/probe, which uses a neighbour, its
 * repository's common/inc and a --with tree. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"
#include "tests/support/source.h"

#define HERE SOURCE_DIR "/tests/ascendc"
#define FOLDER HERE "/repository/near/probe"
#define PROBE "'" FOLDER "' --with '" HERE "/library' "
#define PROBLEM \
    PROBE "--dtype int32 --value x[0]=[[5,0,0]] --value x[1]=[[-2],[0]] --value factors=3,10 "
#define TILING FOLDER "/op_host/arch35/probe_tiling.cpp"

static ShortText place(const char *file, const char *words) {
    return text_short("%s:%d", basename(file), source_line_of(read_file(file, NULL), words));
}

static void check_first_line(const Output *out, const char *cause, const char *where) {
    assert_status(out, 2);
    char *line = strndup(strstr(out->err, "aivsim: error: "), 1024);
    line[strcspn(line, "\n")] = '\0';
    if (!strstr(line, cause) || !strstr(line, where))
        fail_msg("no '%s' and '%s' in the first line of: %s", cause, where, out->err);
    free(line);
    assert_false(file_exists("aivsim.db") &&
                 db_number("aivsim.db", "SELECT count(*) FROM runs") > 0);
}

static void check_words(const char *path, const int32_t *words, size_t count) {
    size_t bytes = 0;
    const char *got = read_file(path, &bytes);
    assert_int_equal(bytes, count * sizeof *words);
    assert_memory_equal(got, words, bytes);
}

static void host_code_is_told_the_problem_and_its_record_gets_names(void **state) {
    const Output *out = aivsim("tiling " PROBLEM "--json");
    assert_status(out, 0);
    assert_string_equal(
        json_text_at(out, "$.tiling"),
        "{\"cores\":64,\"ub\":253952,\"attrs.real\":0.100000001490116,\"attrs.flag\":1,"
        "\"attrs.axes\":2,\"attrs.axis\":-1,\"attrs.pad\":5,"
        "\"members[0].size\":3,\"members[0].factor\":3,\"members[1].size\":2,"
        "\"members[1].factor\":10,\"members[2].size\":0,\"members[2].factor\":0,\"tensors\":3,"
        "\"others[0]\":42,\"others[1]\":2,\"others[2]\":15,\"others[3]\":1,\"shift\":0}");
    assert_int_equal(json_number_at(out, "$.key"), 3 | 5 << 8 | 1 << 12); /* DT_INT32 is 3 */
    assert_int_equal(json_number_at(out, "$.workspace"), 128);

    out = aivsim("tiling " PROBLEM "--value offset=1 --cores 5 --attr real=2.5 --attr flag=false "
                 "--attr axes=[4,8,9] --attr pads=[[],[6,7]] --const KNOB=11 --json");
    assert_status(out, 0);
    static const struct {
        const char *field;
        double value;
    } fields[] = {{"cores", 5},      {"attrs.real", 2.5}, {"attrs.flag", 0},
                  {"attrs.axes", 3}, {"attrs.axis", 8},   {"attrs.pad", 7},
                  {"tensors", 4},    {"others[1]", 22},   {"members[1].factor", 10}};
    for (int i = 0; i < COUNT_OF(fields); i++)
        assert_true(json_number_at(out, text_short("$.tiling.\"%s\"", fields[i].field).text) ==
                    fields[i].value);
}

static void the_kernel_gets_lists_absent_inputs_and_its_template_arguments(void **state) {
    const char *outputs = "--output y[0]=y0.bin --output y[1]=y1.bin --output seen=seen.bin";
    assert_status(aivsim("run " PROBLEM "%s", outputs), 0);
    check_words("y0.bin", (int32_t[]){15}, 1);
    check_words("y1.bin", (int32_t[]){-20}, 1);
    check_words("seen.bin", (int32_t[]){2, 2, 1, 40, 7}, 5); /* the last is the InitValue */

    assert_status(aivsim("run " PROBLEM "--value offset=100 --set members[1].factor=4 %s", outputs),
                  0);
    check_words("y0.bin", (int32_t[]){115}, 1);
    check_words("y1.bin", (int32_t[]){92}, 1);

    const Output *out = aivsim("run " PROBLEM "--set shift=4096 --json");
    const char *put = HERE "/repository/far/helper/op_kernel/put.h";
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.faults[0].kind"), "gm_out_of_range");
    assert_non_null(strstr(json_text_at(out, "$.faults[0].source"), "/far/helper/op_kernel/"));
    assert_true(
        text_has_suffix(json_text_at(out, "$.faults[0].source"), place(put, "SetValue").text));
}

static void a_record_of_macros_reaches_the_kernel_of_the_other_chip(void **state) {
    const Output *out = aivsim("run " PROBLEM "--chip 910b --output seen=seen.bin --json");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.tiling"),
                        "{\"first\":1,\"inner.small\":2,\"inner.pair[0]\":-3,\"inner.pair[1]\":4,"
                        "\"last\":5}");
    check_words("seen.bin", (int32_t[]){1, 2, -3, 4, 5}, 5);
}

#define TENANT "'" HERE "/repository/near/tenant' --with '" HERE "/library' "

static void a_neighbour_may_register_an_operator_and_formats_reach_it(void **state) {
    const Output *out =
        aivsim("run " TENANT "--shape x=4 --value axis=3 --layout x=nhwc --output y=y.bin "
               "--output kept=kept.bin --json");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.tiling"), /* FORMAT_NHWC is 1, and ND 2 */
                        "{\"formats[0]\":1,\"formats[1]\":1,\"axis\":3}");
    check_words("y.bin", (int32_t[]){1, 1, 0xFBFF, 0x400, 0x7F7F, 0x7FC0, 1, -128, 48, 63, 6, 16},
                12);
    check_words("kept.bin", (int32_t[]){1, 1, 0xFBFF}, 3);
    out = aivsim("run " TENANT "--shape x=4 --value axis=5 --layout x=nhwc");
    assert_status(out, 1);
    assert_contains(out->out, "gives kept the shape 1x5, and it has room for 4 elements");

    out = aivsim("tiling " TENANT "--shape x=4 --value axis=3 --layout x=NWHC");
    assert_status(out, 2);
    assert_contains(out->err, "no format NWHC");
    assert_status(aivsim("tiling " TENANT "--shape x=2x2 --value axis=3"), 2);

    write_file(
        "cases.csv",
        "testcase_name,input_shapes,input_dtypes,input_formats,output_shapes,attributes\n"
        "careless,\"((2,2),(1,))\",\"('int32',)\",\"('NHWC','ND')\",\"((12,),(4,))\",{'axis':2}\n"
        "untyped,\"((2,),(1,))\",(),,,\"{'x':[5,6],'axis_in__':1}\"\n");
    assert_status(aivsim("cases cases.csv --target " TENANT "--db cases.db"), 0);
    assert_int_equal(db_number("cases.db", "SELECT count(*) FROM runs"), 2);
}

static void a_tiling_that_fails_is_refused_at_its_line(void **state) {
    static const struct {
        const char *how, *cause, *words;
    } ways[] = {
        {"refuse", "how has the value refuse, and needs well", "OP_LOGE_FOR"},
        {"null", "crashed with SIGSEGV", "GetOptionalInputShape"},
        {"abort", "crashed with SIGABRT", "std::abort"},
        {"throw", "an exception not caught", ".at(3)"},
        {"undeclared", "does not give SIZE the value 7", "ASCENDC_TPL_SEL_PARAM"},
        {"recurse", "stack overflow", NULL},
        {"spin --timeout 0.3", "--timeout", NULL},
        {"silent", "failed, and logged no error", NULL},
        {"exit", "called exit(0)", NULL},
    };
    for (int i = 0; i < COUNT_OF(ways); i++)
        check_first_line(aivsim("run " PROBLEM "--attr how=%s", ways[i].how), ways[i].cause,
                         ways[i].words ? place(TILING, ways[i].words).text : "the tiling of Probe");
    check_first_line(aivsim("run " PROBLEM "--attr how=unselected"),
                     "ASCENDC_TPL_SEL does not list",
                     place(FOLDER "/op_kernel/probe_tiling.h", "ASCENDC_TPL_SEL(").text);
    check_first_line(aivsim("run " PROBLEM "--attr how=selecting"), "does not choose the record",
                     place(FOLDER "/op_kernel/other_name.cpp", "GET_TILING_DATA").text);
}

static void what_is_not_declared_or_does_not_build_is_refused(void **state) {
    check_first_line(aivsim("run " PROBLEM "--chip 910_93"),
                     "does not declare the chip ascend910_93", "ascend910b, ascend950");
    assert_status(aivsim("tiling " PROBE "--shape x=1 --value factors=1 --dtype x=int64"), 0);
    check_first_line(
        aivsim("run " PROBE "--shape x=1 --value factors=1 --dtype x=int64 --chip 910b"),
        "type int64", "it takes int32");
    check_first_line(aivsim("run " PROBLEM "-D BREAK_HOST"), "'no_such_header.h' file not found",
                     place(FOLDER "/op_host/probe_infershape.cpp", "no_such").text);
    check_first_line(aivsim("run " PROBLEM "-D BREAK_DEFINITION"), "SIGABRT", "probe_def.cpp");
    check_first_line(
        aivsim("run '" FOLDER "' -I '" HERE "/library/include' --shape 1 --value factors=1"),
        "uses scale::", "--with");
}

static void a_folder_must_have_its_parts_and_one_operator(void **state) {
    mkdir("ops", 0700);
    check_first_line(aivsim("run ops --shape 1"), "has no op_host", "ops");
    mkdir("ops/op_host", 0700);
    mkdir("ops/op_kernel", 0700);
    write_file("ops/op_host/both.cpp", "// OP_ADD(Gone);\n");
    check_first_line(aivsim("run ops --shape 1"), "defines no operator", "OP_ADD");
    write_file("ops/op_host/both.cpp", "#include \"register/op_def_registry.h\"\n"
                                       "struct One : ops::OpDef { using OpDef::OpDef; };\n"
                                       "struct TwoV2 : ops::OpDef {\n"
                                       "    TwoV2(const char *name) : OpDef(name) {\n"
                                       "        Input(\"x\").DataType({ge::DT_FLOAT});\n"
                                       "        AICore().AddConfig(\"ascend950\");\n"
                                       "    }\n"
                                       "};\n"
                                       "OP_ADD(One); OP_ADD(TwoV2);\n");
    check_first_line(aivsim("run ops/ --shape 1"), "defines One, TwoV2", "ops:One");
    check_first_line(aivsim("run ops:two_v2 --shape 1"), "TwoV2 has no tiling", "ascend950");
    check_first_line(aivsim("run ops:One --shape 1"), "no inputs and no outputs", "One");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(host_code_is_told_the_problem_and_its_record_gets_names),
        program_test(the_kernel_gets_lists_absent_inputs_and_its_template_arguments),
        program_test(a_record_of_macros_reaches_the_kernel_of_the_other_chip),
        program_test(a_neighbour_may_register_an_operator_and_formats_reach_it),
        program_test(a_tiling_that_fails_is_refused_at_its_line),
        program_test(what_is_not_declared_or_does_not_build_is_refused),
        program_test(a_folder_must_have_its_parts_and_one_operator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
