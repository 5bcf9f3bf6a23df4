/* A kernel's file may end with a host function that launches it with <<<...>>>. An operator never
 * calls that, but it has to compile. */
#pragma once

#include "toolchain/rewrites.h"

/* What the rewritten launches need before them. */
#define LAUNCHERS_PRELUDE "namespace aivsim { template <class... T> void launch(T...) {} }\n"

/* Fills `all` with `given`, and with the file's launches rewritten. Free it in either case. */
bool launchers_rewrite(const char *path, const Rewrites *given, Rewrites *all, AivError *error);
