/* Finding and running compilers. */
#pragma once

#include "toolchain/words.h"

/* Looks for a program as a shell would. False if there is none. */
bool program_find(const char *name, Path *path);

/* Extends a hash so that it changes when the program is replaced. */
uint64_t program_hash(uint64_t hash, const char *name);

/* Runs commands to their ends, as many at once as there are processors, and adds what they print to
 * the file `log`, in their order. None is started after one has failed. Returns false only if the
 * host failed; *succeeded says whether the commands did. */
bool programs_run(const Words *commands, int count, const char *log, bool *succeeded,
                  AivError *error);
