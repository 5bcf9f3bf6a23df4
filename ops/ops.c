#include "ops/ops.h"

#include "ops/abs/abs.h"
#include "ops/atan/atan.h"
#include "ops/diag_v2/diag_v2.h"
#include "ops/jacobi/jacobi.h"

#include <ctype.h>

const AivOperator *const builtin_operators[] = {
    &diag_flat_operator, &diag_v2_operator, &abs_operator, &atan_operator, &jacobi_operator, NULL,
};

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        while (*a == '_')
            a++;
        while (*b == '_')
            b++;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
        if (*a == '\0')
            return true;
    }
}

const AivOperator *builtin_operator(const char *name) {
    for (const AivOperator *const *op = builtin_operators; *op; op++)
        if (same_name((*op)->name, name))
            return *op;
    return NULL;
}
