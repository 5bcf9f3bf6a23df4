/* `export` and `report`, on the rows of tests/data/literal_runs.sql. What a report does in a
 * browser is left to scripts/test-browser.sh. */
#include <math.h>
#include <string.h>

#include "analysis/report/report.h"
#include "tests/support/database.h"

/* Loads a trace's events into the table `events` of events.db. */
static void load_trace(const char *options) {
    assert_status(aivsim("export --format trace %s", options), 0);
    char *sql = sqlite3_mprintf(
        "DROP TABLE IF EXISTS events; CREATE TABLE events AS SELECT value ->> 'ph' AS ph,"
        " value ->> 'name' AS name, value ->> 'pid' AS pid, value ->> 'tid' AS tid,"
        " round(1000 * (value ->> 'ts')) AS start, round(1000 * (value ->> 'dur')) AS length,"
        " value ->> 'id' AS id, value ->> 'cat' AS cat, value -> 'args' AS args "
        "FROM json_each(%Q, '$.traceEvents');"
        "CREATE INDEX tracks ON events (tid, ph, start)",
        read_file("trace.json", NULL));
    db_change("events.db", sql);
    sqlite3_free(sql);
}

static const char *slices(void) {
    return db_text("events.db", "SELECT x.pid, m.args ->> 'name', x.name, x.start, x.length "
                                "FROM events x JOIN events m USING (tid) "
                                "WHERE x.ph = 'X' AND m.name = 'thread_name' ORDER BY 1, 4");
}

static void trace_puts_overlapping_work_on_separate_tracks(void **state) {
    load_trace("");
    const char *text = read_file("trace.json", NULL);
    assert_true(strstr(text, "\"profilingType\":\"op\"") < strchr(text, '['));
    assert_string_equal(slices(), "1|MTE2|copy_in|110.0|200.0\n"
                                  "1|MTE2_2|copy_in|150.0|300.0\n"
                                  "1|VECTOR|add|320.0|100.0\n"
                                  "1|VECTOR|add|460.0|200.0\n"
                                  "1|MTE3|copy_out|670.0|230.0\n"
                                  "2|MTE2|copy_in|160.0|390.0");
    assert_string_equal(db_text("events.db", "SELECT s.cat, s.start, t.start FROM events s JOIN "
                                             "events t USING (id) WHERE s.ph = 's' AND t.ph = 't'"
                                             "ORDER BY 2"),
                        "MTE2ToVECTOR|309.0|321.0\nMTE2ToVECTOR|449.0|461.0\n"
                        "VECTORToMTE3|659.0|671.0");
}

static void trace_keeps_the_chosen_cores_and_time(void **state) {
    load_trace("--core 1");
    assert_string_equal(slices(), "2|MTE2|copy_in|160.0|390.0");
    load_trace("--core 0-1 --from 0.6 --to 0.665");
    assert_string_equal(slices(), "1|VECTOR|add|460.0|200.0");
    load_trace("--core 1 --all");
    assert_contains(slices(), "2|SCALAR|waiting: drain|170.0|380.0");
}

static void trace_of_a_real_run_is_as_viewers_need_it(void **state) {
    assert_status(aivsim("run examples/add_pipelined.aiv --timing-only"), 0);
    load_trace("--core 0,63 --all");
    assert_int_equal(db_number("events.db", "SELECT count(*) FROM events WHERE name = 'copy_in'"),
                     2 * 8 * 2);
    assert_int_equal(db_number("events.db",
                               "SELECT count(*) FROM events a JOIN events b USING (tid, ph) "
                               "WHERE b.start > a.start AND b.start < a.start + a.length"),
                     0);
    assert_string_equal(
        db_text("events.db",
                "SELECT DISTINCT (SELECT count(*) FROM events x WHERE x.tid = f.tid"
                "  AND x.ph = 'X' AND f.start > x.start AND f.start < x.start + x.length)"
                "FROM events f WHERE name = 'flow'"),
        "1");
    /* Each arrow has a number of its own, at both ends. */
    assert_string_equal(
        db_text("events.db",
                "SELECT DISTINCT typeof(id), count(*) FROM events WHERE name = 'flow' GROUP BY id"),
        "integer|2");
}

/* The last `count` cells of a line, counted from 0. */
static const char *line_end(const char *path, int line, int count) {
    char *text = (char *)read_file(path, NULL), *start = NULL;
    for (int i = 0; i <= line; i++)
        start = strsep(&text, "\n");
    char *at = start + strlen(start) - 1;
    while (at > start && (count -= at[-1] == ',') > 0)
        at--;
    return at;
}

static void msprof_has_the_profilers_columns(void **state) {
    /* 2000 bytes in 0.34 and in 0.23 us, in units of 1024^3 bytes a second */
    assert_status(aivsim("export --format msprof --output p"), 0);
    assert_string_equal(read_file("p/OpBasicInfo.csv", NULL),
                        "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,"
                        "Current Freq,Rated Freq,\nadd,vector,1.000000,2,NA,NA,NA,1000,1000,\n");
    assert_string_equal(line_end("p/PipeUtilization.csv", 1, 14),
                        "NA,0.800000,800,0.300000,0.375000,0.100000,0.125000,0.340000,0.425000,"
                        "5.478368,0.230000,0.287500,8.098457,NA,");
    assert_true(!strncmp(line_end("p/PipeUtilization.csv", 2, 34), "1,vector0,NA,", 13));

    assert_status(aivsim("export --format msprof --output p --run 1"), 0);
    assert_true(!strncmp(line_end("p/PipeUtilization.csv", 1, 48), "0,vector0,NA,", 13));
}

static void msprof_over_part_of_the_time(void **state) {
    /* From 150 to 350: V works 30 cycles, S 50, and MTE2 moves 160/200 and 200/300 of 1000 bytes */
    assert_status(aivsim("export --format msprof --output p --core 0 --from 0.15 --to 0.35"), 0);
    assert_string_equal(line_end("p/PipeUtilization.csv", 1, 13),
                        "0.200000,200,0.030000,0.150000,0.050000,0.250000,0.200000,1.000000,"
                        "6.829699,0.000000,0.000000,NA,NA,");
}

static void msprof_keeps_a_file_name_from_being_a_formula(void **state) {
    db_change("aivsim.db", "UPDATE runs SET op = 'dir/=a,b.aiv'");
    assert_status(aivsim("export --format msprof --output p"), 0);
    assert_contains(read_file("p/OpBasicInfo.csv", NULL), "\n_a_b.aiv,vector,");
}

static void refusals_leave_the_output_as_it_was(void **state) {
    write_file("out", "old");
    assert_harmless_failure(NULL, "export --output out --run 1", 2, "kept no trace", "out");
    assert_harmless_failure(NULL, "export --output out --core 0,5", 2, "no core 5", "out");
    assert_harmless_failure(NULL, "export --output out --core 1-0", 2, "--core must be", "out");
    assert_harmless_failure(NULL, "export --output out --from 3", 2, "past the end", "out");
    assert_harmless_failure(NULL, "export --output out --format pdf", 2, "--format", "out");
    assert_harmless_failure(NULL, "export --output out --format msprof", 2, "out", "out");
    assert_harmless_failure(NULL, "export --output - --format msprof", 2, "a folder", "out");
    assert_harmless_failure(NULL, "report --output out --sweep 1", 2, "holds no sweep", "out");
    assert_harmless_failure(NULL, "report --output out --sweep 1 --run 1", 2, "--run", "out");
    assert_harmless_failure(NULL, "report --output /dev/full", 3, "No space left", "aivsim.db");
    assert_harmless_failure(NULL, "export --output /dev/full", 3, "No space left", "aivsim.db");
    assert_harmless_failure(NULL, "report --output ./aivsim.db", 2, "overwrite", "aivsim.db");
    assert_harmless_failure(NULL, "export --output ./aivsim.db", 2, "overwrite", "aivsim.db");
}

static void report_refers_to_nothing_and_keeps_names_as_text(void **state) {
    db_change("aivsim.db", "UPDATE buffers SET name = '</script><!--\"' WHERE position = 0");
    assert_string_equal(json_text_at(aivsim("report --json"), "$"),
                        "{\"output\":\"report.html\",\"run_id\":2}");
    const char *page = read_file("report.html", NULL);
    assert_contains(page, "[\"\\u003c/script>\\u003c!--\\\"\",0,1000,");
    assert_null(strstr(page, "<script src"));
    assert_null(strstr(page, "stylesheet"));
    /* Blocks (0, 100, 800, 0) and (1, 150, 400, 1). As a polyline, 100 is "gE" and -400 is "~W". */
    assert_contains(page, "data-columns=\"core start_cycle cycles block\">?gE_q@?AcB~WA</script>");
}

static const char *report_of_at_most(int64_t rows, const char *cores) {
    AivError error;
    Selection selection;
    Store *store = store_open("aivsim.db", STORE_READ, &error);
    assert_true(
        selection_resolve(store, &(Filter){LATEST, cores, 0, INFINITY}, &selection, &error));
    assert_true(report_run(store, &selection, rows, "report.html", &error));
    store_close(store);
    return read_file("report.html", NULL);
}

static void report_past_its_limit_draws_less(void **state) {
    /* The timeline has 6 instructions and 5 waits, or else 3 tiles and 2 blocks. */
    assert_non_null(strstr(report_of_at_most(11, NULL), "id=\"data-work\""));
    assert_null(strstr(report_of_at_most(10, NULL), "id=\"data-work\""));
    assert_non_null(strstr(report_of_at_most(5, NULL), "id=\"data-tiles\""));
    assert_null(strstr(report_of_at_most(4, NULL), "id=\"data-tiles\""));
    assert_non_null(strstr(report_of_at_most(4, "1"), "id=\"data-work\""));
}

static void report_is_of_the_latest_run_or_sweep(void **state) {
    assert_status(aivsim("sweep abs --shape 4096 --tile 512,1024"), 0);
    assert_int_equal(json_number_at(aivsim("report --json"), "$.sweep_id"), 1);
    double run_id = json_number_at(aivsim("run examples/add.aiv --json"), "$.run_id");
    assert_int_equal(json_number_at(aivsim("report --json"), "$.run_id"), run_id);
    assert_int_equal(json_number_at(aivsim("report --sweep 1 --json"), "$.sweep_id"), 1);
    assert_status(aivsim("sweep abs --shape 4096 --tile 512,1024"), 0); /* which adds no run */
    assert_int_equal(json_number_at(aivsim("report --json"), "$.sweep_id"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        literal_runs_test(trace_puts_overlapping_work_on_separate_tracks),
        literal_runs_test(trace_keeps_the_chosen_cores_and_time),
        program_test(trace_of_a_real_run_is_as_viewers_need_it),
        literal_runs_test(msprof_has_the_profilers_columns),
        literal_runs_test(msprof_over_part_of_the_time),
        literal_runs_test(msprof_keeps_a_file_name_from_being_a_formula),
        literal_runs_test(refusals_leave_the_output_as_it_was),
        literal_runs_test(report_refers_to_nothing_and_keeps_names_as_text),
        literal_runs_test(report_past_its_limit_draws_less),
        program_test(report_is_of_the_latest_run_or_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
