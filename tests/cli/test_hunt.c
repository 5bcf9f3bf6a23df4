/* Hunts for bugs that are planted in copies of the examples in C. */
#include <string.h>

#include "sim/base/text.h"
#include "tests/support/program.h"

#define TRIALS "SELECT trial, options, status FROM hunt_trials"
#define SMALL " --max-elements 9000 --json"

static void plant(const char *example, const char *old, const char *new) {
    write_file("op.c", read_file(example, NULL));
    edit_file("op.c", old, new);
}

static const char *check_finding(const Output *hunt, const char *kind) {
    assert_status(hunt, 1);
    assert_int_equal(json_length_at(hunt, "$.findings"), 1);
    assert_string_equal(json_text_at(hunt, "$.findings[0].kind"), kind);
    const char *command = json_text_at(hunt, "$.findings[0].command");
    assert_non_null(text_after_prefix(command, "aivsim run op.c "));
    assert_status(aivsim("%s --db again.db", strchr(command, ' ')), 1);
    return command;
}

static void a_wrong_tail_is_found_and_shrunk(void **state) {
    /* Only a tile after a block's first is cut short, and not if it has one element. */
    plant("examples/add.c", ".count = tiles.count)",
          ".count = tiles.first % t.blockLength ? (tiles.count - 1) / 8 * 8 + 1 : tiles.count)");
    const Output *out = aivsim("hunt op.c --shape 64 --cores 1 --tile 128 --runs 20" SMALL);
    assert_contains(check_finding(out, "wrong_output"), "--shape x=130 ");
}

static void a_wrong_output_comes_with_the_notes_of_its_run(void **state) {
    plant(
        "examples/add.c",
        "aiv_data_copy_pad(k, aiv_at(z_gm, tiles.first), z, .block_count = 1, .block_len = bytes)",
        "aiv_data_copy(k, aiv_at(z_gm, tiles.first), z, .count = tiles.count)");
    const Output *out = aivsim("hunt op.c --shape 64 --runs 4" SMALL);
    check_finding(out, "wrong_output");
    assert_contains(json_text_at(out, "$.findings[0].message"), "\nnote: DataCopy at op.c:64 ");
}

static void a_long_list_is_found(void **state) {
    plant("examples/weighted_sum.c", "aiv_at(sum, TILE_ELEMENTS)",
          "aiv_at(sum, TILE_ELEMENTS + (name[0] == 'x' && name[3] != ']'))");
    const char *command =
        check_finding(aivsim("hunt op.c --shape 'x[1]=40' --runs 40" SMALL), "ub_misaligned");
    assert_contains(command, "--shape x=1 --shape 'x[10]=1' ");
}

static void a_crash_of_the_tiling_is_listed_and_no_finding(void **state) {
    plant("examples/add.c", "    aiv_set_record(",
          "    if (t.totalLength % 2)\n        __builtin_trap();\n    aiv_set_record(");
    const Output *out = aivsim("hunt op.c --shape 64 --runs 8" SMALL);
    assert_status(out, 0);
    assert_contains(json_text_at(out, "$.host_crashes[0].message"), "the tiling of add crashed");
    assert_status(aivsim("%s", strchr(json_text_at(out, "$.host_crashes[0].command"), ' ')), 2);
}

static void a_hunt_is_seeded_and_resumes(void **state) {
    const char *hunt = "hunt diag_v2 --shape 7x7 --max-elements 2000 --json";
    const Output *out = aivsim("%s --runs 12 --jobs 1", hunt);
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.statuses.verified"), 12);
    const char *first = db_text("aivsim.db", TRIALS);
    aivsim("%s --runs 12 --jobs 3 --db jobs.db", hunt);
    assert_string_equal(db_text("jobs.db", TRIALS), first);
    aivsim("%s --runs 12 --seed 2 --db seed.db", hunt);
    assert_string_not_equal(db_text("seed.db", TRIALS), first);

    out = aivsim("%s --runs 20", hunt);
    assert_int_equal(json_number_at(out, "$.reused"), 12);
    assert_string_equal(db_text("aivsim.db", TRIALS " WHERE trial <= 12"), first);
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM hunt_trials"), 20);
    /* Equal dimensions stay equal. */
    assert_string_equal(db_text("aivsim.db", "SELECT count(*) FROM hunt_trials, (SELECT 9 AS at)"
                                             " WHERE options NOT GLOB '--shape ' ||"
                                             " CAST(substr(options, at) AS INTEGER) || 'x' ||"
                                             " CAST(substr(options, at) AS INTEGER) || ' *'"),
                        "0");
    assert_int_equal(json_number_at(aivsim("%s --runs 1 --fresh", hunt), "$.reused"), 0);
}

static void what_cannot_be_hunted_is_refused(void **state) {
    const char *const mistakes[][2] = {
        {"examples/add.aiv", "a stream takes no shapes"},
        {"diag_v2 --shape 4x4x4", "diag_v2"},
        {"abs --shape 4 --cases examples/cases.csv", "not both"},
        {"abs --shape 4 --runs 0", "--runs"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        const Output *out = aivsim("hunt %s", mistakes[i][0]);
        assert_status(out, 2);
        assert_contains(out->err, mistakes[i][1]);
    }
    assert_false(file_exists("aivsim.db"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_wrong_tail_is_found_and_shrunk),
        program_test(a_wrong_output_comes_with_the_notes_of_its_run),
        program_test(a_long_list_is_found),
        program_test(a_crash_of_the_tiling_is_listed_and_no_finding),
        program_test(a_hunt_is_seeded_and_resumes),
        program_test(what_cannot_be_hunted_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
