/* Any text is refused, or keeps its lines when its launches are rewritten. One with none stays as
 * it is. The same text also serves as a format for a kernel's printf. */
#include <stdlib.h>
#include <string.h>

#include "ascendc/program/launches.h"
#include "sim/base/format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static void read_string(const void *text, uint64_t address, FormatText *string) {
    (void)address;
    strncat(string->text, text, sizeof string->text - 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    AivError error;
    int launches = 0;
    char *rewritten = launches_rewrite(text, &launches, &error);
    if (rewritten &&
        (launches > 0 ? count_lines(rewritten) != count_lines(text) : strcmp(rewritten, text) != 0))
        abort();
    static const uint64_t words[] = {UINT32_MAX, UINT64_MAX, UINT64_C(0x7FEFFFFFFFFFFFFF), 0};
    format_text(&(FormatText){""}, text, &(FormatValues){"ilrp", words, read_string, text});
    free(rewritten);
    free(text);
    return 0;
}
