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
