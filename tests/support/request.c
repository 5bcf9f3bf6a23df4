#include "tests/support/request.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops/ops.h"
#include "sim/data/dtype.h"
#include "sim/data/shape.h"

static char line[256], words[sizeof line];

Trial *trial_from(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    memcpy(words, line, sizeof line);

    char *rest = NULL;
    const AivOperator *op = builtin_operator(strtok_r(words, " ", &rest));
    assert_non_null(op);
    Trial *trial = trial_new(strtok_r(NULL, " ", &rest));
    AivDtype dtype;
    AivShape shape;
    assert_true(dtype_parse(strtok_r(NULL, " ", &rest), &dtype, &trial->error));
    assert_true(shape_parse(strtok_r(NULL, " ", &rest), &shape, &trial->error));
    trial_request(trial, op, dtype, shape);
    for (const char *name; (name = strtok_r(NULL, " =", &rest));) {
        const char *value = strtok_r(NULL, " ", &rest);
        if (strcmp(name, "variant") == 0)
            trial->request.variant = value;
        else
            trial_set(trial, name, strtoll(value, NULL, 10));
    }
    return trial;
}

void assert_verified(Trial *trial) {
    if (trial_verify(trial) != AIV_RIGHT)
        fail_msg("%s: %s", line, trial->error.message);
}

void assert_only_warnings(const Trial *trial, unsigned tolerated_warnings) {
    for (size_t i = 0; i < trial->outcome.faults.count; i++) {
        const Fault *fault = &trial->outcome.faults.items[i];
        if (fault->severity == SEVERITY_ERROR || !(tolerated_warnings >> fault->kind & 1))
            fail_msg("%s: %s: %s", line, severity_name(fault->severity), fault->message);
    }
}
