/* The values of attributes: from the text that a user or a default gives, and back. */
#pragma once

#include <aivsim/operator.h>

enum { MAX_ATTRIBUTE_DEPTH = 2 };

/* The operator's declaration; or NULL. Letter case counts only if two names differ in no more. */
const AivAttribute *attribute_find(const AivOperator *op, const char *name);

/* Whether its kind and depth are among those that there are. */
bool attribute_is_valid(const AivAttribute *attribute);

/* "integer", "list of reals", "list of lists of integers" */
const char *attribute_type_name(const AivAttribute *attribute);

/* Reads a literal (see sim/base/literal.h) of the declared type. A lone string needs no quotes, and
 * a lone value is a list of one. NULL, with the error set, on failure. */
AivValue *attribute_parse(const AivAttribute *attribute, const char *text, AivError *error);

/* One spelling for each value, which attribute_parse() reads back; to be freed. NULL without
 * memory. */
char *attribute_text(const AivAttribute *attribute, const AivValue *value);

/* Takes NULL. */
void attribute_free(AivValue *value);
