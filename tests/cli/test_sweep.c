/* sweep and merge, and the queries best, rule and points, as a user runs them. */
#include <signal.h>
#include <spawn.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/sweep/values.h"
#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

#define SMALL "sweep diag_flat --chip 910b --shape 128,192 --cores 1,2,4 --buffers 1,2"
#define LONG "sweep diag_flat --chip 910b --shape 128 --cores 1:12 --buffers 1,2"

static const char *ranking(const char *database) {
    return db_text(database, "SELECT problem, choice, options, status, cycles, rank, tied"
                             " FROM sweep_points ORDER BY 1, 2");
}

static double run_count(void) {
    return db_number("aivsim.db", "SELECT count(*) FROM runs");
}

static void assert_counts(const Output *out, int simulated, int reused) {
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.simulated"), simulated);
    assert_int_equal(json_number_at(out, "$.reused"), reused);
}

/* ---- Grids ---- */

static bool append_value(void *context, const char *value, AivError *error) {
    ShortText *list = context;
    (void)error;
    *list = text_short("%s%s|", list->text, value);
    return true;
}

static void lists_and_ranges_include_their_ends(void **state) {
    static const char *const cases[][2] = {
        {"1,2, 4", "1|2|4|"},
        {"1024:2048:512", "1024|1536|2048|"},
        {"256:1024:x2", "256|512|1024|"},
        {"3:100:x3", "3|9|27|81|"},
        {"-1:1", "-1|0|1|"},
        {"auto,0x10:0x12,7", "auto|16|17|18|7|"},
        {"0.1:0.3:0.1", "0.1|0.2|0.3|"},
        {"(8, 8),[4,4],2x2", "(8, 8)|[4,4]|2x2|"},
    };
    (void)state;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        ShortText list = {""};
        AivError error;
        assert_true(values_expand(cases[i][0], true, 100, append_value, &list, &error));
        assert_string_equal(list.text, cases[i][1]);
    }
}

static void a_bad_grid_is_refused_before_anything_is_stored(void **state) {
    static const char *const cases[][2] = {
        {"--shape 64 --tile 8:4:1", "ends below its start"},
        {"--shape 64 --tile 1:8:0", "a step above 0"},
        {"--shape 64 --tile 0:8:x2", "a start above 0"},
        {"--shape 64 --tile 1:2:3:4", "is not a range"},
        {"--shape 64 --tile 1,,2", "empty item"},
        {"--shape 64 --tile 1.5,2", "whole number"},
        {"--shape 64 --cores 0,8", "at least 1"},
        {"--shape 64 --set depth=1,2", "no setting 'depth'"},
        {"--shape 64 --variant simt,fil", "fill"},
        {"--shape 64 --chip-set hbm=1,2", "unknown chip parameter"},
        {"--shape 64 --tile 1:999999999:1", "the limit is 200000"},
        {"--shape 1:100 --tile 1:100 --cores 1:21", "210000 points"},
        {"--shape 64 --dtype int8,complex128 --cores 1,2", "complex128"},
        {"--shape 64 --chip 910b --tile 32,64", "950 only"},
        {"--shape 64 --shard 3/2", "--shard"},
        {"--shapes shapes.txt", "shapes.txt:2"},
        {"--cores 1,2", "needs --shape"},
    };
    (void)state;
    write_file("shapes.txt", "64\nsixty\n");
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const Output *out = aivsim("sweep diag_flat %s", cases[i][0]);
        assert_status(out, 2);
        assert_contains(out->err, cases[i][1]);
        assert_false(file_exists("aivsim.db"));
    }
}

static void equal_values_count_once_and_attributes_make_problems(void **state) {
    (void)state;
    write_file("shapes.txt", "\xEF\xBB\xBFshape\r\n\"8,8\"\r\n\r\n(8, 8) # again\r\n16\r\n");
    const Output *out = aivsim("sweep diag_flat --chip 910b --shapes shapes.txt --dtype fp16,half "
                               "--set diagonal=0,1 --cores 1 --set cores=1,2 --json");
    assert_counts(out, 2 * 2 * 2, 0);
    assert_int_equal(json_length_at(out, "$.problems"), 2 * 2);
    assert_string_equal(json_text_at(out, "$.points[3].options"),
                        "--chip 910b --shape 8x8 --dtype float16 --diagonal 1 --cores 2");
}

static void the_default_grid_gives_each_chip_what_its_kernel_takes(void **state) {
    (void)state;
    const Output *out =
        aivsim("sweep diag_flat --shape 16 --chip 950,910b --variant simt --cores 1");
    assert_status(out, 0);
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM sweep_points"), 2);

    out = aivsim("sweep diag_v2 --shape 32x32 --chip 950,910b --db grid.db --json");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.problems[0].chip"), "Ascend950PR_9589");
    assert_string_equal(json_text_at(out, "$.problems[1].best.verified"), "1");
    assert_string_equal(db_text("grid.db",
                                "SELECT problem, max(options LIKE '%%--tile%%'),"
                                " max(options LIKE '%%--cores%%'), max(status = 'refused')"
                                " FROM sweep_points GROUP BY 1"),
                        "1|1|1|0\n2|0|1|0");
}

/* ---- Ranking ---- */

static double point_number(const Output *out, int index, const char *key) {
    return json_number_at(out, text_short("$.points[%d].%s", index, key).text);
}

static void points_have_the_cycles_of_full_runs_and_rank_by_them(void **state) {
    enum { PROBLEMS = 2, CHOICES = 6 };
    (void)state;
    const Output *out = aivsim(SMALL " --tie 10 --json");
    assert_counts(out, PROBLEMS * CHOICES, 0);
    double mean_pct[CHOICES] = {0}, least_mean_pct = 1e9;
    for (int problem = 0; problem < PROBLEMS; problem++) {
        double cycles[CHOICES], least = 1e18;
        for (int choice = 0; choice < CHOICES; choice++) {
            int index = problem * CHOICES + choice;
            const char *options = json_text_at(out, text_short("$.points[%d].options", index).text);
            cycles[choice] = json_number_at(
                aivsim("run diag_flat %s --trace none --db runs.db --json", options), "$.cycles");
            assert_int_equal(point_number(out, index, "cycles"), cycles[choice]);
            least = cycles[choice] < least ? cycles[choice] : least;
        }
        for (int choice = 0; choice < CHOICES; choice++) {
            assert_int_equal(point_number(out, problem * CHOICES + choice, "tied"),
                             cycles[choice] <= 1.1 * least);
            mean_pct[choice] += 100 * (cycles[choice] / least - 1) / PROBLEMS;
        }
        ShortText at = text_short("$.problems[%d]", problem);
        assert_int_equal(json_number_at(out, text_short("%s.best.cycles", at.text).text), least);
        assert_float_equal(
            json_number_at(out, text_short("%s.speedup", at.text).text),
            json_number_at(out, text_short("%s.default.cycles", at.text).text) / least, 1e-6);
        assert_true(json_number_at(out, text_short("%s.floor_ratio", at.text).text) > 1);
    }
    for (int choice = 0; choice < CHOICES; choice++)
        least_mean_pct = mean_pct[choice] < least_mean_pct ? mean_pct[choice] : least_mean_pct;
    const Output *rule = aivsim("query rule --json"), *best = aivsim("query best --json");
    assert_int_equal(json_length_at(rule, "$"), CHOICES);
    assert_float_equal(json_number_at(rule, "$[0].mean_slowdown_pct"), least_mean_pct, 0.006);
    assert_int_equal(json_number_at(best, "$[1].run_id"),
                     json_number_at(out, "$.problems[1].best.run_id"));
    assert_string_equal(db_text("aivsim.db", "SELECT DISTINCT verified, trace FROM sweep_problems"
                                             " JOIN runs ON id = best_run_id"),
                        "1|instructions");
}

static void the_verdict_uses_the_chip_with_its_assumed_parameters_scaled(void **state) {
    (void)state;
    const Output *out = aivsim("sweep diag_flat --chip 910b --shape 100 --cores 2,4 --json");
    const char *halved = db_text(
        "aivsim.db", "SELECT group_concat('--chip-set ' || name || '=x0.5', ' ')"
                     " FROM chip_parameters WHERE run_id = 1 AND status = 'assumed' AND value > 1");
    const char *best = json_text_at(out, "$.problems[0].best.options");
    double own = json_number_at(
        aivsim("run diag_flat --chip 910b --shape 100 %s --timing-only --json", halved),
        "$.cycles");
    double ours = json_number_at(aivsim("run diag_flat %s %s --timing-only --json", best, halved),
                                 "$.cycles");
    assert_float_equal(json_number_at(out, "$.problems[0].halved_speedup"), own / ours, 0.005);
}

static void a_verdict_compares_two_runs_of_every_warp(void **state) {
    (void)state;
    const Output *out = aivsim("sweep diag_v2 --shape 63200x63200 --cores 57:59 --tie 20 --json");
    assert_status(out, 0);
    assert_string_equal(json_text_at(out, "$.problems[0].verdict"), "tie");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM sweep_problems, settings"
                                            " WHERE run_id IN (best_run_id, default_run_id)"
                                            " AND name = 'every-warp'"),
                     2);
}

static void points_that_fault_or_overcommit_are_kept_and_never_win(void **state) {
    (void)state;
    /* Two float32 buffers fill the local memory at 23552 elements; the reserve lies above it. */
    const Output *out =
        aivsim("sweep diag_flat --shape 256 --cores 1 --tile 64,23600,60000 --json");
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.problems[0].best.settings.tile"), 64);
    assert_contains(json_text_at(out, "$.points[1].reason"), "ub_overcommit");
    assert_string_equal(json_text_at(out, "$.points[1].rank"), "null");
    assert_string_equal(json_text_at(out, "$.points[2].status"), "fault");
    assert_contains(aivsim("query points")->out, "ub_overcommit");

    assert_status(aivsim("sweep diag_flat --shape 256 --cores 1 --tile 60000,70000"), 1);
    assert_status(
        aivsim("sweep diag_flat --shape 256 --cores 1 --tile 23552,23600 --fail-on error"), 0);
    assert_int_equal(db_number("aivsim.db", "SELECT max(timing_only) FROM runs WHERE sweep_id = 3"),
                     0);
    assert_status(
        aivsim("sweep diag_flat --shape 256 --cores 1 --tile 23552,23600 --fail-on warning"), 1);
}

static void write_add_that_is_wrong_past_tiles_of_64(void) {
    static const char call[] = "aiv_add(k, z, x, y,";
    const char *source = read_file("examples/add.c", NULL), *at = strstr(source, call);
    char *broken = sqlite3_mprintf("%.*saiv_add(k, z, x, t.tileLength > 64 ? x : y,%s",
                                   (int)(at - source), source, at + strlen(call));
    write_file("add.c", broken);
    sqlite3_free(broken);
}

static void a_default_with_a_wrong_output_is_not_recommended(void **state) {
    (void)state;
    write_add_that_is_wrong_past_tiles_of_64();
    const char *sweep = "sweep add.c --chip 910b --shape 8192 --cores 1 --tile 32,64 --json";
    const Output *out = aivsim("%s", sweep);
    assert_string_equal(json_text_at(out, "$.problems[0].default.status"), "mismatch");
    assert_string_equal(json_text_at(out, "$.problems[0].verdict"), "default_fails");
    double runs = run_count();
    assert_counts(aivsim("%s", sweep), 0, 2);
    assert_int_equal(run_count(), runs);
}

static void a_leader_with_a_wrong_output_gives_way_to_the_next(void **state) {
    (void)state;
    write_add_that_is_wrong_past_tiles_of_64();
    const Output *out = aivsim("sweep add.c --chip 910b --shape 8192 --cores 1 --tile 32:256:x2");
    assert_status(out, 0);
    assert_string_equal(db_text("aivsim.db", "SELECT status, checked, verified, rank"
                                             " FROM sweep_points ORDER BY choice"),
                        "ok|0|0|2\nok|1|1|1\nmismatch|1|0|null\nmismatch|1|0|null");

    write_file("add.c", read_file("examples/add.c", NULL));
    out = aivsim("sweep add.c --chip 910b --shape 8192 --cores 1 --tile 32:256:x2 --json");
    assert_counts(out, 4, 0);
    assert_int_equal(json_number_at(out, "$.problems[0].best.settings.tile"), 256);
}

/* ---- Resuming ---- */

static void only_unchanged_points_are_reused(void **state) {
    (void)state;
    assert_counts(aivsim(SMALL " --json"), 12, 0);
    double small_runs = run_count();
    assert_counts(aivsim(SMALL " --json"), 0, 12);
    assert_int_equal(run_count(), small_runs);
    assert_counts(aivsim(SMALL " --cores 8 --json"), 4, 12);
    assert_counts(aivsim(SMALL " --chip-set hbm_gbps=999 --json"), 12, 0);
    assert_counts(aivsim(SMALL " --trace tiles --json"), 12, 0);
    double runs = run_count();
    assert_counts(aivsim(SMALL " --fresh --json"), 12, 0);
    assert_int_equal(run_count(), runs + small_runs);

    const char *with_file = "sweep diag_flat --chip 910b --input x.bin --shape 4 --dtype int8 "
                            "--cores 1,2 --json";
    write_file("x.bin", "abcd");
    assert_counts(aivsim("%s", with_file), 2, 0);
    assert_counts(aivsim("%s", with_file), 0, 2);
    write_file("x.bin", "abce");
    assert_counts(aivsim("%s", with_file), 2, 0);
}

static void add_debug_information(void) {
    setenv("CC", text_short("%s -g", getenv("CC") ?: "cc").text, true);
}

static void a_target_is_known_by_its_code_and_its_name(void **state) {
    (void)state;
    const char *sweep = "sweep examples/add.c --shape 64 --tile 32,64 --json";
    assert_counts(aivsim_wait(aivsim_start(add_debug_information, "%s", sweep)), 2, 0);
    assert_counts(aivsim_wait(aivsim_start(add_debug_information, "%s", sweep)), 0, 2);
    write_file("copy.aiv", read_file("examples/add.aiv", NULL));
    assert_status(aivsim("sweep examples/add.aiv --l2 cold,warm"), 0);
    assert_string_equal(json_text_at(aivsim("sweep copy.aiv --l2 cold,warm --json"), "$.op"),
                        "copy.aiv");
}

static void assert_whole_runs(const char *database) {
    assert_string_equal(db_text(database, "PRAGMA integrity_check"), "ok");
    assert_string_equal(
        db_text(database, "SELECT count(*) FROM runs WHERE id NOT IN (SELECT run_id FROM pipes)"
                          " OR id NOT IN (SELECT run_id FROM sweep_point_rows UNION"
                          "               SELECT run_id FROM sweep_check_rows)"),
        "0");
}

static void a_sweep_that_is_stopped_at_any_moment_resumes(void **state) {
    (void)state;
    assert_status(aivsim(LONG " --db whole.db"), 0);
    assert_status(aivsim(LONG " --shard 1/12"), 0);
    uint64_t seed = 5;
    for (int round = 0; round < 6; round++) {
        int signal = round % 3 == 2 ? SIGINT : SIGKILL;
        pid_t process = aivsim_start(NULL, LONG " --jobs 1");
        usleep(random_between(&seed, 5000, 80000));
        kill(process, signal);
        int status = aivsim_wait(process)->status;
        assert_true(status == 128 + signal || status == 0);
        assert_status(aivsim("query runs"), 0); /* undoes a transaction that was cut short */
        assert_whole_runs("aivsim.db");
    }
    assert_status(aivsim(LONG), 0);
    assert_string_equal(ranking("aivsim.db"), ranking("whole.db"));
}

static void two_processes_can_write_one_sweep(void **state) {
    (void)state;
    pid_t first = aivsim_start(NULL, SMALL), second = aivsim_start(NULL, SMALL);
    assert_status(aivsim_wait(first), 0);
    assert_status(aivsim_wait(second), 0);
    assert_whole_runs("aivsim.db");
    assert_status(aivsim(SMALL " --db alone.db"), 0);
    assert_int_equal(run_count(), db_number("alone.db", "SELECT count(*) FROM runs"));
}

/* ---- Shards ---- */

static void shards_under_gnu_parallel_merge_into_the_same_ranking(void **state) {
    static const char command[] = AIVSIM_PROGRAM " " SMALL " --shard {}/3 --db {}.db >/dev/null";
    const char *arguments[] = {"parallel", "--will-cite", command, ":::", "1", "2", "3", NULL};
    pid_t process;
    int status;
    (void)state;
    if (posix_spawnp(&process, "parallel", NULL, NULL, (char **)arguments, environ) != 0)
        skip();
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_int_equal(status, 0);
    assert_status(aivsim(SMALL " --db whole.db"), 0);

    assert_contains(aivsim("merge 3.db 1.db")->err, "lacks 4 of its 12 points");
    const Output *out = aivsim("merge 1.db 2.db --json");
    assert_int_equal(json_number_at(out, "$.sources[0].added_runs"), 0);
    assert_string_equal(json_text_at(out, "$.sweeps[0].complete"), "1");
    assert_string_equal(ranking("aivsim.db"), ranking("whole.db"));
    assert_string_equal(aivsim("query rule")->out, aivsim("query rule --db whole.db")->out);
    static const char winners[] = "SELECT best_options, best_verified, verdict, halved_speedup,"
                                  " (SELECT count(*) FROM instructions WHERE run_id = best_run_id)"
                                  " FROM sweep_problems";
    assert_string_equal(db_text("aivsim.db", "%s", winners), db_text("whole.db", "%s", winners));
    assert_counts(aivsim(SMALL " --json"), 0, 12);
}

static void merge_judges_a_problem_that_no_shard_could(void **state) {
    (void)state;
    for (int shard = 1; shard <= 3; shard++) {
        const Output *out = aivsim(
            "sweep diag_flat --shape 256 --cores 1 --tile 60000,70000 --shard %d/3 --db %d.db",
            shard, shard);
        assert_status(out, 0);
        assert_null(strstr(out->out, "no point is clean"));
    }
    assert_status(aivsim("merge 1.db 2.db 3.db"), 1);
}

static void merge_keeps_what_is_there_and_refuses_a_bad_source_first(void **state) {
    (void)state;
    assert_status(aivsim("run diag_flat --chip 910b --shape 70"), 0);
    assert_status(aivsim("run diag_flat --chip 910b --shape 90 --db other.db"), 0);
    write_file("text.db", "not a database");
    assert_status(aivsim("merge other.db text.db"), 2);
    assert_status(aivsim("merge other.db missing.db"), 2);
    assert_status(aivsim("merge other.db ./aivsim.db"), 2);
    assert_int_equal(run_count(), 1);
    assert_status(aivsim("merge other.db"), 0);
    assert_string_equal(db_text("aivsim.db", "SELECT id, shape FROM runs"), "1|70\n2|90");
    assert_string_equal(aivsim("query stalls --run 2")->out,
                        aivsim("query stalls --db other.db")->out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_and_ranges_include_their_ends),
        program_test(a_bad_grid_is_refused_before_anything_is_stored),
        program_test(equal_values_count_once_and_attributes_make_problems),
        program_test(the_default_grid_gives_each_chip_what_its_kernel_takes),
        program_test(points_have_the_cycles_of_full_runs_and_rank_by_them),
        program_test(the_verdict_uses_the_chip_with_its_assumed_parameters_scaled),
        program_test(a_verdict_compares_two_runs_of_every_warp),
        program_test(points_that_fault_or_overcommit_are_kept_and_never_win),
        program_test(a_default_with_a_wrong_output_is_not_recommended),
        program_test(a_leader_with_a_wrong_output_gives_way_to_the_next),
        program_test(only_unchanged_points_are_reused),
        program_test(a_target_is_known_by_its_code_and_its_name),
        program_test(a_sweep_that_is_stopped_at_any_moment_resumes),
        program_test(two_processes_can_write_one_sweep),
        program_test(shards_under_gnu_parallel_merge_into_the_same_ranking),
        program_test(merge_judges_a_problem_that_no_shard_could),
        program_test(merge_keeps_what_is_there_and_refuses_a_bad_source_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
