#include "analysis/explain/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/diagnosis.h"
#include "sim/base/text.h"

Numbers numbers_read(const char *text, const char *separators) {
    Numbers numbers = {.end = text};
    for (const char *at = text; isdigit((unsigned char)*at) && numbers.count < MAX_NUMBERS;) {
        bool hex = text_after_prefix(at, "0x");
        char *end;
        errno = 0;
        uint64_t value = strtoull(at, &end, hex ? 16 : 10);
        if (errno == ERANGE)
            break;
        numbers.values[numbers.count++] = value;
        numbers.any_hex |= hex;
        numbers.end = end;
        at = end + strspn(end, separators);
    }
    return numbers;
}

bool numbers_are_words(const Numbers *numbers) {
    return numbers->count <= CODE_WORDS &&
           (numbers->any_hex || (numbers->count > 1 && numbers->values[0] == 0));
}
