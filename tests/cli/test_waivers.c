/* Waived faults, and those that only follow from another. */
#include <string.h>

#include "tests/support/program.h"

static void write_stream(void) {
    write_file("k.aiv", "gm x 512\n"
                        "buffer first 0 256\n"
                        "buffer second 256 256\n"
                        "copy_in ub=first gm=x bytes=512\n"
                        "duplicate dtype=float32 dst=second value=0 count=64\n");
}

static void a_consequence_is_folded_under_its_cause(void **state) {
    write_stream();
    const Output *out = aivsim("run k.aiv");
    assert_contains(out->out, "leads to: race at k.aiv:5");
    assert_null(strstr(out->out, "error: race"));
    assert_string_equal(db_text("aivsim.db", "SELECT kind, follows FROM faults"),
                        "buffer_overrun|null\nrace|0");
}

static void only_what_is_named_is_waived(void **state) {
    static const struct {
        const char *waivers;
        int waived;
    } cases[] = {
        {"--waive buffer_overrun", 1},
        {"--waive buffer_overrun@k.aiv:4 --waive race@k.aiv:4", 2},
        {"--waive buffer_overrun@k.aiv:5 --waive race@.aiv", 0},
        {"--waivers saved.txt", 2},
    };
    write_stream();
    write_file("saved.txt", "\xef\xbb\xbf# known\r\n\r\nRace @ ./k.aiv\r\nbuffer-overrun # old");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Output *out = aivsim("run k.aiv --json %s", cases[i].waivers);
        assert_status(out, cases[i].waived < 2);
        assert_int_equal(json_length_at(out, "$.faults"), 2);
        assert_int_equal(json_number_at(aivsim("query summary --json"), "$[0].errors"),
                         2 - cases[i].waived);
    }
    write_file("typo.txt", "race\nrase@k.aiv\n");
    assert_contains(aivsim("run k.aiv --waivers typo.txt")->err, "typo.txt:2: 'rase' is no kind");
}

static void a_waived_point_can_win_a_sweep(void **state) {
    const char *sweep = "sweep diag_flat --shape 100 --variant scatter --cores 1,2";
    assert_status(aivsim("%s", sweep), 1);
    assert_status(aivsim("%s --waive ub_misaligned", sweep), 0);
}

static const char *advice_of(const char *arguments) {
    assert_status(aivsim("run %s --timing-only --trace none", arguments), 0);
    return db_text("aivsim.db", "SELECT advice FROM runs ORDER BY id DESC LIMIT 1");
}

static void advice_leaves_out_what_is_set(void **state) {
    assert_contains(advice_of("abs --shape 4000000"), "keep the data in L2");
    assert_null(strstr(advice_of("abs --shape 40000000 --l2 warm"), "keep the data in L2"));
    assert_contains(advice_of("diag_flat --shape 1024 --tile 4096 --variant fill --buffers 1"),
                    "two buffers");
    assert_null(
        strstr(advice_of("diag_flat --shape 1024 --tile 4096 --variant fill"), "two buffers"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        program_test(a_consequence_is_folded_under_its_cause),
        program_test(only_what_is_named_is_waived),
        program_test(a_waived_point_can_win_a_sweep),
        program_test(advice_leaves_out_what_is_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
