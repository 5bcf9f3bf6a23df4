/* The named queries on the rows of tests/data/literal_runs.sql, and a user's own SQL. */
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/database.h"

/* The rows as CSV, without their headings. */
static const char *rows(const char *arguments) {
    const Output *output = aivsim("query %s --csv", arguments);
    assert_status(output, 0);
    return strchr(output->out, '\n') + 1;
}

static void assert_refused(const char *command, const char *cause) {
    assert_harmless_failure(NULL, command, 2, cause, "aivsim.db");
}

static void runs_summary_and_faults(void **state) {
    assert_string_equal(rows("runs"),
                        "1,,add,plain,Old,int8,64,ok,2000,2.0,none,first\n"
                        "2,,add,plain,New,int8,64,fault,1000,1.0,instructions,second\n");
    assert_string_equal(rows("summary"), "2,add,plain,New,int8,64,fault,,0,1,1,1000,1.0,2,2,3,12,"
                                         "3000,10000,2500,2000,4.5,Bound by MTE2.,,instructions\n");
    assert_string_equal(rows("faults"),
                        "error,race,,0,0,1,V,460,UB,1000,k.c:13,k.c:14,2,a race,k.c:40,,0,0,\n"
                        "warning,gm_out_of_range,,1,1,0,MTE2,160,GM,64,k.c:10,,1,past x,,,0,1,\n");
    assert_string_equal(rows("faults --run 1"), "");
}

static void tiles_and_the_slowest(void **state) {
    assert_string_equal(rows("tiles --core 0"), "0,0,0,110,420,310,40,100,200,0,1000,0\n"
                                                "0,0,1,150,900,750,60,200,140,230,1000,2000\n");
    /* The mean is (310 + 750 + 390) / 3 = 483.3 */
    assert_string_equal(rows("slowest-tiles --param limit=2"),
                        "0,0,1,150,750,1.55,MTE3,230,1000,2000\n"
                        "1,1,0,160,390,0.81,MTE2,390,500,0\n");
}

static void pipes_cores_and_bandwidth(void **state) {
    /* The cores ran blocks for 800 + 400 cycles. */
    assert_string_equal(rows("pipes"), "S,120,10.0,1080,90.0,0,\n"
                                       "V,300,25.0,240,20.0,0,\n"
                                       "MTE2,730,60.8,0,0.0,2500,3.4\n"
                                       "MTE3,230,19.2,500,41.7,2000,8.7\n");
    assert_string_equal(rows("imbalance"), "0,1,0,2,4000,800,1.33,0\n"
                                           "1,1,0,1,500,400,0.67,400\n");
    assert_string_equal(rows("bandwidth"), "GM reads,2500,2.5,,\n"
                                           "GM reads that hit L2,500,0.5,,\n"
                                           "GM writes,2000,2.0,,\n"
                                           "L2,4500,4.5,90,5.0\n"
                                           "HBM reads,2000,2.0,,\n"
                                           "HBM writes,1000,1.0,,\n"
                                           "HBM,3000,3.0,10,30.0\n");
}

static void stalls_hot_lines_and_conflicts(void **state) {
    /* Core 0 waited 700 + 500 + 240 cycles; all work took 890 + 300 + 230. */
    assert_string_equal(rows("stalls --core 0"),
                        "S,drain,,1,700,48.6,700,MTE3,copy_out,k.c:14\n"
                        "MTE3,flag,k.c:12,1,500,34.7,500,V,add,k.c:13\n"
                        "V,flag,k.c:12,2,240,16.7,200,MTE2,copy_in,k.c:10\n");
    assert_string_equal(rows("hot-lines"), "k.c:10,copy_in,MTE2,3,890,62.7,296.7,2500,620\n"
                                           "k.c:13,add,V,2,300,21.1,150.0,2000,500\n"
                                           "k.c:14,copy_out,MTE3,1,230,16.2,230.0,2000,700\n");
    assert_string_equal(rows("bank-conflicts"), "k.c:13,add,2,300,60,20.0\n");
}

static void ub_map_counts_only_faults_in_ub(void **state) {
    assert_string_equal(rows("ub-map"), "in,0,1000,1000,10.0,0,k.c:1\n"
                                        "out,1000,3000,2000,20.0,1,k.c:2\n"
                                        "(free),3000,10000,7000,70.0,0,\n");
    db_change("aivsim.db", "UPDATE runs SET ub_touched_bytes = 4000");
    assert_contains(rows("ub-map"), "(unnamed),3000,4000,1000,10.0,0,\n(free),4000,10000,6000,");
}

static void compare_shows_totals_and_only_the_changes(void **state) {
    const char *answer = rows("compare");
    assert_contains(answer, "run_id,1,2,\nstatus,ok,fault,\ncycles,2000,1000,-50.0\n");
    assert_contains(answer, "hbm_bytes,2500,3000,20.0\n");
    assert_contains(answer, "V busy_cycles,600,300,-50.0\n");
    assert_string_equal(strstr(answer, "\nchip,"), "\nchip,Old,New,\nsetting tile,32,16,-50.0\n");
    assert_contains(rows("compare --run 1 --param base=2"), "cycles,1000,2000,100.0\n");
    assert_refused("query compare --run 1", "no run before run 1");
}

static void critical_path_follows_waits_and_busy_pipes(void **state) {
    /* Backwards: the copy out 670-900, the second add 460-660, the copies in 150-450 and 110-150 */
    assert_string_equal(rows("critical-path"), "MTE2,copy_in,k.c:10,2,340,34.0\n"
                                               "MTE3,copy_out,k.c:14,1,230,23.0\n"
                                               "V,add,k.c:13,1,200,20.0\n"
                                               ",(launch),,,100,10.0\n"
                                               ",(completion),,,100,10.0\n"
                                               ",(synchronising),,,20,2.0\n"
                                               "S,(issuing),,,10,1.0\n");
    assert_string_equal(rows("critical-path --core 1"), ",(completion),,,450,45.0\n"
                                                        "MTE2,copy_in,k.c:10,1,390,39.0\n"
                                                        ",(launch),,,150,15.0\n"
                                                        "S,(issuing),,,10,1.0\n");
    assert_string_equal(rows("'SELECT after_name, released_cycle, dispatch_cycles FROM releases "
                             "WHERE number = 0 OR number = 10'"),
                        ",0,100\nadd,660,0\n,0,150\n");
}

/* V is always busy, but each short operation ends before the one that it overlaps. */
static void critical_path_is_not_derailed_by_overlap_with_or_without_releases(void **state) {
    write_file("k.aiv", "chip 910b\nduplicate dtype=float32 dst=0 value=1 count=16000\n"
                        "repeat 50 as i\nbarrier v\n"
                        "sqrt dtype=float32 dst=0 a=0 count=16000\nbarrier v\n"
                        "sqrt dtype=float32 dst=65536 a=0 count=1\n"
                        "duplicate dtype=float32 dst=65568 value=1 count=1\nbarrier v\n"
                        "div dtype=float32 dst=65536 a=65568 b=65536 count=1\n"
                        "set_flag v s 0\nwait_flag v s 0\nend\n");
    assert_status(aivsim("run k.aiv"), 0);
    for (int inferred = 0; inferred < 2; inferred++) {
        const Output *path = aivsim("query critical-path --json");
        assert_string_equal(json_text_at(path, "$[0].source"), "k.aiv:5");
        assert_int_equal(json_number_at(path, "$[0].instructions"), 50);
        assert_string_equal(json_text_at(path, "$[0].basis"), inferred ? "inferred" : "null");
        db_change("aivsim.db", "DELETE FROM release_rows");
    }
}

static void waits_name_what_ended_them(void **state) {
    /* Its last act is a wait on V, for the flag that follows the last copy out. */
    assert_status(aivsim("run examples/add_pipelined.aiv --timing-only"), 0);
    assert_string_equal(
        db_text("aivsim.db", "SELECT DISTINCT awaited_name FROM waits WHERE cause = 'drain'"),
        "copy_out");
    write_file("k.aiv", "wait_flag s v 0\nscalar ops=1000\nset_flag s v 0\n");
    assert_status(aivsim("run k.aiv"), 0);
    assert_contains(rows("stalls --param limit=1"), ",S,(issuing),\n");
}

static void stuck_pipes_wait_to_the_end(void **state) {
    static const char stuck[] =
        "SELECT core, pipe, cause, source FROM waits w JOIN runs ON id = run_id"
        " WHERE w.end_cycle = runs.end_cycle AND awaited_name IS NULL AND id = (SELECT max(id) "
        "FROM runs) ORDER BY 1, 2";
    write_file("k.aiv", "chip 950\ngm x 65536\ncopy_in ub=0 gm=x bytes=65536\nwait_flag mte2 v 0\n"
                        "get_buf v 0\nrls_buf v 0\nget_buf mte3 0\nrls_buf mte3 0\n");
    assert_status(aivsim("run k.aiv"), 1);
    assert_string_equal(db_text("aivsim.db", stuck),
                        "0|MTE3|lock|k.aiv:7\n0|S|drain|null\n0|V|flag|k.aiv:4");
    assert_status(aivsim("run k.aiv --chip-set queue_depth=2"), 1);
    assert_string_equal(db_text("aivsim.db", stuck), "0|S|queue_full|k.aiv:6\n0|V|flag|k.aiv:4");
    write_file("k.aiv", "blocks 2\nblock 0\nsync_all\nblock 1\nscalar ops=10000\n");
    assert_status(aivsim("run k.aiv"), 1);
    assert_string_equal(db_text("aivsim.db", stuck), "0|S|sync_all|k.aiv:3");
}

static void critical_path_passes_through_a_full_queue(void **state) {
    /* Nothing orders the copy after the adds, except that it cannot be issued any sooner. */
    write_file("k.aiv", "gm x 65536\n"
                        "repeat 100 as i\n"
                        "add dtype=float32 dst=0 a=16384 b=32768 count=4096\n"
                        "end\n"
                        "copy_in ub=65536 gm=x bytes=65536\n");
    assert_status(aivsim("run k.aiv --chip-set queue_depth=4"), 0);
    const char *path = rows("critical-path");
    assert_contains(path, "V,add,k.aiv:3,96,");
    assert_contains(path, "MTE2,copy_in,k.aiv:5,1,");
}

static void critical_path_passes_through_a_pipe_that_only_relays(void **state) {
    /* V's only work is over long before it passes the copy's flag on to MTE3. */
    write_file("k.aiv", "gm x 65536\ngm y 65536 out\n"
                        "duplicate dtype=int32 dst=65536 value=0 count=8\n"
                        "copy_in ub=0 gm=x bytes=65536\n"
                        "set_flag mte2 v 0\nwait_flag mte2 v 0\nset_flag v mte3 0\n"
                        "wait_flag v mte3 0\ncopy_out gm=y ub=0 bytes=65536\n");
    assert_status(aivsim("run k.aiv"), 0);
    const char *path = rows("critical-path");
    assert_contains(path, "MTE2,copy_in,k.aiv:4,1,");
    assert_null(strstr(path, "duplicate"));
}

static void critical_path_of_a_real_run_is_work_and_adds_up(void **state) {
    static const char *const targets[] = {
        "examples/add_pipelined.aiv --timing-only",
        "abs --shape 200000 --tile 512 --cores 4",
        "abs --shape 200000 --tile 512 --cores 150 --buffers 1",
        "diag_flat --shape 300 --chip 910b",
        "jacobi --shape 1x6x64 --iterations 2 --timing-only",
    };
    for (int i = 0; i < COUNT_OF(targets); i++) {
        const Output *run = aivsim("run %s --json", targets[i]);
        assert_status(run, 0);
        const Output *path = aivsim("query critical-path --json");
        double cycles = 0, run_cycles = json_number_at(run, "$.cycles");
        for (int row = 0; row < json_length_at(path, "$"); row++) {
            double part = json_number_at(path, text_short("$[%d].cycles", row).text);
            const char *name = json_text_at(path, text_short("$[%d].name", row).text);
            assert_true(part > 0);
            assert_true(strcmp(name, "rls_buf") != 0 || part < 0.05 * run_cycles);
            cycles += part;
        }
        assert_int_equal(cycles, run_cycles);
    }
}

static void lists_the_names_without_a_database(void **state) {
    const Output *list = aivsim("query");
    assert_status(list, 0);
    assert_contains(list->out, "ub-map          The buffers in UB");
    assert_string_equal(json_text_at(aivsim("query --json"), "$[0].name"), "bandwidth");
    assert_false(file_exists("aivsim.db"));
}

static void sql_takes_parameters_and_keeps_types(void **state) {
    const Output *output = aivsim("query 'SELECT :run AS r, :core AS c, :x + 1 AS x, :y AS y' "
                                  "--param x=0.5 --param \"y=it's\" --json");
    assert_string_equal(json_text_at(output, "$"),
                        "[{\"r\":2,\"c\":null,\"x\":1.5,\"y\":\"it's\"}]");
    assert_string_equal(aivsim("query 'SELECT id, chip FROM runs'")->out, "id  chip\n"
                                                                          " 1  Old\n"
                                                                          " 2  New\n");
    assert_contains(rows("'PRAGMA table_info(waits)'"), ",awaited_name,");
}

static void mistakes_are_named(void **state) {
    assert_refused("query stals", "did you mean 'stalls'");
    assert_refused("query 'SELECT nope FROM runs'", "no such column: nope");
    assert_refused("query stalls --run 1", "kept no trace; run it again with --trace instructions");
    assert_refused("query pipes --run 3", "no run 3; its latest is 2");
    assert_refused("query pipes --core 2", "no core 2");
    assert_refused("query stalls --param limt=3", "no such parameter");
    assert_refused("query stalls --param limit=few", "must be a whole number");
    assert_refused("query 'SELECT :x'", "give --param x=VALUE");
}

static void sql_cannot_change_the_database_or_write_a_file(void **state) {
    static const char *const statements[] = {
        "DELETE FROM runs",
        "WITH x AS (SELECT 1) UPDATE runs SET op = 1 RETURNING id",
        "DROP VIEW waits",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA user_version = 7",
        "PRAGMA journal_mode = WAL",
        "PRAGMA query_only = 0",
        "ATTACH 'copy.db' AS other",
        "VACUUM INTO 'copy.db'",
        "BEGIN EXCLUSIVE",
        "ANALYZE runs",
    };
    for (int i = 0; i < COUNT_OF(statements); i++)
        assert_refused(text_short("query \"%s\"", statements[i]).text, "read-only");
    assert_refused("query 'SELECT 1; DELETE FROM runs'", "one SQL statement at a time");
    assert_refused("query \"SELECT writefile('copy.db', 'x')\"", "no such function");
    assert_refused("query \"SELECT load_extension('copy.db')\"", "not authorized");
    assert_false(file_exists("copy.db"));
}

static void csv_text_cannot_become_a_formula(void **state) {
    const Output *output = aivsim("query \"SELECT '=1+1' AS '@a', '+1' b, '-x' c, -1 d, ' =1' e, "
                                  "'a,' || char(34, 10) f, 'x;=1' g\" --csv");
    assert_string_equal(output->out, "'@a,b,c,d,e,f,g\n"
                                     "'=1+1,'+1,'-x,-1,' =1,\"a,\"\"\n\",\"x;'=1\"\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        literal_runs_test(runs_summary_and_faults),
        literal_runs_test(tiles_and_the_slowest),
        literal_runs_test(pipes_cores_and_bandwidth),
        literal_runs_test(stalls_hot_lines_and_conflicts),
        literal_runs_test(ub_map_counts_only_faults_in_ub),
        literal_runs_test(compare_shows_totals_and_only_the_changes),
        literal_runs_test(critical_path_follows_waits_and_busy_pipes),
        program_test(critical_path_is_not_derailed_by_overlap_with_or_without_releases),
        program_test(waits_name_what_ended_them),
        program_test(stuck_pipes_wait_to_the_end),
        program_test(critical_path_passes_through_a_full_queue),
        program_test(critical_path_passes_through_a_pipe_that_only_relays),
        program_test(critical_path_of_a_real_run_is_work_and_adds_up),
        program_test(lists_the_names_without_a_database),
        literal_runs_test(sql_takes_parameters_and_keeps_types),
        literal_runs_test(mistakes_are_named),
        literal_runs_test(sql_cannot_change_the_database_or_write_a_file),
        literal_runs_test(csv_text_cannot_become_a_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
