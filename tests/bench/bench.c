/* Measures aivsim beside its baselines, and prints each ratio with its target.
 *
 *     bench PROGRAM
 *
 * It works in the current folder. A time is the wall time of a whole process, the best of several
 * tries, each on a new database. */
#include <fcntl.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "baselines.h"

typedef struct Work {
    int tries;
    int (*baseline)(void);
    const char *arguments; /* of the program, if there is no baseline */
} Work;

typedef struct Cost {
    double seconds, megabytes;
} Cost;

static double now_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static _Noreturn void become(char *program, const Work *work) {
    if (work->baseline)
        _exit(work->baseline());
    char *words[32] = {program}, line[256], *rest = line;
    snprintf(line, sizeof line, "%s", work->arguments);
    for (int count = 1; rest; count++)
        words[count] = strsep(&rest, " ");
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    execv(program, words);
    _exit(127);
}

static Cost measure(char *program, Work work) {
    Cost best = {0};
    for (int try = 0; try < work.tries; try++) {
        remove("aivsim.db");
        remove("baseline.db");
        struct rusage usage = {0};
        int status = 0;
        double start = now_seconds();
        pid_t child = fork();
        if (child == 0)
            become(program, &work);
        if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
            fprintf(stderr, "bench: %s failed\n", work.baseline ? "a baseline" : work.arguments);
            exit(2);
        }
        Cost cost = {now_seconds() - start, (double)usage.ru_maxrss / 1024};
        if (try == 0 || cost.seconds < best.seconds)
            best = cost;
    }
    return best;
}

/* A number from the database that the latest measurement left. */
static double stored(const char *sql) {
    sqlite3 *db = NULL;
    sqlite3_stmt *query = NULL;
    if (sqlite3_open_v2("aivsim.db", &db, SQLITE_OPEN_READWRITE, NULL) ||
        sqlite3_prepare_v2(db, sql, -1, &query, NULL) || sqlite3_step(query) != SQLITE_ROW) {
        fprintf(stderr, "bench: %s: %s\n", sql, sqlite3_errmsg(db));
        exit(2);
    }
    double number = sqlite3_column_double(query, 0);
    sqlite3_finalize(query);
    sqlite3_close(db);
    return number;
}

typedef enum Bound { AT_MOST, AT_LEAST } Bound;

static bool report(const char *work, double ours, double baseline, const char *unit, Bound bound,
                   double target) {
    double ratio = ours / baseline;
    bool met = bound == AT_MOST ? ratio <= target : ratio >= target;
    printf("%-46s %9.4g %9.4g  %-4s %7.3g  at %-5s %-6.3g %s\n", work, ours, baseline, unit, ratio,
           bound == AT_MOST ? "most" : "least", target, met ? "met" : "MISSED");
    fflush(stdout);
    return met;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: bench PROGRAM\n", stderr);
        return 2;
    }
    char *program = argv[1];
    printf("%-46s %9s %9s  %-4s %7s  %s\n", "Work", "aivsim", "Baseline", "Unit", "Ratio",
           "Target");
    fflush(stdout);

    double native = measure(program, (Work){9, baseline_diag_flat}).seconds;
    Cost full = measure(program, (Work){9, NULL, "run diag_flat --shape 4096"});
    bool met = report("DiagFlat 4096, in full", full.seconds * 1e3, native * 1e3, "ms", AT_MOST, 4);

    double events = BASELINE_EVENTS / measure(program, (Work){3, baseline_events}).seconds;
    Cost untraced = measure(
        program, (Work){3, NULL, "run abs --shape 67108864 --tile 256 --timing-only --trace none"});
    met &= report("Instructions, against bare events",
                  stored("SELECT instruction_count FROM runs") / untraced.seconds / 1e6,
                  events / 1e6, "M/s", AT_LEAST, 1.0 / 6);

#define TRACED "run abs --shape 16777216 --timing-only --trace instructions --tile "
    double inserts = BASELINE_ROWS / measure(program, (Work){3, baseline_inserts}).seconds;
    Cost traced = measure(program, (Work){3, NULL, TRACED "256"});
    double rows = stored("SELECT (SELECT count(*) FROM instructions) + (SELECT count(*) FROM waits)"
                         " + (SELECT count(*) FROM tiles)");
    met &= report("Trace rows, against bare inserts", rows / traced.seconds / 1e6, inserts / 1e6,
                  "M/s", AT_LEAST, 0.5);

    Cost sweep = measure(program, (Work){1, NULL,
                                         "sweep diag_flat --shape 4096 --tile 2048:14336:512 "
                                         "--cores 16,24,32,48,64 --buffers 1,2 --threads 512,1024 "
                                         "--variant simt,fill --jobs 2"});
    met &= report("Sweep of 1,000 points on 2 cores", sweep.seconds * 1e3, native * 1e3, "ms",
                  AT_MOST, 300);

    Cost tenth = measure(program, (Work){3, NULL, TRACED "2560"});
    met &= report("Ten times the instructions, traced: time", traced.seconds * 1e3,
                  tenth.seconds * 1e3, "ms", AT_MOST, 12);
    met &= report("Ten times the instructions, traced: memory", traced.megabytes, tenth.megabytes,
                  "MiB", AT_MOST, 1.5);
    return !met;
}
