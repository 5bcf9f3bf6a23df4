/* What the files of this folder share. Each holds some of the tables that request.h declares, and
 * the functions that read their options from text. */
#pragma once

#include "analysis/run/request.h"
#include "sim/base/text.h"

/* Begins the definition of an Option's `set`. */
#define SETTER(function) \
    static bool function(Request *request, const char *name, const char *text, AivError *error)

/* "--name" */
ShortText option_dashed(const char *name);

/* Refuses the option for a stream. */
bool option_needs_operator(const Request *request, const char *name, AivError *error);

/* Splits NAME=VALUE, and returns VALUE; or NULL. */
const char *option_split_pair(const char *name, const char *text, char key[MAX_NAME_BYTES],
                              AivError *error);

enum { MAX_NAME_LIST_BYTES = 1024 };

/* Adds to a list of names that are separated by `separator`. */
void option_list_name(char list[MAX_NAME_LIST_BYTES], const char *separator, const char *name);

/* The `set` of an option that is short for --set NAME=VALUE. */
bool option_set_setting(Request *request, const char *name, const char *text, AivError *error);
