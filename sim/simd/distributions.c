/* The functions of the aligned and the indexed loads and stores. */
#include "sim/chip/banks.h"
#include "sim/simd/access.h"

enum { MOST_BLOCKS = SIMD_MAX_BYTES / UB_BLOCK_BYTES, MASK_BYTES = SIMD_REGISTER_BYTES / 8 };

static int size_of(const SimdOp *op) {
    return simd_size(op->form.type);
}

/* ---- Loads ---- */

/* Lanes that nothing will use race with nothing. */
static void want_used_lanes(Transfer *transfer) {
    SimdUnit *unit = transfer->unit;
    int mask = unit->scalars.used_under, past = SIMD_REGISTER_BYTES;
    if (mask == SIMD_NONE || unit->states.items[mask].loaded)
        return;
    const uint8_t *on = unit->planes[PLANE_DATA].items + mask * SIMD_REGISTER_BYTES;
    while (past > 0 && !on[past - 1])
        past--;
    int64_t lanes = aiv_align_up(past, sizeof(uint64_t)) / transfer->op->step;
    transfer->wanted_end =
        aiv_min(transfer->wanted_end, unit->scalars.address + lanes * size_of(transfer->op));
}

static void load_lanes(SimdUnit *unit, const SimdOp *op, int results) {
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, op->lanes * results * size_of(op));
    want_used_lanes(&transfer);
    transfer_read_lanes(&transfer, unit->scalars.address, 0, op->lanes, results * size_of(op),
                        UB_BLOCK_BYTES);
    for (int i = 0; i < results; i++)
        transfer_deliver(&transfer, AIV_SIMD_DST + i, (Distribution){i, 1, results, op->lanes});
    transfer_end_load(&transfer);
}

void simd_load(SimdUnit *unit, const SimdOp *op) {
    load_lanes(unit, op, 1);
}

void simd_load_pairs(SimdUnit *unit, const SimdOp *op) {
    load_lanes(unit, op, 2);
}

/* A few elements, whatever the mask. They are aligned to their size, or else to a block. */
static void load_few(SimdUnit *unit, const SimdOp *op, int count, Distribution how) {
    int bytes = count * size_of(op);
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, bytes);
    transfer_read(&transfer, unit->scalars.address, bytes, 0, (int)aiv_min(bytes, UB_BLOCK_BYTES));
    transfer_deliver(&transfer, AIV_SIMD_DST, how);
    transfer_end_load(&transfer);
}

void simd_load_first(SimdUnit *unit, const SimdOp *op) {
    load_few(unit, op, 1, (Distribution){0, 1, 0, op->lanes});
}

void simd_load_twice(SimdUnit *unit, const SimdOp *op) {
    load_few(unit, op, op->lanes / 2, (Distribution){0, 2, 1, op->lanes});
}

void simd_load_block(SimdUnit *unit, const SimdOp *op) {
    int count = UB_BLOCK_BYTES / size_of(op);
    load_few(unit, op, count, (Distribution){0, 1, 1, count});
}

void simd_load_spread(SimdUnit *unit, const SimdOp *op) {
    int repeat = UB_BLOCK_BYTES / size_of(op);
    load_few(unit, op, op->lanes / repeat, (Distribution){0, repeat, 1, op->lanes});
}

void simd_load_mask(SimdUnit *unit, const SimdOp *op) {
    int repeat = op->form.mode == 1 ? 2 : 1, stride = op->form.mode == 2 ? 2 : 1;
    int bytes = MASK_BYTES * stride / repeat;
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, bytes);
    transfer_read(&transfer, unit->scalars.address, bytes, 0, (int)aiv_min(bytes, UB_BLOCK_BYTES));
    EACH_PLANE(&transfer) {
        const uint8_t *bits = transfer_bytes(&transfer);
        uint8_t on[SIMD_REGISTER_BYTES];
        for (int i = 0; i < SIMD_REGISTER_BYTES; i++) {
            int bit = i * stride / repeat;
            on[i] = unit->plane == PLANE_MARKS ? bits[bit / 8] : bits[bit / 8] >> bit % 8 & 1;
        }
        simd_put_all(unit, op, AIV_SIMD_DST, 1, on);
    }
    transfer_end_load(&transfer);
}

void simd_load_strided(SimdUnit *unit, const SimdOp *op) {
    int block_lanes = UB_BLOCK_BYTES / size_of(op), count = 0;
    int64_t blocks[MOST_BLOCKS];
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, op->lanes * size_of(op));
    for (int first = 0; first < op->lanes && !unit->exec->stopped; first += block_lanes) {
        blocks[count] = simd_strided_address(unit, first / block_lanes);
        count += transfer_read_lanes(&transfer, blocks[count], first,
                                     (int)aiv_min(first + block_lanes, op->lanes), size_of(op),
                                     UB_BLOCK_BYTES);
    }
    simd_hold_banks(unit, op, blocks, count);
    transfer_deliver(&transfer, AIV_SIMD_DST, IN_ORDER);
    transfer_end_load(&transfer);
}

/* ---- Stores ---- */

/* The active lanes from `first` up to `past`, which lie end to end from `address`. False if it
 * stores none. */
static bool store_lanes(const Transfer *transfer, int64_t address, int first, int past,
                        int lane_bytes) {
    const Active *active = &transfer->unit->active;
    int64_t origin = address - first * lane_bytes;
    int stop, highest = (int)aiv_min(past, active->past);
    if (!simd_next_run(active, &first, &stop, past)) {
        transfer_admit(transfer, 0, 0, UB_BLOCK_BYTES);
        return false;
    }
    while (!active->unbroken && !active->on[highest - 1])
        highest--;
    if (!transfer_admit(transfer, origin + first * lane_bytes, origin + highest * lane_bytes,
                        UB_BLOCK_BYTES))
        return false;
    for (; simd_next_run(active, &first, &stop, past); first = stop)
        transfer_write(transfer, origin + first * lane_bytes, (stop - first) * lane_bytes,
                       first * lane_bytes);
    return true;
}

void simd_store(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, false);
    store_lanes(&transfer, unit->scalars.address, 0, op->lanes, size_of(op));
}

void simd_store_pairs(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, true);
    store_lanes(&transfer, unit->scalars.address, 0, op->lanes, 2 * size_of(op));
}

/* As load_few(). */
static void store_few(const Transfer *transfer, int bytes) {
    int64_t address = transfer->unit->scalars.address;
    if (transfer_admit(transfer, address, address + bytes, bytes))
        transfer_write(transfer, address, bytes, 0);
}

void simd_store_first(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, false);
    store_few(&transfer, size_of(op));
}

void simd_store_mask(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    store_few(&transfer, transfer_start_bits(&transfer, unit, op));
}

void simd_store_strided(SimdUnit *unit, const SimdOp *op) {
    int block_lanes = UB_BLOCK_BYTES / size_of(op), count = 0;
    int64_t blocks[MOST_BLOCKS];
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, false);
    for (int first = 0; first < op->lanes && !unit->exec->stopped; first += block_lanes) {
        blocks[count] = simd_strided_address(unit, first / block_lanes);
        count += store_lanes(&transfer, blocks[count], first,
                             (int)aiv_min(first + block_lanes, op->lanes), size_of(op));
    }
    simd_hold_banks(unit, op, blocks, count);
}

/* ---- By index ---- */

static void check_base(SimdUnit *unit, const SimdOp *op) {
    int64_t base = unit->scalars.address;
    if (base % UB_BLOCK_BYTES == 0 || base % size_of(op) != 0)
        return;
    SIMD_REPORT(unit, simd_fault_at(FAULT_UB_MISALIGNED, SEVERITY_WARNING, base),
                "%s has its base at %s\nthe documents ask for a multiple of %d\n"
                "help: keep the base aligned, and add the offset to the indices\n"
                "note: a device accepts any base that is aligned to the element",
                simd_culprit_phrase(&unit->culprit).text,
                ub_phrase(unit->exec, base, NO_BUFFER).text, UB_BLOCK_BYTES);
}

static void move_by_index(Transfer *transfer) {
    SimdUnit *unit = transfer->unit;
    const SimdOp *op = transfer->op;
    int size = size_of(op), count = 0;
    int64_t addresses[SIMD_MAX_LANES];
    check_base(unit, op);
    if (!simd_find_addresses(unit, op, op->form.from, op->lanes, size, addresses))
        return;
    for (int lane = unit->active.lowest; lane < unit->active.past && !unit->exec->stopped; lane++) {
        if (!unit->active.on[lane])
            continue;
        int64_t address = addresses[count++] = addresses[lane];
        unit->culprit.lane = lane;
        if (simd_loads(op))
            transfer_read(transfer, address, size, lane * size, size);
        else if (transfer_admit(transfer, address, address + size, size))
            transfer_write(transfer, address, size, lane * size);
    }
    if (unit->timed)
        unit->bank_cycles = ub_lane_turns(unit->exec->chip, addresses, count, true);
}

void simd_gather(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, op->lanes * size_of(op));
    move_by_index(&transfer);
    transfer_deliver(&transfer, AIV_SIMD_DST, IN_ORDER);
    transfer_end_load(&transfer);
}

void simd_scatter(SimdUnit *unit, const SimdOp *op) {
    Transfer transfer;
    transfer_start_store(&transfer, unit, op, false);
    move_by_index(&transfer);
}

void simd_gather_blocks(SimdUnit *unit, const SimdOp *op) {
    enum { BLOCKS = SIMD_REGISTER_BYTES / UB_BLOCK_BYTES };
    int64_t blocks[BLOCKS];
    int count = 0;
    Transfer transfer;
    transfer_start_load(&transfer, unit, op, op->lanes * size_of(op));
    if (!simd_find_addresses(unit, op, AIV_UINT32, BLOCKS, 1, blocks))
        return;
    for (int i = 0; i < BLOCKS && !unit->exec->stopped; i++) {
        if (!unit->active.on[i])
            continue;
        unit->culprit.lane = i;
        unit->scalars.address = blocks[i]; /* each has to be aligned */
        transfer_read(&transfer, blocks[i], UB_BLOCK_BYTES, i * UB_BLOCK_BYTES, UB_BLOCK_BYTES);
        if (blocks[i] >= 0)
            blocks[count++] = blocks[i];
    }
    simd_hold_banks(unit, op, blocks, count);
    transfer_deliver(&transfer, AIV_SIMD_DST, IN_ORDER);
    transfer_end_load(&transfer);
}
