#include "sim/vf/stains.h"

#include "sim/vf/simt_functions.h"
#include "sim/vf/simt_private.h"

/* The low bits of `bits`, as a lane of this type holds them. */
static uint64_t held(VfType type, uint64_t bits) {
    if (type == VF_BOOL)
        return bits != 0;
    return scalar_compute(&(VfOp){VF_CAST, vf_carrier(type), VF_U64}, bits, 0, 0);
}

Stain stain_from_marks(VfType type, const Garbage *marks) {
    Stain stain = {0};
    for (int i = vf_size(type) - 1; i >= 0; i--)
        if (marks[i])
            stain = (Stain){stain.bits | UINT64_C(0xFF) << 8 * i, marks[i]};
    stain.bits = held(type, stain.bits);
    return stain;
}

void stain_to_marks(VfType type, Stain stain, Garbage *marks) {
    for (int i = 0; i < vf_size(type); i++)
        marks[i] = stain.bits >> 8 * i & 0xFF ? stain.origin : NO_GARBAGE;
}

int stains_find(const Stains *stains, int reg, const Mask *active) {
    if (stains_in(stains, reg))
        for (int lane = mask_find(active, 0, true); lane < MAX_LANES;
             lane = mask_find(active, lane + 1, true))
            if (stains->registers.items[reg].lanes[lane].bits)
                return lane;
    return MAX_LANES;
}

/* A register's lanes, to change; or NULL without memory. */
static Stain *open_register(Stains *stains, Exec *exec, int reg) {
    size_t count = (size_t)exec->instruction->call.program->register_count;
    if (!ARRAY_RESERVE(&stains->registers, count)) {
        exec_out_of_memory(exec);
        return NULL;
    }
    while (stains->registers.count < count)
        stains->registers.items[stains->registers.count++].any = false;
    RegisterStains *to = &stains->registers.items[reg];
    if (!to->any)
        memset(to->lanes, 0, sizeof to->lanes);
    stains->count += !to->any;
    to->any = true;
    return to->lanes;
}

void stains_put(Stains *stains, Exec *exec, const VfOp *op, const Mask *active,
                const Stain *lanes) {
    Stain *to = lanes || stains_in(stains, op->dst) ? open_register(stains, exec, op->dst) : NULL;
    if (!to)
        return;
    uint64_t any = 0;
    for (int lane = 0; lane < MAX_LANES; lane++) {
        if (mask_has(active, lane) && lanes)
            to[lane] = lanes[lane];
        else if (mask_has(active, lane) || !op->merges)
            to[lane] = (Stain){0};
        any |= to[lane].bits;
    }
    stains->registers.items[op->dst].any = any;
    stains->count -= !any;
}

/* ---- Operations ---- */

/* What one lane has of an operand. */
typedef struct Operand {
    uint64_t value, stained;
} Operand;

static bool is_clean_zero(Operand x) {
    return x.stained == 0 && x.value == 0;
}

/* The bits of an integer result that depend on garbage. Without values, each of those is taken to
 * be one that hides the garbage, if any would. */
static uint64_t stained_integer_bits(const VfOp *op, Operand a, Operand b, bool known) {
    uint64_t either = a.stained | b.stained, both = a.stained & b.stained;
    uint64_t carried = either | -either;
    switch ((VfCode)op->code) {
    case VF_AND: return both | (known ? (a.stained & b.value) | (b.stained & a.value) : 0);
    case VF_OR: return both | (known ? (a.stained & ~b.value) | (b.stained & ~a.value) : 0);
    case VF_XOR: return either;
    case VF_NEGATE:
    case VF_ADD:
    case VF_SUBTRACT: return carried;
    case VF_MULTIPLY:
        return (known ? is_clean_zero(a) || is_clean_zero(b) : !a.stained || !b.stained) ? 0
                                                                                         : carried;
    case VF_SHIFT_LEFT:
    case VF_SHIFT_RIGHT:
        if (b.stained || a.stained == held(op->type, UINT64_MAX))
            return UINT64_MAX;
        return known ? scalar_compute(op, a.stained, b.value, 0) : 0;
    case VF_CAST: return vf_is_float(op->from) ? UINT64_MAX : a.stained;
    default: return UINT64_MAX;
    }
}

static Stain compute_lane(const Stains *stains, const Registers *registers, const VfOp *op,
                          int lane, bool known) {
    const Register *items = registers->items;
    Stain a = stain_of(stains, op->a, lane), b = stain_of(stains, op->b, lane);
    Stain c = stain_of(stains, op->c, lane);
    Garbage origin = c.bits ? c.origin : a.bits ? a.origin : b.origin;
    if (op->code == VF_MOVE || !(a.bits | b.bits | c.bits))
        return a;
    if (op->code == VF_SELECT && !c.bits)
        return !known                                   ? (Stain){a.bits & b.bits, origin}
               : register_lane(&items[op->c], lane) & 1 ? a
                                                        : b;
    if (vf_is_comparison(op->code))
        return (Stain){1, origin};
    if (op->code == VF_ADVANCE)
        return (Stain){UINT64_MAX, origin};
    uint64_t bits = UINT64_MAX;
    if (!vf_is_float(op->type))
        bits = stained_integer_bits(op, (Operand){register_lane(&items[op->a], lane), a.bits},
                                    (Operand){register_lane(&items[op->b], lane), b.bits}, known);
    return (Stain){op->type == VF_BOOL ? bits & 1 : held(op->type, bits), origin};
}

/* A shuffle moves a stain as it is, a vote has a bit for each thread, and a reduction mixes all. */
static Stain gather_lane(const Stains *stains, const Registers *registers, const VfOp *op,
                         const Mask *active, int lane, bool known) {
    Stain b = stain_of(stains, op->b, lane), c = stain_of(stains, op->c, lane), result = {0};
    if (b.bits | c.bits)
        return (Stain){held(op->type, UINT64_MAX), b.bits ? b.origin : c.origin};
    uint32_t sources = vf_warp_sources(registers, op, active, lane, known);
    for (uint32_t left = sources; left; left &= left - 1) {
        Stain a = stain_of(stains, op->a, lane - lane % WARP_THREADS + __builtin_ctz(left));
        if (!a.bits)
            continue;
        if (strcmp(vf_variant(op)->name, "ballot") != 0)
            return (Stain){sources & (sources - 1) ? held(op->type, UINT64_MAX) : a.bits, a.origin};
        result = (Stain){result.bits | (left & -left), a.origin};
    }
    return result;
}

void stains_compute(Stains *stains, Exec *exec, const Registers *registers, const VfOp *op,
                    const Mask *active) {
    if (!stains_in(stains, op->a) && !stains_in(stains, op->b) && !stains_in(stains, op->c)) {
        stains_put(stains, exec, op, active, NULL);
        return;
    }
    Stain results[MAX_LANES] = {0};
    bool known = exec->values || op->steers;
    for (int lane = mask_find(active, 0, true); lane < MAX_LANES;
         lane = mask_find(active, lane + 1, true))
        results[lane] = op->code == VF_WARP
                            ? gather_lane(stains, registers, op, active, lane, known)
                            : compute_lane(stains, registers, op, lane, known);
    stains_put(stains, exec, op, active, results);
}

void stains_access_private(Stains *stains, Exec *exec, const Registers *registers, const VfOp *op,
                           const Mask *active, Stain *loaded) {
    const VfProgram *program = exec->instruction->call.program;
    uint64_t element = UINT64_MAX >> (64 - 8 * vf_size(op->type));
    for (int lane = mask_find(active, 0, true); lane < MAX_LANES;
         lane = mask_find(active, lane + 1, true)) {
        uint64_t offset = registers_address(registers, op, lane) - AIV_FLAT_PRIVATE;
        if (offset >= (uint64_t)program->private_bytes)
            continue;
        int reg = program->private_register + (int)(offset / 8), shift = 8 * (int)(offset % 8);
        Stain word = stain_of(stains, reg, lane), stored = stain_of(stains, op->c, lane);
        if (op->code != VF_STORE) {
            loaded[lane] = (Stain){held(op->type, word.bits >> shift), word.origin};
            continue;
        }
        Stain *words = word.bits | stored.bits ? open_register(stains, exec, reg) : NULL;
        if (words)
            words[lane] =
                (Stain){(word.bits & ~(element << shift)) | (stored.bits & element) << shift,
                        stored.bits ? stored.origin : word.origin};
    }
}
