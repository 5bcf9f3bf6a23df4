/* A user's operator: compiled from FILE.c if need be, and loaded into the program. */
#pragma once

#include "analysis/run/target.h"

/* Both set the target's `op` and `library`, and mix the code into its identity. */
bool library_load(Target *target, const char *path, AivError *error);

/* Uses $CC or cc, and the public headers that are built into the program. */
bool library_compile(Target *target, const char *path, AivError *error);
