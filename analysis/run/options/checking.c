/* The options that say what an output should be. */
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/run/options/option.h"
#include "sim/base/error.h"

bool request_golden(const Request *request, Path *script) {
    const char *folder = request->target->folder;
    *script = folder ? path_in(folder, FOLDER_GOLDEN) : (Path){""};
    if (request->golden_path)
        snprintf(script->text, sizeof script->text, "%s", request->golden_path);
    else if (access(script->text, F_OK) != 0)
        *script->text = '\0';
    return *script->text;
}

SETTER(set_expect) {
    return option_take_file(request, name, SIDE_OUTPUT, true, text, error) != NULL;
}

SETTER(set_golden) {
    struct stat status;
    request->golden_path = text;
    if (access(text, R_OK) != 0 || stat(text, &status) != 0)
        return error_file(error, "read", text) || error_prefix(error, "--%s: ", name);
    return S_ISREG(status.st_mode) ||
           aiv_refuse(error, "--%s takes a Python file, which %s is not", name, text);
}

SETTER(set_rtol) {
    request->tolerance.has_relative = true;
    return text_real_within(option_dashed(name).text, text, 0, 1e300, &request->tolerance.relative,
                            error);
}

SETTER(set_atol) {
    request->tolerance.has_absolute = true;
    return text_real_within(option_dashed(name).text, text, 0, 1e300, &request->tolerance.absolute,
                            error);
}

SETTER(set_require_verified) {
    (void)name, (void)text, (void)error;
    return request->require_verified = true;
}

const Option expect_options[] = {
    {"expect", "[NAME=]FILE", "What an output should be: .npy, or else raw bytes", set_expect},
    {0},
};

const Option checking_options[] = {
    {"golden", "FILE.py",
     "A TTK golden, run by $PYTHON or python3. Default a folder's " FOLDER_GOLDEN, set_golden},
    {"rtol", "X", "The relative error allowed. The default suits the type", set_rtol},
    {"atol", "X", "The absolute error allowed, which adds to that", set_atol},
    {"require-verified", NULL, "Exit with 1 unless every output was verified",
     set_require_verified},
    {0},
};
