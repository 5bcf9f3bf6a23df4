/* An Ascend C operator's folder, with op_host/ and op_kernel/, presented as an operator.
 *
 * Opening it builds only its OpDef. The rest of its host code is built when a job first needs it
 * for a chip, and its kernel when the tiling has chosen a key. */
#pragma once

#include <aivsim/operator.h>

#include "ascendc/folder/knobs.h"
#include "sim/chip/chip.h"
#include "toolchain/options.h"
#include "toolchain/words.h"

typedef struct Folder Folder;

/* Whether a target's name is FOLDER or FOLDER:OPERATOR. */
bool folder_is_named(const char *name);

/* Runs none of the user's code. Borrows the options. NULL on failure, and then *messages has what
 * the compiler said, if anything, for the caller to free. */
Folder *folder_open(const char *name, const BuildOptions *options, char **messages,
                    AivError *error);

/* Runs the OpDef's constructor, which may crash. NULL on failure. */
const AivOperator *folder_operator(Folder *folder, AivError *error);

const char *folder_path(const Folder *folder);
const char *folder_definition_file(const Folder *folder);

/* Changes with the text of its own files, and of the kernels of neighbours that it includes. */
uint64_t folder_identity(const Folder *folder);

/* Changes with any other source that it may be built from. The first call reads all of that, so it
 * is for those who reuse results. */
uint64_t folder_surroundings(Folder *folder);

/* Loads into this process what a job in a worker has come through, so that later workers start with
 * it, and look at neither the source nor the cache: the host code of the first chip asked for, and
 * the job's kernel unless `library` is NULL. What cannot be loaded is left to each worker. */
void folder_keep(Folder *folder, const Chip *chip, uint64_t kernel, const char *library);

/* A call of a kernel that is kept, and which of its marks says that it ran; NULL past the last. */
const AivSite *folder_kept_call(const Folder *folder, uint64_t kernel, size_t index, size_t *mark);

/* See declared_keys_missed(). It needs the host code to be kept. */
void folder_missed_keys(const Folder *folder, const Chip *chip, const uint64_t *reached,
                        size_t count, Words *missed);

/* See knobs_find(). */
bool folder_find_knob(const Folder *folder, const Chip *chip, KnobKind kind, const char *name,
                      KnobVisit *visit, void *context, AivError *error);

void folder_close(Folder *folder);
