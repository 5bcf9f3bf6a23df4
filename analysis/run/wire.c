#include "analysis/run/wire.h"

#include <stdlib.h>
#include <string.h>

void wire_carry(Wire *wire, void *bytes, size_t count) {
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

size_t wire_carry_room(Wire *wire, void *items, size_t count, size_t item_bytes) {
    CARRY(wire, count);
    if (wire->to || count == 0)
        return count;
    void *room = calloc(count, item_bytes);
    memcpy(items, &room, sizeof room);
    wire->out_of_memory |= !room;
    return room ? count : 0;
}

void wire_carry_text(Wire *wire, char **text) {
    size_t bytes = wire_carry_room(wire, text, *text ? strlen(*text) + 1 : 0, 1);
    wire_carry(wire, *text, bytes);
}
