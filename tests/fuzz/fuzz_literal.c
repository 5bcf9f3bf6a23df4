/* Any text is refused, or gives an attribute of each type whose own spelling reads back the same.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/host/attribute.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* NULL if the text is refused. */
static char *respell(const AivAttribute *attribute, const char *text) {
    AivError error;
    AivValue *value = attribute_parse(attribute, text, &error);
    char *spelling = value ? attribute_text(attribute, value) : NULL;
    attribute_free(value);
    return spelling;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    for (AivValueKind kind = AIV_INTEGER; kind <= AIV_STRING; kind++)
        for (int depth = 0; depth <= MAX_ATTRIBUTE_DEPTH; depth++) {
            const AivAttribute attribute = {"a", kind, depth};
            char *first = respell(&attribute, text);
            char *second = first ? respell(&attribute, first) : NULL;
            if (first && (!second || strcmp(first, second) != 0))
                abort();
            free(first);
            free(second);
        }
    free(text);
    return 0;
}
