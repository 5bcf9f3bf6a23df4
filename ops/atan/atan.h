/* Atan, after math/atan in hicann/ops-math, on the elementwise template. */
#pragma once

#include "ops/elementwise/elementwise.h"

extern const AivOperator atan_operator;

ElementwiseGraph atan_graph(AivDtype dtype);
void atan_kernel(AivKernel *k);

void atan_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                    void *elements);
int atan_ulps(const AivProblem *problem);
