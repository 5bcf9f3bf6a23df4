#include "sim/vf/simt_private.h"

#include <inttypes.h>

enum { WORD_BYTES = sizeof(uint64_t) };

static bool lies_within(uint64_t address, const VfOp *op, uint64_t start, size_t bytes) {
    uint64_t offset = address - start, size = (uint64_t)vf_size(op->type);
    return offset < bytes && size <= bytes - offset && offset % size == 0;
}

/* Where an access lies: in a word of private memory, or in the tables; or in neither, if it is not
 * allowed. */
typedef struct Spot {
    Register *word;
    int byte; /* in the word */
    const uint8_t *constant;
} Spot;

static Spot find_spot(const VfProgram *program, Registers *registers, const VfOp *op, int lane) {
    uint64_t address = registers_address(registers, op, lane), offset = address - AIV_FLAT_PRIVATE;
    if (op->code == VF_LOAD && lies_within(address, op, VF_FLAT_TABLES, program->tables.count))
        return (Spot){.constant = program->tables.items + (address - VF_FLAT_TABLES)};
    if (op->code == VF_ATOMIC ||
        !lies_within(address, op, AIV_FLAT_PRIVATE, (size_t)program->private_bytes))
        return (Spot){0};
    return (Spot){&registers->items[program->private_register] + offset / WORD_BYTES,
                  (int)(offset % WORD_BYTES)};
}

static uint64_t load(const VfOp *op, Spot spot, int lane) {
    uint64_t word = spot.word ? register_lane(spot.word, lane) : 0, bits;
    lanes_unpack(op->type, &bits, spot.word ? (uint8_t *)&word + spot.byte : spot.constant, 1);
    return bits;
}

static uint64_t with_stored(const Registers *registers, const VfOp *op, Spot spot, int lane) {
    uint64_t changed = UINT64_MAX >> (64 - 8 * vf_size(op->type)) << 8 * spot.byte;
    return (register_lane(spot.word, lane) & ~changed) |
           (register_lane(&registers->items[op->c], lane) << 8 * spot.byte & changed);
}

/* Arguments and tables are mostly read, and copied, by all threads alike. */
static bool access_once(const VfProgram *program, Registers *registers, const VfOp *op,
                        const Mask *active, uint64_t *results) {
    const Register *items = registers->items;
    if (!register_is_uniform(&items[op->a]) || !register_is_uniform(&items[op->b]) ||
        !register_is_uniform(&items[op->c]) || !mask_equal(active, &registers->all))
        return false;
    Spot spot = find_spot(program, registers, op, 0);
    if (spot.word ? !register_is_uniform(spot.word) : !spot.constant)
        return false;
    if (op->code == VF_LOAD)
        lanes_fill(results, load(op, spot, 0), registers->lanes);
    else if (spot.word)
        register_set(spot.word, with_stored(registers, op, spot, 0));
    return true;
}

int simt_private_access(const VfProgram *program, Registers *registers, const VfOp *op,
                        const Mask *active, uint64_t *results) {
    int stray = NO_LANE;
    if (access_once(program, registers, op, active, results))
        return stray;
    for (int lane = mask_find(active, 0, true); lane < MAX_LANES;
         lane = mask_find(active, lane + 1, true)) {
        Spot spot = find_spot(program, registers, op, lane);
        if (!spot.word && !spot.constant) {
            stray = stray == NO_LANE ? lane : stray;
        } else if (op->code == VF_LOAD) {
            results[lane] = load(op, spot, lane);
        } else if (spot.word) {
            VfOp write = {.merges = true, .dst = (uint16_t)(spot.word - registers->items)};
            uint64_t word = with_stored(registers, op, spot, lane);
            registers_write(registers, &write)[lane] = word;
        }
    }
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

uint8_t simt_private_peek(const VfProgram *program, const Registers *registers, int lane,
                          uint64_t address) {
    uint64_t offset = address - AIV_FLAT_PRIVATE;
    if (address - VF_FLAT_TABLES < program->tables.count)
        return program->tables.items[address - VF_FLAT_TABLES];
    if (offset >= (uint64_t)program->private_bytes)
        return 0;
    const Register *word = &registers->items[program->private_register] + offset / WORD_BYTES;
    return (uint8_t)(register_lane(word, lane) >> 8 * (offset % WORD_BYTES));
}
