#include "tests/support/check.h"

#include <string.h>

#include "sim/base/hash.h"

uint64_t random_bits(uint64_t *state) {
    return hash_mix(++*state);
}

int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(state) % (uint64_t)(high - low + 1));
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is not in:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}
