#include "sim/isa/vector_row.h"

#include "sim/isa/vector/words.h"

#define VECTOR(id, name, function, cost, summary, ...) \
    AIV_DECLARE_SYMBOL(aiv_operation_##name);          \
    const VectorRow aiv_operation_##name = {OP_##id, COST_##cost, __VA_ARGS__};
#include "sim/isa/vector/all.def"
#undef VECTOR

const VectorRow *const vector_rows[OPCODE_COUNT] = {
#define VECTOR(id, name, ...) [OP_##id] = &aiv_operation_##name,
#include "sim/isa/vector/all.def"
#undef VECTOR
};
