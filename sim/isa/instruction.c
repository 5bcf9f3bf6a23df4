#include "sim/isa/instruction.h"

const InstructionInfo instruction_table[OPCODE_COUNT] = {
#define INSTRUCTION(id, name, pipe, form, alignment, summary) \
    {name, pipe, FORM_##form, ALIGN_##alignment, summary},
#include "sim/isa/instructions.def"
#undef INSTRUCTION
};

const char *pipe_name(AivPipe pipe) {
    static const char *const names[] = {"S", "V", "MTE2", "MTE3", "ALL"};
    return names[pipe];
}

UbAddress ub_address(int64_t address, int32_t buffer) {
    const int64_t far = INT32_MAX / UB_BLOCK_BYTES * UB_BLOCK_BYTES;
    if (address > far || address < -far)
        address = (address > 0 ? far : -far) + address % UB_BLOCK_BYTES;
    return (UbAddress){(int32_t)address, buffer};
}
