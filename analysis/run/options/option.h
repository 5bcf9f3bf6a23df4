/* What the files of this folder share. Each holds some of the tables that request.h declares, and
 * the functions that read their options from text. */
#pragma once

#include "analysis/run/request.h"
#include "sim/base/text.h"

/* Begins the definition of an Option's `set`. */
#define SETTER(function) \
    static bool function(Request *request, const char *name, const char *text, AivError *error)

/* Refuses the option for a stream. */
bool option_needs_operator(const Request *request, const char *name, AivError *error);

/* Splits NAME=VALUE, and returns VALUE; or NULL. */
const char *option_split_pair(const char *name, const char *text, char key[MAX_NAME_BYTES],
                              AivError *error);

/* Where an option looks for a tensor's name. */
enum { INPUTS = 1U << SIDE_INPUT, OUTPUTS = 1U << SIDE_OUTPUT };

TextList option_operand_names(const Target *target, unsigned sides);

/* For a text that option_names_tensor(): its entry, with *text moved past the name; or NULL. */
TensorRequest *option_take_tensor(Request *request, unsigned sides, const char **text,
                                  AivError *error);

/* Reads [NAME=]FILE into a tensor's `path`, or its `expected_path`. With no name, it is for the
 * first that has none yet. NULL on failure. */
TensorRequest *option_take_file(Request *request, const char *name, Side side, bool expected,
                                const char *text, AivError *error);

/* The `set` of an option that is short for --set NAME=VALUE. */
bool option_set_setting(Request *request, const char *name, const char *text, AivError *error);
