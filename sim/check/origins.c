#include "sim/check/origins.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/base/site.h"
#include "sim/check/attempt.h"

Garbage origins_find(const Exec *exec, FaultKind kind, int64_t key) {
    const Origins *origins = &exec->attempt->origins;
    Garbage alike = 1;
    for (size_t mark = origins->count; mark > 0; mark--) {
        const Origin *origin = &origins->items[mark - 1];
        if (origin->kind != kind)
            continue;
        if (origin->key == key && site_same_line(origin->site, exec->site))
            return (Garbage)mark;
        alike = (Garbage)mark;
    }
    if (origins->count < MOST_ORIGINS)
        return NO_GARBAGE;
    return alike;
}

Garbage origins_add(Exec *exec, FaultKind kind, int64_t key, const char *format, ...) {
    char deed[1024], *text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(deed, sizeof deed, format, arguments);
    va_end(arguments);
    if (asprintf(&text, "%s, which %s", exec_subject(exec, NULL).text, deed) < 0)
        text = NULL;
    Origins *origins = &exec->attempt->origins;
    if (!text || !ARRAY_PUSH(origins, (Origin){kind, exec->site, key, text})) {
        free(text);
        exec_out_of_memory(exec);
        return NO_GARBAGE;
    }
    if (origins->count == MOST_ORIGINS)
        exec_note(exec, "origins",
                  "garbage comes from over %d places; a report may name the wrong one",
                  MOST_ORIGINS);
    return (Garbage)origins->count;
}

Garbage garbage_undefined(Exec *exec, const char *what) {
    int64_t key = (intptr_t)what;
    return origins_find(exec, FAULT_UNINITIALISED_READ, key)
               ?: origins_add(exec, FAULT_UNINITIALISED_READ, key, "%s", what);
}

void origins_report(Exec *exec, Garbage garbage, FaultSpec place, const char *sentence) {
    const Origin *origin = &exec->attempt->origins.items[garbage - 1];
    place.kind = origin->kind;
    place.severity = origin->kind == FAULT_BUFFER_OVERRUN ? SEVERITY_ERROR : SEVERITY_WARNING;
    place.related = origin->site;
    exec_fault(exec, place, "%s %s\nit comes from %s", exec_subject(exec, NULL).text, sentence,
               origin->text);
}

void garbage_report(Exec *exec, Garbage garbage, GarbageUse use) {
    static const char *const sentences[] = {
        [GARBAGE_AS_ADDRESS] = "takes an address from garbage",
        [GARBAGE_AS_CONDITION] = "branches on garbage",
        [GARBAGE_AS_SCALAR] = "hands garbage to the kernel's scalar code",
    };
    if (garbage != NO_GARBAGE)
        origins_report(exec, garbage, (FaultSpec){0}, sentences[use]);
}

void origins_free(Origins *origins) {
    for (size_t i = 0; i < origins->count; i++)
        free(origins->items[i].text);
    free(origins->items);
}
