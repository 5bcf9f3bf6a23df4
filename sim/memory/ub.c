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

RARE static void need_ledgers(Exec *exec) {
    exec->attempt->needs->ub_ledgers = true;
    exec_restart(exec);
}

static inline void check_race(Exec *exec, TouchKind kind, int64_t start, int64_t end,
                              const void *data) {
    Attempt *attempt = exec->attempt;
    if (attempt->needs->ub_ledgers) {
        race_check(exec, &(Touch){kind, IN_UB, start, end - start, data});
    } else if (!recent_add(&attempt->cores[exec->core_index].recent, exec, kind == TOUCH_WRITE,
                           start, end)) {
        need_ledgers(exec);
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

static inline void store(Exec *exec, int64_t address, int64_t bytes, const void *data) {
    Ub *ub = &exec->memory->ub;
    if (instruction_loads_tiling(exec->instruction))
        check_tiling_load(exec, address, address + bytes);
    else if (!shadow_is_plainly_clean(&ub->shadow, address, address + bytes))
        shadow_fill(&ub->shadow, address, address + bytes, NO_GARBAGE);
    if (data)
        memcpy(exec->ub + address, data, (size_t)bytes);
}

void ub_write(Exec *exec, int64_t address, int64_t bytes, const void *data) {
    if (bytes <= 0)
        return;
    check_race(exec, TOUCH_WRITE, address, address + bytes, data);
    store(exec, address, bytes, data);
}

/* True if the range lies in its buffer, and holds no garbage. */
static inline bool is_clean(const Exec *exec, const UbRange *range, UbBounds own) {
    int64_t end = (int64_t)range->start + range->bytes;
    return (range->start >= own.start && end <= own.end &&
            shadow_is_plainly_clean(&exec->memory->ub.shadow, range->start, end)) ||
           !ub_has_garbage(exec, own, range->start, range->bytes);
}

bool ub_work_cleanly(Exec *exec, const UbWork *work) {
    RecentTouch touches[RECENT_PIECES];
    if (exec->attempt->needs->ub_ledgers || work->count > RECENT_PIECES)
        return false;
    for (int i = 0; i < work->count; i++) {
        const UbRange *range = &work->ranges[i];
        if (i >= work->written && !is_clean(exec, range, work->own[range->role]))
            return false;
        touches[i] = recent_touch(exec, i < work->written, range->start,
                                  (int64_t)range->start + range->bytes);
    }
    if (!recent_add_all(&exec->attempt->cores[exec->core_index].recent, exec, touches, work->count))
        need_ledgers(exec);
    for (const UbRange *range = work->ranges; range < work->ranges + work->written; range++) {
        store(exec, range->start, range->bytes, work->staged ? work->staged + range->start : NULL);
        exec->ub_write_bytes += range->bytes;
    }
    return true;
}
