#include "sim/vf/simt_private.h"

#include <inttypes.h>

enum { WORD_BYTES = sizeof(uint64_t) };

static bool lies_within(uint64_t address, const VfOp *op, uint64_t start, size_t bytes) {
    uint64_t offset = address - start, size = (uint64_t)vf_size(op->type);
    return offset < bytes && size <= bytes - offset && offset % size == 0;
}

static bool access_lane(const VfProgram *program, Registers *registers, const VfOp *op, int lane,
                        uint64_t *results) {
    uint64_t address = registers_address(registers, op, lane);
    if (op->code == VF_LOAD && lies_within(address, op, VF_FLAT_TABLES, program->tables.count)) {
        lanes_unpack(op->type, &results[lane], program->tables.items + (address - VF_FLAT_TABLES),
                     1);
        return true;
    }
    if (op->code == VF_ATOMIC ||
        !lies_within(address, op, AIV_FLAT_PRIVATE, (size_t)program->private_bytes))
        return false;
    uint64_t offset = address - AIV_FLAT_PRIVATE;
    uint16_t word = (uint16_t)((uint64_t)program->private_register + offset / WORD_BYTES);
    if (op->code == VF_LOAD) {
        uint64_t bits = register_lane(&registers->items[word], lane);
        lanes_unpack(op->type, &results[lane], (uint8_t *)&bits + offset % WORD_BYTES, 1);
    } else {
        uint64_t bits = register_lane(&registers->items[op->c], lane);
        uint64_t *words = registers_write(registers, &(VfOp){.merges = true, .dst = word});
        lanes_pack(op->type, (uint8_t *)&words[lane] + offset % WORD_BYTES, &bits, 1);
    }
    return true;
}

int simt_private_access(const VfProgram *program, Registers *registers, const VfOp *op,
                        const Mask *active, uint64_t *results) {
    int stray = NO_LANE;
    for (int lane = mask_find(active, 0, true); lane < MAX_LANES;
         lane = mask_find(active, lane + 1, true))
        if (!access_lane(program, registers, op, lane, results) && stray == NO_LANE)
            stray = lane;
    return stray;
}

void simt_private_report(Exec *exec, const Culprit *culprit, uint64_t address) {
    const VfProgram *program = culprit->program;
    const VfOp *op = culprit->op;
    uint64_t midway = AIV_FLAT_PRIVATE + (VF_FLAT_TABLES - AIV_FLAT_PRIVATE) / 2;
    bool in_tables = op->root == VF_ROOT_ANY ? address >= midway : op->root == VF_ROOT_TABLE;
    uint64_t start = in_tables ? VF_FLAT_TABLES : AIV_FLAT_PRIVATE;
    size_t bytes = in_tables ? program->tables.count : (size_t)program->private_bytes;
    exec_fault(exec, (FaultSpec){FAULT_BAD_PARAMETER, SEVERITY_ERROR},
               "%s uses byte %" PRId64 " of %s, of %zu bytes\n%s", culprit_phrase(culprit).text,
               (int64_t)(address - start),
               in_tables ? "the function's constant tables" : "the thread's own arrays", bytes,
               !lies_within(address, op, start, bytes)
                   ? "help: check the index, and that the pointer is aligned to its element type"
               : in_tables ? "a constant can only be read"
                           : "an atomic works only on UB or GM");
}
