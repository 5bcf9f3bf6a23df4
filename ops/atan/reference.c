#include "ops/atan/atan.h"

#include <math.h>

void atan_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                    void *elements) {
    (void)output;
    AivDtype dtype = problem->inputs[0].dtype;
    aiv_read_input(problem, 0, first, count, elements);
    for (int64_t i = 0; i < count; i++)
        aiv_set_element(dtype, elements, i, atan(aiv_element(dtype, elements, i)));
}

int atan_ulps(const AivProblem *problem) {
    (void)problem;
    return 2;
}
