#include "sim/stream/stream.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/base/error.h"
#include "sim/data/shape.h"
#include "sim/stream/parser.h"
#include "sim/vf/vf.h"

const char *const tensor_role_words[] = {[TENSOR_INPUT] = "in",
                                         [TENSOR_OUTPUT] = "out",
                                         [TENSOR_WORKSPACE] = "workspace",
                                         [TENSOR_CONSTANT] = "constant",
                                         NULL};

static bool make_parts(Stream *stream, AivError *error) {
    static const size_t item_bytes[PART_COUNT] = {[STEPS] = sizeof(Step),
                                                  [PATTERNS] = sizeof(Pattern),
                                                  [CONTROLS] = sizeof(Control),
                                                  [PATCHES] = sizeof(Patch),
                                                  [ARGUMENTS] = sizeof(CallArgument)};
    for (Part part = 0; part < PART_COUNT; part++)
        if (!(stream->parts[part] = paged_new(item_bytes[part])))
            return error_memory(error);
    return true;
}

static Stream *make_stream(const char *path, StreamText text, AivError *error) {
    if (text.bytes > MAX_STREAM_BYTES) {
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
    bool ok = make_parts(stream, error) && parse_stream(stream, text, error);
    for (Part part = 0; ok && part < PART_COUNT; part++)
        ok = paged_fix(stream->parts[part], error);
    if (ok)
        return stream;
    stream_free(stream);
    return NULL;
}

Stream *stream_parse(const char *path, const char *text, size_t bytes, AivError *error) {
    return make_stream(path, (StreamText){text, bytes}, error);
}

Stream *stream_parse_file(const char *path, size_t bytes, AivError *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    void *text = file < 0 ? MAP_FAILED : mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    Stream *stream = NULL;
    if (text == MAP_FAILED) {
        error_file(error, "read", path);
    } else {
        stream = make_stream(path, (StreamText){text, bytes, .mapped = true}, error);
        munmap(text, bytes);
    }
    if (file >= 0)
        close(file);
    return stream;
}

uint64_t stream_hash(const Stream *stream) {
    return stream->hash;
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
    for (Part part = 0; part < PART_COUNT; part++)
        paged_free(stream->parts[part]);
    free(stream->terms.items);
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
