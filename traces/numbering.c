#include "traces/numbering.h"

#include <stdbool.h>
#include <stdlib.h>

#include "sim/base/hash.h"

typedef struct NumberedKey {
    uint64_t key;
    int64_t ordinal; /* its number + 1; 0 in an empty slot */
} NumberedKey;

static NumberedKey *slot_of(const Numbering *numbering, uint64_t key) {
    for (uint64_t i = hash_mix(key);; i++) {
        NumberedKey *slot = &numbering->slots[i & (numbering->capacity - 1)];
        if (slot->key == key || slot->ordinal == 0)
            return slot;
    }
}

static bool grow(Numbering *numbering) {
    int64_t capacity = numbering->capacity ? 2 * numbering->capacity : 256;
    Numbering grown = {calloc(capacity, sizeof(NumberedKey)), capacity, numbering->count};
    if (!grown.slots)
        return false;
    for (int64_t i = 0; i < numbering->capacity; i++)
        if (numbering->slots[i].ordinal)
            *slot_of(&grown, numbering->slots[i].key) = numbering->slots[i];
    free(numbering->slots);
    *numbering = grown;
    return true;
}

int64_t numbering_find(Numbering *numbering, uint64_t key) {
    if (2 * numbering->count >= numbering->capacity && !grow(numbering))
        return -1;
    NumberedKey *slot = slot_of(numbering, key);
    if (slot->ordinal == 0)
        *slot = (NumberedKey){key, ++numbering->count};
    return slot->ordinal - 1;
}

void numbering_free(Numbering *numbering) {
    free(numbering->slots);
    *numbering = (Numbering){0};
}
