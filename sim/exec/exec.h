/* The machine as an executing instruction sees it. DMA, scalar accesses, tensor operations and
 * vector functions all reach UB and GM through here, so every check applies to each of them alike.
 *
 * An access has two steps. Admit it, which checks its alignment and range, for the whole of a
 * strided operand at once. Then read or write each contiguous piece, which checks for races. An
 * instruction that writes and reads the same bytes reports its write first.
 *
 * This folder is only the interface. sim/check and sim/memory stand behind it. */
#pragma once

#include "sim/base/hints.h"
#include "sim/isa/instruction.h"
#include "sim/launch/launch.h"

/* Where a byte that means nothing came from: see garbage.h. */
typedef uint16_t Garbage;
enum { NO_GARBAGE };

/* Of the last tensor operation on V. */
typedef struct FusedLoop {
    int64_t repeats, result_address;
    bool has_result;
} FusedLoop;

typedef struct Exec {
    const Launch *launch;
    const Chip *chip;
    const Instruction *instruction;
    int64_t now;              /* the cycle */
    int64_t max_instructions; /* of one vector function: the core's share of the run's */
    bool values;              /* false in a timing-only run, where `ub` is NULL and no data moves */
    uint8_t *ub; /* chip->ub_bytes of it. Read it directly, but write it with ub_write() */

    /* Optional, and called only to word a fault. It names the part of the instruction that is at
     * work, such as "SIMT store `out[j] = v` in diag_tile, thread 101". */
    void (*describe)(const void *context, char *text, size_t size);
    const void *describe_context;
    const AivSite *site; /* where faults point; it starts as the instruction's */

    /* For the instruction's record. Add to them. */
    int64_t gm_read_bytes, gm_write_bytes, ub_write_bytes, conflict_cycles;

    VectorRegisters registers; /* on V. They last from one instruction to the next */
    FusedLoop fused_loop;
    bool fused; /* with the last tensor operation, if the chip's compiler fuses */

    bool stopped; /* a fault has stopped the core, or the run is over: return as soon as you can */

    /* Room for the image of all UB and for its marks, which lasts until the unit returns. */
    uint8_t *scratch; /* NULL without values */
    Garbage *scratch_marks;

    /* Who is at work. */
    int32_t core_index, block;
    AivPipe pipe;
    int64_t number;
    bool self_ordered; /* it orders its accesses by flags in memory, and is not checked for races */
    bool in_order;     /* the pipe finishes each instruction's accesses before the next one's */

    /* Each of these is the business of one folder. */
    struct Clock *clock;       /* check */
    struct Attempt *attempt;   /* check */
    struct CoreMemory *memory; /* memory */
    struct Core *core;         /* core */
} Exec;

typedef enum AccessUnit { UNIT_DMA, UNIT_VECTOR, UNIT_SIMT, UNIT_SCALAR } AccessUnit;

typedef struct UbAccess {
    AccessUnit unit;
    bool write;
    const char *operand; /* its name, for messages; or NULL */
    int64_t address;     /* must be a multiple of `alignment`, a power of two */
    int alignment;
    int32_t buffer;     /* the one that it must stay in; NO_BUFFER for whichever holds `address` */
    int64_t start, end; /* it touches nothing outside these */
    int64_t reach;      /* above `end` if whole registers are read: this too must lie in UB */
    bool quiet;         /* only say whether it is free of any fault; report nothing */
    bool followed;      /* a read whose garbage the unit follows, so that it may pass its buffer */
} UbAccess;

/* False if the access must not happen. A misaligned one happens under --keep-going. */
bool ub_admit(Exec *exec, const UbAccess *access);

/* Stands for all that ub_admit() and ub_bounds() depend on, beyond what they are asked. Where it is
 * the same, on any core, so are their answers. 0 if that cannot be told. */
uint64_t ub_layout(const Exec *exec);

/* The bytes that an operand may call its own: its buffer, or all of UB if it has none. */
typedef struct UbBounds {
    int64_t start, end;
} UbBounds;

#define ALL_OF_UB ((UbBounds){0, INT64_MAX})

/* `buffer` is as in a UbAccess. */
UbBounds ub_bounds(const Exec *exec, int64_t address, int32_t buffer);

/* Records that admitted bytes are read. Those outside `own` are garbage, and race with nothing. */
void ub_read_own(Exec *exec, UbBounds own, int64_t address, int64_t bytes);

/* Writes admitted bytes, which are then no garbage. `data` is NULL without values, and never points
 * into UB. */
void ub_write(Exec *exec, int64_t address, int64_t bytes, const void *data);

typedef struct UbRange {
    int32_t start, bytes; /* it is not empty */
    int32_t role;         /* of its operand */
} UbRange;

/* All the admitted accesses of a vector instruction. */
typedef struct UbWork {
    const UbRange *ranges; /* those that are written come first */
    int written, count;
    const UbBounds *own;   /* by role */
    const uint8_t *staged; /* the results, at their own addresses; NULL without values */
} UbWork;

/* Does the reads and writes at once. False, having done nothing, unless they are few and read no
 * garbage, and no race is suspected so far. */
bool ub_work_cleanly(Exec *exec, const UbWork *work);

typedef struct GmAccess {
    AccessUnit unit;
    bool write;
    int32_t tensor;
    int64_t start, end;
    bool quiet; /* as for UB */
} GmAccess;

/* False if the access must not happen. One that strays a little, with a warning, does happen,
 * and so does a copy whose fault is waived: outside the tensor they read poison and write nothing.
 */
bool gm_admit(Exec *exec, const GmAccess *access);

/* Records that admitted bytes are read, and copies them unless `to` is NULL. */
void gm_read(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to);

/* Writes admitted bytes. `data` is NULL without values. `atomic` writes do not race each other. */
void gm_write(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, const void *data,
              bool atomic);

/* Follows an atomic write whose old value the kernel uses, as to find the last block to finish.
 * What came before any earlier such write to the tensor is then ordered before what follows this
 * one. */
void gm_order_by_atomic(Exec *exec, int32_t tensor);

/* True if the kernel never writes the tensor. Its values are there even in a timing-only run, and
 * its reads need no recording. */
bool gm_is_read_only(const Exec *exec, int32_t tensor);

/* The bytes of a read-only tensor, if they lie in memory; else NULL, and gm_read() has them. */
const uint8_t *gm_direct(const Exec *exec, int32_t tensor);

/* Copies admitted bytes and records nothing. */
void gm_peek(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to);

/* An address or a branch depends on a value that a timing-only run skips: the run starts again in
 * full. Sets `stopped`. */
RARE void exec_need_values(Exec *exec);

/* The instruction skipped some of its accesses, so the run's faults are those of a sample, and
 * all of the core's UB is taken to have been written. */
void exec_sampled(Exec *exec);

/* Ends the run, after a fault from which it cannot go on. Sets `stopped`. */
RARE void exec_halt(Exec *exec);

/* Ends the run as the host's failure. Sets `stopped`. */
RARE void exec_out_of_memory(Exec *exec);

/* The size of the SIMT data cache, which has the UB that the kernel leaves. */
int64_t exec_dcache_bytes(const Exec *exec);

typedef struct FaultSpec {
    FaultKind kind;
    Severity severity;
    DeviceError device; /* an error that the device reports stops the core */
    bool has_address, address_in_gm;
    int64_t address;
    const AivSite *related;
} FaultSpec;

/* The format gives the lines of Fault.message after the headline. It is not expanded for a repeat.
 * Sets `stopped` if the core stops. */
RARE AIV_PRINTF(3, 4) void exec_fault(Exec *exec, FaultSpec spec, const char *format, ...);

/* Counts the fault and returns true if it only repeats one that is listed, so that the caller need
 * not word it. */
RARE bool exec_fault_is_repeat(Exec *exec, FaultSpec spec);

bool exec_fault_is_waived(const Exec *exec, FaultSpec spec);

/* Adds a note to the run, unless it has one with this topic. */
AIV_PRINTF(3, 4) void exec_note(Exec *exec, const char *topic, const char *format, ...);

/* Adds to what the kernel has printed. Past MAX_PRINTED_BYTES, a note says that the rest is lost.
 */
void exec_print(Exec *exec, const char *text);

/* Prints a number of a dump, after a comma unless it is the first. */
void exec_print_element(Exec *exec, AivDtype dtype, uint64_t bits, bool first);

bool exec_has_note(const Exec *exec, const char *topic);

typedef struct Phrase {
    char text[320];
} Phrase;

/* What is at work, to start a sentence with: "add", "add (dst)" or Exec.describe's text. */
RARE Phrase exec_subject(const Exec *exec, const char *operand);

/* "UB 0x194 (buffer out[0] + 404)" */
RARE Phrase ub_phrase(const Exec *exec, int64_t address, int32_t buffer);

/* "GM x + 404" */
RARE Phrase gm_phrase(const Exec *exec, int32_t tensor, int64_t offset);
