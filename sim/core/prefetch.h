/* Cores take turns, and the state of all is larger than the host's cache, so each event would wait
 * for memory at every pointer that it follows. Instead the next event's state is asked for while
 * this one runs, a pointer further at each of three stages. Nothing here changes a result. */
#pragma once

#include "sim/core/machine.h"

enum { PREFETCHED_SLOTS = 6, PREFETCHED_INSTRUCTIONS = 4 };

/* With no more cores than this, it costs more than it saves. */
enum { CORES_IN_HOST_CACHE = 16 };

/* As an event starts: the core of the one that is likely to follow. Returns its pipe; or NULL. */
static inline const Pipe *prefetch_upcoming(const Machine *machine, Event event) {
    if (event == NO_EVENT)
        return NULL;
    int index = event_core(event);
    const Core *core = &machine->cores[index];
    const Pipe *pipe = &core->pipes[event_pipe(event)];
    host_prefetch(pipe, sizeof *pipe);
    host_prefetch(core, offsetof(Core, pipes) + offsetof(Pipe, dma));
    host_prefetch(&core->account, sizeof core->account);
    host_prefetch(&machine->attempt.cores[index].recent, sizeof(Recent));
    host_prefetch(&machine->memory.cores[index], sizeof(CoreMemory));
    return pipe;
}

/* In the middle of that event. */
static inline void prefetch_slots(const Pipe *pipe) {
    host_prefetch(pipe_head(pipe), sizeof(Slot));
    for (int i = 1, index = pipe->head; i < PREFETCHED_SLOTS; i++)
        host_prefetch(pipe->queue[index = pipe_next_index(pipe, index)].slot, 1);
}

/* As the pipe's own event starts. */
static inline void prefetch_own(const Pipe *pipe) {
    const Core *core = pipe->exec.core;
    if (core->fetched.end - core->fetched.next < PREFETCHED_INSTRUCTIONS)
        kernel_prefetch(core->kernel);
    else
        host_prefetch(core->fetched.next, PREFETCHED_INSTRUCTIONS * sizeof(Instruction));
    for (int i = 1, index = pipe->head; i < PREFETCHED_SLOTS && i < pipe->queued; i++) {
        const Signal *signal = pipe->queue[index = pipe_next_index(pipe, index)].slot->signal;
        if (signal)
            host_prefetch(signal, sizeof *signal);
    }
}
