/* A sweep's headline, credit and commands. Most tests overwrite a real sweep's times, so that the
 * right verdict follows from arithmetic. */
#include <sqlite3.h>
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

static double cycles_of(const char *options, const char *l2) {
    return json_number_at(aivsim("run diag_flat %s --l2 %s --timing-only --json", options, l2),
                          "$.cycles");
}

static void a_robust_gain_holds_with_l2_warm_and_cold(void **state) {
    const Output *out =
        aivsim("sweep diag_flat --shape 1024 --variant fill --tile 8192,16384 --json");
    const char *best = json_text_at(out, "$.problems[0].best.options");
    assert_string_equal(json_text_at(out, "$.problems[0].verdict"), "robust_gain");
    const char *const states[] = {"warm", "cold"};
    for (int i = 0; i < COUNT_OF(states); i++) {
        ShortText key = text_short("$.problems[0].%s_speedup", states[i]);
        assert_float_equal(json_number_at(out, key.text),
                           cycles_of("--shape 1024", states[i]) / cycles_of(best, states[i]), 1e-6);
        db_text("aivsim.db", "UPDATE sweep_check_rows SET %s_speedup = 0.97, %s_speedup = 2",
                states[i], states[!i]);
        const Output *verdict = aivsim("query verdict --json");
        assert_string_equal(json_text_at(verdict, "$[0].verdict"), "uncertain_gain");
        assert_contains(json_text_at(verdict, "$[0].detail"),
                        text_short("with L2 %s, where it is 0.97x", states[i]).text);
    }
}

static void the_rows_of_a_case_file_are_problems(void **state) {
    write_file("my cases.csv", "testcase_name,op_name,input_shapes,input_dtypes,attributes\r\n"
                               "twin,diag_flat,\"((40,),)\",int8,{'diagonal': 3}\r\n"
                               "other,abs,\"((9,),)\",float32,\r\n"
                               "twin,diag_flat,\"((70,),)\",float16,\r\n");
    const Output *out = aivsim("sweep diag_flat --cases 'my cases.csv' --cores 1,2 --json");
    assert_int_equal(json_length_at(out, "$.problems"), 2);
    const char *const same[] = {"--shape 40 --dtype int8 --diagonal 3", "--shape 70 --dtype fp16"};
    for (int i = 0; i < COUNT_OF(same); i++) {
        double cycles =
            json_number_at(aivsim("run diag_flat %s --cores 2 --json", same[i]), "$.cycles");
        const char *command = json_text_at(out, text_short("$.points[%d].command", 2 * i + 1).text);
        assert_true(json_number_at(out, text_short("$.points[%d].cycles", 2 * i + 1).text) ==
                    cycles);
        assert_true(json_number_at(aivsim("%s --json", strchr(command, ' ')), "$.cycles") ==
                    cycles);
    }
    assert_contains(aivsim("run diag_flat --cases 'my cases.csv' --case twim")->err, "'twin'?");
    assert_contains(aivsim("sweep diag_flat --cases 'my cases.csv' --shape 4")->err, "--shape");
    write_file("bad.csv", "testcase_name,input_shapes,input_dtypes\ngood,(4),int8\nbad,(4,int8\n");
    out = aivsim("sweep diag_flat --cases bad.csv");
    assert_status(out, 2);
    assert_contains(out->err, "bad.csv:3");
}

static void a_sweep_is_read_without_the_others(void **state) {
    const char *const views[] = {"points", "problems", "rules", "standings"};
    assert_status(aivsim("sweep abs --shape 1000,2000 --cores 1,2"), 0);
    sqlite3 *db;
    assert_int_equal(sqlite3_open("aivsim.db", &db), SQLITE_OK);
    int steps[2][COUNT_OF(views)];
    for (int pass = 0; pass < 2; pass++) {
        if (pass == 1)
            assert_status(aivsim("sweep abs --shape 100 --tile 32:640:32"), 0);
        for (int i = 0; i < COUNT_OF(views); i++) {
            sqlite3_stmt *rows;
            ShortText sql = text_short("SELECT * FROM sweep_%s WHERE sweep_id = 1", views[i]);
            assert_int_equal(sqlite3_prepare_v2(db, sql.text, -1, &rows, NULL), SQLITE_OK);
            while (sqlite3_step(rows) == SQLITE_ROW)
                continue;
            steps[pass][i] = sqlite3_stmt_status(rows, SQLITE_STMTSTATUS_VM_STEP, false);
            sqlite3_finalize(rows);
        }
    }
    sqlite3_close(db);
    for (int i = 0; i < COUNT_OF(views); i++)
        assert_in_range(steps[1][i], 100, steps[0][i] * 11 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(the_verdict_is_over_all_problems),
        program_test(the_terminal_and_the_json_put_the_default_first),
        program_test(a_headline_claims_no_more_than_was_run),
        program_test(the_credit_goes_to_what_gains_most),
        program_test(each_command_repeats_its_point),
        program_test(a_robust_gain_holds_with_l2_warm_and_cold),
        program_test(the_rows_of_a_case_file_are_problems),
        program_test(a_sweep_is_read_without_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
