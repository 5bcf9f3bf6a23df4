#include "sim/stream/stream.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/error.h"
#include "sim/data/shape.h"
#include "sim/stream/parser.h"
#include "sim/vf/vf.h"

const char *const tensor_role_words[] = {[TENSOR_INPUT] = "in",
                                         [TENSOR_OUTPUT] = "out",
                                         [TENSOR_WORKSPACE] = "workspace",
                                         [TENSOR_CONSTANT] = "constant",
                                         NULL};

Stream *stream_parse(const char *path, const char *text, size_t bytes, AivError *error) {
    if (bytes > MAX_STREAM_BYTES) {
        aiv_refuse(error, "%s is larger than the limit of %s", path,
                   text_bytes(MAX_STREAM_BYTES).text);
        return NULL;
    }
    Stream *stream = calloc(1, sizeof *stream + strlen(path) + 1);
    if (!stream) {
        error_memory(error);
        return NULL;
    }
    memcpy(stream->path, path, strlen(path) + 1);
    stream->launch.kernel = replay_block;
    stream->launch.program = stream;
    if (parse_stream(stream, text, bytes, error))
        return stream;
    stream_free(stream);
    return NULL;
}

void stream_free(Stream *stream) {
    if (!stream)
        return;
    for (size_t i = 0; i < stream->files.count; i++) {
        tensor_file_close(stream->files.items[i]);
        free(stream->files.items[i]);
    }
    free(stream->files.items);
    launch_free(&stream->launch);
    for (size_t i = 0; i < stream->programs.count; i++)
        vf_free(stream->programs.items[i]);
    for (size_t i = 0; i < stream->memory.count; i++)
        free(stream->memory.items[i]);
    free(stream->chip_changes.items);
    free(stream->steps.items);
    free(stream->patterns.items);
    free(stream->controls.items);
    free(stream->patches.items);
    free(stream->terms.items);
    free(stream->arguments.items);
    free(stream->buffer_names.items);
    free(stream->own.items);
    free(stream->shared.items);
    free(stream->programs.items);
    free(stream->memory.items);
    free(stream);
}

bool stream_load_chip(const Stream *stream, Chip *chip, AivError *error) {
    const ChipLine *line = &stream->chip;
    bool loaded = chip_load(chip, line->value, error);
    if (stream->chip_label[0])
        snprintf(chip->name, sizeof chip->name, "%s", stream->chip_label);
    for (size_t i = 0; loaded && i < stream->chip_changes.count; i++) {
        line = &stream->chip_changes.items[i];
        loaded = chip_set(chip, line->key, line->value, error);
    }
    return (loaded && chip_check(chip, error)) ||
           error_prefix(error, "%s:%d: ", stream->path, line->line);
}

Launch *stream_launch(Stream *stream, const Chip *chip) {
    stream->launch.chip = chip;
    return &stream->launch;
}

void stream_reseed(Stream *stream, uint64_t seed) {
    for (int i = 0; i < stream->launch.tensor_count; i++)
        if (stream->launch.tensors[i].contents.kind == CONTENTS_SEEDED)
            stream->launch.tensors[i].contents.seed = seed + (uint64_t)i;
}

bool stream_set_input(Stream *stream, const char *name, const AivTensorType *type,
                      const Contents *contents, AivError *error) {
    for (int i = 0; i < stream->launch.tensor_count; i++) {
        LaunchTensor *tensor = &stream->launch.tensors[i];
        if (name ? strcmp(name, tensor->name) != 0 : tensor->role != TENSOR_INPUT)
            continue;
        int64_t bytes = shape_bytes(&type->shape, type->dtype);
        if (bytes != tensor->bytes)
            return aiv_refuse(error, "%s gives %s %" PRId64 " bytes, but its input has %" PRId64,
                              stream->path, tensor->name, tensor->bytes, bytes);
        tensor->type = *type;
        tensor->contents = *contents;
        return true;
    }
    return aiv_refuse(error, "%s has no input%s%s", stream->path, name ? " named " : "",
                      name ?: "");
}
