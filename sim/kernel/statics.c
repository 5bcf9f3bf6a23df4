#include "sim/kernel/statics.h"

#include <stdlib.h>
#include <string.h>

enum { NOBODY = -1 };

static uint8_t *copy_of(const StaticsBank *bank, int32_t core) {
    return bank->copies + (size_t)(core + 1) * bank->live.bytes;
}

bool statics_init(StaticsBank *bank, Statics live, int cores) {
    *bank = (StaticsBank){live, .holder = NOBODY};
    if (live.bytes == 0)
        return true;
    if (!(bank->copies = calloc((size_t)cores + 1, live.bytes)))
        return false;
    memcpy(bank->copies, live.start, live.bytes);
    return true;
}

void statics_free(StaticsBank *bank) {
    if (bank->copies)
        memcpy(bank->live.start, bank->copies, bank->live.bytes);
    free(bank->copies);
}

void statics_reset(StaticsBank *bank, int32_t core) {
    if (bank->copies)
        memcpy(core == bank->holder ? bank->live.start : copy_of(bank, core), bank->copies,
               bank->live.bytes);
}

void statics_select(StaticsBank *bank, int32_t core) {
    if (!bank->copies || core == bank->holder)
        return;
    if (bank->holder != NOBODY)
        memcpy(copy_of(bank, bank->holder), bank->live.start, bank->live.bytes);
    memcpy(bank->live.start, copy_of(bank, core), bank->live.bytes);
    bank->holder = core;
}
