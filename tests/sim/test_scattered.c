/* Races among tiny accesses strewn over GM, which the checks keep in forms of their own. */
#include <stdio.h>

#include "tests/support/machine.h"
#include "tests/support/program.h"

enum { BLOCKS = 4, BURSTS = 2000, PITCH = 32 };

/* Each block copies 3 bytes of every 32, at its own 8. Much later, block 0 touches some bytes. */
static void a_late_access_races_with_exactly_the_bytes_of_others(void **state) {
    Trial *trial = trial_new("950");
    uint64_t seed = 5;
    int races = 0;
    for (int run = 0; run < 60; run++) {
        bool first_writes = run % 2, late_writes = run % 4 < 2;
        int start = (int)random_between(&seed, 0, BURSTS * PITCH),
            bytes = (int)random_between(&seed, 1, 6);
        char text[512];
        snprintf(text, sizeof text,
                 "blocks %d\ngm y 0x20000 out\nduplicate dst=0 value=1 count=16384\nbarrier all\n"
                 "copy_%s ub=0 gm=y+8*block bytes=3 bursts=%d gm_gap=%d\nbarrier all\n"
                 "block 0\nscalar ops=1000000\nduplicate dst=0 value=3.3 count=8\nbarrier all\n"
                 "copy_%s ub=0 gm=y+%d bytes=%d\n",
                 BLOCKS, first_writes ? "out" : "in", BURSTS, PITCH - 3, late_writes ? "out" : "in",
                 start, bytes);
        trial_run_stream(trial, text);
        bool meets = false;
        for (int at = start; at < start + bytes && at < BURSTS * PITCH; at++)
            meets |= at % PITCH >= 8 && at % 8 < 3;
        if (meets && (first_writes || late_writes)) {
            assert_in_range(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->address, start,
                            start + bytes - 1);
            races++;
        } else {
            assert_no_fault(trial);
        }
    }
    assert_true(races > 10);
    trial_free(trial);
}

/* Threads write columns, and then thread 5 touches an element that one of them wrote. */
static void a_thread_meets_an_early_scattered_write(void **state) {
    Trial *trial = trial_new("950");
    uint64_t seed = 6;
    for (int run = 0; run < 20; run++) {
        int owner = run % 4 ? (int)random_between(&seed, 6, 255) : 5,
            column = (int)random_between(&seed, 0, 19);
        char text[512], rival[32];
        snprintf(text, sizeof text,
                 "gm y 256*64*4 out\nsimt f(gm u32 *y, u32 at) {\n"
                 "for (u32 c = 0; c < 20; c += 1) y[tid * 64 + 2 * c] = 1;\n"
                 "if (tid == 5) y[at] = %s;\n}\ncall f threads=256 y=y at=%d\n",
                 run % 2 ? "2" : "y[at] + 1", owner * 64 + 2 * column);
        trial_run_stream(trial, text);
        snprintf(rival, sizeof rival, "thread %d writes it", owner);
        if (owner == 5)
            assert_no_fault(trial);
        else
            assert_contains(assert_fault(trial, FAULT_RACE, SEVERITY_ERROR)->message, rival);
    }
    trial_free(trial);
}

static void a_transpose_takes_little_more_memory_than_its_output(void **state) {
    if (sizeof(SANITIZER_FLAG EMULATOR) > 1)
        skip(); /* their own memory would count */
    write_file("t.aiv",
               "blocks 64\ngm x 2048*2048*4\ngm y 2048*2048*4 out\n"
               "simt f(gm f32 *y, gm f32 *x, u32 b) {\n"
               "  for (u32 r = b; r < 2048; r += 64)\n"
               "    for (u32 c = tid; c < 2048; c += threads) y[c * 2048 + r] = x[r * 2048 + c];\n"
               "}\ncall f threads=1024 y=y x=x b=block\n");
    const Output *out = aivsim("run t.aiv");
    assert_status(out, 0);
    assert_in_range(out->peak_memory_bytes, 16 << 20, 150 * 1000 * 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_access_races_with_exactly_the_bytes_of_others),
        cmocka_unit_test(a_thread_meets_an_early_scattered_write),
        program_test(a_transpose_takes_little_more_memory_than_its_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
