/* The kernels behind the published board runs, rebuilt from their descriptions. They use the public
 * API alone, and state no time of their own. An operator is named after its family, and its
 * settings after the table's. */
#pragma once

#include <aivsim/operator.h>

/* KERNEL(x) is `const AivOperator x_benchmark`. */
#define KERNEL(name, ...) extern const AivOperator name##_benchmark;
#include "analysis/validate/kernels/kernels.def"
#undef KERNEL
