/* The built-in operators. */
#pragma once

#include <aivsim/operator.h>

/* Ends with NULL. */
extern const AivOperator *const builtin_operators[];

/* NULL if there is none of that name. Letter case and underscores do not count: DiagV2 is diag_v2.
 */
const AivOperator *builtin_operator(const char *name);
