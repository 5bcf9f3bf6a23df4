/* The options that say what an output should be. */
#include <stdlib.h>
#include <string.h>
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

/* A file is read again for each run, which a pipe would not allow. */
static bool read_waivers(const char *path, Waivers *waivers, AivError *error) {
    struct stat status;
    if (stat(path, &status) != 0)
        return error_file(error, "read", path);
    if (!S_ISREG(status.st_mode))
        return aiv_refuse(error, "%s is not a plain file", path);
    char *text = text_read_file(path, MAX_WAIVER_FILE_BYTES, error);
    bool ok = text && waivers_add_lines(waivers, path, text, error);
    free(text);
    return ok;
}

bool request_waivers(const Request *request, Waivers *waivers, AivError *error) {
    *waivers = (Waivers){0};
    for (const GivenWaivers *at = request->waivers; at < request->waivers + request->waiver_count;
         at++)
        if (!(at->is_path ? read_waivers(at->text, waivers, error)
                          : waivers_add(waivers, at->text, error)))
            return error_prefix(error, "--waive%s: ", at->is_path ? "rs" : "");
    return true;
}

SETTER(set_waive) {
    if (request->waiver_count == MAX_WAIVE_OPTIONS)
        return aiv_refuse(error,
                          "--waive and --waivers may be given %d times; put more in one file",
                          MAX_WAIVE_OPTIONS);
    request->waivers[request->waiver_count++] = (GivenWaivers){text, strcmp(name, "waivers") == 0};
    Waivers waivers;
    bool ok = request_waivers(request, &waivers, error);
    waivers_free(&waivers);
    return ok;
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
    {"waive", "KIND[@FILE[:LINE]]", "List such faults, but do not fail for them", set_waive},
    {"waivers", "FILE", "The same for each line of a file", set_waive},
    {0},
};
