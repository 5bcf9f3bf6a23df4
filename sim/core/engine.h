/* The event queue: a tournament among the times at which pipes next act. Unlike a heap's, its steps
 * do not depend on those times, so the host guesses no branch wrongly.
 *
 * A pipe has at most one event. Ties go to the lower pipe number, and not to the earlier request,
 * so the order of events does not depend on how far any pipe has been worked out ahead of the
 * clock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { EVENT_SOURCE_BITS = 12 };
#define LAST_CYCLE (INT64_C(1) << 50)
#define NO_EVENT UINT64_MAX

typedef struct Engine {
    size_t leaves;
    /* From 1, each node is the least of its two children: a cycle, above the source's number. */
    uint64_t nodes[2 << EVENT_SOURCE_BITS];
} Engine;

typedef struct Event {
    int64_t cycle;
    int source;
} Event;

static inline void engine_init(Engine *engine, int sources) {
    for (engine->leaves = 1; engine->leaves < (size_t)sources;)
        engine->leaves *= 2;
    memset(engine->nodes, 0xFF, 2 * engine->leaves * sizeof *engine->nodes);
}

static inline void engine_put(Engine *engine, int source, uint64_t key) {
    size_t node = engine->leaves + (size_t)source;
    for (; node > 1; node /= 2) {
        uint64_t rival = engine->nodes[node ^ 1];
        engine->nodes[node] = key;
        key = rival < key ? rival : key;
    }
    engine->nodes[node] = key;
}

static inline void engine_schedule(Engine *engine, Event event) {
    engine_put(engine, event.source,
               (uint64_t)event.cycle << EVENT_SOURCE_BITS | (uint64_t)event.source);
}

/* Gives the earliest event. False if there is none. */
static inline bool engine_peek(const Engine *engine, Event *event) {
    uint64_t first = engine->nodes[1];
    *event = (Event){(int64_t)(first >> EVENT_SOURCE_BITS),
                     (int)(first & ((1U << EVENT_SOURCE_BITS) - 1))};
    return first != NO_EVENT;
}

/* Takes it too. */
static inline bool engine_next(Engine *engine, Event *event) {
    if (!engine_peek(engine, event))
        return false;
    engine_put(engine, event->source, NO_EVENT);
    return true;
}
