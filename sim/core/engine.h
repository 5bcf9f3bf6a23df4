/* The event queue: a tournament among the cores, each with its next event. Unlike a heap's, its
 * steps do not depend on their times, so the host guesses no branch wrongly.
 *
 * Ties go to the lower core and pipe, and not to the earlier request, so the order of events does
 * not depend on how far any pipe has been worked out ahead of the clock. */
#pragma once

#include <string.h>

#include "sim/chip/chip.h"

enum { EVENT_CORE_BITS = 10, EVENT_PIPE_BITS = 2 };
_Static_assert(MAX_CORES <= 1 << EVENT_CORE_BITS, "an event has room for a core's number");
#define LAST_CYCLE (INT64_C(1) << 50)

/* A cycle, above a core's number and a pipe's. */
typedef uint64_t Event;
#define NO_EVENT UINT64_MAX

static inline Event event_of(int64_t cycle, int core, int pipe) {
    return ((Event)cycle << EVENT_CORE_BITS | (unsigned)core) << EVENT_PIPE_BITS | (unsigned)pipe;
}

static inline int64_t event_cycle(Event event) {
    return (int64_t)(event >> (EVENT_CORE_BITS + EVENT_PIPE_BITS));
}

static inline int event_core(Event event) {
    return (int)(event >> EVENT_PIPE_BITS & ((1U << EVENT_CORE_BITS) - 1));
}

static inline int event_pipe(Event event) {
    return (int)(event & ((1U << EVENT_PIPE_BITS) - 1));
}

typedef struct Engine {
    size_t leaves;
    Event nodes[2 << EVENT_CORE_BITS]; /* from 1, each is the earlier of its two children */
} Engine;

static inline void engine_init(Engine *engine, int cores) {
    for (engine->leaves = 1; engine->leaves < (size_t)cores;)
        engine->leaves *= 2;
    memset(engine->nodes, 0xFF, 2 * engine->leaves * sizeof *engine->nodes);
}

/* Replaces a core's event. */
static inline void engine_put(Engine *engine, int core, Event event) {
    size_t node = engine->leaves + (size_t)core;
    for (; node > 1; node /= 2) {
        Event rival = engine->nodes[node ^ 1];
        engine->nodes[node] = event;
        event = rival < event ? rival : event;
    }
    engine->nodes[node] = event;
}

static inline Event engine_first(const Engine *engine) {
    return engine->nodes[1];
}

/* The earliest event of all other cores. */
static inline Event engine_rival(const Engine *engine, int core) {
    Event first = NO_EVENT;
    for (size_t node = engine->leaves + (size_t)core; node > 1; node /= 2)
        first = engine->nodes[node ^ 1] < first ? engine->nodes[node ^ 1] : first;
    return first;
}
