/* How UB is divided, and the launches that ask for too much of it. */
#include "sim/memory/memory.h"

#include <inttypes.h>

static const FaultSpec refusal = {FAULT_LAUNCH_REFUSED, SEVERITY_ERROR, DEVICE_LAUNCH_REFUSED};

static bool settle(Exec *exec) {
    Memory *memory = exec->memory->shared;
    UbPartition *partition = &memory->partition;
    const Chip *chip = exec->chip;
    int64_t declared = exec->launch->local_memory_bytes;
    int64_t dcache = partition->uses_simt ? chip->simt_dcache_min_bytes : 0;
    int64_t usable = aiv_max(0, chip->ub_bytes - dcache - partition->reserve_bytes);
    /* A kernel with no vector function has no stack to keep room for. */
    int64_t most = partition->uses_simd || partition->uses_simt ? usable : chip->ub_bytes;
    partition->local_bytes = declared ? declared : usable;
    if (declared >= 0 && declared <= most)
        return true;

    exec_fault(exec, refusal,
               "the kernel declares %" PRId64 " bytes of local memory\n"
               "%s may have from 0 to %" PRId64 " of the %" PRId64 " bytes of UB%s\n"
               "help: use smaller tiles or fewer buffers",
               declared,
               partition->uses_simt   ? "one that calls a SIMT function"
               : partition->uses_simd ? "one that calls a SIMD function"
                                      : "it",
               most, chip->ub_bytes,
               partition->uses_simt ? "; the rest is the reserve and the data cache" : "");
    exec_halt(exec);
    return false;
}

bool ub_partition_init(Exec *exec) {
    exec->memory->shared->partition.reserve_bytes =
        exec->launch->release_reserves ? 0 : exec->chip->ub_reserve_bytes;
    return settle(exec);
}

/* The first SIMT call shrinks the local memory, under accesses that have passed their checks. */
static bool settle_for_call(Exec *exec) {
    const Memory *memory = exec->memory->shared;
    int64_t before = memory->partition.local_bytes;
    if (!settle(exec))
        return false;
    int64_t local = memory->partition.local_bytes;
    int64_t touched = exec->attempt->outcome->totals.ub_touched_bytes;
    if (local < before && touched > local)
        exec_fault(exec,
                   (FaultSpec){FAULT_UB_OVERCOMMIT, SEVERITY_WARNING, .has_address = true,
                               .address = local},
                   "before this call the kernel used UB up to byte %" PRId64 "\n"
                   "one that calls a SIMT function has only %" PRId64 " bytes, from its start\n"
                   "help: use smaller tiles or fewer buffers",
                   touched, local);
    return true;
}

bool ub_partition_admit_call(Exec *exec, bool simt, const char *function) {
    Memory *memory = exec->memory->shared;
    bool *uses = simt ? &memory->partition.uses_simt : &memory->partition.uses_simd;
    if (*uses)
        return true;
    *uses = true;
    if (exec->chip->arch == AIV_ARCH_950)
        return settle_for_call(exec);
    exec_fault(exec, refusal,
               "the kernel calls the %s function %s, and %s has no such unit\n"
               "help: use tensor operations, or run it with --chip 950",
               simt ? "SIMT" : "SIMD", function, exec->chip->name);
    exec_halt(exec);
    return false;
}

int64_t exec_dcache_bytes(const Exec *exec) {
    const UbPartition *partition = &exec->memory->shared->partition;
    return aiv_min(exec->chip->ub_bytes - partition->local_bytes - partition->reserve_bytes,
                   exec->chip->simt_dcache_max_bytes);
}
