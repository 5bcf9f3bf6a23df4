/* The 950's register unit, through one call of a register function. It is handed operations one by
 * one, with their addresses and scalars worked out, and gives their values, checks and time.
 *
 * A mask is held as a byte for each bit, so the operations on bytes serve for masks too. Beside
 * each byte lies a mark, which is 0 unless the byte is garbage. Without values, only those
 * registers are computed that owe nothing to memory; if another reaches an address, the run needs
 * values.
 *
 * Left out: the limits on the number of registers, and the wrong data that a device gives for a
 * missing prime or barrier. Those two are reported, and the data is right. */
#pragma once

#include "sim/base/array.h"
#include "sim/exec/garbage.h"
#include "sim/simd/cost.h"
#include "sim/simd/summary.h"

enum { SIMD_CARRIERS = 12, WATCHED_STORES = 8, SIMD_NO_LANE = -1, SIMD_UNCOUNTED = -1 };

typedef enum Plane { PLANE_DATA, PLANE_MARKS, PLANE_COUNT } Plane;

typedef struct RegisterState {
    bool loaded; /* it depends on memory */
    bool marked; /* else its marks are all 0, whatever their bytes hold */
    bool written;
} RegisterState;

/* A mask, as one operation sees it. */
typedef struct Active {
    uint64_t key; /* of what it was worked out for; 0 once that register is written */
    uint16_t mask;
    int lowest, past; /* no lane outside these is active */
    bool unbroken;    /* every lane between them is */
    bool marked;
    uint8_t on[SIMD_MAX_LANES], marks[SIMD_MAX_LANES];
} Active;

/* An UnalignReg: where a run of unaligned loads or stores has got to. */
typedef struct Carrier {
    const SimdOp *op; /* the latest of the run; NULL if it is free */
    int64_t address;  /* of the next access */
    uint16_t name;    /* the register that stands for it; the dialect has none */
    int32_t buffer;
    uint32_t held; /* a bit for each byte of that address's block that is not yet stored */
    uint8_t bytes[PLANE_COUNT][UB_BLOCK_BYTES];
} Carrier;

/* The operation at work, as a fault names it. */
typedef struct SimdCulprit {
    const char *function;
    const SimdOp *op;
    int lane; /* or SIMD_NO_LANE */
} SimdCulprit;

/* What changes from one pass of an operation to the next. */
typedef struct SimdScalars {
    int64_t address; /* in UB */
    uint64_t value;
    int32_t buffer; /* that it belongs in; with NO_BUFFER, whichever holds `anchor` */
    int64_t anchor;
    uint16_t used_under; /* the mask of every use of what a load gives; or SIMD_NONE */
} SimdScalars;

/* What one of a function's operations has taken, over its passes. */
typedef struct SimdUse {
    const SimdOp *op;
    int64_t count, conflict_cycles;
    SimdTiming total;
} SimdUse;

typedef struct SimdUnit {
    Exec *exec;
    SimdCulprit culprit;
    SimdScalars scalars;
    Plane plane; /* the one that the operation's function is working on */
    int bank_cycles;
    Active active;

    ARRAY(uint8_t) planes[PLANE_COUNT];
    ARRAY(RegisterState) states;
    ARRAY(int64_t) ready_times;

    Garbage origins[UINT8_MAX + 1]; /* what each mark stands for */
    int last_mark;

    Carrier carriers[2][SIMD_CARRIERS]; /* for loads, and for stores */
    Extent stores[WATCHED_STORES];      /* the latest since the last barrier */
    int store_count;
    int counted; /* the bytes of a count_active that no store has used; else SIMD_UNCOUNTED */

    size_t register_count; /* with room for a group past the last */
    bool suspended;        /* the next call goes on with this one's registers and carriers */
    bool timed;
    bool steered; /* it depends on more than its arguments, so its summary holds only this once */
    SimdCost cost;
    SimdSummary summary;

    SimdUse *uses; /* one for each of the function's operations; NULL unless they are wanted */
    int64_t charged_conflicts;
} SimdUnit;

/* `unit` starts as zeros, and may be used again for another call. Registers are numbered from 1 up
 * to `register_count`, and start as zeros unless the last call was suspended. False if the run has
 * ended for want of memory. */
bool simd_begin(SimdUnit *unit, Exec *exec, const char *function, int register_count, bool timed);

/* Operations come between these two, which may be called several times in a call. */
void simd_resume(SimdUnit *unit, Exec *exec);
void simd_pause(SimdUnit *unit);

void simd_execute(SimdUnit *unit, const SimdOp *op, SimdScalars scalars);

/* If there are uses: adds to number `index` what `op` has just taken. */
void simd_count_use(SimdUnit *unit, size_t index, const SimdOp *op);

/* After the last operation, and before the last pause. */
void simd_end(SimdUnit *unit);

void simd_unit_free(SimdUnit *unit);

/* ---- Faults ---- */

/* Makes `exec` word its faults by the culprit, until it is released. */
void simd_culprit_attach(SimdCulprit *culprit, Exec *exec);
void simd_culprit_release(Exec *exec);

static inline void simd_culprit_set(SimdCulprit *culprit, Exec *exec, const SimdOp *op) {
    culprit->op = op;
    culprit->lane = SIMD_NO_LANE;
    exec->site = op->site ?: exec->instruction->site;
}

/* "SIMD store `store(y, v)` in twice, lane 3" */
Phrase simd_culprit_phrase(const SimdCulprit *culprit);

/* Reports a fault that is the unit's own, and not one of an address. */
#define SIMD_REPORT(unit, ...) \
    ((unit)->summary.repeatable = false, exec_fault((unit)->exec, __VA_ARGS__))
