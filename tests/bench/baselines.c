#include "baselines.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "measure.h"

int baseline_diag_flat(void) {
    /* The kernel gets these from its tiling record, so the compiler must not know them either. */
    volatile uint64_t given[] = {4096, 1, 12};
    uint64_t width = given[0], magic = given[1], shift = given[2], total = width * width;
    float *x = malloc(width * sizeof *x), *y = malloc(total * sizeof *y);
    if (!x || !y)
        abort();
    for (uint64_t i = 0; i < width; i++)
        x[i] = (float)i;
    for (uint64_t place = 0; place < total; place++) {
        uint64_t row = ((uint64_t)((__uint128_t)place * magic >> 64) + place) >> shift;
        bool wanted = place - row * width == row && row < width;
        float value = x[wanted ? row : 0]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
        y[place] = wanted ? value : 0;
    }
    bool right = y[given[0] + 1] == 1; // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
    free(x);
    free(y);
    return !right;
}

typedef struct Event {
    uint64_t time, order;
} Event;

static uint64_t delay(uint64_t *state) {
    return ((*state = *state * 6364136223846793005U + 1) >> 58) + 1;
}

static bool earlier(const Event *a, const Event *b) {
    return a->time < b->time || (a->time == b->time && a->order < b->order);
}

double baseline_events(void) {
    enum { SOURCES = 256, EVENTS = 10000000 };
    Event heap[SOURCES];
    uint64_t (*volatile handler)(uint64_t *) = delay, state = 1;
    for (uint64_t i = 0; i < SOURCES; i++)
        heap[i] = (Event){0, i};
    double start = measure_now();
    for (uint64_t order = SOURCES; order < EVENTS; order++) {
        Event next = {heap[0].time + handler(&state), order};
        int hole = 0;
        for (int child; (child = 2 * hole + 1) < SOURCES; hole = child) {
            child += child + 1 < SOURCES && earlier(&heap[child + 1], &heap[child]);
            if (next.time < heap[child].time)
                break;
            heap[hole] = heap[child];
        }
        heap[hole] = next;
    }
    return EVENTS / (measure_now() - start) + (double)(heap[0].time % 2); /* so that it is used */
}

double baseline_inserts(void) {
    enum { BATCH = 64, COLUMNS = 10, ROWS = 1024000 };
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (int row = 0; row < BATCH; row++)
        sqlite3_str_appendf(text, "%s(?,?,?,?,?,?,?,?,?,?)", row ? "," : "INSERT INTO t VALUES");
    char *sql = sqlite3_str_finish(text);
    sqlite3 *db = NULL;
    sqlite3_stmt *insert = NULL;
    remove("baseline.db");
    double start = measure_now();
    bool failed =
        sqlite3_open("baseline.db", &db) ||
        sqlite3_exec(db, "CREATE TABLE t(a,b,c,d,e,f,g,h,i,j); BEGIN", NULL, NULL, NULL) ||
        sqlite3_prepare_v2(db, sql, -1, &insert, NULL);
    for (int first = 0; !failed && first < ROWS; first += BATCH) {
        for (int i = 0; i < BATCH * COLUMNS; i++)
            sqlite3_bind_int64(insert, i + 1, (first + i) >> (i % COLUMNS));
        failed = sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert);
    }
    failed = failed || sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
    double seconds = measure_now() - start;
    sqlite3_finalize(insert);
    sqlite3_close(db);
    sqlite3_free(sql);
    return failed ? 0 : ROWS / seconds;
}
