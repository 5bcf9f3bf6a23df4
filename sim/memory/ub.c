/* Reads and writes of UB, and which of its bytes hold anything. */
#include "sim/core/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/base/bitmap.h"
#include "sim/check/race.h"

bool ub_init(Ub *ub, const Chip *chip) {
    ub->written =
        malloc((size_t)aiv_ceil_div(chip->ub_bytes, BITMAP_WORD_BITS) * sizeof *ub->written);
    return ub->written != NULL;
}

void ub_free(Ub *ub) {
    free(ub->buffers.items);
    free(ub->written);
    ledger_clear(&ub->ledger);
}

void ub_begin_block(Ub *ub) {
    ub->buffers.count = 0;
    ub->written_words = 0;
}

static void mark_written(Ub *ub, int64_t start, int64_t end) {
    while (ub->written_words * BITMAP_WORD_BITS < end)
        ub->written[ub->written_words++] = 0;
    bitmap_set(ub->written, start, end);
}

/* The first byte of the range that has, or has not, been written; or `end`. */
static int64_t find_byte(const Ub *ub, int64_t start, int64_t end, bool written) {
    int64_t stale = aiv_min(end, ub->written_words * BITMAP_WORD_BITS);
    int64_t found = start < stale ? bitmap_find(ub->written, start, stale, written) : start;
    return written && found >= stale ? end : found;
}

/* A run that skips some writes cannot tell what is unwritten. */
static bool tracks_written(const Exec *exec) {
    return !exec_machine(exec)->outcome->totals.sampled;
}

static void check_written(Exec *exec, int64_t start, int64_t end) {
    const Ub *ub = &exec->core->ub;
    int64_t first = find_byte(ub, start, end, false);
    FaultSpec spec = {FAULT_UNINITIALISED_READ, SEVERITY_WARNING, .has_address = true,
                      .address = first};
    if (first < end && !exec_fault_is_repeat(exec, spec))
        exec_fault(exec, spec,
                   "%s reads %" PRId64 " bytes from %s that nothing in this block has written\n"
                   "help: check its length, and that it waits for whatever should fill them",
                   exec_subject(exec, NULL).text, find_byte(ub, first, end, true) - first,
                   ub_phrase(exec, first, NO_BUFFER).text);
}

void ub_read(Exec *exec, AccessUnit unit, int64_t address, int64_t bytes) {
    if (bytes <= 0)
        return;
    race_check(exec, &(Touch){TOUCH_READ, IN_UB, address, bytes});
    if (unit != UNIT_VECTOR && tracks_written(exec) && !instruction_loads_tiling(exec->instruction))
        check_written(exec, address, address + bytes);
}

static void check_tiling_load(Exec *exec, int64_t start, int64_t end) {
    int64_t first = find_byte(&exec->core->ub, start, end, true);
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
    race_check(exec, &(Touch){TOUCH_WRITE, IN_UB, address, bytes, data});
    if (instruction_loads_tiling(exec->instruction))
        check_tiling_load(exec, address, address + bytes);
    else if (tracks_written(exec))
        mark_written(&exec->core->ub, address, address + bytes);
    if (data)
        memcpy(exec->ub + address, data, (size_t)bytes);
}
