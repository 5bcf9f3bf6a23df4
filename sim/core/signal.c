/* Signals are shared by a set and its wait, or by a lock and its gets, and so are counted. */
#include "sim/core/sync.h"

Signal *signal_new(SignalPool *pool) {
    Signal *signal = pool->spare ?: ARENA_NEW(pool->arena, Signal, 1);
    if (!signal)
        return NULL;
    pool->spare = signal->next;
    signal->references = 1;
    signal->raised = signal->has_setter = false;
    signal->after = signal->next = NULL;
    return signal;
}

/* Each earlier release is folded in once, so the chain stays as short as what is in flight. */
bool signal_fold(SignalPool *pool, Signal *signal) {
    for (Signal *earlier; (earlier = signal->after);) {
        if (!earlier->raised)
            return false;
        clock_join(&signal->clock, &earlier->clock);
        if (earlier->at.cycle > signal->at.cycle) {
            signal->at = earlier->at;
            signal->from = earlier->from;
        }
        signal->after = earlier->after;
        if (signal->after)
            signal->after->references++;
        signal_release(pool, earlier);
    }
    return true;
}
