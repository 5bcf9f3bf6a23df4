/* Reads the command line. An option must be spelled in full, so that adding one never changes what
 * an old script means. */
#pragma once

#include "cli/command.h"

/* NULL, with the error set, if there is no such command. */
const Command *command_find(const char *name, AivError *error);

/* Fills in `call` from the program's arguments, of which the first names the command. Call
 * invocation_free() in either case. */
bool arguments_parse(Invocation *call, int argc, char **argv, AivError *error);

void invocation_free(Invocation *call);
