/* From a draft to a program that can run. */
#include <stdlib.h>

#include "sim/vf/passes.h"
#include "sim/vf/text.h"

typedef struct LabelUse {
    bool awaited; /* a forward jump goes to it */
    uint16_t index;
} LabelUse;

static bool jumps_forward(const VfOp *op) {
    return op->code == VF_BRANCH || op->code == VF_JUMP;
}

/* Drops what does nothing, and points each jump at an operation. */
static void resolve_labels(VfProgram *program, LabelUse *labels) {
    VfOp *ops = program->ops.items;
    for (size_t i = 0; i < program->ops.count; i++)
        if (jumps_forward(&ops[i]))
            labels[ops[i].target].awaited = true;
    uint16_t count = 0;
    for (size_t i = 0; i < program->ops.count; i++) {
        VfOp op = ops[i];
        if (op.code == VF_LABEL) {
            labels[op.target].index = count;
            if (!labels[op.target].awaited)
                continue;
            op.target = (uint16_t)program->label_count++;
        }
        if (op.code != VF_NOTHING)
            ops[count++] = op;
    }
    program->ops.count = count;

    uint16_t next_label = count - 1;
    for (int i = count - 1; i >= 0; i--) {
        VfOp *op = &ops[i];
        if (jumps_forward(op) || op->code == VF_LOOP)
            op->target = labels[op->target].index;
        op->next_label = next_label;
        if (op->code == VF_LABEL)
            next_label = (uint16_t)i;
    }
}

static bool end_and_resolve(VfBuilder *builder) {
    LabelUse *labels = calloc((size_t)builder->label_count + 1, sizeof *labels);
    bool allocated = labels && ARRAY_PUSH(&builder->program->ops,
                                          (VfOp){VF_END, .statement = builder->statement});
    if (allocated)
        resolve_labels(builder->program, labels);
    free(labels);
    return allocated || vf_builder_out_of_memory(builder);
}

static bool allocate_registers(VfBuilder *builder) {
    Lifetime *lifetimes = vf_find_lifetimes(builder);
    bool ok =
        lifetimes && vf_find_spills(builder, lifetimes) && vf_pack_registers(builder, lifetimes);
    free(lifetimes);
    return ok;
}

VfProgram *vf_builder_finish(VfBuilder *builder) {
    VfProgram *program = builder->program;
    if (!vf_verify(builder))
        return NULL;
    for (int i = 0; i < program->signature.parameter_count; i++)
        if (program->signature.parameters[i].kind == VF_FLAT_POINTER)
            vf_builder_refuse(builder, "the pointer %s must say whether it is into ub or gm",
                              program->signature.parameters[i].name);
    if (builder->failed || (!program->text && !(program->text = vf_text_print(builder))) ||
        !end_and_resolve(builder) || !vf_trace_flow(builder) || !allocate_registers(builder))
        return NULL;
    program->signature.text = program->text;
    builder->program = NULL;
    return program;
}
