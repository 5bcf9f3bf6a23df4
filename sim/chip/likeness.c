#include "sim/chip/likeness.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "sim/base/text.h"
#include "sim/data/dtype.h"

void likeness_borrow(Chip *chip) {
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++) {
        if (!chip_has(chip, i))
            continue;
        chip->origins[i] = (ParameterOrigin){PARAMETER_ASSUMED};
        snprintf(chip->origins[i].source, sizeof chip->origins[i].source,
                 "as on architecture %d; never fitted", chip->arch);
    }
}

bool likeness_has_key(const char *key) {
    return strcmp(key, "lacks") == 0 || text_after_prefix(key, "types.") ||
           text_after_prefix(key, "casts.");
}

static void give_types(Chip *chip, const char *pattern, TypeSet types) {
    for (Opcode opcode = 0; opcode < OPCODE_COUNT; opcode++)
        if (fnmatch(pattern, instruction_table[opcode].name, 0) == 0)
            chip->instruction_types[opcode] = (OwnTypes){true, types};
}

static void take_away(Chip *chip, const char *pattern) {
    give_types(chip, pattern, 0);
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++)
        if (fnmatch(pattern, chip_parameter(i)->name, 0) == 0)
            chip_remove(chip, i);
}

bool likeness_take(Chip *chip, const Entry *entry, AivError *error) {
    const char *instructions = text_after_prefix(entry->key, "types.");
    const char *cast_from = text_after_prefix(entry->key, "casts.");
    char line[MAX_ENTRY_BYTES], *rest = NULL;
    snprintf(line, sizeof line, "%s", entry->value);
    TypeSet types = 0;
    AivDtype dtype;
    for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (!instructions && !cast_from)
            take_away(chip, word);
        else if (dtype_parse(word, &dtype, error))
            types |= (TypeSet)1 << dtype;
        else
            return false;
    }
    if (instructions)
        give_types(chip, instructions, types);
    if (cast_from && !dtype_parse(cast_from, &dtype, error))
        return false;
    if (cast_from)
        chip->cast_types[dtype] = (OwnTypes){true, types};
    return true;
}
