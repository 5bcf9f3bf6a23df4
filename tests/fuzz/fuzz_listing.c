/* Any text is refused, or is a function whose own listing reads back unchanged, and that runs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/core/simulate.h"
#include "sim/stream/stream.h"
#include "sim/vf/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static VfProgram *compile(const char *text) {
    AivError error;
    size_t offset;
    VfProgram *program = vf_text_compile(text, &(AivSite){"fuzz", 1}, &offset, &error);
    if (!program && offset > strlen(text))
        abort();
    return program;
}

static void run(const VfSignature *function) {
    static const char *const arguments[] = {"3", "0.5", "tile", "x"};
    char *text;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    fprintf(out, "gm x 4096\n%s\nbuffer tile 0 4096\ncall %s%s", function->text, function->name,
            function->simt ? " threads=70" : "");
    for (int i = 0; i < function->parameter_count; i++)
        fprintf(out, " %s=%s", function->parameters[i].name,
                arguments[function->parameters[i].kind]);
    fclose(out);
    AivError error;
    Chip chip;
    Outcome outcome = {0};
    Stream *stream = stream_parse("fuzz.aiv", text, bytes, &error);
    if (stream && stream_load_chip(stream, &chip, &error))
        launch_simulate(stream_launch(stream, &chip),
                        &(SimOptions){.keep_going = true, .max_instructions = 5000}, &outcome,
                        &error);
    outcome_free(&outcome);
    stream_free(stream);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    char *text = strndup((const char *)data, bytes);
    VfProgram *program = compile(text);
    free(text);
    if (!program)
        return 0;
    VfProgram *again = compile(program->text);
    if (!again || strcmp(again->text, program->text) != 0)
        abort();
    run(&program->signature);
    vf_free(again);
    vf_free(program);
    return 0;
}
