/* The event queue: a binary heap of the times at which pipes next act.
 *
 * A pipe has at most one event. Ties go to the lower pipe number, and not to the earlier request,
 * so the order of events does not depend on how far any pipe has been worked out ahead of the
 * clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { EVENT_SOURCE_BITS = 12 };
#define LAST_CYCLE (INT64_C(1) << 50)

typedef struct Engine {
    int count;
    uint64_t heap[(1 << EVENT_SOURCE_BITS) + 1]; /* the cycle, above the source's number */
} Engine;

typedef struct Event {
    int64_t cycle;
    int source;
} Event;

static inline void engine_schedule(Engine *engine, Event event) {
    uint64_t key = (uint64_t)event.cycle << EVENT_SOURCE_BITS | (uint64_t)event.source;
    int hole = engine->count++;
    for (; hole > 0 && engine->heap[(hole - 1) / 2] > key; hole = (hole - 1) / 2)
        engine->heap[hole] = engine->heap[(hole - 1) / 2];
    engine->heap[hole] = key;
}

/* Takes the earliest event, of which there must be one. */
static inline Event engine_next(Engine *engine) {
    uint64_t first = engine->heap[0], last = engine->heap[--engine->count];
    engine->heap[engine->count] = UINT64_MAX; /* so that every child has a sibling */
    int hole = 0;
    for (int child = 1; child < engine->count; child = 2 * hole + 1) {
        child += engine->heap[child + 1] < engine->heap[child];
        if (engine->heap[child] >= last)
            break;
        engine->heap[hole] = engine->heap[child];
        hole = child;
    }
    engine->heap[hole] = last;
    return (Event){(int64_t)(first >> EVENT_SOURCE_BITS),
                   (int)(first & ((1U << EVENT_SOURCE_BITS) - 1))};
}
