/* The text of source files, stored with the runs that name them. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/program.h"
#include "traces/source_files.h"

#define STREAM "gm x 32 dtype=float32\r\ncopy_in ub=0 gm=x bytes=32 # </script> 'é'\r\n"

static const char *kept(int run, const char *column) {
    return db_text("aivsim.db", "SELECT %s FROM source_files WHERE run_id = %d", column, run);
}

static void a_text_is_kept_once_through_runs_and_merges(void **state) {
    write_file("a:1.aiv", STREAM);
    write_file("b.aiv", STREAM);
    assert_status(aivsim("run a:1.aiv"), 0);
    assert_status(aivsim("run b.aiv --db other.db"), 0);
    write_file("b.aiv", STREAM "barrier all\n");
    assert_status(aivsim("run b.aiv --db other.db"), 0);
    assert_status(aivsim("merge other.db"), 0);
    assert_string_equal(kept(1, "file, text"), "a:1.aiv|" STREAM);
    assert_string_equal(kept(2, "file, text"), "b.aiv|" STREAM);
    assert_string_equal(kept(3, "text"), STREAM "barrier all\n");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM source_text_rows"), 2);
    assert_status(aivsim("report"), 0);
    assert_contains(read_file("report.html", NULL), "# \\u003c/script> 'é'");
}

static void a_built_in_operator_has_its_own_source_in_any_folder(void **state) {
    mkdir("ops", 0777);
    mkdir("ops/diag_flat", 0777);
    write_file("ops/diag_flat/kernel.c", "something else");
    assert_status(aivsim("run diag_flat --shape 100 --variant scatter --trace none"), 1);
    assert_string_equal(kept(1, "text"), read_file(SOURCE_DIR "/ops/diag_flat/kernel.c", NULL));
    assert_status(aivsim("run diag_flat --shape 100 --trace tiles"), 0);
    assert_string_equal(kept(2, "count(*)"), "0");
}

static char *spaces(size_t count) {
    char *text = calloc(count + 1, 1);
    assert_non_null(text);
    return memset(text, ' ', count);
}

static void the_limit_of_a_file_is_exact(void **state) {
    char *text = spaces(MAX_SOURCE_FILE_BYTES + 1);
    memcpy(text, STREAM, sizeof STREAM - 1);
    for (int extra = 0; extra <= 1; extra++) {
        write_bytes("long.aiv", text, MAX_SOURCE_FILE_BYTES + extra);
        assert_status(aivsim("run long.aiv"), 0);
    }
    free(text);
    assert_string_equal(kept(1, "length(CAST(text AS BLOB)), missing"), "1048576|null");
    assert_string_equal(kept(2, "text, missing"), "null|it is larger than 1 MiB");
}

/* Its one instruction is called from many files, and it changes one of them as it runs. */
static const char operator_source[] =
    "#include <aivsim/operator.h>\n"
    "#include <stdio.h>\n"
    "#define FROM(file) {file, 1, AIV_SITE_CALLED}\n"
    "static bool tiling(const AivProblem *p, AivPlan *plan, AivError *e) {\n"
    "    plan->blocks = 1;\n"
    "    return !fclose(fopen(\"edited.h\", \"w\"));\n"
    "}\n"
    "static void kernel(AivKernel *k) {\n"
    "    static const AivSite sites[] = {FROM(\"op.c\"), FROM(\"edited.h\"), FROM(\"gone.h\"),\n"
    "        FROM(\"examples\"), FROM(\"z0\"), FROM(\"z1\"), FROM(\"z2\"), FROM(\"z3\"),\n"
    "        FROM(\"z4\"), FROM(\"z5\"), FROM(\"z6\"), {\"z7\", 1}};\n"
    "    (aiv_pipe_barrier)((AivCall){k, sites}, AIV_ALL);\n"
    "}\n"
    "AIV_OPERATOR = {.name = \"op\", .summary = \"\", .inputs = {\"x\"}, .outputs = {\"y\"},\n"
    "                .tiling = tiling, .kernel = kernel};\n";

static void callers_are_kept_and_what_is_missing_says_why(void **state) {
    char *text = spaces(MAX_SOURCE_FILE_BYTES);
    for (char name[] = "z0"; name[1] < '8'; name[1]++)
        write_file(name, text);
    free(text);
    write_file("op.c", operator_source);
    aivsim("run op.c --shape 8");
    assert_string_equal(
        db_text("aivsim.db", "SELECT file, missing FROM source_files WHERE text IS NULL"),
        "edited.h|it has changed since it was compiled\n"
        "examples|it is not a regular file\n"
        "gone.h|cannot read gone.h: No such file or directory\n"
        "z7|the run's files come to more than 8 MiB");
    assert_string_equal(db_text("aivsim.db", "SELECT text FROM source_files WHERE file = 'op.c'"),
                        operator_source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_text_is_kept_once_through_runs_and_merges),
        program_test(a_built_in_operator_has_its_own_source_in_any_folder),
        program_test(the_limit_of_a_file_is_exact),
        program_test(callers_are_kept_and_what_is_missing_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
