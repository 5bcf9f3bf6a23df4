/* A kernel's file may end with a host function that launches it with <<<...>>>. An operator never
 * calls that, and the vendor's build does not look at it, so the launch need not even compile. */
#pragma once

#include "toolchain/rewrites.h"

/* Fills `all` with `given`, and with the file's launches left out. Free it in either case. */
bool launchers_rewrite(const char *path, const Rewrites *given, Rewrites *all, AivError *error);
