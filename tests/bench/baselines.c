#include "baselines.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

int baseline_diag_flat(void) {
    /* The kernel gets these from its tiling record, so the compiler must not know them either. */
    static volatile int64_t record[] = {4096, 0, 1, 12};
    int64_t width = record[0], diagonal = record[1];
    uint64_t magic = (uint64_t)record[2], shift = (uint64_t)record[3];
    float *x = malloc((size_t)width * sizeof *x), *y = malloc((size_t)(width * width) * sizeof *y);
    bool right = x && y;
    for (int64_t i = 0; right && i < width; i++)
        x[i] = (float)i;
    for (uint64_t place = 0; right && place < (uint64_t)(width * width); place++) {
        int64_t row = (int64_t)(((uint64_t)((__uint128_t)place * magic >> 64) + place) >> shift);
        int64_t column = (int64_t)place - row * width, i = diagonal >= 0 ? row : column;
        bool wanted = column - row == diagonal && i >= 0 && i < width;
        float value = x[wanted ? i : 0];
        y[place] = wanted ? value : 0;
    }
    right = right && y[width * width - 1] == (float)(width - 1);
    free(x);
    free(y);
    return !right;
}

enum { SOURCES = 256 };

typedef struct Event {
    uint64_t cycle, sequence;
    uint64_t (*handle)(uint64_t *state); /* gives the delay until the source's next event */
} Event;

static uint64_t short_delay(uint64_t *state) {
    return 1 + ((*state = *state * 6364136223846793005U + 1) >> 58);
}

static uint64_t long_delay(uint64_t *state) {
    return 1 + ((*state = *state * 6364136223846793005U + 1) >> 55);
}

static bool earlier(const Event *a, const Event *b) {
    return a->cycle < b->cycle || (a->cycle == b->cycle && a->sequence < b->sequence);
}

int baseline_events(void) {
    Event heap[SOURCES];
    uint64_t state = 1, sequence = 0;
    for (; sequence < SOURCES; sequence++)
        heap[sequence] = (Event){0, sequence, sequence % 4 ? long_delay : short_delay};
    while (sequence < SOURCES + BASELINE_EVENTS) {
        Event next = {heap[0].cycle + heap[0].handle(&state), sequence++, heap[0].handle};
        int hole = 0;
        for (int child = 1; child < SOURCES; child = 2 * hole + 1) {
            child += child + 1 < SOURCES && earlier(&heap[child + 1], &heap[child]);
            if (!earlier(&heap[child], &next))
                break;
            heap[hole] = heap[child];
            hole = child;
        }
        heap[hole] = next;
    }
    return heap[0].cycle == 0;
}

int baseline_inserts(void) {
    enum { BATCH = 64, COLUMNS = 10 };
    sqlite3_str *text = sqlite3_str_new(NULL);
    for (int row = 0; row < BATCH; row++)
        sqlite3_str_appendf(text, "%s(?,?,?,?,?,?,?,?,?,?)", row ? "," : "INSERT INTO t VALUES");
    char *sql = sqlite3_str_finish(text);
    sqlite3 *db = NULL;
    sqlite3_stmt *insert = NULL;
    bool failed =
        sqlite3_open("baseline.db", &db) ||
        sqlite3_exec(db, "BEGIN; CREATE TABLE t(a,b,c,d,e,f,g,h,i,j)", NULL, NULL, NULL) ||
        sqlite3_prepare_v2(db, sql, -1, &insert, NULL);
    for (int64_t first = 0; !failed && first < BASELINE_ROWS; first += BATCH) {
        for (int i = 0; i < BATCH * COLUMNS; i++)
            sqlite3_bind_int64(insert, i + 1, (first + i / COLUMNS) >> 2 * (i % COLUMNS));
        failed = sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert);
    }
    failed = failed || sqlite3_exec(db, "COMMIT", NULL, NULL, NULL);
    sqlite3_finalize(insert);
    sqlite3_close(db);
    sqlite3_free(sql);
    return failed;
}
