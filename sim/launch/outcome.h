/* What a run leaves behind, and how far it has got. */
#pragma once

#include "sim/base/array.h"
#include "sim/isa/instruction.h"

/* Kept up to date during a run, for a watchdog in another process: after a crash or a hang it says
 * where the kernel was. */
typedef struct Progress {
    volatile int64_t beats; /* grows as long as the simulator, and not a kernel's own C, works */
    volatile int64_t instructions, cycle, blocks_done;
    volatile bool in_kernel; /* a kernel's own C is running, and the rest of these are its */
    volatile int32_t core, tile;
    volatile int64_t block;
    const AivSite *volatile site; /* of its latest call, or NULL */
} Progress;

typedef struct PipeTotals {
    int64_t busy_cycles, wait_cycles, conflict_cycles;
    int64_t bytes; /* to and from GM */
} PipeTotals;

typedef struct CoreTotals {
    PipeTotals pipes[PIPE_COUNT];
    int64_t blocks, idle_blocks;
    int64_t active_cycles; /* the lengths of its blocks, added up */
} CoreTotals;

typedef struct MemoryTotals {
    int64_t read_bytes, write_bytes; /* as the cores asked */
    int64_t l2_hit_bytes;            /* of read_bytes */
    int64_t hbm_read_bytes, hbm_write_bytes;
    int64_t l2_busy_cycles, hbm_busy_cycles;
    int64_t atomic_busy_cycles; /* of the sector of GM that served atomics for longest */
} MemoryTotals;

enum { TIMELINE_SLOTS = 64 };

/* A coarse picture of the run: the cycles for which each pipe was busy in each slot of time, added
 * over all cores. The run ends in the second half of the slots, or the slots are one cycle long. */
typedef struct Timeline {
    int64_t slot_cycles;
    int64_t busy_cycles[PIPE_COUNT][TIMELINE_SLOTS];
} Timeline;

/* The part of an outcome that holds no pointer. */
typedef struct Totals {
    int64_t cycles; /* the profiler's Task Duration: launch and completion included */
    int64_t instructions;
    int64_t tiles;
    bool finished;   /* every block ran to its end. If not, `cycles` is only when it stopped */
    bool has_values; /* false for a timing-only run that did not have to start again in full */
    bool sampled;    /* vector functions were checked for faults on a sample only */
    bool double_buffered, single_buffered; /* some queue has several buffers; some has one */
    int64_t ub_touched_bytes;              /* the end of the highest access */
    int64_t ub_allocated_bytes;            /* the end of the highest buffer */
    int64_t ub_available_bytes;            /* the local memory */
    MemoryTotals memory;
    Timeline timeline;
} Totals;

typedef struct CompiledFunction {
    const char *text;
    AivDtype dtype;
    struct VfProgram *program;
    const AivSite *caller; /* of a listing, whose statements have it among their callers */
} CompiledFunction;

enum { MAX_PRINTED_BYTES = 64 << 20 };

typedef struct Outcome {
    Totals totals;
    ARRAY(CoreTotals) cores; /* those that were given a block */
    ARRAY(Fault) faults;     /* errors, warnings, then the waived; each by core and cycle */
    ARRAY(char *) notes;
    ARRAY(char) printed;               /* by the kernel, in the order of simulated time */
    struct Gm *gm;                     /* the tensors as the kernel left them: see outcome_read() */
    ARRAY(CompiledFunction) functions; /* kept because faults may point at their lines */
} Outcome;
