#include "measure.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

double measure_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int ascending(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double measure_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static _Noreturn void become(const char *program, const char *arguments) {
    char *words[32] = {strdup(program)}, *rest = strdup(arguments);
    for (int count = 1; rest; count++)
        words[count] = strsep(&rest, " ");
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    execv(program, words);
    _exit(127);
}

static Cost measure(int (*function)(void), const char *program, const char *arguments, int tries) {
    double seconds[MOST_TRIES], megabytes[MOST_TRIES];
    for (int try = 0; try < tries; try++) {
        remove("aivsim.db");
        struct rusage usage = {0};
        int status = 0;
        double start = measure_now();
        pid_t child = fork();
        if (child == 0 && function)
            _exit(function());
        if (child == 0)
            become(program, arguments);
        if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
            fprintf(stderr, "bench: %s failed\n", arguments);
            exit(2);
        }
        seconds[try] = measure_now() - start;
        megabytes[try] = (double)usage.ru_maxrss / 1024;
    }
    return (Cost){measure_median(seconds, tries), measure_median(megabytes, tries)};
}

Cost measure_program(const char *program, int tries, const char *arguments) {
    return measure(NULL, program, arguments, tries);
}

Cost measure_function(int (*function)(void), int tries) {
    return measure(function, "", "a baseline", tries);
}

double measure_rate(double (*rate)(void), int tries) {
    double rates[MOST_TRIES];
    for (int try = 0; try < tries; try++)
        rates[try] = rate();
    return measure_median(rates, tries);
}

double measure_stored(const char *sql) {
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
