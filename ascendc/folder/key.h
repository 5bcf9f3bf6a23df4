/* A tiling key as template arguments. They lie in it from the lowest bit up, each in its declared
 * width: an ASCENDC_TPL_UINT as its place among the declared values, and the others as they are. */
#pragma once

#include <stdio.h>

#include "ascendc/folder/chips.h"
#include "toolchain/words.h"

#define INVALID_KEY UINT64_MAX

/* Refuses a value that is not declared, or that does not fit. */
bool key_pack(const AivHostKeyForm *form, const uint64_t *arguments, size_t count, uint64_t *key,
              AivError *error);

/* Writes the arguments as "<half, 2>", and their names and values as C++ for the kernel's
 * ASCENDC_TPL_SEL to check. Refuses a key that stands for none. */
bool key_write_arguments(const AivHostKeyForm *form, uint64_t key, FILE *arguments, FILE *prelude,
                         AivError *error);

/* Adds "NAME=VALUE" for each declared value, of the first few of each argument, that none of the
 * keys has. */
void key_list_missed_values(const AivHostKeyForm *form, const uint64_t *keys, size_t count,
                            Words *missed);
