/* Inputs that a golden makes itself, since random ones would not be valid. */
#include <stdlib.h>
#include <string.h>

#include "analysis/check/check.h"
#include "sim/base/error.h"

/* Starting Python only to ask would cost every point of a sweep a tenth of a second. */
static bool declares_inputs(const Path *script) {
    size_t bytes = 0;
    char *text = text_read_bytes(script->text, MAX_GOLDEN_BYTES, &bytes, &(AivError){0});
    bool found = text && strstr(text, "__input__");
    free(text);
    return found;
}

static bool find_script(const Request *request, Path *script) {
    if (!request_golden(request, script))
        return false;
    if (declares_inputs(script))
        return true;
    *script = path_in(path_folder(script->text).text, "input.py");
    return !request->golden_path && declares_inputs(script);
}

static bool list_inputs(Golden *golden, const JobInput *inputs, int count) {
    for (const JobInput *at = inputs; at < inputs + count; at++)
        if (!ARRAY_PUSH(
                &golden->tensors[SIDE_INPUT],
                (GoldenTensor){{SIDE_INPUT, at->operand, at->member}, at->type, &at->contents}))
            return false;
    return true;
}

bool check_remake_inputs(const Request *request, const Chip *chip, JobInput *inputs, int count,
                         AivError *failure, AivError *error) {
    bool any_generated = false;
    for (int i = 0; i < count; i++)
        any_generated |= inputs[i].contents.kind == CONTENTS_SEEDED;
    Path script;
    if (!any_generated || !find_script(request, &script))
        return true;
    Golden golden = {script.text, request, chip, .task = SIDE_INPUT};
    bool done = (list_inputs(&golden, inputs, count) || error_memory(failure)) &&
                golden_start(&golden, failure) && golden_finish(&golden, failure) == GOLDEN_DONE;
    for (int i = 0; done && i < count; i++) {
        const uint8_t *made = golden.tensors[SIDE_INPUT].items[i].result;
        if (made && inputs[i].contents.kind == CONTENTS_SEEDED)
            inputs[i].contents = (Contents){CONTENTS_BYTES, .bytes = made};
    }
    free(golden.tensors[SIDE_INPUT].items);
    if (done || !request->golden_path)
        return true;
    *error = *failure;
    return false;
}
