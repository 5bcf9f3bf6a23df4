/* The shortcuts change no cycle and hide no fault: random kernels give what the plain path does. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/machine.h"

enum { REGIONS = 6, REGION_BYTES = 2048 };

/* Writes a kernel that orders every conflict between regions of UB, but perhaps for three. */
typedef struct Writer {
    FILE *out;
    uint64_t seed;
    int64_t orders_left; /* before those that are left out */
    unsigned unseen[REGIONS][2]
                   [PIPE_COUNT]; /* whose reads and writes a pipe is not ordered after */
    int64_t stored_bytes;
} Writer;

static int pick(Writer *writer, int count) {
    return (int)random_between(&writer->seed, 0, count - 1);
}

static void order(Writer *writer, AivPipe from, AivPipe to) {
    const char *first = pipe_name(from), *second = pipe_name(to);
    for (int region = 0; region < REGIONS; region++)
        for (int write = 0; write < 2; write++)
            writer->unseen[region][write][to] &= ~(1U << from);
    if ((from == AIV_S && to == AIV_S) || llabs(writer->orders_left--) <= 1)
        return;
    if (from == to)
        fprintf(writer->out, "barrier %s\n", first);
    else
        fprintf(writer->out, "set_flag %s %s 0\nwait_flag %s %s 0\n", first, second, first, second);
}

static void use(Writer *writer, AivPipe pipe, int region, bool write) {
    unsigned(*unseen)[PIPE_COUNT] = writer->unseen[region];
    for (AivPipe from = AIV_S; from < AIV_ALL; from++)
        if ((unseen[true][pipe] | (write ? unseen[false][pipe] : 0)) >> from & 1)
            order(writer, from, pipe);
}

static void used(Writer *writer, AivPipe pipe, int region, bool write) {
    for (AivPipe other = AIV_S; other < AIV_ALL; other++)
        writer->unseen[region][write][other] |= 1U << pipe;
}

static void write_work(Writer *writer, AivPipe pipe, int region, int source) {
    bool write = pipe == AIV_S ? pick(writer, 2) : pipe != AIV_MTE3;
    if (pick(writer, 8) == 0)
        fprintf(writer->out, "scalar ops=%d+block*7\n", pick(writer, 300));
    int at = region * REGION_BYTES + 32 * pick(writer, 4), pieces = pick(writer, 3) ? 1 : 31;
    use(writer, pipe, region, write);
    if (pipe == AIV_V)
        use(writer, pipe, source, false);
    switch (pipe) {
    case AIV_S:
        fprintf(writer->out, write ? "scalar_store ub=a+%d value=1\n" : "scalar_load ub=a+%d\n",
                at);
        break;
    case AIV_V:
        fprintf(writer->out,
                "abs dst=a+%d a=a+%d repeats=%d mask=8 dst_repeat_stride=64 a_repeat_stride=64\n",
                at, source * REGION_BYTES, pieces);
        used(writer, pipe, source, false);
        break;
    case AIV_MTE2:
        fprintf(writer->out, "copy_in ub=a+%d gm=x+%d bytes=32 bursts=%d ub_gap=32\n", at,
                4 * pick(writer, 2), pieces);
        break;
    default:
        fprintf(writer->out,
                "copy_out ub=a+%d gm=y+block*2000000+%d bytes=32 bursts=%d ub_gap=32\n", at,
                (int)writer->stored_bytes, pieces);
        writer->stored_bytes += 32 * pieces;
    }
    used(writer, pipe, region, write);
}

/* The last block's buffer may be too short. A pipe may go on alone for longer than is remembered.
 */
static char *random_kernel(uint64_t seed) {
    char *text;
    size_t bytes;
    Writer writer = {open_memstream(&text, &bytes), seed};
    writer.orders_left = pick(&writer, 3) ? pick(&writer, 20) : -2;
    fprintf(writer.out,
            "blocks 2\ngm x 4096\ngm y 4000000 out\nbuffer a 0 %d-block*%d\n"
            "duplicate dst=0 value=1 count=%d\nbarrier all\n",
            REGIONS * REGION_BYTES, pick(&writer, 4) ? 0 : REGION_BYTES - 32,
            (REGIONS - 1) * REGION_BYTES / 4);
    for (int step = 0; step < 30; step++) {
        AivPipe pipe = pick(&writer, PIPE_COUNT);
        int region = pick(&writer, REGIONS), source = (region + 1 + pick(&writer, 5)) % REGIONS;
        int64_t orders_left = writer.orders_left;
        for (int left = pick(&writer, 20) ? 1 : pick(&writer, 200); left > 0; left--) {
            write_work(&writer, pipe, region, source);
            if (left > 1 && orders_left > 0 && writer.orders_left > 0)
                writer.orders_left = orders_left;
        }
    }
    fclose(writer.out);
    return text;
}

static void count_restart(void *count) {
    ++*(int *)count;
}

static void assert_same_outcome(const Outcome *quick, const Outcome *plain) {
    assert_int_equal(quick->totals.cycles, plain->totals.cycles);
    assert_int_equal(quick->totals.ub_touched_bytes, plain->totals.ub_touched_bytes);
    assert_memory_equal(&quick->totals.timeline, &plain->totals.timeline, sizeof(Timeline));
    assert_memory_equal(quick->cores.items, plain->cores.items,
                        plain->cores.count * sizeof(CoreTotals));
    for (int64_t block = 0; plain->totals.has_values && block < 2; block++) {
        static uint8_t stored[2][1 << 18];
        outcome_read(quick, 1, block * 2000000, sizeof *stored, stored[0]);
        outcome_read(plain, 1, block * 2000000, sizeof *stored, stored[1]);
        assert_memory_equal(stored[0], stored[1], sizeof *stored);
    }
    assert_int_equal(quick->faults.count, plain->faults.count);
    for (size_t i = 0; i < plain->faults.count; i++) {
        assert_string_equal(quick->faults.items[i].message, plain->faults.items[i].message);
        assert_int_equal(quick->faults.items[i].count, plain->faults.items[i].count);
    }
}

static void a_random_kernel_has_the_faults_of_the_plain_path(void **state) {
    enum { KERNELS = 100 };
    int raced = 0, overran = 0, went_straight = 0;
    for (uint64_t seed = 1; seed <= KERNELS; seed++) {
        char *text = random_kernel(seed);
        Trial *quick = trial_new(seed % 2 ? "950" : "910b"), *plain = trial_new(quick->chip.name);
        int restarts = 0;
        quick->options.sink = (Sink){&restarts, .restart = count_restart};
        quick->options.timing_only = plain->options.timing_only = seed % 4 > 0;
        plain->options.plain = plain->keep_records = true;
        trial_run_stream(quick, text);
        trial_run_stream(plain, text);
        assert_same_outcome(&quick->outcome, &plain->outcome);
        raced += trial_find_fault(plain, FAULT_RACE) != NULL;
        overran += trial_find_fault(plain, FAULT_BUFFER_OVERRUN) != NULL;
        went_straight += restarts == 0;
        trial_free(quick);
        trial_free(plain);
        free(text);
    }
    assert_true(raced > KERNELS / 8 && overran > KERNELS / 8 && went_straight > KERNELS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_random_kernel_has_the_faults_of_the_plain_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
