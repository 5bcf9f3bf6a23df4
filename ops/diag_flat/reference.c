#include "ops/diag_flat/diag_flat.h"

#include <stdlib.h>
#include <string.h>

/* Zeros, and then the one input element, if any, of each row that the piece touches. */
void diag_flat_reference(const AivProblem *problem, int output, int64_t first, int64_t count,
                         void *elements) {
    (void)output;
    int64_t bytes = aiv_dtype_bytes(problem->inputs[0].dtype);
    int64_t diagonal = aiv_setting(problem, "diagonal", 0);
    int64_t width = aiv_shape_elements(&problem->inputs[0].shape) + llabs(diagonal);
    memset(elements, 0, (size_t)(count * bytes));
    for (int64_t row = first / aiv_max(width, 1); row * width < first + count; row++) {
        int64_t column = row + diagonal;
        int64_t place = row * width + column - first;
        if (column >= 0 && column < width && place >= 0 && place < count)
            aiv_read_input(problem, 0, aiv_min(row, column), 1, (char *)elements + place * bytes);
    }
}
