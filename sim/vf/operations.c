#include "sim/vf/operations.h"

#include <string.h>

#include "sim/vf/simt_functions.h"

const VfOperation vf_operations[VF_CODE_COUNT] = {
#define OPERATION(code, ...) {__VA_ARGS__},
#include "sim/vf/operations.def"
#undef OPERATION
};

bool vf_takes(const VfOp *op, char letter) {
    return strchr(vf_operation(op)->shape, letter) != NULL;
}

static bool find_variant(const VfVariant *variants, const char *name, VfOp *op) {
    for (op->variant = 0; variants[op->variant].name; op->variant++)
        if (strcmp(variants[op->variant].name, name) == 0)
            return true;
    return false;
}

bool vf_find_operation(const char *name, VfOp *op) {
    size_t length = strcspn(name, ".");
    for (op->code = 0; op->code < VF_CODE_COUNT; op->code++) {
        const VfOperation *row = vf_operation(op);
        if (strncmp(row->name, name, length) == 0 && !row->name[length])
            return row->variants
                       ? name[length] && find_variant(row->variants, name + length + 1, op)
                       : !name[length];
    }
    return false;
}

const char *vf_type_name(VfType type) {
    static const char *const names[VF_TYPE_COUNT] = {"i8",  "u8",  "i16",   "u16", "i32",
                                                     "u32", "i64", "u64",   "f16", "bf16",
                                                     "f32", "f64", "f16x2", "bool"};
    return names[type];
}
