#include "analysis/run/request.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/base/text.h"

Request request_for(const Target *target) {
    return (Request){.target = target,
                     .build = target->build,
                     .seed = DEFAULT_SEED,
                     .chip = target->chip,
                     .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                     .stream_block = EVERY_BLOCK};
}

const Option *request_find_option(const char *name) {
    static const Option *const tables[] = {
        problem_options, tiling_options, chip_options,  simulation_options, timing_only_options,
        output_options,  trace_options,  build_options, expect_options,     checking_options};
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

const char *request_attribute_text(const Request *request, const AivAttribute *attribute) {
    for (int i = 0; i < request->attribute_count; i++)
        if (strcmp(request->attributes[i].name, attribute->name) == 0)
            return request->attributes[i].text;
    return attribute->fallback;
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

static bool hash_tensor(uint64_t *hash, const TensorRequest *said, AivError *error) {
    const AivShape *shape = &said->type.shape;
    const ValueRange *range = &said->range;
    const int64_t numbers[] = {said->place.side,
                               said->place.operand,
                               said->place.member,
                               said->has_shape,
                               said->has_dtype ? (int)said->type.dtype : -1,
                               said->absent,
                               range->given};
    const double ends[] = {range->low, range->high};
    uint64_t own = HASH_VALUE(HASH_VALUE(hash_text(0, said->values), numbers), ends);
    own = hash_bytes(own, shape->dims, shape->rank * sizeof *shape->dims);
    own = hash_bytes(own, range->specials, range->special_count * sizeof *range->specials);
    own = *said->format.text ? hash_text(own, said->format.text) : own;
    bool ok =
        hash_file(&own, said->place.side == SIDE_INPUT ? said->path : said->expected_path, error);
    *hash += own;
    return ok;
}

static uint64_t hash_tolerance(uint64_t hash, const Tolerance *tolerance) {
    const double numbers[] = {tolerance->has_relative ? tolerance->relative : -1,
                              tolerance->has_absolute ? tolerance->absolute : -1, tolerance->share};
    return HASH_VALUE(hash, numbers);
}

/* By its content, so that shards on different hosts agree. */
static uint64_t hash_script(uint64_t hash, const Path *script) {
    size_t bytes = 0;
    char *text = text_read_bytes(script->text, MAX_GOLDEN_BYTES, &bytes, &(AivError){0});
    hash = text ? hash_bytes(hash, text, bytes) : hash;
    free(text);
    return hash;
}

static uint64_t hash_checking(uint64_t hash, const Request *request) {
    Path script;
    if (request_golden(request, &script)) {
        Path inputs = path_in(path_folder(script.text).text, "input.py");
        hash = hash_script(hash_script(hash_text(hash, request->case_name), &script), &inputs);
    }
    for (int i = 0; i < request->case_tolerance_count; i++)
        hash = hash_tolerance(hash, &request->case_tolerances[i]);
    return hash_tolerance(hash, &request->tolerance);
}

static uint64_t hash_chip(uint64_t hash, const Chip *chip) {
    hash = HASH_VALUE(hash_text(hash, chip->name), chip->family.npu_arch);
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
    uint64_t hash = request->target->identity + target_surroundings(request->target);
    hash = HASH_VALUE(hash_chip(hash, &chip), choices);
    hash = HASH_VALUE(hash_text(hash, request->variant), request->timeout_seconds);
    hash = hash_checking(hash, request) + target_build_hash(&request->build);
    /* A sum, since the order in which things were given does not matter. */
    for (const SettingValue *at = request->settings;
         at < request->settings + request->setting_count; at++)
        hash += HASH_VALUE(HASH_VALUE(hash_text(0, at->name), at->value), at->real);
    for (int i = 0; i < request->attribute_count; i++)
        hash += hash_text(hash_text(1, request->attributes[i].name), request->attributes[i].text);
    if (!hash_tensor(&hash, &request->every_input, error))
        return false;
    hash = hash_mix(hash);
    for (int i = 0; i < request->tensor_count; i++)
        if (!hash_tensor(&hash, &request->tensors[i], error))
            return false;
    Waivers waivers;
    bool ok = request_waivers(request, &waivers, error);
    *identity = hash + waivers_hash(&waivers);
    waivers_free(&waivers);
    return ok && hash_file(identity, request->tiling_path, error);
}
