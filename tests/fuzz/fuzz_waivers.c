/* Any text is refused, or gives waivers that each match the place that they name. */
#include <stdlib.h>
#include <string.h>

#include "sim/launch/waivers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    Waivers waivers = {0};
    waivers_add_lines(&waivers, "waivers.txt", text, &(AivError){0});
    for (size_t i = 0; i < waivers.count; i++) {
        const Waiver *waiver = &waivers.items[i];
        AivSite site = {waiver->file ? waiver->file : "any", waiver->line};
        if (!waivers_match(&(Waivers){waivers.items + i, 1}, waiver->kind, &site, NULL))
            abort();
    }
    waivers_free(&waivers);
    free(text);
    return 0;
}
