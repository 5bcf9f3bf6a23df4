/* Passes over a translated function, which need all of its operations to be there. */
#include <stdlib.h>

#include "ascendc/compiler/simt.h"
#include "sim/vf/passes.h"

typedef struct Use {
    int writes, last_write, last_read; /* the last two are operations */
} Use;

static Use *find_uses(const VfBuilder *builder) {
    Use *uses = unit_allocate((size_t)builder->register_count, sizeof *uses);
    for (int i = 0; i < (int)builder->program->ops.count; i++) {
        const VfOp *op = &builder->program->ops.items[i];
        const uint16_t *operands[] = VF_OPERANDS(op);
        for (int k = 0; k < VF_OPERAND_COUNT; k++)
            uses[*operands[k]].last_read = i;
        uses[op->dst].writes++;
        uses[op->dst].last_write = i;
    }
    return uses;
}

static void drop_unused_labels(VfBuilder *builder) {
    VfOp *first = builder->program->ops.items, *end = first + builder->program->ops.count;
    bool *used = unit_allocate((size_t)builder->label_count, sizeof *used);
    for (const VfOp *op = first; op < end; op++)
        used[op->target] |= op->code != VF_LABEL && vf_takes(op, 'L');
    for (VfOp *op = first; op < end; op++)
        if (op->code == VF_LABEL && !used[op->target])
            *op = (VfOp){VF_NOTHING};
    free(used);
}

static bool mentions(const VfOp *op, uint16_t reg) {
    return op->dst == reg || op->a == reg || op->b == reg || op->c == reg || op->d == reg;
}

/* Whether the operation that makes the value of the move at `at` can write the phi itself. */
static bool can_fold(const VfOp *ops, const Use *uses, int at) {
    const Use *value = &uses[ops[at].a], *phi = &uses[ops[at].dst];
    if (ops[at].a == NO_REGISTER || value->writes != 1 || value->last_read != at ||
        !vf_is_lanewise(ops[value->last_write].code))
        return false;
    /* Threads that branch away in between must have no more use for the phi. */
    bool may_branch = phi->last_read < at && phi->last_write == at;
    for (const VfOp *op = &ops[value->last_write + 1]; op < &ops[at]; op++)
        if (mentions(op, ops[at].dst) ||
            (vf_takes(op, 'L') && !(op->code == VF_BRANCH && may_branch)))
            return false;
    return true;
}

static void fold_moves(VfBuilder *builder) {
    VfOp *ops = builder->program->ops.items;
    Use *uses = find_uses(builder);
    for (int i = 0; i < (int)builder->program->ops.count; i++) {
        VfOp move = ops[i];
        if (move.code != VF_MOVE || !move.merges || (move.a != move.dst && !can_fold(ops, uses, i)))
            continue;
        ops[i] = (VfOp){VF_NOTHING};
        if (move.a == move.dst)
            continue;
        VfOp *maker = &ops[uses[move.a].last_write];
        maker->dst = move.dst;
        maker->merges = true;
        for (VfOp *op = maker + 1; op < &ops[i]; op++) {
            uint16_t *operands[] = VF_OPERANDS(op);
            for (int k = 0; k < VF_OPERAND_COUNT; k++)
                *operands[k] = *operands[k] == move.a ? move.dst : *operands[k];
        }
        uses[move.dst].last_write =
            uses[move.dst].writes == 1 ? (int)(maker - ops) : uses[move.dst].last_write;
    }
    free(uses);
}

/* An operation writes every lane unless it merges, and so would spoil what a thread that has left
 * the loop takes with it. */
static void keep_for_leavers(VfBuilder *builder) {
    VfOp *ops = builder->program->ops.items;
    Use *uses = find_uses(builder);
    ARRAY(int) ends = {0};
    for (int i = (int)builder->program->ops.count - 1; i >= 0; i--) {
        VfOp *op = &ops[i];
        int end = ends.count > 0 ? ends.items[ends.count - 1] : 0;
        if (op->code == VF_LOOP)
            unit_need_memory(ARRAY_PUSH(&ends, i));
        else if (end && op->code == VF_LABEL && op->target == ops[end].target)
            ends.count--;
        else if (end && op->dst != NO_REGISTER && uses[op->dst].last_read > end)
            op->merges = true;
    }
    free(ends.items);
    free(uses);
}

void simt_tidy(VfBuilder *builder) {
    drop_unused_labels(builder);
    fold_moves(builder);
    keep_for_leavers(builder);
}
