/* Failures that are the host's, not the request's. Like aiv_refuse(), each fills in the error and
 * returns false, so that a caller writes `return error_memory(error);`. */
#pragma once

#include <aivsim/types.h>

AIV_PRINTF(2, 3) bool error_host(AivError *error, const char *format, ...);

bool error_memory(AivError *error);

/* "cannot <verb> <path>: <errno's text>". A path that leads nowhere is the request's fault; a full
 * disk, an I/O error or a place that cannot be written is the host's. */
bool error_file(AivError *error, const char *verb, const char *path);

/* Puts a place, such as "add.aiv:3: ", before the message. */
AIV_PRINTF(2, 3) bool error_prefix(AivError *error, const char *format, ...);
