/* No run beats the time that its bytes need on the links, in L2 and in HBM. The kernels are random,
 * and touch no byte twice, so the test knows what they move without asking the simulator. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/machine.h"

enum { RUNS = 150, STEP_BYTES = 1 << 20, MOST_STEPS = 4 };

typedef struct Moved {
    int64_t read, written;
} Moved;

/* Only the first `busy` threads work, so a sample of the warps would miss most of the bytes. */
static const char functions[] =
    "simt fill(gm u32 *y, u32 count, u32 busy, u32 step) {\n"
    "  if (tid < busy) for (u32 i = tid; i < count; i += busy) y[i * step] = i;\n}\n"
    "simt sum(ub u32 *out, gm u32 *x, u32 count, u32 busy, u32 step) {\n"
    "  u32 total = 0;\n"
    "  if (tid < busy) for (u32 i = tid; i < count; i += busy) total += x[i * step];\n"
    "  out[tid] = total;\n}\n";

static Moved print_step(FILE *out, uint64_t *seed, bool has_simt, int64_t offset) {
    bool writes = random_between(seed, 0, 1);
    int64_t bytes;
    if (has_simt && random_between(seed, 0, 1)) {
        int count = (int)random_between(seed, 1, 6000),
            threads = (int)random_between(seed, 1, 1024);
        fprintf(out, "call %s+%ld threads=%d count=%d busy=%d step=%d\n",
                writes ? "fill y=y" : "sum out=131072 x=x", (long)offset, threads, count,
                (int)random_between(seed, (threads + 7) / 8, threads),
                (int)random_between(seed, 1, 3));
        bytes = 4 * (int64_t)count;
    } else {
        int length = (int)random_between(seed, 1, 4000), bursts = (int)random_between(seed, 1, 16);
        fprintf(out, "copy_%s+%ld bytes=%d bursts=%d gm_gap=%d l2=%s\n",
                writes ? "out ub=0 gm=y" : "in ub=65536 gm=x", (long)offset, length, bursts,
                (int)random_between(seed, 0, 1) * 700,
                random_between(seed, 0, 3) ? "normal" : "bypass");
        bytes = (int64_t)length * bursts;
    }
    fputs("barrier all\n", out);
    return (Moved){writes ? 0 : bytes, writes ? bytes : 0};
}

/* One resource at a time is made slow enough to be the limit, with no penalty to hide behind. */
static void slow_down(Chip *chip, uint64_t *seed) {
    chip->unaligned_factor = 1;
    chip->hbm_turn_factor = 0;
    double *const rates[] = {&chip->hbm_gbps, &chip->l2_gbps, &chip->core_read_rate,
                             &chip->core_write_rate};
    *rates[random_between(seed, 0, COUNT_OF(rates) - 1)] = (double)random_between(seed, 1, 4);
}

/* Returns the floor's share of the run. */
static double check_random_run(uint64_t *seed) {
    bool is_950 = random_between(seed, 0, 2);
    Trial *trial = trial_new(is_950 ? "950" : "910b");
    const Chip *chip = &trial->chip;
    slow_down(&trial->chip, seed);
    trial->options.timing_only = random_between(seed, 0, 1);
    int blocks = (int)random_between(seed, 1, 6);

    char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    int tensor_bytes = blocks * MOST_STEPS * STEP_BYTES;
    fprintf(out, "blocks %d\ngm x %d dtype=uint8\ngm y %d out dtype=uint8\n%s", blocks,
            tensor_bytes, tensor_bytes, functions);
    fputs("duplicate dst=0 value=1 count=16384\nbarrier all\n", out);
    Moved all = {0};
    double floor = 0;
    for (int block = 0; block < blocks; block++) {
        fprintf(out, "block %d\n", block);
        Moved own = {0};
        for (int64_t step = random_between(seed, 0, MOST_STEPS - 1); step < MOST_STEPS; step++) {
            Moved moved = print_step(out, seed, is_950, (block * MOST_STEPS + step) * STEP_BYTES);
            own = (Moved){own.read + moved.read, own.written + moved.written};
        }
        floor = fmax(floor, fmax((double)own.read / chip->core_read_rate,
                                 (double)own.written / chip->core_write_rate));
        all = (Moved){all.read + own.read, all.written + own.written};
    }
    assert_int_equal(fclose(out), 0);
    double cycles_a_ns = (double)chip->clock_mhz / 1000;
    floor = fmax(floor, (double)all.read / chip->hbm_gbps * cycles_a_ns);
    floor = fmax(floor, (double)(all.read + all.written) / chip->l2_gbps * cycles_a_ns);

    trial_run_stream(trial, text);
    assert_no_fault(trial);
    const Totals *totals = &trial->outcome.totals;
    if ((double)totals->cycles < floor || totals->memory.read_bytes < all.read ||
        totals->memory.write_bytes < all.written)
        fail_msg("%ld cycles for a floor of %.0f, with %ld bytes read of %ld and %ld written of "
                 "%ld:\n%s",
                 (long)totals->cycles, floor, (long)totals->memory.read_bytes, (long)all.read,
                 (long)totals->memory.write_bytes, (long)all.written, text);
    double share = floor / (double)totals->cycles;
    free(text);
    trial_free(trial);
    return share;
}

static void no_run_beats_its_floor(void **state) {
    uint64_t seed = 11;
    int close_runs = 0;
    for (int run = 0; run < RUNS; run++)
        close_runs += check_random_run(&seed) > 0.8;
    assert_true(close_runs > RUNS / 10); /* so the floor is no idle bound */
}

static void writes_that_overflow_l2_wait_for_hbm(void **state) {
    enum { BYTES = 64 << 20 };
    Trial *trial = trial_new("910b");
    trial->chip.l2_bytes = 1 << 20;
    trial->chip.hbm_gbps = 100;
    trial->options.timing_only = true;
    trial_run_stream(
        trial,
        "blocks 32\ngm y 0x4000000 out\nduplicate dst=0 value=1 count=16384\n"
        "barrier all\nrepeat 32 as i\ncopy_out ub=0 gm=y+(32*block+i)*65536 bytes=65536\nend");
    double floor_us = (double)(BYTES - trial->chip.l2_bytes) / 100 / 1000;
    assert_true(chip_microseconds(&trial->chip, trial->outcome.totals.cycles) >= floor_us);
    trial_free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_run_beats_its_floor),
        cmocka_unit_test(writes_that_overflow_l2_wait_for_hbm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
