#include "sim/vf/timing/screen.h"

#include <stdlib.h>
#include <string.h>

bool screen_start(Screen *screen, const VfProgram *program) {
    size_t known = screen->places.capacity;
    screen->reaches.count = 0;
    screen->suspects = false;
    if (!ARRAY_RESERVE(&screen->reaches, program->ops.count) ||
        !ARRAY_RESERVE(&screen->places, program->ops.count))
        return false;
    memset(screen->places.items + known, 0, (screen->places.capacity - known) * sizeof(uint16_t));
    return true;
}

void screen_free(Screen *screen) {
    free(screen->reaches.items);
    free(screen->places.items);
}

/* Adds the elements from `low` to `high`, of which those up to `end` have no gap. */
static inline void add_elements(Reach *reach, uint64_t low, uint64_t high, uint64_t end) {
    reach->lowest = low < reach->lowest ? low : reach->lowest;
    reach->highest = high > reach->highest ? high : reach->highest;
    reach->bits |= low;
    if (low <= reach->end && end >= reach->start) {
        reach->start = low < reach->start ? low : reach->start;
        reach->end = end > reach->end ? end : reach->end;
    }
}

static void add_stretch(Reach *reach, const Stretch *stretch, int size) {
    if (stretch->lanes) {
        uint64_t before = ~stretch->first;
        for (uint32_t left = stretch->active; left; left &= left - 1) {
            uint64_t address = stretch->lanes[__builtin_ctz(left)];
            if (address != before)
                add_elements(reach, address, address, address + (uint64_t)size);
            before = address;
        }
        return;
    }
    uint64_t first = stretch->first;
    uint64_t last = first + (uint64_t)(stretch->stride * (stretch->warp_count * WARP_THREADS - 1));
    uint64_t low = first < last ? first : last, high = first < last ? last : first;
    reach->bits |= (uint64_t)stretch->stride;
    add_elements(reach, low, high, (llabs(stretch->stride) <= size ? high : low) + (uint64_t)size);
}

void screen_access(Screen *screen, const VfOp *op, int index, const Footprint *footprint) {
    uint16_t *place = &screen->places.items[index];
    if (*place >= screen->reaches.count || screen->reaches.items[*place].op != op) {
        uint64_t first = footprint->stretches[0].first;
        *place = (uint16_t)screen->reaches.count++;
        screen->reaches.items[*place] = (Reach){op, first, first, 0, first, first};
    }
    for (int i = 0; i < footprint->count; i++)
        add_stretch(&screen->reaches.items[*place], &footprint->stretches[i], vf_size(op->type));
}

static bool is_admitted(Exec *exec, const Reach *reach) {
    const CallOperands *call = &exec->instruction->call;
    const VfOp *op = reach->op;
    uint64_t origin = aiv_flat_base(reach->lowest);
    bool in_ub = origin == AIV_FLAT_UB, write = op->code != VF_LOAD;
    int32_t region = in_ub ? NO_BUFFER : aiv_flat_tensor(origin);
    if (op->root != VF_ROOT_ANY) {
        region = call->arguments[op->root].region;
        if (origin != (vf_root_in_gm(call->program, op->root) ? aiv_flat_gm(region) : AIV_FLAT_UB))
            return false;
    }
    int size = vf_size(op->type);
    if (aiv_flat_base(reach->highest) != origin || reach->bits & (uint64_t)(size - 1))
        return false;
    int64_t start = aiv_flat_offset(reach->lowest), end = aiv_flat_offset(reach->highest) + size;
    if (!in_ub)
        return region >= 0 && region < exec->launch->tensor_count &&
               gm_admit(exec, &(GmAccess){UNIT_SIMT, write, region, start, end, .quiet = true});
    if (!ub_admit(exec, &(UbAccess){UNIT_SIMT, write, NULL, start, size, region, start, end,
                                    .quiet = true}))
        return false;
    UbBounds own = write ? ALL_OF_UB : ub_bounds(exec, start, region);
    return start >= own.start && end <= own.end;
}

static void record(Exec *exec, const VfOp *op, uint64_t address, uint64_t end) {
    int32_t tensor = aiv_flat_tensor(address);
    int64_t offset = aiv_flat_offset(address), bytes = (int64_t)(end - address);
    if (tensor < 0 && op->code == VF_LOAD)
        ub_read_own(exec, ALL_OF_UB, offset, bytes);
    else if (tensor < 0)
        ub_write(exec, offset, bytes, NULL);
    else if (op->code == VF_LOAD)
        gm_read(exec, tensor, offset, bytes, NULL);
    else
        gm_write(exec, tensor, offset, bytes, NULL, op->code != VF_STORE);
}

void screen_settle(Screen *screen, Exec *exec, Culprit *culprit) {
    const Reach *first = screen->reaches.items, *past = first + screen->reaches.count;
    screen->reaches.count = 0;
    for (const Reach *reach = first; reach < past; reach++)
        screen->suspects |= !is_admitted(exec, reach);
    for (const Reach *reach = first; reach < past && !screen->suspects; reach++) {
        uint64_t size = (uint64_t)vf_size(reach->op->type);
        culprit_set(culprit, exec, reach->op);
        record(exec, reach->op, reach->start, reach->end);
        if (reach->lowest < reach->start)
            record(exec, reach->op, reach->lowest, reach->lowest + size);
        if (reach->highest >= reach->end)
            record(exec, reach->op, reach->highest, reach->highest + size);
    }
}
