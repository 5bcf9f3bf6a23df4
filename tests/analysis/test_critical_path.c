/* What must hold of waits and of the critical path, in random kernels and in every built-in
 * operator. Each kernel is a stream with a line for each instruction, so that one instruction can
 * be found on the path and made slower. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops/ops.h"
#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

#define DB "k.db"
#define PARAMETER(name) "(SELECT value FROM chip_parameters WHERE name = '" name "')"

static const char *const chips[] = {"950", "910b"};
static const char *const pipes[] = {"s", "v", "mte2", "mte3"};

static double run_cycles(const char *file, const char *options) {
    const Output *run = aivsim("run %s --timing-only --json %s", file, options);
    if (strcmp(json_text_at(run, "$.finished"), "1") != 0)
        fail_msg("%s%s%s", run->err, run->out, read_file(file, NULL));
    return json_number_at(run, "$.cycles");
}

static void assert_no_rows(const char *sql) {
    const char *rows = db_text(DB, "%s", sql);
    if (*rows)
        fail_msg("%s\ngives\n%s\nfor\n%s", sql, rows, read_file("k.aiv", NULL));
}

/* ---- The properties ---- */

/* A signal may be relayed. Each step on its way is a flag, a lock, a barrier or a SyncAll that
 * some pipe got past after the work had ended, and adds no more than its own delay. */
static void check_waits(void) {
    assert_no_rows(
        "WITH delays (name, cycles) AS (VALUES"
        "  ('wait_flag', " PARAMETER("signal_cycles") "), ('get_buf', " PARAMETER(
            "signal_cycles") "),"
                             "  ('barrier', " PARAMETER(
                                 "barrier_all_cycles") "),"
                                                       "  ('sync_all', " PARAMETER(
                                                           "barr"
                                                           "ier_"
                                                           "all_"
                                                           "cycl"
                                                           "es") " + 1 + " PARAMETER("sync_all_ns") " * " PARAMETER("clock_mhz") " / 1000.0))"
                                                                                                                                 "SELECT w.*, "
                                                                                                                                 "a.end_cycle "
                                                                                                                                 "FROM waits w "
                                                                                                                                 "JOIN "
                                                                                                                                 "instructions a"
                                                                                                                                 "  ON "
                                                                                                                                 "(a.run_id, "
                                                                                                                                 "a.core, "
                                                                                                                                 "a.pipe, "
                                                                                                                                 "a.number) = "
                                                                                                                                 "(w.run_id, "
                                                                                                                                 "awaited_core, "
                                                                                                                                 "awaited_pipe, "
                                                                                                                                 "awaited_number)"
                                                                                                                                 " WHERE "
                                                                                                                                 "a.is_sync OR "
                                                                                                                                 "a.start_cycle "
                                                                                                                                 "> w.end_cycle"
                                                                                                                                 "  OR "
                                                                                                                                 "(a.end_cycle > "
                                                                                                                                 "w.end_cycle "
                                                                                                                                 "AND cause <> "
                                                                                                                                 "'queue_full')"
                                                                                                                                 "  OR "
                                                                                                                                 "w.end_cycle - "
                                                                                                                                 "a.end_cycle > "
                                                                                                                                 "(SELECT "
                                                                                                                                 "total(cycles) "
                                                                                                                                 "FROM "
                                                                                                                                 "instructions i "
                                                                                                                                 "JOIN delays "
                                                                                                                                 "USING (name)"
                                                                                                                                 "     WHERE "
                                                                                                                                 "(i.run_id, "
                                                                                                                                 "i.core) = "
                                                                                                                                 "(a.run_id, "
                                                                                                                                 "a.core) AND "
                                                                                                                                 "i.start_cycle "
                                                                                                                                 "> a.end_cycle"
                                                                                                                                 "       AND "
                                                                                                                                 "(i.start_cycle "
                                                                                                                                 "<= w.end_cycle "
                                                                                                                                 "OR (name = "
                                                                                                                                 "'sync_all' AND "
                                                                                                                                 "cause = "
                                                                                                                                 "'barrier' AND "
                                                                                                                                 "i.number = "
                                                                                                                                 "w.number)))");
    /* Naming nothing is no way out: other than for issuing, a pipe waits for some work. */
    assert_no_rows("SELECT w.* FROM waits w JOIN instructions a USING (run_id, core, block)"
                   " WHERE awaited_number IS NULL AND cause = 'drain' AND NOT a.is_sync AND "
                   "a.end_cycle = w.end_cycle"
                   "   AND NOT EXISTS (SELECT 1 FROM instructions s WHERE (s.run_id, s.core) = "
                   "(w.run_id, w.core)"
                   "                   AND s.is_sync AND s.start_cycle = w.end_cycle)");
}

typedef struct Part {
    const char *pipe, *name, *source;
    double cycles;
} Part;

typedef ARRAY(Part) Path;

static Path read_path(void) {
    const Output *output = aivsim("query critical-path --csv --db " DB);
    assert_status(output, 0);
    Path path = {0};
    char *lines = strchr(output->out, '\n') + 1;
    for (char *line; *(line = strsep(&lines, "\n"));) {
        const char *cells[5];
        for (int i = 0; i < COUNT_OF(cells); i++)
            cells[i] = strsep(&line, ",");
        assert_true(
            ARRAY_PUSH(&path, (Part){cells[0], cells[1], cells[2], strtod(cells[4], NULL)}));
    }
    return path;
}

static void check_parts(const Path *path, double cycles) {
    double total = 0, of_pipe[COUNT_OF(pipes)] = {0};
    for (const Part *part = path->items; part < path->items + path->count; part++) {
        assert_true(part->cycles > 0);
        total += part->cycles;
        for (int pipe = 0; pipe < COUNT_OF(pipes); pipe++)
            of_pipe[pipe] += strcasecmp(part->pipe, pipes[pipe]) == 0 ? part->cycles : 0;
        if (strcmp(part->name, "(between blocks)") == 0)
            assert_true(db_number(DB, "SELECT max(blocks) FROM cores") > 1);
    }
    assert_int_equal(total, cycles);
    for (int pipe = 0; pipe < COUNT_OF(pipes); pipe++)
        assert_true(of_pipe[pipe] <=
                    db_number(DB, "SELECT total(busy_cycles) FROM pipes WHERE lower(pipe) = '%s'",
                              pipes[pipe]));
}

/* Has an instruction done twice, the second time once the first is over. */
static void write_slower(const char *text, int line, const char *pipe) {
    const char *start = text;
    while (--line > 0)
        start = strchr(start, '\n') + 1;
    const char *end = strchr(start, '\n') + 1;
    FILE *file = fopen("slower.aiv", "we");
    fwrite(text, 1, (size_t)(end - text), file);
    if (strcmp(pipe, "S") != 0)
        fprintf(file, "barrier %s\n", pipe);
    fputs(start, file);
    assert_int_equal(fclose(file), 0);
}

/* The two added instructions must be issued too. A long one has to cost more than that. */
static void check_slowing(const Path *path, double cycles, uint64_t *seed) {
    double issuing =
        db_number(DB, "SELECT " PARAMETER("issue_cycles") " + " PARAMETER("sync_issue_cycles"));
    for (int tried = 0; tried < 4 && path->count > 0; tried++) {
        const Part *part = &path->items[random_between(seed, 0, (int64_t)path->count - 1)];
        const char *line = text_after_prefix(part->source, "k.aiv:");
        if (!line)
            continue;
        write_slower(read_file("k.aiv", NULL), (int)strtol(line, NULL, 10), part->pipe);
        bool is_long = part->cycles > 100 && strcmp(part->pipe, "S") != 0;
        double slower = run_cycles("slower.aiv", "--trace none");
        if (slower <= cycles + (is_long ? issuing : 0))
            fail_msg("line %s is on the path, yet %g cycles become %g:\n%s", line, cycles, slower,
                     read_file("k.aiv", NULL));
    }
}

static void check_kernel(uint64_t *seed) {
    remove(DB);
    double cycles = run_cycles("k.aiv", "--db " DB);
    Path path = read_path();
    check_waits();
    check_parts(&path, cycles);
    check_slowing(&path, cycles, seed);
    free(path.items);
}

/* ---- The kernels ---- */

/* Races do not matter here, and a set always comes before its wait, so nothing is stuck. */
static void write_step(FILE *file, uint64_t *seed, bool has_locks, bool pending[4][4]) {
    int from = (int)random_between(seed, 0, 3), to = (from + (int)random_between(seed, 1, 3)) % 4;
    int bytes = 32 << random_between(seed, 0, 10), id = (int)random_between(seed, 0, 1);
    switch (random_between(seed, 0, has_locks ? 11 : 9)) {
    case 0: fprintf(file, "copy_in ub=0 gm=x+%d bytes=%d\n", from * 32768, bytes); break;
    case 1: fprintf(file, "copy_out gm=y ub=32768 bytes=%d\n", bytes); break;
    case 2: fprintf(file, "sqrt dtype=float32 dst=65536 a=0 count=%d\n", bytes / 4); break;
    case 3:
        fprintf(file, "duplicate dtype=float32 dst=98304 value=1 count=%d\n", bytes / 32);
        break;
    case 4: fprintf(file, "scalar ops=%d\n", bytes / 32); break;
    case 5: fprintf(file, "barrier %s\n", from ? pipes[from] : "all"); break;
    case 10:
    case 11:
        fprintf(file, "get_buf %s %d\nrls_buf %s %d\n", pipes[from], id, pipes[from], id);
        break;
    default:
        if (!pending[from][to])
            fprintf(file, "set_flag %s %s 0\n", pipes[from], pipes[to]);
        pending[from][to] = !pending[from][to] && id;
        if (!pending[from][to])
            fprintf(file, "wait_flag %s %s 0\n", pipes[from], pipes[to]);
    }
}

static void write_random_kernel(const char *chip, uint64_t *seed) {
    int cores = (int)random_between(seed, 1, 3), blocks = (int)random_between(seed, 1, 4);
    int phases = blocks <= cores ? (int)random_between(seed, 1, 3) : 1;
    FILE *file = fopen("k.aiv", "we");
    fprintf(file, "chip %s\nchip_set cores=%d queue_depth=%d\ngm x 131072\ngm y 32768 out\n", chip,
            cores, 2 << random_between(seed, 0, 4));
    for (int block = 0; block < blocks; block++) {
        bool pending[4][4] = {0};
        fprintf(file, "block %d\n", block);
        for (int phase = 0; phase < phases; phase++) {
            for (int64_t steps = random_between(seed, 1, 50); steps > 0; steps--)
                write_step(file, seed, strcmp(chip, "950") == 0, pending);
            fputs(phase + 1 < phases ? "sync_all\n" : "", file);
        }
    }
    assert_int_equal(fclose(file), 0);
}

static void random_kernels(void **state) {
    for (uint64_t trial = 1; trial <= 40; trial++) {
        uint64_t seed = trial;
        write_random_kernel(chips[trial % 2], &seed);
        check_kernel(&seed);
    }
}

static const char *problem_for(const char *op) {
    return strcmp(op, "jacobi") == 0      ? "--shape 4x8 --iterations 1"
           : strcmp(op, "diag_flat") == 0 ? "--shape 130 --cores 3"
           : strcmp(op, "diag_v2") == 0   ? "--shape 150x150 --cores 3"
                                          : "--shape 20000 --tile 1024 --cores 3";
}

static void built_in_operators(void **state) {
    uint64_t seed = 1;
    for (const AivOperator *const *op = builtin_operators; *op; op++)
        for (int chip = 0; chip < COUNT_OF(chips); chip++) {
            if (chip > 0 && strstr((*op)->summary, "(Ascend 950)"))
                continue;
            const Output *stream = aivsim("stream %s --chip %s %s", (*op)->name, chips[chip],
                                          problem_for((*op)->name));
            assert_status(stream, 0);
            /* Work that is done twice may change what is loaded. */
            for (char *at = (char *)stream->out; (at = strstr(at, " expect="));)
                memset(at, ' ', 1 + strcspn(at + 1, " \n"));
            write_file("k.aiv", stream->out);
            check_kernel(&seed);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(random_kernels),
        program_test(built_in_operators),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
