#include "ops/diag_v2/diag_v2.h"

/* Reads the diagonal alone, so the size of the matrix costs nothing. */
void diag_v2_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                       void *elements) {
    const AivTensorType *x = &problem->inputs[0];
    if (x->shape.rank < 2) {
        diag_flat_reference(problem, output, first, count, elements);
        return;
    }
    int64_t diagonal = aiv_setting(problem, "diagonal", 0);
    for (int64_t i = 0; i < count; i++) {
        int64_t row = diagonal < 0 ? first + i - diagonal : first + i;
        aiv_read_input(problem, 0, row * x->shape.dims[1] + row + diagonal, 1,
                       (char *)elements + i * aiv_dtype_bytes(x->dtype));
    }
}
