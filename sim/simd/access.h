/* Between registers and UB: what the functions of loads and stores share.
 *
 * A load may run past its buffer, as the last one of a loop often does. What it finds there is
 * garbage, and is a fault only if it comes to matter. */
#pragma once

#include "sim/simd/operands.h"

/* An access's elements, end to end as they lie in UB. */
typedef struct Transfer {
    SimdUnit *unit;
    const SimdOp *op;
    UbBounds own; /* of a load */
    int64_t
        wanted_end; /* what it reads from here on comes with the register, and races with nothing */
    bool marked;    /* else the plane of marks holds nothing */
    Room planes[PLANE_COUNT];
} Transfer;

/* Runs the function of an operation with FLOW_ACCESS. */
void simd_access(SimdUnit *unit, const SimdOp *op);

/* Reports unaligned stores that were never flushed. */
void simd_check_flushed(SimdUnit *unit);

/* Starts a load of `bytes`, which are zeros until they are read. */
void transfer_start_load(Transfer *transfer, SimdUnit *unit, const SimdOp *op, int bytes);

/* Reads `bytes` of UB to `offset`. The operation's address must be a multiple of `alignment`. */
void transfer_read(Transfer *transfer, int64_t address, int bytes, int offset, int alignment);

/* The same for the lanes from `first` up to `past`, which lie end to end from `address`. All are
 * read, but only the active ones are checked. False if none is. */
bool transfer_read_lanes(Transfer *transfer, int64_t address, int first, int past, int lane_bytes,
                         int alignment);

/* Gives the elements to a result. Lane i takes element first + i * stride, or first + i / repeat %
 * period. */
typedef struct Distribution {
    int first, repeat, stride, period;
} Distribution;

#define IN_ORDER ((Distribution){0, 1, 1, 2 * SIMD_MAX_LANES})
void transfer_deliver(Transfer *transfer, AivSimdOperand result, Distribution how);

/* Ends a load, after its results are written. */
void transfer_end_load(Transfer *transfer);

/* The planes that a transfer has to work on: `for (Plane p = first; p <= last; p++)`. */
static inline Plane transfer_first_plane(const Transfer *transfer) {
    return transfer->unit->exec->values ? PLANE_DATA : PLANE_MARKS;
}

static inline Plane transfer_last_plane(const Transfer *transfer) {
    return transfer->marked ? PLANE_MARKS : PLANE_DATA;
}

#define EACH_PLANE(transfer)                                       \
    for ((transfer)->unit->plane = transfer_first_plane(transfer); \
         (transfer)->unit->plane <= transfer_last_plane(transfer); (transfer)->unit->plane++)

/* The elements, in the plane at work. */
static inline uint8_t *transfer_bytes(Transfer *transfer) {
    return transfer->planes[transfer->unit->plane].bytes;
}

/* Starts a store of the lanes of a; with `by_turns`, of a and b. */
void transfer_start_store(Transfer *transfer, SimdUnit *unit, const SimdOp *op, bool by_turns);

/* Starts a store of a bit for each lane of the mask a. Returns how many bytes that makes. */
int transfer_start_bits(Transfer *transfer, SimdUnit *unit, const SimdOp *op);

/* Checks a store to the bytes from `start` up to `end`. False if it must not happen. */
bool transfer_admit(const Transfer *transfer, int64_t start, int64_t end, int alignment);

/* Writes admitted bytes, from `offset`. */
void transfer_write(const Transfer *transfer, int64_t address, int bytes, int offset);

/* Finds the next run of active lanes from *first on, and below `limit`. False if there is none. */
bool simd_next_run(const Active *active, int *first, int *past, int limit);

/* The addresses of a gather's or a scatter's `count` lanes, from b times `scale`. It reports an
 * active lane whose index is garbage. False if the run needs values for them. */
bool simd_find_addresses(SimdUnit *unit, const SimdOp *op, AivDtype index_type, int count,
                         int scale, int64_t *addresses);

/* The address of block number `block` of a strided access. */
int64_t simd_strided_address(const SimdUnit *unit, int block);

/* Counts the cycles for which these blocks hold UB's banks. */
void simd_hold_banks(SimdUnit *unit, const SimdOp *op, const int64_t *blocks, int count);

static inline FaultSpec simd_fault_at(FaultKind kind, Severity severity, int64_t address) {
    return (FaultSpec){kind, severity, DEVICE_SILENT, true, false, address};
}

/* An address to which any length can be added. One that changes is far out of range either way. */
static inline int64_t simd_tame(uint64_t address) {
    return gm_clamp((int64_t)address);
}
