/* tests/data/format-1.db must never be made again: it stands for the files that users have. */
#include <string.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/database.h"

#define FIXTURE SOURCE_DIR "/tests/data/format-1.db"

static int old_setup(void **state) {
    int failed = program_setup(state);
    size_t bytes;
    const char *fixture = read_file(FIXTURE, &bytes);
    write_bytes("aivsim.db", fixture, bytes);
    write_bytes("old.db", fixture, bytes);
    return failed;
}
#define old_test(test) cmocka_unit_test_setup_teardown(test, old_setup, program_teardown)

static void assert_untouched(const char *path) {
    size_t bytes, fixture_bytes;
    const char *file = read_file(path, &bytes), *fixture = read_file(FIXTURE, &fixture_bytes);
    assert_int_equal(bytes, fixture_bytes);
    assert_true(memcmp(file, fixture, bytes) == 0);
}

/* Each table and view of old.db whose name is in `names` has the same rows in `database`. */
static void assert_holds_the_old_rows(const char *database, const char *names) {
    char *selects = (char *)db_text(
        "old.db",
        "SELECT printf('SELECT %%s FROM %%s', group_concat('\"' || c.name || '\"'), t.name)"
        " FROM sqlite_schema t, pragma_table_info(t.name) c WHERE %s GROUP BY t.name",
        names);
    int count = 0;
    for (const char *select; (select = strsep(&selects, "\n")); count++)
        assert_string_equal(db_text(database, "%s", select), db_text("old.db", "%s", select));
    assert_true(count > 10);
}

static void every_reader_answers_and_leaves_the_file_alone(void **state) {
    const Output *names = aivsim("query --json");
    for (int i = 0; i < json_length_at(names, "$"); i++)
        assert_status(aivsim("query %s", json_text_at(names, text_short("$[%d].name", i).text)), 0);
    assert_contains(aivsim("query faults --csv")->out, "\nerror,race,");
    assert_status(aivsim("report"), 0);
    assert_status(aivsim("report --sweep 1"), 0);
    assert_status(aivsim("export --format trace"), 0);
    assert_status(aivsim("export --format msprof"), 0);
    assert_untouched("aivsim.db");
}

static void a_writer_upgrades_it_whole(void **state) {
    static const char layout[] = "SELECT t.type, t.name, c.* FROM sqlite_schema t,"
                                 " pragma_table_info(t.name) c ORDER BY t.name, c.cid";
    assert_status(aivsim("merge old.db"), 0); /* which adds no run */
    assert_int_equal(db_number("aivsim.db", "PRAGMA user_version"), 2);
    assert_holds_the_old_rows("aivsim.db", "t.name <> 'sweeps'"); /* a merge makes them recent */
    assert_status(aivsim("run examples/add.aiv --db new.db"), 0);
    assert_string_equal(db_text("aivsim.db", layout), db_text("new.db", layout));

    assert_status(aivsim("sweep abs --shape 64 --tile 64,128"), 0);
    assert_status(aivsim("run examples/add.aiv"), 0);
    assert_string_equal(db_text("aivsim.db", "PRAGMA integrity_check"), "ok");
}

static void a_reader_sees_what_an_upgrade_would_give(void **state) {
    assert_status(aivsim("merge old.db"), 0);
    char *names =
        (char *)db_text("aivsim.db", "SELECT name FROM sqlite_schema"
                                     " WHERE type IN ('table', 'view') AND name <> 'sweeps'");
    for (const char *name; (name = strsep(&names, "\n"));) {
        const Output *old = aivsim("query 'SELECT * FROM %s' --csv --db old.db", name);
        assert_status(old, 0);
        assert_string_equal(old->out, aivsim("query 'SELECT * FROM %s' --csv", name)->out);
    }
}

static void it_merges_into_a_new_database(void **state) {
    assert_status(aivsim("merge old.db --db new.db"), 0);
    assert_holds_the_old_rows("new.db", "t.name NOT GLOB 'sqlite_*' AND t.name <> 'sweeps'");
    assert_string_equal(db_text("new.db", "SELECT DISTINCT waived, stack IS NULL FROM faults"),
                        "0|1");
    assert_untouched("old.db");
}

static void writers_that_start_together_upgrade_it_once(void **state) {
    int64_t runs = db_number("old.db", "SELECT count(*) FROM runs");
    pid_t writers[4];
    for (int i = 0; i < COUNT_OF(writers); i++)
        writers[i] = aivsim_start(NULL, "run examples/add.aiv");
    for (int i = 0; i < COUNT_OF(writers); i++)
        assert_status(aivsim_wait(writers[i]), 0);
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM runs"), runs + COUNT_OF(writers));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        old_test(every_reader_answers_and_leaves_the_file_alone),
        old_test(a_writer_upgrades_it_whole),
        old_test(a_reader_sees_what_an_upgrade_would_give),
        old_test(it_merges_into_a_new_database),
        old_test(writers_that_start_together_upgrade_it_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
