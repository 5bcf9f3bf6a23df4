/* Numbers distinct keys from 0, in the order in which they are first seen. Start it as {0}. */
#pragma once

#include <stdint.h>

typedef struct Numbering {
    struct NumberedKey *slots;
    int64_t capacity, count;
} Numbering;

/* The key's number, which for a new key is the count before the call; -1 if memory runs out. */
int64_t numbering_find(Numbering *numbering, uint64_t key);

/* Leaves it empty. */
void numbering_free(Numbering *numbering);
