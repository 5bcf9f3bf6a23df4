/* What goes into the database comes out, and nothing that goes wrong harms what it holds. */
#include <linux/capability.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/base/text.h"
#include "tests/support/database.h"
#include "traces/spool_file.h"

#define SHORT_RUN "run examples/add.aiv"
#define LONG_RUN "run long.aiv --timing-only"

static int long_run_setup(void **state) {
    int failed = program_setup(state);
    write_file("long.aiv", "blocks 8\nrepeat 10000 as i\ntile i\n"
                           "duplicate dtype=int32 dst=0 value=0 count=8\nend\n");
    return failed;
}
#define long_run_test(test) cmocka_unit_test_setup_teardown(test, long_run_setup, program_teardown)

static void assert_sound(const char *run_ids) {
    assert_string_equal(db_text("aivsim.db", "PRAGMA integrity_check"), "ok");
    assert_string_equal(db_text("aivsim.db", "SELECT group_concat(id) FROM runs"), run_ids);
    assert_string_equal(
        db_text("aivsim.db", "SELECT run_id, count(*) FROM instructions GROUP BY 1"),
        db_text("aivsim.db", "SELECT id, instruction_count FROM runs"));
}

/* ---- Records ---- */

static InstructionRecord random_instruction(uint64_t *seed, int64_t number, const AivSite *sites) {
    InstructionRecord record = {number, .opcode = OP_COPY_IN};
    record.start_cycle = random_between(seed, 0, INT64_C(1) << random_between(seed, 0, 61));
    record.end_cycle = record.start_cycle + random_between(seed, 0, 300);
    record.bytes = random_between(seed, 0, INT64_C(1) << 40);
    record.site = &sites[random_between(seed, 0, 299)];
    record.core = (int32_t)random_between(seed, 0, 2);
    record.tile = (int32_t)random_between(seed, AIV_NO_TILE, 200);
    record.pipe = (uint8_t)random_between(seed, AIV_S, AIV_MTE3);
    return record;
}

static void load(Spool *spool) {
    AivError error;
    Store *store = store_open("aivsim.db", STORE_WRITE, &error);
    assert_true(spool_finish(spool, &(Outcome){0}, &error));
    assert_true(spool_file_load(spool_file(spool), store, 1, &error));
    store_close(store);
    spool_free(spool);
}

static void random_instructions_come_back_unchanged(void **state) {
    enum { COUNT = 20000, SEED = 7 };
    AivSite sites[300];
    for (int i = 0; i < COUNT_OF(sites); i++)
        sites[i] = (AivSite){"k.c", i};
    AivError error;
    Spool *spool = spool_new("aivsim.db", TRACE_INSTRUCTIONS, 0, &error);
    Sink sink = spool_sink(spool);
    for (int pass = 0; pass < 2; pass++) { /* a restart voids the first */
        sink.restart(sink.context);
        uint64_t seed = SEED + 1 - pass;
        for (int i = 0; i < COUNT; i++) {
            InstructionRecord record = random_instruction(&seed, i, sites);
            sink.instruction(sink.context, &record);
        }
    }
    load(spool);

    char *rows =
        (char *)db_text("aivsim.db", "SELECT core, ifnull(tile, -1), pipe, start_cycle, end_cycle,"
                                     " bytes, source FROM instructions ORDER BY number");
    uint64_t seed = SEED;
    for (int i = 0; i < COUNT; i++) {
        InstructionRecord in = random_instruction(&seed, i, sites);
        assert_string_equal(strsep(&rows, "\n"),
                            text_short("%d|%d|%s|%lld|%lld|%lld|k.c:%d", in.core, in.tile,
                                       pipe_name(in.pipe), (long long)in.start_cycle,
                                       (long long)in.end_cycle, (long long)in.bytes, in.site->line)
                                .text);
    }
    assert_null(rows);
}

static void two_records_of_a_tile_are_one_row(void **state) {
    AivError error;
    Spool *spool = spool_new("aivsim.db", TRACE_TILES, 0, &error);
    Sink sink = spool_sink(spool);
    sink.tile(sink.context, &(TileRecord){0, 1, 2, 100, 200, {1, 2, 3, 4}, 5, 6});
    sink.tile(sink.context, &(TileRecord){0, 1, 2, 700, 900, {10, 20, 30, 40}, 50, 60});
    load(spool);
    assert_string_equal(db_text("aivsim.db", "SELECT * FROM tiles"),
                        "1|0|1|2|100|900|11|22|33|44|55|66");
}

static void waits_add_up_to_each_pipes_total(void **state) {
    assert_status(aivsim("run examples/add_pipelined.aiv --timing-only"), 0);
    assert_string_equal(db_text("aivsim.db", "SELECT core, pipe, sum(end_cycle - start_cycle) "
                                             "FROM waits GROUP BY 1, 2"),
                        db_text("aivsim.db", "SELECT core, pipe, wait_cycles FROM pipes "
                                             "WHERE wait_cycles > 0 ORDER BY 1, 2"));
}

static void past_the_row_limit_less_is_kept_and_a_note_says_so(void **state) {
    static const char kept[] = "SELECT trace, (SELECT count(*) FROM tiles WHERE run_id = id),"
                               " (SELECT count(*) FROM instructions WHERE run_id = id) FROM runs";
    const char *run = "run examples/add_pipelined.aiv --timing-only --max-trace-rows";
    assert_contains(aivsim("%s 1000", run)->out, "only tiles were stored");
    assert_contains(aivsim("%s 100", run)->out, "no trace was stored");
    assert_string_equal(db_text("aivsim.db", kept), "tiles|512|0\nnone|0|0");
}

/* ---- Several processes ---- */

static void writers_that_start_together_all_succeed(void **state) {
    pid_t writers[6];
    for (int i = 0; i < COUNT_OF(writers); i++)
        writers[i] = aivsim_start(NULL, i < 2 ? LONG_RUN : SHORT_RUN);
    for (int i = 0; i < COUNT_OF(writers); i++)
        assert_status(aivsim_wait(writers[i]), 0);
    assert_sound("1,2,3,4,5,6");
}

static off_t file_bytes(const char *path) {
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    return file.st_size;
}

static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void a_writer_that_is_killed_leaves_whole_runs(void **state) {
    assert_status(aivsim(SHORT_RUN), 0);
    off_t bytes = file_bytes("aivsim.db");
    pid_t writer = aivsim_start(NULL, LONG_RUN);
    while (file_bytes("aivsim.db") == bytes && !has_ended(writer))
        usleep(200);
    kill(writer, SIGKILL);
    aivsim_wait(writer);
    bool committed = !file_exists("aivsim.db-journal");
    assert_status(aivsim("query runs"), 0);
    assert_sound(committed ? "1,2" : "1");
}

static void a_lock_that_is_never_released_is_reported(void **state) {
    AivError error;
    Store *holder = store_open("aivsim.db", STORE_WRITE, &error);
    Store *waiter = store_open("aivsim.db", STORE_WRITE, &error);
    waiter->patience_ms = 5;
    assert_true(store_begin(holder, &error));
    assert_false(store_begin(waiter, &error));
    assert_contains(error.message, "aivsim.db is locked by another process");
    store_close(holder);
    assert_true(store_begin(waiter, &error));
    store_close(waiter);
}

/* ---- A host that fails ---- */

static rlim_t room_bytes;

static void limit_file_size(void) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){room_bytes, room_bytes});
}

static void running_out_of_room_harms_nothing(void **state) {
    assert_status(aivsim(SHORT_RUN), 0);
    room_bytes = 500000; /* too little for the spool */
    assert_harmless_failure(limit_file_size, LONG_RUN, 3, "cannot write the trace", "aivsim.db");
    room_bytes = 4000000; /* and for the database */
    assert_harmless_failure(limit_file_size, LONG_RUN, 3, "aivsim.db: File too large", "aivsim.db");
    assert_false(file_exists("aivsim.db-journal"));
    assert_status(aivsim(SHORT_RUN), 0);
    assert_sound("1,2");
}

static void a_full_disk_is_called_that(void **state) {
    AivError error;
    Store *store = store_open("aivsim.db", STORE_WRITE, &error);
    assert_true(sql_run(store, "PRAGMA max_page_count = 1", SQL_NO_VALUES, &error));
    assert_false(
        sql_run(store, "INSERT INTO notes VALUES (1, 0, zeroblob(100000))", SQL_NO_VALUES, &error));
    assert_string_equal(error.message, "cannot write aivsim.db: the disk is full");
    store_close(store);
}

/* Makes permissions apply to root too. */
static void obey_permissions(void) {
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0);
}

static void a_read_only_folder_can_be_read_but_not_written(void **state) {
    assert_int_equal(mkdir("kept", 0755), 0);
    assert_status(aivsim(SHORT_RUN " --db kept/a.db"), 0);
    assert_int_equal(chmod("kept", 0555), 0);
    assert_harmless_failure(obey_permissions, SHORT_RUN " --db kept/a.db", 3,
                            "cannot write kept/a.db: Permission denied", "kept/a.db");
    assert_harmless_failure(obey_permissions, "report --db kept/a.db --output kept/r.html", 3,
                            "kept/r.html: Permission denied", "kept/a.db");
    assert_status(aivsim_wait(aivsim_start(obey_permissions, "query stalls --db kept/a.db")), 0);
    assert_int_equal(chmod("kept", 0755), 0);
}

static void assert_every_command_fails(int status, const char *cause) {
    static const char *const commands[] = {SHORT_RUN, "query summary", "report", "export"};
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_harmless_failure(NULL, commands[i], status, cause, "aivsim.db");
    assert_false(file_exists("report.html") || file_exists("trace.json"));
}

static void a_file_that_is_not_ours_is_left_alone(void **state) {
    db_change("aivsim.db", "CREATE TABLE runs (id); PRAGMA user_version = 1");
    assert_every_command_fails(2, "aivsim.db is not an aivsim database");
    write_file("aivsim.db", read_file("examples/add.c", NULL));
    assert_every_command_fails(2, "aivsim.db is not an aivsim database");
    write_file("aivsim.db", "x");
    assert_every_command_fails(2, "aivsim.db is not an aivsim database");
}

static void a_newer_format_is_left_alone(void **state) {
    db_change("aivsim.db", "PRAGMA user_version = 3");
    assert_every_command_fails(2, "has format 3, from a newer aivsim");
}

static void a_damaged_file_is_left_alone(void **state) {
    size_t bytes;
    char *whole = (char *)read_file("aivsim.db", &bytes);
    size_t page = (size_t)db_number("aivsim.db", "PRAGMA page_size");
    size_t root =
        (size_t)db_number("aivsim.db", "SELECT rootpage FROM sqlite_schema WHERE name = 'runs'");
    write_bytes("aivsim.db", whole, bytes / 2);
    assert_every_command_fails(3, "aivsim.db is damaged");
    write_bytes("aivsim.db", whole, 200);
    assert_every_command_fails(3, "aivsim.db is damaged");
    memset(whole + page * (root - 1), 0x55, page);
    write_bytes("aivsim.db", whole, bytes);
    assert_every_command_fails(3, "aivsim.db is damaged");
}

static void a_reader_makes_no_database(void **state) {
    const Output *output = aivsim("query runs");
    assert_status(output, 2);
    assert_contains(output->err, "there is no database aivsim.db");
    assert_false(file_exists("aivsim.db"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(random_instructions_come_back_unchanged),
        program_test(two_records_of_a_tile_are_one_row),
        program_test(waits_add_up_to_each_pipes_total),
        program_test(past_the_row_limit_less_is_kept_and_a_note_says_so),
        long_run_test(writers_that_start_together_all_succeed),
        long_run_test(a_writer_that_is_killed_leaves_whole_runs),
        program_test(a_lock_that_is_never_released_is_reported),
        long_run_test(running_out_of_room_harms_nothing),
        program_test(a_full_disk_is_called_that),
        program_test(a_read_only_folder_can_be_read_but_not_written),
        program_test(a_file_that_is_not_ours_is_left_alone),
        literal_runs_test(a_newer_format_is_left_alone),
        literal_runs_test(a_damaged_file_is_left_alone),
        program_test(a_reader_makes_no_database),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
