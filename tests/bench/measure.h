/* Timing processes, in the current folder. A failure ends the benchmark with status 2. */
#pragma once

enum { MOST_TRIES = 15 };

typedef struct Cost {
    double seconds;   /* of wall time */
    double megabytes; /* the peak of the largest process */
} Cost;

double measure_now(void);

/* Sorts the values. */
double measure_median(double *values, int count);

/* These give the medians of several tries, each of the program on a new database. Its arguments are
 * split at spaces. */
Cost measure_program(const char *program, int tries, const char *arguments);
Cost measure_function(int (*function)(void), int tries);
double measure_rate(double (*rate)(void), int tries);

/* A number from the database that the latest try left. */
double measure_stored(const char *sql);
