/* Measures aivsim beside its baselines, and prints each ratio with its target.
 *
 *     bench PROGRAM [GROUP...]
 *
 * It works in the current folder, in which `examples` leads to the project's, with an empty cache.
 * docs/speed.md has the method. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "baselines.h"
#include "measure.h"

#define EXAMPLE "run examples/ascendc/diag_flat "
#define TRACED "run abs --shape 16777216 --timing-only --trace instructions --tile "

typedef enum Bound { AT_MOST, AT_LEAST } Bound;

static const char *program;
static bool all_met = true;

static void report(const char *work, double ours, double baseline, const char *unit, Bound bound,
                   double target) {
    double ratio = ours / baseline;
    bool met = bound == AT_MOST ? ratio <= target : ratio >= target;
    printf("%-50s %9.4g %9.4g  %-4s %7.3g  at %-5s %-6.3g %s\n", work, ours, baseline, unit, ratio,
           bound == AT_MOST ? "most" : "least", target, met ? "met" : "MISSED");
    fflush(stdout);
    all_met &= met;
}

static double milliseconds(int tries, const char *arguments) {
    return measure_program(program, tries, arguments).seconds * 1e3;
}

static double native_milliseconds(void) {
    return measure_function(baseline_diag_flat, 9).seconds * 1e3;
}

/* Both sides are held against one file, so that neither pays for a golden or a reference. */
static void ascend_c(void) {
    milliseconds(1, "run diag_flat --shape 64 --output small.npy");
    milliseconds(1, "run diag_flat --shape 4096 --output large.npy");
    double first = milliseconds(1, EXAMPLE "--shape 64 --expect small.npy");
    double cached = milliseconds(15, EXAMPLE "--shape 64 --expect small.npy");
    double built_in = milliseconds(15, "run diag_flat --shape 64 --expect small.npy");
    report("Ascend C: compiling, against 5 s", first - cached, 5000, "ms", AT_MOST, 1);
    report("Ascend C: a cached run's extra time, against 50 ms", cached - built_in, 50, "ms",
           AT_MOST, 1);
    report("Ascend C: DiagFlat 4096, against the built-in",
           milliseconds(5, EXAMPLE "--shape 4096 --expect large.npy"),
           milliseconds(5, "run diag_flat --shape 4096 --expect large.npy"), "ms", AT_MOST, 1.5);
}

static void diag_flat(void) {
    report("DiagFlat 4096, in full", milliseconds(9, "run diag_flat --shape 4096"),
           native_milliseconds(), "ms", AT_MOST, 3);
}

static double millions_a_second(const char *arguments, const char *count) {
    double taken = milliseconds(3, arguments);
    return measure_stored(count) / taken / 1e3;
}

static void instructions(void) {
    const char *count = "SELECT instruction_count FROM runs";
    double events = measure_rate(baseline_events, 3) / 1e6;
    report(
        "Abs's instructions, against bare events",
        millions_a_second("run abs --shape 67108864 --tile 256 --timing-only --trace none", count),
        events, "M/s", AT_LEAST, 0.25);
    report("Jacobi's instructions, against bare events",
           millions_a_second("run jacobi --shape 2,32,64 --chip 910b --timing-only --trace none",
                             count),
           events, "M/s", AT_LEAST, 0.2);
}

static void trace(void) {
    report("Traced instructions, against bare inserts",
           millions_a_second(TRACED "256", "SELECT count(*) FROM instructions"),
           measure_rate(baseline_inserts, 3) / 1e6, "M/s", AT_LEAST, 0.7);
}

static void sweep(void) {
    report("A sweep of 1,000 points on 2 cores",
           milliseconds(3, "sweep diag_flat --shape 4096 --tile 2048:21504:1024 --cores 16:64:2 "
                           "--buffers 1,2 --jobs 2"),
           native_milliseconds(), "ms", AT_MOST, 100);
}

/* The first hunt compiles the kernels. */
static void hunt(void) {
    const char *arguments =
        "hunt examples/ascendc/add --shape 64 --max-elements 4096 --jobs 2 --runs 2000";
    milliseconds(1, arguments);
    report("A hunt's small problems on 2 cores, against 200",
           1e6 * millions_a_second(arguments, "SELECT count(*) FROM hunt_trials"
                                              " WHERE status = 'verified'"),
           200, "/s", AT_LEAST, 1);
}

static void growth(void) {
    Cost whole = measure_program(program, 3, TRACED "256");
    Cost tenth = measure_program(program, 3, TRACED "2560");
    report("Ten times the instructions, traced: time", whole.seconds * 1e3, tenth.seconds * 1e3,
           "ms", AT_MOST, 12);
    report("Ten times the instructions, traced: memory", whole.megabytes, tenth.megabytes, "MiB",
           AT_MOST, 1.5);
    milliseconds(1, "stream abs --shape 4194304 --tile 256 --output whole.aiv");
    milliseconds(1, "stream abs --shape 4194304 --tile 2560 --output tenth.aiv");
    report("Ten times the instructions, in a stream: memory",
           measure_program(program, 1, "run whole.aiv --timing-only --trace none").megabytes,
           measure_program(program, 1, "run tenth.aiv --timing-only --trace none").megabytes, "MiB",
           AT_MOST, 1.5);
}

static const struct {
    const char *name;
    void (*measure)(void);
} groups[] = {{"ascendc", ascend_c}, {"diag_flat", diag_flat}, {"instructions", instructions},
              {"trace", trace},      {"sweep", sweep},         {"hunt", hunt},
              {"growth", growth}};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

int main(int argc, char **argv) {
    bool wanted[GROUP_COUNT] = {0};
    int named = 0;
    for (int group = 0; group < GROUP_COUNT; group++)
        for (int i = 2; i < argc; i++)
            if (strcmp(argv[i], groups[group].name) == 0)
                named += wanted[group] = true;
    if (named != argc - 2) {
        fputs("usage: bench PROGRAM [GROUP...]; the groups are", stderr);
        for (int group = 0; group < GROUP_COUNT; group++)
            fprintf(stderr, " %s", groups[group].name);
        fputc('\n', stderr);
        return 2;
    }
    program = argv[1];
    printf("%-50s %9s %9s  %-4s %7s  %s\n", "Work", "aivsim", "Baseline", "Unit", "Ratio",
           "Target");
    fflush(stdout);
    for (int group = 0; group < GROUP_COUNT; group++)
        if (wanted[group] || named == 0)
            groups[group].measure();
    return !all_met;
}
