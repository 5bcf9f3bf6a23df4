/* Any source keeps its lines when --const rewrites it, and stays as it is if it defines no N. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/rewrites.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static size_t count_of(char wanted, const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == wanted;
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    int definitions = 0;
    char *rewritten = rewrites_replace(text, "N", "@", &definitions);
    if (count_of('\n', rewritten) != count_of('\n', text) ||
        count_of('@', rewritten) < (size_t)definitions ||
        (definitions == 0 && strcmp(rewritten, text) != 0))
        abort();
    free(rewritten);
    free(text);
    return 0;
}
