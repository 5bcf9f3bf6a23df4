/* What a simulation tells the outside as it goes. Times are core cycles from the start of the task;
 * an end is the first cycle after. The same launch gives the same records in the same order. */
#pragma once

#include "sim/isa/instruction.h"

/* Instructions are numbered from 0 on each core, in program order, across its blocks. */
enum { NO_INSTRUCTION = -1 };

/* What let something start: the last piece of work in the chain of events before it. That work let
 * go either by ending, or by freeing its pipe while still in flight. Flags, locks, barriers and the
 * scalar pipe's issuing pass a release on, and add their cycles to it. Any other time between
 * `cycle` and the start went on the launch, or on dispatching a block. */
typedef struct Release {
    int64_t work; /* NO_INSTRUCTION for the launch */
    int64_t cycle;
    int64_t issuing_cycles, signal_cycles;
    int32_t core;
    uint8_t pipe;
} Release;

/* A DMA ends when its last byte has arrived, so those of one pipe can overlap. A set or a release
 * ends when it takes effect. A wait, a lock and a barrier have no length: they stand where the pipe
 * got past them, and a WaitRecord has the time lost. */
typedef struct InstructionRecord {
    int64_t number;
    int64_t start_cycle, end_cycle;
    int64_t bytes;           /* to or from GM; for a tensor operation, written to UB */
    int64_t conflict_cycles; /* of its length, lost to UB bank conflicts */
    const AivSite *site;
    int32_t core, block, tile;
    uint8_t pipe, opcode;
    bool is_work;
    Release after; /* only for work */
} InstructionRecord;

typedef enum WaitCause {
    WAIT_FLAG,
    WAIT_LOCK,
    WAIT_BARRIER,
    WAIT_QUEUE_FULL, /* the scalar pipe could not issue */
    WAIT_SYNC_ALL,
    WAIT_DRAIN, /* the scalar pipe was done, and the block's other pipes were not */
    WAIT_CAUSE_COUNT
} WaitCause;

static inline const char *wait_cause_name(WaitCause cause) {
    static const char *const names[] = {"flag",       "lock",     "barrier",
                                        "queue_full", "sync_all", "drain"};
    return names[cause];
}

/* A pipe had an instruction that it could not start. Only the time with none of its own work in
 * flight counts, so a wait that such work hides has no length.
 *
 * It awaited the work whose end reached it through signals alone; or for room in a queue, the work
 * whose leaving made the room. If the last thing in its way was the scalar pipe's issuing, it names
 * that pipe and no work. A wait that never ends lasts as long as the run, and names neither. */
typedef struct WaitRecord {
    int64_t number;  /* the instruction that waited; NO_INSTRUCTION for a drain */
    int64_t awaited; /* or NO_INSTRUCTION */
    int64_t start_cycle, end_cycle;
    const AivSite *site; /* NULL for a drain */
    int32_t core, block, tile;
    int32_t awaited_core;
    uint8_t pipe, cause;
    uint8_t awaited_pipe; /* AIV_ALL for none */
} WaitRecord;

/* From the start of a tile's first work to the end of its last. A kernel that comes back to a tile
 * after a few hundred others gives it a second record, to be added to the first. */
typedef struct TileRecord {
    int32_t core, block, tile;
    int64_t start_cycle, end_cycle;
    int64_t busy_cycles[PIPE_COUNT];
    int64_t bytes_in, bytes_out; /* from and to GM */
} TileRecord;

typedef struct BlockRecord {
    int32_t core, block;
    int64_t dispatch_cycle, start_cycle, end_cycle;
    int64_t bytes; /* to and from GM, but for the tiling-data load */
    bool idle;     /* it did nothing beyond that load and scalar arithmetic */
    Release after; /* what let it end */
} BlockRecord;

/* A named range of UB, as a block declared it. */
typedef struct BufferRecord {
    int32_t core, block;
    const char *name;
    int64_t start, bytes;
    const AivSite *site;
} BufferRecord;

/* What a statement of a vector function has taken. */
typedef struct LineRecord {
    const AivSite *site;   /* NULL if the call's own line stands for it */
    const char *statement; /* NULL for the call itself: starting it, and what no statement owns */
    int64_t operations;    /* executed, each once for every warp; for the call itself, calls */
    int64_t threads;       /* that were active in those warps; 0 in a register function */
    int64_t cycles, conflict_cycles;
} LineRecord;

/* A stretch of a vector function's call. A call's lines add up to its InstructionRecord. */
typedef struct CallRecord {
    const AivSite *site;
    const char *function;
    bool simt;
    int32_t core;
    const LineRecord *lines; /* they last only for the callback; some may be all zeros */
    size_t line_count;
} CallRecord;

/* Any callback may be NULL; what nobody receives is not worked out. Pointers in records stay valid
 * as long as the launch, except for a buffer's name. */
typedef struct Sink {
    void *context;
    void (*instruction)(void *context, const InstructionRecord *record);
    void (*wait)(void *context, const WaitRecord *record);
    void (*tile)(void *context, const TileRecord *record);
    void (*block)(void *context, const BlockRecord *record);
    void (*buffer)(void *context, const BufferRecord *record);
    void (*call)(void *context, const CallRecord *record);
    /* Each instruction that a block's kernel gives, in program order, before it executes. Blocks
     * interleave. The instruction, and what it points to, last only for the call. */
    void (*emitted)(void *context, int64_t block, const Instruction *instruction);
    /* The run starts again, and all that it has sent so far is void. */
    void (*restart)(void *context);
} Sink;
