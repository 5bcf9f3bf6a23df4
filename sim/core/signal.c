/* Signals are shared by a set and its wait, or by a lock and its gets, and so are counted. */
#include "sim/core/sync.h"

#include <stdlib.h>

enum { SLAB_SIGNALS = 256 };

Signal *signal_new(SignalPool *pool) {
    if (!pool->spare) {
        Signal *slab = calloc(SLAB_SIGNALS, sizeof *slab);
        if (!slab || !ARRAY_PUSH(&pool->slabs, slab)) {
            free(slab);
            return NULL;
        }
        for (int i = 1; i < SLAB_SIGNALS; i++)
            slab[i - 1].next = &slab[i];
        pool->spare = slab;
    }
    Signal *signal = pool->spare;
    pool->spare = signal->next;
    signal->references = 1;
    signal->raised = signal->has_setter = false;
    signal->after = signal->next = NULL;
    return signal;
}

void signal_pool_free(SignalPool *pool) {
    for (size_t i = 0; i < pool->slabs.count; i++)
        free(pool->slabs.items[i]);
    free(pool->slabs.items);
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
