/* The checks on where a UB access falls: alignment, UB's end, the local memory, and its buffer. */
#include "sim/memory/memory.h"

#include <inttypes.h>

static FaultSpec at(FaultKind kind, Severity severity, DeviceError device, int64_t address) {
    return (FaultSpec){kind, severity, device, true, false, address};
}

static const char *verb(const UbAccess *access) {
    return access->write ? "writes" : "reads";
}

static void report_misaligned(Exec *exec, const UbAccess *access) {
    static const DeviceError device[] = {DEVICE_MTE_MISALIGNED, DEVICE_VEC_MISALIGNED,
                                         DEVICE_VEC_MISALIGNED, DEVICE_SCALAR_ADDRESS};
    static const char by_element[] = "keep the pointer aligned to its element type";
    const char *help =
        access->alignment < UB_BLOCK_BYTES ? by_element
        : access->unit == UNIT_DMA
            ? "start each burst on a 32-byte block in UB; only the GM side may be unaligned"
            : "start the operand on a 32-byte block, and leave lanes out with a "
              "count or a mask";
    exec_fault(exec, at(FAULT_UB_MISALIGNED, SEVERITY_ERROR, device[access->unit], access->address),
               "%s %s %s\nthe address must be a multiple of %d; it is %" PRId64
               " past one\nhelp: %s",
               exec_subject(exec, access->operand).text, verb(access),
               ub_phrase(exec, access->address, access->buffer).text, access->alignment,
               access->address & (access->alignment - 1), help);
}

/* Reports an access that passes `limit`. The sentence `where` says what that is. */
static void report_past(Exec *exec, const UbAccess *access, FaultSpec spec, int64_t limit,
                        const char *where, const char *advice) {
    if (exec_fault_is_repeat(exec, spec))
        return;
    int64_t start = gm_clamp(access->start), end = gm_clamp(access->end);
    bool only_reach = start >= 0 && end <= limit;
    exec_fault(
        exec, spec, "%s %s %" PRId64 " bytes from %s%s\n%s %s, at byte %" PRId64 "\n%s\n%s",
        exec_subject(exec, access->operand).text, verb(access), end - start,
        ub_phrase(exec, start, access->buffer).text, only_reach ? ", in whole registers" : "",
        start < 0 ? "that is below" : "that goes past", start < 0 ? "the start of UB" : where,
        start < 0 ? 0 : limit, ub_demand_phrase(exec).text,
        only_reach ? "help: leave 256 bytes free at the top of UB" : advice);
}

static void report_out_of_range(Exec *exec, const UbAccess *access, int64_t limit,
                                const char *where) {
    DeviceError device = DEVICE_VEC_OUT_OF_RANGE;
    if (access->unit == UNIT_DMA)
        device = access->write ? DEVICE_MTE_WRITE_RANGE : DEVICE_MTE_READ_RANGE;
    else if (access->unit == UNIT_SCALAR)
        device = DEVICE_SCALAR_ADDRESS;
    int64_t address = access->start < 0 ? access->start : aiv_max(access->start, limit);
    bool assumed = limit < exec->chip->ub_bytes && access->unit != UNIT_SIMT;
#define HELP "help: use smaller tiles or fewer buffers, and check that the index is the tile's own"
    report_past(
        exec, access, at(FAULT_UB_OUT_OF_RANGE, SEVERITY_ERROR, device, address), limit, where,
        assumed ? HELP "\nnote: this limit is measured for SIMT stores, and assumed here" : HELP);
#undef HELP
}

/* False if the access must not happen. */
static bool check_past_local_memory(Exec *exec, const UbAccess *access) {
    const UbPartition *partition = &exec->memory->shared->partition;
    int64_t limit = partition->local_bytes + partition->reserve_bytes;
    bool in_dcache = partition->uses_simt && access->end > limit;
    if (in_dcache && access->unit != UNIT_SCALAR) {
        report_out_of_range(exec, access, limit,
                            "the local memory and the reserve of a SIMT kernel");
        return false;
    }
    int64_t address = aiv_max(access->start, partition->local_bytes);
    report_past(exec, access, at(FAULT_UB_OVERCOMMIT, SEVERITY_WARNING, DEVICE_SILENT, address),
                partition->local_bytes, "the local memory",
                in_dcache ? "help: keep scalar accesses inside the local memory\n"
                            "note: a device stays silent, and a store that lands in the SIMT data "
                            "cache corrupts later loads from GM; that is not simulated"
                          : "help: use smaller tiles, or declare more local memory\n"
                            "note: a device may stay silent, but the bytes are not the kernel's");
    return true;
}

static void report_overrun(Exec *exec, const UbAccess *access, const UbBuffer *buffer) {
    bool before = access->start < buffer->start;
    int64_t address = before ? access->start : aiv_max(access->start, buffer->end);
    FaultSpec spec = at(FAULT_BUFFER_OVERRUN, SEVERITY_ERROR, DEVICE_SILENT, address);
    if (exec_fault_is_repeat(exec, spec))
        return;
    const UbBuffer *neighbour = ub_find_buffer(exec, address, NO_BUFFER);
    exec_fault(exec, spec,
               "%s %s %" PRId64 " bytes from %s\n%s has %" PRId64 " bytes; this %s %" PRId64
               " %s%s%s\n"
               "help: size the buffer for the whole tile%s\nnote: a device does not notice",
               exec_subject(exec, access->operand).text, verb(access), access->end - access->start,
               ub_phrase(exec, access->start, access->buffer).text, buffer->name,
               buffer->end - buffer->start, before ? "starts" : "ends",
               before ? buffer->start - access->start : access->end - buffer->end,
               before ? "before it" : "past its end", neighbour ? ", and runs into " : "",
               neighbour ? neighbour->name : "",
               access->unit == UNIT_DMA && access->write
                   ? "; a copy in fills each burst's last 32-byte block"
                   : "");
}

bool ub_admit(Exec *exec, const UbAccess *access) {
    bool misaligned = access->address & (access->alignment - 1);
    bool outside = access->start < 0 || aiv_max(access->end, access->reach) > exec->chip->ub_bytes;
    bool past_local = false, overruns = false;
    const UbBuffer *buffer = NULL;
    /* The tiling-data load comes before any buffer, and may use the reserve. */
    bool tiling = instruction_loads_tiling(exec->instruction);
    if (!tiling && access->start < access->end) {
        past_local = access->end > exec->memory->shared->partition.local_bytes;
        buffer = access->followed ? NULL : ub_find_buffer(exec, access->address, access->buffer);
        overruns = buffer && (access->start < buffer->start || access->end > buffer->end);
    }

    if (misaligned || outside || past_local || overruns) {
        if (access->quiet)
            return false;
        if (misaligned)
            report_misaligned(exec, access);
        if (outside && !exec->stopped)
            report_out_of_range(exec, access, exec->chip->ub_bytes, "the end of UB");
        if (exec->stopped || outside || (past_local && !check_past_local_memory(exec, access)))
            return false;
        if (overruns)
            report_overrun(exec, access, buffer);
    }
    Totals *totals = &exec->attempt->outcome->totals;
    if (!tiling && access->end > totals->ub_touched_bytes)
        totals->ub_touched_bytes = access->end;
    return true;
}
