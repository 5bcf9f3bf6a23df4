/* The words for a race. */
#include "sim/check/race.h"

#include <stdio.h>

#include "sim/check/attempt.h"

const char *touch_verb(TouchKind kind) {
    static const char *const verbs[] = {"reads", "writes", "adds to",
                                        "stores to the cache line of"};
    return verbs[kind];
}

Phrase touch_phrase(const Exec *exec, const Touch *touch, int64_t address) {
    return touch->tensor == IN_UB ? ub_phrase(exec, address, NO_BUFFER)
                                  : gm_phrase(exec, touch->tensor, address);
}

/* The calls of a TQue that order two pipes, which is how Ascend C source mostly does it. */
static const char *queue_help(AivPipe from, AivPipe to) {
    if (from == AIV_S || to == AIV_S)
        return "";
    return from == AIV_MTE2 || to == AIV_MTE3
               ? "\nnote: for a queue's tensor, EnQue and then DeQue do that"
               : "\nnote: for a queue's tensor, FreeTensor and then AllocTensor do that";
}

static Phrase race_help(const Exec *exec, const Rival *rival, bool in_gm, bool same_block) {
    /* The fix follows program order, whichever of the two happened to run first. */
    bool rival_first = run_stamp_at(rival->run, rival->address) < exec->number;
    AivPipe from = rival_first ? rival->column->by.pipe : exec->pipe;
    AivPipe to = rival_first ? exec->pipe : rival->column->by.pipe;
    Phrase help;
    if (!same_block)
        snprintf(help.text, sizeof help.text,
                 "give each block its own bytes, or put sync_all between the two");
    else if (rival->column->by.pipe == exec->pipe)
        snprintf(help.text, sizeof help.text,
                 "instructions on %s can overlap; put a barrier on that pipe between the two",
                 pipe_name(from));
    else
        snprintf(
            help.text, sizeof help.text,
            "set a flag from %s to %s after the earlier one, and wait for it before the later%s",
            pipe_name(from), pipe_name(to),
            exec->launch->from_source && !in_gm ? queue_help(from, to) : "");
    return help;
}

const char *race_harmless_note(const Exec *exec, bool harmless) {
    if (!harmless)
        return "";
    return exec->values
               ? "\nnote: the write leaves the bytes as they were, so with this data it does no "
                 "harm"
               : "\nnote: without values it is not known whether the write changes the bytes; a "
                 "full run will tell";
}

void race_report(Exec *exec, const Touch *touch, const Rival *rival) {
    bool in_gm = touch->tensor != IN_UB;
    bool by_line = touch->kind == TOUCH_LINE || rival->column->by.kind == TOUCH_LINE;
    FaultSpec spec = {by_line ? FAULT_SHARED_CACHE_LINE : FAULT_RACE,
                      rival->harmless ? SEVERITY_WARNING : SEVERITY_ERROR,
                      DEVICE_SILENT,
                      true,
                      in_gm,
                      rival->address,
                      rival->run->site};
    if (by_line && !rival->harmless)
        exec->attempt->log.found_shared_line = true;
    if (exec_fault_is_repeat(exec, spec))
        return;

    bool same_block = !in_gm || rival->run->owner == exec->block;
    char where[64];
    if (same_block)
        snprintf(where, sizeof where, "on %s", pipe_name(rival->column->by.pipe));
    else
        snprintf(where, sizeof where, "in block %d (core %d, %s)", rival->run->owner,
                 rival->column->by.core, pipe_name(rival->column->by.pipe));
    exec_fault(exec, spec, "%s on %s %s %s\n%s %s %s it, and nothing orders the two\nhelp: %s%s",
               exec_subject(exec, NULL).text, pipe_name(exec->pipe), touch_verb(touch->kind),
               touch_phrase(exec, touch, rival->address).text,
               instruction_table[rival->run->tag].name, where, touch_verb(rival->column->by.kind),
               by_line ? "a line is written back whole, even after a flush; give each writer 64 "
                         "bytes of its own"
                       : race_help(exec, rival, in_gm, same_block).text,
               race_harmless_note(exec, rival->harmless));
}
