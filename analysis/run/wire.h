/* Values as bytes, between two processes of which one is a fork of the other. So structures go as
 * they are, and pointers to constants stay good. A message is described once, by a function that
 * sends it if `to` is set and else receives it. */
#pragma once

#include <stdio.h>

#include "sim/base/array.h"

typedef struct Wire {
    FILE *to;
    const char *next, *end;
    bool cut_short, out_of_memory;
} Wire;

static inline Wire wire_from(const char *bytes, size_t count) {
    return (Wire){.next = bytes, .end = count ? bytes + count : bytes};
}

void wire_carry(Wire *wire, void *bytes, size_t count);

#define CARRY(wire, value) wire_carry(wire, &(value), sizeof(value))

/* Carries a count. The receiver gets zeroed room for that many items; without it, this gives 0.
 * `items` is the address of a pointer. */
size_t wire_carry_room(Wire *wire, void *items, size_t count, size_t item_bytes);

#define CARRY_ROOM(wire, array)         \
    ((array).capacity = (array).count = \
         wire_carry_room(wire, &(array).items, (array).count, sizeof *(array).items))

#define CARRY_ARRAY(wire, array) \
    (CARRY_ROOM(wire, array),    \
     wire_carry(wire, (array).items, (array).count * sizeof *(array).items))

/* The receiver's starts as NULL, and stays so if the sender's is. */
void wire_carry_text(Wire *wire, char **text);
