/* Any text is refused with a message, or is a stream. A small one is run on the machine and
 * recorded, and the recording must replay to the same cycles and faults. */
#include <stdlib.h>
#include <string.h>

#include "sim/stream/stream.h"

enum { MOST_BLOCKS = 4, MOST_TENSOR_BYTES = 1 << 16, MOST_INSTRUCTIONS = 400 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

/* The chip file parser has its own fuzzer, so `chip` lines only choose between these two. */
static const Chip *chip_for(const char *text) {
    static Chip chips[2];
    AivError error;
    int index = strstr(text, "910") != NULL;
    if (!chips[index].name[0] && !chip_load(&chips[index], index ? "910b" : "950", &error))
        abort();
    return &chips[index];
}

static bool is_small(const Launch *launch) {
    for (int i = 0; i < launch->tensor_count; i++)
        if (launch->tensors[i].bytes > MOST_TENSOR_BYTES)
            return false;
    return launch->blocks <= MOST_BLOCKS;
}

static void check_replay(const char *text, const Chip *chip, const SimOptions *options,
                         const Outcome *first) {
    AivError error;
    Outcome again;
    Stream *stream = stream_parse("again.aiv", text, strlen(text), &error);
    if (!stream || !launch_simulate(stream_launch(stream, chip), options, &again, &error) ||
        again.totals.cycles != first->totals.cycles || again.faults.count != first->faults.count)
        abort();
    outcome_free(&again);
    stream_free(stream);
}

static void run(const Launch *launch, const SimOptions *options) {
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    AivError error;
    Outcome outcome;
    bool recorded = stream_record(launch, options, EVERY_BLOCK, out, &outcome, &error);
    fclose(out);
    /* A recording ends before the instruction that passes the limit. */
    if (recorded && outcome.totals.instructions < MOST_INSTRUCTIONS)
        check_replay(text, launch->chip, options, &outcome);
    outcome_free(&outcome);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    AivError error = {0};
    /* It must not open the host's files. */
    if (!text || strcasestr(text, "file")) {
        free(text);
        return -1;
    }
    Stream *stream = stream_parse("fuzz.aiv", (const char *)data, bytes, &error);
    if (!stream && !error.message[0])
        abort();
    const Launch *launch = stream ? stream_launch(stream, chip_for(text)) : NULL;
    if (launch && is_small(launch))
        run(launch, &(SimOptions){bytes & 1, bytes & 2, MOST_INSTRUCTIONS});
    stream_free(stream);
    free(text);
    return 0;
}
