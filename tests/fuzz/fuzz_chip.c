/* Any text is refused, or gives a chip whose every value is in range. */
#include <stdlib.h>
#include <string.h>

#include "sim/chip/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    Chip chip;
    AivError error;
    bool parsed = text && chip_parse(&chip, "fuzz.ini", text, &error);
    for (int i = 0; parsed && i < CHIP_PARAMETER_COUNT; i++) {
        const ChipParameter *parameter = chip_parameter(i);
        double value = chip_value(&chip, i);
        if (chip_has(&chip, i) && !(value >= parameter->least && value <= parameter->most))
            abort();
    }
    free(text);
    return 0;
}
