#include "analysis/run/message.h"

#include <string.h>

#include "analysis/run/wire.h"
#include "sim/base/site.h"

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
        wire_carry_text(wire, (char **)&copy.file);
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
        wire_carry_text(wire, &fault->message);
        carry_site(wire, &fault->site, result->sites.items, &used);
        carry_site(wire, &fault->related, result->sites.items, &used);
    }
}

static void carry_values(Wire *wire, NamedValues *values) {
    CARRY_ROOM(wire, *values);
    for (size_t i = 0; i < values->count; i++) {
        NamedValue *named = &values->items[i];
        wire_carry_text(wire, (char **)&named->name);
        CARRY(wire, named->given);
        CARRY(wire, named->value.type);
        if (named->value.type == SQL_TEXT)
            wire_carry_text(wire, (char **)&named->value.text);
        else
            CARRY(wire, named->value.integer);
    }
}

static void carry_setup(Wire *wire, Result *result) {
    CARRY(wire, result->setup);
    if (!wire->to)
        memset(&result->setup.tensors, 0, sizeof result->setup.tensors);
    CARRY_ARRAY(wire, result->setup.tensors);
    wire_carry_text(wire, &result->diagnostics);
    wire_carry_text(wire, &result->library);
    carry_values(wire, &result->settings);
    carry_values(wire, &result->tiling);
    CARRY_ARRAY(wire, result->record);
}

static void carry_outcome(Wire *wire, Result *result) {
    CARRY(wire, result->error);
    CARRY(wire, result->host_crashed);
    CARRY(wire, result->status);
    CARRY(wire, result->verdict);
    CARRY(wire, result->verdict_reason);
    CARRY(wire, result->verified_by);
    CARRY(wire, result->errors);
    CARRY(wire, result->golden_end);
    CARRY_ARRAY(wire, result->marks);
    CARRY(wire, result->outputs_written);
    CARRY(wire, result->outcome.totals);
    CARRY_ARRAY(wire, result->outcome.cores);
    CARRY_ROOM(wire, result->outcome.notes);
    for (size_t i = 0; i < result->outcome.notes.count; i++)
        wire_carry_text(wire, &result->outcome.notes.items[i]);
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
    Wire wire = wire_from(bytes, count);
    carry_setup(&wire, result);
    if (wire.next != wire.end)
        carry_outcome(&wire, result);
    return !wire.out_of_memory;
}
