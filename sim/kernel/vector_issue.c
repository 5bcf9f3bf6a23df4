/* Issuing any vector instruction by its row, and the registers that bear on one. */
#include <aivsim/vector.h>

#include <inttypes.h>
#include <string.h>

#include "sim/data/dtype.h"
#include "sim/kernel/state.h"
#include "sim/vector/layout.h"
#include "sim/vector/vector.h"

static const char *name_of(const Instruction *in) {
    return instruction_info(in)->name;
}

static void check_not_negative(AivCall at, const Instruction *in, const char *field,
                               int64_t value) {
    if (value < 0)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s: %s is %" PRId64 "\nit must not be negative",
                      name_of(in), field, value);
}

/* ---- The mask ---- */

void aiv_set_mask(AivCall at, uint64_t low, uint64_t high) {
    at.kernel->block.modes.masked_off[0] = ~low;
    at.kernel->block.modes.masked_off[1] = ~high;
}

static uint64_t low_bits(int64_t count) {
    return count <= 0 ? 0 : UINT64_MAX >> aiv_max(64 - count, 0);
}

void aiv_set_mask_lanes(AivCall at, int64_t lanes) {
    if (at.kernel->block.modes.counts)
        aiv_set_mask(at, (uint64_t)lanes, 0);
    else
        aiv_set_mask(at, low_bits(lanes), lanes > 64 ? low_bits(lanes - 64) : 0);
}

void aiv_set_mask_counts(AivCall at, bool counts) {
    at.kernel->block.modes.counts = counts;
}

void aiv_set_scale(AivCall at, uint64_t bits) {
    at.kernel->block.modes.has_scale = true;
    at.kernel->block.modes.scale = bits;
}

static void load_mask(AivCall at, const Instruction *in, const AivIssue *issue) {
    bool by_lanes = issue->extent == AIV_BY_LANES;
    if (by_lanes)
        check_not_negative(at, in, "lanes", issue->count);
    /* A bit of the mask stands for two one-byte lanes. */
    bool paired = vector_lanes(in) > MAX_MASK_LANES && !at.kernel->block.modes.counts;
    if (paired && (!by_lanes || (issue->count < REPEAT_BYTES && issue->count % 2)))
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "%s: a mask cannot pick single lanes of %s\nhelp: give a count", name_of(in),
                      aiv_dtype_name(in->dtype));
    if (by_lanes)
        aiv_set_mask_lanes(at, issue->count >> paired);
    else
        aiv_set_mask(at, issue->mask[0], issue->mask[1]);
}

static void take_mask(AivCall at, Instruction *in, const AivIssue *issue) {
    static const Modes unmasked;
    const Modes *modes = &at.kernel->block.modes;
    VectorOperands *vector = &in->vector;
    if (issue->extent == AIV_BY_REPEATS)
        modes = &unmasked;
    else if (issue->extent != AIV_BY_REGISTER)
        load_mask(at, in, issue);
    if (modes->counts) {
        vector->count = (int64_t)~modes->masked_off[0];
        check_not_negative(at, in, "the mask register's count", vector->count);
        if (vector_row(in)->rules & RULE_HAS_ROWS) {
            vector->rows = issue->repeats;
            vector->count *= issue->repeats != 0;
        }
        return;
    }
    vector->count = BY_REPEATS;
    vector->repeats = issue->repeats;
    int lanes = vector_lanes(in);
    vector->mask[0] = low_bits(lanes) & ~modes->masked_off[0];
    vector->mask[1] = low_bits(lanes - 64) & ~modes->masked_off[1];
}

static void take_extent(AivCall at, Instruction *in, const AivIssue *issue) {
    unsigned rules = vector_row(in)->rules;
    bool by_rows = issue->extent == AIV_BY_ROWS, counted = by_rows || issue->extent == AIV_BY_COUNT;
    if (counted ? by_rows && !(rules & RULE_HAS_ROWS) : rules & RULE_COUNT_ONLY)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "%s has no %s", name_of(in),
                      by_rows ? "rows" : "mask");
    if (!counted) {
        take_mask(at, in, issue);
        return;
    }
    check_not_negative(at, in, "count", issue->count);
    in->vector.count = by_rows && issue->repeats == 0 ? 0 : issue->count;
    in->vector.rows = by_rows ? issue->repeats : 0;
    /* The 910B's library counts by way of the mask register, and then resets it. */
    if (!(rules & (RULE_COUNT_ONLY | RULE_WHOLE_ON_910B)) &&
        at.kernel->launch->chip->arch == AIV_ARCH_910B) {
        Modes *modes = &at.kernel->block.modes;
        modes->counts = false;
        modes->masked_off[0] = modes->masked_off[1] = 0;
    }
}

/* ---- Operands ---- */

/* The first operand of each of the two types gives it, and the others must agree. */
static void take_types(AivCall at, Instruction *in, const AivStrided *operands) {
    const VectorRow *row = vector_row(in);
    int own = -1, from = -1;
    for (int role = 0; role < MAX_VECTOR_OPERANDS && row->operands[role].name; role++) {
        OperandType type = row->operands[role].type;
        int dtype = operands[role].tensor.dtype, known = type == TYPE_FROM ? from : own;
        if (type == TYPE_ANY || type == TYPE_INDEX || (type == TYPE_RECORD && role > 0))
            continue;
        if (dtype >= AIV_DTYPE_COUNT)
            kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no type %d", dtype);
        if (known >= 0 && known != dtype)
            kernel_misuse(at, FAULT_BAD_PARAMETER,
                          "%s mixes %s and %s\nhelp: cast one of them, or reinterpret it",
                          name_of(in), aiv_dtype_name(known), aiv_dtype_name(dtype));
        if (type == TYPE_FROM)
            from = dtype;
        else
            own = dtype;
    }
    in->dtype = (uint8_t)own;
    in->vector.from = (uint8_t)(from >= 0 ? from : own);
}

/* The 910B's library takes any type for int16 here. That of 32 bits is the vector unit's to report.
 */
static void count_halves(AivCall at, Instruction *in) {
    const Launch *launch = at.kernel->launch;
    int size = aiv_dtype_bytes(in->dtype);
    if (size == 2 || size == 4 || !launch->from_source || launch->chip->arch != AIV_ARCH_910B)
        return;
    in->dtype = in->vector.from = AIV_UINT16;
    kernel_append(at, OP_MISUSE)->misuse = (MisuseOperands){
        FAULT_BAD_PARAMETER, .warning = true,
        .message = "the count of And and Or is of 16-bit lanes on 910B, and not of these elements\n"
                   "help: reinterpret the tensors as uint16, and count those"};
}

/* One far outside the field's range is cut to one that still is. */
static int32_t stride_bytes(int64_t stride, int32_t unit) {
    const int64_t far = INT32_MAX / REPEAT_BYTES;
    return (int32_t)aiv_max(-far, aiv_min(stride, far)) * unit;
}

static void take_operand(AivCall at, Instruction *in, int role, const AivStrided *given) {
    const OperandRow *row = &vector_row(in)->operands[role];
    VectorOperand *operand = &in->vector.operands[role];
    operand->at = kernel_ub_address(at, given->tensor, row->name);
    if (row->most_block_stride && given->block_stride != AIV_UNSET)
        operand->block_stride = stride_bytes(given->block_stride, UB_BLOCK_BYTES);
    if (row->most_repeat_stride && given->repeat_stride != AIV_UNSET)
        operand->repeat_stride = stride_bytes(given->repeat_stride, vector_stride_unit(in, role));
}

static uint8_t checked_mode(AivCall at, const Instruction *in, int mode) {
    const ModeRow *row = vector_row(in)->mode;
    for (int i = 0; mode != 0 && i <= aiv_max(mode, 0); i++)
        if (!row || mode < 0 || !row->words[i])
            kernel_misuse(at, FAULT_BAD_PARAMETER, "%s has no mode %d", name_of(in), mode);
    return (uint8_t)mode;
}

static uint64_t value_of(AivCall at, const Instruction *in, const AivIssue *issue) {
    const Modes *modes = &at.kernel->block.modes;
    unsigned rules = vector_row(in)->rules;
    if (!(rules & RULE_HAS_VALUE))
        return 0;
    uint64_t width = low_bits(8 * aiv_dtype_bytes(vector_value_dtype(in)));
    if (!(rules & (RULE_VALUE_IS_SCALE | RULE_VALUE_QUANTISES)))
        return issue->value & width;
    /* The 950's library starts every kernel with a scale of 1. */
    if (!modes->has_scale && rules & RULE_VALUE_IS_SCALE &&
        at.kernel->launch->chip->arch == AIV_ARCH_950)
        return dtype_bits_from_double(AIV_FLOAT16, 1);
    if (!modes->has_scale)
        kernel_misuse(at, FAULT_BAD_PARAMETER,
                      "a cast from %s to %s multiplies by a scale, and none is set\n"
                      "help: call SetDeqScale first",
                      aiv_dtype_name(in->vector.from), aiv_dtype_name(in->dtype));
    return modes->scale & width;
}

void aiv_issue(AivCall at, const AivOperation *operation, const AivStrided *operands,
               const AivIssue *issue) {
    Instruction in; /* its operands are set below, and zeroing them first is slow */
    in.opcode = operation->opcode;
    memset(&in.vector.count, 0, sizeof in.vector - offsetof(VectorOperands, count));
    take_types(at, &in, operands);
    if (operation->rules & RULE_HALVES_ON_910B && issue->extent == AIV_BY_COUNT)
        count_halves(at, &in);
    in.vector.mode = checked_mode(at, &in, issue->mode);
    in.vector.value = value_of(at, &in, issue);
    if (at.kernel->block.control_changes && vector_row_overflows(operation))
        in.vector.overflow = control_overflow(at.kernel, in.dtype, operation->cost == COST_CAST);
    take_extent(at, &in, issue);
    vector_set_default_strides(at.kernel->vector, &in);
    for (int role = 0; role < MAX_VECTOR_OPERANDS && operation->operands[role].name; role++)
        take_operand(at, &in, role, &operands[role]);
    kernel_issue(at, &in);
}

uint64_t aiv_read_result(AivCall at, AivResult result) {
    AivKernel *k = at.kernel;
    if ((unsigned)result >= AIV_RESULT_COUNT)
        kernel_misuse(at, FAULT_BAD_PARAMETER, "there is no result %d", (int)result);
    (aiv_sync_pipes)(at, AIV_V, AIV_S);
    kernel_append(at, OP_READ_RESULT)->access = (AccessOperands){.result = result};
    k->awaits_value = true;
    kernel_pause(k);
    return k->value;
}
