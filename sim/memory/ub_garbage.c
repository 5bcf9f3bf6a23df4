/* The garbage in UB, and what a read makes of bytes that are unwritten or not its own. */
#include "sim/memory/memory.h"

#include <inttypes.h>

void exec_sampled(Exec *exec) {
    exec->attempt->outcome->totals.sampled = true;
    shadow_reset(&exec->memory->ub.shadow, NO_GARBAGE);
}

bool ub_has_garbage(const Exec *exec, UbBounds own, int64_t address, int64_t bytes) {
    int64_t end = address + bytes;
    return bytes > 0 &&
           (address < own.start || end > aiv_min(own.end, exec->chip->ub_bytes) ||
            (!shadow_is_plainly_clean(&exec->memory->ub.shadow, address, end) &&
             shadow_find_other(&exec->memory->ub.shadow, address, end, NO_GARBAGE) < end));
}

static Garbage unwritten_origin(Exec *exec, int64_t address) {
    const UbBuffer *buffer = ub_find_buffer(exec, address, NO_BUFFER);
    int64_t key = buffer ? buffer->start : -1;
    return origins_find(exec, FAULT_UNINITIALISED_READ, key)
               ?: origins_add(
                      exec, FAULT_UNINITIALISED_READ, key,
                      "reads bytes that nothing in this block has written, first at %s\n"
                      "help: check its length, and that it waits for whatever should fill them",
                      ub_phrase(exec, address, NO_BUFFER).text);
}

static Garbage overrun_origin(Exec *exec, UbBounds own, int64_t address) {
    Garbage known = origins_find(exec, FAULT_BUFFER_OVERRUN, own.start);
    if (known)
        return known;
    const UbBuffer *neighbour = ub_find_buffer(exec, address, NO_BUFFER);
    return origins_add(exec, FAULT_BUFFER_OVERRUN, own.start,
                       "reads %s the %" PRId64 " bytes of %s%s%s\n"
                       "help: size the buffer for the whole tile, or leave those lanes out\n"
                       "note: a device does not notice",
                       address < own.start ? "before" : "past", own.end - own.start,
                       ub_buffer_name(exec, own), neighbour ? ", and runs into " : "",
                       neighbour ? neighbour->name : "");
}

static void fill_overrun(Exec *exec, UbBounds own, int64_t start, int64_t end, Garbage *marks) {
    Garbage origin = start < end ? overrun_origin(exec, own, start) : NO_GARBAGE;
    for (int64_t i = 0; i < end - start; i++)
        marks[i] = origin;
}

static Garbage first_garbage(Exec *exec, UbBounds own, int64_t address, int64_t end) {
    Shadow *shadow = &exec->memory->ub.shadow;
    if (address < own.start || address >= own.end)
        return overrun_origin(exec, own, address);
    int64_t first = shadow_find_other(shadow, address, aiv_min(end, own.end), NO_GARBAGE);
    if (first == own.end)
        return overrun_origin(exec, own, first);
    Garbage mark;
    shadow_get(shadow, first, first + 1, &mark);
    return mark == UNWRITTEN ? unwritten_origin(exec, first) : mark;
}

Garbage ub_garbage(Exec *exec, UbBounds own, int64_t address, int64_t bytes, Garbage *marks) {
    if (!ub_has_garbage(exec, own, address, bytes))
        return NO_GARBAGE;
    int64_t end = address + bytes;
    if (marks) {
        int64_t from = aiv_min(aiv_max(address, own.start), end);
        int64_t to = aiv_max(aiv_min(end, own.end), from);
        fill_overrun(exec, own, address, from, marks);
        fill_overrun(exec, own, to, end, marks + (to - address));
        if (from < to)
            shadow_get(&exec->memory->ub.shadow, from, to, marks + (from - address));
        Garbage unwritten = NO_GARBAGE;
        for (int64_t i = from - address; i < to - address; i++)
            if (marks[i] == UNWRITTEN)
                marks[i] = unwritten = unwritten ?: unwritten_origin(exec, address + i);
    }
    return first_garbage(exec, own, address, end);
}

void ub_mark(Exec *exec, int64_t address, int64_t bytes, const Garbage *marks) {
    for (int64_t at = 0, length; at < bytes; at += length) {
        length = marks_alike(marks + at, bytes - at);
        shadow_fill(&exec->memory->ub.shadow, address + at, address + at + length, marks[at]);
    }
}

void ub_mark_all(Exec *exec, int64_t address, int64_t bytes, Garbage mark) {
    if (bytes > 0)
        shadow_fill(&exec->memory->ub.shadow, address, address + bytes, mark);
}
