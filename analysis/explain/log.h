/* Reads a device log of either chip.
 *
 * Each failing core has a line with "core id is N, error code = ...", then one with
 * "errcode:(...)". Only such field names are relied on, since the words around them change between
 * releases. Lines may be wrapped, prefixed or cut short. Other components print "error code="
 * too, so that counts only in a core's record. */
#pragma once

#include "analysis/explain/diagnosis.h"

/* Adds the codes that it finds, and refuses a text with none. */
bool log_scan(Diagnosis *diagnosis, const char *text, AivError *error);
