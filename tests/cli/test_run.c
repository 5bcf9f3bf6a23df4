/* The commands run, tiling and ops, and the help, as scripts and people use them. */
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/base/array.h"
#include "tests/support/program.h"

/* Fails unless the object at `path` has each of the keys, which are separated by spaces. */
static void assert_keys(const Output *out, const char *path, const char *keys) {
    for (int length = 0; *keys; keys += length + (keys[length] == ' ')) {
        length = strcspn(keys, " ");
        char member[64];
        snprintf(member, sizeof member, "\"%.*s\":", length, keys);
        assert_contains(json_text_at(out, path), member);
    }
}

static void the_json_of_a_run_agrees_with_the_database(void **state) {
    aivsim("run abs --shape 8");
    const Output *out = aivsim("run diag_flat --shape 10x10 --dtype fp16 --diagonal -2 --json");
    assert_status(out, 0);
    assert_string_equal(out->err, "");
    assert_keys(out, "$",
                "run_id op variant chip status verified cycles time_us blocks instructions tiling "
                "faults notes");
    assert_int_equal(json_number_at(out, "$.run_id"), 2);
    assert_contains(out->out, "\"status\":\"ok\",\"verified\":true");
    assert_string_equal(json_text_at(out, "$.outputs[0].shape"), "102x102");
    double cycles = json_number_at(out, "$.cycles");
    assert_true(fabs(json_number_at(out, "$.time_us") - cycles / 1650) < 1e-9);
    assert_int_equal(db_number("aivsim.db", "SELECT cycles FROM runs WHERE id = 2"), cycles);
    assert_string_equal(db_text("aivsim.db", "SELECT op, variant, chip, dtype, shape, command "
                                             "FROM runs WHERE id = 2"),
                        "diag_flat|simt|Ascend950PR_9589|float16|10x10|"
                        "aivsim run diag_flat --shape 10x10 --dtype fp16 --diagonal -2 --json");
    assert_int_equal(db_number("aivsim.db", "SELECT count(*) FROM instructions WHERE run_id = 2"),
                     json_number_at(out, "$.instructions"));
}

static void the_summary_answers_the_next_question(void **state) {
    const Output *out = aivsim("run diag_flat --shape 256 --cores 4 --tile 4096 --db 'my runs.db'");
    assert_status(out, 0);
    /* 256 x 256 floats are 256 KiB, in 16 tiles; two buffers of 4096 floats are 32,768 bytes. */
    const char *const parts[] = {
        "diag_flat (simt) on Ascend950PR_9589: x float32[256] -> y float32[256x256]",
        " cycles at 1650 MHz",
        "verified against the reference",
        "Bottleneck  Bound by ",
        "4 blocks, 16 tiles in all, key 3501",
        "32,768 of 188,416 bytes (17%)",
        "4 of 64 at work, 60 idle",
        "wrote 256 KiB",
        "\n  MTE3 ",
        "aivsim query stalls --run 1 --db 'my runs.db'"};
    for (int i = 0; i < COUNT_OF(parts); i++)
        assert_contains(out->out, parts[i]);
    assert_null(strchr(out->out, '\033'));
}

/* Each run is starved of one thing, whatever the fitted timing is. */
static void the_bottleneck_is_what_the_run_lacks(void **state) {
    static const char *const runs[][3] = {
        {"abs --shape 4000000 --chip-set hbm_gbps=50", "HBM bandwidth", "More cores will not"},
        {"abs --shape 4000000 --l2 warm --chip-set l2_gbps=50", "L2 bandwidth", "fewer bytes"},
        {"diag_flat --shape 1024 --threads 32", "the vector pipe", "less vector work"},
        {"diag_flat --shape 1024 --threads 32 --cores 2", "the vector pipe", "62 cores have none"},
        {"diag_flat --shape 1024 --threads 32 --cores 65", "slowest core", "multiple of 64"},
        {"nothing.aiv", "the launch", "fuse it"},
        {"count.aiv", "atomics", "more sectors"},
    };
    write_file("count.aiv", "blocks 4\ngm n 4 out dtype=uint32\n"
                            "simt f(gm u32 *n) { atomic_add(n, 1); }\ncall f threads=1024 n=n\n");
    write_file("nothing.aiv", "block all\nbarrier all\n");
    for (int i = 0; i < COUNT_OF(runs); i++) {
        const Output *out = aivsim("run %s --timing-only --trace none --json", runs[i][0]);
        assert_status(out, 0);
        assert_contains(json_text_at(out, "$.bottleneck"), runs[i][1]);
        assert_contains(json_text_at(out, "$.advice"), runs[i][2]);
    }
}

static void a_fault_is_printed_with_its_place_and_gives_status_1(void **state) {
    const Output *out = aivsim("run diag_flat --shape 100 --variant scatter");
    assert_status(out, 1);
    assert_contains(out->out, "error: UB address is not aligned (VEC_ERROR 340)\n  --> ");
    assert_contains(out->out, ", core 0, tile 0, pipe V, cycle ");
    assert_contains(out->out, "\n  help: ");
    assert_contains(out->out, "\n  kind: ub_misaligned\n");
    assert_contains(out->out, "none: the kernel stopped short");

    out = aivsim("run diag_flat --shape 100 --variant scatter --output y.npy --json");
    assert_status(out, 1);
    assert_keys(out, "$.faults[0]",
                "severity kind code core block tile pipe cycle address source message count");
    assert_contains(out->out, "\"kind\":\"ub_misaligned\",\"code\":\"340\",\"core\":0");
    assert_int_equal(json_number_at(out, "$.faults[0].address"), 404);
    assert_contains(out->out, "\"cycles\":null,\"time_us\":null");
    assert_false(file_exists("y.npy"));
}

static void a_warning_fails_a_run_only_on_request(void **state) {
    write_file("warns.aiv", "gm z 32 out\nblock all\ncopy_out gm=z ub=0 bytes=32\n");
    const Output *out = aivsim("run warns.aiv");
    assert_status(out, 0);
    assert_contains(out->out, "--> warns.aiv:3, core 0");
    assert_contains(out->out, "3 | copy_out gm=z ub=0 bytes=32");
    assert_status(aivsim("run warns.aiv --fail-on error"), 0);
    assert_status(aivsim("run warns.aiv --fail-on warning"), 1);
}

static void read_add_from_standard_input(void) {
    dup2(open("examples/add.aiv", O_RDONLY), STDIN_FILENO);
}

static void a_stream_needs_no_file_of_its_own(void **state) {
    const Output *out = aivsim_wait(aivsim_start(read_add_from_standard_input, "run - --json"));
    assert_string_equal(json_text_at(out, "$.cycles"),
                        json_text_at(aivsim("run examples/add.aiv --json"), "$.cycles"));
    assert_int_equal(unlink("examples"), 0);
    out = aivsim("run examples/faults/unaligned_fill.aiv --json");
    assert_string_equal(json_text_at(out, "$.faults[0].code"), "340");
    assert_status(aivsim("run unaligned_fill.aiv"), 2);
}

static void values_go_in_and_out_through_files(void **state) {
    const int16_t x[] = {7, -8}, y[] = {0, 7, 0, 0, 0, -8, 0, 0, 0};
    write_bytes("x.bin", x, sizeof x);
    assert_status(aivsim("run diag_flat --input x=x.bin --shape 2 --dtype int16 --diagonal 1 "
                         "--output y.npy"),
                  0);
    assert_status(aivsim("run diag_v2 --input y.npy --diagonal=1 --output y=back.bin"), 0);
    size_t bytes = 0;
    const char *npy = read_file("y.npy", &bytes);
    assert_memory_equal(npy + bytes - sizeof y, y, sizeof y);
    assert_memory_equal(read_file("back.bin", &bytes), x, sizeof x);
    assert_int_equal(bytes, sizeof x);
}

static void each_trace_level_stores_what_it_names(void **state) {
    aivsim("run abs --shape 1024 --cores 2 --tile 256 --trace none");
    aivsim("run abs --shape 1024 --cores 2 --tile 256 --trace tiles --timing-only");
    const Output *out = aivsim("run abs --shape 1024 --cores 2 --tile 256 --max-trace-rows 10");
    assert_contains(out->out, "Note  ");
    assert_null(strstr(out->out, "query stalls"));
    aivsim("run abs --shape 1024 --cores 2 --tile 256");
    assert_string_equal(
        db_text("aivsim.db",
                "SELECT (SELECT count(*) FROM tiles WHERE run_id = runs.id), "
                "EXISTS (SELECT 1 FROM instructions WHERE run_id = runs.id) FROM runs"),
        "0|0\n4|0\n4|0\n4|1");
    out =
        aivsim("query '-- as in a file\nSELECT count(*) AS n FROM tiles WHERE run_id = 2' --json");
    assert_int_equal(json_number_at(out, "$[0].n"), 4);
    assert_int_equal(db_number("aivsim.db", "SELECT count(DISTINCT cycles) FROM runs"), 1);
}

static void a_tiling_record_can_be_saved_and_run(void **state) {
    const Output *out = aivsim("tiling diag_flat --shape 100 --cores 5 --output t.bin --json");
    assert_status(out, 0);
    assert_keys(out, "$", "key blocks workspace tiling");
    assert_int_equal(json_number_at(out, "$.key"), 3501);
    assert_contains(json_text_at(out, "$.tiling"), "{\"numInput\":100,\"diagonal\":0,");
    assert_false(file_exists("aivsim.db"));
    assert_status(aivsim("tiling diag_flat --shape 65 --output /dev/stdout --json"), 2);
    out = aivsim("run diag_flat --shape 100 --tiling t.bin --json");
    assert_status(out, 0);
    assert_int_equal(json_number_at(out, "$.blocks"), 5);
}

static void a_refusal_names_its_cause_and_stores_nothing(void **state) {
    static const char *const refusals[][2] = {
        {"rum diag_flat", "did you mean 'run'"},
        {"run", "needs TARGET"},
        {"run diag_flot --shape 8", "did you mean 'diag_flat'"},
        {"run abs", "needs --shape"},
        {"run abs atan --shape 8", "unexpected argument 'atan'"},
        {"run abs --shape", "--shape needs a value"},
        {"run abs --shape --timing-only", "--shape needs a value"},
        {"run abs --shape 8 --soc_version=Ascend910B1", "did you mean '--chip'"},
        {"run examples/ascendc/add --const TILE=256,512", "`aivsim sweep` tries each"},
        {"run examples/ascendc/add/op_kernel/add.cpp --shape 8", "give the folder"},
        {"run abs --shap 8", "did you mean '--shape'"},
        {"run abs --shape 3x", "'3x' is not a shape"},
        {"run abs --shape 8 --dtype flaot", "'flaot'"},
        {"run atan --shape 8 --dtype int8", "does not take the type int8"},
        {"run abs --shape 8 --cores 1,2", "`aivsim sweep` takes lists"},
        {"run abs --shape 8 --diagonal 1", "no setting 'diagonal'"},
        {"run abs --shape 8 --variant fast", "has no variants"},
        {"run abs --shape 8 --set reserve", "NAME=VALUE"},
        {"run abs --shape 8 --chip 911", "unknown chip '911'"},
        {"run abs --shape 8 --chip-set cores=0", "cores must be"},
        {"run abs --shape 8 --l2 hot", "cold|warm"},
        {"run abs --shape 8 --keep-going=1", "takes no value"},
        {"run abs --input none.npy", "cannot read none.npy"},
        {"run abs --input text.npy", "text.npy"},
        {"run abs --input w=text.npy", "no input 'w'"},
        {"run abs --shape 8 --tiling text.npy", "has 6 bytes"},
        {"run abs --shape 8 --output none/y.npy", "cannot write none/y.npy"},
        {"run abs --shape 8 --output y.npy --timing-only", "needs values"},
        {"run abs --shape 8 --output ./aivsim.db", "would replace the database"},
        {"run abs --shape 8 --db text.npy", "not an aivsim database"},
        {"run examples/add.aiv --tile 8", "runs exactly as written"},
        {"tiling examples/add.aiv", "no host tiling"},
        {"tiling abs --shape 8 --db x.db", "an option of run"},
    };
    write_file("text.npy", "1,2,3\n");
    assert_status(aivsim("run abs --shape 8"), 0);
    size_t bytes = 0, bytes_after = 0;
    const char *before = read_file("aivsim.db", &bytes);
    for (int i = 0; i < COUNT_OF(refusals); i++) {
        const Output *out = aivsim("%s", refusals[i][0]);
        assert_status(out, 2);
        assert_string_equal(out->out, "");
        assert_contains(out->err, refusals[i][1]);
        assert_string_equal(strchr(out->err, '\n'), "\n");
    }
    assert_memory_equal(read_file("aivsim.db", &bytes_after), before, bytes);
    assert_int_equal(bytes_after, bytes);
    assert_string_equal(read_file("text.npy", NULL), "1,2,3\n");
}

static void text_from_a_file_cannot_steer_the_terminal(void **state) {
    static const char *const commands[] = {"cases e.csv",
                                           "run 'e\033[2J.aiv' --chip e.ini",
                                           "sweep 'e\033[2J.aiv' --chip e.ini",
                                           "chips e.ini --sources",
                                           "chips bad.ini",
                                           "explain e.log",
                                           "query runs"};
    write_file("e.csv", "testcase_name,op_name,input_shapes,input_dtypes\n"
                        "\"a\033[2J\nforged\",\"x\033[2J\nforged\",[1],int8\n");
    write_file("e\033[2J.aiv", "gm x 64\ncopy_in ub=4 gm=x bytes=32\n");
    write_file("e.ini", "base = 950\nname = e\033[2J\n");
    write_file("bad.ini", "base = e\033[2J\n");
    write_file("e.log", "error code = 340, fault kernel_name=e\007[2J, tid\n");
    for (int i = 0; i < COUNT_OF(commands); i++) {
        const Output *out = aivsim("%s", commands[i]);
        assert_contains(*out->err ? out->err : out->out, "[2J");
        assert_null(strpbrk(out->out, "\033\007") ?: strpbrk(out->err, "\033\007"));
        assert_null(strstr(out->err, "\nforged"));
    }
}

static void a_table_is_aligned_in_columns_and_not_in_bytes(void **state) {
    assert_status(aivsim("run abs --shape 8"), 0);
    assert_string_equal(
        aivsim("query \"SELECT '昇腾' AS chip, 1 AS n UNION ALL SELECT 'é', 2\"")->out,
        "chip  n\n昇腾  1\né     2\n");
}

static void a_refusal_is_a_document_too(void **state) {
    const char *const lines[] = {"run abs --json --shape '\"\xff'", "run abs --shap 8 --json"};
    for (int i = 0; i < COUNT_OF(lines); i++) {
        const Output *out = aivsim("%s", lines[i]);
        assert_status(out, 2);
        assert_int_equal(json_number_at(out, "$.exit_status"), 2);
        assert_contains(json_text_at(out, "$.error"), "--shape");
    }
    assert_false(file_exists("aivsim.db"));
}

/* With --help added, an example's options are read and nothing is run. */
static void check_examples(const char *help) {
    const char *example = strstr(help, "Examples:");
    assert_non_null(example);
    int count = 0;
    for (; (example = strstr(example + 1, "\n  aivsim ")); count++) {
        const char *arguments = example + strlen("\n  aivsim ");
        assert_status(aivsim("%.*s --help", (int)strcspn(arguments, "\n"), arguments), 0);
    }
    assert_true(count > 0);
}

static void every_command_has_help_examples_and_a_place_in_the_manuals(void **state) {
    const char *manual = aivsim("--manual")->out;
    const char *page = read_file(SOURCE_DIR "/docs/commands.md", NULL);
    const char *names = aivsim("--complete ''")->out;
    assert_contains(names, "\nrun\n");
    char name[32], entry[64];
    for (int used = 0; sscanf(names, "%31s%n", name, &used) == 1; names += used) {
        if (*name == '-')
            continue;
        const Output *help = aivsim("%s --help", name);
        assert_status(help, 0);
        assert_string_equal(aivsim("help %s", name)->out, help->out);
        check_examples(help->out);
        snprintf(entry, sizeof entry, ".SS \"aivsim %s ", name);
        assert_contains(manual, entry);
        snprintf(entry, sizeof entry, "| `%s", name);
        assert_contains(page, entry);
    }
    names = aivsim("--complete run --")->out;
    for (int used = 0; sscanf(names, "%31s%n", name, &used) == 1; names += used) {
        snprintf(entry, sizeof entry, "`%s", name);
        assert_contains(page, entry);
    }
    assert_string_equal(aivsim("--version")->out, "aivsim " AIVSIM_VERSION "\n");
}

static void completion_knows_options_and_their_values(void **state) {
    assert_string_equal(aivsim("--complete ti")->out, "tiling\n");
    assert_string_equal(aivsim("--complete run diag_")->out, "diag_flat\ndiag_v2\nFILE\n");
    assert_string_equal(aivsim("--complete run abs --tili")->out, "--tiling\n--tiling-load\n");
    assert_string_equal(aivsim("--complete run abs --l2 ''")->out, "cold\nwarm\n");
    assert_string_equal(aivsim("--complete run abs --dtype = bf")->out, "bfloat16\n");
    assert_string_equal(aivsim("--complete run diag_flat --variant sc")->out, "scatter\n");
    assert_string_equal(aivsim("--complete run abs --chip 910b")->out, "910b\nFILE\n");
    assert_string_equal(aivsim("--complete run abs --input ''")->out, "FILE\n");
    assert_string_equal(aivsim("--complete run abs --shape ''")->out, "");
    assert_string_equal(aivsim("--complete query stal")->out, "stalls\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(the_json_of_a_run_agrees_with_the_database),
        program_test(the_summary_answers_the_next_question),
        program_test(the_bottleneck_is_what_the_run_lacks),
        program_test(a_fault_is_printed_with_its_place_and_gives_status_1),
        program_test(a_warning_fails_a_run_only_on_request),
        program_test(a_stream_needs_no_file_of_its_own),
        program_test(values_go_in_and_out_through_files),
        program_test(each_trace_level_stores_what_it_names),
        program_test(a_tiling_record_can_be_saved_and_run),
        program_test(a_refusal_names_its_cause_and_stores_nothing),
        program_test(text_from_a_file_cannot_steer_the_terminal),
        program_test(a_table_is_aligned_in_columns_and_not_in_bytes),
        program_test(a_refusal_is_a_document_too),
        program_test(every_command_has_help_examples_and_a_place_in_the_manuals),
        program_test(completion_knows_options_and_their_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
