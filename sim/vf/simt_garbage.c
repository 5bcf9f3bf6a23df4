/* Carries garbage between memory and the registers of SIMT threads. */
#include "sim/vf/operations.h"
#include "sim/vf/simt_access.h"

Stain *access_loaded_stains(const Access *access) {
    if (!access->stains->any)
        *access->stains = (LoadedStains){true};
    return access->stains->lanes;
}

void access_load_garbage(const Access *access, Span span, UbBounds own) {
    Exec *exec = access->exec;
    int64_t bytes = span_bytes(access, span);
    Garbage *marks = exec->scratch_marks;
    if (access->in_gm ? !gm_garbage(exec, access->region, span.address, bytes, marks)
                      : !ub_has_garbage(exec, own, span.address, bytes))
        return;
    if (!access->in_gm) {
        /* The garbage's origin names the first thread that meets it. */
        Culprit *culprit = &access->call->culprit;
        int thread = culprit->lane;
        for (int64_t at = span.address; !ub_has_garbage(exec, own, at, access->size);
             at += span.stride)
            culprit->lane++;
        ub_garbage(exec, own, span.address, bytes, marks);
        culprit->lane = thread;
    }
    Stain *stains = access_loaded_stains(access) + span.lane;
    for (int i = 0; i < span.count; i++)
        stains[i] = stain_from_marks(access->op->type, marks + i * span.stride);
}

/* An atomic passes on the garbage that it found too, unless it is an exchange. */
void access_store_garbage(const Access *access, Span span) {
    const VfOp *op = access->op;
    const Stains *stains = &access->group->stains;
    bool keeps =
        op->code == VF_ATOMIC && access->stains->any && strcmp(vf_variant(op)->name, "exch") != 0;
    if (!keeps && !stains_in(stains, op->c))
        return;
    Garbage *marks = access->exec->scratch_marks;
    for (int i = 0; i < span.count; i++) {
        Stain stain = stain_of(stains, op->c, span.lane + i);
        if (keeps && !stain.bits)
            stain = access->stains->lanes[span.lane + i];
        stain_to_marks(op->type, stain, marks + i * access->size);
    }
    if (access->in_gm)
        gm_mark(access->exec, access->region, span.address, span_bytes(access, span), marks);
    else
        ub_mark(access->exec, span.address, span_bytes(access, span), marks);
}
