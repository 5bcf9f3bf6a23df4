/* Any text is refused, or gives at least one error code. */
#include <stdlib.h>
#include <string.h>

#include "analysis/explain/explain.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    Diagnosis diagnosis = {0};
    AivError error;
    if (text && explain_text(&diagnosis, text, &error) && diagnosis.findings.count == 0)
        abort();
    diagnosis_free(&diagnosis);
    free(text);
    return 0;
}
