/* Where pointers come from, and where values go. Both take a register as one thing wherever it is
 * written, so they may claim too little of a root and too much of what steers, never the reverse.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/vf/operations.h"
#include "sim/vf/passes.h"

enum { UNSET_ROOT = UINT8_MAX };

typedef struct Flow {
    uint8_t root;
    bool steers, loaded, used;
    const VfOp *decides; /* the latest loop whose branches it was found to reach */
} Flow;

/* ---- Roots ---- */

static uint8_t join(uint8_t a, uint8_t b) {
    return a == b || b == UNSET_ROOT ? a : a == UNSET_ROOT ? b : VF_ROOT_ANY;
}

static uint8_t result_root(const VfOp *op, const Flow *flows) {
    if (op->code == VF_MOVE || op->code == VF_ADVANCE)
        return flows[op->a].root;
    return op->code == VF_SELECT ? join(flows[op->a].root, flows[op->b].root) : VF_ROOT_ANY;
}

static void find_roots(VfProgram *program, Flow *flows, int register_count) {
    for (int reg = 0; reg < register_count; reg++)
        flows[reg].root = UNSET_ROOT;
    flows[NO_REGISTER].root = flows[program->width_register].root = VF_ROOT_ANY;
    flows[program->tid_register].root = VF_ROOT_ANY;
    for (int i = 0; i < program->signature.parameter_count; i++) {
        bool is_root = i < VF_ROOT_TABLE && program->signature.parameters[i].kind >= VF_UB_POINTER;
        flows[program->parameter_registers[i]].root = is_root ? (uint8_t)i : VF_ROOT_ANY;
    }
    for (size_t i = 0; i < program->constants.count; i++) {
        VfConstant constant = program->constants.items[i];
        flows[constant.reg].root =
            constant.bits - AIV_FLAT_PRIVATE < (uint64_t)program->private_bytes ? VF_ROOT_PRIVATE
            : constant.bits - VF_FLAT_TABLES < program->tables.count            ? VF_ROOT_TABLE
                                                                                : VF_ROOT_ANY;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (VfOp *op = program->ops.items; op->code != VF_END; op++) {
            uint8_t root = join(flows[op->dst].root, result_root(op, flows));
            changed |= root != flows[op->dst].root;
            flows[op->dst].root = root;
            op->root = vf_is_access(op->code) ? flows[op->a].root : 0;
        }
    }
}

/* ---- Steering ---- */

static bool mark_steering(Flow *flows, uint16_t reg) {
    bool changed = reg != NO_REGISTER && !flows[reg].steers;
    flows[reg].steers |= changed;
    return changed;
}

static bool may_be_private(const VfProgram *program, const VfOp *op) {
    return program->private_bytes > 0 && op->root >= VF_ROOT_PRIVATE;
}

/* Works back from branches, and perhaps addresses. Private memory counts as one variable. */
static void find_steering(VfProgram *program, Flow *flows, bool addresses) {
    bool private_steers = false;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = program->ops.count; i-- > 0;) {
            VfOp *op = &program->ops.items[i];
            op->steers = op->code == VF_STORE ? private_steers && may_be_private(program, op)
                                              : flows[op->dst].steers;
            op->decides |= op->steers && !addresses;
            if (!op->steers && !(addresses && vf_is_access(op->code)) && op->code != VF_BRANCH)
                continue;
            if (op->steers && !private_steers && may_be_private(program, op))
                changed = private_steers = true;
            changed |= mark_steering(flows, op->a);
            if (op->steers || !program->signature.simt)
                changed |= mark_steering(flows, op->mask);
            if (op->form != FORM_PAIRS)
                changed |= mark_steering(flows, op->b);
            if (op->steers)
                changed |= mark_steering(flows, op->c);
        }
    }
}

static void survey_accesses(VfProgram *program, Flow *flows) {
    VfOp *ops = program->ops.items, *end = ops + program->ops.count;
    for (VfOp *op = ops; op < end; op++) {
        RootSet root = 1U << op->root;
        if (op->root == VF_ROOT_TABLE || op->root == VF_ROOT_PRIVATE)
            continue;
        if (op->code == VF_STORE || op->code == VF_ATOMIC)
            program->stored_roots |= root;
        if (op->code == VF_LOAD || op->code == VF_ATOMIC) {
            program->loaded_roots |= root;
            program->steering_roots |= op->steers ? root : 0;
            flows[op->dst].loaded = true;
        }
    }
    for (VfOp *op = ops; op < end; op++) {
        op->uses_load = flows[op->a].loaded || flows[op->b].loaded || flows[op->c].loaded;
        flows[op->a].used = flows[op->b].used = flows[op->c].used = flows[op->d].used = true;
    }
    for (VfOp *op = ops; op < end; op++)
        op->used = op->dst != NO_REGISTER && flows[op->dst].used;
}

/* An atomic that tries for a lock changes nothing when it fails. */
static bool changes_memory(const VfOp *op) {
    if (op->code != VF_ATOMIC)
        return op->code == VF_STORE;
    return strcmp(vf_variant(op)->name, "cas") != 0 && strcmp(vf_variant(op)->name, "exch") != 0;
}

/* Whether a pass that starts at `head` takes what the last one's `op` gave. */
static bool is_carried(const VfOp *head, const VfOp *op) {
    for (const VfOp *user = head; user <= op; user++)
        if (user->a == op->dst || user->b == op->dst || user->c == op->dst || user->d == op->dst)
            return true;
    return false;
}

/* Marks the registers that reach a branch of the loop from within it. */
static void find_deciders(Flow *flows, const VfOp *head, const VfOp *loop) {
    for (bool changed = true; changed;) {
        changed = false;
        for (const VfOp *op = loop; op-- > head;) {
            if (op->code != VF_BRANCH && (op->dst == NO_REGISTER || flows[op->dst].decides != loop))
                continue;
            const uint16_t operands[] = {op->a, op->b, op->c, op->d};
            for (int i = 0; i < COUNT_OF(operands); i++) {
                changed |= flows[operands[i]].decides != loop;
                flows[operands[i]].decides = loop;
            }
        }
    }
}

/* Nothing that a pass leaves behind has a part in whether the next one ends the loop. */
static bool only_waits(const VfProgram *program, Flow *flows, const VfOp *loop) {
    const VfOp *head = &program->ops.items[loop->target];
    for (const VfOp *op = head; op < loop; op++)
        if (changes_memory(op) || op->code == VF_BARRIER)
            return false;
    find_deciders(flows, head, loop);
    bool looks = false;
    for (const VfOp *op = head; op < loop; op++) {
        if (op->dst == NO_REGISTER || flows[op->dst].decides != loop)
            continue;
        if (is_carried(head, op))
            return false;
        looks |= vf_is_access(op->code) && op->root != VF_ROOT_TABLE && op->root != VF_ROOT_PRIVATE;
    }
    return looks;
}

static void find_polling(VfProgram *program, Flow *flows) {
    for (VfOp *op = program->ops.items; program->signature.simt && op->code != VF_END; op++) {
        op->polls = op->code == VF_LOOP && only_waits(program, flows, op);
        program->polls |= op->polls;
    }
}

bool vf_trace_flow(VfBuilder *builder) {
    VfProgram *program = builder->program;
    Flow *flows = calloc((size_t)builder->register_count, sizeof *flows);
    if (!flows)
        return vf_builder_out_of_memory(builder);
    find_roots(program, flows, builder->register_count);
    find_steering(program, flows, false);
    find_steering(program, flows, true);
    survey_accesses(program, flows);
    find_polling(program, flows);
    free(flows);
    for (const VfOp *op = program->ops.items; op->code != VF_END; op++)
        if (!program->signature.simt && op->root >= VF_ROOT_TABLE)
            return vf_builder_refuse(builder,
                                     "each pointer of a SIMD function must come from one "
                                     "of its first %d parameters",
                                     VF_ROOT_TABLE);
    return true;
}
