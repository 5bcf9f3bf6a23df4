/* Streams: kernels written out as instructions, one a line, in .aiv files. docs/streams.md has the
 * notation. A stream runs exactly as written, so nothing adds synchronisation to it, and a value
 * that the hardware would not take is left for the machine to fault on.
 *
 *     Stream *stream = stream_parse("add.aiv", text, bytes, error);
 *     stream_load_chip(stream, &chip, error);
 *     launch_simulate(stream_launch(stream, &chip), &options, &outcome, error);
 */
#pragma once

#include <stdio.h>

#include "sim/core/simulate.h"

typedef struct Stream Stream;

enum { MAX_STREAM_BYTES = 1 << 30 };

/* Returns NULL on failure. A mistake's message has the file and line, and then the line itself
 * with a caret under the place. `path` is what sites and messages give as the file, and the files
 * that the stream names are found from its folder. The text need not end in NUL, and is not kept.
 */
Stream *stream_parse(const char *path, const char *text, size_t bytes, AivError *error);

/* The same for a regular file of so many bytes, of which it holds only a part at a time. */
Stream *stream_parse_file(const char *path, size_t bytes, AivError *error);

/* Changes with the text. */
uint64_t stream_hash(const Stream *stream);

void stream_free(Stream *stream);

/* The chip of the `chip` line, or else the default part, with the changes of the `chip_set` lines.
 * A caller that has been given a chip loads that one instead. */
bool stream_load_chip(const Stream *stream, Chip *chip, AivError *error);

/* The launch is the stream's own, and its tensors are the `gm` lines in order. Before simulating,
 * the caller may change blocks, warm_l2, masked_simt_stores and release_reserves. */
Launch *stream_launch(Stream *stream, const Chip *chip);

/* Gives each seeded tensor other data: that of `seed` plus the tensor's index. */
void stream_reseed(Stream *stream, uint64_t seed);

/* Replaces what an input holds; a NULL name means the first input. The contents are borrowed for
 * the life of the stream, and `type` must come to the bytes that its `gm` line gives. */
bool stream_set_input(Stream *stream, const char *name, const AivTensorType *type,
                      const Contents *contents, AivError *error);

enum { EVERY_BLOCK = -1 };

/* Simulates a launch, and writes a stream that replays that run: all of it, or the instructions of
 * one block only. options->sink is not used. False, as for launch_simulate(), only if the run was
 * refused or the host failed; free the outcome in either case. */
bool stream_record(const Launch *launch, const SimOptions *options, int64_t block, FILE *out,
                   Outcome *outcome, AivError *error);
