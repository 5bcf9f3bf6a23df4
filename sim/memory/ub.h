/* A core's Unified Buffer: how it is divided, the buffers named in it, and what has been written.
 *
 * From address 0: the kernel's local memory, then the reserve and, in a kernel that uses SIMT, the
 * data cache. A kernel is known to use SIMT or SIMD functions from its first call of one. */
#pragma once

#include "sim/base/array.h"
#include "sim/exec/exec.h"
#include "sim/memory/shadow.h"

/* The same for every core. */
typedef struct UbPartition {
    int64_t local_bytes;
    int64_t reserve_bytes;
    bool uses_simd, uses_simt;
} UbPartition;

typedef struct UbBuffer {
    int64_t start, end;
    int64_t declared; /* the instruction's number */
    char name[MAX_NAME_BYTES];
} UbBuffer;

typedef struct Ub {
    ARRAY(UbBuffer) buffers;
    uint64_t layout;        /* a hash of their bounds */
    int64_t declared_below; /* the number after that of the latest's instruction */
    Shadow shadow;
} Ub;

/* Both return false, having reported it, if the launch would be refused. */
bool ub_partition_init(Exec *exec);
bool ub_partition_admit_call(Exec *exec, bool simt, const char *function);

void ub_free(Ub *ub);

void ub_begin_block(Ub *ub);
void ub_end_block(Exec *exec);

/* Executes a `buffer` instruction. */
void ub_declare_buffer(Exec *exec);

/* The buffer of that number; or NULL. For NO_BUFFER it is the one that goes furthest from
 * `address`, of those declared before the instruction in program order. */
const UbBuffer *ub_find_buffer(const Exec *exec, int64_t address, int32_t buffer);

/* The name of the buffer that has these bounds. */
const char *ub_buffer_name(const Exec *exec, UbBounds bounds);

/* "the buffers need 483328 bytes (out[0] 241664, out[1] 241664) and the local memory is 188416" */
Phrase ub_demand_phrase(const Exec *exec);
