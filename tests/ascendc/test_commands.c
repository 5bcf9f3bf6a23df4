/* Every command takes a folder. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/program.h"

#define ADD SOURCE_DIR "/examples/ascendc/add"
#define PROBLEM " --shape 5000 --json"

static void a_run_is_verified_replayed_exported_and_compared(void **state) {
    const Output *run = aivsim("run " ADD PROBLEM " --output z.npy --require-verified");
    assert_status(run, 0);
    assert_true(json_number_at(run, "$.max_abs_error") == 0);
    assert_string_equal(json_text_at(aivsim("tiling " ADD PROBLEM), "$.tiling"),
                        json_text_at(run, "$.tiling"));

    assert_status(aivsim("stream " ADD PROBLEM " --output add.aiv"), 0);
    const Output *replay = aivsim("run add.aiv --expect z.npy --rtol 0 --atol 0 --json");
    assert_string_equal(json_text_at(replay, "$.verified"), "1");
    assert_true(json_number_at(replay, "$.cycles") == json_number_at(run, "$.cycles"));

    assert_status(aivsim("report --run 1 --output run.html"), 0);
    assert_contains(read_file("run.html", NULL), "op_kernel/add.cpp");
    assert_status(aivsim("export --run 1 --format msprof --output profile"), 0);
    const Output *out = aivsim("validate " ADD " --profile profile --shape 5000");
    assert_status(out, 0);
    assert_contains(out->out, "0.0%");
    assert_contains(aivsim("validate " ADD)->err, "needs --profile");
}

static void a_sweep_builds_the_folder_for_each_constant(void **state) {
    const Output *out = aivsim("sweep " ADD PROBLEM " --const BUFFERS=1,2 --cores 4");
    assert_status(out, 0);
    /* The buffers are all that takes UB. */
    assert_string_equal(db_text("aivsim.db",
                                "SELECT max(ub_allocated_bytes) * 1.0 / min(ub_allocated_bytes)"
                                " FROM sweep_point_rows JOIN runs ON id = run_id WHERE choice > 0"),
                        "2.0");
    assert_true(db_number("aivsim.db", "SELECT count(*) FROM runs WHERE verified") > 0);
    out = aivsim("sweep " ADD PROBLEM " --const BUFERS=1,2 --db other.db");
    assert_status(out, 2);
    assert_contains(out->err, "BUFERS");
    assert_false(file_exists("other.db"));
}

static void a_sweep_says_which_lines_to_change(void **state) {
    const Output *out =
        aivsim("sweep " ADD PROBLEM " --const BUFFERS=1,2 --cores 4 --set perTile=256"
               " --chip-set reported_ub_size=65536,131072");
    assert_int_equal(json_length_at(out, "$.problems"), 1);
    assert_string_equal(
        db_text("aivsim.db",
                "SELECT replace(advice, '%s', '') FROM sweep_changes WHERE choice = 1"
                " ORDER BY name",
                ADD),
        "take 65536 in place of the UB size that the tiling reads\n"
        "/op_kernel/add.cpp:6: change `constexpr int32_t BUFFERS = 2;` to "
        "`constexpr int32_t BUFFERS = 1;`\n"
        "/op_host/add.cpp:19: take 4 in place of the core count that this line reads\n"
        "/op_host/add.cpp:27: set the record's perTile to 256, and leave the other fields as they "
        "are");
    /* Once the last choice leads: it has the source's own BUFFERS, which needs no change. */
    db_text("aivsim.db", "UPDATE runs SET cycles = 1 WHERE id IN"
                         " (SELECT run_id FROM sweep_outcomes WHERE choice = 4)");
    const char *changes = json_text_at(aivsim("query verdict --json"), "$[0].changes");
    assert_contains(changes, "add.cpp:19: take 4");
    assert_null(strstr(changes, "BUFFERS"));
}

static void a_folder_brings_its_cases_and_its_golden(void **state) {
    assert_int_equal(system("cp -r " ADD " mine && rm -rf mine/tests/st"), 0);
    assert_contains(aivsim("cases mine")->err, "there is no TTK case file");
    assert_int_equal(system("mkdir -p mine/tests/st/arch35"), 0);
    write_file("mine/tests/st/arch35/kernel.csv",
               "testcase_name,op_name,input_shapes,input_dtypes\n"
               "ragged,add,\"((5000,),(5000,))\",float32\n");
    write_file("mine/tests/st/more.csv", "testcase_name;input_shapes;input_dtypes\n"
                                         "other;((7,3),(7,3));float32\n");
    write_file("mine/tests/st/api.csv", "testcase_name,api_name,tensor_view_shapes,tensor_dtypes\n"
                                        "call,aclnnAdd,\"((1,),(1,))\",float32\n");
    write_file("mine/tests/times.csv", "size,us\n1,2\n");
    const Output *out = aivsim("cases mine --require-verified --json");
    assert_status(out, 0);
    assert_int_equal(json_length_at(out, "$.cases"), 2);
    assert_string_equal(json_text_at(out, "$.cases[0].file"), "mine/tests/st/arch35/kernel.csv");
    assert_true(json_number_at(aivsim("run mine --case other --json"), "$.time_us") ==
                json_number_at(out, "$.cases[1].time_us"));

    /* A sweep's points are reused until any source around the folder changes. */
    assert_int_equal(system("mkdir -p neighbour/op_host"), 0);
    const char *const headers[] = {"// one\n", "// one\n", "// two\n"};
    for (int i = 0; i < 3; i++) {
        write_file("neighbour/op_host/shared.h", headers[i]);
        out = aivsim("sweep mine" PROBLEM " --cores 1,2");
        assert_int_equal(json_number_at(out, "$.reused"), i == 1 ? 2 : 0);
    }

    write_file("mine/tests/assets/golden.py", "import no_such_thing\n");
    out = aivsim("run mine" PROBLEM);
    assert_status(out, 0);
    assert_contains(json_text_at(out, "$.why_not_verified"), "has no module no_such_thing");
    assert_status(aivsim("cases mine --require-verified"), 1);
    write_file("mine/tests/assets/golden.py", "def golden(x, y): return x - y\n");
    assert_status(aivsim("run mine" PROBLEM), 1);
    write_file("mine/tests/assets/input.py", "__input__ = {'add': lambda x, y: (x, y * 0)}\n");
    assert_status(aivsim("run mine" PROBLEM " --require-verified"), 0);

    assert_int_equal(system("echo 'int broken = oops;' >>mine/op_kernel/add.cpp"), 0);
    out = aivsim("sweep mine" PROBLEM " --cores 1,2 --db other.db");
    assert_status(out, 2);
    assert_contains(out->err, "int broken = oops;");
    assert_false(file_exists("other.db"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_run_is_verified_replayed_exported_and_compared),
        program_test(a_sweep_builds_the_folder_for_each_constant),
        program_test(a_sweep_says_which_lines_to_change),
        program_test(a_folder_brings_its_cases_and_its_golden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
