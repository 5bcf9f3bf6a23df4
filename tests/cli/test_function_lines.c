/* The view inside vector functions: where a call's cycles go. */
#include <stdio.h>

#include "sim/base/array.h"
#include "sim/base/text.h"
#include "tests/support/program.h"

#define DB "aivsim.db"

static const char stream[] = "chip 950\n"
                             "blocks 2\n"
                             "gm x 65536 dtype=int32\n"
                             "buffer a 0 65536\n"
                             "buffer b 65536 65536\n"
                             "simt threads(ub i32 *a, gm i32 *x, i32 indirect) {\n"
                             "    i32 at = tid;\n"
                             "    if (indirect) at = tid + (%s & 0);\n"
                             "    a[at * 64] = at;\n" /* 9 */
                             "    barrier();\n"
                             "    if (at %% 4 == 0)\n"
                             "        a[at] = at * at + 7;\n" /* 12 */
                             "}\n"
                             "simd registers(ub f32 *to, ub f32 *from) {\n"
                             "    for (i32 i = 0; i < 32; i++) {\n"
                             "        vec f32 v = load(from + i * 64);\n"
                             "        v = v / (v / (v / (v / v)));\n" /* 17 */
                             "        store(to + i * 64, v);\n"
                             "    }\n"
                             "}\n"
                             "duplicate dtype=float32 dst=a value=1 count=16384\n"
                             "repeat 3\n"
                             "call threads threads=256 a=a x=x indirect=1\n"
                             "call registers to=b from=a\n"
                             "end\n";

static void assert_lines_add_up(void) {
    static const char sql[] = "SELECT core, %s, sum(%s), sum(conflict_cycles) FROM %s"
                              " AND run_id = (SELECT max(id) FROM runs) GROUP BY 1, 2";
    const char *calls =
        db_text(DB, sql, "source", "end_cycle - start_cycle", "instructions WHERE name = 'call'");
    assert_true(*calls);
    assert_string_equal(db_text(DB, sql, "call_source", "cycles", "function_lines WHERE 1"), calls);
    assert_int_equal(db_number(DB, "SELECT count(*) FROM function_lines WHERE cycles < 0"), 0);
}

static double of_line(const char *column, int line) {
    const Output *out = aivsim("query functions --json");
    for (int i = 0; i < json_length_at(out, "$"); i++)
        if (text_has_suffix(json_text_at(out, text_short("$[%d].source", i).text),
                            text_short(":%d", line).text))
            return json_number_at(out, text_short("$[%d].%s", i, column).text);
    fail_msg("no line %d in %s", line, out->out);
    return 0;
}

/* An address that comes from memory is timed by the threads themselves, and any other by a walk. */
static void each_line_is_charged_with_what_it_does(void **state) {
    const char *const offsets[] = {"tid", "x[tid]"}, *const modes[] = {"", "--timing-only"};
    for (int i = 0; i < 4; i++) {
        char text[sizeof stream + 16];
        snprintf(text, sizeof text, stream, offsets[i / 2]);
        write_file("k.aiv", text);
        const Output *traced = aivsim("run k.aiv --json %s", modes[i % 2]);
        assert_status(traced, 0);
        assert_lines_add_up();
        assert_true(of_line("divergence_pct", 9) == 0);
        assert_true(of_line("divergence_pct", 12) == 75);
        assert_true(of_line("conflict_cycles", 9) > 0 && of_line("conflict_cycles", 12) == 0);
        assert_true(of_line("cycles", 9) > 4 * of_line("cycles", 12));
        assert_true(of_line("share_pct", 17) > 50);
        /* Calls after the first come from a memo. */
        assert_int_equal(of_line("operations", 17), 2 * 3 * 32 * 4);
        assert_int_equal(of_line("operations", 24), 2 * 3);
        assert_string_equal(json_text_at(aivsim("run k.aiv --json --trace none"), "$.cycles"),
                            json_text_at(traced, "$.cycles"));
    }
}

/* The store ends last in each pass, but it is the one load port that sets the pace. */
static void a_register_loop_is_charged_to_its_busiest_port(void **state) {
    write_file("k.aiv", "chip 950\n"
                        "buffer a 0 65536\n"
                        "buffer b 65536 65536\n"
                        "simd sum(ub f32 *to, ub f32 *from) {\n"
                        "    for (i32 i = 0; i < 200; i++) {\n"
                        "        vec f32 p = load(from + i * 64), q = load(from + i * 64 + 64);\n"
                        "        vec f32 r = load(from + i * 64 + 128);\n"
                        "        store(to + i * 64, p + q + r);\n"
                        "    }\n"
                        "}\n"
                        "call sum to=b from=a\n");
    assert_status(aivsim("run k.aiv"), 0);
    assert_float_equal(of_line("cycles", 6) / of_line("cycles", 7), 2, 0.02);
    assert_true(of_line("cycles", 7) > of_line("cycles", 8));
}

static void hot_lines_divides_a_call_and_keeps_its_sum(void **state) {
    const char *const runs[] = {"diag_flat --shape 300", "diag_flat --shape 40 --cores 1",
                                "diag_flat --shape 99 --variant scatter --keep-going",
                                "examples/faults/simt_store_outside_ub_fixed.aiv"};
    for (int i = 0; i < COUNT_OF(runs); i++) {
        aivsim("run %s", runs[i]);
        assert_lines_add_up();
    }
    aivsim("run %s", runs[0]);
    const Output *out = aivsim("query hot-lines --json");
    assert_contains(out->out, "select_elements");
    double cycles = 0;
    for (int i = 0; i < json_length_at(out, "$"); i++)
        cycles += json_number_at(out, text_short("$[%d].cycles", i).text);
    assert_true(cycles == db_number(DB, "SELECT sum(end_cycle - start_cycle) FROM instructions"
                                        " WHERE run_id = 5 AND NOT is_sync"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(each_line_is_charged_with_what_it_does),
        program_test(a_register_loop_is_charged_to_its_busiest_port),
        program_test(hot_lines_divides_a_call_and_keeps_its_sum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
