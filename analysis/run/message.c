#include "analysis/run/message.h"

#include <stdlib.h>
#include <string.h>

#include "sim/base/site.h"

/* Each part is described once, by a function that sends it if `to` is set and else receives it. */
typedef struct Wire {
    FILE *to;
    const char *next, *end;
    bool cut_short, out_of_memory;
} Wire;

static void carry(Wire *wire, void *bytes, size_t count) {
    if (count == 0)
        return;
    if (wire->to) {
        fwrite(bytes, 1, count, wire->to);
        return;
    }
    wire->cut_short |= count > (size_t)(wire->end - wire->next);
    if (wire->cut_short || wire->out_of_memory)
        return;
    memcpy(bytes, wire->next, count);
    wire->next += count;
}

#define CARRY(wire, value) carry(wire, &(value), sizeof(value))

/* Carries a count. The receiver gets zeroed room for that many items; without it, this gives 0. */
static size_t carry_room(Wire *wire, void *items, size_t count, size_t item_bytes) {
    CARRY(wire, count);
    if (wire->to || count == 0)
        return count;
    void *room = calloc(count, item_bytes);
    memcpy(items, &room, sizeof room);
    wire->out_of_memory |= !room;
    return room ? count : 0;
}

#define CARRY_ROOM(wire, array)         \
    ((array).capacity = (array).count = \
         carry_room(wire, &(array).items, (array).count, sizeof *(array).items))

#define CARRY_ARRAY(wire, array) \
    (CARRY_ROOM(wire, array), carry(wire, (array).items, (array).count * sizeof *(array).items))

static void carry_text(Wire *wire, char **text) {
    size_t bytes = carry_room(wire, text, *text ? strlen(*text) + 1 : 0, 1);
    carry(wire, *text, bytes);
}

/* A site may exist only in the worker, so the receiver gets a copy of it and of its callers. They
 * go into `room`, of which `*used` are taken. */
static void carry_site(Wire *wire, const AivSite **site, AivSite *room, size_t *used) {
    const AivSite *sent = *site;
    if (!sent)
        return;
    if (!wire->to)
        *site = &room[*used];
    AivSite copy;
    do {
        copy = wire->to ? *sent++ : (AivSite){0};
        CARRY(wire, copy.line);
        CARRY(wire, copy.group);
        carry_text(wire, (char **)&copy.file);
        if (!wire->to)
            room[(*used)++] = copy;
    } while (copy.group == AIV_SITE_CALLED);
}

static void carry_faults(Wire *wire, Result *result) {
    Outcome *outcome = &result->outcome;
    CARRY_ROOM(wire, outcome->faults);
    size_t used = 0;
    result->sites.count = 0;
    for (size_t i = 0; i < outcome->faults.count; i++)
        result->sites.count += site_depth(outcome->faults.items[i].site) +
                               site_depth(outcome->faults.items[i].related);
    CARRY_ROOM(wire, result->sites);
    for (size_t i = 0; i < outcome->faults.count; i++) {
        Fault *fault = &outcome->faults.items[i];
        CARRY(wire, *fault);
        if (!wire->to)
            fault->message = NULL;
        carry_text(wire, &fault->message);
        carry_site(wire, &fault->site, result->sites.items, &used);
        carry_site(wire, &fault->related, result->sites.items, &used);
    }
}

static void carry_values(Wire *wire, NamedValues *values) {
    CARRY_ROOM(wire, *values);
    for (size_t i = 0; i < values->count; i++) {
        NamedValue *named = &values->items[i];
        carry_text(wire, (char **)&named->name);
        CARRY(wire, named->given);
        CARRY(wire, named->value.type);
        if (named->value.type == SQL_TEXT)
            carry_text(wire, (char **)&named->value.text);
        else
            CARRY(wire, named->value.integer);
    }
}

static void carry_setup(Wire *wire, Result *result) {
    CARRY(wire, result->setup);
    if (!wire->to)
        memset(&result->setup.tensors, 0, sizeof result->setup.tensors);
    CARRY_ARRAY(wire, result->setup.tensors);
    carry_text(wire, &result->diagnostics);
    carry_values(wire, &result->settings);
    carry_values(wire, &result->tiling);
    CARRY_ARRAY(wire, result->record);
}

static void carry_outcome(Wire *wire, Result *result) {
    CARRY(wire, result->error);
    CARRY(wire, result->status);
    CARRY(wire, result->verdict);
    CARRY(wire, result->verdict_reason);
    CARRY(wire, result->verified_by);
    CARRY(wire, result->errors);
    CARRY(wire, result->outputs_written);
    CARRY(wire, result->outcome.totals);
    CARRY_ARRAY(wire, result->outcome.cores);
    CARRY_ROOM(wire, result->outcome.notes);
    for (size_t i = 0; i < result->outcome.notes.count; i++)
        carry_text(wire, &result->outcome.notes.items[i]);
    carry_faults(wire, result);
}

void message_send_setup(Result *result, FILE *to) {
    carry_setup(&(Wire){.to = to}, result);
    fflush(to);
}

void message_send_outcome(Result *result, FILE *to) {
    carry_outcome(&(Wire){.to = to}, result);
}

bool message_receive(Result *result, const char *bytes, size_t count) {
    Wire wire = {.next = bytes, .end = count ? bytes + count : bytes};
    carry_setup(&wire, result);
    if (wire.next != wire.end)
        carry_outcome(&wire, result);
    return !wire.out_of_memory;
}
