/* Abs, after math/abs in hicann/ops-math, on the elementwise template. The functions for complex
 * numbers are our own, of about upstream's length: upstream's are wrong on extreme inputs. */
#pragma once

#include "ops/elementwise/elementwise.h"

extern const AivOperator abs_operator;

ElementwiseGraph abs_graph(AivDtype input);
void abs_kernel(AivKernel *k);

void abs_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                   void *elements);
int abs_ulps(const AivProblem *problem);
