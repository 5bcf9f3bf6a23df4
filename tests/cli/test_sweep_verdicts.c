/* A sweep's headline, credit and commands. Most tests overwrite a real sweep's times, so that the
 * right verdict follows from arithmetic. */
#include <stdio.h>
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

enum { FAILS = 0 };

/* In each problem, the default's cycles and then each choice's. */
static void set_cycles(int problem, const int *cycles, int count) {
    for (int choice = 0; choice < count; choice++)
        db_text("aivsim.db",
                "UPDATE runs SET cycles = %d, time_us = %d / 1000.0, status = '%s' WHERE id IN ("
                " SELECT run_id FROM (SELECT problem, choice, run_id FROM sweep_point_rows"
                "   UNION SELECT problem, choice, run_id FROM sweep_check_rows)"
                " WHERE problem = %d AND choice = %d)",
                cycles[choice], cycles[choice], cycles[choice] == FAILS ? "mismatch" : "ok",
                problem, choice);
}

static void the_verdict_is_over_all_problems(void **state) {
    static const struct {
        int cycles[2][3];
        const char *verdict, *headline, *command;
    } cases[] = {
        /* Each rule wins one problem by much, and loses the other by more. */
        {{{110, 100, 200}, {110, 200, 100}}, "default_wins", "Keep the default: it is the", ""},
        {{{103, 100, 200}, {103, 100, 200}}, "tie", "Keep the default: it ties", ""},
        {{{104, 100, 200}, {104, 100, 200}}, "gain", "problems: --cores 1", " --cores 1"},
        {{{200, 100, 150}, {200, FAILS, 150}}, "gain", "problems: --cores 2", " --cores 2"},
        {{{200, 100, FAILS}, {200, FAILS, 100}}, "default_wins", "Keep the default", ""},
        {{{50, 100, 200}, {FAILS, 100, 200}}, "default_fails", "--cores 1", " --cores 1"},
        {{{50, 100, FAILS}, {FAILS, FAILS, 200}}, "no_rule", "No rule runs clean on all 2", NULL},
    };
    assert_status(aivsim("sweep abs --shape 1000,2000 --cores 1,2"), 0);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        set_cycles(1, cases[i].cycles[0], 3);
        set_cycles(2, cases[i].cycles[1], 3);
        const Output *out = aivsim("query verdict --json");
        assert_string_equal(json_text_at(out, "$[0].verdict"), cases[i].verdict);
        assert_contains(json_text_at(out, "$[0].headline"), cases[i].headline);
        assert_string_equal(json_text_at(out, "$[0].command"),
                            cases[i].command
                                ? text_short("aivsim run abs --shape 1000%s", cases[i].command).text
                                : "null");
    }
}

static void the_terminal_and_the_json_put_the_default_first(void **state) {
    static const char sweep[] = "sweep abs --shape 500000,1000000 --cores 1,2 --tile 1024,60000";
    const char *text = aivsim("%s", sweep)->out;
    assert_contains(text, " s\n\nKeep the default: it is the best rule for these 2 problems\n");
    assert_contains(text, "2 rules, such as --cores 1 --tile 60000");
    const Output *json = aivsim("%s --json", sweep);
    assert_string_equal(json_text_at(json, "$.verdicts[0].verdict"), "default_wins");
    assert_string_equal(json_text_at(json, "$.standings[0].default"), "1");
    assert_int_equal(json_number_at(json, "$.standings[4].failed_problems"), 2);
    assert_int_equal(json_length_at(json, "$.rules"), 2);
}

static void a_headline_claims_no_more_than_was_run(void **state) {
    assert_contains(aivsim("sweep abs --shape 1000000 --cores auto,8,16")->out,
                    "\nKeep the default: no other point is faster\n");
    const char *shard = aivsim("sweep abs --shape 1000,2000 --cores 1,2,4 --shard 1/2")->out;
    assert_contains(shard, "\nUnfinished: 3 of 6 points\n");
    assert_null(strstr(shard, "fails"));
    assert_contains(aivsim("sweep abs --shape 500000 --cores 1,2 --shard 2/2")->out,
                    "beats every point so far\n  Only 1 of the 2 points");
}

static const char *credited(void) {
    return json_text_at(aivsim("query credit --json"), "$[0].settings");
}

static void the_credit_goes_to_what_gains_most(void **state) {
    /* The default has two buffers, and a tile that is off the grid. */
    assert_status(aivsim("sweep abs --shape 4000000 --tile 1024,2048 --buffers 1,2"), 0);
    set_cycles(1, (int[]){200, 100, 190, 105, 195}, 5);
    assert_string_equal(credited(), "buffers");
    set_cycles(1, (int[]){200, 100, 105, 190, 195}, 5);
    assert_string_equal(credited(), "tile");
    set_cycles(1, (int[]){200, 100, 110, 101, 111}, 5);
    assert_string_equal(credited(), "tile"); /* no point is near the default, and only it differs */
    set_cycles(1, (int[]){101, 100, 190, 105, 195}, 5);
    assert_string_equal(credited(), "null");

    assert_contains(aivsim("sweep diag_flat --shape 1024 --variant fill --tile 4096,8192")->out,
                    "matters most is variant: fill in place of simt.");
    assert_status(aivsim("sweep examples/add.c --shape 9000 -D A=1,2 -D B=1,2 --db d.db"), 0);
    rename("d.db", "aivsim.db");
    set_cycles(1, (int[]){200, 100, 195, 102, 197}, 5);
    assert_string_equal(credited(), "D.B");
}

static void each_command_repeats_its_point(void **state) {
    write_file("it's.c", read_file("examples/add.c", NULL));
    const Output *sweep = aivsim("sweep \"it's.c\" --shape 9000 --tile auto,512 --first-launch"
                                 " -DUNUSED --chip 910b --trace tiles --jobs 1 --tie 5 --json");
    assert_string_equal(
        json_text_at(sweep, "$.points[1].command"),
        "aivsim run 'it'\\''s.c' --first-launch -D UNUSED --shape 9000 --chip 910b --tile 512");

    sweep = aivsim("sweep diag_v2 --shape 900x900 --cores 3,7 --first-launch --l2 warm --json");
    static const char *const points[] = {"points[0]", "points[1]", "problems[0].default"};
    for (int i = 0; i < COUNT_OF(points); i++) {
        const char *command = json_text_at(sweep, text_short("$.%s.command", points[i]).text);
        assert_int_equal(json_number_at(aivsim("%s --json", strchr(command, ' ')), "$.cycles"),
                         json_number_at(sweep, text_short("$.%s.cycles", points[i]).text));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(the_verdict_is_over_all_problems),
        program_test(the_terminal_and_the_json_put_the_default_first),
        program_test(a_headline_claims_no_more_than_was_run),
        program_test(the_credit_goes_to_what_gains_most),
        program_test(each_command_repeats_its_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
