/* Reads and writes of UB, and which of its bytes hold anything. */
#include "sim/core/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/check/race.h"

bool ub_init(Ub *ub, const Chip *chip) {
    ub->written = malloc((size_t)aiv_ceil_div(chip->ub_bytes, 64) * sizeof *ub->written);
    return ub->written != NULL;
}

void ub_free(Ub *ub) {
    free(ub->buffers.items);
    free(ub->written);
    ledger_free(&ub->ledger);
}

void ub_begin_block(Ub *ub) {
    ub->buffers.count = 0;
    ub->written_words = 0;
}

/* The bits of word `index` that stand for bytes from `start` up to `end`. */
static uint64_t word_bits(int64_t index, int64_t start, int64_t end) {
    uint64_t bits = ~UINT64_C(0);
    if (index == start / 64)
        bits &= ~UINT64_C(0) << start % 64;
    if (index == (end - 1) / 64)
        bits &= ~UINT64_C(0) >> (63 - (end - 1) % 64);
    return bits;
}

static void mark_written(Ub *ub, int64_t start, int64_t end) {
    int64_t first = start / 64, last = (end - 1) / 64;
    while (ub->written_words <= last)
        ub->written[ub->written_words++] = 0;
    ub->written[first] |= word_bits(first, start, end);
    for (int64_t index = first + 1; index < last; index++)
        ub->written[index] = ~UINT64_C(0);
    ub->written[last] |= word_bits(last, start, end);
}

/* The first byte of the range that has, or has not, been written; or `end`. */
static int64_t find_byte(const Ub *ub, int64_t start, int64_t end, bool written) {
    for (int64_t index = start / 64; index <= (end - 1) / 64; index++) {
        uint64_t word = index < ub->written_words ? ub->written[index] : 0;
        if (!written)
            word = ~word;
        if (word && (word &= word_bits(index, start, end)))
            return index * 64 + __builtin_ctzll(word);
    }
    return end;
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
