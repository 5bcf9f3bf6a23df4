/* The state of a run: the chip's cores, their pipes, and the memory that they share.
 *
 * Each pipe keeps its own time. Issuing and synchronising only pass times on, so a pipe does those
 * as far ahead as it can. Whatever touches memory waits for an event, so that data moves, and cores
 * contend, in the order of simulated time: see events.c. */
#pragma once

#include "sim/core/account.h"
#include "sim/core/cross_flags.h"
#include "sim/core/engine.h"
#include "sim/core/simulate.h"
#include "sim/core/sync.h"
#include "sim/core/untested.h"
#include "sim/dma/dma.h"
#include "sim/kernel/fetch.h"
#include "sim/memory/memory.h"

/* A place in a pipe's queue. */
typedef struct Seat {
    Slot *slot;
    int64_t cycle; /* when that was issued; once it has left, when it did */
} Seat;

typedef struct Pipe {
    _Alignas(HOST_LINE_BYTES) int64_t now;
    int64_t done_cycle; /* when all the work that it has started is complete */
    int64_t busy_since; /* it has been busy from then to done_cycle, unknown to the timeline */
    int64_t start_cycle;
    Seat *queue;      /* a ring; the scalar pipe has a single seat */
    Release *reasons; /* why each seat's cycle is no earlier; NULL if no record says that */
    int depth, head, tail, queued;
    bool working; /* on an instruction that takes several steps, since start_cycle */

    Clock clock;
    Release after;     /* why `now` is no earlier */
    Release last_work; /* the end of the work that ends last */
    Exec exec;         /* of its current instruction */
    DmaPipe dma;
} Pipe;

typedef enum CorePhase {
    CORE_FREE,
    CORE_ISSUING,
    CORE_AT_SYNC_ALL,
    CORE_DRAINING, /* the kernel has returned */
    CORE_ENDING,   /* and the pipes are empty */
    CORE_STOPPED   /* by a fault, for good */
} CorePhase;

typedef struct Core {
    struct Machine *machine;
    int32_t index;
    CorePhase phase;
    unsigned awake;     /* a bit for each pipe that may be able to move, */
    unsigned scheduled; /* for each that has an event, at its own time, */
    unsigned blocked;   /* for each that waits for a signal, */
    unsigned informed;  /* and for each that will have heard all that the scalar pipe knows */
    AivKernel *kernel;
    Fetched fetched;
    const Instruction *next; /* taken from those, and not yet issued; or NULL */
    Pipe *next_pipe;         /* that it goes to */
    int64_t issued;
    bool fusing;        /* the state of vector_fuses() */
    int64_t mask_count; /* of the latest vector instruction */
    struct VfUnit *vf;

    Pipe pipes[PIPE_COUNT];
    BlockRecord block;
    CoreAccount account;
    int64_t untested_cycles[UNTESTED_COUNT + 1];
    CoreSync sync;
} Core;

typedef struct Machine {
    const Launch *launch;
    const Chip *chip;
    const Sink *sink;
    Outcome *outcome;
    int64_t max_instructions;
    Attempt attempt;

    int64_t now;
    Pipe *running; /* whose event this is */
    Core *cores;
    int core_count;

    int64_t next_block, blocks_done;
    int64_t next_dispatch;  /* in Bandwidth's ticks */
    Release dispatch_after; /* why the latest dispatch was no earlier */
    Rendezvous rendezvous;
    CrossFlags cross_flags;
    SignalPool signals;
    SlotPool slots;

    Memory memory;
    StaticsBank statics;
    struct VfShared *vf_shared;
    struct VectorShared *vector_shared;
    const AivSite *unexpected_load; /* the first load that a recorded kernel saw differently */
    Engine engine;
} Machine;

/* Builds the rest of a machine whose first fields are set. False without memory; free it all the
 * same. */
bool machine_build(Machine *machine);
void machine_run(Machine *machine);
void machine_free(Machine *machine);

/* Runs events until none is left, or the attempt ends. */
void events_run(Machine *machine);

/* Gives an event to a pipe of any core, at its own time. */
void events_wake(Pipe *pipe);

/* For a pipe of the core that is running. True if the clock has reached the pipe's time, so that it
 * may touch memory. If not, it is given an event, and must stop until then. */
static inline bool pipe_reach_now(Pipe *pipe) {
    Core *core = pipe->exec.core;
    if (core->machine->running == pipe && core->machine->now == pipe->now)
        return true;
    core->scheduled |= 1U << pipe->exec.pipe;
    return false;
}

/* The pipe does nothing before a milestone. */
static inline void pipe_hold(Pipe *pipe, const Milestone *until) {
    if (until->cycle <= pipe->now)
        return;
    pipe->now = until->cycle;
    pipe->after = until->after;
}

/* The instruction that it is at; it must have one. */
static inline Slot *pipe_head(const Pipe *pipe) {
    return pipe->queue[pipe->head].slot;
}

/* The pipe does not start the head of its queue before that was issued. */
static inline void pipe_hold_for_issue(Pipe *pipe) {
    if (pipe->queue[pipe->head].cycle <= pipe->now)
        return;
    pipe->now = pipe->queue[pipe->head].cycle;
    if (pipe->reasons)
        pipe->after = pipe->reasons[pipe->head];
}

/* Gives a seat of `pipe` the time that `by` has reached. */
static inline void pipe_stamp_seat(Pipe *pipe, int index, const Pipe *by) {
    pipe->queue[index].cycle = by->now;
    if (pipe->reasons)
        pipe->reasons[index] = by->after;
}

static inline int pipe_next_index(const Pipe *pipe, int index) {
    return index + 1 == pipe->depth ? 0 : index + 1;
}

/* Makes a slot the pipe's current instruction. */
static inline Exec *pipe_take(Pipe *pipe, const Slot *slot) {
    Exec *exec = &pipe->exec;
    exec->instruction = &slot->instruction;
    exec->site = slot->instruction.site;
    exec->number = slot->number;
    exec->fused = slot->fused;
    exec->now = pipe->now;
    exec->describe = NULL;
    exec->gm_read_bytes = exec->gm_write_bytes = exec->ub_write_bytes = exec->conflict_cycles = 0;
    return exec;
}

static inline Machine *exec_machine(const Exec *exec) {
    return exec->core->machine;
}

static inline void core_enter(Core *core, CorePhase phase) {
    core->phase = phase;
    core->machine->attempt.cores[core->index].poll_watch.can_write =
        phase != CORE_FREE && phase != CORE_AT_SYNC_ALL && phase != CORE_STOPPED;
}

/* True if the instruction last taken is a load for whose value the kernel has paused. */
static inline bool core_awaits_value(const Core *core) {
    return core->fetched.next == core->fetched.end && kernel_awaits_value(core->kernel);
}

/* Takes the head out of a pipe's queue. */
static inline void pipe_retire(Pipe *pipe) {
    slot_release(&exec_machine(&pipe->exec)->slots, pipe_head(pipe));
    pipe->head = pipe_next_index(pipe, pipe->head);
    pipe->queued--;
}

/* Each moves its pipe on until it must wait. */
void scalar_pipe_run(Core *core);
void queued_pipe_run(Pipe *pipe);

/* Does the scalar pipe's own work, other than synchronisation. False if it must wait for an event.
 */
bool scalar_execute(Pipe *scalar, Slot *slot);

/* Gives a free core the next block, if one is left. */
void dispatch_block(Core *core, int64_t free_cycle);
void dispatch_end_block(Core *core);

/* Nothing more happens on the core. Its block ends where its pipes have got to. */
void core_stop(Core *core);

/* Reports what each core that is still at work is waiting for. */
void deadlock_report(Machine *machine);
