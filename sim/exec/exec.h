/* The machine as an executing instruction sees it. DMA, scalar accesses, tensor operations and
 * vector functions all reach UB and GM through here, so every check applies to each of them alike.
 *
 * An access has two steps. Admit it, which checks its alignment and range, for the whole of a
 * strided operand at once. Then read or write each contiguous piece, which checks for races. An
 * instruction that writes and reads the same bytes reports its write first. */
#pragma once

#include "sim/isa/instruction.h"
#include "sim/launch/launch.h"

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

    bool stopped; /* a fault has stopped the core, or the run is over: return as soon as you can */

    struct Core *core; /* the rest is the machine's own */
    AivPipe pipe;
    int64_t number;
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
} UbAccess;

/* False if the access must not happen. A misaligned one happens under --keep-going. */
bool ub_admit(Exec *exec, const UbAccess *access);

/* Records that admitted bytes are read. Only UNIT_VECTOR may read bytes that nothing wrote. */
void ub_read(Exec *exec, AccessUnit unit, int64_t address, int64_t bytes);

/* Writes admitted bytes. `data` is NULL without values, and never points into UB. */
void ub_write(Exec *exec, int64_t address, int64_t bytes, const void *data);

typedef struct GmAccess {
    AccessUnit unit;
    bool write;
    int32_t tensor;
    int64_t start, end;
    bool quiet; /* as for UB */
} GmAccess;

/* False if the access must not happen. One that strays a little, with a warning, does happen:
 * outside the tensor it reads poison and writes nothing. */
bool gm_admit(Exec *exec, const GmAccess *access);

/* Records that admitted bytes are read, and copies them unless `to` is NULL. */
void gm_read(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to);

/* Writes admitted bytes. `data` is NULL without values. `atomic` writes do not race each other. */
void gm_write(Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, const void *data,
              bool atomic);

/* True if the kernel never writes the tensor. Its values are there even in a timing-only run, and
 * its reads need no recording. */
bool gm_is_read_only(const Exec *exec, int32_t tensor);

/* The bytes of a read-only tensor, if they lie in memory; else NULL, and gm_read() has them. */
const uint8_t *gm_direct(const Exec *exec, int32_t tensor);

/* Copies admitted bytes and records nothing. */
void gm_peek(const Exec *exec, int32_t tensor, int64_t offset, int64_t bytes, void *to);

/* An address or a branch depends on a value that a timing-only run skips: the run starts again in
 * full. Sets `stopped`. */
void exec_need_values(Exec *exec);

/* The instruction skipped some of its accesses, so the run's faults are those of a sample. */
void exec_sampled(Exec *exec);

/* Ends the run, after a fault from which it cannot go on. Sets `stopped`. */
void exec_halt(Exec *exec);

/* Ends the run as the host's failure. Sets `stopped`. */
void exec_out_of_memory(Exec *exec);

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
AIV_PRINTF(3, 4) void exec_fault(Exec *exec, FaultSpec spec, const char *format, ...);

/* Adds a note to the run, unless it has one with this topic. */
AIV_PRINTF(3, 4) void exec_note(Exec *exec, const char *topic, const char *format, ...);
bool exec_has_note(const Exec *exec, const char *topic);

typedef struct Phrase {
    char text[320];
} Phrase;

/* "UB 0x194 (buffer out[0] + 404)" */
Phrase ub_phrase(const Exec *exec, int64_t address, int32_t buffer);

/* "GM x + 404" */
Phrase gm_phrase(const Exec *exec, int32_t tensor, int64_t offset);
