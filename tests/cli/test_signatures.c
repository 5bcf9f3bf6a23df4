/* Optional inputs, lists, values and typed attributes: from the command line, case files and sweeps
 * to what an operator's tiling sees. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

/* It launches nothing, and its notes say what it was given. */
static const char probe[] =
    "#include <aivsim/operator.h>\n"
    "#ifndef SCALE\n#define SCALE 1\n#endif\n"
    "_Static_assert(SCALE != 3, \"no threes\");\n"
    "typedef struct { struct { int32_t rows; } head, tail; int8_t dims[2]; float eps; } Record;\n"
    "static bool tiling(const AivProblem *p, AivPlan *plan, AivError *error) {\n"
    "    static const AivField fields[] = {AIV_FIELD(Record, head.rows),\n"
    "        AIV_FIELD(Record, tail.rows), AIV_FIELD(Record, dims[1]), AIV_FIELD(Record, eps), "
    "{0}};\n"
    "    aiv_set_record(plan, &(Record){{1}, {2}, {3, 4}}, sizeof(Record), fields);\n"
    "    int64_t perm[3] = {0};\n"
    "    int number = aiv_input(p, \"perm\", 0);\n"
    "    if (number >= 0 && aiv_input_type(p, number)->dtype == AIV_INT64)\n"
    "        aiv_read_input(p, number, 0, 3, perm);\n"
    "    const AivValue *pads = aiv_attribute(p, \"pads\");\n"
    "    aiv_note(p, \"%d of x, perm %ld %ld %ld, pad %ld\", aiv_input_count(p, \"x\"), perm[0],\n"
    "             perm[1], perm[2], pads ? pads->items[1].items[0].integer : -1);\n"
    "    plan->key = SCALE * aiv_attribute(p, \"parts\")->integer;\n"
    "    if (!aiv_set_output_count(p, \"y\", aiv_attribute(p, \"parts\")->integer, error))\n"
    "        return false;\n"
    "    for (int i = 0; i < aiv_output_count(p, \"y\"); i++)\n"
    "        aiv_output_type(p, aiv_output(p, \"y\", i))->shape = (AivShape){2, {0, i}};\n"
    "    return true;\n"
    "}\n"
    "static void kernel(AivKernel *k) {}\n"
    "static const AivOperand inputs[] = {{\"x\", AIV_LIST}, {\"state\", AIV_OPTIONAL},\n"
    "    {\"perm\", AIV_OPTIONAL, .tiling_reads = true}, {0}};\n"
    "static const AivOperand outputs[] = {{\"y\", AIV_LIST}, {\"state\", AIV_OPTIONAL}, {0}};\n"
    "#define ROW(...) (const AivDtype[]){__VA_ARGS__}\n"
    "static const AivCombination rows[] = {\n"
    "    {ROW(AIV_FLOAT32, AIV_FLOAT32, AIV_INT64, AIV_FLOAT32, AIV_FLOAT32)},\n"
    "    {ROW(AIV_FLOAT16, AIV_FLOAT32, AIV_INT32, AIV_INT8, AIV_FLOAT32)},\n"
    "    {ROW(AIV_FLOAT16, AIV_FLOAT32, AIV_INT32, AIV_INT16, AIV_FLOAT32)},\n"
    "    {ROW(AIV_INT8, AIV_INT8, AIV_INT32, AIV_INT8, AIV_INT8), AIV_ARCH_910B}, {0}};\n"
    "static const AivAttribute attributes[] = {{\"parts\", AIV_INTEGER},\n"
    "    {\"eps\", AIV_REAL, 0, \"1e-5\"}, {\"keep\", AIV_BOOLEAN, 0, \"false\"},\n"
    "    {\"seed\", AIV_STRING, 0, \"none, yet\"}, {\"axes\", AIV_INTEGER, 1, \"[]\"},\n"
    "    {\"pads\", AIV_INTEGER, 2, .optional = true}, {0}};\n"
    "AIV_OPERATOR = {\"probe\", .signature = {inputs, outputs, rows, attributes},\n"
    "                .tiling = tiling, .kernel = kernel, .settable_fields = true};\n";

#define PROBE "run probe.c --json --attr parts=1 "

static const char *tensors(const Output *out, const char *side) {
    static char text[512];
    char path[32];
    *text = '\0';
    snprintf(path, sizeof path, "$.%s", side);
    for (int i = 0, count = json_length_at(out, path); i < count; i++)
        for (int key = 0; key < 3; key++) {
            snprintf(path, sizeof path, "$.%s[%d].%s", side, i,
                     (const char *[]){"name", "dtype", "shape"}[key]);
            snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s",
                     key ? " "
                     : i ? ", "
                         : "",
                     json_text_at(out, path));
        }
    return text;
}

static void each_tensor_has_its_own_shape_type_and_values(void **state) {
    (void)state;
    write_file("probe.c", probe);
    const Output *out = aivsim(PROBE "--shape x[1]=2x3 --shape 7 --value perm=2,0,0x10");
    assert_string_equal(tensors(out, "inputs"), "x[0] float32 7, x[1] float32 2x3, perm int64 3");
    assert_string_equal(json_text_at(out, "$.notes[0]"), "2 of x, perm 2 0 16, pad -1");
    assert_string_equal(db_text("aivsim.db", "SELECT value FROM settings WHERE name IN"
                                             " ('value.perm', 'shape.x[1]') ORDER BY position"),
                        "2,0,0x10\n2x3");

    out = aivsim(PROBE "--dtype fp16 --shape x=4 --shape state=5 --value perm=[[1],[2]]");
    assert_string_equal(tensors(out, "inputs"), "x[0] float16 4, state float32 5, perm int32 2x1");
    assert_string_equal(tensors(out, "outputs"), "y[0] int8 0x0, state float32 5");
    out = aivsim(PROBE "--dtype x=fp16 --dtype y=int16 --shape x[999]=4 --attr parts=12");
    assert_int_equal(json_length_at(out, "$.inputs"), 1000);
    assert_string_equal(json_text_at(out, "$.outputs[11]"),
                        "{\"name\":\"y[11]\",\"dtype\":\"int16\",\"shape\":\"0x11\"}");
    assert_status(aivsim(PROBE "--shape 4 --dtype int8 --chip 910b"), 0);
    out = aivsim(PROBE "--shape 4 --shape perm=3 --value perm=-9007199254740993");
    assert_contains(out->out, "perm -9007199254740993 -9007199254740993 -9007199254740993,");

    /* Nothing ran, so the output that is in place still holds its input. */
    assert_status(aivsim(PROBE "--shape 4 --value state=1.5,-2 --output state=state.bin"), 0);
    assert_memory_equal(read_file("state.bin", NULL), ((float[]){1.5F, -2}), 2 * sizeof(float));
}

static void attributes_have_types_defaults_and_a_place_in_the_database(void **state) {
    (void)state;
    write_file("probe.c", probe);
    assert_string_equal(json_text_at(aivsim(PROBE "--shape 4"), "$.attributes"),
                        "{\"parts\":1,\"eps\":1.0e-05,\"keep\":false,\"seed\":\"none, yet\","
                        "\"axes\":[],\"pads\":null}");
    const Output *out = aivsim(PROBE "--shape 4 --set eps=0.5 --attr KEEP=True --attr seed=a=b "
                                     "--attr axes=1,-2 --attr 'pads=((1, 2), [3, 4],)'");
    assert_string_equal(json_text_at(out, "$.attributes"),
                        "{\"parts\":1,\"eps\":0.5,\"keep\":true,\"seed\":\"a=b\","
                        "\"axes\":[1,-2],\"pads\":[[1,2],[3,4]]}");
    assert_contains(json_text_at(out, "$.notes[0]"), "pad 3");
    assert_string_equal(db_text("aivsim.db", "SELECT name, value FROM settings"
                                             " WHERE run_id = 2 AND position < 6"),
                        "parts|1\neps|0.5\nkeep|true\nattr.seed|a=b\naxes|[1,-2]\n"
                        "pads|[[1,2],[3,4]]");
    out = aivsim("tiling diag_flat --shape 4 --attr diagonal=-3 --json");
    assert_string_equal(json_text_at(out, "$.outputs[0].shape"), "7x7");

    out = aivsim("ops probe.c");
    assert_contains(out->out, "x, a list: int8, float16, float32");
    assert_contains(out->out, "list of lists of integers, optional");
    out = aivsim("ops probe.c --json");
    assert_string_equal(json_text_at(out, "$.ops[0].signature.inputs[2].tiling_reads"), "1");
    assert_string_equal(json_text_at(out, "$.ops[0].signature.attributes[0].required"), "1");
}

static void fields_are_replaced_and_macros_defined(void **state) {
    (void)state;
    write_file("probe.c", probe);
    write_file("scale.h", "#define SCALE 7\n");
    const Output *out = aivsim(PROBE "--shape 4 --set tail.rows=9 --set dims[1]=-5 -DSCALE=5");
    assert_string_equal(json_text_at(out, "$.tiling"),
                        "{\"head.rows\":1,\"tail.rows\":9,\"dims[1]\":-5,\"eps\":0.0}");
    assert_int_equal(json_number_at(out, "$.key"), 5);
    assert_int_equal(json_number_at(out, "$.settings.\"D.SCALE\""), 5);
    assert_int_equal(json_number_at(aivsim(PROBE "--shape 4 -D SCALE=2 -D SCALE"), "$.key"), 1);
    write_file("outer.c", "#include <scale.h>\n#include \"probe.c\"\n");
    out = aivsim("tiling outer.c --attr parts=2 --shape 4 -I. --json");
    assert_int_equal(json_number_at(out, "$.key"), 14);
}

static void what_goes_against_the_signature_is_refused_by_cause(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"--shape z=4", "has no tensor 'z', only x, state, perm, y, state"},
        {"--shape state[1]=4", "is one tensor, and not a list"},
        {"--shape x[4096]=4", "the index of x must be a whole number from 0 to 4095"},
        {"--shape state=4", "needs a shape for x[0]"},
        {"--shape 4 --input x=a.npy", "x is a list, so name a member"},
        {"--shape 4 --dtype int8", "does not take the type int8 for x; it takes float16, float32"},
        {"--shape 4 --dtype x=fp16 --dtype perm=int64 --value perm=1", "x=float16, perm=int64"},
        {"--shape 4 --shape perm=3", "reads the values of perm: give --value perm="},
        {"--shape 4 --shape perm=3 --value perm=1,2", "2 values do not fill the shape 3"},
        {"--shape 4 --value perm=[[1],[2,3]]", "its rows differ in length"},
        {"--shape 4 --value perm=1.5", "the value of perm"},
        {"--shape 4 --shape y[0]=5", "makes its output y[0] float32 0x0, and not float32 5"},
        {"--shape 4 --output y[1]=y.npy", "gives no output y[1]"},
        {"--shape 4 --attr axis=1", "no attribute 'axis'; it has parts, eps"},
        {"--shape 4 --attr parts=1.5", "attribute parts (integer): expected a whole number"},
        {"--shape 4 --attr parts=9223372036854775808", "expected a whole number"},
        {"--shape 4 --attr keep=2", "expected true or false"},
        {"--shape 4 --attr pads=1,2", "expected a list within the list"},
        {"--shape 4 --attr axes=[[[[[[[[[[1]]]]]]]]]]", "nested more than 8 deep"},
        {"--shape 4 --attr parts=-1", "cannot have -1 outputs named y"},
        {"--shape 4 --set rows=1", "could mean head.rows or tail.rows"},
        {"--shape 4 --set dims[1]=300", "--set dims[1]"},
        {"--shape 4 --set head.rowz=1", "did you mean 'head.rows'"},
        {"--shape 4 -D 1x", "-D takes NAME or NAME=VALUE"},
        {"--shape 4 --const A=1", "--const is for a folder of Ascend C"},
    };
    write_file("probe.c", probe);
    for (int i = 0; i < COUNT_OF(rows); i++) {
        const Output *out = aivsim(PROBE "%s", rows[i][0]);
        assert_status(out, 2);
        assert_contains(out->err, rows[i][1]);
    }
    assert_contains(aivsim("run probe.c --shape 4")->err, "needs its attribute parts (integer)");
    assert_contains(aivsim("run abs --shape 4 -DX")->err, "-D is for source that is compiled");
    const char *said = aivsim(PROBE "--shape 4 -DSCALE=3")->err;
    assert_true(strncmp(said, "aivsim: error: ", 15) == 0 && strstr(said, "no threes"));
    assert_false(file_exists("aivsim.db"));
}

static void a_case_file_states_all_of_that(void **state) {
    (void)state;
    write_file("probe.c", probe);
    write_file(
        "cases.csv",
        "testcase_name;input_shapes;input_dtypes;attributes;input_data_ranges;output_shapes;"
        "output_dtypes\n"
        "full;(((2,),(3,4)),None,(3,));(('fp16','fp16'),None,'int32');{'parts': 2, 'perm': [2,0,1],"
        " 'seed': 'a b', 'keep': True, 'axes': (1,), 'eps': None};(((0,1),(2,3)),(0,0));"
        "(((0,0),(0,5)),);(('int16','int16'),)\n"
        "short;((),);float32;{'parts': 1, 'dynamic_shape': '[[-1]]'};;;\n"
        "gap;(None,(2,));float32;{'parts': 1};;;\n"
        "nested;((2,),((2,),(2,)));float32;{'parts': 1};;;\n");
    const Output *out = aivsim("cases cases.csv --target probe.c --json");
    assert_status(out, 1);
    assert_string_equal(json_text_at(out, "$.cases[0].problem"),
                        "float16 2 + float16 3x4, none, int32 3 axes=(1,) keep=1 parts=2 "
                        "perm=[2,0,1] seed='a b'");
    assert_string_equal(json_text_at(out, "$.cases[0].warnings"),
                        "[\"the output shape is 0x1, and not 0x5 as the file says\"]");
    assert_string_equal(db_text("aivsim.db",
                                "SELECT s.name, value FROM settings s JOIN cases c USING (run_id)"
                                " WHERE c.name = 'full' AND s.name IN ('attr.seed', 'keep', 'axes',"
                                " 'value.perm', 'range.x[1]', 'shape.state') ORDER BY position"),
                        "keep|true\nattr.seed|a b\naxes|[1]\nvalue.perm|[2,0,1]\nrange.x[1]|2,3");
    assert_contains(out->err, "short: probe has no attribute or input 'dynamic_shape'");
    assert_string_equal(json_text_at(out, "$.cases[1].passed"), "1");
    assert_contains(json_text_at(out, "$.cases[2].reason"), "x, for which the row has None");
    assert_contains(json_text_at(out, "$.cases[3].reason"), "a list for state");
}

static void a_sweep_varies_tensors_attributes_and_macros(void **state) {
    (void)state;
    write_file("probe.c", probe);
    const char *sweep = "sweep probe.c --shape x=4,2x2 --attr parts=1:2 --attr axes=[1,0],[2] "
                        "--attr pads=[[1],[2]] -D SCALE=2:4 --json";
    const Output *out = aivsim("%s", sweep);
    assert_status(out, 0);
    assert_string_equal(
        db_text("aivsim.db", "SELECT name, role FROM sweep_axes ORDER BY position"),
        "shape.x|problem\nparts|problem\naxes|problem\npads|problem\nD.SCALE|choice");
    /* Keys are parts * SCALE, which the source has as 1; and 3 does not compile. */
    assert_string_equal(db_text("aivsim.db", "SELECT tiling_key, count(*) FROM sweep_point_rows"
                                             " JOIN runs ON id = run_id GROUP BY 1"),
                        "1|4\n2|8\n4|8\n8|4");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM sweep_point_rows"
                                            " WHERE refusal LIKE '%%no threes%%'"),
                     8);
    assert_int_equal(json_number_at(aivsim("%s", sweep), "$.reused"), 16);
    assert_int_equal(json_number_at(aivsim("%s --attr keep=1", sweep), "$.reused"), 0);
}

static void shell(const char *command) {
    if (system(command) != 0)
        fail_msg("this failed: %s", command);
}

#define SHARED "${CC:-cc} -shared -fPIC -I" SOURCE_DIR "/sim/include "

static void a_library_of_the_first_release_loads_and_is_known_by_all_it_links_to(void **state) {
    (void)state;
    /* The structure ends where that release's did, and what follows it is no signature. */
    write_file("old.c", "#include <aivsim/operator.h>\n"
                        "int key(void);\n"
                        "static bool tiling(const AivProblem *p, AivPlan *plan, AivError *e) {\n"
                        "    return (plan->key = key());\n"
                        "}\n"
                        "static void kernel(AivKernel *k) {}\n"
                        "__attribute__((used)) static\n"
                        "const struct { const void *words[33], *after[6]; } whole = {\n"
                        "    {\"old\", [2] = \"x\", [10] = \"y\", [28] = tiling, [30] = kernel},\n"
                        "    {0, (void *)8, (void *)8, (void *)8, (void *)8, (void *)8}};\n"
                        "__asm__(\".globl aiv_operator_v1\\n.set aiv_operator_v1, whole\\n\"\n"
                        "        \".size aiv_operator_v1, 272\");\n");
    write_file("key.c", "int key(void) { return KEY; }\n");
    shell(SHARED "key.c -DKEY=5 -o libkey.so && " SHARED
                 "old.c -o old.so -L. -lkey -Wl,-rpath,$PWD");
    const char *sweep = "sweep old.so --shape 4,8 --json";
    assert_int_equal(json_number_at(aivsim("%s", sweep), "$.simulated"), 2);
    assert_int_equal(json_number_at(aivsim("%s", sweep), "$.simulated"), 0);
    shell(SHARED "key.c -DKEY=6 -o libkey.so");
    assert_int_equal(json_number_at(aivsim("%s", sweep), "$.simulated"), 2);
    assert_string_equal(db_text("aivsim.db", "SELECT DISTINCT tiling_key FROM runs ORDER BY id"),
                        "5\n6");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(each_tensor_has_its_own_shape_type_and_values),
        program_test(attributes_have_types_defaults_and_a_place_in_the_database),
        program_test(fields_are_replaced_and_macros_defined),
        program_test(what_goes_against_the_signature_is_refused_by_cause),
        program_test(a_case_file_states_all_of_that),
        program_test(a_sweep_varies_tensors_attributes_and_macros),
        program_test(a_library_of_the_first_release_loads_and_is_known_by_all_it_links_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
