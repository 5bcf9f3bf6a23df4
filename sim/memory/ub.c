/* Reads and writes of UB. */
#include "sim/memory/memory.h"

#include <stdlib.h>
#include <string.h>

#include "sim/check/race.h"

void ub_free(Ub *ub) {
    free(ub->buffers.items);
}

void ub_begin_block(Ub *ub) {
    ub->buffers.count = ub->layout = 0;
    shadow_reset(&ub->shadow, UNWRITTEN);
}

static inline void check_race(Exec *exec, TouchKind kind, int64_t start, int64_t end,
                              const void *data) {
    Attempt *attempt = exec->attempt;
    if (attempt->needs->ub_ledgers) {
        race_check(exec, &(Touch){kind, IN_UB, start, end - start, data});
    } else if (!recent_add(&attempt->cores[exec->core_index].recent, exec, kind == TOUCH_WRITE,
                           start, end)) {
        attempt->needs->ub_ledgers = true;
        exec_restart(exec);
    }
}

void ub_read_own(Exec *exec, UbBounds own, int64_t address, int64_t bytes) {
    int64_t start = aiv_max(address, own.start), end = aiv_min(address + bytes, own.end);
    if (start < end)
        check_race(exec, TOUCH_READ, start, end, NULL);
}

static void check_tiling_load(Exec *exec, int64_t start, int64_t end) {
    Shadow *shadow = &exec->memory->ub.shadow;
    int64_t first =
        shadow->rest == UNWRITTEN ? shadow_find_other(shadow, start, end, UNWRITTEN) : end;
    if (first < end)
        exec_fault(exec,
                   (FaultSpec){FAULT_BUFFER_OVERRUN, SEVERITY_WARNING, .has_address = true,
                               .address = first},
                   "the tiling-data load overwrites the kernel's data at %s\n"
                   "help: load the record before any other work, or use --tiling-load direct\n"
                   "note: it does no harm if those bytes are not read again",
                   ub_phrase(exec, first, NO_BUFFER).text);
}

void ub_write(Exec *exec, int64_t address, int64_t bytes, const void *data) {
    if (bytes <= 0)
        return;
    Ub *ub = &exec->memory->ub;
    check_race(exec, TOUCH_WRITE, address, address + bytes, data);
    if (instruction_loads_tiling(exec->instruction))
        check_tiling_load(exec, address, address + bytes);
    else if (!shadow_is_plainly_clean(&ub->shadow, address, address + bytes))
        shadow_fill(&ub->shadow, address, address + bytes, NO_GARBAGE);
    if (data)
        memcpy(exec->ub + address, data, (size_t)bytes);
}
