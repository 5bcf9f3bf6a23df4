#include "sim/simd/access.h"

#include "sim/chip/banks.h"

enum { REGISTER_BLOCKS = SIMD_REGISTER_BYTES / UB_BLOCK_BYTES };

/* False if the run has no values for it, and so starts again. */
static bool may_steer(SimdUnit *unit, const SimdOp *op, AivSimdOperand operand) {
    if (!simd_state(unit, op, operand).loaded)
        return true;
    unit->steered = true;
    if (!unit->exec->values)
        exec_need_values(unit->exec);
    return unit->exec->values;
}

void simd_access(SimdUnit *unit, const SimdOp *op) {
    simd_culprit_set(&unit->culprit, unit->exec, op);
    if (!may_steer(unit, op, AIV_SIMD_MASK))
        return;
    simd_find_active(unit, op);
    simd_info(op)->function(unit, op);
}

/* ---- Order within the function ---- */

void simd_barrier(SimdUnit *unit, const SimdOp *op) {
    if (!op->form.mode)
        unit->store_count = 0;
}

static void watch_store(SimdUnit *unit, Extent added) {
    int count = (int)aiv_min(unit->store_count, WATCHED_STORES);
    for (Extent *store = unit->stores; store < unit->stores + count; store++)
        if (store->op == added.op && added.start <= store->end && added.end >= store->start) {
            store->start = aiv_min(store->start, added.start);
            store->end = aiv_max(store->end, added.end);
            return;
        }
    unit->stores[unit->store_count++ % WATCHED_STORES] = added;
    if (unit->store_count == 2 * WATCHED_STORES)
        unit->store_count = WATCHED_STORES;
}

static void report_unordered(SimdUnit *unit, const SimdOp *store, int64_t address) {
    FaultSpec spec = simd_fault_at(FAULT_RACE, SEVERITY_WARNING, address);
    spec.related = store->statement ? NULL : store->site;
    SIMD_REPORT(unit, spec,
                "%s reads %s\n`%s` wrote it earlier in the same call, and nothing orders the two\n"
                "help: put %s between them",
                simd_culprit_phrase(&unit->culprit).text,
                ub_phrase(unit->exec, address, NO_BUFFER).text,
                store->statement ?: simd_info(store)->name,
                store->statement ? "mem_barrier()"
                                 : "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>()");
}

/* A load into the register that was stored waits for the store. */
static void check_order(SimdUnit *unit, Extent load) {
    int count = (int)aiv_min(unit->store_count, WATCHED_STORES);
    for (const Extent *store = unit->stores; store < unit->stores + count; store++)
        if (load.start < store->end && load.end > store->start &&
            (load.op->statement ||
             load.op->registers[AIV_SIMD_DST] != store->op->registers[AIV_SIMD_A])) {
            report_unordered(unit, store->op, aiv_max(load.start, store->start));
            unit->store_count = 0;
            return;
        }
}

/* ---- Checks ---- */

static bool admit(const Transfer *transfer, int64_t start, int64_t end, int64_t reach,
                  int alignment) {
    SimdUnit *unit = transfer->unit;
    SimdScalars at = unit->scalars;
    bool misaligned = at.address & (alignment - 1), stores = simd_stores(transfer->op);
    UbAccess wanted = {UNIT_VECTOR,
                       stores,
                       .address = misaligned ? at.address : at.anchor,
                       .alignment = misaligned ? alignment : 1,
                       .buffer = at.buffer,
                       .start = start,
                       .end = end,
                       .reach = reach,
                       .quiet = true,
                       .followed = !stores};
    if (ub_admit(unit->exec, &wanted))
        return true;
    unit->summary.repeatable = wanted.quiet = false;
    return ub_admit(unit->exec, &wanted) && !unit->exec->stopped;
}

bool transfer_admit(const Transfer *transfer, int64_t start, int64_t end, int alignment) {
    return admit(transfer, start, end, 0, alignment);
}

bool simd_next_run(const Active *active, int *first, int *past, int limit) {
    limit = (int)aiv_min(limit, active->past);
    int lane = (int)aiv_max(*first, active->lowest);
    while (lane < limit && !active->unbroken && !active->on[lane])
        lane++;
    *first = lane;
    while (lane < limit && !active->unbroken && active->on[lane])
        lane++;
    *past = active->unbroken ? limit : lane;
    return *first < limit;
}

/* ---- Loads ---- */

void transfer_start_load(Transfer *transfer, SimdUnit *unit, const SimdOp *op, int bytes) {
    transfer->unit = unit;
    transfer->op = op;
    transfer->own = ub_bounds(unit->exec, unit->scalars.anchor, unit->scalars.buffer);
    transfer->wanted_end = transfer->own.end;
    transfer->marked = false;
    if (unit->exec->values)
        memset(transfer->planes[PLANE_DATA].bytes, 0, (size_t)bytes);
}

/* When the marks run out, the last stands for every further origin. */
static uint8_t mark_of(SimdUnit *unit, Garbage origin) {
    for (int mark = unit->last_mark; mark > 0; mark--)
        if (unit->origins[mark] == origin)
            return (uint8_t)mark;
    if (unit->last_mark < UINT8_MAX)
        unit->origins[++unit->last_mark] = origin;
    return (uint8_t)unit->last_mark;
}

static void fetch(Transfer *transfer, int64_t address, int bytes, int offset) {
    SimdUnit *unit = transfer->unit;
    Garbage origins[sizeof(Room)];
    if (unit->exec->values)
        memcpy(transfer->planes[PLANE_DATA].bytes + offset, unit->exec->ub + address,
               (size_t)bytes);
    if (!ub_garbage(unit->exec, transfer->own, address, bytes, origins))
        return;
    uint8_t *marks = transfer->planes[PLANE_MARKS].bytes;
    if (!transfer->marked)
        memset(marks, 0, sizeof(Room));
    transfer->marked = true;
    unit->summary.repeatable = false;
    for (int i = 0; i < bytes; i++)
        if (origins[i])
            marks[offset + i] = i && origins[i] == origins[i - 1] ? marks[offset + i - 1]
                                                                  : mark_of(unit, origins[i]);
}

/* Only what lies in its buffer has to lie in the local memory. */
static bool admit_load(const Transfer *transfer, int64_t start, int64_t end, int64_t reach,
                       int alignment) {
    bool in_ub = end <= transfer->unit->exec->chip->ub_bytes;
    return admit(transfer, start, in_ub ? aiv_max(start, aiv_min(end, transfer->own.end)) : end,
                 reach, alignment);
}

static void record_read(const Transfer *transfer, int64_t start, int64_t end, int64_t reach) {
    SimdUnit *unit = transfer->unit;
    Extent read = {transfer->op, aiv_max(start, transfer->own.start),
                   aiv_min(end, transfer->wanted_end), reach, unit->scalars.buffer};
    if (read.start >= read.end)
        return;
    check_order(unit, read);
    simd_summary_add(&unit->summary, read);
    ub_read_own(unit->exec, ALL_OF_UB, read.start, read.end - read.start);
}

void transfer_read(Transfer *transfer, int64_t address, int bytes, int offset, int alignment) {
    int64_t end = address + bytes;
    if (!admit_load(transfer, address, end, end, alignment))
        return;
    record_read(transfer, address, end, end);
    fetch(transfer, address, bytes, offset);
}

bool transfer_read_lanes(Transfer *transfer, int64_t address, int first, int past, int lane_bytes,
                         int alignment) {
    const Active *active = &transfer->unit->active;
    int64_t origin = address - first * lane_bytes, reach = origin + past * lane_bytes;
    int lane = first, stop, highest = (int)aiv_min(past, active->past);
    if (!simd_next_run(active, &lane, &stop, past)) {
        admit(transfer, 0, 0, 0, alignment);
        return false;
    }
    while (!active->unbroken && !active->on[highest - 1])
        highest--;
    if (!admit_load(transfer, address, origin + highest * lane_bytes, reach, alignment))
        return false;
    for (; simd_next_run(active, &lane, &stop, past); lane = stop)
        record_read(transfer, origin + lane * lane_bytes, origin + stop * lane_bytes, reach);
    fetch(transfer, address, (past - first) * lane_bytes, first * lane_bytes);
    return true;
}

void transfer_deliver(Transfer *transfer, AivSimdOperand result, Distribution how) {
    SimdUnit *unit = transfer->unit;
    const SimdOp *op = transfer->op;
    int size = simd_size(op->form.type);
    bool merges = op->form.flags & AIV_SIMD_MERGES;
    if (merges && !transfer->marked && simd_state(unit, op, result).marked) {
        memset(transfer->planes[PLANE_MARKS].bytes, 0, sizeof(Room));
        transfer->marked = true;
    }
    EACH_PLANE(transfer) {
        Room room;
        uint8_t *elements = transfer_bytes(transfer) + how.first * size, *lanes = room.bytes;
        if (how.repeat > 1 || how.period < op->lanes)
            for (int i = 0; i < op->lanes; i++)
                memcpy(lanes + i * size, elements + i / how.repeat % how.period * size,
                       (size_t)size);
        else if (how.stride != 1)
            simd_copy_apart(lanes, size, elements, how.stride * size, size, op->lanes);
        else
            lanes = elements;
        if (merges)
            simd_put(unit, op, result, size, lanes);
        else
            simd_put_all(unit, op, result, size, lanes);
    }
}

void transfer_end_load(Transfer *transfer) {
    simd_wrote(transfer->unit, transfer->op, (RegisterState){true, transfer->marked});
}

/* ---- Stores ---- */

void transfer_start_store(Transfer *transfer, SimdUnit *unit, const SimdOp *op, bool by_turns) {
    int size = simd_size(op->form.type);
    transfer->unit = unit;
    transfer->op = op;
    transfer->marked = simd_state(unit, op, AIV_SIMD_A).marked || unit->active.marked ||
                       (by_turns && simd_state(unit, op, AIV_SIMD_B).marked);
    EACH_PLANE(transfer) {
        Room room;
        uint8_t *elements = transfer_bytes(transfer);
        for (int i = 0; by_turns && i < 2; i++)
            simd_copy_apart(elements + i * size, 2 * size,
                            simd_get(unit, op, AIV_SIMD_A + i, size, &room), size, size, op->lanes);
        if (!by_turns)
            memcpy(elements, simd_get(unit, op, AIV_SIMD_A, size, &room),
                   (size_t)op->lanes * (size_t)size);
        if (unit->plane == PLANE_MARKS && unit->active.marked)
            simd_blend(unit, op, size, elements, NULL);
    }
}

int transfer_start_bits(Transfer *transfer, SimdUnit *unit, const SimdOp *op) {
    transfer->unit = unit;
    transfer->op = op;
    transfer->marked = simd_state(unit, op, AIV_SIMD_A).marked;
    EACH_PLANE(transfer) {
        const uint8_t *on = simd_bytes(unit, op->registers[AIV_SIMD_A]);
        uint8_t *bits = memset(transfer_bytes(transfer), 0, (size_t)op->lanes / 8);
        for (int i = 0; i < op->lanes; i++)
            if (unit->plane == PLANE_DATA)
                bits[i / 8] |= (uint8_t)((on[i * op->step] != 0) << i % 8);
            else if (i % 8 == 0 || !on[i * op->step]) /* a byte counts if any of its bits does */
                bits[i / 8] = on[i * op->step];
    }
    return op->lanes / 8;
}

void transfer_write(const Transfer *transfer, int64_t address, int bytes, int offset) {
    SimdUnit *unit = transfer->unit;
    Extent written = {transfer->op, address, address + bytes, 0, unit->scalars.buffer};
    watch_store(unit, written);
    simd_summary_add(&unit->summary, written);
    ub_write(unit->exec, address, bytes,
             unit->exec->values ? transfer->planes[PLANE_DATA].bytes + offset : NULL);
    const uint8_t *marks = transfer->planes[PLANE_MARKS].bytes + offset;
    if (transfer->marked && simd_first_mark(marks, bytes)) {
        Garbage origins[sizeof(Room)];
        for (int i = 0; i < bytes; i++)
            origins[i] = unit->origins[marks[i]];
        ub_mark(unit->exec, address, bytes, origins);
    }
}

/* ---- Addresses ---- */

bool simd_find_addresses(SimdUnit *unit, const SimdOp *op, AivDtype index_type, int count,
                         int scale, int64_t *addresses) {
    if (!may_steer(unit, op, AIV_SIMD_B))
        return false;
    uint64_t indices[SIMD_MAX_LANES];
    if (simd_state(unit, op, AIV_SIMD_B).marked) {
        simd_get_indices(unit, op, PLANE_MARKS, index_type, count, indices);
        for (int i = 0; i < count; i++)
            if (indices[i] && unit->active.on[i]) {
                unit->culprit.lane = i;
                uint8_t mark = simd_first_mark((uint8_t *)&indices[i], sizeof indices[i]);
                garbage_report(unit->exec, unit->origins[mark], GARBAGE_AS_ADDRESS);
                break;
            }
    }
    simd_get_indices(unit, op, PLANE_DATA, index_type, count, indices);
    for (int i = 0; i < count; i++)
        addresses[i] = simd_tame((uint64_t)unit->scalars.address + indices[i] * (uint64_t)scale);
    return true;
}

int64_t simd_strided_address(const SimdUnit *unit, int block) {
    return simd_tame((uint64_t)unit->scalars.address +
                     unit->scalars.value * (uint64_t)(block * UB_BLOCK_BYTES));
}

void simd_hold_banks(SimdUnit *unit, const SimdOp *op, const int64_t *blocks, int count) {
    for (int i = 0; i < count && unit->timed; i += REGISTER_BLOCKS)
        unit->bank_cycles +=
            ub_register_cycles(unit->exec->chip, blocks + i,
                               (int)aiv_min(REGISTER_BLOCKS, count - i), simd_stores(op));
}
