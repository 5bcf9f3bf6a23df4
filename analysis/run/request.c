#include "analysis/run/request.h"

#include <string.h>
#include <sys/stat.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"

Request request_for(const Target *target) {
    return (Request){.target = target,
                     .seed = DEFAULT_SEED,
                     .chip = target->chip,
                     .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                     .stream_block = EVERY_BLOCK};
}

const Option *request_find_option(const char *name) {
    static const Option *const tables[] = {problem_options,    tiling_options,      chip_options,
                                           simulation_options, timing_only_options, output_options,
                                           trace_options};
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const Option *option = tables[i]; option->name; option++)
            if (strcmp(option->name, name) == 0)
                return option;
    return NULL;
}

bool request_set(Request *request, const char *name, const char *text, AivError *error) {
    const Option *option = request_find_option(name);
    return option ? option->set(request, option->name, text, error)
                  : aiv_refuse(error, "a run has no option --%s", name);
}

bool request_chip(const Request *request, Chip *chip, AivError *error) {
    *chip = request->chip;
    for (int i = 0; i < request->chip_change_count; i++)
        if (!chip_set(chip, request->chip_changes[i].key, request->chip_changes[i].value, error))
            return false;
    return chip_check(chip, error);
}

/* ---- Identity ---- */

#define HASH_VALUE(hash, value) hash_bytes(hash, &(value), sizeof(value))

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, text ? strlen(text) : 0);
}

static bool hash_file(uint64_t *hash, const char *path, AivError *error) {
    struct stat status = {0};
    if (path && stat(path, &status) != 0)
        return error_file(error, "read", path);
    const int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    *hash = HASH_VALUE(hash_text(*hash, path), stamp);
    return true;
}

static uint64_t hash_input(uint64_t hash, const InputRequest *input) {
    const AivShape *shape = &input->type.shape;
    const ValueRange *range = &input->range;
    const int64_t numbers[] = {input->has_shape, input->has_dtype ? (int)input->type.dtype : -1,
                               range->given};
    const double ends[] = {range->low, range->high};
    hash = HASH_VALUE(HASH_VALUE(hash, numbers), ends);
    hash = hash_bytes(hash, shape->dims, shape->rank * sizeof *shape->dims);
    return hash_bytes(hash, range->specials, range->special_count * sizeof *range->specials);
}

static uint64_t hash_chip(uint64_t hash, const Chip *chip) {
    hash = HASH_VALUE(hash_text(hash, chip->name), chip->arch);
    for (int i = 0; i < CHIP_PARAMETER_COUNT; i++) {
        double value = chip_value(chip, i);
        hash = HASH_VALUE(hash, value);
    }
    return hash;
}

bool request_identity(const Request *request, uint64_t *identity, AivError *error) {
    Chip chip;
    if (!request_chip(request, &chip, error))
        return false;
    const uint64_t choices[] = {
        request->has_seed,           request->seed,         request->warm_l2,
        request->masked_simt_stores, request->auto_sync,    request->release_reserves,
        request->tiling_load,        request->timing_only,  request->keep_going,
        request->max_instructions,   request->first_launch, request->every_warp};
    uint64_t hash = HASH_VALUE(hash_chip(request->target->identity, &chip), choices);
    hash = HASH_VALUE(hash_text(hash, request->variant), request->timeout_seconds);
    /* A sum, since the order in which settings were given does not matter. */
    for (int i = 0; i < request->setting_count; i++)
        hash += HASH_VALUE(hash_text(0, request->settings[i].name), request->settings[i].value);
    for (int i = 0; i < AIV_MAX_TENSORS; i++) {
        hash = hash_input(hash, &request->inputs[i]);
        if (!hash_file(&hash, request->inputs[i].path, error))
            return false;
    }
    *identity = hash;
    return hash_file(identity, request->tiling_path, error);
}
